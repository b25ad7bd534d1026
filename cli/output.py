"""What the commands that read stored runs share: their arguments, and where their output goes."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..common.atomic import write_files
from ..reports.formats import FORMATS
from ..reports.style import Painter
from .errors import Refusal, tell
from .options import Command

if TYPE_CHECKING:
    from ..reports.runs import Runs


runs_argument = click.argument("paths", nargs=-1, metavar="[RUN]...", type=click.Path(path_type=Path))


def format_option(offered: Sequence[str], endings: str) -> Callable[[Command], Command]:
    help = f"Default: by the ending of --output ({endings}), else text."
    return click.option("--format", "form", type=click.Choice(offered), help=help)


def output_option(command: Command) -> Command:
    def unless_dash(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
        return None if path == Path("-") else path

    kind = click.Path(path_type=Path)
    return click.option("-o", "--output", type=kind, callback=unless_dash, help="Where to write it. Default: stdout.")(
        command
    )


def format_for(output: Path | None, offered: Sequence[str]) -> str:
    """Picks the format from the output file's extension. The default is text."""
    endings = {ending: name for name, form in FORMATS.items() for ending in form.endings} | {".csv": "csv"}
    form = endings.get(output.suffix.lower() if output else "", "text")
    return form if form in offered else "text"


def painter_for(output: Path | None, color: str) -> Painter:
    return Painter(color == "always") if output else Painter.for_stream(sys.stdout, color)


def emit(lines: Iterable[str], output: Path | None) -> None:
    """Writes the lines to the file or to stdout, in UTF-8 whatever the locale.

    A file is written whole or not at all, because half a report could look like a pass.
    """
    encoded = (f"{line}\n".encode(errors="backslashreplace") for line in lines)
    if output is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(encoded)
        sys.stdout.buffer.flush()
        return
    if output.is_dir():
        raise Refusal(f"{output} is a folder; --output names a file")
    from .overwriting import refuse_to_destroy

    refuse_to_destroy(output)
    write_files({output: encoded})
    tell(f"wrote {output}")


def warn_of_gaps(runs: "Runs") -> None:
    for label, texts in (("note", runs.notes), ("missing", runs.gaps)):
        for text in texts:
            tell(f"{label}: {text}")
