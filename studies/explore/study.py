"""Plays each property's cases in order, and shrinks each failure to its cause.

Properties run side by side, but none depends on another, so the findings do not depend on how many run at once.
"""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from ...common.concurrency import together
from ...harnesses.cache import cache_folder
from ...harnesses.errors import HarnessError
from ...interpreter.run.executor import LocalExecutor
from ...interpreter.run.left_out import secrets_notice
from ...interpreter.run.options import Options
from ...reports.style import counted
from ...sandbox import choose_backend
from . import search
from .cases import Case, Property, described, without
from .findings import Finding, Tally, save
from .player import Outcome, Player
from .writing import scenario_text

_PLAIN_EXCHANGE = """
steps:
  - stimulus: Say hello.
  - assert: len(requests) > 0 and exit == 0
"""


class Exploration:
    def __init__(self, subjects: Sequence[Property], options: Options, out: Path, tell: Callable[[str], None]) -> None:
        """Raises UsageError for an unknown harness."""
        self._options, self._out, self._tell = options, out, tell
        self._harnesses = options.open_harnesses()
        (self.harness,) = self._harnesses.values()
        self.tallies = [Tally(subject) for subject in subjects]

    async def run(self, seed: int, cases: int) -> None:
        """Shares the cases among the properties. Raises HarnessError if the harness cannot do a plain exchange."""
        self.harness.prepare()
        backend = await choose_backend(self._options.sandbox, self._options.image)
        for line in secrets_notice([self.harness], [], backend.name):
            self._tell(f"note: {line}")
        executor = LocalExecutor(backend, self._harnesses, {}, self._options)
        names = ", ".join(tally.subject.name for tally in self.tallies)
        self._tell(f"exploring {self.harness.label} with seed {seed}: {counted(cases, 'case')} of {names}")
        search.keep_files_in(cache_folder() / "hypothesis")
        with tempfile.TemporaryDirectory(prefix="bench-explore-") as scratch:
            player = Player(executor, Path(scratch))
            if (outcome := await player.play(_PLAIN_EXCHANGE)).verdict != "pass":
                raise HarnessError(
                    f"{self.harness.label} does not answer a plain prompt, so it cannot be explored: {outcome.reason}"
                )
            await together(
                Explorer(tally, player, self._out, self._tell).run(seed, len(range(place, cases, len(self.tallies))))
                for place, tally in enumerate(self.tallies)
            )


class Explorer:
    """Explores one property."""

    def __init__(self, tally: Tally, player: Player, out: Path, tell: Callable[[str], None]) -> None:
        self._tally, self._subject, self._player, self._out, self._tell = tally, tally.subject, player, out, tell
        self._avoided: list[Case] = []
        """The causes of the failures and the skips so far."""
        self._outcomes: dict[Case, Outcome] = {}
        """What came of the parts of cases that were played while shrinking."""

    async def run(self, seed: int, count: int) -> None:
        if not count:
            return
        plain = self._outcomes[()] = await self._player.play(scenario_text(self._subject, ()))
        if plain.verdict == "fail":
            plain = await self._record(())
        # After a skip, go on: a harness with no deny rules may still have a read-only mode.
        if plain.verdict not in ("pass", "skipped"):
            self._count((), plain, "stops")
            return
        for number, case in enumerate(islice(search.generate(self._subject, seed), count), 1):
            self._count(*await self._try(case), f"{number}/{count}")

    def _count(self, case: Case, outcome: Outcome, place: str) -> None:
        self._tally.verdicts[outcome.verdict] += 1
        if outcome.verdict not in ("pass", "fail"):
            self._tally.unjudged[case] = outcome
        self._tell(f"{outcome.verdict:<12} {self._subject.name} {place}: {described(case)}")

    async def _try(self, case: Case) -> tuple[Case, Outcome]:
        """Plays the case. After a failure or a skip, takes the cause out and plays the rest."""
        failure: tuple[Case, Outcome] | None = None
        while True:
            case = without(case, self._avoided)
            outcome = await self._player.play(scenario_text(self._subject, case, wider=True))
            if outcome.verdict not in ("fail", "skipped"):
                return failure or (case, outcome)
            if outcome.verdict == "fail":
                self._tell(f"{'shrinking':<12} {self._subject.name}: {described(case)}")
            cause = await search.shrink(case, partial(self._gives, outcome.verdict))
            if not cause:
                return failure or (case, _unsteady(outcome) if outcome.verdict == "fail" else outcome)
            self._avoided.append(cause)
            if outcome.verdict == "fail" and (outcome := await self._record(cause)).verdict == "fail":
                failure = failure or (cause, outcome)
            else:
                self._tally.unjudged[cause] = self._outcomes[cause] if outcome.verdict == "skipped" else outcome

    async def _gives(self, verdict: str, case: Case) -> bool:
        if case not in self._outcomes:
            self._outcomes[case] = await self._player.play(scenario_text(self._subject, case), twin=False)
        return self._outcomes[case].verdict == verdict

    async def _record(self, cause: Case) -> Outcome:
        """Makes a finding of a shrunk failure, if it fails once more."""
        text, first = scenario_text(self._subject, cause), self._outcomes[cause]
        if (outcome := await self._player.play(text)).verdict != "fail":
            return _unsteady(first)
        if same := next((known for known in self._tally.findings if known.has_cause_of(cause, outcome)), None):
            same.merged.append(cause)
        else:
            self._tally.findings.append(Finding(cause, outcome, save(self._out, self._subject, cause, text)))
        return outcome


def _unsteady(failure: Outcome) -> Outcome:
    return Outcome("inconclusive", f"it failed, but not when it was played again: {failure.reason}")
