"""Anthropic Messages."""

from collections.abc import Iterator
from dataclasses import replace

from ....common.data import Data
from ....common.replies import ApiError
from ....records.conversation import Call, Message, Reply, Request, Tool, ToolResult, Traffic
from ...model import CHECK_PROMPT, Upstream
from ...sse import Event
from ..base import (
    CONTEXT_WINDOW,
    LISTED_MODEL,
    OVERFLOWING_INPUT,
    Api,
    ends_with_version,
    new_id,
    system_messages,
    system_text,
)
from ..clouds import bearer, is_vertex, vertex_path
from ..counting import usage_of
from ..data import Object, arguments, as_text, blocks, dig, dumps, integer, mapping, objects, result_text, string, texts
from ..live import LiveReply, read_finish
from ..signatures import sign
from ..streaming import FAULT_POINT, fault_comes_last, halves, text_deltas, typed_event
from .rules import RULES, AnthropicRequest
from .usage import read_usage, write_usage

FINISHES = {"stop": "end_turn", "length": "max_tokens", "filtered": "refusal"}
_VERSION = "2023-06-01"
_OUT_OF_ROOM = ("max_tokens", "model_context_window_exceeded")
_ERRORS = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    409: "conflict_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


class Anthropic(Api):
    protocol = "anthropic"
    rules = RULES
    routes = {"/messages": "reply", "/messages/count_tokens": "count"}
    client_marks = ("anthropic-version", "x-api-key")
    check_body = {"messages": [{"role": "user", "content": CHECK_PROMPT}], "max_tokens": 16}
    overflow_message = f"prompt is too long: {OVERFLOWING_INPUT} tokens > {CONTEXT_WINDOW} maximum"
    garbage = Event('{"type":"content_block_delta","delta":<garbage>', "content_block_delta")
    keep_alive = b'event: ping\ndata: {"type":"ping"}\n\n'
    request_id_header = "request-id"

    def __init__(self) -> None:
        self._calls_with_thinking: set[str] = set()

    def decode(self, traffic: Traffic, body: Object) -> Request:
        entries = objects(body.get("messages"))
        messages = system_messages(texts(body.get("system")))
        for entry in entries:
            messages += read_message(entry)
        schema = dig(body, "output_config", "format", "schema") or dig(body, "output_format", "schema")
        return Request(
            protocol=self.protocol,
            traffic=traffic,
            json=body,
            model=string(body.get("model")),
            stream=body.get("stream") is True,
            system=system_text(messages),
            messages=tuple(messages),
            tools=tuple(map(_read_tool, objects(body.get("tools")))),
            reply_schema=mapping(schema) or None,
        )

    def rule_input(self, request: Request) -> AnthropicRequest:
        return AnthropicRequest(request, self._calls_with_thinking)

    def _note_thinking(self, reply: Reply) -> None:
        self._calls_with_thinking.update(call.id for call in reply.calls if reply.think)

    def reply_body(self, request: Request, reply: Reply) -> Object:
        self._note_thinking(reply)
        content: list[Data] = []
        if reply.think:
            content.append({"type": "thinking", "thinking": reply.think, "signature": sign(reply.think)})
        if reply.say:
            content.append({"type": "text", "text": reply.say})
        content += [_tool_use(call, arguments(call.arguments)) for call in reply.calls]
        usage = write_usage(usage_of(request, reply))
        return {**_opening(request), "content": content, "stop_reason": _finish(reply), "usage": usage}

    def stream(self, request: Request, reply: Reply) -> Iterator[Event]:
        self._note_thinking(reply)
        counts = usage_of(request, reply)
        usage, at_first = write_usage(counts), write_usage(replace(counts, output=0, reasoning=0))
        yield typed_event("message_start", message={**_opening(request), "usage": at_first})
        for index, (block, deltas) in enumerate(_streamed_blocks(reply)):
            yield typed_event("content_block_start", index=index, content_block=block)
            for delta in deltas:
                yield FAULT_POINT if delta is None else typed_event("content_block_delta", index=index, delta=delta)
            yield typed_event("content_block_stop", index=index)
        if fault_comes_last(reply):
            yield FAULT_POINT
        yield typed_event("message_delta", delta={"stop_reason": _finish(reply), "stop_sequence": None}, usage=usage)
        yield typed_event("message_stop")

    def error(self, error: ApiError) -> Object:
        kind = _ERRORS.get(error.status, "api_error" if error.status >= 500 else "invalid_request_error")
        detail: Object = {"type": error.code or kind, "message": self.error_message(error)}
        return {"type": "error", "error": detail, "request_id": new_id("req_")}

    def error_event(self, error: ApiError, before: list[Event]) -> Event:
        return Event(dumps({"type": "error", "error": self.error(error)["error"]}), "error")

    def model(self, name: str) -> Object:
        dates: Object = {"created_at": "1970-01-01T00:00:00Z", "deprecated_at": None, "retires_at": None}
        return {"type": "model", "id": name, "display_name": name, "lifecycle": "active", **dates}

    def models(self) -> Object:
        return {
            "data": [self.model(LISTED_MODEL)],
            "has_more": False,
            "first_id": LISTED_MODEL,
            "last_id": LISTED_MODEL,
        }

    def upstream_path(self, request: Request, upstream: Upstream) -> str:
        if is_vertex(upstream):
            method = "streamRawPredict" if request.stream else "rawPredict"
            return f"{vertex_path(upstream, 'v1', 'anthropic')}:{method}"
        return upstream.root + ("/messages" if ends_with_version(upstream.root) else "/v1/messages")

    def upstream_headers(self, upstream: Upstream) -> dict[str, str]:
        key = upstream.key.strip()
        return {"anthropic-version": _VERSION} | (bearer(key) if is_vertex(upstream) or not key else {"x-api-key": key})

    def upstream_body(self, request: Request, upstream: Upstream) -> Object:
        body = super().upstream_body(request, upstream)
        if is_vertex(upstream):
            del body["model"]
            # Vertex takes the version in the body, and has its own name for the first one.
            version = request.traffic.headers.get("anthropic-version", _VERSION)
            body["anthropic_version"] = "vertex-2023-10-16" if version == _VERSION else version
        return body

    def read_reply(self, documents: list[Object]) -> LiveReply:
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
                started[index][1].append(
                    string(delta.get("text") or delta.get("thinking") or delta.get("partial_json"))
                )
        for block, pieces in started.values():
            name = {"text": "text", "thinking": "thinking"}.get(string(block.get("type")), "input")
            content.append({**block, name: string(block.get(name)) + "".join(pieces)} if any(pieces) else block)
        finished = bool(reason) or any(each.get("type") in ("message", "message_stop") for each in documents)
        messages = read_message({"role": "assistant", "content": content})
        finish = read_finish(reason, length=_OUT_OF_ROOM, filtered=("refusal",))
        return LiveReply(messages, read_usage(usage), finished, finish)


