"""Runs jobs at the same time, each after those that it waits for."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence

from ...common.concurrency import together
from ...records.receipt import Key
from .plan import Job


async def schedule(jobs: Sequence[Job], workers: int, work: Callable[[Job], Awaitable[None]]) -> None:
    """Calls `work` on each job, earlier jobs first. A job does not wait for one that is not among `jobs`."""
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
