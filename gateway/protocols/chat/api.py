"""OpenAI Chat Completions."""

import time
from collections.abc import Iterator

from ....common.data import Data
from ....common.replies import Finish
from ....records.conversation import Call, Message, Reply, Request, Tool, ToolResult, Traffic
from ...model import CHECK_PROMPT, Upstream
from ...sse import Event
from ..base import CONTEXT_WINDOW, OVERFLOWING_INPUT, new_id, system_text
from ..counting import usage_of
from ..data import Object, arguments, as_text, dig, dumps, integer, mapping, objects, result_text, string, texts
from ..live import LiveReply, read_finish
from ..openai import OpenAI, images, read_tokens, role_of
from ..streaming import FAULT_POINT, halves, text_deltas
from .rules import RULES, ChatRequest

FINISHES = {"stop": "stop", "length": "length", "filtered": "content_filter"}


class Chat(OpenAI):
    protocol = "openai-chat"
    rules = RULES
    routes = {"/chat/completions": "reply"}
    check_body = {"messages": [{"role": "user", "content": CHECK_PROMPT}], "max_completion_tokens": 16}
    overflow_message = (
        f"This model's maximum context length is {CONTEXT_WINDOW} tokens. However, your messages resulted in "
        f"{OVERFLOWING_INPUT} tokens. Please reduce the length of the messages."
    )
    garbage = Event('{"choices":[{"delta":<garbage>')

    def decode(self, traffic: Traffic, body: Object) -> Request:
        entries = objects(body.get("messages"))
        messages = tuple(map(read_message, entries))
        return Request(
            protocol=self.protocol,
            traffic=traffic,
            json=body,
            model=string(body.get("model")),
            stream=body.get("stream") is True,
            system=system_text(messages),
            messages=messages,
            tools=tuple(_tool(tool) for tool in objects(body.get("tools")) + objects(body.get("functions"))),
            reply_schema=mapping(dig(body, "response_format", "json_schema", "schema")) or None,
        )

    def rule_input(self, request: Request) -> ChatRequest:
        return ChatRequest(request)

    def reply_body(self, request: Request, reply: Reply) -> Object:
        message: Object = {"role": "assistant", "content": reply.say or (None if reply.calls else ""), "refusal": None}
        if reply.think:
            message["reasoning_content"] = reply.think
        if reply.calls:
            message["tool_calls"] = [_call(call, as_text(call.arguments)) for call in reply.calls]
        choice: Object = {"index": 0, "message": message, "logprobs": None, "finish_reason": _finish(reply)}
        return {**_envelope(request, "chat.completion"), "choices": [choice], "usage": _usage(request, reply)}

    def stream(self, request: Request, reply: Reply) -> Iterator[Event]:
        envelope = _envelope(request, "chat.completion.chunk")
        opening = dumps(envelope).removesuffix("}")  # The same in every event, so encoded once.

        def chunk(delta: Object, finish: str | None = None) -> Event:
            reason = dumps(finish) if finish else "null"
            return Event(f'{opening},"choices":[{{"index":0,"delta":{dumps(delta)},"finish_reason":{reason}}}]}}')

        yield chunk({"role": "assistant", "content": None if reply.calls and not reply.say else ""})
        for piece in halves(reply.think or ""):
            yield chunk({"reasoning_content": piece})
        for piece in text_deltas(reply):
            yield FAULT_POINT if piece is None else chunk({"content": piece})
        for index, call in enumerate(reply.calls):
            yield chunk({"tool_calls": [{"index": index, **_call(call, "")}]})
            for piece in halves(as_text(call.arguments)):
                yield chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
        if reply.calls:
            yield FAULT_POINT
        yield chunk({}, _finish(reply))
        if wants_usage(request):
            yield Event(dumps({**envelope, "choices": [], "usage": _usage(request, reply)}))
        yield Event("[DONE]")

    def upstream_body(self, request: Request, upstream: Upstream) -> Object:
        body = super().upstream_body(request, upstream)
        if request.stream:
            body["stream_options"] = {**mapping(body.get("stream_options")), "include_usage": True}
        return body

    def hides_event(self, request: Request, event: Object) -> bool:
        # The usage event has no choices, so a client that did not ask for it would fail on `choices[0]`.
        return not wants_usage(request) and bool(event.get("usage")) and not event.get("choices")

    def read_reply(self, documents: list[Object]) -> LiveReply:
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
                    tokens = read_tokens(usage, "prompt", "completion")
                    return LiveReply([read_message(whole)], tokens, True, _read_finish(reason))
                delta = mapping(choice.get("delta"))
                said.append(string(delta.get("content") or delta.get("refusal")))
                thought.append(string(delta.get("reasoning_content") or delta.get("reasoning")))
                for piece in objects(delta.get("tool_calls")):
                    # Some servers give every call the same index, or none, so a new id with a name also starts a call.
                    index, named = integer(piece.get("index")), dig(piece, "function", "name")
                    if index not in latest or (
                        named and piece.get("id") not in (None, calls[latest[index]][0].get("id"))
                    ):
                        latest[index] = len(calls)
                        calls.append((piece, []))
                    calls[latest[index]][1].append(as_text(dig(piece, "function", "arguments")))
        joined: list[Data] = [
            {**first, "function": {**mapping(first.get("function")), "arguments": "".join(pieces)}}
            for first, pieces in calls
        ]
        entry: Object = {
            "role": "assistant",
            "content": "".join(said),
            "reasoning": "".join(thought),
            "tool_calls": joined,
        }
        tokens = read_tokens(usage, "prompt", "completion")
        return LiveReply([read_message(entry)], tokens, bool(reason), _read_finish(reason))


