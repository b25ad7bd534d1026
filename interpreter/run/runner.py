"""A whole run: finds the harnesses, the models and a sandbox, runs every job, and writes the run folder."""

import asyncio
import platform
from collections.abc import AsyncGenerator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from ...common.errors import UsageError
from ...common.generic import ignore
from ...common.text import quoted
from ...common.version import VERSION
from ...dsl.discovery import BUNDLED
from ...dsl.model import Scenario, is_task
from ...records.evidence import Exchange
from ...records.receipt import Key, Receipt, Result
from ...records.run_folder import Expected, RunFolder, RunInfo
from ...records.spending import Charge
from ...sandbox import Backend, SandboxError, choose_backend
from .digests import harness_record, scenario_record
from .endpoints import open_endpoints
from .executor import Executor, LocalExecutor, unplayed_result
from .failed import failed_jobs
from .left_out import secrets_notice
from .listings import listings_of
from .options import Options
from .order import longest_first
from .plan import Job, meant_jobs, plan, shard, with_gates
from .resume import earlier_charges, require_same_endpoint, reusable_results
from .schedule import schedule
from .warnings import with_warnings


@dataclass(frozen=True, slots=True)
class RunEvents:
    notice: Callable[[str], None] = ignore
    started: Callable[[Key], None] = ignore
    finished: Callable[[Result], None] = ignore
    """It may raise StopRun."""
    trace: Callable[[Key, str, Exchange, bool], None] = ignore
    """Gets the play's name and a request, when that arrives (False) and when it is over (True)."""


class StopRun(Exception):
    """Ends a run early. The jobs under way are given up, and what has ended is stored."""


