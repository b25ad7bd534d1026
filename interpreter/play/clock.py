"""A play's time limits: one for the whole play, and one for each session whose `stimulus` has a `timeout`."""

import asyncio

from ...common.concurrency import now


class Clock:
    def __init__(self, limit: float, is_default: bool) -> None:
        """A default limit grows by each session's own, so that it never cuts such a session short."""
        self.limit = limit
        """The limit that will be passed first, in seconds."""
        self.timeout = asyncio.timeout(None)
        self._play_limit, self._is_default = limit, is_default
        self._began: float | None = None

    def start_session(self, own_limit: float | None) -> None:
        """The play's time runs from its first session."""
        self._began = self._began or now()
        if own_limit and self._is_default:
            self._play_limit += own_limit
        ends = [(self._began + self._play_limit, self._play_limit)]
        if own_limit:
            ends.append((now() + own_limit, own_limit))
        end, self.limit = min(ends)
        self.timeout.reschedule(end)
