"""Scenarios that a study makes for itself. A value given here is data: no `${{ }}` in it is filled."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from ...common.data import Data
from ...common.generic import T
from ...common.seeds import SeedFile
from ...dsl.actions import Seed, Stimulus
from ...dsl.diagnostics import Span
from ...dsl.expressions import Expression
from ...dsl.model import NOWHERE, Given, LetStep, Pack, Pending, Scenario, SeedStep, Step, StimulusStep, Use

REST = LetStep((), span=NOWHERE)
"""A step that only waits until the harness is at rest."""


@dataclass(frozen=True)
class Altered(Generic[T]):
    """An author's value, changed once it has been filled."""

    original: Pending[T]
    change: Callable[[T], T]

    @property
    def span(self) -> Span:
        return self.original.span

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return self.original.expressions

    def fill(self, evaluate: Callable[[Expression], Data]) -> T:
        return self.change(self.original.fill(evaluate))


def seeding(files: Iterable[SeedFile]) -> SeedStep:
    return SeedStep(Given(Seed(tuple(files))), span=NOWHERE)


def one_run(stimulus: Stimulus, files: Iterable[SeedFile]) -> list[Step]:
    return [seeding(files), StimulusStep(Given(stimulus), None, span=NOWHERE), REST]


def scoped(values: Mapping[str, Data], span: Span) -> tuple[Use, ...]:
    """Makes these values readable by one step alone."""
    return (Use(span, {name: Given(value) for name, value in values.items()}),)


def scenario_of(name: str, steps: Sequence[Step]) -> Scenario:
    return Scenario(name, Pack("study", Path()), NOWHERE, tuple(steps), family="study", digest="")