class Runner:
    def __init__(self, scenarios: Sequence[Scenario], options: Options) -> None:
        """Raises LoadError or UsageError. Nothing runs until `run`."""
        self.scenarios, self.options = scenarios, options
        self.harnesses = options.open_harnesses()
        self.models = open_endpoints(options)
        if self.models and not any(map(is_task, scenarios)):
            raise UsageError("--model is for tasks, which end in a `score` step, and none is selected")
        jobs = plan(scenarios, list(self.harnesses), list(self.models), options.repeat)
        jobs = meant_jobs(jobs, {label: harness.profile.names for label, harness in self.harnesses.items()})
        planned = {id(job.scenario) for job in jobs}
        self._for_others = [scenario for scenario in scenarios if id(scenario) not in planned]
        if self._for_others and not jobs:
            raise UsageError(f"every selected scenario is for another harness; give -H with {self._other_names()}")
        if options.failed:
            jobs = failed_jobs(jobs, RunFolder.latest())
            again = {id(job.scenario) for job in jobs}
            self.scenarios = [scenario for scenario in scenarios if id(scenario) in again]
        self.jobs = shard(jobs, *options.shard) if options.shard else jobs
        self.baseline: Expected | None = None
        """Set it before `run`, to have it stored for the run's reports."""
        self.folder: RunFolder | None = None
        self._results: dict[Key, Result] = {}

    def _other_names(self) -> str:
        return " or ".join(sorted({quoted(name) for scenario in self._for_others for name in scenario.harnesses}))

    @property
    def results(self) -> list[Result]:
        """The results of the jobs that have ended, in the plan's order."""
        return [self._results[job.key] for job in self.jobs if job.key in self._results]

    async def run(self, events: RunEvents | None = None) -> list[Result]:
        """Runs every job and returns the results.

        Raises SandboxError, StoreError or UsageError if it cannot run or store.
        """
        events = events or RunEvents()
        async with self._opened(events) as (executor, folder):
            left = [job for job in self.jobs if job.key not in self._results]
            left = left if self.options.concurrency else longest_first(left)
            await schedule(left, executor.capacity, lambda job: self._run_and_store(job, executor, folder, events))
        return self.results

    @asynccontextmanager
    async def on_demand(self, events: RunEvents) -> AsyncGenerator[Callable[[Job], Coroutine[Any, Any, Receipt]]]:
        """Yields a function that runs one job, after its gates. The stored run holds just the jobs that were run."""
        async with self._opened(events) as (executor, folder):

            async def receipt_of(job: Job) -> Receipt:
                for needed in with_gates(self.jobs, [job.key]):
                    if needed.key not in self._results:
                        await self._run_and_store(needed, executor, folder, events)
                return folder.outline(job.key)

            yield receipt_of
            folder.begin(replace(folder.info(), planned=len(self._results)))

    @asynccontextmanager
    async def _opened(self, events: RunEvents) -> AsyncGenerator[tuple[Executor, RunFolder]]:
        options = self.options
        if self.models and not all(map(is_task, self.scenarios)):
            events.notice("scenarios with no `score` step play their scripts; only tasks go to the live model")
        if self._for_others:
            events.notice(f"not planned, being for {self._other_names()}: {len(self._for_others)} of the scenarios")
        async with self._executor(events) as executor:
            sent = bool(options.cluster)
            for line in secrets_notice(self.harnesses.values(), self.scenarios, executor.sandbox, sent=sent):
                events.notice(line)
            folder = RunFolder.latest() if options.resume and not options.out else RunFolder.create(options.out)
            with folder.claimed():
                self._begin(folder, self._info(executor), events)
                yield executor, folder

    @asynccontextmanager
    async def _executor(self, events: RunEvents) -> AsyncGenerator[Executor]:
        if self.options.cluster:
            from .cluster.client import connect

            async with connect(self.scenarios, self.harnesses, self.models, self.options, events.notice) as cluster:
                yield cluster
        else:
            backend = await self.backend(events)
            executor = LocalExecutor(backend, self.harnesses, self.models, self.options, trace=events.trace)
            executor.prepare()
            yield executor

    async def backend(self, events: RunEvents) -> Backend:
        try:
            return await choose_backend(self.options.sandbox, self.options.image)
        except SandboxError:
            bundled = all(scenario.pack.folder.resolve().is_relative_to(BUNDLED) for scenario in self.scenarios)
            own = all(harness.bundled_reference for harness in self.harnesses.values())
            if self.options.sandbox != "auto" or self.models or not (bundled and own):
                raise
        events.notice("no sandbox starts here, so bench's own pack and harness run unisolated; see `bench doctor`")
        return await choose_backend("none")

    def _begin(self, folder: RunFolder, info: RunInfo, events: RunEvents) -> None:
        if folder.begun and not self.options.resume:
            raise UsageError(f"{folder.path} already holds a run; name another folder, or add --resume")
        if not folder.begun and any(folder.receipt_files()):
            raise UsageError(f"{folder.path} holds receipts but no run.json; name another folder")
        if not folder.begun and self.options.resume:
            events.notice(f"{folder.path} holds no run to resume, so a new one starts there")
        charges: list[Charge] = []
        if folder.begun:
            then = folder.info()
            self._results = reusable_results(folder, then, info, self.jobs, events.notice)
            if self.models:
                charges = earlier_charges(folder)
                require_same_endpoint(folder, then, info, self._results, charges)
                for model in self.models.values():
                    model.require_same_price(charges)
            sandboxes = dict.fromkeys([*then.sandbox.split(" and "), info.sandbox])
            info = replace(info, started=then.started, sandbox=" and ".join(sandboxes))
            events.notice(f"resuming {folder.path}: {len(self._results)} of {len(self.jobs)} results stand")
            for result in self.results:
                events.finished(result)
        folder.begin(info)
        for budget in {model.budget for model in self.models.values()}:
            budget.keep_in(folder.path, charges)
        self.folder = folder

    async def _run_and_store(self, job: Job, executor: Executor, folder: RunFolder, events: RunEvents) -> None:
        events.started(job.key)
        key = job.key
        if refusal := key.model and self.models[key.model].budget.refusal():
            receipt = Receipt(unplayed_result(job, self.harnesses[key.harness], self.options, refusal))
        else:
            receipt = await executor.execute(job, [self._results[gate] for gate in job.after], folder.path)
        receipt = with_warnings(receipt, job.scenario)
        await asyncio.to_thread(folder.write, receipt)  # Unlike `in_thread`, this finishes even after Ctrl+C.
        self._results[key] = receipt.result
        events.finished(receipt.result)

    def _info(self, executor: Executor) -> RunInfo:
        records = {label: harness_record(harness) for label, harness in self.harnesses.items()}
        return RunInfo(
            started=datetime.now(UTC).isoformat(timespec="seconds"),
            options=self.options.stored(),
            versions={"bench": VERSION, "python": platform.python_version(), "system": platform.system()},
            sandbox=executor.sandbox,
            harnesses=records,
            scenarios=tuple(map(scenario_record, self.scenarios)),
            planned=len(self.jobs),
            listings=listings_of(self.harnesses, records, self.scenarios),
            baseline=self.baseline,
        )
