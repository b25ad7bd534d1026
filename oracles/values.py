"""What expressions compute with, and what that may cost. A value is never changed once it is made."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ..dsl.actions import Data
from ..dsl.expressions import limits
from ..dsl.expressions.types import spoken
from ..dsl.frozen import frozen
from .evidence import Unreadable

_PACE_ROUNDS, _PACE_STEPS = 10, 200_000
_CHARACTERS_PER_STEP = 1000


class Undecided(Unreadable):
    """The value may well be there, but a wrong type, a limit or a gap stands in the way. `has` does not hide this."""


class Untellable(Exception):
    """A check read `failed` where neither protocol nor profile can tell; the scenario is skipped."""


@dataclass(eq=False)
class Record:
    """A request, a file or the like, whose fields are worked out when they are first read."""

    kind: str
    readers: "Mapping[str, Callable[[Any], Value]]"
    subject: object
    _known: "dict[str, Value]" = field(default_factory=dict[str, "Value"])

    def read(self, name: str) -> "Value":
        if name not in self.readers:
            raise Undecided(f"{spoken(self.kind)} has no field `{name}`; its fields are {', '.join(self.readers)}")
        if name not in self._known:
            self._known[name] = self.readers[name](self.subject)
        return self._known[name]


@frozen
class Gapped:
    """Text whose middle was dropped."""

    head: str
    dropped: int | None
    """None for a screen, whose oldest lines went uncounted."""
    tail: str

    def undecided(self) -> Undecided:
        if self.dropped is None:
            return Undecided("the screen's oldest lines have left the scroll-back, and could change the outcome")
        return Undecided(
            f"{self.dropped:,} bytes in the middle of this output were dropped, and could change the outcome"
        )


class Headers(dict[str, "Value"]):
    """Holds its names in lower case, and finds them in any case."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        super().__init__((name.lower(), value) for name, value in headers.items())

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and super().__contains__(name.lower())

    def __getitem__(self, name: str) -> "Value":
        return super().__getitem__(name.lower())


Value: TypeAlias = "bool | int | float | str | list[Value] | dict[str, Value] | Record | Gapped | None"


def from_data(data: Data) -> Value:
    """Data is a value already. Only the invariance of `list` hides that from the type checker."""
    value: Any = data
    return value


def to_data(value: Value) -> Data:
    match value:
        case list():
            return [to_data(item) for item in value]
        case dict():
            return {key: to_data(item) for key, item in value.items()}
        case Record():
            raise Undecided(f"{spoken(value.kind)} is not plain data; read one of {', '.join(value.readers)}")
        case Gapped():
            raise value.undecided()
        case _:
            return value


_KINDS: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "text",
    Gapped: "text",
    list: "list",
}


def kind_of(value: Value) -> str:
    return value.kind if isinstance(value, Record) else "map" if isinstance(value, dict) else _KINDS[type(value)]


def mismatch(wanted: str, value: Value) -> Undecided:
    return Undecided(f"expected {wanted}, but found {spoken(kind_of(value))}")


def as_boolean(value: Value) -> bool:
    if not isinstance(value, bool):
        raise mismatch("true or false", value)
    return value


def as_text(value: Value) -> str:
    if isinstance(value, Gapped):
        raise value.undecided()
    if not isinstance(value, str):
        raise mismatch("text", value)
    return value


def as_number(value: Value) -> int | float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise mismatch("a number", value)
    if not abs(value) <= sys.float_info.max:
        raise Undecided("a number is too large, infinite or NaN")
    return value


def as_whole(value: Value) -> int:
    number = as_number(value)
    if number != int(number):
        raise Undecided(f"expected a whole number, but found {number}")
    return int(number)


def as_list(value: Value) -> list[Value]:
    if not isinstance(value, list):
        raise mismatch("a list", value)
    return value


def as_map(value: Value) -> dict[str, Value]:
    if not isinstance(value, dict):
        raise mismatch("a map", value)
    return value


def check_size(size: int) -> None:
    """To be called before a value of this size is built."""
    if size > limits.VALUE_SIZE:
        raise Undecided(f"a value would pass the limit of {limits.VALUE_SIZE // 10**6} MB")


class Budget:
    """The steps left to one expression. Work is paid for before it is done."""

    def __init__(self) -> None:
        self._left = limits.STEPS

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise Undecided(f"the expression passes the limit of {limits.STEPS:,} steps")

    @property
    def left(self) -> int:
        return self._left

    def keep_pace(self, left_before: int, done: int, rounds: int) -> None:
        """Refuses a loop once its pace shows that it cannot finish, since using up every step takes many seconds."""
        spent = left_before - self._left
        if done >= _PACE_ROUNDS and spent >= _PACE_STEPS and spent * (rounds - done) > self._left * done:
            raise Undecided(f"at its pace so far, this loop passes the limit of {limits.STEPS:,} steps")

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
