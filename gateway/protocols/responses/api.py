"""OpenAI Responses."""

import itertools
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ....common.data import Data
from ....common.replies import ApiError
from ....records.conversation import Call, Message, Reply, Request, Tool, ToolResult, Traffic
from ...model import CHECK_PROMPT, Upstream
from ...sse import Event
from ..base import new_id, system_messages, system_text
from ..counting import usage_of
from ..data import Object, arguments, as_text, dig, mapping, objects, parse, result_text, string, texts
from ..live import LiveReply, read_finish
from ..openai import OpenAI, images, read_tokens, role_of
from ..signatures import sign
from ..streaming import FAULT_POINT, fault_comes_last, halves, text_deltas, typed_event
from .compaction import ROUTE, asks_to_compact, compaction_items, is_compact_route, kept_messages, summary_in
from .rules import CALLS, RESULTS, RULES, Issued, ResponsesRequest
from .store import Store

INCOMPLETE = {"length": "max_output_tokens", "filtered": "content_filter"}
_OUT_OF_ROOM = ("max_output_tokens", "max_messages", "reasoning_deadline_exceeded")

_Step = tuple[str, Object] | None
"""An event's type and fields, or None for the fault point."""


class Responses(OpenAI):
    protocol = "openai-responses"
    rules = RULES
    routes = {"/responses": "reply", ROUTE: "reply", "/responses/input_tokens": "count"}
    check_body = {"input": CHECK_PROMPT, "max_output_tokens": 16, "store": False}
    freeform_tools = True
    overflow_message = "Your input exceeds the context window of this model. Please adjust your input and try again."
    garbage = Event('{"type":"response.output_text.delta","delta":<garbage>', "response.output_text.delta")

    def __init__(self) -> None:
        self._store = Store()
        self._issued = Issued()

    def decode(self, traffic: Traffic, body: Object) -> Request:
        items, _ = self._store.history(body)
        messages = (*system_messages(texts(body.get("instructions"))), *read_items(items))
        added = [item.get("tools") for item in items if item.get("type") in ("additional_tools", "tool_search_output")]
        return Request(
            protocol=self.protocol,
            traffic=traffic,
            json=body,
            model=string(body.get("model")),
            stream=body.get("stream") is True and not is_compact_route(traffic),
            system=system_text(messages),
            messages=messages,
            tools=tuple(tool for group in (body.get("tools"), *added) for tool in _tools(group)),
            reply_schema=mapping(dig(body, "text", "format", "schema")) or None,
            compacts=asks_to_compact(traffic, items),
        )

    def rule_input(self, request: Request) -> ResponsesRequest:
        items, complete = self._store.history(mapping(request.json))
        return ResponsesRequest(request, items, self._issued, complete=complete)

    def remember(self, request: Request, response: Object) -> None:
        self._store.add(mapping(request.json), response, whole=response.get("status") in ("completed", "incomplete"))

    def stored_reply(self, reply_id: str, query: Mapping[str, str]) -> Object | list[Event] | ApiError:
        return self._store.fetch(reply_id, query)

    def reply_body(self, request: Request, reply: Reply) -> Object:
        if is_compact_route(request.traffic):
            items, _ = self._store.history(mapping(request.json))
            output = [*kept_messages(items), *compaction_items(reply)]
            self._issued.stored.update(string(item["id"]) for item in output)
            return {
                "id": new_id("resp_"),
                "object": "response.compaction",
                "created_at": int(time.time()),
                "output": [*output],
                "usage": _usage(request, reply),
            }
        reason = INCOMPLETE.get(reply.finish or "")
        response: Object = {
            **_opening(request),
            "status": "incomplete" if reason else "completed",
            "incomplete_details": {"reason": reason} if reason else None,
            "output": [*(compaction_items(reply) if request.compacts else _output(reply))],
            "usage": _usage(request, reply),
        }
        whole = not (reply.fault or reply.error)
        self._store.add(mapping(request.json), self._failed(response, reply.error) if reply.error else response, whole)
        self._issued.add(request, response, whole)
        return response

    def stream(self, request: Request, reply: Reply) -> Iterator[Event]:
        response, numbers = self.reply_body(request, reply), itertools.count()
        events = [
            typed_event(f"response.{step[0]}", sequence_number=next(numbers), **step[1]) if step else FAULT_POINT
            for step in _steps(request, reply, response)
        ]
        if response["background"]:
            # A fault breaks only the connection, so a client that asks again gets the rest.
            before = events[: (point := events.index(FAULT_POINT))]
            rest = [self.error_event(reply.error, before)] if reply.error else events[point + 1 :]
            self._store.streams[string(response["id"])] = before + rest
        return iter(events)

    def token_count(self, count: int) -> Object:
        return {"object": "response.input_tokens", "input_tokens": count}

    def streams_error(self, error: ApiError) -> bool:
        return error.overflow or error.midway

    def error_event(self, error: ApiError, before: list[Event]) -> Event:
        opening = mapping(dig(parse(before[0].data), "response"))
        return typed_event("response.failed", sequence_number=len(before), response=self._failed(opening, error))

    def _failed(self, response: Object, error: ApiError) -> Object:
        code = dig(self.error(error), "error", "code") or ("server_error" if error.status >= 500 else "invalid_prompt")
        detail: Object = {"code": code, "message": self.error_message(error)}
        return {**response, "status": "failed", "error": detail, "output": [], "usage": None}

    def upstream_path(self, request: Request, upstream: Upstream) -> str:
        return super().upstream_path(request, upstream) + ("/compact" if is_compact_route(request.traffic) else "")

    def read_reply(self, documents: list[Object]) -> LiveReply:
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
        return LiveReply(
            messages=[message for message in read_items(output) if message.role == "assistant"],
            tokens=read_tokens(mapping(response.get("usage")), "input", "output"),
            finished=finished,
            finish=read_finish(
                dig(response, "incomplete_details", "reason"), length=_OUT_OF_ROOM, filtered=("content_filter",)
            ),
            response={**response, "output": [*output]},
        )


