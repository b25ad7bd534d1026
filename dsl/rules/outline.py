"""What can be known of a scenario without running it. Whatever cannot be known is None, and no rule guesses at it."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ...common.data import Data
from ...common.generic import T
from ..actions import ScriptedCall, ScriptedReply, Seed, Stimulus, TurnRules
from ..diagnostics import Diagnostic, LoadError, Span
from ..expressions import Expression, tree
from ..expressions.builtins import FREE_NAMES
from ..model import (
    CheckStep,
    LetStep,
    ModelStep,
    Pending,
    Scenario,
    ScoreStep,
    SeedStep,
    Step,
    StimulusStep,
    Turn,
    Vars,
)

_LONGEST_JOINED = 10_000


class _Unknown(Exception):
    pass


@dataclass
class Outline:
    scenario: Scenario
    own_names: set[str] = field(default_factory=set[str])
    """Names whose value depends on the variant or the place."""
    _known: dict[int, Any] = field(default_factory=dict[int, Any])

    def __post_init__(self) -> None:
        self.own_names.update(*self.scenario.each.values())
        for step in self.scenario.steps:
            self.own_names.update(*(use.vars for use in step.uses))
            if isinstance(step, LetStep | ScoreStep):
                self.own_names.update(binding.name for binding in step.bindings)

    def of_variant(self, variant: Vars) -> "Outline":
        """An outline in which the vars of this variant are known."""
        return Outline(replace(self.scenario, vars={**self.scenario.vars, **variant}, each={}))

    def variants(self) -> Iterator["Outline"]:
        return map(self.of_variant, self.scenario.each.values()) if self.scenario.each else iter([self])

    def known(self, pending: Pending[T]) -> T | None:
        if id(pending) not in self._known:
            try:
                self._known[id(pending)] = pending.fill(self._evaluate)
            except (_Unknown, LoadError):
                self._known[id(pending)] = None
        return self._known[id(pending)]

    def nodes(self, expression: Expression) -> list[tree.Node]:
        if id(expression) not in self._known:
            self._known[id(expression)] = list(tree.walk(expression.tree))
        return self._known[id(expression)]

    def turn(self, turn: Turn) -> tuple[TurnRules | None, ScriptedReply | None]:
        return self.known(turn.rules), self.known(turn.reply)

    def text(self, node: tree.Node) -> str | None:
        """The node's text, if it is a literal, a var that holds a literal, or several of those joined."""
        value = self.value(node)
        return value if isinstance(value, str) else None

    def value(self, node: tree.Node) -> Data:
        try:
            return self._value(node)
        except _Unknown:
            return None

    def channel(self, node: tree.Node) -> str | None:
        """The node's name, if it is a built-in that none of the scenario's own names hides."""
        if isinstance(node, tree.Name) and node.name not in self.own_names and node.name not in self.scenario.vars:
            return None if node.name in FREE_NAMES and node.name in self._local_names else node.name
        return None

    @cached_property
    def _local_names(self) -> set[str | None]:
        """The `as` names, and the variables of the checks' loops."""
        steps = self.scenario.steps
        nodes = (node for step in steps for check in checks_of(step) for node in self.nodes(check))
        return {
            *(step.name for step in steps if isinstance(step, StimulusStep)),
            *(name for step in steps if isinstance(step, ModelStep) for turn in step.all_turns for name in turn.names),
            *(loop.name for node in nodes if isinstance(node, tree.Comprehension) for loop in node.loops),
        }

    def file_path(self, node: tree.Node) -> str | None:
        """The path in a `file(PATH)`."""
        if isinstance(node, tree.FunctionCall) and self.channel(node.function) == "file" and node.arguments:
            path = self.text(node.arguments[0])
            return path and posixpath.normpath(path)
        return None

    def is_portable(self, run: Stimulus | None) -> bool:
        """Whether this stimulus is meant for any harness, so that lint may assume what harnesses usually do."""
        needs_one = any(need.startswith("harness-") for need in self.scenario.needs)
        return (
            run is not None and run.entry in ("headless", "terminal", "acp") and not (needs_one or run.args or run.env)
        )

    def _joined(self, nodes: tuple[tree.Node, ...]) -> str:
        texts = [text for node in nodes if (text := self.text(node)) is not None]
        if len(texts) < len(nodes) or sum(map(len, texts)) > _LONGEST_JOINED:
            raise _Unknown
        return "".join(texts)

    def _evaluate(self, expression: Expression) -> Data:
        return self._value(expression.tree)

    def _value(self, node: tree.Node) -> Data:
        if isinstance(node, tree.Constant):
            return node.value
        if isinstance(node, tree.Name) and node.name not in self.own_names:
            value = self.scenario.vars.get(node.name)
            if value is not None and not value.expressions:
                return self.known(value)
        if isinstance(node, tree.FunctionCall) and self.channel(node.function) == "text" and len(node.arguments) == 1:
            return self._joined(node.arguments)
        if isinstance(node, tree.Arithmetic) and set(node.operators) == {"+"}:
            return self._joined(node.operands)
        raise _Unknown


def warning(step: Step, span: Span, rule: str, message: str, mend: str) -> Diagnostic:
    return Diagnostic(span, rule, message, mend, severity="warning", via=tuple(use.span for use in reversed(step.uses)))


def conjuncts(node: tree.Node) -> Iterator[tree.Node]:
    """The parts of a check that must each hold."""
    if isinstance(node, tree.Logic) and node.operator == "and":
        for operand in node.operands:
            yield from conjuncts(operand)
    else:
        yield node


def checks_of(step: Step) -> list[Expression]:
    if isinstance(step, ScoreStep):
        return [check.that for check in step.checks]
    return [check.that for check in step.checks] if isinstance(step, CheckStep) else []


def parts_of(step: Step) -> list[tuple[Expression, tree.Node]]:
    return [(check, part) for check in checks_of(step) for part in conjuncts(check.tree)]


def replies_of(outline: Outline, step: Step) -> list[ScriptedReply | None]:
    return [outline.known(turn.reply) for turn in step.all_turns] if isinstance(step, ModelStep) else []


def search_in(outline: Outline, node: tree.Node) -> tuple[tree.Node | None, str, bool]:
    """If the node searches for known text: what it searches, the text, and whether the text must be there."""
    if isinstance(node, tree.Not):
        subject, text, present = search_in(outline, node.operand)
        return subject, text, not present
    if isinstance(node, tree.Compare) and node.operator in ("contains", "lacks", "in", "not in"):
        subject, sought = (node.right, node.left) if node.operator in ("in", "not in") else (node.left, node.right)
        if (text := outline.text(sought)) is not None:
            return subject, text, node.operator in ("contains", "in")
    return None, "", False


def seeds_of(outline: Outline) -> list[Seed | None]:
    return [outline.known(step.seed) for step in outline.scenario.steps if isinstance(step, SeedStep)]


def calls_of(outline: Outline, step: Step) -> list[ScriptedCall | None]:
    """The calls of a step's turns. A turn that is not known gives one None."""
    return [call for reply in replies_of(outline, step) for call in (reply.calls if reply else [None])]
