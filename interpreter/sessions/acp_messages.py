"""Reads the messages of the Agent Client Protocol, version 1. No I/O.

A field of the wrong shape reads as missing, so that no message can break bench.
"""

import json
from collections.abc import Iterable, Sequence

from ...common.data import Data

VERSION = 1
NO_SUCH_METHOD = -32601
OPTION_KINDS = {"once": "allow_once", "always": "allow_always", "reject": "reject_once"}
"""The kind of option that each `approve` chooses."""


def field(data: Data, *path: str) -> Data:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def items(data: Data, key: str) -> list[Data]:
    found = field(data, key)
    return found if isinstance(found, list) else []


def is_message(data: Data) -> bool:
    """Whether this is a JSON-RPC 2.0 request, notification or reply."""
    if not isinstance(data, dict) or data.get("jsonrpc") != "2.0" or isinstance(data.get("id"), list | dict | bool):
        return False
    if "method" in data:
        return isinstance(data["method"], str)
    return "id" in data and ("result" in data) != (data.get("error") is not None)


def error_text(error: Data) -> str:
    """An error's message, with its data. Many agents say only "Internal error", and put the cause in the data."""
    parts = (part for part in (field(error, "message"), field(error, "data")) if part)
    return ": ".join(map(_as_text, parts)) or _as_text(error)


def agent_text(updates: Iterable[Data]) -> str:
    chunks = (each for each in updates if field(each, "sessionUpdate") == "agent_message_chunk")
    return "".join(text for each in chunks if isinstance(text := field(each, "content", "text"), str))


def question_text(tool_call: Data, updates: Sequence[Data]) -> str:
    """What an editor has to show about a call: its title, its input, its files and its content.

    A request for permission need only give what is new since the earlier updates of that call.
    """
    call_id = field(tool_call, "toolCallId")
    known: dict[str, Data] = {}
    for each in (*(update for update in updates if field(update, "toolCallId") == call_id), tool_call):
        if isinstance(each, dict):
            known.update((key, value) for key, value in each.items() if value)
    parts = [known.get("title"), known.get("rawInput")]
    for each in (*items(known, "locations"), *items(known, "content")):
        parts += [field(each, "path"), field(each, "newText"), field(each, "content", "text")]
    return "\n".join(dict.fromkeys(_as_text(part) for part in parts if part))


def _as_text(data: Data) -> str:
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
