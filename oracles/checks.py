"""Evaluates a scenario's expressions against evidence.

A name is looked up in the `use` steps around it, innermost first, then in what `let` and `as` have named, then in the
vars, then among the built-ins. `dsl.names` checks a scenario by the same rule.
"""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from ..common.data import Data
from ..common.generic import T
from ..dsl.diagnostics import LoadError
from ..dsl.expressions import Expression, tree
from ..dsl.expressions.builtins import CHANNELS
from ..dsl.model import Binding, Check, Pending, Use, Vars
from ..records.checks import CheckResult, Operand
from ..records.evidence import Evidence, Exchange, Unreadable
from .channels import Sources
from .evaluator import Evaluator, OwnFunction, explained
from .files import freeze
from .near_misses import NearMisses
from .operands import Note, difference, operand, operands
from .sandbox_view import SandboxView
from .strings import Strings
from .values import WRITTEN_EMPTY, Undecided, Untellable, Value, to_data, with_texts

__all__ = ["CheckResult", "Names", "Operand", "SnapshotEvaluator", "Untellable"]

_FOUND_EMPTY = os.urandom(16).hex()
"""A marker that replaces empty text from the evidence while a var is filled in.

Any text that is still empty afterwards was written by the author.
"""


@dataclass(frozen=True, eq=False)
class _Var:
    value: Pending[Data]
    uses: tuple[Use, ...]


_Meaning: TypeAlias = "Value | OwnFunction | _Var | Unreadable"

_STRING_OR_NAME = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.])\w+""")
"""It takes a string whole, so that no word in one is read as a name."""


class Names:
    """The author's names in one variant: its vars, where later layers win, and the values that `let` kept."""

    def __init__(self, *layers: Vars, checks: Iterable[Expression] = ()) -> None:
        self.vars: dict[str, _Meaning] = {name: _Var(value, ()) for layer in layers for name, value in layer.items()}
        self.kept: dict[str, _Meaning] = {}
        self.call_names: set[str] = set()
        """The `as` names of the turns so far. One that was never played must not be read as a channel."""
        self.near_misses: dict[str, NearMisses] = {}
        """The near misses that were found while each `let` value was evaluated."""
        self.bindings: list[Binding] = []
        """Each `let` so far."""
        self.checks = tuple(checks)
        """All of the scenario's, wherever they stand."""
        self.strings = Strings()
        self._fragments: dict[int, tuple[Use, dict[str, _Meaning]]] = {}

    def at(
        self, evidence: Evidence, sandbox_view: SandboxView, uses: tuple[Use, ...] = (), request: Exchange | None = None
    ) -> "SnapshotEvaluator":
        return SnapshotEvaluator(self, Sources(evidence, sandbox_view, request, self.strings), uses)

    def owner(self, name: str, uses: tuple[Use, ...]) -> dict[str, _Meaning]:
        """The table that a `let` of this name writes to: the vars of the nearest `use` that has it, or `kept`."""
        for position, use in reversed(list(enumerate(uses))):
            if name in use.vars:
                if id(use) not in self._fragments:
                    self._fragments[id(use)] = use, {key: _Var(each, uses[:position]) for key, each in use.vars.items()}
                return self._fragments[id(use)][1]
        return self.kept

    def with_definitions(self, text: str) -> str:
        """An expression's text, followed by what was written for each var and `let` that it uses, even indirectly."""
        written = [(binding.name, binding.value.text) for binding in self.bindings]
        for table in (self.vars, *(table for _, table in self._fragments.values())):
            for name, var in table.items():
                if isinstance(var, _Var):
                    written += [(name, expression.text) for expression in var.value.expressions]
                    with suppress(LoadError):
                        written.append((name, repr(var.value.fill(lambda _: ""))))
        texts = [text]
        for each in texts:  # The list grows as names are found.
            used = set(_STRING_OR_NAME.findall(each))
            texts += [definition for name, definition in written if name in used and definition not in texts]
        return "\n".join(texts)


