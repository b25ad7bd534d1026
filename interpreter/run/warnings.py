"""Gives a result its warnings: those of lint, and those that only its run could show."""

from collections.abc import Iterator
from dataclasses import replace

from ...dsl.diagnostics import Diagnostic
from ...dsl.model import Scenario
from ...dsl.rules.lists import is_meant_whole, near_miss_warning
from ...dsl.rules.outline import Outline
from ...dsl.rules.silencing import unsilenced
from ...records.receipt import Play, Receipt
from .oversights import oversights


def with_warnings(receipt: Receipt, scenario: Scenario) -> Receipt:
    """One warning for each place and rule, however many variants met it."""
    warnings = list(scenario.warnings)
    places = {(found.span, found.rule) for found in warnings}
    rules = (_near_misses, oversights)
    for found in unsilenced(found for play in receipt.plays for rule in rules for found in rule(play, scenario)):
        if (found.span, found.rule) not in places:
            places.add((found.span, found.rule))
            warnings.append(found)
    return replace(receipt, result=replace(receipt.result, warnings=tuple(warnings)))


def _near_misses(play: Play, scenario: Scenario) -> Iterator[Diagnostic]:
    # Skip the checks that were false in the twin: they have shown that they can find what they look for.
    twin_steps = play.twin.steps if play.twin else ()
    proven = {check.span for step in twin_steps for check in step.checks if check.outcome == "false"}
    checks = [(check, step.via) for step in play.steps for check in step.checks]
    checks += [(check, ()) for module in play.modules for check in module.checks]
    for miss, via in ((miss, via) for check, via in checks if check.span not in proven for miss in check.near_misses):
        outline = Outline(scenario).of_variant(scenario.each.get(play.label or "", {}))
        was_a_line = any(miss.text in file.before.splitlines() for file in play.files if file.before)
        if not was_a_line and not is_meant_whole(outline, miss):
            yield near_miss_warning(miss, via)
