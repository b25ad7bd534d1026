"""Warns of a number in a var that reaches text in another form than it was typed in: `0042` as `42`.

Each expression is followed to the written values that it may give. Scopes are merged: a name means all its values.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..diagnostics import Diagnostic
from ..expressions import Expression, tree
from ..model import Binding, LetStep, ModelStep, ScoreStep, Step, Vars, WaitStep
from ..nodes import Node, as_text
from ..reading.templates import Pieces, Template
from ..text import quoted
from ..variants import templates_of
from .outline import Outline
from .proof import checks_of

_NUMBER_KEYS = frozenset(
    {"chunk", "delay", "exit", "mtime", "page_size", "repeat", "retry_after", "status"}
    | {"arguments", "call", "error", "json", "resize", "size", "usage", "with"}
)
"""Under these a number stays a number."""
_PASSING_ON = ("min", "max", "sorted", "unique", "values")


def unquoted_numbers(outline: Outline) -> Iterator[Diagnostic]:
    scenario, twin = outline.scenario, outline.scenario.twin
    uses = {id(use): use.vars for step in scenario.steps for use in step.uses}
    layers: list[Vars] = [scenario.vars, *scenario.each.values(), twin.vars if twin else {}, *uses.values()]
    written = [(name, var) for layer in layers for name, var in layer.items() if isinstance(var, Template)]
    altered = dict.fromkeys(node for _, var in written for node in var.node.walk() if _is_altered(node))
    if not altered:
        return
    flow = _Flow(written)
    flow.follow(twin.steps if twin else scenario.steps)
    for node in altered:
        if node in flow.in_text:
            message = f"{quoted(node.text)} is a number, so in text it becomes {quoted(as_text(node.plain()))}"
            yield Diagnostic(node.span, "unquoted-number", message, f'write `"{node.text}"`', "warning")


def _is_altered(node: Node) -> bool:
    return type(node.value) in (int, float) and as_text(node.plain()) != node.text


class _Flow:
    def __init__(self, written: list[tuple[str, Template[Any]]]) -> None:
        self.in_text: set[Node] = set()
        self._names: dict[str, set[Node]] = {}
        self._functions: dict[str, Binding] = {}
        self._pieces: dict[Node, Pieces] = {}
        self._given: dict[Node, set[Node]] = {}
        self._seen: set[tuple[Node, bool]] = set()
        for name, var in written:
            self._names.setdefault(name, set()).add(var.node)
            self._pieces.update(var.pieces)

    def follow(self, steps: Iterable[Step]) -> None:
        for step in steps:
            for binding in step.bindings if isinstance(step, LetStep | ScoreStep) else ():
                values = self._values(binding.value.tree, {name: set() for name in binding.parameters or ()})
                self._names.setdefault(binding.name, set()).update(values)
                if binding.parameters is not None:
                    self._functions[binding.name] = binding
            conditions = [turn.when for turn in step.turns] if isinstance(step, ModelStep) else []
            for expression in (*checks_of(step), *conditions, step.until if isinstance(step, WaitStep) else None):
                if expression:
                    self._values(expression.tree, {})
            for _, template in templates_of([step]):
                self._pieces.update(template.pieces)
                self._fill(template.node, not isinstance(step, WaitStep))

    def _fill(self, node: Node, is_text: bool) -> None:
        for each in self._filled([node]):
            if (each, is_text) in self._seen:
                continue
            self._seen.add((each, is_text))
            if is_text and not isinstance(each.value, dict | list):
                self.in_text.add(each)
            for child in each.items:
                self._fill(child, is_text)
            for key, child in each.entries.items():
                self._spell([each.key(key)])
                self._fill(child, is_text and key not in _NUMBER_KEYS)

    def _spell(self, nodes: Iterable[Node]) -> None:
        """All of these become text."""
        for node in self._filled(nodes) - self.in_text:
            self.in_text.add(node)
            self._spell(node.items or node.entries.values())

    def _filled(self, nodes: Iterable[Node]) -> set[Node]:
        """With what each `${{ }}` may give in its place."""
        found: set[Node] = set()
        for node in nodes:
            if (pieces := self._pieces.get(node)) and node not in self._given:
                self._given[node] = set()
                values = self._all((piece.tree for piece in pieces if isinstance(piece, Expression)), {})
                if len(pieces) == 1:
                    self._given[node] = values
                else:
                    self._spell(values)
            found |= self._given.get(node, {node})
        return found

    def _all(self, nodes: Iterable[tree.Node], loops: Mapping[str, set[Node]]) -> set[Node]:
        return {value for node in nodes for value in self._values(node, loops)}

    def _values(self, node: tree.Node, loops: Mapping[str, set[Node]]) -> set[Node]:
        """A list or map that an expression makes stands as its items."""
        match node:
            case tree.Name():
                return loops[node.name] if node.name in loops else self._filled(self._names.get(node.name, ()))
            case tree.Field(name=key) | tree.Index(index=tree.Constant(value=str() | int() as key)):
                return self._filled(each.at(key) for each in self._values(node.subject, loops))
            case tree.Index():
                return self._items(self._values(node.subject, loops))
            case tree.Comprehension():
                for loop in node.loops:
                    loops = {**loops, loop.name: self._items(self._values(loop.source, loops))}
                    self._all(loop.conditions, loops)
                return self._values(node.item, loops)
            case tree.Call():
                return self._call(node.function.name, self._all(node.arguments, loops))
            case _:
                values = self._all(tree.children(node), loops)
                if isinstance(node, tree.Slice | tree.Conditional | tree.ListOf | tree.MapOf):
                    return values
                return {value for value in values if value.items and isinstance(node, tree.Arithmetic)}

    def _items(self, nodes: set[Node]) -> set[Node]:
        return self._filled(child for node in nodes for child in node.items or node.entries.values() or [node])

    def _call(self, name: str, arguments: set[Node]) -> set[Node]:
        own = self._functions.get(name)
        inside = (
            (part.function.name for part in tree.walk(own.value.tree) if isinstance(part, tree.Call)) if own else ()
        )
        if name == "text" or any(called == "text" or called in self._functions for called in inside):
            self._spell(arguments)
        return arguments | self._names[name] if own else self._items(arguments) if name in _PASSING_ON else set()
