"""Whether a request begins with all of an earlier one, as a provider's prompt cache needs.

A provider reads the tools, then the system text, then the messages. Both requests are cut into pieces in that order,
without what the model never sees, and the earlier one's pieces must open the later one's. The bodies are compared, and
not bench's reading of them, so that a change in a kind of block that bench does not know still counts.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import NamedTuple

from ..common.data import Data
from ..records.conversation import Request
from . import display

_TOOLS = ("tools", "functions")
_SYSTEM = ("system", "instructions", "systemInstruction", "system_instruction")
_MESSAGES = ("messages", "input", "contents")
_BLOCKS = ("content", "parts")
_CACHE_MARKS = ("cache_control", "prompt_cache_breakpoint")
_VERBATIM = (
    "input",
    "args",
    "response",
    "input_schema",
    "parameters",
    "parametersJsonSchema",
    "parameters_json_schema",
)
"""Arguments, results and schemas. They reach the model as they are written, in the order of their keys."""
_PLAIN_TYPES = ("message", "text", "input_text", "output_text")
_BILLING_LINE = "x-anthropic-billing-header:"
"""Claude Code sends a system block that starts so. It is meant for the provider, and may differ in each request."""


class _Piece(NamedTuple):
    place: str
    value: Data


@dataclass(frozen=True)
class PrefixDifference:
    old: _Piece
    new: _Piece

    def diff(self) -> str:
        old, new = (json.dumps(piece.value, indent=1, ensure_ascii=False) + "\n" for piece in (self.old, self.new))
        names = f"the previous main request, {self.old.place}", f"this request, {self.new.place}"
        return display.diff(old, "" if self.new is _END else new, *names, exact=False)


_END = _Piece("which ends before it", None)


def first_difference(previous: Request, request: Request) -> PrefixDifference | None:
    """Where `request` first departs from `previous`. None if it begins with all of `previous`."""
    joined = _names_history(previous) or _names_history(request)
    later = _pieces(request, joined)
    for old in _pieces(previous, joined):
        new = next(later, _END)
        if json.dumps(old.value) != json.dumps(new.value):
            return PrefixDifference(old, new)
    return None


def _names_history(request: Request) -> bool:
    """Whether some of its history is named by id. Only the gateway's reading of it is whole then."""
    references = (each for each in _items(request.json, "input") if _member(each, "type") == "item_reference")
    return any(_member(request.json, key) for key in ("previous_response_id", "conversation")) or any(references)


def _pieces(request: Request, joined: bool) -> Iterator[_Piece]:
    for key in (*_TOOLS, *_SYSTEM):
        for index, item in enumerate(_items(request.json, key)):
            unseen = _member(item, "defer_loading") or str(_member(item, "text")).startswith(_BILLING_LINE)
            if not unseen:
                yield _Piece(f"{key}[{index}]", _plain(_as_block(item)))
    if joined:
        yield from (_Piece(f"messages[{index}]", asdict(each)) for index, each in enumerate(request.messages))
        return
    for key in _MESSAGES:
        for index, item in enumerate(_items(request.json, key)):
            message = item if isinstance(item, dict) else {"role": "user", "content": item}
            plain = _plain({name: value for name, value in message.items() if not _is_bookkeeping(name)})
            # Anthropic joins neighbouring messages of one role, so there a message may gain blocks.
            blocks = _items(plain, "content") if request.protocol == "anthropic" else []
            for piece in [{"role": message.get("role"), "content": block} for block in blocks] or [plain]:
                yield _Piece(f"{key}[{index}]", piece)


def _is_bookkeeping(key: str) -> bool:
    """Whether this key of a message is the provider's id or status, or a private note that the client left in."""
    return key in ("id", "status") or key.startswith("_")


def _plain(value: Data) -> Data:
    """The value in one spelling: with its keys sorted, text as a block, and no cache marks or empty fields."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    plain: dict[str, Data] = {}
    for key, field in sorted(value.items()):
        if key in _CACHE_MARKS or field in (None, False, "", []) or (key == "type" and field in _PLAIN_TYPES):
            continue
        if key in _BLOCKS:
            field = [_as_block(item) for item in _items(value, key)]
        plain[key] = field if key in _VERBATIM else _plain(field)
    return plain


def _as_block(item: Data) -> Data:
    return {"text": item} if isinstance(item, str) else item


def _member(value: Data, key: str) -> Data:
    return value.get(key) if isinstance(value, dict) else None


def _items(value: Data, key: str) -> list[Data]:
    found = _member(value, key)
    return found if isinstance(found, list) else [found] if found else []
