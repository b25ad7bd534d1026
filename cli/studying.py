"""What `bench build` and `bench improve` share."""

import sys
from pathlib import Path

import click

from ..reports.style import one_line
from .options import Command, all_of, backend_options, cost_options


def study_options(command: Command) -> Command:
    return all_of(
        backend_options,
        cost_options,
        click.option(
            "--out",
            type=click.Path(file_okay=False, path_type=Path),
            help="The study's folder. Default: a new one under .bench/studies.",
        ),
        click.option("--dry-run", is_flag=True, help="Print the plan. It needs no key, and writes nothing."),
        click.option(
            "--format", "form", type=click.Choice(["text", "json"]), default="text", help="What goes to stdout."
        ),
    )(command)


def notice(text: str) -> None:
    print(f"note: {one_line(text, 300)}", file=sys.stderr, flush=True)


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
