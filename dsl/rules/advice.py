"""Runs the rules that give warnings about a scenario without errors."""

from ..diagnostics import Diagnostic
from ..model import Scenario
from ..nodes import Node
from . import literals, numbers, portability, proof, spelling, timeline
from .outline import Outline
from .silent import silent_slips

_RULES = (
    timeline.no_run,
    timeline.no_prompt,
    timeline.unplayable_turns,
    timeline.turns_after_the_end,
    timeline.endless_waits,
    proof.constant_checks,
    proof.unseeded_servers,
    proof.echoed_text,
    proof.unproven_absence,
    proof.unseeded_secrets,
    literals.unmatchable_text,
    literals.misspelt_paths,
    numbers.unquoted_numbers,
    portability.edits,
    spelling.near_misses,
    spelling.nearly_portable,
)


def advise(scenario: Scenario, document: Node) -> tuple[Diagnostic, ...]:
    outline = Outline(scenario)
    slips = silent_slips(document.entries, outline.own_names.union(scenario.vars))
    return (*slips, *(found for rule in _RULES for found in rule(outline)))