def read_items(items: list[Object]) -> list[Message]:
    """Neighbouring reasoning, text and calls make one assistant message, as on the other protocols."""
    messages: list[Message] = []
    for message in filter(None, map(_read_item, items)):
        if messages and messages[-1].role == message.role == "assistant":
            last = messages[-1]
            reasoning = "\n".join(filter(None, (last.reasoning, message.reasoning)))
            messages[-1] = replace(
                last, parts=last.parts + message.parts, calls=last.calls + message.calls, reasoning=reasoning
            )
        else:
            messages.append(message)
    return messages


def _read_item(item: Object) -> Message | None:
    kind, call_id = item.get("type") or "message", as_text(item.get("call_id"))
    if kind in CALLS:
        freeform = kind == "custom_tool_call"
        given = as_text(item.get("input")) if freeform else arguments(item.get("arguments"))
        call = Call(call_id, string(item.get("name")), given, freeform, namespace=string(item.get("namespace")) or None)
        return Message("assistant", calls=(call,))
    if kind in RESULTS:
        output = item.get("output")
        return Message("tool", result=ToolResult(call_id, result_text(output)), images=images(output))
    if kind == "reasoning":
        return Message("assistant", reasoning="\n".join(texts(item.get("summary")) + texts(item.get("content"))))
    if kind == "compaction" and (summary := summary_in(item)):
        return Message("assistant", (summary,))
    if kind == "message" and item:
        return Message(role_of(item), texts(item.get("content")), images=images(item.get("content")))
    return None


def _tools(group: Data, namespace: str | None = None) -> Iterator[Tool]:
    for tool in objects(group):
        if tool.get("type") == "namespace":
            yield from _tools(tool.get("tools"), string(tool.get("name")))
        else:
            yield Tool(
                string(tool.get("name") or tool.get("type")),
                mapping(tool.get("parameters")),
                namespace,
                description=string(tool.get("description")),
                deferred=tool.get("defer_loading") is True,
            )


def offers_tool_search(request: Request) -> bool:
    """Whether the client has more tools than it lists, and searches them when the model asks."""
    tools = objects(dig(request.json, "tools"))
    return any((tool.get("type"), tool.get("execution")) == ("tool_search", "client") for tool in tools)


def _opening(request: Request) -> Object:
    return {
        "id": new_id("resp_"),
        "object": "response",
        "created_at": int(time.time()),
        "status": "in_progress",
        "background": dig(request.json, "background") is True,
        "error": None,
        "incomplete_details": None,
        "model": request.model,
        "output": [],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": None,
    }


