"""Gemini. Call ids are optional here, so this remembers those it issued and restores any that a client drops."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote, unquote

from ....common.data import Data
from ....common.replies import ApiError
from ....records.conversation import Call, Message, Reply, Request, Tool, ToolResult, Traffic
from ...model import CHECK_PROMPT, Upstream
from ...sse import Event
from ..base import (
    API_VERSION,
    CONTEXT_WINDOW,
    LISTED_MODEL,
    OVERFLOWING_INPUT,
    Api,
    ends_with_version,
    new_id,
    system_messages,
    system_text,
)
from ..clouds import bearer, is_vertex, takes_access_token, vertex_path
from ..counting import usage_of
from ..data import Object, arguments, as_text, blocks, dig, dumps, mapping, objects, string
from ..live import LiveReply, read_finish
from ..signatures import sign
from ..streaming import FAULT_POINT, halves, text_deltas
from .parts import SNAKE_CASE, inside, read_field, read_parts, read_turns
from .rules import RULES, GeminiRequest, needs_signatures
from .usage import read_usage, write_usage

FINISHES = {"stop": "STOP", "length": "MAX_TOKENS", "filtered": "SAFETY"}
_OUT_OF_ROOM = ("MAX_TOKENS", "CONTINUATION")
_FILTERED = (
    *("SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "ESCALATION", "MODEL_ARMOR"),
    *("IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION", "PUP_LIMITED_DISABLED"),
)
_ROUTE = re.compile(r"(?:.*?/models/|.*/)(.*):(\w+)/*", re.DOTALL)
_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    409: "ABORTED",
    429: "RESOURCE_EXHAUSTED",
    499: "CANCELLED",
    501: "UNIMPLEMENTED",
    502: "UNAVAILABLE",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
    529: "UNAVAILABLE",
}


class Gemini(Api):
    protocol = "gemini"
    rules = RULES
    routes = {":generateContent": "reply", ":streamGenerateContent": "reply", ":countTokens": "count"}
    client_marks = ("x-goog-api-key", "/v1beta/")
    check_body = {
        "contents": [{"role": "user", "parts": [{"text": CHECK_PROMPT}]}],
        "generationConfig": {"maxOutputTokens": 16},
    }
    text_arguments = False
    overflow_message = (
        f"The input token count ({OVERFLOWING_INPUT}) exceeds the maximum number of tokens allowed ({CONTEXT_WINDOW})."
    )
    garbage = Event('{"candidates":[{"content":<garbage>')
    keep_alive = b""

    def __init__(self) -> None:
        self._issued: dict[str, Call] = {}
        self._signed_calls: set[str] = set()

    def decode(self, traffic: Traffic, body: Object) -> Request:
        route = _ROUTE.fullmatch(unquote(traffic.url.partition("?")[0]))
        asked = mapping(read_field(body, "generateContentRequest")) or body
        contents = blocks(asked.get("contents"))
        instruction = blocks(read_field(asked, "systemInstruction"))
        messages = system_messages(tuple(text for each in instruction for text in _texts(read_parts(each), False)))
        turns = read_turns(contents)
        for role, parts in turns:
            messages += read_turn(role, parts)
        config = mapping(read_field(asked, "generationConfig"))
        return Request(
            protocol=self.protocol,
            traffic=traffic,
            json=body,
            model=route[1] if route else "",
            stream=bool(route and route[2] == "streamGenerateContent"),
            system=system_text(messages),
            messages=self._with_ids(messages),
            tools=tuple(_tools(asked.get("tools"))),
            reply_schema=_schema(config, "responseJsonSchema", "responseSchema") or None,
        )

    def rule_input(self, request: Request) -> GeminiRequest:
        return GeminiRequest(request, self._signed_calls)

    def _with_ids(self, messages: list[Message]) -> tuple[Message, ...]:
        """Gives each call the id that it was issued with, and each result the id of its call."""
        kept = {call.id for message in messages for call in message.calls}
        intact = kept <= self._issued.keys()
        unclaimed = [] if intact else [call for call in self._issued.values() if call.id not in kept]

        def restore(call: Call) -> Call:
            if call.id not in self._issued:
                for index in reversed(range(len(unclaimed))):
                    if (unclaimed[index].name, unclaimed[index].arguments) == (call.name, call.arguments):
                        return unclaimed.pop(index)
            return call

        # From the end, because among equal calls a history holds the latest.
        restored = [[restore(call) for call in reversed(message.calls)][::-1] for message in reversed(messages)][::-1]
        waiting: list[tuple[Call, Call]] = []
        named: list[Message] = []
        for message, calls in zip(messages, restored, strict=True):
            if calls:
                waiting = list(zip(message.calls, calls, strict=True))
                message = replace(message, calls=tuple(calls))
            elif message.result and waiting:
                given, name = message.result.call_id, message.parts[0]
                ranks = [(not given or sent.id != given, sent.name != name) for sent, _ in waiting]
                _, call = waiting.pop(ranks.index(min(ranks)))
                message = replace(message, result=replace(message.result, call_id=call.id or given))
            named.append(replace(message, parts=()) if message.result else message)
        return tuple(named)

    def reply_body(self, request: Request, reply: Reply) -> Object:
        parts: list[Data] = []
        if reply.think:
            parts.append({"text": reply.think, "thought": True})
        if reply.say:
            parts.append({"text": reply.say})
        parts += self._issue(reply.calls)
        self._sign(request, reply, objects(parts))
        return _response(request, new_id(""), parts, reply)

    def stream(self, request: Request, reply: Reply) -> Iterator[Event]:
        groups: list[list[Data] | None] = [[{"text": piece, "thought": True}] for piece in halves(reply.think or "")]
        for piece in text_deltas(reply):
            groups.append(None if piece is None else [{"text": piece}])
        if reply.calls:
            groups += [self._issue(reply.calls), None]
        self._sign(request, reply, [part for group in groups for part in objects(group)])
        if groups[-1] is None:
            # The finish rides on the last content, unless a fault must come between the two.
            if reply.fault or reply.error or len(groups) == 1:
                groups.append([])
            else:
                groups.insert(-1, groups.pop())
        response_id = new_id("")
        for parts in groups:
            ending = reply if parts is groups[-1] else None
            yield FAULT_POINT if parts is None else Event(dumps(_response(request, response_id, parts, ending)))

    def _sign(self, request: Request, reply: Reply, parts: list[Object]) -> None:
        """Signs the first call, or else the last part. From Gemini 3 on, calls are signed even without `think`."""
        if reply.calls and (reply.think or needs_signatures(request.model)):
            self._signed_calls.add(reply.calls[0].id)
            parts[-len(reply.calls)]["thoughtSignature"] = sign(reply.calls[0].id)
        elif reply.think:
            parts[-1]["thoughtSignature"] = sign(reply.think)

    def _issue(self, calls: tuple[Call, ...]) -> list[Data]:
        issued = [replace(call, arguments=arguments(call.arguments)) for call in calls]
        self._issued.update((call.id, call) for call in issued)
        return [{"functionCall": {"id": call.id, "name": call.name, "args": call.arguments}} for call in issued]

    def stream_type(self, request: Request) -> str:
        return super().stream_type(request) if _wants_events(request) else "application/json; charset=utf-8"

    def frame(self, request: Request, events: list[Event]) -> list[str]:
        if _wants_events(request):
            return [f"data: {event.data}\r\n\r\n" for event in events]
        return [*((",\r\n" if index else "[") + event.data for index, event in enumerate(events)), "]"]

    def error(self, error: ApiError) -> Object:
        status = _STATUSES.get(error.status, "INTERNAL" if error.status >= 500 else "INVALID_ARGUMENT")
        detail: Object = {"code": error.status, "message": self.error_message(error), "status": error.code or status}
        if error.retry_after is not None:
            delay = f"{error.retry_after:.3f}".rstrip("0").rstrip(".")
            detail["details"] = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{delay}s"}]
        return {"error": detail}

    def error_headers(self, error: ApiError) -> dict[str, str]:
        return {}

    def token_count(self, count: int) -> Object:
        return {"totalTokens": count}

    def model(self, name: str) -> Object:
        methods: list[Data] = ["generateContent", "countTokens"]
        return {"name": f"models/{name}", "displayName": name, "supportedGenerationMethods": methods}

    def models(self) -> Object:
        return {"models": [self.model(LISTED_MODEL)]}

    def upstream_path(self, request: Request, upstream: Upstream) -> str:
        root, method = upstream.root, "streamGenerateContent" if request.stream else "generateContent"
        if is_vertex(upstream):
            return f"{vertex_path(upstream, 'v1beta1', 'google')}:{method}"
        if root.endswith("/v1") or not ends_with_version(root):
            asked = API_VERSION.search(request.traffic.url.partition("?")[0])
            root = root.removesuffix("/v1") + (asked[0] if asked else "/v1beta")
        return f"{root}/models/{quote(upstream.model.removeprefix('models/'))}:{method}"

    def upstream_headers(self, upstream: Upstream) -> dict[str, str]:
        key = upstream.key.strip()
        return (
            bearer(key)
            if not key or (is_vertex(upstream) and takes_access_token(upstream))
            else {"x-goog-api-key": key}
        )

    @property
    def param_places(self) -> dict[str, str]:
        names = {"temperature": "temperature", "top_p": "topP", "top_k": "topK", "seed": "seed"}
        return {common: f"generationConfig.{own}" for common, own in names.items()}

    def upstream_body(self, request: Request, upstream: Upstream) -> Object:
        return {name: value for name, value in mapping(request.json).items() if name != "model"}

    def read_reply(self, documents: list[Object]) -> LiveReply:
        parts: list[Object] = []
        usage: Object = {}
        reason: Data = None
        for document in documents:
            usage |= mapping(document.get("usageMetadata"))
            if dig(document, "promptFeedback", "blockReason"):
                reason = FINISHES["filtered"]
            for candidate in objects(document.get("candidates"))[:1]:
                parts += objects(dig(candidate, "content", "parts"))
                reason = candidate.get("finishReason") or reason
        finish = read_finish(reason, length=_OUT_OF_ROOM, filtered=_FILTERED)
        return LiveReply(read_turn("model", parts), read_usage(usage), bool(reason), finish)


def _wants_events(request: Request) -> bool:
    return bool({"alt=sse", "$alt=sse"} & {*unquote(request.traffic.url.partition("?")[2]).split("&")})


def _texts(parts: list[Object], thought: bool) -> tuple[str, ...]:
    return tuple(text for part in parts if bool(part.get("thought")) == thought and (text := string(part.get("text"))))


def read_turn(role: str, parts: list[Object]) -> list[Message]:
    """A result's `parts` holds its tool's name, by which it may have to be paired."""
    results = [_read_result(response) for response in inside(parts, "functionResponse")]
    said = _texts(parts, False)
    rest = Message(
        "assistant" if role == "model" else "system" if role == "system" else "user",
        ("".join(said),) if said and role == "model" else said,
        calls=tuple(
            Call(as_text(call.get("id")), string(call.get("name")), arguments(call.get("args")))
            for call in inside(parts, "functionCall")
        ),
        reasoning="".join(_texts(parts, True)),
        images=_images(parts),
    )
    return results if results and rest == Message(rest.role) else [*results, rest]


def _read_result(response: Object) -> Message:
    value = response.get("response")
    fields = {key: each for key, each in mapping(value).items() if each is not None}
    failed = fields.get("error", False) not in (False, "")
    if isinstance(value, dict) and (len(fields) == 1 or fields.keys() <= {"output", "error"}):
        text = "\n".join(filter(None, map(as_text, fields.values())))
    else:
        text = as_text(value)
    result = ToolResult(as_text(response.get("id")), text, failed)
    name = string(response.get("name"))
    return Message("tool", (name,), result=result, images=_images(objects(response.get("parts"))))


def _images(parts: list[Object]) -> tuple[str, ...]:
    found: list[str] = []
    for media in (each for part in parts for name in ("inlineData", "fileData") for each in inside([part], name)):
        kind = string(read_field(media, "mimeType"))
        if kind.startswith("image/"):
            # Google's SDK sends the URL-safe alphabet, which a data URL may not use.
            data = string(media.get("data")).replace("-", "+").replace("_", "/")
            found.append(string(read_field(media, "fileUri")) or f"data:{kind};base64,{data}")
    return tuple(found)


def _tools(groups: Data) -> Iterator[Tool]:
    for group in objects(groups):
        for key, value in group.items():
            if key in ("functionDeclarations", "function_declarations"):
                for tool in objects(value):
                    schema = _schema(tool, "parametersJsonSchema", "parameters")
                    yield Tool(string(tool.get("name")), schema, description=string(tool.get("description")))
            elif value is not None:
                yield Tool(key)


def _schema(owner: Object, standard: str, own: str) -> Object:
    """A JSON Schema, from the field that holds one or from Google's own form, whose types are in capitals."""
    if schema := mapping(read_field(owner, standard)):
        return schema
    given = mapping(owner.get(own, owner.get(SNAKE_CASE.get(own, own))))
    return json.loads(json.dumps(given), object_hook=_lower_type) if given else {}


def _lower_type(schema: Object) -> Object:
    kind = schema.get("type")
    return {**schema, "type": kind.lower()} if isinstance(kind, str) else schema


def _response(request: Request, response_id: str, parts: list[Data], ending: Reply | None) -> Object:
    candidate: Object = {"content": {"role": "model", "parts": parts or [{"text": ""}]}, "index": 0}
    response: Object = {"candidates": [candidate], "modelVersion": request.model, "responseId": response_id}
    if ending:
        candidate["finishReason"] = FINISHES[ending.finish or "stop"]
        response["usageMetadata"] = write_usage(usage_of(request, ending))
    return response
