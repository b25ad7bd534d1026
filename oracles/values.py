"""What expressions compute with. A value is never changed once it is made."""

import sys
from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ..common.data import Data
from ..dsl.expressions.traps import Notation, Trap
from ..dsl.expressions.types import spoken
from ..records.evidence import Output, Unreadable


class Undecided(Unreadable):
    """The value may exist, but a wrong type, a limit or dropped output keeps it from being read.

    Unlike a plain Unreadable, it does not make `has` false.
    """


class Doubt(Undecided):
    """One comparison has no outcome, but another one beside it may still decide an `or` or an `any`."""


def refuse(trap: Trap | None) -> None:
    if trap:
        raise Undecided(str(trap))


@contextmanager
def never_absent() -> Generator[None]:
    """Wraps a read of the sandbox.

    A failed read, as at a time limit, becomes Undecided: it does not show an absence.
    """
    try:
        yield
    except Unreadable as error:
        raise Undecided(str(error)) from None


class Untellable(Exception):
    """A check read what neither protocol nor profile can tell, such as `failed`; the scenario is skipped."""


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
        if (self.kind, name) == ("request", "text"):
            # Do not cache it: each request's text holds the whole history.
            return told(self.readers[name](self.subject))
        if name not in self._known:
            value = self.readers[name](self.subject)
            self._known[name] = value if self.kind in ("file", "shell result") else told(value)
        return self._known[name]


@dataclass(frozen=True, slots=True)
class Gapped:
    """Text whose middle was dropped."""

    head: str
    dropped: int | None
    """How many bytes were dropped. None for a screen, whose lost lines are not counted."""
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


class Digits(str):
    """A file's `hex`, `sha256` or `mode`, which bench spells in one way only."""

    notation: Notation


def digits(text: str, notation: Notation) -> Digits:
    value = Digits(text)
    value.notation = notation
    return value


class Complaint(str):
    """The `stderr` of a command that did not run. It shows why, but not what the program would have said."""


class Told(str):
    """Text that a harness sent or printed and that holds a NUL. It is ordinary text that may quote binary output."""


def told(value: "Value") -> "Value":
    return Told(value) if isinstance(value, str) and "\0" in value else value


class NotRun(int):
    """The `exit` of a command that did not run. It can only be tested for the codes that say so."""

    doubt: str
    lacked_input = False
    """Whether it started, but did not find the file that it was to read."""


class _WrittenEmpty(str):
    pass


WRITTEN_EMPTY = _WrittenEmpty()
"""The author's own `""`, which is the only empty text that may be searched for. Plain data never holds it."""

Value: TypeAlias = "bool | int | float | str | list[Value] | dict[str, Value] | Record | Gapped | None"


def from_data(data: Data) -> Value:
    """Casts data to a value. It is one already, but the type checker cannot see that because `list` is invariant."""
    value: Any = data
    return value


def stream(output: Output) -> Value:
    return Gapped(output.head, output.dropped, output.tail) if output.dropped else output.head + output.tail


def with_texts(data: Any, change: Callable[[str], str]) -> Any:
    """The same data or value with each text changed, keys too."""
    value: Value = data
    match value:
        case str():
            return change(value)
        case list():
            return [with_texts(item, change) for item in value]
        case dict():
            return {change(key): with_texts(item, change) for key, item in value.items()}
        case _:
            return value


def to_data(value: Value) -> Data:
    match value:
        case list():
            return [to_data(item) for item in value]
        case dict():
            return {key or "": to_data(item) for key, item in value.items()}
        case _WrittenEmpty() | Digits() | Complaint() | Told():
            return str(value)
        case NotRun():
            raise Doubt(value.doubt)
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
    _WrittenEmpty: "text",
    Digits: "text",
    Complaint: "text",
    Told: "text",
    NotRun: "number",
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
    if isinstance(value, NotRun):
        raise Doubt(value.doubt)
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
