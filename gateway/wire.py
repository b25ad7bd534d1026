"""Turns a neutral reply into the bytes to send and the way to end, faults included. No I/O."""

import re
from dataclasses import field, replace
from typing import Literal

from ..dsl.actions import ApiError
from ..dsl.frozen import frozen
from ..oracles.conversation import Call, Protocol, Reply, Request
from .codecs.base import PART_WAY, Codec
from .codecs.data import Object, arguments, as_text, dumps

_JSON_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*:)?', re.DOTALL)
_CHARACTER = re.compile(r"\\u[0-9a-fA-F]{4}|\\.|.", re.DOTALL)
# A raw line break is illegal inside a JSON string, and the brackets are illegal outside one.
_GARBAGE = b"\n<garbage>\n"


@frozen
class Wire:
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict[str, str])
    body: bytes = b""
    ending: Literal["end", "drop", "stall", "hang"] = "end"
    keep_alive: bytes = b""
    """What a stalled reply goes on sending."""
    chunk: int | None = None


def inexpressible(protocol: Protocol, reply: Reply) -> str | None:
    """Why this protocol cannot carry the reply exactly, else None."""
    if reply.error and (reply.say or reply.think or reply.calls):
        return "an error cannot carry text or calls"
    for call in reply.calls:
        if protocol != "openai-responses" and (call.freeform or call.namespace):
            return f"the {protocol} protocol has no {'freeform' if call.freeform else 'namespaced'} tools"
        if protocol == "gemini" and isinstance(arguments(call.arguments), str):
            return "the gemini protocol has no unparsed arguments: a call's arguments are an object"
    if reply.fault != "cut-arguments":
        return None
    if protocol == "gemini":
        return "the gemini protocol has no cut-arguments: a call's arguments are an object"
    if not reply.calls:
        return "cut-arguments needs a call to cut"
    if _cut(reply.calls[-1]) == reply.calls[-1]:
        return f"cut-arguments needs a string among the arguments of {reply.calls[-1].name}"
    return None


def render(codec: Codec, request: Request, reply: Reply) -> Wire:
    if reply.fault == "hang":
        return Wire(ending="hang")
    if reply.fault == "empty" or reply.error:
        reply = replace(reply, say=None, think=None, calls=())
    if reply.fault == "cut-arguments" and reply.calls:
        reply = replace(reply, calls=(*reply.calls[:-1], _cut(reply.calls[-1])))

    if reply.error and not (request.stream and codec.streams_error(reply.error)):
        wire = _break_body(refusal(codec, reply.error), reply)
    elif request.stream:
        wire = _stream(codec, request, reply)
    else:
        wire = _break_body(document(codec.whole(request, reply)), reply)
    if reply.fault in ("drop", "stall"):
        wire = replace(wire, ending=reply.fault)
    return replace(wire, chunk=reply.chunk) if reply.chunk else wire


def document(body: Object, status: int = 200) -> Wire:
    return Wire(status, {"Content-Type": "application/json"}, dumps(body).encode())


def refusal(codec: Codec, error: ApiError) -> Wire:
    wire = document(codec.error(error), error.status)
    return replace(wire, headers=wire.headers | codec.error_headers(error))


def _stream(codec: Codec, request: Request, reply: Reply) -> Wire:
    events = list(codec.stream(request, reply))
    part_way = events.index(PART_WAY)
    events[part_way : part_way + 1] = [codec.garbage] if reply.fault == "garbage" else []
    frames = codec.frame(request, events)
    if reply.fault in ("drop", "truncate", "stall"):
        del frames[part_way:]
    headers = {"Content-Type": codec.stream_type(request), "Cache-Control": "no-cache"}
    return Wire(200, headers, "".join(frames).encode(), keep_alive=codec.keep_alive)


def _break_body(wire: Wire, reply: Reply) -> Wire:
    middle = len(wire.body) // 2
    if reply.fault in ("drop", "truncate", "stall"):
        return replace(wire, body=wire.body[:middle])
    if reply.fault == "garbage":
        return replace(wire, body=wire.body[:middle] + _GARBAGE + wire.body[middle:])
    return wire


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
