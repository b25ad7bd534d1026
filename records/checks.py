"""How a check came out."""

from dataclasses import dataclass
from typing import Literal

from ..dsl.diagnostics import Span
from ..dsl.rules.lists import NearMiss


@dataclass(frozen=True, slots=True)
class Operand:
    source: str
    """The sub-expression as written, such as `file("a").text`."""
    type: str
    value: str
    """Ready to print: quoted, with invisible characters made visible, and bounded in length."""


@dataclass(frozen=True, slots=True)
class CheckResult:
    text: str
    span: Span
    outcome: Literal["true", "false", "unreadable"]
    operands: tuple[Operand, ...] = ()
    problem: str | None = None
    """Why it was unreadable."""
    message: str | None = None
    """The author's message, filled in. A check that holds has none."""
    diff: str | None = None
    """A diff of the two sides, for `==` on long or multi-line values."""
    near_misses: tuple[NearMiss, ...] = ()
    """For a check that holds: its searches of a list that missed text inside an item."""


def explain(result: CheckResult) -> str:
    """One line on how a check came out."""
    outcome = f"cannot be read: {result.problem}" if result.outcome == "unreadable" else f"is {result.outcome}"
    return f"`{' '.join(result.text.split())}` {outcome}" + (f": {result.message}" if result.message else "")
