"""Where jobs are judged: on this machine, or on a cluster whose workers each have a venue like this one."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from ..harnesses.harness import Harness
from ..harnesses.launch import HarnessError
from ..oracles.conversation import Protocol as Wire
from ..sandbox import Backend
from .judging import Judge, blank_result
from .live import LiveModel
from .options import Options
from .plan import Job
from .receipt import Receipt, Result
from .scheduling import Slots, usable_cores


class Venue(Protocol):
    @property
    def sandbox(self) -> str:
        """The back end's name."""
        ...

    @property
    def capacity(self) -> int:
        """How many jobs to have under way."""
        ...

    async def receipt(self, job: Job, gates: Sequence[Result], run_folder: Path) -> Receipt: ...


@dataclass
class Machine:
    backend: Backend
    harnesses: Mapping[str, Harness]
    models: Mapping[str, LiveModel]
    options: Options
    unusable: dict[str, str] = field(default_factory=dict[str, str])
    """Why a harness cannot be used, by its label."""
    checked: dict[tuple[str, Wire], str | None] = field(default_factory=dict[tuple[str, Wire], str | None])
    """Each model and protocol that has been tried, with its problem if it has one."""

    def __post_init__(self) -> None:
        self.sandbox: str = self.backend.name
        self._slots = Slots(self.options.concurrency or usable_cores())
        self._checking = asyncio.Lock()
        # A live task is not taken ahead: the budget may be spent by the time that its turn comes.
        self.capacity = self._slots.count + (not self.models)

    def prepare(self) -> None:
        """Finds each harness."""
        for label, harness in self.harnesses.items():
            try:
                harness.prepare()
                harness.digest()
            except HarnessError as problem:
                self.unusable[label] = str(problem)

    async def _endpoint_problem(self, model: str, protocol: Wire) -> str | None:
        """Tries the endpoint before its first task, and no sooner: by then the request can be charged to the run."""
        async with self._checking:
            if (model, protocol) not in self.checked:
                self.checked[model, protocol] = await self.models[model].check(protocol)
        problem = self.checked[model, protocol]
        return problem and f"{model} cannot be used over {protocol}: {problem}"

    async def receipt(self, job: Job, gates: Sequence[Result], run_folder: Path) -> Receipt:
        key, harness = job.key, self.harnesses[job.key.harness]
        problem = self.unusable.get(key.harness)
        if key.model and not problem:
            problem = await self._endpoint_problem(key.model, harness.protocol)
        if problem:
            return unplayed(job, harness, self.options, problem)
        judge = Judge(self.backend, self._slots, self.options, self.models, run_folder if self.options.keep else None)
        return await judge.receipt(job, harness, gates)


def unplayed(job: Job, harness: Harness, options: Options, problem: str) -> Receipt:
    return Receipt(replace(blank_result(job, harness, options), verdict="error", reason=problem))
