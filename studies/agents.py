"""A harness with a model, in one role of a study, and the sandboxed runs that it makes.

A failure of bench, a sandbox or an endpoint raises Broken, so that it is never taken for poor work.
"""

import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..dsl.actions import Data, Seed, SeedFile, Stimulus
from ..dsl.diagnostics import Span
from ..dsl.model import ModelStep, Scenario, SendStep, Step, StimulusStep
from ..gateway import check_upstream
from ..harnesses.harness import Harness
from ..harnesses.launch import HarnessError
from ..interpreter.errors import StoreError, UsageError
from ..interpreter.judging import Trial
from ..interpreter.live import Budget, LiveModel, read_prices, upstream
from ..interpreter.options import Options
from ..interpreter.performance import Conditions
from ..interpreter.receipt import Key, Play, Receipt, Result
from ..interpreter.records import dumps
from ..interpreter.scheduling import Slots, usable_cores
from ..interpreter.store import write_whole
from ..sandbox import Backend, Spec, choose_backend
from .composing import NOWHERE, REST, Given, scenario_of, scoped, seeding
from .folders import entries

MOST_BYTES = 512 * 2**20
"""Of a workspace that is kept. Holes count, since the host copies and reads them."""


@dataclass(frozen=True)
class Endpoint:
    name: str
    url: str
    key_env: str | None
    span: Span


@dataclass(frozen=True, eq=False)
class Agent:
    role: str
    harness: Harness
    model: Endpoint | ModelStep

    def __str__(self) -> str:
        return f"{self.harness.label} with {self.model.name if isinstance(self.model, Endpoint) else 'a script'}"

    def cast(self, steps: Iterable[Step], names: Mapping[str, Data]) -> tuple[Step, ...]:
        """The steps with this model in the place of their own turns. A script starts anew at each prompt."""
        cast: list[Step] = []
        for step in steps:
            cast += [] if isinstance(step, ModelStep) else [step]
            prompts = isinstance(step, StimulusStep) or (isinstance(step, SendStep) and step.is_text)
            if prompts and isinstance(self.model, ModelStep):
                cast.append(replace(self.model, uses=scoped(names, self.model.span)))
        return tuple(cast)

    def errand(self, prompt: str, files: Iterable[SeedFile], names: Mapping[str, Data]) -> Scenario:
        """One headless run, in a workspace that holds these files and nothing else."""
        steps = [seeding(Seed(tuple(files))), StimulusStep(Given(Stimulus(prompt)), None, span=NOWHERE), REST]
        return scenario_of(self.role, self.cast(steps, names))


@dataclass(frozen=True)
class Spending:
    requests: int = 0
    """To live models."""
    cost: float | None = 0.0
    """None if some of it is unknown."""

    def __str__(self) -> str:
        cost = "unknown" if self.cost is None else f"{self.cost:.4g}"
        return f"{self.requests:,} requests to live models, cost {cost}"

    @classmethod
    def total(cls, parts: Collection["Spending"]) -> "Spending":
        costs = [part.cost for part in parts if part.cost is not None]
        return cls(sum(part.requests for part in parts), round(sum(costs), 8) if len(costs) == len(parts) else None)


class Broken(Exception):
    """The text is for the user. `spending` is that of the run that broke."""

    def __init__(self, message: str, spending: Spending | None = None) -> None:
        super().__init__(message)
        self.spending = spending or Spending()


