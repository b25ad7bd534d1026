"""Warns of a check that is indented so far that YAML reads it as part of the `message` above it."""

import re
from collections.abc import Iterator

from ...common.text import quoted
from ..diagnostics import Diagnostic, LoadError, Span
from ..expressions import parse_expression, tree
from ..expressions.builtins import CHANNELS
from ..model import Check, CheckStep, ModelStep, ScoreStep, Step, StimulusStep
from ..reading.templates import Template
from .outline import Outline, warning

_LATER_LINE = re.compile(r"\n *((- +)?(?:(?:assert|assume|that): +)?(\S.*))")


def swallowed_checks(outline: Outline) -> Iterator[Diagnostic]:
    for step in outline.scenario.steps:
        for check in _checks(step):
            node = check.message.node if isinstance(check.message, Template) else None
            # Skip a quoted message: its closing quote shows where the author meant it to end.
            if node is None or node.style in ("'", '"'):
                continue
            for line in _LATER_LINE.finditer(node.source.text, node.start, node.end):
                span = node.source.span(*line.span(1))
                is_first = node.style and "\n" not in node.source.text[node.start : line.start()]
                if not is_first and _is_check(outline, line[3], span, listed=bool(line[2])):
                    message = f"{quoted(line[3])} is part of the `message` above it, so it is never checked"
                    mend = "start it with a `- ` that stands right below the one before `that`"
                    yield warning(step, span, "swallowed-check", message, mend)


def _checks(step: Step) -> list[Check]:
    if isinstance(step, ScoreStep):
        return list(step.checks)
    return list(step.checks) if isinstance(step, CheckStep) else []


def _is_check(outline: Outline, line: str, span: Span, listed: bool) -> bool:
    """Whether it parses as a condition on names that exist. Prose seldom does both."""
    text = line.strip()
    text = text[1:-1] if text[0] == text[-1] and text[0] in "'\"" and text[0] not in text[1:-1] else text
    try:
        parsed = parse_expression(text, lambda offset, length: span).tree
    except LoadError:
        return False
    nodes = list(tree.walk(parsed))
    names = {node.name for node in nodes if isinstance(node, tree.Name)}
    loops = {loop.name for node in nodes if isinstance(node, tree.Comprehension) for loop in node.loops}
    bare = parsed.operand if isinstance(parsed, tree.Not) else parsed
    if isinstance(bare, tree.Name):
        return listed and bare.name == "running"
    reads = names or any(isinstance(node, tree.FunctionCall) for node in nodes)
    is_condition = isinstance(bare, tree.Compare | tree.Logic | tree.Field | tree.FunctionCall)
    return bool(reads) and is_condition and names <= {*loops, *_known_names(outline)}


def _known_names(outline: Outline) -> Iterator[str]:
    yield from (*CHANNELS, *outline.own_names, *outline.scenario.vars)
    for step in outline.scenario.steps:
        if isinstance(step, StimulusStep) and step.name:
            yield step.name
        elif isinstance(step, ModelStep):
            yield from (name for turn in step.all_turns for name in turn.names)
