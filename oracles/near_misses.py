"""Notices when a check looks for a whole item of a list, and an item holds that text only as a part."""

from collections.abc import Callable, Generator
from contextlib import contextmanager

from ..dsl.expressions import Expression, Node, tree
from ..dsl.expressions.builtins import SANDBOX_READERS
from ..dsl.rules.lists import NearMiss, near_miss
from .values import Value


class NearMisses:
    """The near misses of one evaluation."""

    def __init__(self) -> None:
        self._negated = False
        """Whether the part being evaluated has to be false for the whole to be true."""
        self._found: dict[int, tuple[NearMiss, bool]] = {}
        """By the id of a search: its first near miss, and whether the miss helps to make the check true."""
        self._typed: dict[int, bool] = {}

    @property
    def helpful(self) -> tuple[NearMiss, ...]:
        """The near misses that may be the reason why a check is true."""
        return tuple(miss for miss, helps in self._found.values() if helps)

    @contextmanager
    def negating(self) -> Generator[None]:
        self._negated = not self._negated
        try:
            yield
        finally:
            self._negated = not self._negated

    def note(
        self, expression: Expression, search: tree.Compare, items: list[Value], text: str, is_own: Callable[[str], bool]
    ) -> None:
        """Records any near miss of a search that found no item equal to `text`."""
        if id(search) not in self._typed:
            sought = search.left if search.operator in ("in", "not in") else search.right
            self._typed[id(search)] = _is_typed(sought, expression, is_own)
        if id(search) in self._found or not self._typed[id(search)]:
            return
        if miss := near_miss(expression, search, text, (item for item in items if isinstance(item, str))):
            self._found[id(search)] = miss, (search.operator in ("lacks", "not in")) != self._negated

    def adopt(self, kept: "NearMisses") -> None:
        """Adds the near misses of a `let` value that is being read."""
        self._found |= {key: (miss, helps != self._negated) for key, (miss, helps) in kept._found.items()}


def negates(node: tree.Compare) -> bool:
    """Whether it works as `not` on its left side, as `== false`, `== 0` and `== []` do."""
    match node.right:
        case tree.Constant(value=0 | False) | tree.ListOf(items=()):
            return node.operator == "=="
        case _:
            return False


def _is_typed(sought: Node, expression: Expression, is_own: Callable[[str], bool]) -> bool:
    """Whether the author wrote the text that is sought. Text from the evidence is meant to match a whole item."""
    loops = [loop for node in tree.walk(expression.tree) if isinstance(node, tree.Comprehension) for loop in node.loops]
    sources = {loop.name: loop.source for loop in loops}
    looped = set(sources)
    waiting = [sought]
    while waiting:
        for node in tree.walk(waiting.pop()):
            if isinstance(node, tree.FunctionCall) and node.function.name in SANDBOX_READERS:
                return False
            if isinstance(node, tree.Name) and node.name in sources:
                waiting.append(sources.pop(node.name))
            elif isinstance(node, tree.Name) and node.name not in looped and not is_own(node.name):
                return False
    return True
