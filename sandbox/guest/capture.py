"""The first and last bytes of a stream. The guest and the host each keep one, and the guest hands over what is new."""

from __future__ import annotations

KEPT = 16 * 10**6


class Capture:
    def __init__(self) -> None:
        self.head = bytearray()
        self.dropped = 0
        self.tail = bytearray()
        self._room = KEPT

    def add(self, data: bytes) -> None:
        fits = min(self._room, len(data))
        self._room -= fits
        self.head += data[:fits]
        self.tail += data[fits:]
        excess = len(self.tail) - KEPT
        if excess > 0:
            self.dropped += excess
            del self.tail[:excess]

    def skip(self, count: int) -> None:
        self.dropped += len(self.tail) + count
        self.tail.clear()

    def take(self) -> tuple[bytearray, int, bytearray]:
        taken = self.head, self.dropped, self.tail
        self.head, self.dropped, self.tail = bytearray(), 0, bytearray()
        return taken
