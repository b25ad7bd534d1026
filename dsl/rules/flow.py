"""Works out which of the values written in a scenario each expression may give.

Scopes are not told apart: a name stands for every value that it has anywhere.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from ..expressions import Expression, tree
from ..model import Binding, LetStep, ModelStep, Scenario, ScoreStep, Step, Vars, WaitStep
from ..nodes import Node
from ..reading.templates import Pieces, Template
from ..reading.variants import templates_of
from .outline import checks_of

_NUMBER_KEYS = frozenset(
    {"chunk", "delay", "exit", "mtime", "page_size", "repeat", "retry_after", "status"}
    | {"arguments", "call", "error", "json", "resize", "size", "usage", "with"}
)
"""The keys under which a number stays a number, and does not become text."""
_PASSING_ON = ("min", "max", "sorted", "unique", "values")


def written_vars(scenario: Scenario) -> list[tuple[str, Template[Any]]]:
    """The vars of the scenario, its variants, its twin and its `use` steps."""
    uses = {id(use): use.vars for step in scenario.steps for use in step.uses}
    layers: list[Vars] = [
        scenario.vars,
        *scenario.each.values(),
        scenario.twin.vars if scenario.twin else {},
        *uses.values(),
    ]
    return [(name, var) for layer in layers for name, var in layer.items() if isinstance(var, Template)]


class Flow:
    def __init__(self, written: list[tuple[str, Template[Any]]]) -> None:
        self.in_text: set[Node] = set()
        self._names: dict[str, set[Node]] = {}
        self.functions: dict[str, Binding] = {}
        self.pieces: dict[Node, Pieces] = {}
        self._given: dict[Node, set[Node]] = {}
        self._seen: set[tuple[Node, bool]] = set()
        for name, var in written:
            self._names.setdefault(name, set()).add(var.node)
            self.pieces.update(var.pieces)

    def follow(self, steps: Iterable[Step]) -> None:
        for step in steps:
            for binding in step.bindings if isinstance(step, LetStep | ScoreStep) else ():
                values = self.values(binding.value.tree, {name: set() for name in binding.parameters or ()})
                self._names.setdefault(binding.name, set()).update(values)
                if binding.parameters is not None:
                    self.functions[binding.name] = binding
            conditions = [turn.when for turn in step.all_turns] if isinstance(step, ModelStep) else []
            for expression in (*checks_of(step), *conditions, step.until if isinstance(step, WaitStep) else None):
                if expression:
                    self.values(expression.tree, {})
            for _, template in templates_of([step]):
                self.pieces.update(template.pieces)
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
        """Notes that these values, and all that is inside them, become text."""
        for node in self._filled(nodes) - self.in_text:
            self.in_text.add(node)
            self._spell(node.items or node.entries.values())

    def _filled(self, nodes: Iterable[Node]) -> set[Node]:
        """The nodes, with each `${{ }}` replaced by the values that it may give."""
        found: set[Node] = set()
        for node in nodes:
            if (pieces := self.pieces.get(node)) and node not in self._given:
                self._given[node] = set()
                values = self._all((piece.tree for piece in pieces if isinstance(piece, Expression)), {})
                if len(pieces) == 1:
                    self._given[node] = values
                else:
                    self._spell(values)
                    self._given[node] = {node}
            found |= self._given.get(node, {node})
        return found

    def _all(self, nodes: Iterable[tree.Node], loops: Mapping[str, set[Node]]) -> set[Node]:
        return {value for node in nodes for value in self.values(node, loops)}

    def values(self, node: tree.Node, loops: Mapping[str, set[Node]]) -> set[Node]:
        """The written values that the node may give. For a list or map that it builds, those are the items."""
        match node:
            case tree.Name():
                return loops[node.name] if node.name in loops else self._filled(self._names.get(node.name, ()))
            case tree.Field(name=key) | tree.Index(index=tree.Constant(value=str() | int() as key)):
                return self._filled(each.at(key) for each in self.values(node.subject, loops))
            case tree.Index():
                return self.items(self.values(node.subject, loops))
            case tree.Comprehension():
                for loop in node.loops:
                    loops = {**loops, loop.name: self.items(self.values(loop.source, loops))}
                    self._all(loop.conditions, loops)
                return self.values(node.item, loops)
            case tree.FunctionCall():
                return self._call(node.function.name, self._all(node.arguments, loops))
            case _:
                values = self._all(tree.children(node), loops)
                if isinstance(node, tree.Slice | tree.Conditional | tree.ListOf | tree.MapOf):
                    return values
                return {value for value in values if value.items and isinstance(node, tree.Arithmetic)}

    def items(self, nodes: set[Node]) -> set[Node]:
        return self._filled(child for node in nodes for child in node.items or node.entries.values() or [node])

    def _call(self, name: str, arguments: set[Node]) -> set[Node]:
        own = self.functions.get(name)
        inside = (
            (part.function.name for part in tree.walk(own.value.tree) if isinstance(part, tree.FunctionCall))
            if own
            else ()
        )
        if name == "text" or any(called == "text" or called in self.functions for called in inside):
            self._spell(arguments)
        return arguments | self._names[name] if own else self.items(arguments) if name in _PASSING_ON else set()