@dataclass
class Venue:
    """Where a study's agents run."""

    backend: Backend
    slots: Slots
    options: Options
    budget: Budget
    live: dict[Agent, LiveModel] = field(default_factory=dict[Agent, LiveModel])

    @classmethod
    async def open(cls, agents: Sequence[Agent], options: Options, notice: Callable[[str], None]) -> "Venue":
        """Raises UsageError, SandboxError, or Broken with a line for each harness or model that cannot be used."""
        budget = Budget(options.max_cost)
        live = {a: _live(a.model, options, budget) for a in agents if isinstance(a.model, Endpoint)}
        problems: list[str] = []
        for agent in agents:
            try:
                agent.harness.prepare()
            except HarnessError as problem:
                problems.append(f"the {agent.role}: {problem}")
            if agent in live and (refusal := await check_upstream(live[agent].upstream, agent.harness.protocol)):
                problems.append(f"the {agent.role}'s model cannot be used: {refusal}")
        if problems:
            raise Broken("\n".join(problems))
        backend = await choose_backend(options.sandbox, options.image)
        if backend.name == "none":
            notice("with no sandbox, nothing keeps an agent from reading the checks, or from harming this machine")
        return cls(backend, Slots(options.concurrency or usable_cores()), options, budget, live)

    async def require_unseen(self, agent: Agent, scenarios: Iterable[Scenario], *more: Path) -> None:
        """A harness's root, its mounts and the system's folders are visible, so what judges it must lie elsewhere."""
        if self.backend.name == "none":
            return
        paths = [*more, *(path for s in scenarios for path in (Path(s.span.path), *s.fixtures))]
        async with self.backend.open(Spec(agent.harness.root, False, agent.harness.mounts)) as sandbox:
            for path in dict.fromkeys(form(path) for path in paths for form in (os.path.abspath, os.path.realpath)):
                if (await sandbox.stat(path)).kind != "missing":
                    raise UsageError(
                        f"the {agent.role} could read {path}: move it out of the folders that "
                        f"{agent.harness.label}'s sandbox shows, which are its root, its mounts and the system's"
                    )

    async def play(
        self, agent: Agent, scenario: Scenario, folder: Path, timeout: float | None = None
    ) -> tuple[Play, Spending]:
        """Empties `folder`, then leaves the receipt in it, and the `workspace` unless it was lost or is too big."""
        live = self.live.get(agent)
        if live and (refusal := self.budget.refusal):
            raise Broken(refusal)
        renew(folder)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            conditions = Conditions(scenario, agent.harness, self.backend, timeout, live)
            (play,) = await Trial(conditions, self.slots, (Path(scratch), Path())).plays()
            workspace = Path(scratch, play.kept or "", "workspace")
            if workspace.is_dir() and sum(path.lstat().st_size for _, path in entries(workspace)) <= MOST_BYTES:
                workspace.rename(folder / "workspace")
        play.kept = None
        usage, cost = live.bill([e for run in play.runs for e in run.exchanges]) if live else (None, 0.0)
        key = Key(scenario.pack.name, scenario.id, agent.harness.label, live and live.upstream.model)
        result = Result(key, scenario.family, "case", play.verdict, play.reason, play.duration, play.score, usage, cost)
        write_whole(folder / "receipt.json", dumps(Receipt(result, (play,))))
        spending = Spending((usage or {}).get("requests") or 0, cost)
        if play.verdict == "error":
            raise Broken(f"the {agent.role}: {play.reason}", spending)
        return play, spending


def require_heard(agent: Agent, play: Play) -> None:
    """A harness that never asked its model has done no work to judge."""
    if not any(exchange.kind == "main" for run in play.runs for exchange in run.exchanges):
        said = "".join(run.facts.output.head + run.facts.output.tail for run in play.runs).strip()[-500:]
        raise Broken(f"the {agent.role} never asked its model: {play.reason or said or 'it exited in silence'}")


def renew(folder: Path) -> None:
    try:
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
    except OSError as error:
        raise StoreError(f"cannot write {folder}: {error.strerror}") from None


def _live(model: Endpoint, options: Options, budget: Budget) -> LiveModel:
    prices = read_prices(options.prices) if options.prices else {}
    if options.prices and model.name not in prices:
        raise UsageError(f"{options.prices} has no price for {model.name}")
    if options.max_cost is not None and not options.prices:
        raise UsageError("--max-cost needs --prices FILE")
    try:
        return LiveModel(upstream(model.name, model.url, model.key_env), prices.get(model.name), budget)
    except UsageError as problem:
        # Not a diagnostic, which would print the line, and the line may hold a key.
        raise UsageError(f"{model.span}: {problem}") from None
