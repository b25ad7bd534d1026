"""A live endpoint's reply and errors, in a form that is the same for every protocol."""

import re
from dataclasses import dataclass, field, fields

from ...common.data import Data
from ...common.replies import ApiError, Finish, Usage
from ...records.conversation import Message, Reply
from ...records.tokens import Tokens
from .data import Object, as_text, dig, string

_OVERFLOW = re.compile(
    "context_length_exceeded|maximum context length|exceeds the context window|prompt is too long"
    "|exceeds the maximum number of tokens"
)


@dataclass(frozen=True, slots=True)
class LiveReply:
    messages: list[Message]
    tokens: Tokens
    finished: bool
    """The endpoint said that the reply was over."""
    finish: Finish | None = None
    response: Object = field(default_factory=Object)
    """On Responses, what a later request may name by id."""

    @property
    def reply(self) -> Reply:
        tokens = self.tokens
        counts = {each.name: getattr(tokens, each.name) or 0 for each in fields(Usage)}
        return Reply(
            say="".join(part for message in self.messages for part in message.parts) or None,
            think="".join(message.reasoning for message in self.messages) or None,
            calls=tuple(call for message in self.messages for call in message.calls),
            finish=self.finish,
            usage=None if tokens.input is None or tokens.output is None else Usage(**counts),
        )


def read_error(status: int, documents: list[Object], text: str = "") -> ApiError | None:
    """The error in a reply with this HTTP status. One that comes after a 200 counts as a 500, or an overflow's 400."""
    found = (each.get("error") or dig(each, "response", "error") for each in documents)
    detail = next(filter(None, found), None) or next((each for each in documents if each.get("type") == "error"), None)
    if status < 400 and not detail:
        return None
    overflow = bool(_OVERFLOW.search(as_text(detail) or text))
    message = string(dig(detail, "message")) or as_text(detail) or text.strip()
    if status < 400:
        return ApiError(400 if overflow else 500, message[:1000], overflow=overflow, midway=True)
    return ApiError(status, message[:1000], overflow=overflow)


def add_counts(*counts: int | None) -> int | None:
    reported = [count for count in counts if count is not None]
    return sum(reported) if reported else None


def subtract_count(count: int | None, part: int | None) -> int | None:
    return None if count is None else max(count - (part or 0), 0)


def read_finish(reason: Data, *, length: tuple[str, ...], filtered: tuple[str, ...]) -> Finish | None:
    """None for an ordinary end, as in a scripted turn."""
    if reason in length:
        return "length"
    return "filtered" if reason in filtered else None
