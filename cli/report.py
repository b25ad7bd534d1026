"""`bench report`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..reports import formats
from ..reports.style import counted
from .errors import BROKEN, Refusal, tell
from .options import color_option
from .output import emit, format_for, format_option, output_option, painter_for, runs_argument, warn_of_gaps

if TYPE_CHECKING:
    from ..reports.runs import Runs

FORMATS = formats.formats_of("report")


@click.command("report", short_help="Make a report from stored runs.")
@runs_argument
@format_option(FORMATS, ".html, .md, .xml, .json")
@output_option
@color_option
def command(paths: tuple[Path, ...], form: str | None, output: Path | None, color: str) -> int:
    """Make one report of run folders, such as the shards of a run. RUN may be `latest`, which is the default.

    With --format atif, --output is a folder for the trajectories; without it they are printed, one per line.

    Exit codes: 0 whatever the verdicts, 2 bad usage, 3 the report was made but a shard or result is missing.
    """
    from ..reports.outcomes import Outcomes, Report
    from ..reports.runs import Runs
    from ..studies.compare import charts_for

    runs = Runs.read(paths)
    form = form or format_for(output, FORMATS)
    if form == "atif" and output:
        _write_trajectories(runs, output)
    else:
        report = Report(
            Outcomes(runs), painter_for(output, color), charts=lambda: charts_for(runs.results, runs.silent)
        )
        emit(formats.FORMATS[form].render(report), output)
    if output or form != "text":
        warn_of_gaps(runs)
    return BROKEN if runs.gaps else 0


def _write_trajectories(runs: "Runs", folder: Path) -> None:
    from ..reports.atif import write_folder
    from .overwriting import refuse_to_destroy

    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder} is a file; with --format atif, --output names a folder")
    refuse_to_destroy(folder)
    tell(f"wrote {counted(write_folder(runs, folder), 'trajectory file')} to {folder}")
