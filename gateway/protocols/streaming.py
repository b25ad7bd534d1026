"""Helpers for splitting a reply into the events of a stream."""

from ...common.data import Data
from ...records.conversation import Reply
from ..sse import Event
from .data import dumps

FAULT_POINT = Event("")
"""A stream yields this once, to mark where a scripted fault happens. It is never sent."""


def typed_event(name: str, /, **fields: Data) -> Event:
    return Event(dumps({"type": name, **fields}), name)


def halves(text: str) -> list[str]:
    middle = len(text) // 2
    return [half for half in (text[:middle], text[middle:]) if half]


def text_deltas(reply: Reply) -> list[str | None]:
    """The reply's text in two pieces, with None between them if the fault point is there. The first piece is
    rounded down, so that a fault always withholds some text."""
    text = reply.say or ""
    middle = len(text) // 2
    pieces = [text[:middle], "" if reply.calls else None, text[middle:]]
    return [piece for piece in pieces if piece != ""]


def fault_comes_last(reply: Reply) -> bool:
    """Whether the fault point comes after all of the content, and not inside the text."""
    return bool(reply.calls) or not reply.say
