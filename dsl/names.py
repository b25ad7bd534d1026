"""Checks the names and types of a scenario's expressions, in the order of its timeline.

A name is looked up as the evaluator does: in the `use` steps around it, innermost first, then in what `let` and `as`
have named, then in the vars, then among the built-ins. Vars and `let` functions are evaluated when they are read, so
they are checked at each step that reads them, and at the end if none does.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from . import model
from .actions import Data
from .diagnostics import Diagnostic, LoadError, Span
from .expressions import Expression, limits, tree
from .expressions.builtins import CALL, CHANNELS, FUNCTIONS, RECORDS, RUN, RUN_FIELDS, SANDBOX_READERS, Function
from .expressions.checker import Checker, Site
from .expressions.operators import conversion
from .expressions.types import ANY, BOOLEAN, NULL, Type, common, spoken, type_of
from .frozen import frozen
from .model import Binding, Pending, Scenario, Step, Use, Vars
from .text import likeliest, quoted


def check_names(scenario: Scenario) -> list[Diagnostic]:
    findings = _Findings()
    twin = scenario.twin
    types = _var_types([scenario.vars, *scenario.each.values(), twin.vars if twin else {}])
    gaps = _gaps(scenario)
    for variant in _distinct(scenario.each.values()):
        _Timeline({**scenario.vars, **variant}, types, gaps, findings).check(scenario.steps)
        if twin:
            _Timeline({**scenario.vars, **variant, **twin.vars}, types, gaps, findings).check(twin.steps)
    return sorted(findings.values(), key=lambda diagnostic: diagnostic.span)


def check_expression(expression: Expression, known: Iterable[str]) -> list[Diagnostic]:
    """For an expression of any type, read after a run. The `known` names may hold anything."""
    findings = _Findings()
    timeline = _Timeline({}, {}, {}, findings, started=True, kept=dict.fromkeys(known, ANY))
    _Place(timeline).infer(expression)
    return list(findings.values())


class _Findings(dict[tuple[Span, str], Diagnostic]):
    """One for each place and rule, however many variants and `use` steps lead there."""

    def add(self, diagnostic: Diagnostic, uses: tuple[Use, ...]) -> None:
        via = tuple(use.span for use in reversed(uses))
        self.setdefault((diagnostic.span, diagnostic.rule), replace(diagnostic, via=via))


@dataclass(eq=False)
class _Lazy:
    """A var, or a function that `let` made."""

    expressions: tuple[Expression, ...]
    uses: tuple[Use, ...]
    type: Type = ANY
    parameters: tuple[str, ...] | None = None
    checked: bool = False


_Meaning: TypeAlias = Type | _Lazy


@dataclass
class _Timeline:
    """What is named so far in one variant."""

    vars: Vars
    var_types: Mapping[str, Type]
    gaps: Mapping[str, str]
    findings: _Findings
    started: bool = False
    kept: dict[str, _Meaning] = field(default_factory=dict[str, _Meaning])
    declared: dict[str, _Meaning] = field(default_factory=dict[str, _Meaning])
    fragments: dict[int, dict[str, _Meaning]] = field(default_factory=dict[int, dict[str, _Meaning]])
    """The id of a Use -> its vars."""
    ahead: dict[str, Span] = field(default_factory=dict[str, Span])
    """Where each `let` and `as` name is first given."""
    labels: dict[str, tuple[Span, Use]] = field(default_factory=dict[str, tuple[Span, Use]])
    """The names that an `as` in a fragment still holds, each with its place and its `use`."""
    lazies: list[_Lazy] = field(default_factory=list[_Lazy])
    results: dict[tuple[_Lazy, bool, bool, bool], Type] = field(default_factory=dict[Any, Type])
    """The lazies that have been checked since a name last changed."""

    def check(self, steps: Sequence[Step]) -> None:
        self.declared = self._declare(self.vars, self.var_types, ())
        for step in steps:
            for name, span in _names_given(step):
                self.ahead.setdefault(name, span)
        is_task = any(isinstance(step, model.ScoreStep) for step in steps)
        for step in steps:
            for position, use in enumerate(step.uses):
                if id(use) not in self.fragments:
                    self.fragments[id(use)] = self._declare(use.vars, _var_types([use.vars]), step.uses[:position])
            self._step(step, _Place(self, step.uses, live=is_task and not isinstance(step, model.ModelStep)))
        for lazy in self.lazies:
            if not lazy.checked:
                _Place(self, in_turn=True).look_into(lazy, 0)

    def _step(self, step: Step, place: "_Place") -> None:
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
                for module in (*step.gates, *step.modules):
                    place.checks(module.checks)

    def _turns(self, step: model.ModelStep, place: "_Place") -> None:
        answering = replace(place, in_turn=True)
        for turn in step.turns:
            place.fills(turn.rules)
        for turn in step.turns:
            if turn.when is None:
                answering.fills(turn.reply)
            for name, span in turn.names.items():
                self._label(name, CALL, span, step.uses)
        # A turn with `when` may be played after the ones below it.
        for turn in step.turns:
            if turn.when:
                replace(answering, choosing=True).condition(turn.when, "`when`")
                answering.fills(turn.reply)

    def _declare(self, values: Vars, types: Mapping[str, Type], uses: tuple[Use, ...]) -> dict[str, _Meaning]:
        lazies = {name: _Lazy(value.expressions, uses, types[name]) for name, value in values.items()}
        self.lazies.extend(lazies.values())
        for name, value in values.items():
            self._warn_if_hiding(name, value.span, uses)
        return dict(lazies)

    def _let(self, bindings: tuple[Binding, ...], place: "_Place") -> None:
        for binding in bindings:
            meaning: _Meaning
            if binding.parameters is None:
                meaning = _loosened(place.infer(binding.value))
            else:
                meaning = _Lazy((binding.value,), place.uses, parameters=binding.parameters)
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
        """An `as` name must be new, except that each `use` of a fragment gives the fragment's names anew."""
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
        if name in CHANNELS or name in FUNCTIONS:
            message = f"`{name}` hides the built-in {'channel' if name in CHANNELS else 'function'} of that name"
            self.findings.add(Diagnostic(span, "hidden-builtin", message, "choose another name", "warning"), uses)


