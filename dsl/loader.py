"""Reads YAML into nodes. Scalars follow the YAML 1.2 core schema.

Nodes are built from the C parser's events with a stack of our own, because PyYAML's composer crashes on deep nesting.
Limits are checked at each event, and an alias counts at the full size of what it stands for.
"""

import math
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ..common.text import EncodingError, decode, quoted, with_line_feeds
from . import slips
from .diagnostics import Diagnostic, LoadError, Span
from .nodes import Node, Source, Value

MAX_BYTES = 5 * 10**6
MAX_DEPTH = 64
MAX_NODES = 10**6
_TOO_DEEP = f"values are nested more than {MAX_DEPTH} deep"
_CHARACTERS_PER_NODE = 64  # so that aliases of long text cannot fill the memory either

_DEPTH_CHANGES: dict[type, int] = {
    yaml.ScalarEvent: 0,
    yaml.AliasEvent: 0,
    **dict.fromkeys((yaml.MappingStartEvent, yaml.SequenceStartEvent), 1),
    **dict.fromkeys((yaml.MappingEndEvent, yaml.SequenceEndEvent), -1),
}
_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)|[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
)
# libyaml treats these as line ends, as YAML 1.1 did. So they are swapped for noncharacters while it parses.
_OLD_BREAKS, _STAND_INS = "\x85\u2028\u2029", "\ufdd0\ufdd1\ufdd2"
_HIDE, _RESTORE = str.maketrans(_OLD_BREAKS, _STAND_INS), str.maketrans(_STAND_INS, _OLD_BREAKS)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")


def load_documents(path: Path) -> list[Node]:
    """The file's documents, without empty ones. Raises LoadError."""
    documents, problems = parse_documents(read_source(path))
    if problems:
        raise LoadError(problems)
    return documents


def read_source(path: Path) -> Source:
    """Reads and decodes a file. Raises LoadError."""
    span = Span(str(path))
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise LoadError([Diagnostic(span, "unreadable-file", "this is not a regular file")])
        if status.st_size > MAX_BYTES:
            mend = "move long text to a file under `fixtures/`, and name it with `{from: PATH}`"
            raise LoadError([Diagnostic(span, "limit", "the file is larger than 5 MB", mend)])
        with open(path, "rb", buffering=0) as file:
            return Source(str(path), with_line_feeds(decode(file.read())))
    except EncodingError as error:
        before = with_line_feeds(error.before)
        span = Source(str(path), before).span(len(before), len(before))
        raise LoadError([Diagnostic(span, "bad-encoding", str(error), "save the file as UTF-8")]) from None
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else None
        message = f"cannot read this file: {(cause or str(error)).lower()}"
        raise LoadError([Diagnostic(span, "unreadable-file", message)]) from None


def load_document(path: Path, message: str, mend: str | None = None, rule: str = "wrong-type") -> Node:
    """Loads a file that must hold exactly one document. Raises LoadError, with `message` if it does not."""
    documents = load_documents(path)
    if len(documents) != 1:
        raise LoadError([Diagnostic(Span(str(path)), rule, message, mend)])
    return documents[0]


def parse_documents(source: Source) -> tuple[list[Node], list[Diagnostic]]:
    """Returns the documents, and the errors that did not stop the parser. Raises LoadError for one that did."""
    if found := _UNPRINTABLE.search(source.text):
        code = ord(found[0])
        message = f"YAML does not allow the control character U+{code:04X}"
        mend = f'remove it, or write it inside double quotes as "\\u{code:04x}"'
        raise LoadError([Diagnostic(source.span(*found.span()), "yaml-syntax", message, mend)])
    composer = _Composer(source)
    try:
        composer.compose()
    except yaml.MarkedYAMLError as error:
        if error.problem_mark and "nesting" in str(error.problem):  # libyaml reads ahead, and may meet its own limit
            span = source.span(error.problem_mark.index, error.problem_mark.index)
            raise LoadError([Diagnostic(span, "limit", _TOO_DEEP, "flatten them")]) from None
        raise LoadError([*composer.problems, slips.explain(error, source)]) from None
    except UnicodeDecodeError:
        raise LoadError([Diagnostic(Span(source.path), "yaml-tag", "a tag holds a broken `%` escape")]) from None
    return composer.documents, composer.problems


def _resolve(text: str) -> Value:
    """The value of an unquoted scalar. A number that JSON cannot hold stays text."""
    if text in _WORDS:
        return _WORDS[text]
    number = _NUMBER.fullmatch(text) if text[0] <= "9" and len(text) < 200 else None
    if number is None:
        return text
    if number.lastgroup:
        return int(text, 10 if number.lastgroup == "decimal" else 0)
    return float(text) if math.isfinite(float(text)) else text


@dataclass(slots=True)
class _Open:
    """A map or list that is still being read."""

    node: Node
    anchor: str | None
    height: int = 1
    key: Node | None = None
    merged: tuple[Node, ...] = ()
    last: Node | None = None


