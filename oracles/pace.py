"""Refuses a loop once its pace shows that it cannot finish, since using up every step takes many seconds.

A loop might still have stopped early. So no pace is believed until the expression has done far more work than any
ordinary check does.
"""

from ..dsl.expressions import limits, tree
from .budget import Budget
from .values import Undecided

_GRACE, _BULK_GRACE = 200_000, 2_000_000
"""Operations, or one loop's steps of any kind. Either takes about half a second."""


def repeated_inside(node: tree.Comprehension, level: int) -> tree.Loop | None:
    """The loop that each round of this one is sure to start, and over the same list."""
    outer, body = node.loops[level], node.item
    if isinstance(body, tree.Call) and len(body.arguments) == 1:
        body = body.arguments[0]
    following = node.loops[level + 1 :] or (body.loops if isinstance(body, tree.Comprehension) else ())
    if outer.conditions or not following:
        return None
    reads_item = any(isinstance(part, tree.Name) and part.name == outer.name for part in tree.walk(following[0].source))
    return None if reads_item else following[0]


class Pace:
    """Of one loop, from before its list is worked out."""

    def __init__(self, budget: Budget, again: int) -> None:
        """The whole loop is to run `again` more times."""
        self._budget, self._again = budget, again
        self._at_start = self._at_second_round = budget.left
        self._setup = 0

    def keep(self, done: int, rounds: int) -> None:
        left = self._budget.left
        if done == 0:
            self._setup = self._at_start - left
        elif done == 1:  # The first round also pays for filling the vars that it reads.
            self._at_second_round = left
        elif self._budget.operations >= _GRACE or self._at_second_round - left >= _BULK_GRACE:
            spent, ahead = self._at_second_round - left, rounds * (self._again + 1) - done
            if spent * ahead > (left - self._setup * self._again) * (done - 1):
                raise Undecided(f"at its pace so far, this loop passes the limit of {limits.STEPS:,} steps")
