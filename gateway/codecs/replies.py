"""Reads what a live endpoint sent, whole or as a stream's events, into a neutral reply and its reported tokens."""

import re
from collections.abc import Callable, Mapping
from dataclasses import field

from ...dsl.actions import ApiError, Data, Finish, Usage
from ...dsl.frozen import frozen
from ...oracles.conversation import Message, Protocol, Reply
from ...oracles.tokens import Tokens
from . import anthropic, chat, gemini, responses
from .data import Object, as_text, dig, integer, mapping, objects, string

_OVERFLOW = re.compile(
    "context_length_exceeded|maximum context length|exceeds the context window|prompt is too long"
    "|exceeds the maximum number of tokens"
)


@frozen
class Reading:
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
        read = _total(tokens.input, tokens.cached_input, tokens.cache_write)
        return Reply(
            say="".join(part for message in self.messages for part in message.parts) or None,
            think="".join(message.reasoning for message in self.messages) or None,
            calls=tuple(call for message in self.messages for call in message.calls),
            finish=self.finish,
            usage=None if read is None or tokens.output is None else Usage(read, tokens.output),
        )


def read_reply(protocol: Protocol, documents: list[Object]) -> Reading:
    return _READERS[protocol](documents)


def read_error(status: int, documents: list[Object], text: str = "") -> ApiError | None:
    """The error in a reply with this HTTP status. One that comes after a 200 counts as a 500, or an overflow's 400."""
    found = (each.get("error") or dig(each, "response", "error") for each in documents)
    detail = next(filter(None, found), None) or next((each for each in documents if each.get("type") == "error"), None)
    if status < 400 and not detail:
        return None
    overflow = bool(_OVERFLOW.search(as_text(detail) or text))
    message = string(dig(detail, "message")) or as_text(detail) or text.strip()
    return ApiError(status if status >= 400 else 400 if overflow else 500, message[:1000], overflow=overflow)


def _chat(documents: list[Object]) -> Reading:
    said: list[str] = []
    thought: list[str] = []
    calls: list[tuple[Object, list[str]]] = []
    latest: dict[int | None, int] = {}
    usage: Object = {}
    reason = ""
    for document in documents:
        usage = mapping(document.get("usage")) or usage
        for choice in objects(document.get("choices"))[:1]:
            if choice.get("index"):
                continue
            reason = string(choice.get("finish_reason")) or reason
            if whole := mapping(choice.get("message")):
                tokens = _openai_tokens(usage, "prompt", "completion")
                return Reading([chat.read_message(whole)], tokens, True, _finish(chat.FINISHES, reason))
            delta = mapping(choice.get("delta"))
            said.append(string(delta.get("content") or delta.get("refusal")))
            thought.append(string(delta.get("reasoning_content") or delta.get("reasoning")))
            for piece in objects(delta.get("tool_calls")):
                # Some servers give every call the same index, or none, so a new id with a name also starts a call.
                index, named = integer(piece.get("index")), dig(piece, "function", "name")
                if index not in latest or (named and piece.get("id") not in (None, calls[latest[index]][0].get("id"))):
                    latest[index] = len(calls)
                    calls.append((piece, []))
                calls[latest[index]][1].append(as_text(dig(piece, "function", "arguments")))
    joined: list[Data] = [
        {**first, "function": {**mapping(first.get("function")), "arguments": "".join(pieces)}}
        for first, pieces in calls
    ]
    entry: Object = {"role": "assistant", "content": "".join(said), "reasoning": "".join(thought), "tool_calls": joined}
    tokens = _openai_tokens(usage, "prompt", "completion")
    return Reading([chat.read_message(entry)], tokens, bool(reason), _finish(chat.FINISHES, reason))


def _responses(documents: list[Object]) -> Reading:
    response: Object = {}
    items: list[Object] = []
    unfinished: list[str] = []
    finished = False
    for document in documents:
        kind = document.get("type")
        if kind == "response.output_text.delta":
            unfinished.append(string(document.get("delta")))
        elif kind == "response.output_item.done":
            items.append(mapping(document.get("item")))
            unfinished.clear()
        elif kind in ("response.completed", "response.incomplete", "response.failed") or "output" in document:
            response, finished = mapping(document.get("response")) or document, True
    output = objects(response.get("output")) or [*items, {"role": "assistant", "content": "".join(unfinished)}]
    return Reading(
        responses.read_items(output),
        _openai_tokens(mapping(response.get("usage")), "input", "output"),
        finished,
        _finish(responses.INCOMPLETE, dig(response, "incomplete_details", "reason")),
        {**response, "output": [*output]},
    )


