"""Halves a range of releases until two neighbours with different verdicts are left.

A release that the cache lacks is installed in a folder of the study's own, which no other run knows. Only such folders
are ever removed. The two releases of the answer are installed in the cache at the end.
"""

import asyncio
import math
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...common.errors import UsageError
from ...dsl.model import Scenario
from ...harnesses.cache import cache_folder, discard
from ...harnesses.errors import HarnessError
from ...harnesses.install import Package
from ...harnesses.registry import published_versions
from ...harnesses.versions import release_order
from ...interpreter.run.options import Options
from ...interpreter.run.plan import prerequisites
from ...interpreter.run.runner import Runner
from ...records.verdicts import Verdict
from ...reports.style import counted, listed
from ...sandbox import choose_backend
from .releases import package_at, releases_between


@dataclass(frozen=True)
class Trial:
    """One run of the scenario on one release."""

    version: str
    verdict: Verdict
    reason: str | None = None
    rerun: tuple[str, ...] = ()

    @property
    def judged(self) -> bool:
        return self.verdict in ("pass", "fail")


@dataclass(frozen=True)
class Answer:
    before: Trial
    after: Trial
    """If its verdict is that of `before`, these are the two ends that the user gave."""
    passed_over: Sequence[Trial] = ()
    """The releases between the two. None of them could be judged."""

    @property
    def found(self) -> bool:
        return self.before.verdict != self.after.verdict


class Bisection:
    def __init__(self, scenarios: Sequence[Scenario], options: Options, tell: Callable[[str], None]) -> None:
        """`scenarios` are one scenario and its gates. `options` names the harness, with no version."""
        gates = {(scenario.pack.name, name) for scenario in scenarios for name in prerequisites(scenario)}
        asked = [scenario for scenario in scenarios if (scenario.pack.name, scenario.id) not in gates]
        if len(asked) > 1:
            raise UsageError(f"bisect takes one scenario; choose with --id among {listed([s.id for s in asked])}")
        (self.scenario,), (self._harness,) = asked, options.harnesses
        self._scenarios, self._options, self._tell = scenarios, options, tell
        self._own: dict[str, Package] = {}
        """The installs in the study's own folder, by version."""

    async def run(self, first: str, last: str) -> Answer:
        """Raises UsageError, SandboxError, or HarnessError if the registry fails or no answer can be trusted."""
        cache_folder().mkdir(parents=True, exist_ok=True)
        # Work inside the cache, since /tmp may be too small for installs, or may not let programs run.
        with tempfile.TemporaryDirectory(prefix="bisect-", dir=cache_folder()) as scratch:
            self._scratch, self._newest = Path(scratch), package_at(self._harness, last)
            try:
                releases = releases_between(self._harness, first, last, self._scratch)
            finally:
                await _notice_interruption()
            await choose_backend(self._options.sandbox, self._options.image)
            self._announce(releases)
            before, after = await self._try_end(first, "--from"), await self._try_end(last, "--to")
            if before.verdict == after.verdict:
                return Answer(before, after)
            answer = await self._narrow(before, releases[1:-1], after)
            for end in (answer.before, answer.after):
                await self._confirm(end)
            for end in (answer.before, answer.after):
                if problem := await self._install(package_at(self._harness, end.version), "for the cache"):
                    self._tell(f"note: {end.version} is not in the cache: {problem}")
            return answer

    def _announce(self, releases: Sequence[str]) -> None:
        halvings = math.ceil(math.log2(len(releases) - 1))
        absent = sum(not package_at(self._harness, end).installed for end in (releases[0], releases[-1]))
        installs = absent + halvings + min(2, absent + halvings)
        self._tell(
            f"{counted(len(releases), 'release')} from {releases[0]} to {releases[-1]}; this takes at most "
            f"{counted(installs, 'install')}, and more only if releases must be passed over"
        )

    async def _try_end(self, version: str, option: str) -> Trial:
        trial = await self._try(version)
        if not trial.judged:
            raise HarnessError(
                f"{option} needs a release that passes or fails, and {version} gives {trial.verdict}: {trial.reason}"
            )
        return trial

    async def _narrow(self, before: Trial, untried: list[str], after: Trial) -> Answer:
        passed_over: list[Trial] = []
        while untried:
            middle = len(untried) // 2
            trial = await self._try(untried[middle])
            if not trial.judged:
                passed_over.append(trial)
                untried = untried[:middle] + untried[middle + 1 :]
            elif trial.verdict == before.verdict:
                before, untried = trial, untried[middle + 1 :]
            else:
                after, untried = trial, untried[:middle]
            for version in self._own.keys() - {before.version, after.version}:
                discard(self._own.pop(version).folder)
        low, high = release_order(before.version), release_order(after.version)
        between = [trial for trial in passed_over if low < release_order(trial.version) < high]
        return Answer(before, after, sorted(between, key=lambda trial: release_order(trial.version)))

    async def _confirm(self, end: Trial) -> None:
        again = await self._try(end.version, " again")
        if again.verdict != end.verdict:
            raise HarnessError(
                f"{end.version} gave {end.verdict} and then {again.verdict}, so there is no answer to trust. "
                f"Make the scenario steady first. It did not pass because: {again.reason or end.reason}"
            )

    async def _try(self, version: str, again: str = "") -> Trial:
        package = self._own.get(version) or package_at(self._harness, version)
        if not package.installed:
            package = replace(package, cache=self._scratch)
            if problem := await self._install(package, "to try it"):
                self._tell(f"{version}: cannot be installed")
                return Trial(version, "error", problem)
            self._own[version] = package
        trial = await self._play(package)
        why = "" if trial.judged else f": {trial.reason}"
        self._tell(f"{version}{again}: {trial.verdict}{why}")
        return trial

    async def _install(self, package: Package, purpose: str) -> str | None:
        """Returns why the release cannot be installed, if it cannot. Raises HarnessError if the registry is down."""
        if package.installed:
            return None
        self._tell(f"installing {package} {purpose}")
        try:
            package.install()
        except HarnessError as problem:
            await _notice_interruption()
            # Do not blame the release for an outage, which would pass over every release that is left.
            published_versions(self._newest, self._scratch)
            return str(problem)
        finally:
            await _notice_interruption()
        return None

    async def _play(self, package: Package) -> Trial:
        with tempfile.TemporaryDirectory(dir=self._scratch) as out:
            options = replace(self._options, harnesses=(f"{self._harness}@{package.version}",), out=Path(out))
            runner = Runner(self._scenarios, options)
            for harness in runner.harnesses.values():
                harness.package = package
            results = await runner.run()
        for result in results:
            if (result.key.pack, result.key.id) == (self.scenario.pack.name, self.scenario.id):
                return Trial(package.version, result.verdict, result.reason, result.rerun)
        raise UsageError(f"{self.scenario.id} is not for {self._harness}; see its `harnesses`")


async def _notice_interruption() -> None:
    """Lets the event loop handle a signal that came while an installer blocked it.

    The signal has killed the installer, which must not be taken for a release that cannot be installed.
    """
    await asyncio.sleep(0.001)
