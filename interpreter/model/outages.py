"""Follows the requests that went to a live endpoint, to tell whether it is to blame for how an attempt ended."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ...common.concurrency import now

MOST_REFUSALS = 150
"""How many refusals in a row end a play. Some harnesses would retry for ever."""
_SHORTEST_SILENCE = 0.5
"""Seconds. A harness that hangs up sooner has not waited for an answer."""
_MOST_WASTE = 0.1
"""If a play times out and the endpoint wasted more than this share of its time, the endpoint is blamed."""


@dataclass
class Trip:
    """One request, from going out until its reply has ended."""

    run: int
    main: bool
    began: float = field(default_factory=now)
    heard: float | None = None
    """When the last piece of the reply came."""
    ended: float | None = None
    whole: bool = False
    problem: str | None = None
    """The endpoint's failure."""

    @property
    def silence(self) -> float:
        """For how many seconds nothing has come, or had come when the harness gave up."""
        return 0.0 if self.whole else (self.ended or now()) - (self.heard or self.began)

    @property
    def served(self) -> bool:
        return not self.problem and (self.whole or self.heard is not None)


class Outages:
    def __init__(self) -> None:
        self._trips: list[Trip] = []
        self._longest_pause = 0.0
        """The longest silence that the endpoint has ended with more of a reply."""
        self.refused = 0
        self.refused_in_a_row = 0

    def begin(self, run: int, main: bool) -> Trip:
        self._trips.append(Trip(run, main))
        return self._trips[-1]

    def hear(self, trip: Trip) -> None:
        self._longest_pause = max(self._longest_pause, trip.silence)
        trip.heard = now()

    def end(self, trip: Trip, problem: str | None) -> None:
        trip.ended, trip.problem = now(), problem
        self.refused += bool(problem)
        self.refused_in_a_row = self.refused_in_a_row + 1 if problem else 0

    def last_failure(self, failed_runs: Collection[int]) -> str | None:
        """The endpoint failure that a session ended on, if any. Side requests count only in a session that failed."""
        for run in dict.fromkeys(trip.run for trip in self._trips):
            trips = [trip for trip in self._trips if trip.run == run]
            if failure := self._ending([trip for trip in trips if trip.main]):
                return failure
            if run in failed_runs and (failure := self._ending(trips)):
                return failure
        return None

    def waste(self, limit: float) -> str | None:
        """A reason to blame the endpoint, if failed requests and their retries took much of the time limit."""
        trips = [trip for trip in self._trips if trip.main]
        ends = [*(trip.began for trip in trips), now()][1:]
        lost = (trip.ended and not trip.served for trip in trips)
        seconds = sum(end - trip.began for trip, end, failed in zip(trips, ends, lost, strict=True) if failed)
        if seconds > limit * _MOST_WASTE:
            return f"requests that it refused or left unanswered took {seconds:.1f} s of the {limit:g} s"
        return None

    def _ending(self, trips: Sequence[Trip]) -> str | None:
        silence = 0.0
        for trip in reversed(trips):
            if trip.problem:
                return trip.problem
            silence += trip.silence
            if trip.served:
                break
        # Blame only an unusually long silence. When time runs out, a slow model is nearly always in mid-reply.
        if silence > max(_SHORTEST_SILENCE, 2 * self._longest_pause):
            return f"it sent nothing for the last {silence:.1f} s"
        return None