def _read_tool(tool: Object) -> Tool:
    return Tool(
        string(tool.get("name") or tool.get("type")),
        mapping(tool.get("input_schema")),
        description=string(tool.get("description")),
        deferred=tool.get("defer_loading") is True,
    )


def read_message(entry: Object) -> list[Message]:
    content = blocks(entry.get("content"))
    results = [_read_result(block) for block in _of_type(content, "tool_result")]
    role = entry.get("role")
    rest = Message(
        "assistant" if role == "assistant" else "system" if role == "system" else "user",
        texts([*content]),
        calls=tuple(
            Call(as_text(block.get("id")), string(block.get("name")), arguments(block.get("input")))
            for block in _of_type(content, "tool_use")
        ),
        reasoning="\n".join(string(block.get("thinking")) for block in _of_type(content, "thinking")),
        images=_images(content),
    )
    return results if results and rest == Message(rest.role) else [*results, rest]


def _of_type(content: list[Object], kind: str) -> list[Object]:
    return [block for block in content if block.get("type") == kind]


def _read_result(block: Object) -> Message:
    content = block.get("content")
    result = ToolResult(as_text(block.get("tool_use_id")), result_text(content), block.get("is_error") is True)
    return Message("tool", result=result, images=_images(blocks(content)))


def _images(content: list[Object]) -> tuple[str, ...]:
    sources = [mapping(block.get("source")) for block in _of_type(content, "image")]
    return tuple(
        string(source.get("url")) or f"data:{string(source.get('media_type'))};base64,{string(source.get('data'))}"
        for source in sources
        if source.get("url") or source.get("data")
    )


def _opening(request: Request) -> Object:
    return {
        "id": new_id("msg_"),
        "type": "message",
        "role": "assistant",
        "model": request.model,
        "content": [],
        "stop_reason": None,
        "stop_sequence": None,
    }


def _tool_use(call: Call, given: Data) -> Object:
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": given}


def _streamed_blocks(reply: Reply) -> Iterator[tuple[Object, list[Object | None]]]:
    """Each block as it starts, and its deltas, with None for the fault point."""
    if reply.think:
        yield (
            {"type": "thinking", "thinking": "", "signature": ""},
            [
                *({"type": "thinking_delta", "thinking": piece} for piece in halves(reply.think)),
                {"type": "signature_delta", "signature": sign(reply.think)},
            ],
        )
    if reply.say:
        pieces = text_deltas(reply)
        yield {"type": "text", "text": ""}, [{"type": "text_delta", "text": text} if text else None for text in pieces]
    for call in reply.calls:
        pieces = halves(as_text(call.arguments))
        yield _tool_use(call, {}), [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]


def _finish(reply: Reply) -> str:
    if reply.finish:
        return FINISHES[reply.finish]
    return "tool_use" if reply.calls else "end_turn"
