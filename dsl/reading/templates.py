"""Values that hold `${{ }}`: they are checked as far as they are known, and again once they are filled."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, TypeAlias

from ...common.data import Data
from ...common.generic import T
from ...common.text import quoted
from ..diagnostics import Diagnostic, LoadError, Span
from ..expressions import Expression
from ..nodes import Node, as_text
from ..validation import validate
from .fixtures import Fixtures
from .shapes import shape

Evaluate: TypeAlias = Callable[[Expression], Data]
Pieces: TypeAlias = tuple[str | Expression, ...]


def no_faults(node: Node, fixtures: Fixtures) -> Iterable[Diagnostic]:
    return ()


@dataclass(frozen=True, slots=True)
class Form(Generic[T]):
    """How to validate and convert one kind of value, such as a `seed` or a turn."""

    shape: str
    convert: Callable[[Node, Fixtures], T]
    """Converts a node that is filled in and has no faults."""
    faults: Callable[[Node, Fixtures], Iterable[Diagnostic]] = no_faults
    """Finds what the schema cannot. It must accept any node, filled in or not, valid or not."""
    fixed: tuple[str, ...] = ()
    """Keys that are read before this value is filled, so that no expression may bring them in."""


@dataclass(frozen=True, slots=True)
class Template(Generic[T]):
    node: Node
    form: Form[T]
    pieces: Mapping[Node, Pieces]
    fixtures: Fixtures
    via: tuple[Span, ...]

    @property
    def span(self) -> Span:
        return self.node.span

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return tuple(piece for pieces in self.pieces.values() for piece in pieces if not isinstance(piece, str))

    def fill(self, evaluate: Evaluate) -> T:
        return self.form.convert(self.filled(evaluate), self.fixtures)

    def filled(self, evaluate: Evaluate) -> Node:
        if not self.pieces:
            return self.node
        problems: list[Diagnostic] = []
        node = self._fill(self.node, evaluate, problems)
        problems += validate(node, shape(self.form.shape), name=self.form.shape)
        for key in self.form.fixed:
            if key in node.entries and node.key(key).filled:
                message = f"the key `{key}` cannot come from `${{{{ }}}}`"
                problems.append(Diagnostic(node.key(key).span, "misplaced-template", message, "write it out"))
        problems = problems or list(self.form.faults(node, self.fixtures))
        if problems:
            raise LoadError(replace(problem, via=self.via) for problem in problems)
        return node

    def _fill(self, node: Node, evaluate: Evaluate, problems: list[Diagnostic]) -> Node:
        if node in self.pieces:
            values = [piece if isinstance(piece, str) else evaluate(piece) for piece in self.pieces[node]]
            return node.holding(values[0] if len(values) == 1 else "".join(map(as_text, values)))
        if isinstance(node.value, list):
            return node.having([self._fill(item, evaluate, problems) for item in node.value])
        if not isinstance(node.value, dict):
            return node
        result, keys = node.having({}), dict[str, Node]()
        for name, value in node.value.items():
            key = node.key(name)
            if key in self.pieces:
                name = as_text(self._fill(key, evaluate, problems).plain())
                key = key.holding(name)
            if name in keys:
                message = f"once filled, two keys are both {quoted(name)}"
                problems.append(Diagnostic(key.span, "duplicate-key", message, "make them differ"))
            keys[name], result.entries[name] = key, self._fill(value, evaluate, problems)
        result.keys = keys
        return result


def one_of(node: Node, choices: Iterable[str], what: str, mend: str | None = None) -> Iterable[Diagnostic]:
    """Reports a map that does not have exactly one of these keys."""
    options = list(choices)
    given = [key for key in node.entries if key in options]
    if len(given) > 1:
        message = f"{what} cannot have both `{given[0]}` and `{given[1]}`"
        yield Diagnostic(node.key(given[1]).span, "conflicting-keys", message, mend or "keep one of them")
    elif not given and isinstance(node.value, dict):
        yield Diagnostic(node.span, "missing-key", f"{what} is incomplete", f"add one of: {', '.join(options)}")


def _data(node: Node, fixtures: Fixtures) -> Data:
    return node.plain()


def _text(node: Node, fixtures: Fixtures) -> str:
    return node.text


DATA: "Form[Data]" = Form("anything", _data)
TEXT = Form("text", _text)
