"""Exit codes, messages on stderr, and the exceptions that end a command."""

import sys
from collections.abc import Sequence
from typing import IO, Any

import click

from ..common.errors import StoreError, UsageError
from ..dsl.diagnostics import Diagnostic, LoadError
from ..reports.style import Painter, one_line, without_command

FAILED, USAGE, BROKEN, NOTHING_JUDGED, INTERRUPTED = 1, 2, 3, 5, 130


class Refusal(click.ClickException):
    def __init__(self, message: str, exit_code: int = USAGE) -> None:
        super().__init__("\n".join(without_command(one_line(line)) for line in message.splitlines()))
        self.exit_code = exit_code  # pyright: ignore[reportAttributeAccessIssue]


class WrongFiles(Refusal):
    """Ends a command because files do not load. The problems are shown as `bench lint` shows them."""

    def __init__(self, diagnostics: Sequence[Diagnostic], color: str = "auto") -> None:
        super().__init__("\n".join(map(str, diagnostics)))
        self._diagnostics, self._color = diagnostics, color

    def show(self, file: IO[Any] | None = None) -> None:
        show_diagnostics(self._diagnostics, self._color)


FORESEEN = (click.ClickException, LoadError, UsageError, StoreError, OSError)
"""The errors that the user or the machine can cause. Any other exception is a bug in bench."""


def as_refusal(problem: Exception) -> click.ClickException:
    if isinstance(problem, click.ClickException):
        return problem
    if isinstance(problem, LoadError):
        return WrongFiles(problem.diagnostics)
    return Refusal(str(problem), USAGE if isinstance(problem, UsageError) else BROKEN)


def tell(line: str) -> None:
    print(without_command(one_line(line)), file=sys.stderr, flush=True)


def show_diagnostics(diagnostics: Sequence[Diagnostic], color: str = "auto") -> None:
    from ..reports.diagnostics import as_text

    for line in as_text(diagnostics, Painter.for_stream(sys.stderr, color)):
        print(line, file=sys.stderr)
