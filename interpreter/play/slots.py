"""Limits how many plays run at once."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager


class Slots:
    """Limits the plays that run at once. One more may open its sandbox meanwhile, so that no core is left idle."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._free = asyncio.Semaphore(count)
        self._sandboxes = asyncio.Semaphore(count + 1)
        self._door = asyncio.Lock()

    @asynccontextmanager
    async def take(self, alone: bool = False) -> AsyncGenerator[None]:
        async with AsyncExitStack() as held:
            await self._enter(held, alone)
            yield

    @asynccontextmanager
    async def queue(self, alone: bool) -> AsyncGenerator[Awaitable[None]]:
        """Waits for room to open a sandbox, then yields something to await for a slot.

        Slots go in the order of asking.
        """
        async with self._sandboxes, AsyncExitStack() as held:
            slot = asyncio.create_task(self._enter(held, alone))
            try:
                yield slot
            finally:
                if slot.cancel():
                    await asyncio.wait([slot])

    async def _enter(self, held: AsyncExitStack, alone: bool) -> None:
        async with self._door:
            for _ in range(self.count if alone else 1):
                await held.enter_async_context(self._free)
