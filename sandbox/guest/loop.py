"""The guest's event loop and its end of the control stream.

A message in is a 4-byte length, then a marshalled `(operation, request, arguments)`. Request 0 wants no answer. A
message out is two 4-byte lengths, then the JSON list `[kind, number, value]` and a raw body. It is JSON because the
host does not trust the guest.
"""

from __future__ import annotations

import marshal
import os
import select
import time
from _json import encode_basestring_ascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, TypeAlias

    # Slow work, as a generator. It yields None to let other work run, or a pair to send a part of the answer. What it
    # returns ends the answer.
    Job: TypeAlias = Generator[tuple[Any, bytes] | None, None, Any]

CHUNK = 256 * 1024
HEARTBEAT = 1.0
_BACKLOG = 4 * CHUNK
_SLICE = 0.003


class GuestError(Exception):
    """The request cannot be met. The text is for the user."""


def encode(value: Any) -> str:
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if value is None:
        return "null"
    if isinstance(value, (int, float)):
        return repr(value).lower()
    return "[" + ",".join(map(encode, value)) + "]"


class EventLoop:
    def __init__(self) -> None:
        self.operations: dict[str, Callable[..., Any]] = {}
        self.readers: dict[int, Callable[[], object]] = {}
        self.sources: dict[int, Callable[[], object]] = {}
        """Readers whose data goes straight to the host, and which therefore wait while the host is behind."""
        self.writers: dict[int, Callable[[], object]] = {}
        self._timers: list[tuple[float, Callable[[], object]]] = []
        self._jobs: list[tuple[int, Job]] = []
        self._in = bytearray()
        self._out = bytearray()

    def send(self, kind: str, number: int = 0, value: Any = None, body: bytes = b"") -> None:
        header = encode((kind, number, value)).encode()
        self._out += len(header).to_bytes(4, "big") + len(body).to_bytes(4, "big") + header + body

    def later(self, delay: float, action: Callable[[], object]) -> None:
        self._timers.append((time.monotonic() + delay, action))

    def begin(self, job: Job, request: int = 0) -> None:
        self._jobs.append((request, job))

    def close(self, fd: int) -> None:
        for table in (self.readers, self.sources, self.writers):
            table.pop(fd, None)
        os.close(fd)

    def run(self) -> None:
        """Runs until the host has gone, and then raises EOFError or ConnectionError."""
        os.set_blocking(0, False)
        os.set_blocking(1, False)
        self.readers[0] = self._receive
        self._beat()
        while True:
            self._flush()
            self._poll()
            now = time.monotonic()
            for timer in [timer for timer in self._timers if timer[0] <= now]:
                self._timers.remove(timer)
                timer[1]()
            if self._jobs and len(self._out) < _BACKLOG:
                self._advance(*self._jobs.pop(0))

    def _beat(self) -> None:
        self.send("alive")
        self.later(HEARTBEAT, self._beat)

    def _poll(self) -> None:
        has_room = len(self._out) < _BACKLOG
        masks = dict.fromkeys([*self.readers, *(self.sources if has_room else ())], select.POLLIN)
        for fd in [*self.writers, *([1] if self._out else ())]:
            masks[fd] = masks.get(fd, 0) | select.POLLOUT
        poll = select.poll()
        for fd, mask in masks.items():
            poll.register(fd, mask)
        wait = 0 if self._jobs and has_room else max(0, min(at for at, _ in self._timers) - time.monotonic())
        for fd, events in poll.poll(wait * 1000):
            # An earlier callback may have closed this descriptor, so each is looked up only now.
            if events & ~select.POLLIN and fd in self.writers:
                self.writers[fd]()
            reader = self.readers.get(fd) or self.sources.get(fd)
            if events & ~select.POLLOUT and reader:
                reader()

    def _flush(self) -> None:
        try:
            while self._out:
                del self._out[: os.write(1, self._out)]
        except BlockingIOError:
            return

    def _receive(self) -> None:
        data = read_some(0)
        if data == b"":
            raise EOFError
        self._in += data or b""
        while len(self._in) >= (end := 4 + int.from_bytes(self._in[:4], "big")):
            operation, request, arguments = marshal.loads(self._in[4:end])
            del self._in[:end]
            self._advance(request, self._perform(operation, arguments))

    def _perform(self, operation: str, arguments: tuple[Any, ...]) -> Job:
        result = self.operations[operation](*arguments)
        if hasattr(result, "throw"):
            job: Job = result
            return (yield from job)
        return result

    def _advance(self, request: int, job: Job) -> None:
        until = time.monotonic() + _SLICE
        try:
            while True:
                part = next(job)
                if part is not None:
                    self.send("part", request, *part)
                if time.monotonic() > until or len(self._out) >= _BACKLOG:
                    self.begin(job, request)
                    return
        except StopIteration as end:
            if request:
                self.send("done", request, end.value)
        except (GuestError, OSError, ValueError, RecursionError) as error:
            if request:
                self.send("refused", request, describe(error)[:4000])


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        path, reason = error.filename, error.strerror.lower()
        if not isinstance(path, str):
            return reason
        return f"{path}: {reason}" if len(path) < 300 else f"{path[:200]}...{path[-50:]}: {reason}"
    return str(error)


def read_some(fd: int) -> bytes | None:
    """Reads without blocking. Returns None if nothing is there yet, and empty bytes at the end.

    A pty and a reset connection report their end as an error, which also gives empty bytes.
    """
    try:
        return os.read(fd, CHUNK)
    except BlockingIOError:
        return None
    except OSError:
        return b""