def _usage(request: Request, reply: Reply) -> Object:
    usage = usage_of(request, reply)
    return {
        "input_tokens": usage.all_input,
        "input_tokens_details": {"cached_tokens": usage.cached_input, "cache_write_tokens": usage.cache_write},
        "output_tokens": usage.output,
        "output_tokens_details": {"reasoning_tokens": usage.reasoning},
        "total_tokens": usage.all_input + usage.output,
    }


def _output(reply: Reply) -> Iterator[Object]:
    if reply.think:
        summary: Data = [{"type": "summary_text", "text": reply.think}]
        yield {"id": new_id("rs_"), "type": "reasoning", "summary": summary, "encrypted_content": sign(reply.think)}
    if reply.say:
        part: Object = {"type": "output_text", "text": reply.say, "annotations": [], "logprobs": []}
        status = "incomplete" if reply.finish in INCOMPLETE and not reply.calls else "completed"
        yield {"id": new_id("msg_"), "type": "message", "status": status, "role": "assistant", "content": [part]}
    yield from map(_call_item, reply.calls)


def _call_item(call: Call) -> Object:
    if call.searches:
        search: Object = {"id": new_id("tsc_"), "type": "tool_search_call", "status": "completed", "call_id": call.id}
        return {**search, "execution": "client", "arguments": call.arguments}
    item: Object = {
        "id": new_id("ctc_" if call.freeform else "fc_"),
        "type": "custom_tool_call" if call.freeform else "function_call",
        "status": "completed",
        "call_id": call.id,
        "name": call.name,
        "input" if call.freeform else "arguments": as_text(call.arguments),
    }
    return {**item, "namespace": call.namespace} if call.namespace else item


def _steps(request: Request, reply: Reply, response: Object) -> Iterator[_Step]:
    opening: Object = {**_opening(request), "id": response["id"]}
    yield "created", {"response": opening}
    yield "in_progress", {"response": opening}
    for index, item in enumerate(objects(response["output"])):
        yield from _item_steps(index, item, reply)
    if fault_comes_last(reply) or request.compacts:
        yield None
    yield string(response["status"]), {"response": response}


def _item_steps(index: int, item: Object, reply: Reply) -> Iterator[_Step]:
    place: Object = {"item_id": item["id"], "output_index": index}
    if item["type"] == "compaction":
        yield "output_item.added", {"output_index": index, "item": item}
    elif item["type"] == "tool_search_call":
        yield "output_item.added", {"output_index": index, "item": {**item, "status": "in_progress", "arguments": {}}}
    elif item["type"] == "reasoning":
        place["summary_index"] = 0
        part = objects(item["summary"])[0]
        yield "output_item.added", {"output_index": index, "item": {**item, "summary": [], "encrypted_content": None}}
        yield "reasoning_summary_part.added", {**place, "part": {**part, "text": ""}}
        for piece in halves(reply.think or ""):
            yield "reasoning_summary_text.delta", {**place, "delta": piece}
        yield "reasoning_summary_text.done", {**place, "text": reply.think}
        yield "reasoning_summary_part.done", {**place, "part": part}
    elif item["type"] == "message":
        place["content_index"] = 0
        part = objects(item["content"])[0]
        yield "output_item.added", {"output_index": index, "item": {**item, "status": "in_progress", "content": []}}
        yield "content_part.added", {**place, "part": {**part, "text": ""}}
        for piece in text_deltas(reply):
            yield None if piece is None else ("output_text.delta", {**place, "delta": piece, "logprobs": []})
        yield "output_text.done", {**place, "text": reply.say, "logprobs": []}
        yield "content_part.done", {**place, "part": part}
    else:
        field = "input" if "input" in item else "arguments"
        yield "output_item.added", {"output_index": index, "item": {**item, "status": "in_progress", field: ""}}
        for piece in halves(string(item[field])):
            yield f"{item['type']}_{field}.delta", {**place, "delta": piece}
        yield f"{item['type']}_{field}.done", {**place, "name": item["name"], field: item[field]}
    yield "output_item.done", {"output_index": index, "item": item}
