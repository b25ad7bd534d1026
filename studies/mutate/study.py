"""Runs the cases on the unchanged harness. Then, for each mutant, runs the cases that must catch it."""

import asyncio
import copy
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...common.concurrency import together, usable_cores
from ...common.errors import UsageError
from ...dsl.diagnostics import LoadError
from ...dsl.model import Scenario
from ...harnesses.errors import HarnessError
from ...harnesses.harness import Harness
from ...harnesses.host_commands import run_on_host
from ...harnesses.roots import working_copy
from ...interpreter.run.executor import LocalExecutor
from ...interpreter.run.left_out import secrets_notice
from ...interpreter.run.options import Options
from ...interpreter.run.plan import Job, Selection, plan, select
from ...interpreter.run.runner import RunEvents, Runner
from ...interpreter.run.schedule import schedule
from ...records.receipt import Key, Result
from .mutants import Mutant


@dataclass(frozen=True)
class Finding:
    mutant: Mutant
    results: tuple[Result, ...]
    """The results of its `caught_by` cases."""

    @property
    def caught(self) -> bool:
        return all(result.verdict == "fail" for result in self.results)

    @property
    def broken(self) -> bool:
        """Whether an error kept a case from showing anything."""
        return any(result.verdict == "error" for result in self.results)


class MutationStudy:
    def __init__(self, pack: Sequence[Scenario], mutants: Sequence[Mutant], options: Options) -> None:
        self._pack, self._mutants, self._options = pack, mutants, options
        self._runner = Runner(self._with_gates([case for mutant in mutants for case in mutant.caught_by]), options)
        (self._harness,) = self._runner.harnesses.values()
        self.unsound: list[Result] = []
        """The results that do not pass on the unchanged harness. Their failing on a mutant would prove nothing."""

    def _with_gates(self, cases: Sequence[str]) -> list[Scenario]:
        return select(self._pack, (), Selection(ids=tuple(cases)))

    async def run(self, events: RunEvents, found: Callable[[Finding], None]) -> list[Finding]:
        """Tries each mutant.

        Raises LoadError if an edit does not fit, and HarnessError if the harness cannot be built.
        """
        self._harness.prepare()
        root = self._harness.root
        if root is None:
            raise UsageError(f"{self._harness.name} has no source to edit; give its folder with --harness-root")
        if misfits := [misfit for mutant in self._mutants for misfit in mutant.misfits(root)]:
            raise LoadError(misfits)
        self._workers = self._options.concurrency or usable_cores()
        backend = await self._runner.backend(events)
        for line in secrets_notice([self._harness], self._runner.scenarios, backend.name):
            events.notice(line)
        self._copies: dict[str, Harness] = {}
        self._executor = LocalExecutor(backend, self._copies, {}, self._options)
        results = await self._play(self._runner.scenarios, self._harness)
        self.unsound = [result for result in results if result.verdict != "pass"]
        if self.unsound:
            return []
        findings: dict[str, Finding] = {}
        pending = iter(self._mutants)

        async def worker() -> None:
            for mutant in pending:
                findings[mutant.id] = await self._try(mutant, root)
                found(findings[mutant.id])

        await together(worker() for _ in range(self._workers))
        return [findings[mutant.id] for mutant in self._mutants]

    async def _try(self, mutant: Mutant, root: Path) -> Finding:
        with tempfile.TemporaryDirectory(prefix="bench-mutant-") as scratch:
            mutated = copy.copy(self._harness)
            mutated.root = Path(scratch, root.name).resolve()
            copying = asyncio.ensure_future(asyncio.to_thread(self._make, mutant, root, mutated.root))
            try:
                await asyncio.shield(copying)
            finally:
                # The folder can only be removed once nothing writes to it.
                await asyncio.wait([copying])
            results = await self._play(self._with_gates(mutant.caught_by), mutated)
        return Finding(mutant, tuple(result for result in results if result.key.id in mutant.caught_by))

    def _make(self, mutant: Mutant, root: Path, private: Path) -> None:
        try:
            with working_copy(root, private, (".git", ".bench"), self._harness.mounts):
                mutant.edit(private)
                if mutant.replacements and (build := self._harness.build_command):
                    run_on_host(build, private, f"building the mutant {mutant.id}")
        except shutil.Error as error:
            raise HarnessError(f"cannot copy {root}: {error.args[0][0][2]}") from None
        mutant.delete(private)

    async def _play(self, scenarios: Sequence[Scenario], harness: Harness) -> list[Result]:
        results: dict[Key, Result] = {}
        self._copies[str(harness.root)] = harness
        jobs = plan(scenarios, [str(harness.root)])

        async def work(job: Job) -> None:
            gates = [results[gate] for gate in job.after]
            results[job.key] = (await self._executor.execute(job, gates, Path())).result

        await schedule(jobs, self._workers, work)
        return [results[job.key] for job in jobs]


def never_failed(pack: Sequence[Scenario], findings: Sequence[Finding]) -> list[str]:
    """The cases that no mutant made fail."""
    failed = {result.key.id for finding in findings for result in finding.results if result.verdict == "fail"}
    return [scenario.id for scenario in pack if scenario.role == "case" and scenario.id not in failed]
