"""The host's end of the control stream (guest/loop.py has the format). Whatever comes in is bounded and checked."""

import asyncio
import itertools
import json
import marshal
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from ..common.generic import T, ignore
from .errors import GuestLost, SandboxError, SandboxLost
from .guest.loop import CHUNK, HEARTBEAT

PartHandler = Callable[[Any, bytes], None]

PATIENCE = 60
"""How many heartbeats may be missed in a row. bench's own loop counts them, so an overload slows the count too."""
_LARGEST_FRAME = 4 * CHUNK
_LARGEST_ANSWER = 256 * 10**6
_NONSENSE = (ValueError, TypeError, LookupError, RecursionError, OverflowError)


class Refused(Exception):
    """The guest could not do what was asked. The text says why."""


def expect(value: object, kind: type[T]) -> T:
    if type(value) is not kind or not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value


def optional(value: object, kind: type[T]) -> T | None:
    return None if value is None else expect(value, kind)


class Guest(Protocol):
    async def last_words(self) -> bytes:
        """What the guest wrote to stderr. Call it only once the guest has ended."""
        ...

    async def check_backend(self) -> None:
        """Raises SandboxError if the back end itself has broken, so that the harness is not blamed."""
        ...


@dataclass
class _Request:
    answer: asyncio.Future[Any]
    parse: Callable[[Any], Any]
    on_part: PartHandler
    room: int


class Channel:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, guest: Guest) -> None:
        self.events: dict[str, Callable[[int, Any, bytes], None]] = {"alive": ignore}
        """The handler for each kind of event. It may raise SandboxLost, or one of the _NONSENSE errors for bad data."""
        self.on_failure: Callable[[], None] = ignore
        self.failure: Exception | None = None
        self._reader = reader
        self._writer = writer
        self._guest = guest
        self._numbers = itertools.count(1)
        self._requests: dict[int, _Request] = {}
        self._silence = 0
        self._tasks = [asyncio.create_task(self._receive()), asyncio.create_task(self._watch())]

    def tell(self, operation: str, *arguments: Any, request: int = 0) -> None:
        if self.failure is None and not self._writer.is_closing():
            message = marshal.dumps((operation, request, arguments), 4)
            self._writer.write(len(message).to_bytes(4, "big") + message)

    async def ask(
        self,
        operation: str,
        *arguments: Any,
        parse: Callable[[Any], T] = ignore,
        on_part: PartHandler = ignore,
        room: int = _LARGEST_ANSWER,
    ) -> T:
        self.check()
        number = next(self._numbers)
        answer = asyncio.get_running_loop().create_future()
        self.tell(operation, *arguments, request=number)
        self._requests[number] = _Request(answer, parse, on_part, room)
        return await answer

    def check(self) -> None:
        if self.failure:
            raise type(self.failure)(*self.failure.args)

    def fail(self, failure: Exception) -> None:
        if self.failure:
            return
        self.failure = failure
        self._writer.transport.abort()
        for task in self._tasks:
            task.cancel()
        for request in self._requests.values():
            if not request.answer.done():
                request.answer.set_exception(type(failure)(*failure.args))
        self._requests.clear()
        self.on_failure()

    async def _watch(self) -> None:
        while self._silence < PATIENCE:
            await asyncio.sleep(HEARTBEAT)
            self._silence += 1
        await self._lose(f"has not answered for {PATIENCE * HEARTBEAT:g} s")

    async def _lose(self, what_happened: str) -> None:
        try:
            await self._guest.check_backend()
        except SandboxError as error:
            self.fail(error)
        else:
            self.fail(GuestLost(f"the sandbox's guest process {what_happened}"))

    async def _receive(self) -> None:
        try:
            for count in itertools.count(1):
                header_size, body_size = struct.unpack(">II", await self._reader.readexactly(8))
                if header_size + body_size > _LARGEST_FRAME:
                    raise ValueError("a message is too large")
                kind, number, value = json.loads(await self._reader.readexactly(header_size))
                body = await self._reader.readexactly(body_size)
                self._silence = 0
                if kind in ("part", "done", "refused"):
                    self._answer(kind, expect(number, int), value, body, header_size)
                else:
                    self.events[kind](expect(number, int), value, body)
                if count % 256 == 0:
                    await asyncio.sleep(0)
        except (asyncio.IncompleteReadError, ConnectionError):
            lines = (await self._guest.last_words()).decode(errors="replace").strip().splitlines()
            await self._lose(f"ended: {lines[-1][:500] if lines else 'it was killed'}")
        except SandboxLost as error:
            self.fail(error)
        except _NONSENSE as error:
            self.fail(SandboxLost(f"the sandbox's guest process sent nonsense ({error!r:.200})"))
        except Exception as error:
            self.fail(SandboxError(f"bench could not handle a message from the sandbox: {error!r}"))

    def _answer(self, kind: str, number: int, value: Any, body: bytes, header_size: int) -> None:
        request = self._requests[number]
        if kind == "part":
            request.room -= header_size + len(body)
            if request.room < 0 and not request.answer.done():
                request.answer.set_exception(Refused("the answer is too large"))
            # Handle parts even after a cancellation, because the guest hands over output only once.
            if request.room >= 0:
                request.on_part(value, body)
            return
        if not request.answer.done():
            if kind == "done":
                request.answer.set_result(request.parse(value))
            else:
                request.answer.set_exception(Refused(expect(value, str)))
        del self._requests[number]