@frozen
class _Place:
    """What an expression can see from where it stands."""

    timeline: _Timeline
    uses: tuple[Use, ...] = ()
    in_turn: bool = False
    choosing: bool = False
    """Under a `when`."""
    live: bool = False
    """In a step of a task that is also played with a live model, and so with no scripted turn."""
    reading: tuple[_Lazy, ...] = ()
    """The vars and functions through which this place was reached."""

    def report(self, diagnostic: Diagnostic) -> None:
        self.timeline.findings.add(diagnostic, self.uses)

    def infer(self, expression: Expression) -> Type:
        return Checker(expression, self).infer(expression.tree, {})

    def condition(self, expression: Expression, subject: str) -> None:
        Checker(expression, self).expect(expression.tree, BOOLEAN, subject, {})

    def checks(self, checks: tuple[model.Check, ...]) -> None:
        for check in checks:
            self.condition(check.that, "a check")
            if check.message:
                self.fills(check.message)

    def fills(self, pending: Pending[object]) -> None:
        for expression in pending.expressions:
            self._require_data(expression, self.infer(expression))

    def fragment_vars(self) -> list[dict[str, _Meaning]]:
        return [self.timeline.fragments[id(use)] for use in reversed(self.uses)]

    def resolve(self, site: Site) -> Type | Function | None:
        name, timeline = site.node.name, self.timeline
        owner = next((names for names in self._tables() if name in names), None)
        meaning = None if owner is None else owner[name]
        if self.choosing and self._out_of_reach(name, meaning):
            mend = "a turn is chosen from `request` and vars alone"
            return self._refuse(site, "unknown-name", f"`when` cannot read {quoted(name)}", mend)
        if self.live and (scripted := _scripted(site, meaning)):
            message = f"`{scripted}` comes from a scripted turn, and a live model plays none"
            return self._refuse(site, "task-reads-script", message, "check what the run left, such as a file")
        if isinstance(meaning, _Lazy):
            return self._read(meaning, site)
        if meaning:
            return meaning
        if name in timeline.gaps:
            message = f"the var {quoted(name)} is missing from the variant {quoted(timeline.gaps[name])}"
            return self._refuse(site, "unknown-name", message, "set it in every variant, or give a default in `vars`")
        if name in RUN_FIELDS and not timeline.started:
            message = f"`{name}` is read before any `stimulus`"
            return self._refuse(site, "name-before-step", message, "move this below the `stimulus`")
        if name == "request" and not self.in_turn:
            mend = "write `requests[-1]` for the latest one"
            return self._refuse(site, "unknown-name", "`request` can only be read in a turn", mend)
        if name in CHANNELS:
            return CHANNELS[name].type
        return FUNCTIONS.get(name) or self._unknown(site)

    def look_into(self, lazy: _Lazy, depth: int) -> Type:
        key = (lazy, self.in_turn, self.choosing, self.live)
        if key not in self.timeline.results:
            lazy.checked = True
            inside, result = replace(self, uses=lazy.uses, reading=(*self.reading, lazy)), lazy.type
            for expression in lazy.expressions:
                parameters = dict.fromkeys(lazy.parameters or (), ANY)
                found = Checker(expression, inside, depth).infer(expression.tree, parameters)
                if lazy.parameters is None:
                    inside._require_data(expression, found)
                else:
                    result = _loosened(found)
            self.timeline.results[key] = result
        return self.timeline.results[key]

    def _tables(self) -> list[dict[str, _Meaning]]:
        return [*self.fragment_vars(), self.timeline.kept, self.timeline.declared]

    def _out_of_reach(self, name: str, meaning: _Meaning | None) -> bool:
        """What `when` may not read. Its vars may read more, but not the sandbox: choosing a turn does no I/O."""
        if meaning is None:
            return name in SANDBOX_READERS or (not self.reading and name in CHANNELS and name != "request")
        return not self.reading and not (isinstance(meaning, _Lazy) and meaning.parameters is None)

    def _read(self, lazy: _Lazy, site: Site) -> Type | Function | None:
        name = quoted(site.node.name)
        if lazy in self.reading:
            mend = "a var cannot read itself, nor a function call itself, even through others"
            return self._refuse(site, "name-before-step", f"{name} is defined in terms of itself", mend)
        if self.reading and site.depth > limits.NESTING:
            message = f"{name} lies more than {limits.NESTING} deep in other vars and functions"
            return self._refuse(site, "limit", message, "keep a value on the way with `let`")
        result = self.look_into(lazy, site.depth)
        return result if lazy.parameters is None else Function(dict.fromkeys(lazy.parameters, (ANY,)), result, "")

    def _unknown(self, site: Site) -> None:
        name = site.node.name
        if name in self.timeline.ahead:
            message = f"{quoted(name)} is read before it is given, at {self.timeline.ahead[name]}"
            return self._refuse(site, "name-before-step", message, "move this below that place")
        own = [*site.locals, *(known for names in self._tables() for known in names)]
        guess = likeliest(name, [*own, *(FUNCTIONS if site.called else [*CHANNELS, "true", "false", "null"])])
        if site.called:
            mend = f"did you mean `{guess}`?" if guess else f"the functions are {', '.join(FUNCTIONS)}"
            return self._refuse(site, "unknown-function", f"unknown function {quoted(name)}", mend)
        mend = f"did you mean {quoted(guess)}?" if guess else "put text in quotes, or give the name in `vars` or `let`"
        return self._refuse(site, "unknown-name", f"unknown name {quoted(name)}", mend)

    def _require_data(self, expression: Expression, found: Type) -> None:
        while found.inner:
            found = found.inner
        if found.kind in RECORDS:
            message = f"{spoken(found)} cannot be filled in as a whole"
            self.report(Diagnostic(expression.span, "type-mismatch", message, conversion(found, ANY)))

    def _refuse(self, site: Site, rule: str, message: str, mend: str) -> None:
        self.report(Diagnostic(site.expression.place(site.node.start, site.node.end), rule, message, mend))


