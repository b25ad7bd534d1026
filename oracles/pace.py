"""Refuses a loop once its pace shows that it cannot finish, since using up every step takes many seconds.

Only work that is certain to be done, unless the check is already lost, is projected. What may stop early, or what a
condition may skip next time, goes on until the steps are used up.
"""

from collections.abc import Iterator

from ..dsl.expressions import Node, limits, tree
from .budget import Budget
from .values import Undecided

_ROUNDS, _STEPS = 5, 50_000
"""How much of a loop is seen before its pace is believed."""


def played_out(node: Node, needed: bool) -> Iterator[int]:
    """If a check is lost unless `node` is `needed`: the ids of the loops, `and`s and `or`s that lose it by stopping."""
    match node:
        case tree.Not():
            yield from played_out(node.operand, not needed)
        case tree.Logic() if needed == (node.operator == "and"):
            yield id(node)
            for operand in node.operands:
                yield from played_out(operand, needed)
        case tree.Logic():
            yield from played_out(node.operands[-1], needed)
        case tree.Conditional():
            yield from played_out(node.then, needed)
            yield from played_out(node.otherwise, needed)
        case tree.Call(arguments=(tree.Comprehension() as loop,)) if node.function.name == ("all" if needed else "any"):
            yield id(loop)
            yield from played_out(loop.item, needed)
        case _:
            pass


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
        self._start = self._second_round = budget.recurring
        self._setup = 0

    def keep(self, done: int, rounds: int) -> None:
        if done == 0:
            self._setup = self._budget.recurring - self._start
        elif done == 1:  # The first round also pays for filling the vars that it reads.
            self._second_round = self._budget.recurring
        elif done >= _ROUNDS:
            spent, ahead = self._budget.recurring - self._second_round, rounds * (self._again + 1) - done
            if spent >= _STEPS and spent * ahead > (self._budget.left - self._setup * self._again) * (done - 1):
                raise Undecided(f"at its pace so far, this loop passes the limit of {limits.STEPS:,} steps")


class Unsure:
    """Keeps the steps of the work inside out of every pace. A class, since `contextmanager` is slow for each round."""

    def __init__(self, budget: Budget, applies: bool = True) -> None:
        self._budget, self._applies, self._before = budget, applies, budget.recurring

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        if self._applies:
            self._budget.recurring = self._before
