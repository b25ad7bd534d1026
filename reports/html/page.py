"""Fills in the page's template. Receipts are read one at a time, as the page is written."""

import base64
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...records.receipt import Result
from ..matrix import SIGNS, Matrix
from ..outcomes import Report
from ..runs import Runs
from ..style import counted, listed, percent
from ..summary import COLUMNS, cases, group_name, grouped
from ..variation import Cell, cells, flaky, upgrades
from . import charts as drawing
from .chunks import chunks
from .details import Details, shown
from .marks import MARKS, BaselineMarks

HERE = Path(__file__).parent
SCRIPTS = ("details.js", "difference.js", "address.js", "matrix.js", "panel.js", "report.js")


def render(report: Report) -> Iterator[str]:
    return as_html(report.outcomes.runs, report.charts())


def as_html(runs: Runs, charts: drawing.Charts | None = None) -> Iterator[str]:
    """The page in pieces, each of which ends a line."""
    # Failures come first, so that a page that runs out of room lacks only the details of passes.
    ordered = sorted(runs.results, key=lambda r: (r.verdict in ("pass", "skipped"), r.key.harness, r.key.model or ""))
    places = grouped(
        enumerate(ordered), lambda pair: (pair[1].key.pack, pair[1].key.id, pair[1].key.harness, pair[1].key.model)
    )

    def members(cell: Cell) -> list[tuple[int, Result]]:
        return sorted(places[cell.pack, cell.id, cell.harness, cell.model], key=lambda pair: pair[1].key.attempt)

    def attempts(cell: Cell) -> str:
        return " ".join(f"{number}:{result.verdict}:{result.key.attempt}" for number, result in members(cell))

    def score(cell: Cell) -> float | None:
        scores = [result.score for _, result in members(cell) if result.score is not None]
        return sum(scores) / len(scores) if scores else None

    baseline = BaselineMarks(runs)
    marks = {cell: baseline.mark([result for _, result in members(cell)]) for cell in cells(runs.results)}
    style = "\n".join((HERE / name).read_text(encoding="utf-8") for name in ("theme.css", "report.css", "panel.css"))
    script = "\n".join((HERE / name).read_text(encoding="utf-8") for name in SCRIPTS)
    sources = f"style-src {_digest(style)}; script-src {_digest(script)}; img-src data:"
    yield (
        _environment()
        .get_template("page.html.jinja")
        .render(
            policy=Markup(f"default-src 'none'; {sources}; base-uri 'none'; form-action 'none'"),
            style=Markup(style),
            runs=runs,
            title=listed(list(dict.fromkeys(result.key.pack for result in runs.results)), 3) or "no results",
            tally=cases(runs.results),
            controls=[result.verdict for result in runs.results if result.role == "control"],
            tags=sorted({tag for result in runs.results for tag in result.tags}),
            matrix=Matrix(runs.results, runs.silent),
            flaky=flaky(runs.results),
            upgrades=upgrades(runs),
            charts=charts,
            drawing=drawing,
            attempts=attempts,
            score=score,
            marks=marks,
            mark_names=MARKS if baseline.has_baseline else {},
            verdicts=COLUMNS,
            signs=SIGNS,
        )
    )
    yield f"<script>{script}</script>"
    details = (Details().of(runs.receipt(r.key)) | {"baseline": baseline.remark(r)} for r in ordered)
    for first, count, content in chunks(details):
        yield f'<script type="text/plain" class="chunk" data-first="{first}" data-count="{count}">{content}</script>'
    yield "</body>\n</html>"


def _environment() -> Environment:
    def finalize(value: object) -> object:
        return shown(value) if isinstance(value, str) and not isinstance(value, Markup) else value

    environment = Environment(
        loader=FileSystemLoader(HERE),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    cast(dict[str, object], environment.filters).update(
        percent=percent, counted=counted, shown=shown, group_name=group_name
    )
    return environment


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
