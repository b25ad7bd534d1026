"""What one evaluation may cost, in steps and in memory."""

from ..dsl.expressions import limits
from .values import Gapped, Undecided, Value

_PACE_ROUNDS, _PACE_STEPS = 10, 200_000
_CHARACTERS_PER_STEP = 1000


def check_size(size: int) -> None:
    """To be called before a value of this size is built."""
    if size > limits.VALUE_SIZE:
        raise Undecided(f"a value would pass the limit of {limits.VALUE_SIZE // 10**6} MB")


class Budget:
    """The steps left to one expression. Work is paid for before it is done."""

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
        """Its size in full, counting a part as often as it occurs: a byte for a character, eight for an item."""
        size, waiting = 0, [value]
        while waiting:
            part = waiting.pop()
            size += 8 + (len(part) if isinstance(part, str) else 0)
            if isinstance(part, list | dict):
                self.spend(len(part))
                waiting.extend(part if isinstance(part, list) else (*part, *part.values()))
        return size


class Pace:
    """Refuses a loop once its pace shows that it cannot finish, since using up every step takes many seconds."""

    def __init__(self, budget: Budget, rounds: int, again: int, setup: int) -> None:
        """The whole loop is to run `again` more times, and takes `setup` steps before its first round."""
        self._budget, self._left_before = budget, budget.left
        self._rounds, self._setups = rounds * (again + 1), setup * again

    def keep(self, done: int) -> None:
        spent, left = self._left_before - self._budget.left, self._budget.left - self._setups
        if done >= _PACE_ROUNDS and spent >= _PACE_STEPS and spent * (self._rounds - done) > left * done:
            raise Undecided(f"at its pace so far, this loop passes the limit of {limits.STEPS:,} steps")
