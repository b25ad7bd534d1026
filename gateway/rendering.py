"""Renders a scripted reply as an HTTP reply in one protocol, with any scripted fault. No I/O."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ..common.protocols import Protocol
from ..common.replies import ApiError
from ..records.conversation import Call, Reply, Request
from .protocols import APIS
from .protocols.base import Api, new_id
from .protocols.data import Object, arguments, as_text, dumps, loads, mapping, string
from .protocols.rules import Breach
from .protocols.streaming import FAULT_POINT
from .sse import EVENT_STREAM

_JSON_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*:)?', re.DOTALL)
_CHARACTER = re.compile(r"\\u[0-9a-fA-F]{4}|\\.|.", re.DOTALL)
# A raw line break is illegal inside a JSON string, and the brackets are illegal outside one.
_GARBAGE = b"\n<garbage>\n"


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict[str, str])
    body: bytes = b""
    ending: Literal["end", "drop", "stall", "hang"] = "end"
    keep_alive: bytes = b""
    """What a stalled reply goes on sending."""
    chunk: int | None = None


def inexpressible(protocol: Protocol, reply: Reply) -> str | None:
    """Why this protocol cannot carry the reply exactly, else None."""
    api = APIS[protocol]
    if reply.error and not reply.error.midway and (reply.say or reply.think or reply.calls):
        return "an error cannot carry text or calls"
    for call in reply.calls:
        if not api.freeform_tools and (call.freeform or call.namespace):
            return f"the {protocol} protocol has no {'freeform' if call.freeform else 'namespaced'} tools"
        if not api.text_arguments and isinstance(arguments(call.arguments), str):
            return f"the {protocol} protocol has no unparsed arguments: a call's arguments are an object"
    if reply.fault != "cut-arguments":
        return None
    if not api.text_arguments:
        return f"the {protocol} protocol has no cut-arguments: a call's arguments are an object"
    if not reply.calls:
        return "cut-arguments needs a call to cut"
    if _cut(reply.calls[-1]) == reply.calls[-1]:
        return f"cut-arguments needs a string among the arguments of {reply.calls[-1].name}"
    return None


def render(api: Api, request: Request, reply: Reply) -> HttpReply:
    if reply.fault == "hang":
        return HttpReply(ending="hang")
    if reply.fault == "empty" or (reply.error and not reply.error.midway):
        reply = replace(reply, say=None, think=None, calls=())
    if reply.fault == "cut-arguments" and reply.calls:
        reply = replace(reply, calls=(*reply.calls[:-1], _cut(reply.calls[-1])))

    if reply.error and not (request.stream and api.streams_error(reply.error)):
        rendered = _break_body(error_reply(api, reply.error), reply)
    elif request.stream:
        rendered = _stream(api, request, reply)
    else:
        rendered = _break_body(json_reply(api, api.reply_body(request, reply)), reply)
    if reply.fault in ("drop", "stall"):
        rendered = replace(rendered, ending=reply.fault)
    return replace(rendered, chunk=reply.chunk) if reply.chunk else rendered


def json_reply(api: Api, body: Object, status: int = 200) -> HttpReply:
    headers = _headers(api, "application/json", string(body.get("request_id")))
    return HttpReply(status, headers, dumps(body).encode())


def error_reply(api: Api, error: ApiError) -> HttpReply:
    rendered = json_reply(api, api.error(error), error.status)
    return replace(rendered, headers=_overlaid(rendered.headers | api.error_headers(error), error.headers))


def stored_reply(api: Api, reply_id: str, query: Mapping[str, str]) -> HttpReply:
    found = api.stored_reply(reply_id, query)
    if isinstance(found, ApiError):
        return error_reply(api, found)
    if isinstance(found, list):
        return HttpReply(200, _headers(api, EVENT_STREAM), "".join(event.encode() for event in found).encode())
    return json_reply(api, found)


def _headers(api: Api, content_type: str, request_id: str = "") -> dict[str, str]:
    headers = {"Content-Type": content_type}
    if api.request_id_header:
        headers[api.request_id_header] = request_id or new_id("req_")
    return headers


def _overlaid(headers: dict[str, str], scripted: Mapping[str, str]) -> dict[str, str]:
    replaced = {name.lower() for name in scripted}
    return {name: value for name, value in headers.items() if name.lower() not in replaced} | {**scripted}


def rejection_reply(api: Api, status: int, breach: Breach) -> HttpReply:
    """The provider's answer to a request that breaks one of its rules."""
    rendered = error_reply(api, ApiError(status, breach.message))
    body = mapping(loads(rendered.body.decode()))
    mapping(body["error"]).update(breach.fields or {})
    return replace(rendered, body=dumps(body).encode())


def _stream(api: Api, request: Request, reply: Reply) -> HttpReply:
    events = list(api.stream(request, reply))
    fault_point = events.index(FAULT_POINT)
    if reply.error:
        events[fault_point:] = [api.error_event(reply.error, events[:fault_point])]
    else:
        events[fault_point : fault_point + 1] = [api.garbage] if reply.fault == "garbage" else []
    frames = api.frame(request, events)
    if reply.fault in ("drop", "truncate", "stall"):
        del frames[fault_point:]
    headers = _headers(api, api.stream_type(request)) | {"Cache-Control": "no-cache"}
    if reply.error:
        headers = _overlaid(headers, reply.error.headers)
    return HttpReply(200, headers, "".join(frames).encode(), keep_alive=api.keep_alive)


def _break_body(rendered: HttpReply, reply: Reply) -> HttpReply:
    middle = len(rendered.body) // 2
    if reply.fault in ("drop", "truncate", "stall"):
        return replace(rendered, body=rendered.body[:middle])
    if reply.fault == "garbage":
        return replace(rendered, body=rendered.body[:middle] + _GARBAGE + rendered.body[middle:])
    return rendered


def _cut(call: Call) -> Call:
    """The call with its arguments ending in the middle of their longest string. Keys do not count."""
    text = as_text(call.arguments)
    if call.freeform:
        return replace(call, arguments=text[: len(text) // 2])  # its input is one string
    values = [(found.start(1), _CHARACTER.findall(found[1])) for found in _JSON_STRING.finditer(text) if not found[2]]
    if not values:
        return call
    start, characters = max(values, key=lambda value: len(value[1]))
    return replace(call, arguments=text[:start] + "".join(characters[: len(characters) // 2]))
