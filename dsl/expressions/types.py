"""The types of values. `any` is data whose type is only known when it is read, and it fits everywhere."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...common.data import Data


@dataclass(frozen=True, slots=True)
class Type:
    kind: str
    """`any`, `null`, `boolean`, `number`, `text`, `list`, `map`, or the name of a record."""
    inner: "Type | None" = None

    @property
    def item(self) -> "Type":
        """What a list or a map holds."""
        return self.inner or ANY

    def __str__(self) -> str:
        return self.kind if self.item == ANY else f"{self.kind} of {self.item}"


ANY = Type("any")
NULL = Type("null")
BOOLEAN = Type("boolean")
NUMBER = Type("number")
TEXT = Type("text")
LIST = Type("list")
MAP = Type("map")

_DEEPEST = 8


def list_of(item: Type) -> Type:
    return Type("list", _bounded(item))


def map_of(item: Type) -> Type:
    return Type("map", _bounded(item))


def _bounded(item: Type) -> Type | None:
    """Drops the item type of a very deep type, so that a chain of `let`s cannot make one too deep to compare."""
    depth, current = 0, item
    while current.inner:
        depth, current = depth + 1, current.inner
    return None if item == ANY or depth >= _DEEPEST else item


def fits(one: Type, other: Type) -> bool:
    """Whether a value could be of both types."""
    return ANY in (one, other) or (one.kind == other.kind and fits(one.item, other.item))


def common(types: Iterable[Type]) -> Type:
    """The type of a value that may be any one of these."""
    distinct = set(types)
    if len(distinct) == 1:
        return distinct.pop()
    kinds = {each.kind for each in distinct}
    return Type(kinds.pop()) if len(kinds) == 1 else ANY


def type_of(data: Data) -> Type:
    match data:
        case None:
            return NULL
        case bool():
            return BOOLEAN
        case int() | float():
            return NUMBER
        case str():
            return TEXT
        case list():
            return list_of(common(map(type_of, data)))
        case dict():
            return map_of(common(map(type_of, data.values())))


def spoken(kind: Type | str) -> str:
    """A type as a sentence names it: `text`, `a number`, `a list of text`."""
    name = str(kind)
    if name in ("text", "null"):
        return name
    if name in ("changes", "dirs"):
        return f"`{name}`"
    return f"an {name}" if name.startswith(("a", "http", "mcp")) else f"a {name}"
