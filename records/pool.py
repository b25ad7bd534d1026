"""Keeps one copy in memory of what requests repeat. Each request holds the whole history before it."""

import hashlib
import pickle
import re
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any, cast

from ..common.data import Data
from ..common.generic import T
from .conversation import Request

# Matches the quote that ends a string value in JSON. Cutting there gives the same pieces even if other text changes.
_END_OF_STRING = re.compile(r'"(?<!\\")(?=\s*+[,}\]])')
_MOST_PIECES = 200_000
_POINTER_BYTES = 8
_DEPTH = 5


def cut(body: str) -> list[str]:
    """Pieces that give the body again when they are joined. Any text can be cut, JSON or not."""
    ends = (found.end() for found in islice(_END_OF_STRING.finditer(body), _MOST_PIECES))
    return [body[start:end] for start, end in pairwise((0, *ends, len(body)))]


class Pool:
    """Shares repeated data. Each method returns its argument, with parts seen before replaced by their first copies."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._values: dict[bytes, Any] = {}

    def pieces(self, body: str) -> tuple[tuple[str, ...], int]:
        """The body in pieces, and about how many bytes the repeated ones saved."""
        fresh = cut(body)
        kept = tuple(map(self._texts.setdefault, fresh, fresh))
        return kept, sum(len(old) - _POINTER_BYTES for old, new in zip(kept, fresh, strict=True) if old is not new)

    def json(self, body: dict[str, Data]) -> dict[str, Data]:
        return {name: self._inside(value, _DEPTH) for name, value in body.items()}

    def request(self, request: Request) -> Request:
        return replace(
            request,
            system=self._first(request.system),
            messages=tuple(map(self._first, request.messages)),
            tools=tuple(map(self._first, request.tools)),
        )

    def _first(self, value: T, depth: int = 0) -> T:
        """The first copy of the value. If it is new, its parts are looked up too, since a message may have grown."""
        try:
            # Pickled bytes tell 1 from true, and one order of keys from another, which `==` does not.
            key = hashlib.sha256(pickle.dumps(value)).digest()
        except RecursionError:
            return value
        if key not in self._values:
            self._values[key] = self._inside(cast(Data, value), depth - 1) if depth else value
        return self._values[key]

    def _inside(self, value: Data, depth: int) -> Data:
        if isinstance(value, list) and len(value) <= _MOST_PIECES:
            return [self._first(item, depth) for item in value]
        if isinstance(value, dict) and len(value) <= _MOST_PIECES:
            return {name: self._first(item, depth) for name, item in value.items()}
        return self._first(value) if isinstance(value, str) else value
