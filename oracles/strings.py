"""The strings in what a harness sent, with the escapes that could hide a secret undone."""

import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote, unquote_plus

from ..common.data import Data
from ..records.conversation import Request, Traffic
from .budget import check_size

# Scanned, not parsed, so that JSON lines, cut-off JSON and any depth are read too.
_LITERAL = re.compile(r'"((?:[^"\\]++|\\.)*+)"?', re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}(?:\\u[dD][c-fC-F][0-9a-fA-F]{2})?|[\"\\/bfnrt])")
_STARTS_AS_JSON = re.compile(r'[\s\ufeff]*+[\[{"]')


class Strings:
    """Remembers its work, since a `wait` reads the same requests again and again."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, tuple[str, ...]]] = {}
        self._copies: dict[str, str] = {}
        """The one copy of each string, however many requests repeat it."""

    def of_traffic(self, traffic: Traffic) -> tuple[str, ...]:
        if id(traffic) not in self._known:
            url = dict.fromkeys((traffic.url, unquote(traffic.url), unquote_plus(traffic.url)))
            headers = (part for header in traffic.headers.items() for part in header)
            self._keep(traffic, (*url, *headers, *_body_strings(traffic.body)))
        return self._known[id(traffic)][1]

    def of_request(self, request: Request) -> str:
        """The strings in a request's body, without its keys: `is_error` must not count as the word `error`."""
        if id(request) not in self._known:
            self._keep(request, _leaves(request.json))
        return "\n".join(self._known[id(request)][1])

    def _keep(self, owner: object, strings: Iterable[str]) -> None:
        parts = _with_decoded(strings)
        self._known[id(owner)] = owner, tuple(map(self._copies.setdefault, parts, parts))


def _body_strings(body: str) -> Iterable[str]:
    """The strings in a body. They include its keys, even repeated ones, and its numbers as they were written."""
    try:
        return _leaves(json.loads(body, object_pairs_hook=_flattened, parse_int=str, parse_float=str))
    except (ValueError, RecursionError):
        return dict.fromkeys((body, unquote_plus(body)))


def _flattened(pairs: list[tuple[str, Data]]) -> list[Data]:
    return [part for pair in pairs for part in pair]


def _leaves(data: Data) -> Iterator[str]:
    waiting = [data]
    while waiting:
        part = waiting.pop()
        if isinstance(part, str):
            yield part
        elif isinstance(part, list | dict):
            waiting.extend(reversed(part if isinstance(part, list) else part.values()))


def _with_decoded(strings: Iterable[str]) -> list[str]:
    """Joins the strings. One that holds JSON is followed by the strings in it that have escapes, decoded."""
    parts: list[str] = []
    size, waiting = 0, list(strings)[::-1]
    while waiting:
        text = waiting.pop()
        check_size(size := size + len(text))
        parts.append(text)
        if "\\" in text and _STARTS_AS_JSON.match(text):
            escaped = [literal for literal in _LITERAL.findall(text) if _ESCAPE.search(literal)]
            waiting.extend(map(_unescaped, reversed(escaped)))
    return parts


def _unescaped(literal: str) -> str:
    try:
        return json.loads(f'"{literal}"', strict=False)
    except ValueError:
        return _ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), literal)
