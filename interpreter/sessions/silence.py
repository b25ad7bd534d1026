"""Tells a harness that is slow from one that has stopped, by whether it uses the processor."""

from ...common.concurrency import now
from ...sandbox import Process

_IDLE_SHARE = 0.05
"""The share of a core that an idle program's timers may use."""
_FIRST_LOOK = 0.2
"""Seconds before the first measurement. Most waits are over by then."""


class Silence:
    def __init__(self, process: Process, limit: float) -> None:
        self._process, self._limit = process, limit
        self._began = now()
        self._used: float | None = None

    def restart(self) -> None:
        self._began, self._used = now(), None

    async def has_lasted(self) -> bool:
        """Whether the harness has hardly run, or waited for a core, for `limit` seconds since the last `restart`."""
        if now() - self._began < (_FIRST_LOOK if self._used is None else self._limit):
            return False
        began = self._began
        used = sum(await self._process.cpu_times())
        if self._began != began:
            return False  # It was restarted meanwhile.
        if self._used is not None and used - self._used < _IDLE_SHARE * (now() - began):
            return True
        self._began, self._used = now(), used
        return False