def _anthropic(documents: list[Object]) -> Reading:
    started: dict[int | None, tuple[Object, list[str]]] = {}
    content: list[Data] = []
    usage: Object = {}
    reason: Data = None
    for document in documents:
        kind, index, delta = document.get("type"), integer(document.get("index")), mapping(document.get("delta"))
        reported = mapping(document.get("usage") or dig(document, "message", "usage"))
        usage |= {name: count for name, count in reported.items() if count is not None}
        reason = document.get("stop_reason") or delta.get("stop_reason") or reason
        content += objects(document.get("content"))
        if kind == "content_block_start":
            started[index] = (mapping(document.get("content_block")), [])
        elif kind == "content_block_delta" and index in started:
            started[index][1].append(string(delta.get("text") or delta.get("thinking") or delta.get("partial_json")))
    for block, pieces in started.values():
        name = {"text": "text", "thinking": "thinking"}.get(string(block.get("type")), "input")
        content.append({**block, name: string(block.get(name)) + "".join(pieces)} if any(pieces) else block)
    tokens = Tokens(
        input=integer(usage.get("input_tokens")),
        cached_input=integer(usage.get("cache_read_input_tokens")),
        cache_write=integer(usage.get("cache_creation_input_tokens")),
        output=integer(usage.get("output_tokens")),
        reasoning=integer(dig(usage, "output_tokens_details", "thinking_tokens")),
    )
    finished = bool(reason) or any(each.get("type") in ("message", "message_stop") for each in documents)
    messages = anthropic.read_message({"role": "assistant", "content": content})
    return Reading(messages, tokens, finished, _finish(anthropic.FINISHES, reason))


def _gemini(documents: list[Object]) -> Reading:
    parts: list[Object] = []
    usage: Object = {}
    reason: Data = None
    for document in documents:
        usage |= mapping(document.get("usageMetadata"))
        if dig(document, "promptFeedback", "blockReason"):
            reason = gemini.FINISHES["filtered"]
        for candidate in objects(document.get("candidates"))[:1]:
            parts += objects(dig(candidate, "content", "parts"))
            reason = candidate.get("finishReason") or reason
    cached, thoughts = integer(usage.get("cachedContentTokenCount")), integer(usage.get("thoughtsTokenCount"))
    tokens = Tokens(
        input=_less(integer(usage.get("promptTokenCount")), cached),
        cached_input=cached,
        output=_total(integer(usage.get("candidatesTokenCount")), thoughts),
        reasoning=thoughts,
    )
    return Reading(gemini.read_turn("model", parts), tokens, bool(reason), _finish(gemini.FINISHES, reason))


_READERS: dict[Protocol, Callable[[list[Object]], Reading]] = {
    "openai-chat": _chat,
    "openai-responses": _responses,
    "anthropic": _anthropic,
    "gemini": _gemini,
}


def _openai_tokens(usage: Object, read: str, written: str) -> Tokens:
    details = mapping(usage.get(f"{read}_tokens_details"))
    cached = integer(details.get("cached_tokens"))
    # LiteLLM reports an Anthropic model's cache writes under Anthropic's name.
    cache_write = integer(details.get("cache_write_tokens", usage.get("cache_creation_input_tokens")))
    return Tokens(
        input=_less(integer(usage.get(f"{read}_tokens")), _total(cached, cache_write)),
        cached_input=cached,
        cache_write=cache_write,
        output=integer(usage.get(f"{written}_tokens")),
        reasoning=integer(dig(usage, f"{written}_tokens_details", "reasoning_tokens")),
    )


def _total(*counts: int | None) -> int | None:
    reported = [count for count in counts if count is not None]
    return sum(reported) if reported else None


def _less(count: int | None, part: int | None) -> int | None:
    return None if count is None else max(count - (part or 0), 0)


def _finish(names: Mapping[str, str], reason: Data) -> Finish | None:
    """None for an ordinary end, as in a script."""
    if reason == names["length"]:
        return "length"
    return "filtered" if reason == names["filtered"] else None
