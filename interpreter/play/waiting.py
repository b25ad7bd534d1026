"""Notices when a play's harness is only waiting, so that another play can have its core."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import asynccontextmanager, suppress

from ...sandbox import SandboxError, SandboxLost
from ..sessions import Session
from .slots import Slot, Slots

SAMPLE = 0.2
"""Seconds between two looks at the harness."""
WORKING = 0.25
"""The share of that time for which a harness must have used a core, or asked for one, to count as working."""


@asynccontextmanager
async def watching_for_waits(slots: Slots, slot: Slot, sessions: Sequence[Session]) -> AsyncGenerator[None]:
    """Keeps the slot's `waiting` up to date. `sessions` grows as the play goes on."""
    watcher = asyncio.create_task(_watch(slots, slot, sessions))
    try:
        yield
    finally:
        watcher.cancel()
        slots.mark(slot, waiting=False)


async def _watch(slots: Slots, slot: Slot, sessions: Sequence[Session]) -> None:
    before: dict[Session, float] = {}
    with suppress(SandboxLost, SandboxError):  # The play itself reports these.
        while slots.most > slots.count:
            await asyncio.sleep(SAMPLE)
            if not sessions or (session := sessions[-1]).exited:
                slots.mark(slot, waiting=False)
                continue
            wanted = sum(await session.process.cpu_times())
            # A kernel that keeps no such times gives 0, which must not read as waiting.
            slots.mark(slot, waiting=0 < wanted < before.get(session, 0.0) + WORKING * SAMPLE and session in before)
            before[session] = wanted