class SnapshotEvaluator:
    """Evaluates expressions on the evidence at one moment.

    It is synchronous, and caches what it reads from the sandbox.
    """

    def __init__(self, names: Names, sources: Sources, uses: tuple[Use, ...]) -> None:
        self._names = names
        self._sources = sources
        self._uses = uses
        self._filled: dict[_Var, Value] = {}

    def data(self, expression: Expression) -> Data:
        """Evaluates a `${{ }}` to plain data. Raises Unreadable."""
        return _guarded(lambda: to_data(self._evaluator().enter(expression, self._uses, {})))

    def show(self, expression: Expression) -> Operand:
        """Evaluates to any value, even a request or a file, and formats it as a failure would. Raises Unreadable."""
        value = _guarded(lambda: self._evaluator().enter(expression, self._uses, {}))
        return operand(Note(expression, expression.tree, value))

    def check(self, check: Check) -> CheckResult:
        that, evaluator = check.that, self._evaluator()
        try:
            holds = _guarded(lambda: evaluator.decide(that, self._uses))
        except Unreadable as error:
            shown = operands(evaluator.notes)
            return CheckResult(
                that.text, that.span, "unreadable", shown, problem=str(error), message=self._message(check)
            )
        shown = operands(evaluator.notes)
        if holds:
            return CheckResult(that.text, that.span, "true", shown, near_misses=evaluator.near_misses.helpful)
        return CheckResult(
            text=that.text,
            span=that.span,
            outcome="false",
            operands=shown,
            problem=None,
            message=self._message(check),
            diff=difference(evaluator.notes),
        )

    def let(self, binding: Binding) -> None:
        """Stores the value as it is now, including any files, sessions and calls in it. Never raises Unreadable."""
        meaning: _Meaning
        evaluator = self._evaluator()
        if binding.parameters is not None:
            meaning = OwnFunction(binding.parameters, binding.value, self._uses)
        else:
            try:
                meaning = _guarded(lambda: evaluator.enter(binding.value, self._uses, {}))
                freeze(meaning)
            except Unreadable as error:
                meaning = explained(error, f"`{binding.name}` was unreadable at its `let`")
        self._names.owner(binding.name, self._uses)[binding.name] = meaning
        self._names.bindings.append(binding)
        self._names.near_misses[binding.name] = evaluator.near_misses
        self._filled.clear()

    def _evaluator(self) -> Evaluator:
        return Evaluator(self._sources, self)

    def is_own(self, name: str, uses: tuple[Use, ...]) -> bool:
        return name in self._names.owner(name, uses) or name in self._names.vars

    def checks_ending(self, command: str) -> bool:
        """Whether any check reads the `exit` or `stderr` of a command, given as its name or its `sh(...)`."""
        return any(
            isinstance(node, tree.Field) and node.name in ("exit", "stderr") and check.source(node.subject) == command
            for check in self._names.checks
            for node in tree.walk(check.tree)
        )

    def look_up(self, name: str, uses: tuple[Use, ...], evaluator: Evaluator) -> "Value | OwnFunction":
        for table in (self._names.owner(name, uses), self._names.vars):
            if name in table:
                meaning = table[name]
                if isinstance(meaning, Unreadable):
                    raise meaning.with_traceback(None)
                if name in self._names.near_misses:
                    evaluator.near_misses.adopt(self._names.near_misses[name])
                return self._fill(meaning, evaluator) if isinstance(meaning, _Var) else meaning
        if labelled := self._sources.labelled(name):
            return labelled
        if name not in CHANNELS or name in self._names.call_names:
            raise Unreadable(f"cannot read `{name}`: the call or run of that name has not been played")
        try:
            return self._sources.channel(name)
        except Unreadable as error:
            raise explained(error, f"cannot read `{name}`") from None

    def _fill(self, var: _Var, evaluator: Evaluator) -> Value:
        def evaluate(inner: Expression) -> Data:
            return to_data(with_texts(evaluator.enter(inner, var.uses, {}), _before_filling))

        if var not in self._filled:
            try:
                value = with_texts(var.value.fill(evaluate), _after_filling)
            except LoadError as error:
                raise Undecided(str(error)) from None
            evaluator.weigh(value)
            self._filled[var] = value
        return self._filled[var]

    def _message(self, check: Check) -> str | None:
        """Fills in the check's message.

        Never raises, since a faulty message must not hide the failure that it describes.
        """

        def lenient(expression: Expression) -> Data:
            try:
                return self.data(expression)
            except (Unreadable, Untellable):
                return "(unreadable)"

        try:
            return check.message.fill(lenient) if check.message else None
        except LoadError as error:
            return str(error)


def _before_filling(text: str) -> str:
    return text if text or text is WRITTEN_EMPTY else _FOUND_EMPTY


def _after_filling(text: str) -> str:
    return text.replace(_FOUND_EMPTY, "") if text else WRITTEN_EMPTY


def _guarded(work: Callable[[], T]) -> T:
    try:
        return work()
    except RecursionError:
        raise Undecided("the data nests too deep") from None
    except OverflowError:
        raise Undecided("a number is too large") from None
