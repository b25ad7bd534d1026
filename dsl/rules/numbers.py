"""Warns of a number in a var that reaches text in another form than it was typed in: `0042` as `42`."""

from collections.abc import Iterator

from ...common.text import quoted
from ..diagnostics import Diagnostic
from ..nodes import Node, as_text
from .flow import Flow, written_vars
from .outline import Outline


def unquoted_numbers(outline: Outline) -> Iterator[Diagnostic]:
    scenario, twin = outline.scenario, outline.scenario.twin
    written = written_vars(scenario)
    altered = dict.fromkeys(node for _, var in written for node in var.node.walk() if _is_altered(node))
    if not altered:
        return
    flow = Flow(written)
    flow.follow(twin.steps if twin else scenario.steps)
    for node in altered:
        if node in flow.in_text:
            message = f"{quoted(node.text)} is a number, so in text it becomes {quoted(as_text(node.plain()))}"
            yield Diagnostic(node.span, "unquoted-number", message, f'write `"{node.text}"`', severity="warning")


def _is_altered(node: Node) -> bool:
    return type(node.value) in (int, float) and as_text(node.plain()) != node.text
