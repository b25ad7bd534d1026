"""`bench harness show`."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..reports.style import Painter, json_text, one_line, without_command
from .completion import complete_harnesses
from .errors import Refusal
from .options import HARNESS, color_option, format_option

if TYPE_CHECKING:
    from ..harnesses.description import Description


@click.command("show", short_help="Show how a harness is started, and what its profile can express.")
@click.argument("harness", metavar=HARNESS, shell_complete=complete_harnesses)
@click.option("--entry", default="headless", metavar="NAME", help="The entry to show. Default: headless.")
@click.option("--mode", metavar="NAME", help="The permission mode. Default: as in a scenario that sets none.")
@click.option(
    "--harness-root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="The harness's folder, in place of the profile's `root`.",
)
@format_option("json")
@color_option
def command(harness: str, entry: str, mode: str | None, harness_root: Path | None, form: str, color: str) -> None:
    """Show the command, variables and files that a run gives the harness, and what its profile can express.

    Nothing is started, and the harness need not be installed. PROMPT and PORT stand for a run's own values.
    """
    from dataclasses import asdict

    from ..dsl.actions import Stimulus
    from ..harnesses.description import describe
    from ..harnesses.errors import HarnessError, Unsupported
    from ..harnesses.harness import open_harness

    try:
        opened = open_harness(harness, harness_root)
        try:
            description = describe(opened, Stimulus("PROMPT", entry, mode))
        except Unsupported:  # The entry may take no prompt.
            description = describe(opened, Stimulus(None, entry, mode))
    except (HarnessError, Unsupported) as problem:
        raise Refusal(str(problem)) from None
    if form == "json":
        print(json_text({"format": 1, **asdict(description)}))
        return
    paint = Painter.for_stream(sys.stdout, color)
    print(paint(one_line(" ".join(filter(None, [description.name, description.version]))), "bold"))
    for heading, lines in _sections(description):
        print(f"\n{paint(one_line(heading), 'bold')}")
        for line in lines:
            print(without_command(f"  {one_line(line)}"))


def _sections(it: "Description") -> Iterator[tuple[str, list[str]]]:
    yield f"Profile ({it.protocol})", [it.profiles[0], *(f"extends {file}" for file in it.profiles[1:])]
    if it.problem:
        yield "It cannot start here", it.problem.splitlines()
    yield f"Command (entry {it.entry}, in {it.cwd})", [shlex.join(it.command)]
    if it.stdin is not None:
        yield "Standard input", it.stdin.splitlines()
    yield "Variables", [f"{name}={value}" for name, value in it.env.items()]
    for path, text in it.files.items():
        yield f"File {path}", text.splitlines()
    yield "A scenario can use", [f"{key:<15}{', '.join(values) or '-'}" for key, values in it.supports.items()]
