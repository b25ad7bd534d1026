"""A loaded scenario. Fragments are already in place; nothing here has been evaluated."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Generic, Literal, Protocol, TypeAlias, TypeVar

from ..common.data import Data
from ..common.limits import Limits
from ..common.seeds import SeedFile
from .actions import Patience, ScriptedReply, Seed, Send, Stimulus, TurnRules
from .diagnostics import Diagnostic, Span
from .expressions import Expression

T_co = TypeVar("T_co", covariant=True)

NOWHERE = Span("study")
"""The span of a scenario that bench builds itself, and that is in no file."""


class Pending(Protocol, Generic[T_co]):
    """Part of a scenario that may hold `${{ }}`."""

    @property
    def span(self) -> Span: ...

    @property
    def expressions(self) -> tuple[Expression, ...]: ...

    def fill(self, evaluate: Callable[[Expression], Data]) -> T_co:
        """Fills in each `${{ }}`.

        Raises LoadError if a value does not fit its place. Errors of `evaluate` pass through.
        """
        ...


Vars: TypeAlias = Mapping[str, Pending[Data]]


@dataclass(frozen=True, slots=True)
class Use:
    """A `use` step through which a fragment's step came."""

    span: Span
    vars: Vars


@dataclass(frozen=True, slots=True)
class Check:
    that: Expression
    message: Pending[str] | None = None


@dataclass(frozen=True, slots=True)
class Binding:
    name: str
    parameters: tuple[str, ...] | None
    """The parameters of a `let` function. None for a plain value."""
    value: Expression
    span: Span


@dataclass(frozen=True, slots=True)
class Turn:
    span: Span
    rules: Pending[TurnRules]
    reply: Pending[ScriptedReply]
    when: Expression | None
    names: Mapping[str, Span]
    """The `as` names of its calls."""
    subagent_turns: Mapping[int, tuple["Turn", ...]] = field(default_factory=dict[int, tuple["Turn", ...]])
    """The `turns` of each `delegate` call that has them, by the call's position."""

    @property
    def with_inner(self) -> list["Turn"]:
        """Itself, and then its subagents' turns at every depth."""
        return [self, *(each for turns in self.subagent_turns.values() for turn in turns for each in turn.with_inner)]


@dataclass(frozen=True, slots=True)
class BaseStep:
    _: KW_ONLY
    span: Span
    uses: tuple[Use, ...] = ()
    """The `use` steps that brought this step in, outermost first."""


@dataclass(frozen=True, slots=True)
class SeedStep(BaseStep):
    seed: Pending[Seed]


@dataclass(frozen=True, slots=True)
class StimulusStep(BaseStep):
    stimulus: Pending[Stimulus]
    name: str | None


@dataclass(frozen=True, slots=True)
class ModelStep(BaseStep):
    turns: tuple[Turn, ...]

    @property
    def all_turns(self) -> list[Turn]:
        """Its turns and its subagents', in the order written."""
        return [each for turn in self.turns for each in turn.with_inner]

    @property
    def subagent_scripts(self) -> list[tuple[Turn, ...]]:
        """The turns of each subagent that has its own."""
        return [turns for turn in self.all_turns for turns in turn.subagent_turns.values()]


@dataclass(frozen=True, slots=True)
class SendStep(BaseStep):
    send: Pending[Send]
    is_text: bool
    """Whether it sends text. For a `${{ }}` that may give a map, it is true until preflight finds out."""


@dataclass(frozen=True, slots=True)
class WaitStep(BaseStep):
    until: Expression | None
    patience: Pending[Patience]


@dataclass(frozen=True, slots=True)
class LetStep(BaseStep):
    bindings: tuple[Binding, ...]


@dataclass(frozen=True, slots=True)
class CheckStep(BaseStep):
    kind: Literal["assume", "assert"]
    checks: tuple[Check, ...]


@dataclass(frozen=True, slots=True)
class Module:
    """A weighted part of a score, or a gate, whose weight is 0."""

    name: str
    weight: float
    checks: tuple[Check, ...]
    core: bool = False
    """Whether an attempt needs it to pass, whatever its score."""


@dataclass(frozen=True, slots=True)
class ScoreStep(BaseStep):
    hidden: Pending[tuple[SeedFile, ...]]
    bindings: tuple[Binding, ...]
    modules: tuple[Module, ...]
    gates: tuple[Module, ...]
    timeout: float = 600.0
    """Seconds for each `sh`."""
    require: tuple[Check, ...] = ()
    """Checks that the grader could do its work."""

    @property
    def checks(self) -> tuple[Check, ...]:
        return (*self.require, *(check for module in (*self.gates, *self.modules) for check in module.checks))


Step: TypeAlias = SeedStep | StimulusStep | ModelStep | SendStep | WaitStep | LetStep | CheckStep | ScoreStep


@dataclass(frozen=True, slots=True)
class Twin:
    span: Span
    steps: tuple[Step, ...]
    """The scenario's steps, with the twin's keys in every `stimulus`."""
    vars: Vars


@dataclass(frozen=True, slots=True)
class Pack:
    name: str
    folder: Path
    summary: str = ""
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True, slots=True)
class Scenario:
    id: str
    pack: Pack
    span: Span
    steps: tuple[Step, ...]
    family: str
    digest: str
    """SHA-256 of the scenario as loaded, with its pack's defaults and fragments; comments and layout do not count."""
    fixtures: tuple[Path, ...] = ()
    """The host files and folders that `from` names, where no expression is needed to know them."""
    repositories: tuple[Path, ...] = ()
    """The folders that `seed.repository` names. What is copied from them is among `fixtures`."""
    computes_from: bool = False
    """Whether a `from` holds an expression, and so may name a file that is not among `fixtures`."""
    summary: str = ""
    description: str = ""
    source: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    role: Literal["case", "control"] = "case"
    difficulty: Literal["standard", "hard"] = "standard"
    gated_by: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    twin: Twin | None = None
    needs: tuple[str, ...] = ()
    harnesses: tuple[str, ...] = ()
    """The names of the harnesses that it is for. Empty if it is for all."""
    tolerate: tuple[str, ...] = ()
    """The ids of the provider rules that the scenario or its pack switches off."""
    vars: Vars = field(default_factory=dict[str, Pending[Data]])
    """The pack's, then the scenario's own."""
    each: Mapping[str, Vars] = field(default_factory=dict[str, Vars])
    timeout: float | None = None
    max_requests: int | None = None
    """This and `timeout` are None unless the scenario or its pack sets them, since the defaults depend on the model."""
    warnings: tuple[Diagnostic, ...] = ()
    """Lint's warnings about the scenario and its pack.yaml, without the silenced ones."""


def is_task(scenario: Scenario) -> bool:
    return isinstance(scenario.steps[-1], ScoreStep)


@dataclass(frozen=True)
class Given(Generic[T_co]):
    """A Pending that bench makes for itself, with no `${{ }}` to fill."""

    value: T_co
    span: Span = NOWHERE
    expressions: tuple[Expression, ...] = ()

    def fill(self, evaluate: Callable[[Expression], Data]) -> T_co:
        return self.value
