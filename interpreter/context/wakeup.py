"""How the parts of one play wake each other, and how any of them ends the play."""

import asyncio
from collections.abc import Callable

from ...common.concurrency import now
from ...dsl.diagnostics import Span
from ...records.verdicts import Verdict


class Stop(Exception):
    """Ends a play with a verdict. Without a `span`, the verdict points at the current step."""

    def __init__(self, verdict: Verdict, reason: str, span: Span | None = None) -> None:
        super().__init__(reason)
        self.verdict: Verdict = verdict
        self.reason = reason
        self.span = span


class Wakeup:
    def __init__(self) -> None:
        self._changed = asyncio.Event()
        self._failure: Exception | None = None

    def wake(self) -> None:
        """Wakes the waiting step, because something changed that it may care about."""
        self._changed.set()

    def fail(self, failure: Exception) -> None:
        """Makes the waiting step raise `failure`. Only the first failure is kept."""
        self._failure = self._failure or failure
        self.wake()

    @property
    def failed(self) -> bool:
        return self._failure is not None

    def raise_failure(self) -> None:
        if self._failure:
            raise self._failure

    async def next(self, at_most: float | None) -> None:
        """Waits for the next `wake`, or for `at_most` seconds."""
        self.raise_failure()
        timer = None if at_most is None else asyncio.get_running_loop().call_later(at_most, self.wake)
        try:
            await self._changed.wait()
        finally:
            self._changed.clear()
            if timer:
                timer.cancel()
        self.raise_failure()

    async def until(self, condition: Callable[[], bool], at_most: float | None = None, poll: float = 1.0) -> bool:
        """Waits for the condition, and says whether it came true in time.

        It is checked at each `wake`, and every `poll` seconds in case the passing of time makes it true.
        """
        end = None if at_most is None else now() + at_most
        self.raise_failure()
        while not condition():
            if end is not None and now() >= end:
                return False
            await self.next(poll if end is None else min(poll, end - now()))
        return True
