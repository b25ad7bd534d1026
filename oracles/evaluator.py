"""Works out an expression, and notes the values that decided it.

`notes` is a stack: each operand pushes its value, and whatever turns out not to have mattered is popped again. When
evaluation ends, or stops at something unreadable, what is left explains why.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol, assert_never

from ..common.text import quoted
from ..dsl.expressions import Expression, Node, limits, traps, tree
from ..dsl.expressions.builtins import FUNCTIONS
from ..dsl.model import Use
from ..records.evidence import Unreadable
from . import operators
from .budget import StepBudget, check_size
from .channels import Sources, diff_behind
from .commands import OnlyComplained
from .functions import IMPLEMENTATIONS, Means
from .near_misses import NearMisses, negates
from .operands import Note
from .sent import stays_on_one_line
from .values import (
    WRITTEN_EMPTY,
    Doubt,
    Record,
    Undecided,
    Value,
    as_boolean,
    as_list,
    as_number,
    as_text,
    as_whole,
    kind_of,
    refuse,
)

STOP_EARLY = frozenset({"all", "any", "has"})
_SAMPLES = 3
_SEARCHES = ("contains", "lacks", "in", "not in", "matches")


@dataclass(frozen=True, slots=True)
class Scope:
    expression: Expression
    uses: tuple[Use, ...]
    locals: Mapping[str, Value]


@dataclass(frozen=True, slots=True)
class OwnFunction:
    parameters: tuple[str, ...]
    body: Expression
    uses: tuple[Use, ...]


class Lookup(Protocol):
    def look_up(self, name: str, uses: tuple[Use, ...], evaluator: "Evaluator") -> "Value | OwnFunction": ...

    def is_own(self, name: str, uses: tuple[Use, ...]) -> bool: ...

    def checks_ending(self, command: str) -> bool: ...


class Evaluator:
    """Evaluates one expression, with the vars and functions that it reads."""

    def __init__(self, sources: Sources, names: Lookup) -> None:
        self.notes: list[Note] = []
        self.near_misses = NearMisses()
        self._names = names
        self._budget = StepBudget()
        self._means = Means(sources, self._budget)
        self._depth = 0
        self._entered = 0

    def enter(self, expression: Expression, uses: tuple[Use, ...], arguments: Mapping[str, Value]) -> Value:
        """The value of a whole expression."""
        if self._entered > 1 and self._depth > limits.NESTING:
            raise Undecided(f"vars and functions nest more than {limits.NESTING} deep")
        self._entered += 1
        try:
            return self._value(expression.tree, Scope(expression, uses, arguments))
        finally:
            self._entered -= 1

    def decide(self, expression: Expression, uses: tuple[Use, ...]) -> bool:
        self._entered += 1
        return self._test(expression.tree, Scope(expression, uses, {}))

    def weigh(self, value: Value) -> None:
        check_size(self._budget.weigh(value))

    def _value(self, node: Node, scope: Scope) -> Value:
        self._budget.spend(1)
        self._depth += 1
        try:
            match node:
                case tree.Constant():
                    return WRITTEN_EMPTY if node.value == "" else node.value
                case tree.Name():
                    return self._name(node, scope)
                case tree.Field() | tree.Index() | tree.Slice():
                    return self._part(node, scope)
                case tree.Compare():
                    return self._compare(node, scope)
                case tree.FunctionCall():
                    return self._call(node, scope)
                case tree.Logic():
                    return self._logic(node, scope)
                case tree.Not():
                    with self.near_misses.negating():
                        return not self._test(node.operand, scope)
                case tree.Negative():
                    return -as_number(self._operand(node.operand, scope))
                case tree.Arithmetic():
                    result = self._operand(node.operands[0], scope)
                    for operator, operand in zip(node.operators, node.operands[1:], strict=True):
                        pair = result, self._operand(operand, scope)
                        result = _derived(operators.calculate(operator, *pair, self._budget), *pair)
                    return result
                case tree.Conditional():
                    chosen = node.then if self._test(node.condition, scope) else node.otherwise
                    return self._operand(chosen, scope)
                case tree.ListOf():
                    return self._collect((item, scope) for item in node.items)
                case tree.MapOf():
                    return self._map(node, scope)
                case tree.Comprehension():
                    return self._collect((node.item, inner) for inner in self._rounds(node, scope))
                case tree.Broken():
                    raise Undecided("the expression did not parse")
                case _:
                    assert_never(node)
        finally:
            self._depth -= 1

    def _operand(self, node: Node, scope: Scope) -> Value:
        mark = len(self.notes)
        value = self._value(node, scope)
        self.notes.insert(mark, Note(scope.expression, node, value))
        return value

    def _test(self, node: Node, scope: Scope) -> bool:
        explains_itself = isinstance(node, tree.Compare | tree.Logic | tree.Not) or (
            isinstance(node, tree.FunctionCall) and node.function.name in ("all", "any")
        )
        return as_boolean(self._value(node, scope) if explains_itself else self._operand(node, scope))

    def _name(self, node: tree.Name, scope: Scope) -> Value:
        if node.name in scope.locals:
            return scope.locals[node.name]
        mark = len(self.notes)
        meaning = self._names.look_up(node.name, scope.uses, self)
        del self.notes[mark:]
        if isinstance(meaning, OwnFunction):
            raise Undecided(f"`{node.name}` is a function")
        return meaning

    def _part(self, node: tree.Field | tree.Index | tree.Slice, scope: Scope) -> Value:
        mark = len(self.notes)
        subject = self._value(node.subject, scope)
        if isinstance(node, tree.Field) and node.name in ("exit", "failed") and isinstance(subject, Record):
            # Show the whole record, since its other fields say why the command or call failed.
            self.notes.insert(mark, Note(scope.expression, node.subject, subject))
        index = self._operand(node.index, scope) if isinstance(node, tree.Index) else None
        bounds = (node.low, node.high) if isinstance(node, tree.Slice) else (None, None)
        low, high = (bound and as_whole(self._operand(bound, scope)) for bound in bounds)
        try:
            if isinstance(node, tree.Slice):
                return operators.stretch(subject, low, high, self._budget)
            if isinstance(node, tree.Index):
                return operators.item(subject, index)
            value = operators.member(subject, node.name)
            if diff := diff_behind(subject, node.name):
                self.notes.insert(mark, Note(scope.expression, node.subject, subject, diff=diff))
            return value
        except Unreadable as error:
            if isinstance(error, OnlyComplained) and self._names.checks_ending(scope.expression.source(node.subject)):
                return ""
            if not isinstance(subject, Record):
                self.notes.insert(mark, Note(scope.expression, node.subject, subject))
            raise explained(error, f"cannot read {quoted(scope.expression.source(node))}") from None

    def _compare(self, node: tree.Compare, scope: Scope) -> bool:
        first = len(self.notes)
        if negates(node):
            with self.near_misses.negating():
                left = self._side(node, node.left, scope)
        else:
            left = self._side(node, node.left, scope)
        second = len(self.notes)
        right = self._side(node, node.right, scope)
        if node.operator in ("in", "not in"):
            right = self._searchable(node.operator, self.notes[second], left, scope)
        else:
            left = self._searchable(node.operator, self.notes[first], right, scope)
        self.notes[first].against = self.notes[second].against = (node, left, right)
        where, sought, whole = (node.left, left, right) if node.operator.endswith("in") else (node.right, right, left)
        if sought == "" and sought is not WRITTEN_EMPTY and node.operator in _SEARCHES and kind_of(whole) == "text":
            raise Undecided(f"{quoted(scope.expression.source(where))} is empty, and empty text is found in any text")
        # Refuse a pattern that matches anything, except in a turn, whose `when` may be meant for every request.
        if node.operator == "matches" and right and isinstance(right, str) and not self._means.sources.request:
            refuse(traps.in_pattern(right))
        holds = operators.compare(node.operator, left, right, self._budget)
        missed = node.operator in _SEARCHES and holds == (node.operator in ("lacks", "not in"))
        if missed and isinstance(whole, list) and isinstance(sought, str):
            self.near_misses.note(
                scope.expression,
                node,
                whole,
                sought,
                lambda name: name in scope.locals or self._names.is_own(name, scope.uses),
            )
        return holds

    def _side(self, comparison: tree.Compare, node: Node, scope: Scope) -> Value:
        """Evaluates one side of a comparison. If it is `sent` and is searched, its repeats are left out."""
        searched = comparison.right if comparison.operator in ("in", "not in") else comparison.left
        if node is searched and comparison.operator in _SEARCHES:
            mark = len(self.notes)
            with suppress(Unreadable):  # If it is unreadable, the usual reading below says why.
                if (text := self._sent_without_repeats(node, scope)) is not None:
                    self.notes[mark:] = [Note(scope.expression, node, text, shortened=True)]
                    return text
            del self.notes[mark:]
        return self._operand(node, scope)

    def _sent_without_repeats(self, node: Node, scope: Scope) -> Value:
        """The value of `sent` or `RUN.sent` without its repeats. None for any other node."""
        sources = self._means.sources
        match node:
            case tree.Name(name="sent") if not ("sent" in scope.locals or self._names.is_own("sent", scope.uses)):
                return None if sources.labelled("sent") else sources.sent_without_repeats(None)
            case tree.Field(name="sent", subject=tree.Name() as subject):
                run = self._value(subject, scope)
                return sources.sent_without_repeats(run) if isinstance(run, Record) and run.kind == "run" else None
            case _:
                return None

    def _searchable(self, operator: str, note: Note, sought: Value, scope: Scope) -> Value:
        """The noted value, read again in full if the repeats that were left out could matter to this search."""
        if note.shortened and not isinstance(note.node, str) and not stays_on_one_line(operator, sought):
            note.value = self._value(note.node, scope)
        return note.value

    def _logic(self, node: tree.Logic, scope: Scope) -> bool:
        decisive, mark = node.operator == "or", len(self.notes)
        doubts: list[Doubt] = []
        for operand in node.operands:
            own = len(self.notes)
            if self._decides(operand, scope, decisive, doubts):
                del self.notes[mark:own]
                return decisive
        if doubts:
            raise doubts[0]
        return not decisive

    def _decides(self, node: Node, scope: Scope, decisive: bool, doubts: list[Doubt]) -> bool:
        """Whether this part decides the whole.

        A Doubt is saved, not raised, while a later part could make the whole true.
        """
        try:
            return self._test(node, scope) == decisive
        except Doubt as doubt:
            if not decisive:
                raise
            doubts[:] = doubts or [doubt]
            return False

    def _call(self, node: tree.FunctionCall, scope: Scope) -> Value:
        name = node.function.name
        if name in scope.locals or self._names.is_own(name, scope.uses):
            return self._call_own(node, scope)
        if name not in FUNCTIONS or not FUNCTIONS[name].takes(len(node.arguments)):
            raise Undecided(f"there is no function `{name}` that takes these arguments")
        if name == "has":
            return self._has(node.arguments[0], scope)
        if name in STOP_EARLY:
            return self._quantify(name, node.arguments[0], scope)
        arguments = [self._operand(argument, scope) for argument in node.arguments]
        if name != "len":
            for argument in arguments:
                self._budget.scan(argument)
        try:
            return _derived(IMPLEMENTATIONS[name](self._means, *arguments), *arguments)
        except Unreadable as error:
            raise explained(error, f"cannot work out {quoted(scope.expression.source(node))}") from None

    def _call_own(self, node: tree.FunctionCall, scope: Scope) -> Value:
        name = node.function.name
        function = None if name in scope.locals else self._names.look_up(name, scope.uses, self)
        if not isinstance(function, OwnFunction) or len(function.parameters) != len(node.arguments):
            raise Undecided(f"there is no function `{name}` that takes these arguments")
        arguments = [self._operand(argument, scope) for argument in node.arguments]
        mark = len(self.notes)
        value = self.enter(function.body, function.uses, dict(zip(function.parameters, arguments, strict=True)))
        del self.notes[mark + (2 * _SAMPLES if isinstance(value, bool) else 0) :]
        return value

    def _has(self, node: Node, scope: Scope) -> bool:
        mark = len(self.notes)
        try:
            value = self._operand(node, scope)
        except Undecided:
            raise
        except Unreadable as error:
            self.notes[mark:] = [Note(scope.expression, node, None, problem=str(error))]
            return False
        # For a file, `has` means that it exists. `file(path)` itself can be read for any path.
        if isinstance(value, Record) and value.kind == "file":
            return as_boolean(value.read("exists"))
        if isinstance(node, tree.Name) and node.name in scope.locals:
            raise Undecided(f"`{node.name}` has been read already, so `has` is never false; test the value itself")
        return True

    def _quantify(self, name: str, node: Node, scope: Scope) -> bool:
        decisive, count = name == "any", 0
        if isinstance(node, tree.Comprehension):
            samples: list[Note] = []
            doubts: list[Doubt] = []
            for inner in self._rounds(node, scope):
                mark, count = len(self.notes), count + 1
                if self._decides(node.item, inner, decisive, doubts):
                    return decisive
                if count <= _SAMPLES:
                    samples += [replace(note, position=(count, None)) for note in self.notes[mark:]]
            self.notes += samples
            if doubts:
                raise doubts[0]
        else:
            items = as_list(self._operand(node, scope))
            self._budget.spend(count := len(items))
            if any(as_boolean(item) == decisive for item in items):
                return decisive
        if name == "all" and not count:
            raise Undecided("`all` had nothing to check; if that is fine, write `not any(...)` of the opposite")
        return not decisive

    def _rounds(self, node: tree.Comprehension, scope: Scope, level: int = 0) -> Iterator[Scope]:
        """Yields the scope for each round of the loops. During a round, the last notes are those of its items."""
        loop, mark = node.loops[level], len(self.notes)
        items = as_list(self._operand(loop.source, scope))
        source = self.notes[mark]
        self._budget.scan(items)
        for position, item in enumerate(items, 1):
            self.notes[mark:] = [Note(scope.expression, loop.name, item, position=(position, len(items)))]
            inner = Scope(scope.expression, scope.uses, {**scope.locals, loop.name: item})
            if all(self._test(condition, inner) for condition in loop.conditions):
                del self.notes[mark + 1 :]
                yield from self._rounds(node, inner, level + 1) if node.loops[level + 1 :] else (inner,)
        self.notes[mark:] = [source]

    def _collect(self, parts: Iterator[tuple[Node, Scope]]) -> list[Value]:
        size = 0
        items: list[Value] = []
        for node, scope in parts:
            mark = len(self.notes)
            items.append(self._value(node, scope))
            check_size(size := size + self._budget.weigh(items[-1]))
            del self.notes[mark:]
        return items

    def _map(self, node: tree.MapOf, scope: Scope) -> Value:
        parts = self._collect((part, scope) for entry in node.entries for part in entry)
        entries = dict(zip(map(as_text, parts[::2]), parts[1::2], strict=True))
        if len(entries) < len(node.entries):
            raise Undecided(f"{quoted(scope.expression.source(node))} repeats a key")
        return entries


def _derived(result: Value, *operands: Value) -> Value:
    """Returns the result.

    If it is empty text made only from the author's own `""`, it is marked as the author's too.
    """
    return WRITTEN_EMPTY if result == "" and all(operand is WRITTEN_EMPTY for operand in operands) else result


def explained(error: Unreadable, context: str) -> Unreadable:
    kind = Doubt if isinstance(error, Doubt) else Undecided if isinstance(error, Undecided) else Unreadable
    return kind(f"{context}: {error}")
