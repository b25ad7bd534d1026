"""JSON that anyone may have written. A reader given the wrong shape returns an empty value and never raises."""

import json
import re
from typing import TypeAlias

import jiter

from ...common.data import Data

Object: TypeAlias = dict[str, Data]

# Lone surrogates have no UTF-8 form, and some clients take the other three for the end of an event's line.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def dumps(value: Data) -> str:
    """One line of JSON that can always be encoded, with other characters left raw so that writes can split them."""
    line = _ENCODER.encode(value)
    return line if line.isascii() else _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def loads(source: str) -> Data:
    """As `json.loads`, and three times faster on a long history."""
    try:
        return jiter.from_json(source.encode(), cache_mode="keys")
    except ValueError:
        return json.loads(source)  # It also takes lone surrogates and deeper nesting.


def parse(source: str) -> Data:
    """The value that the text spells, or the text itself if it is not JSON."""
    try:
        return loads(source)
    except (ValueError, RecursionError):
        return source


def dig(value: Data, *keys: str) -> Data:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def mapping(value: Data) -> Object:
    return value if isinstance(value, dict) else {}


def string(value: Data) -> str:
    return value if isinstance(value, str) else ""


def integer(value: Data) -> int | None:
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def as_text(value: Data) -> str:
    """Text as it is, and anything else but null as JSON, so that nothing that was sent goes missing."""
    if value is None:
        return ""
    return value if isinstance(value, str) else dumps(value)


def objects(value: Data) -> list[Object]:
    """The objects in a list. One object alone stands for a list of it."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def blocks(content: Data) -> list[Object]:
    """A message's content as a list of blocks, whether it came as text, as one block or as several."""
    items = content if isinstance(content, list) else [content]
    return [
        item if isinstance(item, dict) else {"type": "text", "text": as_text(item)}
        for item in items
        if item is not None
    ]


def texts(content: Data) -> tuple[str, ...]:
    found = (string(block.get("text") or block.get("refusal")) for block in blocks(content))
    return tuple(text for text in found if text)


def result_text(content: Data) -> str:
    """A tool result's plain text. Data that is not made of content blocks is given as JSON."""
    if any("type" in block or "text" in block for block in objects(content)):
        return "\n".join(texts(content))
    return "" if content == [] else as_text(content)


def arguments(value: Data) -> Object | str:
    """A call's arguments as an object if they are or spell one, else as text."""
    if value is None:
        return {}
    parsed = parse(value) if isinstance(value, str) else value
    return parsed if isinstance(parsed, dict) else as_text(value)
