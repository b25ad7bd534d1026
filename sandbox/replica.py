"""A sandbox's folders as they were at one moment, from which other sandboxes are filled (see guest/replica.py).

The host only stores the parts, so no link or special file of the harness's is ever made here.
"""

import marshal
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from .channel import expect
from .guest.loop import CHUNK


class Replica:
    def __init__(self, store: IO[bytes]) -> None:
        self._store = store
        self.disk: Counter[str] = Counter()
        """Bytes in each of the sandbox's folders, by its name."""
        self.files: Counter[str] = Counter()
        self.too_deep: str | None = None
        """A path that is nested too deep to be copied, if there is one."""

    def add(self, part: Any, data: bytes) -> None:
        kind, name = part[0], expect(part[1], str)
        names = name.split("/")
        if {"", ".", ".."} & set(names):
            raise ValueError("a path leads out of the copied folders")
        if kind == "too-deep":
            self.too_deep = name
        if kind in ("dir", "link", "hard-link", "node") and len(names) > 1:
            self.files[names[0]] += 1
        if kind == "node":
            self.disk[names[0]] += expect(part[4], int)
        marshal.dump((part, data), self._store)

    def batches(self) -> Iterator[list[Any]]:
        end = self._store.seek(0, 2)
        self._store.seek(0)
        while (start := self._store.tell()) < end:
            batch: list[Any] = []
            while self._store.tell() < min(end, start + 4 * CHUNK):
                batch.append(marshal.load(self._store))
            yield batch
