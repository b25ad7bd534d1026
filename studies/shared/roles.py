"""A harness with a model, in one role of a study. No I/O."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from ...common.data import Data
from ...common.seeds import SeedFile
from ...dsl.actions import Stimulus
from ...dsl.diagnostics import Span
from ...dsl.model import ModelStep, Scenario, SendStep, Step, StimulusStep
from ...harnesses.harness import Harness
from .scenarios import one_run, scenario_of, scoped


@dataclass(frozen=True)
class ModelAddress:
    name: str
    url: str
    key_env: str | None
    span: Span


@dataclass(frozen=True, eq=False)
class Agent:
    role: str
    harness: Harness
    model: ModelAddress | ModelStep

    def __str__(self) -> str:
        return f"{self.harness.label} with {self.model.name if isinstance(self.model, ModelAddress) else 'a script'}"

    def cast(self, steps: Iterable[Step], names: Mapping[str, Data]) -> tuple[Step, ...]:
        """The steps, with this agent's model in place of their own turns. A script starts again at each prompt."""
        cast: list[Step] = []
        for step in steps:
            cast += [] if isinstance(step, ModelStep) else [step]
            prompts = isinstance(step, StimulusStep) or (isinstance(step, SendStep) and step.is_text)
            if prompts and isinstance(self.model, ModelStep):
                cast.append(replace(self.model, uses=scoped(names, self.model.span)))
        return tuple(cast)

    def errand(self, prompt: str, files: Iterable[SeedFile], names: Mapping[str, Data]) -> Scenario:
        """A scenario of one headless session, in a workspace that holds these files and nothing else."""
        return scenario_of(self.role, self.cast(one_run(Stimulus(prompt), files), names))
