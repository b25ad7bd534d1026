"""Requests and replies in the one form that every protocol is read into and written from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ..common.data import Data
from ..common.protocols import Protocol
from ..common.replies import ApiError, Fault, Finish, Usage
from .serialize import IN_CONVERSATIONS, IN_TEXTS


@dataclass(frozen=True, slots=True)
class Traffic:
    """Any HTTP request, as it arrived. Header names are in lower case."""

    method: str
    url: str
    headers: Mapping[str, str]
    content: str | tuple[str, ...] = field(metadata=IN_CONVERSATIONS)
    """The body, whole or in pieces that it shares with other requests."""

    @property
    def body(self) -> str:
        """The body, with any content encoding undone."""
        return self.content if isinstance(self.content, str) else "".join(self.content)


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    parameters: dict[str, Data] = field(default_factory=dict[str, Data])
    """Its JSON Schema."""
    namespace: str | None = None
    description: str = ""
    deferred: bool = False
    """Whether the provider keeps it from the model until a tool search finds it."""


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    arguments: dict[str, Data] | str
    """Text is sent as it is, without being parsed."""
    freeform: bool = False
    """Whether it calls a Responses custom tool, whose input is plain text."""
    namespace: str | None = None
    searches: bool = False
    """Whether it is a Responses tool search, which the harness answers with more tools."""


@dataclass(frozen=True, slots=True)
class Delegation:
    """What a call asks of a subagent."""

    prompt: str
    agent: str | None = None
    """The subagent's name. None for the harness's general one."""


@dataclass(frozen=True, slots=True)
class ToolResult:
    call_id: str
    text: str = field(metadata=IN_TEXTS)
    failed: bool | None = None
    """None on a protocol that has no error flag."""


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    """A provider's message that holds tool results becomes one `tool` message for each, then the rest."""
    parts: tuple[str, ...] = field(default=(), metadata=IN_CONVERSATIONS)
    """Its blocks of text."""
    calls: tuple[Call, ...] = ()
    result: ToolResult | None = None
    reasoning: str = ""
    images: tuple[str, ...] = ()
    """As URLs, `data:` ones included."""

    @property
    def text(self) -> str:
        return self.result.text if self.result else "\n".join(self.parts)


@dataclass(frozen=True, eq=False)
class Request:
    """A request for a model's reply."""

    protocol: Protocol
    traffic: Traffic
    json: Data
    model: str
    stream: bool
    system: str
    """All system and developer text, wherever the protocol keeps it."""
    messages: tuple[Message, ...]
    tools: tuple[Tool, ...]
    reply_schema: dict[str, Data] | None = None
    """The JSON Schema that the reply is asked to follow."""
    rejection: str | None = None
    """The error message with which the real provider rejects this request."""
    broken_rule: str | None = None
    """The id of the rule that it breaks."""
    compacts: bool = False
    """Whether it asks the provider itself to compact the history."""


@dataclass(frozen=True, slots=True)
class Reply:
    say: str | None = None
    think: str | None = None
    calls: tuple[Call, ...] = ()
    error: ApiError | None = None
    fault: Fault | None = None
    finish: Finish | None = None
    usage: Usage | None = None
    chunk: int | None = None
