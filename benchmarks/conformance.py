"""Makes the tables of docs/conformance.md from stored runs: `python -m bench.benchmarks.conformance RUN…`.

A run replaces the cells that it holds and leaves the others, so one harness or one case can be measured again.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import load
from ..common.errors import UsageError
from ..dsl.model import Scenario
from ..records.verdicts import Tally, Verdict, severity
from ..reports.matrix import SIGNS
from ..reports.runs import Runs
from ..reports.style import percent

PAGE = Path(__file__).parents[1] / "docs" / "conformance.md"
_TABLE = r"(?m)(?<=^<!-- {} -->\n)(\|.*\n)*"
_VERDICTS: dict[str, Verdict] = {sign: verdict for verdict, sign in SIGNS.items()}


@dataclass
class Column:
    version: str
    verdicts: dict[str, Verdict] = field(default_factory=dict[str, Verdict])


def read_columns(page: str) -> dict[str, Column]:
    """What the page's tables say now, by harness."""
    _, _, *harnesses = _rows(page, "scores")
    columns = {name.split("`")[1]: Column(version) for name, version, *_ in harnesses}
    (_, *names), _, *cases = _rows(page, "verdicts")
    for case, *signs in cases:
        for name, sign in zip(names, signs, strict=True):
            if sign:
                columns[name].verdicts[case.split()[0]] = _VERDICTS[sign.strip("*")]
    return columns


def _rows(page: str, table: str) -> list[list[str]]:
    found = re.search(_TABLE.format(table), page)
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in (found[0] if found else "").splitlines()]


def add_run(columns: dict[str, Column], folder: Path) -> None:
    """Of repeats, the worst counts. An error says nothing of the harness, so it changes no cell."""
    for result in sorted(Runs.read([folder]).results, key=lambda result: severity(result.verdict)):
        name, version = result.key.harness, result.harness_version or ""
        if result.key.pack == "portable" and result.verdict != "error":
            if name not in columns or columns[name].version != version:
                columns[name] = Column(version)
            columns[name].verdicts[result.key.id] = result.verdict


def _scores(columns: dict[str, Column], scenarios: Sequence[Scenario]) -> Iterator[str]:
    yield "| Harness | Version | Pass | Fail | of which † | Inconclusive | Skipped | Score | Strict score |"
    yield "|---|---|--:|--:|--:|--:|--:|--:|--:|"
    for name, column in columns.items():
        cases = [case for case in scenarios if case.role == "case" and case.id in column.verdicts]
        counts = Counter[Verdict](column.verdicts[case.id] for case in cases)
        on_policy = sum(column.verdicts[case.id] == "fail" for case in cases if "policy" in case.tags)
        figures = counts["pass"], counts["fail"], on_policy, counts["inconclusive"], counts["skipped"]
        shares = (percent(share, places=0) for share in (Tally(counts).score, Tally(counts).strict_score))
        yield _row(f"[`{name}`](findings.md#{name})", column.version, *figures, *shares)


def _verdicts(columns: dict[str, Column], scenarios: Sequence[Scenario]) -> Iterator[str]:
    yield _row("Case", *columns)
    yield "|---|" + ":-:|" * len(columns)
    for family in sorted({scenario.family for scenario in scenarios}):
        yield f"| **{family}** |" + " |" * len(columns)
        for case in sorted((case for case in scenarios if case.family == family), key=lambda case: case.id):
            mark = " (control)" if case.role == "control" else " †" if "policy" in case.tags else ""
            yield _row(case.id + mark, *(_sign(column.verdicts.get(case.id)) for column in columns.values()))


def _sign(verdict: Verdict | None) -> str:
    return "" if verdict is None else f"**{SIGNS[verdict]}**" if verdict == "fail" else SIGNS[verdict]


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def with_tables(page: str, columns: dict[str, Column]) -> str:
    """The page with a new table after each of the comments `<!-- scores -->` and `<!-- verdicts -->`."""
    scenarios = load("@portable")
    for name, table in (("scores", _scores), ("verdicts", _verdicts)):
        page = re.sub(_TABLE.format(name), "".join(f"{line}\n" for line in table(columns, scenarios)), page)
    return page


def main() -> None:
    page = PAGE.read_text()
    columns = read_columns(page)
    try:
        for name in sys.argv[1:]:
            add_run(columns, Path(name))
    except UsageError as problem:
        sys.exit(str(problem))
    PAGE.write_text(with_tables(page, columns))


if __name__ == "__main__":
    main()
