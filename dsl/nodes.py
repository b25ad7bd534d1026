"""YAML values that know where they were written. Aliases share nodes, so a node below the root is never changed."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from ..common.data import Data
from .diagnostics import Span

Value: TypeAlias = "bool | int | float | str | list[Node] | dict[str, Node] | None"

_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")
_NO_TEXT = re.compile(r"\\\n|(?<=\n)[ \t]+")  # in double quotes: an escaped line end, and indentation
_ESCAPE_WIDTHS = {"x": 4, "u": 6, "U": 10}


@dataclass(slots=True, eq=False)
class Source:
    """A file's text, with every line end made a line feed."""

    path: str
    text: str = field(repr=False)
    _line_starts: list[int] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", self.text))]

    def span(self, start: int, end: int) -> Span:
        """The span from `start` to `end`, cut off at the end of its first line."""
        starts = self._line_starts
        line = bisect_right(starts, start)
        if line < len(starts):
            end = min(end, starts[line] - 1)
        return Span(self.path, line, start - starts[line - 1] + 1, max(end - start, 1))

    def rest_of_line(self, offset: int) -> str:
        end = self.text.find("\n", offset)
        return self.text[offset : end if end >= 0 else None]


@dataclass(slots=True, eq=False)
class Node:
    value: Value
    source: Source
    start: int
    end: int
    text: str = ""
    """A scalar as it was written, such as `1.10` for the number 1.1."""
    style: str = ""
    """A scalar's quote or block sign, or the bracket that opens a collection."""
    in_flow: bool = False
    """Whether it stands inside `{ }` or `[ ]`."""
    keys: "dict[str, Node] | None" = None
    size: int = 1
    """How many nodes it holds once every alias is written out. Long text counts as several."""
    filled: bool = False
    """Whether it is the value of an expression. If so, a `${{` in it is plain text."""
    _offsets: list[int] | None = field(default=None, repr=False)

    @property
    def span(self) -> Span:
        return self.source.span(self.start, self.end)

    @property
    def entries(self) -> "dict[str, Node]":
        """The entries of a map. Empty for any other value."""
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> "list[Node]":
        """The items of a list. Empty for any other value."""
        return self.value if isinstance(self.value, list) else []

    @property
    def is_template(self) -> bool:
        return isinstance(self.value, str) and not self.filled and "${{" in self.value

    @property
    def literal(self) -> str | None:
        """Its text, if it is text with no `${{ }}` to fill in."""
        return self.value if isinstance(self.value, str) and not self.is_template else None

    @property
    def written(self) -> str:
        return self.source.text[self.start : self.end]

    def get(self, key: str) -> "Node | None":
        return self.value.get(key) if isinstance(self.value, dict) else None

    def key(self, name: str) -> "Node":
        """The node of the key itself, or this map if it has no such key."""
        return self.keys.get(name, self) if self.keys else self

    def at(self, *path: str | int) -> "Node":
        """The node at the end of `path`, or the last one on the way that exists."""
        node = self
        for part in path:
            if isinstance(part, str) and part in node.entries:
                node = node.entries[part]
            elif isinstance(part, int) and 0 <= part < len(node.items):
                node = node.items[part]
            else:
                break
        return node

    def plain(self) -> Data:
        value = self.value
        if isinstance(value, dict):
            return {key: child.plain() for key, child in value.items()}
        if isinstance(value, list):
            return [child.plain() for child in value]
        return value

    def having(self, value: Value) -> "Node":
        """A copy of this node with another value."""
        return Node(
            value=value,
            source=self.source,
            start=self.start,
            end=self.end,
            text=self.text,
            style=self.style,
            in_flow=self.in_flow,
            keys=self.keys,
            size=self.size,
            filled=self.filled,
        )

    def walk(self) -> "Iterator[Node]":
        """Itself, and every value inside it."""
        yield self
        for child in self.items or self.entries.values():
            yield from child.walk()

    def holding(self, data: Data) -> "Node":
        """A node for plain data, at this node's place in the file."""
        node = Node(None, self.source, self.start, self.end, style='"', filled=True)
        if isinstance(data, dict):
            node.value = {key: self.holding(item) for key, item in data.items()}
            node.keys = {key: self.holding(key) for key in data}
        elif isinstance(data, list):
            node.value = [self.holding(item) for item in data]
        else:
            node.value, node.text = data, as_text(data)
        return node

    def locate(self, offset: int, length: int) -> Span:
        """The place in the file of a stretch of this scalar's text."""
        if not self.style and self.end - self.start == len(self.text):
            return self.source.span(self.start + offset, self.start + offset + length)
        if self._offsets is None:
            self._offsets = self._align()
        last = len(self._offsets) - 1
        return self.source.span(self._offsets[min(offset, last)], self._offsets[min(offset + length, last)])

    def _align(self) -> list[int]:
        """For each character of the text, and for its end, the offset in the file that it came from."""
        raw, end = self.source.text, self.end
        properties = _PROPERTIES.match(raw, self.start, end)
        at = properties.end() if properties else self.start
        if self.style in ("|", ">"):
            at += len(self.source.rest_of_line(at))
        at += bool(self.style)
        offsets: list[int] = []
        for character in self.text:
            while at < end:
                if self.style == '"' and (gap := _NO_TEXT.match(raw, at)):
                    at = gap.end()
                elif raw[at] in " \t\n" and raw[at] != character and (character, raw[at]) != (" ", "\n"):
                    at += 1
                else:
                    break
            offsets.append(min(at, end))
            if self.style == '"' and raw.startswith("\\", at):
                at += _ESCAPE_WIDTHS.get(raw[at + 1 : at + 2], 2)
            else:
                at += 2 if self.style == "'" and character == "'" else 1
        return [*offsets, min(at, end)]


def as_text(data: Data) -> str:
    """A value as it reads inside other text: text as it is, and anything else as JSON."""
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
