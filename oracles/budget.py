"""What one evaluation may cost, in steps and in memory."""

from ..dsl.expressions import limits
from .values import Gapped, Undecided, Value

_CHARACTERS_PER_STEP = 1000


def check_size(size: int) -> None:
    """Refuses a value that is too large. Call it before building the value."""
    if size > limits.VALUE_SIZE:
        raise Undecided(f"a value would pass the limit of {limits.VALUE_SIZE // 10**6} MB")


class StepBudget:
    """The steps that one expression has left. Spend them before doing the work."""

    def __init__(self) -> None:
        self.left = limits.STEPS

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Undecided(f"the expression passes the limit of {limits.STEPS:,} steps")

    def scan(self, value: Value) -> None:
        """Pays for one pass over a text, or over the items of a list or map."""
        if isinstance(value, str):
            self.spend(len(value) // _CHARACTERS_PER_STEP)
        elif isinstance(value, Gapped):
            self.spend((len(value.head) + len(value.tail)) // _CHARACTERS_PER_STEP)
        elif isinstance(value, list | dict):
            self.spend(len(value))

    def weigh(self, value: Value) -> int:
        """A value's size: one byte for a character, and eight for an item.

        A shared part counts each time that it occurs.
        """
        size, waiting = 0, [value]
        while waiting:
            part = waiting.pop()
            size += 8 + (len(part) if isinstance(part, str) else 0)
            if isinstance(part, list | dict):
                self.spend(len(part))
                waiting.extend(part if isinstance(part, list) else (*part, *part.values()))
        return size
