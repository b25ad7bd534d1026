"""Packs results' details into compressed chunks, which the page opens only when a cell is opened."""

import base64
import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import cast

from .details import Data

RESULTS = 100
CHARACTERS = 2_000_000
PAGE_BYTES = 50_000_000
SHARED_FROM = 200
"""A text this long is stored only once per chunk. A system prompt repeats too far apart for gzip to notice."""


@dataclass
class Chunk:
    first: int
    """The number of its first result."""
    results: list[str] = field(default_factory=list[str])
    texts: dict[str, int] = field(default_factory=dict[str, int])
    size: int = 0

    def add(self, details: Data) -> None:
        self.results.append(json.dumps(self._shared(details), separators=(",", ":")))
        self.size += len(self.results[-1])

    def _shared(self, value: object) -> object:
        if isinstance(value, dict):
            return {name: self._shared(member) for name, member in cast(Data, value).items()}
        if isinstance(value, list):
            return [self._shared(item) for item in cast(list[object], value)]
        if isinstance(value, str) and len(value) >= SHARED_FROM:
            self.size += 0 if value in self.texts else len(value)
            return {"$": self.texts.setdefault(value, len(self.texts))}
        return value

    def packed(self) -> tuple[int, int, str]:
        document = json.dumps({"texts": list(self.texts), "results": self.results})
        return self.first, len(self.results), base64.b64encode(gzip.compress(document.encode(), 6, mtime=0)).decode()


def chunks(details: Iterable[Data]) -> Iterator[tuple[int, int, str]]:
    """Each chunk's first number, count and content. Stops reading once the page is full."""
    chunk, written = Chunk(0), 0
    for number, one in enumerate(details, 1):
        chunk.add(one)
        if len(chunk.results) >= RESULTS or chunk.size >= CHARACTERS:
            yield (packed := chunk.packed())
            written += len(packed[2])
            if written >= PAGE_BYTES:
                return
            chunk = Chunk(number)
    if chunk.results:
        yield chunk.packed()
