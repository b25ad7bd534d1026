"""Places in source files, and the record that describes a problem at such a place."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A stretch of one line. Lines and columns count characters from 1."""

    path: str
    line: int = 1
    column: int = 1
    length: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


@dataclass(frozen=True, slots=True)
class Diagnostic:
    span: Span
    rule: str
    message: str
    mend: str | None = None
    severity: Literal["error", "warning"] = "error"
    via: tuple[Span, ...] = ()
    """The `use` steps that brought a fragment's line here, innermost first."""

    def __str__(self) -> str:
        return f"{self.span}: {self.severity}[{self.rule}]: {self.message}"


class LoadError(Exception):
    """A user's file is wrong. The diagnostics say where and why."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__("\n".join(map(str, self.diagnostics)))
