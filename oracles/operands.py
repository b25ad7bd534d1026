"""Turns the evaluator's notes into the operands of a check's result, each cut around the part that mattered."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..common.text import visible
from ..dsl.expressions import Expression, Node, tree, walk
from ..records.checks import Operand
from ..records.evidence import Unreadable
from . import display
from .budget import StepBudget
from .operators import pattern_of
from .values import Gapped, Value, kind_of, to_data

_MOST_OPERANDS = 12
_LONGEST_SOURCE = 100
_SHORT = 60
_LARGEST_DIFFED_DATA = 10**6
_SHORTEST_NEAR_MISS = 4
_LITERAL = (tree.Constant, tree.Negative, tree.ListOf, tree.MapOf)


@dataclass(slots=True)
class Note:
    """A value that was read. It is only put into words if it is still there when the check ends."""

    expression: Expression
    node: Node | str
    """The node that was evaluated or, as text, the name of a loop's variable."""
    value: Value
    against: tuple[tree.Compare, Value, Value] | None = None
    """The comparison of which it is a side, with both values."""
    position: tuple[int, int | None] | None = None
    """Which round of a loop, and of how many."""
    problem: str | None = None
    """Why `has` could not read it."""
    shortened: bool = False
    """Whether it is `sent` without the strings that requests repeat."""
    diff: str | None = None
    """A diff that explains the field that was read from the value."""


def operands(notes: Sequence[Note]) -> tuple[Operand, ...]:
    worth_showing = [note for note in notes if isinstance(note.node, str) or not _is_literal(note.node)]
    if len(worth_showing) > _MOST_OPERANDS:
        worth_showing[_MOST_OPERANDS // 2 : -_MOST_OPERANDS // 2] = []
    return tuple(dict.fromkeys(map(operand, worth_showing)))


def operand(note: Note) -> Operand:
    source = _source(note.expression, note.node)
    if note.problem:
        return Operand(source, "unreadable", visible(note.problem))
    shown = _around_what_matters(note)
    if note.position:
        number, total = note.position
        shown += f" (item {number:,} of {total:,})" if total else f" (round {number})"
    return Operand(source, kind_of(note.value), shown)


def difference(notes: Sequence[Note]) -> str | None:
    """The diff to show for a failed check: the last that explains a field, or that of the last `==` on long values."""
    for note in reversed(notes):
        if note.diff:
            return note.diff
        if note.against and note.against[0].operator == "==" and not note.position:
            node, left, right = note.against
            old, new = _as_lines(left), _as_lines(right)
            if old is not None and new is not None and old != new and kind_of(left) == kind_of(right):
                several_lines = isinstance(left, str) and ("\n" in old[:-1] or "\n" in new[:-1])
                if several_lines or max(len(old), len(new)) > _SHORT:
                    titles = (_title(note.expression, side) for side in (node.left, node.right))
                    return display.diff(old, new, *titles, exact=isinstance(left, str))
    return None


def _as_lines(value: Value) -> str | None:
    if isinstance(value, list | dict):
        with suppress(Unreadable, RecursionError, ValueError):
            if StepBudget().weigh(value) <= _LARGEST_DIFFED_DATA:
                return json.dumps(to_data(value), indent=1, sort_keys=True, ensure_ascii=False)
    return value if isinstance(value, str) else None


def _title(expression: Expression, node: Node) -> str:
    return "expected" if _is_literal(node) else _source(expression, node)


def _is_literal(node: Node) -> bool:
    return all(isinstance(part, _LITERAL) for part in walk(node))


def _source(expression: Expression, node: Node | str) -> str:
    written = node if isinstance(node, str) else " ".join(map(str.strip, expression.source(node).split("\n")))
    return visible(written if len(written) <= _LONGEST_SOURCE else f"{written[:_LONGEST_SOURCE]}...")


def _around_what_matters(note: Note) -> str:
    value = note.value
    if not note.against:
        return display.show(value)
    node, left, right = note.against
    whole, part = (right, left) if node.operator in ("in", "not in") else (left, right)
    if node.operator in ("==", "!=") and isinstance(left, str) and isinstance(right, str) and left != right:
        return display.show(value, display.first_difference(left, right))
    if value is whole and node.operator in ("in", "not in", "contains", "lacks", "matches"):
        if isinstance(whole, list) and not isinstance(part, list | dict):
            return display.show(whole, whole.index(part) if part in whole else None)
        for text in (whole.head, whole.tail) if isinstance(whole, Gapped) else (whole,):
            if isinstance(text, str) and isinstance(part, str) and len(text) > display.WIDTH:
                found = _find_match(text, part) if node.operator == "matches" else _find(text, part, text is whole)
                if found is not None:
                    return display.show(text, found)
    return display.show(value)


def _find_match(text: str, pattern: str) -> int | None:
    with suppress(Unreadable):
        found = pattern_of(pattern).search(text)
        return found and found[0]
    return None


def _find(text: str, part: str, near: bool) -> int | None:
    """Where `part` is in the text. With `near`, falls back to where half of it is, as the likeliest near match."""
    middle = len(part) // 2
    halves = (part[:middle], part[middle:]) if near and middle >= _SHORTEST_NEAR_MISS else ()
    return next((found for piece in (part, *halves) if (found := text.find(piece)) >= 0), None)
