"""`bench compare`."""

from pathlib import Path

import click

from .errors import BROKEN, NOTHING_JUDGED
from .options import color_option
from .output import emit, format_for, format_option, output_option, painter_for, runs_argument, warn_of_gaps

FORMATS = ("text", "json", "csv", "html")


@click.command("compare", short_help="Compare harnesses, models and builds.")
@runs_argument
@format_option(FORMATS, ".json, .csv, .html")
@click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="The random seed for intervals and held-out folds."
)
@output_option
@color_option
def command(paths: tuple[Path, ...], form: str | None, seed: int, output: Path | None, color: str) -> int:
    """Compare the harnesses and models in run folders. RUN may be `latest`, which is the default.

    Each pair of a harness and a model is ranked on the tasks that all pairs scored. If several folders hold the
    same result, each counts as one attempt.

    Exit codes: 0 compared, 2 bad usage, 3 compared but a shard or result is missing, 5 nothing was judged.
    """
    from ..reports.runs import Runs
    from ..studies.compare import charts, compare, rendering

    runs = Runs.read(paths)
    comparison = compare(runs.results, seed, runs.silent)
    form = form or format_for(output, FORMATS)
    if form == "html":
        from ..reports.html.page import as_html

        lines = as_html(runs, charts(comparison))
    elif form == "json":
        lines = [rendering.as_json(comparison, runs)]
    elif form == "csv":
        lines = [rendering.as_csv(comparison, runs)]
    else:
        lines = rendering.as_text(comparison, runs, painter_for(output, color))
    emit(lines, output)
    if output or form != "text":
        warn_of_gaps(runs)
    if runs.gaps:
        return BROKEN
    return 0 if any(entrant.figures.tasks for entrant in comparison.entrants) else NOTHING_JUDGED
