"""Executes jobs on this machine. On a cluster, each worker has a LocalExecutor too."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol

from ...common.concurrency import usable_cores
from ...common.generic import ignore
from ...common.protocols import Protocol as Wire
from ...harnesses.harness import Harness
from ...harnesses.launch import HarnessError
from ...records.evidence import Exchange
from ...records.receipt import Key, Receipt, Result
from ...records.run_folder import key_path
from ...sandbox import Backend
from ..job import run_job
from ..model.endpoint import Endpoint
from ..play.slots import Slots
from ..play.spec import JobSpec
from .options import Options
from .plan import Job


class Executor(Protocol):
    sandbox: str
    """The back end's name."""
    capacity: int
    """How many jobs to have under way."""

    async def execute(self, job: Job, gates: Sequence[Result], run_folder: Path) -> Receipt: ...


@dataclass
class LocalExecutor:
    backend: Backend
    harnesses: Mapping[str, Harness]
    models: Mapping[str, Endpoint]
    options: Options
    unusable: dict[str, str] = field(default_factory=dict[str, str])
    """Why a harness cannot be used, by its label."""
    checked: dict[tuple[str, Wire], str | None] = field(default_factory=dict[tuple[str, Wire], str | None])
    """Each model and protocol that has been tried, with its problem if it has one."""
    trace: Callable[[Key, str, Exchange, bool], None] = ignore

    def __post_init__(self) -> None:
        self.sandbox: str = self.backend.name
        # A live attempt keeps its slot while it waits for the model, or the endpoint would get too many at once.
        fixed = self.options.concurrency or self.models
        self._slots = Slots(self.options.concurrency or usable_cores()) if fixed else Slots.for_cores()
        self._checking = asyncio.Lock()
        # Start one scripted job early, but never a live one: the budget may be spent by the time that it gets a slot.
        self.capacity = self._slots.most + (not self.models)

    def prepare(self) -> None:
        """Prepares each harness, and notes why one cannot be used."""
        for label, harness in self.harnesses.items():
            try:
                harness.prepare()
                harness.digest()
            except HarnessError as problem:
                self.unusable[label] = str(problem)

    async def _endpoint_problem(self, model: str, protocol: Wire) -> str | None:
        """Tries the endpoint once, just before its first task.

        Any sooner, and the request could not be charged to the run.
        """
        async with self._checking:
            if (model, protocol) not in self.checked:
                self.checked[model, protocol] = await self.models[model].check(protocol)
        problem = self.checked[model, protocol]
        return problem and f"{model} cannot be used over {protocol}: {problem}"

    async def execute(self, job: Job, gates: Sequence[Result], run_folder: Path) -> Receipt:
        key, harness = job.key, self.harnesses[job.key.harness]
        problem = self.unusable.get(key.harness)
        if key.model and not problem:
            problem = await self._endpoint_problem(key.model, harness.protocol)
        if problem:
            return Receipt(unplayed_result(job, harness, self.options, problem))
        spec = JobSpec(
            scenario=job.scenario,
            harness=harness,
            backend=self.backend,
            slots=self._slots,
            timeout=self.options.timeout,
            live=self.models[key.model] if key.model else None,
            keep=(run_folder, "kept" / key_path(key)) if self.options.keep else None,
            trace=partial(self.trace, key),
        )
        return await run_job(spec, gates, unplayed_result(job, harness, self.options))


def unplayed_result(job: Job, harness: Harness, options: Options, problem: str | None = None) -> Result:
    """All that is known of a result before its job runs. It is an `error` until a play says otherwise."""
    scenario = job.scenario
    return Result(
        key=job.key,
        family=scenario.family,
        role=scenario.role,
        verdict="error",
        reason=problem,
        harness_version=harness.version,
        span=scenario.span,
        summary=scenario.summary,
        description=scenario.description,
        source=scenario.source,
        tags=scenario.tags,
        difficulty=scenario.difficulty,
        rerun=options.rerun(scenario, harness.reference, job.key.model),
    )