class _Composer:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.documents: list[Node] = []
        self.problems: list[Diagnostic] = []
        self._stack: list[_Open] = []
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._count = 0
        self._hidden = any(character in source.text for character in _OLD_BREAKS)

    def compose(self) -> None:
        if len(self.source.text) > MAX_NODES:
            self._count_first()
        for event in self._events():
            kind = event.__class__
            if kind is yaml.ScalarEvent:
                self._scalar(event)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                self._open(event, {} if kind is yaml.MappingStartEvent else [])
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._close(event)
            elif kind is yaml.AliasEvent:
                self._alias(event)
            elif kind is yaml.DocumentStartEvent:
                self._anchors.clear()

    def _events(self) -> Iterator[Any]:
        text = self.source.text.translate(_HIDE) if self._hidden else self.source.text
        parser: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text)
        return iter(parser.get_event, None)

    def _count_first(self) -> None:
        """Counts the values without building them, so that a file over the limits is refused quickly."""
        count = depth = 0
        for event in self._events():
            if (deeper := _DEPTH_CHANGES.get(event.__class__)) is not None:
                count += deeper >= 0
                depth += deeper
                if count > MAX_NODES or depth > MAX_DEPTH:
                    self._admit(event, count, depth)

    def _admit(self, event: Any, size: int, depth: int) -> None:
        self._count += size
        if depth > MAX_DEPTH:
            raise self._refusal(event, "limit", _TOO_DEEP, "flatten them")
        if self._count > MAX_NODES:
            message = f"the file holds more than {MAX_NODES:,} values once its aliases are written out"
            raise self._refusal(event, "limit", message, "move bulk data to a file, and name it with `{from: PATH}`")

    def _refusal(self, event: Any, rule: str, message: str, mend: str) -> LoadError:
        span = self.source.span(event.start_mark.index, event.end_mark.index)
        return LoadError([*self.problems, Diagnostic(span, rule, message, mend)])

    def _report(self, problem: Diagnostic) -> None:
        self.problems.append(problem)
        if len(self.problems) >= 100:
            raise LoadError(self.problems)

    def _node(self, event: Any, value: Value, text: str, style: str) -> Node:
        in_flow = bool(self._stack and self._stack[-1].node.style)
        node = Node(
            value, self.source, event.start_mark.index, event.end_mark.index, text=text, style=style, in_flow=in_flow
        )
        if event.tag is not None:
            self._report(slips.tag(node))
        return node

    def _scalar(self, event: Any) -> None:
        text: str = event.value.translate(_RESTORE) if self._hidden else event.value
        node = self._node(event, text if event.style or event.tag else _resolve(text), text, event.style or "")
        node.size += len(text) // _CHARACTERS_PER_NODE
        self._admit(event, node.size, 0)
        self._add(node, 0, event.anchor)

    def _open(self, event: Any, empty: "dict[str, Node] | list[Node]") -> None:
        self._admit(event, 1, len(self._stack) + 1)
        is_map = isinstance(empty, dict)
        node = self._node(event, empty, "", ("{" if is_map else "[") if event.flow_style else "")
        node.keys = {} if is_map else None
        self._stack.append(_Open(node, event.anchor))

    def _close(self, event: Any) -> None:
        done = self._stack.pop()
        node = done.node
        node.end = event.end_mark.index
        for other in done.merged:
            for name, value in other.entries.items():
                if node.keys is not None and name not in node.keys:
                    node.keys[name], node.entries[name] = other.key(name), value
        self._add(node, done.height, done.anchor)

    def _alias(self, event: Any) -> None:
        if event.anchor not in self._anchors:
            name = quoted("*" + event.anchor)
            if any(parent.anchor == event.anchor for parent in self._stack):
                raise self._refusal(event, "yaml-syntax", f"the alias {name} stands inside itself", "remove it")
            message = f"YAML reads {name} as an alias, and no anchor above has that name"
            raise self._refusal(event, "needs-quotes", message, "if it is text, put it in quotes")
        node, height = self._anchors[event.anchor]
        self._admit(event, node.size, len(self._stack) + height)
        self._add(node, height, None)

    def _add(self, node: Node, height: int, anchor: str | None) -> None:
        if anchor is not None:
            self._anchors[anchor] = node, height
        if not self._stack:
            if node.value is not None:
                self.documents.append(node)
            return
        parent = self._stack[-1]
        parent.node.size += node.size
        if height >= parent.height:
            parent.height = height + 1
        if isinstance(parent.node.value, list):
            parent.node.value.append(node)
        elif parent.key is None:
            parent.key = node
        else:
            self._pair(parent, parent.key, node)
            parent.key = None

    def _pair(self, parent: _Open, key: Node, value: Node) -> None:
        keys = parent.node.keys
        assert keys is not None
        if isinstance(key.value, dict | list):
            raise LoadError([*self.problems, slips.collection_as_key(key)])
        if value.in_flow and value.start == value.end and ":" not in self.source.text[key.end : value.end]:
            if len(self._stack) > 1 and self.source.text.startswith("{{", self._stack[-2].node.start):
                raise LoadError([*self.problems, slips.double_brace(self._stack[-2].node)])
            raise LoadError([*self.problems, slips.split_at_comma(key, parent.last)])
        parent.last = value
        if key.text == "<<" and not key.style:
            maps = value.items or [value]
            if all(isinstance(item.value, dict) for item in maps):
                parent.merged += tuple(maps)
            else:
                self._report(Diagnostic(value.span, "wrong-type", "`<<` merges maps only", "write `<<: *anchor`"))
        elif key.text in keys:
            message = f"the key {quoted(key.text)} is already on line {keys[key.text].span.line}"
            mend = "keep one of them; if both are steps or turns, start each with `- `"
            self._report(Diagnostic(key.span, "duplicate-key", message, mend))
        else:
            if value.start == value.end:
                value = Node(None, self.source, key.start, key.end)  # an absent value is shown at its key
            keys[key.text], parent.node.entries[key.text] = key, value
