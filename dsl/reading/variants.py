"""Fills in a scenario's steps for each variant, as far as its vars are written out, to find values that do not fit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, assert_never

from ...common.data import Data
from ...common.text import quoted
from .. import model
from ..diagnostics import Diagnostic, LoadError
from ..expressions import Expression, tree
from ..model import Scenario, Step, Vars
from .inputs import TwinStimulus
from .templates import Template

_MOST_NODES = 20_000
"""How many nodes lint fills in at most. The rest is still checked when its step runs."""


class _NotWritten(Exception):
    pass


def variant_faults(scenario: Scenario) -> Iterator[Diagnostic]:
    """Finds vars whose values do not fit where they are filled in. The scenario must have no other error."""
    room = _MOST_NODES
    rebound = {each.name for step in scenario.steps if isinstance(step, model.LetStep) for each in step.bindings}
    for where, waiting, layers in _plays(scenario):
        for step, template in waiting:
            if (room := room - template.node.size) < 0:
                return
            try:
                room -= _try(template, step, layers, rebound)
            except _NotWritten:
                continue
            except LoadError as error:
                yield from (replace(found, message=found.message + where) for found in error.diagnostics)
                return


def _plays(scenario: Scenario) -> Iterator[tuple[str, list[tuple[Step, Template[Any]]], Sequence[Vars]]]:
    """For each variant, and then each twin: its name in a message, the templates to fill in, and its vars."""
    variants: list[tuple[str, Vars]] = [*scenario.each.items()] or [("", {})]
    waiting = templates_of(scenario.steps)
    for label, own in variants:
        yield f", in the variant {quoted(label)}" if label else "", waiting, (scenario.vars, own)
    if twin := scenario.twin:
        waiting = templates_of(twin.steps)
        for label, own in variants:
            where = f", in the twin of {quoted(label)}" if label else ", in the twin"
            yield where, waiting, (scenario.vars, own, twin.vars)


def templates_of(steps: Iterable[Step]) -> list[tuple[Step, Template[Any]]]:
    """The parts of these steps that hold `${{ }}`, other than checks and their messages."""
    return [(step, part) for step in steps for part in parts_of(step) if isinstance(part, Template) and part.pieces]


def parts_of(step: Step) -> list[model.Pending[Any]]:
    match step:
        case model.SeedStep():
            return [step.seed]
        case model.StimulusStep(stimulus=TwinStimulus() as both):
            return [both.own, both.twin]
        case model.StimulusStep():
            return [step.stimulus]
        case model.SendStep():
            return [step.send]
        case model.WaitStep():
            return [step.patience]
        case model.ModelStep():
            return [part for turn in step.all_turns for part in (turn.rules, turn.reply)]
        case model.ScoreStep():
            return [step.hidden]
        case model.LetStep() | model.CheckStep():
            return []
        case _:
            assert_never(step)


def _try(template: Template[Any], step: Step, layers: Sequence[Vars], rebound: set[str]) -> int:
    """Fills in the template, and returns the size of the values used. Raises _NotWritten or LoadError."""
    size = 0

    def value(expression: Expression) -> Data:
        nonlocal size
        var = _written(expression, step, layers, rebound)
        size += var.node.size
        if var.pieces or size > _MOST_NODES:
            raise _NotWritten
        return var.node.plain()

    template.filled(value)
    return size


def whole_expression(value: model.Pending[Any]) -> Expression | None:
    """The expression, if the value is a single `${{ }}` and nothing else."""
    pieces = value.pieces.get(value.node, ()) if isinstance(value, Template) else ()
    return pieces[0] if len(pieces) == 1 and isinstance(pieces[0], Expression) else None


def _written(expression: Expression | None, step: Step, layers: Sequence[Vars], rebound: set[str]) -> Template[Any]:
    """Follows a name to the var in which its value is written out. Lint has refused any cycle. Raises _NotWritten."""
    seen = [*layers, *(use.vars for use in step.uses)]
    while expression and isinstance(expression.tree, tree.Name) and (name := expression.tree.name) not in rebound:
        owner = next((index for index in reversed(range(len(seen))) if name in seen[index]), None)
        if owner is None or not isinstance(var := seen[owner][name], Template):
            break
        # The scenario's vars can all read each other. The vars of a `use` can read only those outside it.
        expression, seen = whole_expression(var), seen[: max(owner, len(layers))]
        if expression is None:
            return var
    raise _NotWritten
