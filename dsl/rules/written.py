"""Follows names back to what the scenario spells out, through vars, variants, `use`, `let` and `for`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TypeAlias

from ...common.data import Data
from ..diagnostics import LoadError
from ..expressions import Expression, tree
from ..model import Pending, Scenario, Use
from ..reading.variants import whole_expression

_DEEPEST = 12
_MOST_LOOKUPS = 20_000
_MOST_VALUES = 1000
_LONGEST_TEXT = 10_000


@dataclass(frozen=True, slots=True)
class Item:
    """The variable of a `for` loop."""

    source: "Term"


Local: TypeAlias = "Term | Item | None"
"""What a `let`, a `for`, a parameter or an `as` name stands for; None if only the run knows."""


@dataclass(frozen=True, slots=True)
class Term:
    """A node, with the names that it can see."""

    node: tree.Node
    uses: tuple[Use, ...] = ()
    lets: Mapping[str, Local] = field(default_factory=dict[str, "Local"])
    locals: Mapping[str, Local] = field(default_factory=dict[str, "Local"])

    def at(self, node: tree.Node) -> "Term":
        return Term(node, self.uses, self.lets, self.locals)

    def below(self) -> Iterator["Term"]:
        """The direct children of this term. The item of a comprehension comes last."""
        if not isinstance(self.node, tree.Comprehension):
            yield from map(self.at, tree.children(self.node))
            return
        inner = self
        for loop in self.node.loops:
            yield (source := inner.at(loop.source))
            inner = replace(inner, locals={**inner.locals, loop.name: Item(source)})
            yield from map(inner.at, loop.conditions)
        yield inner.at(self.node.item)

    def walk(self) -> Iterator["Term"]:
        yield self
        for term in self.below():
            yield from term.walk()


@dataclass(frozen=True, slots=True)
class Var:
    """A var's value in each variant."""

    values: tuple[Pending[Data], ...]
    uses: tuple[Use, ...]


class Written:
    """Works out the values that a scenario spells out. What it cannot work out cheaply is left to the evaluator."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._lookups = 0

    def meaning(self, term: Term, name: str) -> "Local | Var | str":
        """What a name stands for at this term. For a built-in, that is its name as text."""
        self._lookups += 1
        if self._lookups > _MOST_LOOKUPS:
            return None
        if name in term.locals:
            return term.locals[name]
        for position, use in reversed(list(enumerate(term.uses))):
            if name in use.vars:
                return None if name in term.lets else Var((use.vars[name],), term.uses[:position])
        if name in term.lets:
            return term.lets[name]
        variants = self._scenario.each.values() or [self._scenario.vars]
        values = (own.get(name) or self._scenario.vars.get(name) for own in variants)
        distinct = {id(value): value for value in values if value}
        return Var(tuple(distinct.values()), ()) if distinct else name

    def origin(self, term: Term) -> Term:
        """The expression that a name stands for, if there is just one; else the term itself."""
        for _ in range(_DEEPEST):
            meaning = self.meaning(term, term.node.name) if isinstance(term.node, tree.Name) else None
            if isinstance(meaning, Term):
                term = meaning
            elif (
                isinstance(meaning, Var) and len(meaning.values) == 1 and (whole := whole_expression(meaning.values[0]))
            ):
                term = Term(whole.tree, meaning.uses, term.lets)
            else:
                break
        return term

    def builtin(self, term: Term) -> str | None:
        """The name of the channel that this is, or of the function that it calls."""
        node = term.node.function if isinstance(term.node, tree.FunctionCall) else term.node
        meaning = self.meaning(term, node.name) if isinstance(node, tree.Name) else None
        return meaning if isinstance(meaning, str) else None

    def texts(self, term: Term) -> list[str]:
        return [value for value in self.values(term) if isinstance(value, str)]

    def values(self, term: Term, depth: int = 0) -> list[Data]:
        """Each value that the term is known to take, in some variant or round."""
        if depth > _DEEPEST:
            return []
        match term.node:
            case tree.Constant(value=value):
                return [value]
            case tree.Name(name=name):
                return self._named(term, name, depth + 1)
            case tree.ListOf():
                return [[*items] for items in _combined([self.values(part, depth + 1) for part in term.below()])]
            case tree.Arithmetic(operators=operators) if set(operators) == {"+"}:
                rows = _combined([self.values(part, depth + 1) for part in term.below()])
                return ["".join(map(str, row)) for row in rows if all(isinstance(part, str) for part in row)]
            case tree.Field(subject=subject, name=name):
                maps = self.values(term.at(subject), depth + 1)
                return [each[name] for each in maps if isinstance(each, dict) and name in each]
            case _:
                return []

    def _named(self, term: Term, name: str, depth: int) -> list[Data]:
        meaning = self.meaning(term, name)
        if isinstance(meaning, Term):
            return self.values(meaning, depth)
        if isinstance(meaning, Item):
            lists = [each for each in self.values(meaning.source, depth) if isinstance(each, list)]
            return [item for items in lists for item in items][:_MOST_VALUES]
        if isinstance(meaning, Var):
            outside = Term(term.node, meaning.uses, term.lets)
            return [value for var in meaning.values for value in self._filled(var, outside, depth)][:_MOST_VALUES]
        return []

    def _filled(self, var: Pending[Data], outside: Term, depth: int) -> Iterator[Data]:
        inner = var.expressions
        for row in _combined([self.values(outside.at(each.tree), depth) for each in inner]):

            def evaluate(expression: Expression, row: tuple[Data, ...] = row) -> Data:
                return row[inner.index(expression)]

            try:
                yield var.fill(evaluate)
            except LoadError:
                return


def _combined(parts: list[list[Data]]) -> list[tuple[Data, ...]]:
    """Each combination of one value from each part.

    Empty if two parts vary, since it is not known which values meet.
    """
    if sum(len(values) > 1 for values in parts) > 1:
        return []
    return [row for row in product(*parts) if len(repr(row)) <= _LONGEST_TEXT]
