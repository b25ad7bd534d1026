"""Tells whether other programs kept the harness from the cores, so that a time limit is not held against it."""

import asyncio
from typing import Literal

from ...common.concurrency import usable_cores
from ...sandbox import Process

Crowding = Literal["none", "slowed", "starved"]

SLOWED, STARVED = 0.1, 0.25
"""The share of its time that a harness must have waited for a core to count as slowed, or as starved."""
LEAST_WAIT = 1.0
"""Seconds. Any machine may keep a harness waiting for less than this."""
SAMPLE = 0.25


async def crowding(process: Process, lifetime: float) -> Crowding:
    """Says how much other programs held the harness up.

    `starved` means that it has waited long for a core and is still waiting. A harness that hangs does not wait for one.
    """
    ran, waited = await process.cpu_times()
    if waited < SLOWED * lifetime:
        return "none"
    await asyncio.sleep(SAMPLE)
    ran_now, waited_now = await process.cpu_times()
    # A harness that fills the cores by itself also makes its own threads wait.
    fills_the_cores = ran_now - ran >= (1 - STARVED) * SAMPLE * usable_cores()
    still_waits = waited_now - waited >= STARVED * SAMPLE
    waited_long = waited >= max(STARVED * lifetime, LEAST_WAIT)
    return "starved" if waited_long and still_waits and not fills_the_cores else "slowed"
