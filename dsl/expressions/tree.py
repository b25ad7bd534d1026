"""The syntax tree. A node's `start` and `end` are offsets into its expression's text, with any brackets around it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias, assert_never

from ..diagnostics import Span


@dataclass(frozen=True, slots=True)
class _Placed:
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Constant(_Placed):
    """A duration is already in seconds, and a size in bytes."""

    value: bool | int | float | str | None


@dataclass(frozen=True, slots=True)
class Name(_Placed):
    name: str


@dataclass(frozen=True, slots=True)
class Field(_Placed):
    subject: "Node"
    name: str
    name_start: int


@dataclass(frozen=True, slots=True)
class Index(_Placed):
    subject: "Node"
    index: "Node"


@dataclass(frozen=True, slots=True)
class Slice(_Placed):
    subject: "Node"
    low: "Node | None"
    high: "Node | None"


@dataclass(frozen=True, slots=True)
class FunctionCall(_Placed):
    function: Name
    arguments: "tuple[Node, ...]"


@dataclass(frozen=True, slots=True)
class Not(_Placed):
    operand: "Node"


@dataclass(frozen=True, slots=True)
class Negative(_Placed):
    operand: "Node"


@dataclass(frozen=True, slots=True)
class Logic(_Placed):
    """Two or more operands joined by `and`, or by `or`."""

    operator: str
    operands: "tuple[Node, ...]"


@dataclass(frozen=True, slots=True)
class Compare(_Placed):
    """`==`, `!=`, `<`, `<=`, `>`, `>=`, `in`, `not in`, `contains`, `lacks` or `matches`."""

    operator: str
    left: "Node"
    right: "Node"


@dataclass(frozen=True, slots=True)
class Arithmetic(_Placed):
    """Worked from left to right, with one operator between each two operands."""

    operators: tuple[str, ...]
    operands: "tuple[Node, ...]"


@dataclass(frozen=True, slots=True)
class Conditional(_Placed):
    then: "Node"
    condition: "Node"
    otherwise: "Node"


@dataclass(frozen=True, slots=True)
class ListOf(_Placed):
    items: "tuple[Node, ...]"


@dataclass(frozen=True, slots=True)
class MapOf(_Placed):
    entries: "tuple[tuple[Node, Node], ...]"


@dataclass(frozen=True, slots=True)
class Loop:
    """`for name in source`, with the `if`s after it."""

    name: str
    source: "Node"
    conditions: "tuple[Node, ...]"


@dataclass(frozen=True, slots=True)
class Comprehension(_Placed):
    item: "Node"
    loops: tuple[Loop, ...]


@dataclass(frozen=True, slots=True)
class Broken(_Placed):
    """Text that did not parse, and has been reported already."""


Node: TypeAlias = (
    Constant
    | Name
    | Field
    | Index
    | Slice
    | FunctionCall
    | Not
    | Negative
    | Logic
    | Compare
    | Arithmetic
    | Conditional
    | ListOf
    | MapOf
    | Comprehension
    | Broken
)


@dataclass(frozen=True, slots=True)
class Expression:
    text: str
    span: Span
    tree: Node
    locate: Callable[[int, int], Span] | None = field(default=None, compare=False, repr=False)

    def source(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def place(self, start: int, end: int) -> Span:
        """Where a stretch of the text is in its file."""
        return self.locate(start, max(end - start, 1)) if self.locate else self.span


def children(node: Node) -> tuple[Node, ...]:
    """The nodes right below this one, in the order written. A function's name is not one of them."""
    match node:
        case Constant() | Name() | Broken():
            return ()
        case Field():
            return (node.subject,)
        case Index():
            return (node.subject, node.index)
        case Slice():
            return tuple(part for part in (node.subject, node.low, node.high) if part is not None)
        case FunctionCall():
            return node.arguments
        case Not() | Negative():
            return (node.operand,)
        case Logic() | Arithmetic():
            return node.operands
        case Compare():
            return (node.left, node.right)
        case Conditional():
            return (node.then, node.condition, node.otherwise)
        case ListOf():
            return node.items
        case MapOf():
            return tuple(part for entry in node.entries for part in entry)
        case Comprehension():
            return (node.item, *(part for loop in node.loops for part in (loop.source, *loop.conditions)))
        case _:
            assert_never(node)


def walk(node: Node) -> Iterator[Node]:
    """This node and all below it, parents first, in the order written."""
    waiting = [node]
    while waiting:
        current = waiting.pop()
        yield current
        waiting.extend(reversed(children(current)))
