"""A run on a cluster ends when its jobs have."""

import asyncio
from contextlib import suppress

from bench.interpreter.run.cluster import client


async def test_a_watcher_that_misses_its_cancellation_is_still_stopped(monkeypatch):
    monkeypatch.setattr(client, "_POLL", 0)
    started = asyncio.Event()

    async def watch():
        started.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        await asyncio.Event().wait()

    watcher = asyncio.create_task(watch())
    await started.wait()
    await client._stop([watcher])
    assert watcher.cancelled()
