"""Runs jobs at the same time, each after those that it waits for."""

import asyncio
import os
from collections import defaultdict
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar

from .plan import Job
from .receipt import Key

T = TypeVar("T")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Slots:
    """Bounds the scenarios that play at once. One more may open its sandbox meanwhile, so that no core waits."""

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
        """Room for a sandbox, and a place in the queue to play. Turns come in the order of asking."""
        async with self._sandboxes, AsyncExitStack() as held:
            turn = asyncio.create_task(self._enter(held, alone))
            try:
                yield turn
            finally:
                if turn.cancel():
                    await asyncio.wait([turn])

    async def _enter(self, held: AsyncExitStack, alone: bool) -> None:
        async with self._door:
            for _ in range(self.count if alone else 1):
                await held.enter_async_context(self._free)


async def schedule(jobs: Sequence[Job], workers: int, work: Callable[[Job], Awaitable[None]]) -> None:
    """Earlier jobs go first. A job does not wait for one that is not among `jobs`."""
    keys = {job.key for job in jobs}
    waiting = [sum(key in keys for key in job.after) for job in jobs]
    followers: defaultdict[Key, list[int]] = defaultdict(list)
    ready: asyncio.PriorityQueue[int] = asyncio.PriorityQueue()
    for index, job in enumerate(jobs):
        for key in job.after:
            followers[key].append(index)
        if not waiting[index]:
            ready.put_nowait(index)
    unclaimed = len(jobs)

    async def worker() -> None:
        nonlocal unclaimed
        while unclaimed:
            unclaimed -= 1
            job = jobs[await ready.get()]
            await work(job)
            for index in followers.pop(job.key, ()):
                waiting[index] -= 1
                if not waiting[index]:
                    ready.put_nowait(index)

    await together(worker() for _ in range(min(workers, len(jobs))))


async def together(work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Runs all at once. The first failure cancels the rest, and is raised as itself once they have ended."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(one) for one in work]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]
