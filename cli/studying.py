"""Helpers for the commands that run studies, such as `build` and `improve`."""

import sys
from collections.abc import Coroutine
from typing import Any

import click

from ..common.generic import T
from ..reports.style import one_line
from .errors import BROKEN, Refusal, tell
from .options import (
    OutFolder,
    all_of,
    backend_options,
    color_option,
    concurrency_option,
    cost_options,
    format_option,
    run_async,
)

RESUME = "repeat the command with --resume to go on"


study_options = all_of(
    backend_options,
    concurrency_option,
    cost_options,
    click.option(
        "--out",
        type=OutFolder(),
        metavar="DIR",
        help="The study's folder. Default: a new one under .bench/studies.",
    ),
    click.option("--resume", is_flag=True, help="Continue the study in --out, or the latest one; errors run again."),
    click.option("--dry-run", is_flag=True, help="Print the plan, and run nothing. It needs no key."),
    format_option("json"),
    color_option,
)


def carry_out(work: Coroutine[Any, Any, T], resumable: bool = False) -> T:
    """Runs a study's coroutine. Ends the command if a harness or an endpoint cannot be used."""
    from ..harnesses.errors import HarnessError

    try:
        return run_async(work)
    except HarnessError as problem:
        raise Refusal(str(problem), BROKEN) from None
    except KeyboardInterrupt:
        tell(f"interrupted; {RESUME}" if resumable else "interrupted")
        raise


def notice(text: str) -> None:
    tell(f"note: {one_line(text, 300)}")


def say_where(folder: str, broken: bool) -> None:
    sys.stdout.flush()
    tell(f"stored in {folder}")
    if broken:
        notice(f"once the error is mended, {RESUME}")
