"""Runs the rules that give warnings about a scenario without errors."""

from ..diagnostics import Diagnostic
from ..model import Scenario
from . import literals, portability, proof, spelling, timeline
from .outline import Outline

_RULES = (
    timeline.no_run,
    timeline.unplayable_turns,
    timeline.turns_after_the_end,
    timeline.endless_waits,
    proof.constant_checks,
    proof.echoed_text,
    proof.unproven_absence,
    proof.unseeded_secrets,
    literals.unmatchable_text,
    portability.edits,
    spelling.near_misses,
    spelling.nearly_portable,
)


def advise(scenario: Scenario) -> list[Diagnostic]:
    outline = Outline(scenario)
    return [found for rule in _RULES for found in rule(outline)]
