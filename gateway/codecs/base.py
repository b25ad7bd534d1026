"""What every codec offers, and the pieces that they share."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from http.client import responses as phrases
from typing import ClassVar, NamedTuple

from ...dsl.actions import ApiError, Data, Usage
from ...oracles.conversation import Message, Protocol, Reply, Request, Traffic
from .data import Object, dumps

# Large numbers would start a harness's compaction.
SMALL_USAGE = Usage(input=10, output=5)
CONTEXT_WINDOW = 200_000
OVERFLOWING_INPUT = 210_000
LISTED_MODEL = "mock-model"


class Event(NamedTuple):
    data: str
    name: str | None = None


PART_WAY = Event("")
"""Not sent: a stream yields it once, where a fault strikes."""


class Codec(ABC):
    """Reads one protocol's requests and writes its replies. One instance serves one gateway, and may remember."""

    protocol: ClassVar[Protocol]
    overflow_message: ClassVar[str]
    garbage: ClassVar[Event]
    keep_alive: ClassVar[bytes]

    @abstractmethod
    def decode(self, traffic: Traffic, body: Object) -> Request: ...

    @abstractmethod
    def whole(self, request: Request, reply: Reply) -> Object:
        """The reply when it is not streamed."""

    @abstractmethod
    def stream(self, request: Request, reply: Reply) -> Iterator[Event]: ...

    @abstractmethod
    def error(self, error: ApiError) -> Object: ...

    @abstractmethod
    def model(self, name: str) -> Object: ...

    @abstractmethod
    def models(self) -> Object: ...

    def token_count(self, count: int) -> Object:
        return {"input_tokens": count}

    def streams_error(self, error: ApiError) -> bool:
        """Whether `stream` tells of this error after a 200, in place of an HTTP status."""
        return False

    def error_headers(self, error: ApiError) -> dict[str, str]:
        return {} if error.retry_after is None else {"Retry-After": str(math.ceil(error.retry_after))}

    def error_message(self, error: ApiError) -> str:
        if error.message is not None:
            return error.message
        if error.overflow:
            return self.overflow_message
        own = {401: "Invalid API key", 429: "Rate limit exceeded", 529: "Overloaded"}
        return own.get(error.status) or phrases.get(error.status, f"Error {error.status}")

    def stream_type(self, request: Request) -> str:
        return "text/event-stream; charset=utf-8"

    def frame(self, request: Request, events: list[Event]) -> list[str]:
        """Each event as it is on the wire, then whatever closes the stream."""
        return [f"event: {name}\ndata: {data}\n\n" if name else f"data: {data}\n\n" for data, name in events]


def new_id(prefix: str) -> str:
    return prefix + os.urandom(12).hex()


def typed_event(name: str, /, **fields: Data) -> Event:
    return Event(dumps({"type": name, **fields}), name)


def halves(text: str) -> list[str]:
    middle = len(text) // 2
    return [half for half in (text[:middle], text[middle:]) if half]


def text_deltas(reply: Reply) -> list[str | None]:
    """The reply's text in two pieces, with None between them if that is part-way. The first piece is rounded down,
    so a fault always withholds some text."""
    text = reply.say or ""
    middle = len(text) // 2
    pieces = [text[:middle], "" if reply.calls else None, text[middle:]]
    return [piece for piece in pieces if piece != ""]


def ends_part_way(reply: Reply) -> bool:
    """Whether part-way comes after all of the content, and not inside the text."""
    return bool(reply.calls) or not reply.say


def system_messages(parts: tuple[str, ...]) -> list[Message]:
    return [Message("system", parts)] if parts else []


def system_text(messages: Iterable[Message]) -> str:
    return "\n".join(part for message in messages if message.role == "system" for part in message.parts)
