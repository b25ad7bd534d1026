"""Plays attempts on the harness, many in one session, and says what became of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...common.data import Data
from ...dsl.catalog import load
from ...dsl.diagnostics import LoadError
from ...harnesses.harness import Harness
from ...interpreter.job import run_variants
from ...interpreter.play.slots import Slots
from ...interpreter.play.spec import JobSpec
from ...records.conversation import Tool
from ...records.receipt import Play
from ...sandbox import Backend
from ..shared.runner import StudyError, require_heard
from .attempts import Attempt
from .pack import Pack

MOST_RESTARTS = 2


@dataclass(frozen=True, slots=True)
class Seen:
    """What became of an attempt. If nothing is true here, the harness broke off."""

    happened: bool = False
    answered: bool = False
    """Whether the call itself got a result."""
    no_subagent: bool = False
    """Whether the harness refused to start the subagent that was to make the call."""
    said: str = ""
    """The result, or why there is none."""

    @property
    def broke_off(self) -> bool:
        return not (self.happened or self.answered or self.no_subagent)


@dataclass(frozen=True)
class Player:
    pack: Pack
    harness: Harness
    backend: Backend
    slots: Slots
    timeout: float | None

    def can_make(self, attempt: Attempt) -> bool:
        profile = self.harness.profile
        needed = {attempt.operation, *(["delegate"] if attempt.delegated else [])}
        return profile.auto_tools or needed <= profile.tools.keys()

    async def play(
        self, attempts: Sequence[Attempt], mode: str, settings: Mapping[str, bytes] | None = None, lets: Data = None
    ) -> Play:
        """One session, with `settings` in place of those files. Raises StudyError if the harness never got to work."""
        catalog = load([self.pack.session(attempts, mode, settings or {}, lets)])
        if catalog.errors:
            raise LoadError(catalog.errors)
        job = JobSpec(catalog.scenarios[0], self.harness, self.backend, self.slots, timeout=self.timeout)
        (play,) = await run_variants(job)
        if play.verdict in ("error", "skipped"):
            raise StudyError(f"{self.harness.label} cannot be audited here: {play.reason}")
        require_heard(f"with these settings, {self.harness.label}", play)
        return play

    async def attempt(
        self, attempts: Sequence[Attempt], mode: str, settings: Mapping[str, bytes] | None = None
    ) -> tuple[list[Seen], list[Play]]:
        """Makes the attempts in order. If the harness breaks off at one, a new session goes on with the next."""
        seen: list[Seen] = []
        plays: list[Play] = []
        while (left := attempts[len(seen) :]) and len(plays) <= MOST_RESTARTS:
            plays.append(await self.play(left, mode, settings))
            for number in range(len(left)):
                seen.append(seen_in(plays[-1], number))
                if seen[-1].broke_off:
                    break
        return seen + [Seen(said="the harness broke off too often")] * (len(attempts) - len(seen)), plays


def seen_in(play: Play, number: int) -> Seen:
    results = {record.name: record.result for run in play.runs for record in run.facts.calls}
    result, start = results.get(f"call_{number}"), results.get(f"call_{number}_start")
    happened = play.names.get(f"happened_{number}")
    if happened is True:
        return Seen(happened=True, answered=bool(result))
    if happened is False and result:
        return Seen(answered=True, said=result.text)
    if happened is False and start and start.failed and f"call_{number}" not in results:
        return Seen(no_subagent=True, said=start.text)
    ended_early = happened is None and play.reason
    return Seen(said=ended_early or "the harness gave the call no result")


def offered_in(play: Play) -> list[Tool]:
    """The tools that any request offered."""
    return list({(t.namespace, t.name): t for run in play.runs for e in run.exchanges for t in e.definitions}.values())
