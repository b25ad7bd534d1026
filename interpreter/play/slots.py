"""Limits how many plays run at once."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from ...common.concurrency import usable_cores
from ...common.memory import free_memory

PLAYS_PER_CORE = 4
"""The most plays under way for each core, waiting ones included."""
SPARE_MEMORY = 2 << 30
"""The bytes that must be free to start a play beside waiting ones. The largest harnesses take about half of that."""


@dataclass(eq=False)
class Slot:
    """One play's place among those that run."""

    alone: bool
    waiting: bool = False
    """Whether its harness is only waiting, and so needs no core."""


class Slots:
    """Lets `count` plays work at once. If `most` is larger, plays that only wait do not count, up to that many in all.

    One more play may open its sandbox meanwhile, so that no core is left idle.
    """

    def __init__(self, count: int, most: int | None = None) -> None:
        self.count, self.most = count, most or count
        self._taken: set[Slot] = set()
        self._sandboxes = 0
        self._changed = asyncio.Event()
        self._slot_queue, self._sandbox_queue = asyncio.Lock(), asyncio.Lock()

    @classmethod
    def for_cores(cls) -> "Slots":
        return cls(usable_cores(), PLAYS_PER_CORE * usable_cores())

    @asynccontextmanager
    async def take(self, alone: bool = False) -> AsyncGenerator[Slot]:
        slot = Slot(alone)
        await self._wait(self._slot_queue, lambda: self._has_room(alone))
        self._taken.add(slot)
        try:
            yield slot
        finally:
            self._taken.remove(slot)
            self._changed.set()

    @asynccontextmanager
    async def queue(self, alone: bool) -> AsyncGenerator[Awaitable[Slot]]:
        """Waits for room to open a sandbox, then yields something to await for a slot.

        Slots go in the order of asking.
        """
        await self._wait(self._sandbox_queue, lambda: self._sandboxes <= max(self.count, len(self._taken)))
        self._sandboxes += 1
        try:
            async with AsyncExitStack() as held:
                slot = asyncio.create_task(held.enter_async_context(self.take(alone)))
                try:
                    yield slot
                finally:
                    if slot.cancel():
                        await asyncio.wait([slot])
        finally:
            self._sandboxes -= 1
            self._changed.set()

    def mark(self, slot: Slot, waiting: bool) -> None:
        slot.waiting = waiting
        self._changed.set()

    def _has_room(self, alone: bool) -> bool:
        if alone or any(slot.alone for slot in self._taken):
            return not self._taken
        if len(self._taken) < self.count:
            return True
        working = sum(not slot.waiting for slot in self._taken)
        return working < self.count and len(self._taken) < self.most and free_memory() >= SPARE_MEMORY

    async def _wait(self, queue: asyncio.Lock, ready: Callable[[], bool]) -> None:
        async with queue:
            while not ready():
                self._changed.clear()
                await self._changed.wait()
        self._changed.set()  # The caller now takes a slot or a sandbox, which the other queue may be waiting for.
