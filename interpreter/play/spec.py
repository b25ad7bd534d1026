"""What is to be played: a job, and each of its plays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...common.generic import ignore
from ...dsl.model import ModelStep, Scenario, Step, Vars
from ...harnesses.harness import Harness
from ...records.evidence import Exchange
from ...sandbox import Backend
from ..model.endpoint import Endpoint
from .slots import Slots


@dataclass(frozen=True, slots=True)
class JobSpec:
    """One scenario on one harness: all that its plays have in common. The harness has been prepared."""

    scenario: Scenario
    harness: Harness
    backend: Backend
    slots: Slots = field(default_factory=lambda: Slots(1))
    timeout: float | None = None
    live: Endpoint | None = None
    keep: tuple[Path, Path] | None = None
    """If its sandboxes are to be kept: the run folder, and their place in it."""
    trace: Callable[[str, Exchange, bool], None] = ignore
    """Gets the play's name and a request, when that arrives (False) and when it is over (True)."""


@dataclass(frozen=True, slots=True)
class PlaySpec:
    """One play of a scenario: a variant, or its twin."""

    label: str | None
    steps: tuple[Step, ...]
    vars: tuple[Vars, ...]
    is_twin: bool = False
    private_root: bool = False
    """Whether it needs a copy of the harness to itself, because the scenario seeds files there."""

    @property
    def name(self) -> str:
        """What tells it from the job's other plays. Empty for a scenario's only play."""
        return ((f"[{self.label}]" if self.label else "") + (" (twin)" if self.is_twin else "")).strip()

    network: bool = False
    """Whether its steps need bench to stand in for the network."""


def plays_of(scenario: Scenario, live: bool = False) -> Iterator[tuple[PlaySpec, PlaySpec | None]]:
    """Each variant, with its twin. A live model takes the place of the `model` steps, and has no twin."""
    steps = tuple(step for step in scenario.steps if not (live and isinstance(step, ModelStep)))
    twin = None if live else scenario.twin
    variants: list[tuple[str | None, Vars]] = [*scenario.each.items()] or [(None, {})]
    for label, own in variants:
        twin_spec = twin and PlaySpec(label, tuple(twin.steps), (scenario.vars, own, twin.vars), is_twin=True)
        yield PlaySpec(label, steps, (scenario.vars, own)), twin_spec
