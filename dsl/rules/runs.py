"""Tells which steps belong to which session, and what their checks look at."""

import re
from collections.abc import Iterator, Sequence

from ..expressions import Expression
from ..model import LetStep, ModelStep, Scenario, ScoreStep, Step, StimulusStep, WaitStep
from .outline import Outline, checks_of

_ENDING = re.compile(
    r"\b(exit|running)\b|\b(stdout|stderr|output|screen)\)* *(contains|matches|==(?! *(\"\"|'')))"
    r"|(?<!not )\bin +(\w+[.(])*(stdout|stderr|output|screen)\b"
)
_SH_FIELD = re.compile(r"(?<=['\"]\))\.\w+")


def steps_by_run(steps: Sequence[Step]) -> list[list[Step]]:
    """Each `stimulus`, with the steps up to the next."""
    runs: list[list[Step]] = []
    for step in steps:
        if isinstance(step, StimulusStep):
            runs.append([])
        if runs:
            runs[-1].append(step)
    return runs


def text_about(scenario: Scenario, own_steps: Sequence[Step]) -> str:
    """The text of every expression that may read one session: in its steps, by its name, or in a var or function."""
    start = own_steps[0]
    name = re.compile(rf"\b{re.escape(start.name)}\b") if isinstance(start, StimulusStep) and start.name else None
    found = [each for step in own_steps for each in _expressions(step)]
    found += [each for step in scenario.steps for each in _expressions(step) if name and name.search(each.text)]
    bindings = (each for step in scenario.steps if isinstance(step, LetStep) for each in step.bindings)
    found += [binding.value for binding in bindings if binding.parameters is not None]
    layers = (scenario.vars, *scenario.each.values(), *(use.vars for step in own_steps for use in step.uses))
    found += [each for layer in layers for var in layer.values() for each in var.expressions]
    return _SH_FIELD.sub("", "\n".join(each.text for each in found))


def looks_at_ending(text: str) -> bool:
    """Whether these expressions read a session's exit code, or look for something that it printed."""
    return bool(_ENDING.search(text))


def may_not_ask(outline: Outline, own_steps: Sequence[Step]) -> bool:
    """Whether the session has turns and all are optional, so that a harness may rightly refuse to start."""
    rules = [outline.known(turn.rules) for step in own_steps if isinstance(step, ModelStep) for turn in step.turns]
    return bool(rules) and all(each and each.optional for each in rules)


def _expressions(step: Step) -> Iterator[Expression]:
    yield from checks_of(step)
    if isinstance(step, LetStep | ScoreStep):
        yield from (binding.value for binding in step.bindings)
    if isinstance(step, WaitStep) and step.until:
        yield step.until
