"""Where jobs are judged: on this machine, or on a cluster whose workers each have a venue like this one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from ..gateway import check_upstream
from ..harnesses.harness import Harness
from ..harnesses.launch import HarnessError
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
    unusable: dict[tuple[str, str | None], str] = field(default_factory=dict[tuple[str, str | None], str])
    """Why a harness (with None), or a model on a harness, cannot be used."""

    def __post_init__(self) -> None:
        self.sandbox: str = self.backend.name
        self._slots = Slots(self.options.concurrency or usable_cores())
        # A live task is not taken ahead: the budget may be spent by the time that its turn comes.
        self.capacity = self._slots.count + (not self.models)

    async def prepare(self) -> None:
        """Finds each harness, and tries each model's endpoint once for each protocol."""
        answers: dict[tuple[str, str], str | None] = {}
        for label, harness in self.harnesses.items():
            try:
                harness.prepare()
                harness.digest()
            except HarnessError as problem:
                self.unusable[label, None] = str(problem)
                continue
            for name, model in self.models.items():
                if (name, harness.protocol) not in answers:
                    answers[name, harness.protocol] = await check_upstream(model.upstream, harness.protocol)
                if problem := answers[name, harness.protocol]:
                    self.unusable[label, name] = f"{name} cannot be used over {harness.protocol}: {problem}"

    async def receipt(self, job: Job, gates: Sequence[Result], run_folder: Path) -> Receipt:
        key, harness = job.key, self.harnesses[job.key.harness]
        if problem := self.unusable.get((key.harness, None)) or self.unusable.get((key.harness, key.model)):
            return unplayed(job, harness, self.options, problem)
        judge = Judge(self.backend, self._slots, self.options, self.models, run_folder if self.options.keep else None)
        return await judge.receipt(job, harness, gates)


def unplayed(job: Job, harness: Harness, options: Options, problem: str) -> Receipt:
    return Receipt(replace(blank_result(job, harness, options), verdict="error", reason=problem))
