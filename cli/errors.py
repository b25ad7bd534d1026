"""Exit codes, and how a command gives up."""

import sys
from collections.abc import Sequence

import click

from ..dsl.diagnostics import Diagnostic
from ..reports.style import Painter, one_line

FAILED, USAGE, BROKEN, NOTHING_JUDGED, INTERRUPTED = 1, 2, 3, 5, 130


class Refusal(click.ClickException):
    def __init__(self, message: str, exit_code: int = USAGE) -> None:
        super().__init__("\n".join(one_line(line) for line in message.splitlines()))
        self.exit_code = exit_code  # pyright: ignore[reportAttributeAccessIssue]


def show_diagnostics(diagnostics: Sequence[Diagnostic], color: str = "auto") -> None:
    if not diagnostics:
        return
    from ..reports.diagnostics import as_text

    for line in as_text(diagnostics, Painter.for_stream(sys.stderr, color)):
        print(line, file=sys.stderr)
