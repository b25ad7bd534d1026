"""What a scenario's steps come to in one variant."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .actions import Send
from .expressions import Expression, tree
from .model import SendStep, Step, Vars
from .nodes import Node
from .reading.templates import Template


def in_variant(steps: Iterable[Step], layers: Sequence[Vars]) -> tuple[Step, ...]:
    """`send: ${{ action }}` sends no text where that var is a map. Later layers lie over earlier ones."""
    return tuple(_settled(step, layers) if isinstance(step, SendStep) and step.is_text else step for step in steps)


def _settled(step: SendStep, layers: Sequence[Vars]) -> SendStep:
    if not isinstance(step.send, Template):
        return step
    node = _written(step.send, [*layers, *(use.vars for use in step.uses)], len(layers))
    return replace(step, is_text=False) if node.entries and "from" not in node.entries else step


def _written(value: Template[Send], layers: list[Vars], shared: int) -> Node:
    """Follows a value that is only `${{ name }}` to where it is written out.

    The `shared` layers see one another, and a `use` sees those before it. Lint has refused any cycle.
    """
    node, pieces = value.node, value.pieces
    while len(only := pieces.get(node, ())) == 1 and isinstance(only[0], Expression):
        name = only[0].tree.name if isinstance(only[0].tree, tree.Name) else ""
        owner = next((index for index in reversed(range(len(layers))) if name in layers[index]), None)
        if owner is None or not isinstance(found := layers[owner][name], Template):
            break
        node, pieces, layers = found.node, found.pieces, layers[: max(owner, shared)]
    return node
