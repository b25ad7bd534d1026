"""`bench report`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..reports.style import Painter, counted
from .errors import BROKEN, Refusal, tell
from .options import color_option
from .output import emit, format_for, output_option, painter_for, runs_argument, warn_of_gaps

if TYPE_CHECKING:
    from ..reports.runs import Runs

FORMATS = ("text", "html", "markdown", "junit", "json", "atif")


@click.command("report", short_help="Make a report from stored runs.")
@runs_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS),
    help="Default: by the ending of --output (.html, .md, .xml, .json), else text.",
)
@output_option
@color_option
def command(paths: tuple[Path, ...], form: str | None, output: Path | None, color: str) -> int:
    """Make one report of run folders, such as the shards of a run. RUN may be `latest`, which is the default.

    With --format atif, --output is a folder for the trajectories; without it they are printed, one per line.

    Exit codes: 0 whatever the verdicts, 2 bad usage, 3 the report was made but a shard or result is missing.
    """
    from ..reports.runs import Runs

    runs = Runs.read(paths)
    form = form or format_for(output, FORMATS)
    if form == "atif" and output:
        _write_trajectories(runs, output)
    else:
        emit(_rendered(runs, form, painter_for(output, color)), output)
    if output or form != "text":
        warn_of_gaps(runs)
    return BROKEN if runs.gaps else 0


def _rendered(runs: "Runs", form: str, paint: Painter) -> Iterable[str]:
    from ..reports import atif, document, junit, markdown, text
    from ..reports.outcomes import Outcomes

    outcomes = Outcomes(runs)
    match form:
        case "html":
            from ..reports.html.page import as_html
            from ..studies.compare import charts_for

            return as_html(runs, charts_for(runs.results, runs.silent))
        case "markdown":
            return markdown.as_markdown(outcomes)
        case "junit":
            return [junit.as_junit(outcomes)]
        case "json":
            return [document.as_json(outcomes)]
        case "atif":
            return atif.as_lines(runs)
        case _:
            return text.as_text(outcomes, paint)


def _write_trajectories(runs: "Runs", folder: Path) -> None:
    from ..reports.atif import write_folder
    from .overwriting import refuse_to_destroy

    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder} is a file; with --format atif, --output names a folder")
    refuse_to_destroy(folder)
    tell(f"wrote {counted(write_folder(runs, folder), 'trajectory file')} to {folder}")
