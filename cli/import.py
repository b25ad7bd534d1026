"""`bench import`."""

import shlex
from pathlib import Path

import click

from ..reports.style import counted, json_text, listed, one_line, without_command
from .errors import FAILED
from .options import OutFolder, format_option


@click.group("import", short_help="Make a pack from another benchmark's tasks.")
def command() -> None:
    """Make a pack from another benchmark's tasks."""


@command.command("harness-bench", short_help="Import tasks in Harness Bench's format.")
@click.argument("source", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "-o", "--output", "out", type=OutFolder(), required=True, metavar="DIR", help="A new or empty folder for the pack."
)
@format_option("json")
def harness_bench(source: Path, out: Path, form: str) -> int:
    """Write a pack from SOURCE: one task's folder, a folder of tasks, or a clone of Harness Bench.

    Nothing in SOURCE is run. Exit codes: 0 all were imported, 1 a task was refused, 2 bad usage.
    """
    from ..studies.harness_bench.pack import import_tasks

    outcome = import_tasks(source, out)
    if form == "json":
        refused = [{"id": name, "reason": reason} for name, reason in outcome.refused]
        print(json_text({"format": 1, **vars(outcome), "refused": refused}))
        return FAILED if refused else 0
    lines = [f"refused {name}: {reason}" for name, reason in outcome.refused]
    if outcome.judge_left_out:
        lines.append(f"the model judge is left out of {listed(outcome.judge_left_out)}")
    if outcome.no_reference:
        lines.append(f"there is no scripted reference solution for {listed(outcome.no_reference)}")
    lines.append(f"{counted(len(outcome.imported), 'task')} imported, {len(outcome.refused)} refused")
    if outcome.imported:
        lines.append(f"To check that each reference solution scores 1: bench exec {shlex.quote(str(out))}")
    for line in lines:
        print(without_command(one_line(line)))
    return FAILED if outcome.refused else 0
