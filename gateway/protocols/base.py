"""The interface that each protocol implements, and the helpers that they share."""

import math
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Mapping
from http.client import responses as phrases
from typing import Any, ClassVar, Literal

from ...common.protocols import Protocol
from ...common.replies import ApiError
from ...records.conversation import Message, Reply, Request, Traffic
from ..model import Upstream
from ..sse import EVENT_STREAM, Event
from .data import Object, dumps, mapping
from .live import LiveReply
from .rules import Breach, Rule

CONTEXT_WINDOW = 200_000
OVERFLOWING_INPUT = 210_000
LISTED_MODEL = "mock-model"
API_VERSION = re.compile(r"/v\d+(?:alpha|beta)?\d*(?=/|$)")


class Api(ABC):
    """Parses one protocol's requests and renders its replies. Each gateway has its own, which may keep state."""

    protocol: ClassVar[Protocol]
    routes: ClassVar[dict[str, Literal["reply", "count"]]]
    """The endings of the paths that take a POST."""
    client_marks: ClassVar[tuple[str, ...]] = ()
    """Header names, or parts of a path, that identify the protocol on shared routes such as /models."""
    rules: ClassVar[tuple[Rule[Any], ...]]
    """In the order in which they are checked."""
    check_body: ClassVar[Object]
    """The smallest request that shows whether a live endpoint works."""
    freeform_tools: ClassVar[bool] = False
    text_arguments: ClassVar[bool] = True
    overflow_message: ClassVar[str]
    garbage: ClassVar[Event]
    keep_alive: ClassVar[bytes]
    request_id_header: ClassVar[str | None] = None

    @abstractmethod
    def decode(self, traffic: Traffic, body: Object) -> Request: ...

    @abstractmethod
    def rule_input(self, request: Request) -> object:
        """What each of `rules` checks: the request, taken apart once, with any state that it must send back."""

    def find_breach(self, request: Request, skipped: Container[str]) -> tuple[Rule[Any], Breach] | None:
        """The first rule that the request breaks, leaving out those whose ids are in `skipped`."""
        sent = self.rule_input(request)
        breaches = ((rule, breach) for rule in self.rules if rule.id not in skipped for breach in rule.check(sent))
        return next(breaches, None)

    @abstractmethod
    def reply_body(self, request: Request, reply: Reply) -> Object:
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
        """Whether this error is sent as an event after a 200, and not as an HTTP status."""
        return error.midway

    def error_event(self, error: ApiError, before: list[Event]) -> Event:
        """The event that ends a stream with an error. `before` is what the stream has held so far."""
        return Event(dumps(self.error(error)))

    def stored_reply(self, reply_id: str, query: Mapping[str, str]) -> Object | list[Event] | ApiError:
        """An earlier reply, if the provider would have kept it: its body, or its events if `query` asks for those."""
        return ApiError(404)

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
        return EVENT_STREAM

    def frame(self, request: Request, events: list[Event]) -> list[str]:
        """Encodes each event, then adds whatever closes the stream."""
        return [event.encode() for event in events]

    @abstractmethod
    def upstream_path(self, request: Request, upstream: Upstream) -> str:
        """The path of a forwarded request."""

    @abstractmethod
    def upstream_headers(self, upstream: Upstream) -> dict[str, str]: ...

    @property
    def param_places(self) -> dict[str, str]:
        """The dotted path of each common model parameter that is not at the top of this protocol's body."""
        return {}

    def upstream_body(self, request: Request, upstream: Upstream) -> Object:
        return {**mapping(request.json), "model": upstream.model}

    @abstractmethod
    def read_reply(self, documents: list[Object]) -> LiveReply:
        """Parses a live endpoint's reply, from its one JSON body or from the events of its stream."""

    def hides_event(self, request: Request, event: Object) -> bool:
        """Whether to keep a live endpoint's event from the client."""
        return False

    def remember(self, request: Request, response: Object) -> None:  # noqa: B027
        """Keeps what later requests may refer to by id."""


def ends_with_version(path: str) -> bool:
    return bool(API_VERSION.fullmatch(path, max(path.rfind("/"), 0)))


def new_id(prefix: str) -> str:
    return prefix + os.urandom(12).hex()


def system_messages(parts: tuple[str, ...]) -> list[Message]:
    return [Message("system", parts)] if parts else []


def system_text(messages: Iterable[Message]) -> str:
    return "\n".join(part for message in messages if message.role == "system" for part in message.parts)