def _read_finish(reason: str) -> Finish | None:
    # Mistral says `model_length` when the context is full.
    return read_finish(reason, length=("length", "model_length"), filtered=("content_filter",))


def wants_usage(request: Request) -> bool:
    return dig(request.json, "stream_options", "include_usage") is True


def read_message(entry: Object) -> Message:
    role, content = entry.get("role"), entry.get("content")
    # Most of a long history is plain text, which is read three times faster this way.
    if len(entry) == 2 and content and isinstance(content, str) and role in ("user", "assistant"):
        return Message(role, (content,))
    if role in ("tool", "function"):
        result = ToolResult(as_text(entry.get("tool_call_id")), result_text(content))
        return Message("tool", result=result, images=images(content))
    return Message(
        role_of(entry),
        texts(content),
        calls=tuple(_read_call(call) for call in objects(entry.get("tool_calls"))),
        reasoning=string(entry.get("reasoning_content") or entry.get("reasoning")),
        images=images(content),
    )


def _read_call(call: Object) -> Call:
    call_id = as_text(call.get("id"))
    if custom := mapping(call.get("custom")):
        return Call(call_id, string(custom.get("name")), as_text(custom.get("input")), freeform=True)
    return Call(call_id, string(dig(call, "function", "name")), arguments(dig(call, "function", "arguments")))


def _tool(tool: Object) -> Tool:
    declared = mapping(tool.get("function") or tool.get("custom")) or tool
    name = string(declared.get("name") or tool.get("type"))
    return Tool(name, mapping(declared.get("parameters")), description=string(declared.get("description")))


def _envelope(request: Request, kind: str) -> Object:
    return {"id": new_id("chatcmpl-"), "object": kind, "created": int(time.time()), "model": request.model}


def _call(call: Call, text: str) -> Object:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": text}}


def _finish(reply: Reply) -> str:
    if reply.finish:
        return FINISHES[reply.finish]
    return "tool_calls" if reply.calls else "stop"


def _usage(request: Request, reply: Reply) -> Data:
    usage = usage_of(request, reply)
    counts: Object = {
        "prompt_tokens": usage.all_input,
        "completion_tokens": usage.output,
        "total_tokens": usage.all_input + usage.output,
    }
    if usage.cached_input or usage.cache_write:
        counts["prompt_tokens_details"] = {"cached_tokens": usage.cached_input, "cache_write_tokens": usage.cache_write}
    if usage.reasoning:
        counts["completion_tokens_details"] = {"reasoning_tokens": usage.reasoning}
    return counts