def _scripted(site: Site, meaning: _Meaning | None) -> str | None:
    """What is read here that only a `model` step gives."""
    name = site.node.name
    if meaning == CALL or (meaning is None and name == "results"):
        return name
    if meaning == RUN:
        for node in tree.walk(site.expression.tree):
            if isinstance(node, tree.Field) and node.subject is site.node and node.name == "results":
                return f"{name}.results"
    return None


def _names_given(step: Step) -> Iterator[tuple[str, Span]]:
    if isinstance(step, model.StimulusStep) and step.name:
        yield step.name, step.span
    elif isinstance(step, model.ModelStep):
        for turn in step.turns:
            yield from turn.names.items()
    elif isinstance(step, model.LetStep | model.ScoreStep):
        yield from ((binding.name, binding.span) for binding in step.bindings)


def _var_types(layers: Iterable[Vars]) -> dict[str, Type]:
    """A var has a type of its own only if it is a literal of that type wherever it is set."""
    seen: dict[str, list[Type]] = {}
    for layer in layers:
        for name, value in layer.items():
            seen.setdefault(name, []).append(_literal_type(value))
    return {name: common(types) for name, types in seen.items()}


def _literal_type(value: Pending[Data]) -> Type:
    try:
        return ANY if value.expressions else _loosened(type_of(value.fill(lambda _: None)))
    except LoadError:
        return ANY


def _loosened(found: Type) -> Type:
    """A name that holds null stands for something optional, so it may be compared with anything."""
    return ANY if found == NULL else found


def _gaps(scenario: Scenario) -> dict[str, str]:
    """The name of a var that some variants set -> the first variant that does not."""
    names = {name for variant in scenario.each.values() for name in variant} - scenario.vars.keys()
    lacking = {name: next((label for label, own in scenario.each.items() if name not in own), None) for name in names}
    return {name: label for name, label in lacking.items() if label is not None}


def _distinct(variants: Iterable[Vars]) -> list[Vars]:
    """One of each group of variants that differ only in their literals."""
    groups: dict[object, Vars] = {}
    for variant in variants:
        shape = frozenset((name, tuple(each.span for each in value.expressions)) for name, value in variant.items())
        groups.setdefault(shape, variant)
    return list(groups.values()) or [{}]
