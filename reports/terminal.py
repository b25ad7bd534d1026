"""A run as text: a line for each result, the failures, and the table of scores."""

import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..interpreter.receipt import Key, Receipt, Result
from ..oracles.verdicts import Tally
from .failure import describe
from .style import VERDICT_COLOURS, Painter, counted, one_line
from .summary import COLUMNS, cases, group_name, grouped, groups, name_of


def result_line(result: Result, paint: Painter) -> str:
    notes = ["control"] * (result.role == "control")
    notes += [f"score {result.score:g}"] if result.score is not None else []
    notes += [f"{result.duration:.1f}s"] if result.duration else []
    line = f"{paint(f'{result.verdict:<12}', VERDICT_COLOURS[result.verdict])} {one_line(name_of(result.key))}"
    line += paint(f" ({', '.join(notes)})", "dim") if notes else ""
    return line + (f": {one_line(result.reason, 200)}" if result.verdict == "skipped" and result.reason else "")


def failures(
    results: Sequence[Result], load: Callable[[Key], Receipt], paint: Painter, folder: Path | None = None
) -> Iterator[str]:
    """Results that never ran and share a reason, such as a harness that is not installed, are told once."""
    wrong = [result for result in results if result.verdict not in ("pass", "skipped")]
    for first, *same in grouped(wrong, lambda r: r.key if r.variants else (r.key.harness, r.reason)).values():
        yield from describe(load(first.key), paint, folder)
        if same:
            yield f"  The same holds for {counted(len(same), 'more result')}."
            yield ""


def score_table(results: Sequence[Result], paint: Painter) -> str:
    rows: list[list[Text]] = []
    for (harness, model), members in groups(results).items():
        families = grouped((result for result in members if result.role == "case"), lambda result: result.family)
        rows.append(_row(Text(one_line(group_name(harness, model)), "bold"), cases(members)))
        if len(families) > 1:
            rows += [_row(Text(f"  {one_line(family)}"), cases(part)) for family, part in sorted(families.items())]
    return table(["cases", *COLUMNS, "score", "strict score"], rows, paint)


def table(headings: Sequence[str], rows: Sequence[Sequence[Text | str]], paint: Painter, numbers_from: int = 1) -> str:
    """Columns from `numbers_from` on are aligned to the right."""
    grid = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        grid.add_column(Text(heading), justify="right" if index >= numbers_from else "left", no_wrap=True)
    for row in rows:
        grid.add_row(*(Text(one_line(cell)) if isinstance(cell, str) else cell for cell in row))
    page = io.StringIO()
    Console(file=page, width=10_000, color_system="standard" if paint.enabled else None, no_color=False).print(grid)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def _row(title: Text, tally: Tally) -> list[Text]:
    counts = [Text(str(tally.counts[v]), VERDICT_COLOURS[v] if tally.counts[v] else "dim") for v in COLUMNS]
    scores = [Text("-" if score is None else f"{score:.1%}") for score in (tally.score, tally.strict_score)]
    return [title, *counts, *scores]


def closing_line(results: Sequence[Result], seconds: float | None = None) -> str:
    parts: list[str] = []
    for role, members in sorted(grouped(results, lambda result: result.role).items()):
        counts = Tally.of(result.verdict for result in members).counts
        verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in COLUMNS if counts[verdict])
        parts.append(f"{counted(len(members), role)}: {verdicts}")
    return ("; ".join(parts) or "no results") + ("" if seconds is None else f"; {seconds:.1f} s")
