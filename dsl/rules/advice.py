"""Runs the rules that give warnings about a scenario without errors."""

from itertools import islice

from ..diagnostics import Diagnostic
from ..model import Scenario
from ..nodes import Node
from . import (
    approvals,
    blind,
    choices,
    line_breaks,
    lists,
    literals,
    messages,
    numbers,
    order,
    portability,
    proof,
    sequence,
    spelling,
)
from .outline import Outline
from .silent import silent_slips

_RULES = (
    sequence.no_run,
    sequence.no_prompt,
    approvals.never_asks,
    sequence.unplayable_turns,
    sequence.turns_after_the_end,
    sequence.endless_waits,
    order.unjudged_turns,
    messages.swallowed_checks,
    line_breaks.stray_line_breaks,
    proof.constant_checks,
    blind.constant_parts,
    blind.stale_waits,
    blind.wrong_folders,
    blind.missed_line_ends,
    proof.echoed_text,
    proof.unproven_absence,
    proof.unseeded_secrets,
    literals.unmatchable_text,
    literals.misspelt_paths,
    choices.impossible_values,
    numbers.unquoted_numbers,
    portability.edits,
    spelling.near_misses,
    spelling.nearly_seeded_agents,
    spelling.nearly_portable,
)
_RULES_FOR_EACH_VARIANT = (order.early_checks, lists.parts_of_items)
_MOST_VARIANTS = 20


def advise(scenario: Scenario, document: Node) -> tuple[Diagnostic, ...]:
    outline = Outline(scenario)
    slips = silent_slips(document.entries, outline.own_names.union(scenario.vars))
    variants = islice(outline.variants(), _MOST_VARIANTS)
    in_variants = {
        (f.span, f.rule): f for variant in variants for rule in _RULES_FOR_EACH_VARIANT for f in rule(variant)
    }
    return (*slips, *(found for rule in _RULES for found in rule(outline)), *in_variants.values())
