"""Walks the steps of each variant, and keeps track of the names that they give."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import assert_never

from ...common.text import quoted
from .. import model
from ..diagnostics import Diagnostic, Span
from ..expressions import Expression
from ..expressions.builtins import CALL, CHANNELS, FREE_NAMES, FUNCTIONS, RUN
from ..expressions.types import ANY, Type
from ..model import Binding, Scenario, Step, Use, Vars
from .places import Findings, Known, Lazy, Meaning, Place, loosened
from .unread import Reads, unread_vars
from .vars import distinct, gaps_of, var_types


def check_names(scenario: Scenario) -> list[Diagnostic]:
    findings = Findings()
    twin = scenario.twin
    types = var_types([scenario.vars, *scenario.each.values(), twin.vars if twin else {}])
    gaps, reads = gaps_of(scenario), Reads()
    for variant in distinct(scenario.each.values()):
        values = {**scenario.vars, **variant}
        reads.anywhere |= _StepChecker(gaps, findings, vars=values, var_types=types, reads=reads).check(scenario.steps)
        if twin:
            checker = _StepChecker(gaps, findings, vars={**values, **twin.vars}, var_types=types, reads=reads)
            reads.in_twin |= checker.check(twin.steps)
    reads.anywhere |= reads.in_twin
    if all(found.severity == "warning" for found in findings.values()):
        for found in unread_vars(scenario, reads):
            findings.add(found, ())
    return sorted(findings.values(), key=lambda diagnostic: diagnostic.span)


def check_expression(expression: Expression, known: Iterable[str]) -> list[Diagnostic]:
    """Checks an expression of any type that is evaluated on a stored run. The `known` names may hold anything."""
    findings = Findings()
    Place(Known({}, findings, started=True, kept=dict.fromkeys(known, ANY))).infer(expression)
    return list(findings.values())


@dataclass(kw_only=True)
class _StepChecker(Known):
    vars: Vars
    var_types: Mapping[str, Type]
    reads: Reads
    labels: dict[str, tuple[Span, Use]] = field(default_factory=dict[str, tuple[Span, Use]])
    """The names that an `as` in a fragment has given, each with its place and its `use`."""
    lazies: list[Lazy] = field(default_factory=list[Lazy])

    def check(self, steps: Sequence[Step]) -> set[str]:
        """Checks the steps, and returns the names of the scenario's vars that they read."""
        self.declared = self._declare(self.vars, self.var_types, ())
        for step in steps:
            for name, span in _names_given(step):
                self.ahead.setdefault(name, span)
        is_task = any(isinstance(step, model.ScoreStep) for step in steps)
        for step in steps:
            for position, use in enumerate(step.uses):
                if id(use) not in self.fragments:
                    self.fragments[id(use)] = self._declare(use.vars, var_types([use.vars]), step.uses[:position])
            self._step(step, Place(self, step.uses, live=is_task and not isinstance(step, model.ModelStep)))
        read = {name for name, meaning in self.declared.items() if _was_read(meaning)}
        for use in {id(use): use for step in steps for use in step.uses}.values():
            self.reads.at_use |= {(use.span, name) for name, each in self.fragments[id(use)].items() if _was_read(each)}
        for lazy in self.lazies:
            if not lazy.checked:
                Place(self, in_turn=True).look_into(lazy, 0)
        return read

    def _step(self, step: Step, place: Place) -> None:
        match step:
            case model.SeedStep():
                place.fills(step.seed)
            case model.StimulusStep():
                place.fills(step.stimulus)
                self.started = True
                if step.name:
                    self._label(step.name, RUN, step.span, step.uses)
            case model.ModelStep():
                self._turns(step, place)
            case model.SendStep():
                place.fills(step.send)
            case model.WaitStep():
                place.fills(step.patience)
                if step.until:
                    place.condition(step.until, "what `wait` waits for")
            case model.LetStep():
                self._let(step.bindings, place)
            case model.CheckStep():
                place.checks(step.checks)
            case model.ScoreStep():
                place.fills(step.hidden)
                self._let(step.bindings, place)
                place.checks(step.checks)
            case _:
                assert_never(step)

    def _turns(self, step: model.ModelStep, place: Place) -> None:
        answering = replace(place, in_turn=True)
        for turn in step.all_turns:
            place.fills(turn.rules)
        for turn in step.all_turns:
            if turn.when is None:
                answering.fills(turn.reply)
            for name, span in turn.names.items():
                self._label(name, CALL, span, step.uses)
        # Check the turns with `when` last: they may be played after those below them, and so may read their names.
        for turn in step.all_turns:
            if turn.when:
                replace(answering, choosing=True).condition(turn.when, "`when`")
                answering.fills(turn.reply)

    def _declare(self, values: Vars, types: Mapping[str, Type], uses: tuple[Use, ...]) -> dict[str, Meaning]:
        lazies = {name: Lazy(value.expressions, uses, types[name]) for name, value in values.items()}
        self.lazies.extend(lazies.values())
        for name, value in values.items():
            self._warn_if_hiding(name, value.span, uses)
        return dict(lazies)

    def _let(self, bindings: tuple[Binding, ...], place: Place) -> None:
        for binding in bindings:
            meaning: Meaning
            if binding.parameters is None:
                meaning = loosened(place.infer(binding.value))
            else:
                meaning = Lazy((binding.value,), place.uses, parameters=binding.parameters)
                self.lazies.append(meaning)
                if len(set(binding.parameters)) < len(binding.parameters):
                    message = f"{quoted(binding.name)} has two parameters of one name"
                    place.report(Diagnostic(binding.span, "duplicate-name", message, "rename one"))
            self._warn_if_hiding(binding.name, binding.span, place.uses)
            owner = next((names for names in place.fragment_vars() if binding.name in names), self.kept)
            owner[binding.name] = meaning
            if owner is self.kept:
                self.labels.pop(binding.name, None)
            self.results.clear()

    def _label(self, name: str, kind: Type, span: Span, uses: tuple[Use, ...]) -> None:
        """Records an `as` name. It must be new, except that each `use` of a fragment may give the same names again."""
        place, earlier = self.labels.get(name, (None, None))
        again = bool(uses) and place == span and earlier is not uses[-1]
        if uses:
            self.labels[name] = span, uses[-1]
        if (name in self.kept and not again) or name in self.vars or any(name in use.vars for use in uses):
            first = self.vars[name].span if name in self.vars else self.ahead[name]
            where = f", at {first}" if first != span else ""
            message = f"the name {quoted(name)} is already taken{where}"
            self.findings.add(Diagnostic(span, "duplicate-name", message, "give each run and call its own name"), uses)
            kind = ANY
        self._warn_if_hiding(name, span, uses)
        self.kept[name] = kind
        self.results.clear()

    def _warn_if_hiding(self, name: str, span: Span, uses: tuple[Use, ...]) -> None:
        if (name in CHANNELS or name in FUNCTIONS) and name not in FREE_NAMES:
            message = f"`{name}` hides the built-in {'channel' if name in CHANNELS else 'function'} of that name"
            self.findings.add(
                Diagnostic(span, "hidden-builtin", message, "choose another name", severity="warning"), uses
            )


def _was_read(meaning: Meaning) -> bool:
    """Whether a var was read. A `use` var that a `let` replaced counts: it keeps that name local to the fragment."""
    return not isinstance(meaning, Lazy) or meaning.checked


def _names_given(step: Step) -> Iterator[tuple[str, Span]]:
    if isinstance(step, model.StimulusStep) and step.name:
        yield step.name, step.span
    elif isinstance(step, model.ModelStep):
        for turn in step.all_turns:
            yield from turn.names.items()
    elif isinstance(step, model.LetStep | model.ScoreStep):
        yield from ((binding.name, binding.span) for binding in step.bindings)
