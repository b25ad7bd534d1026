"""Finds `optional` turns that no request can reach.

A required turn that is never played fails its scenario. An optional one would be left out unnoticed, so lint makes it
an error.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..actions import Seed, Stimulus, TurnRules
from ..diagnostics import Diagnostic, Span
from ..expressions import tree
from ..model import ModelStep, Scenario, SendStep, Step, StimulusStep, Turn
from .outline import Outline, seeds_of
from .sequence import ends_turn, may_delegate
from .spelling import SETTINGS

Cause = tuple[str, str]
"""Why a turn is never played, and the mend."""


def unplayable_optional_turns(scenario: Scenario) -> Iterator[Diagnostic]:
    """Reports each `optional` turn that no variant, twin or `use` can play."""
    turns = (turn for step in scenario.steps if isinstance(step, ModelStep) for turn in step.all_turns)
    outline = Outline(scenario)
    if all((rules := outline.known(turn.rules)) and not rules.optional for turn in turns):
        return
    dead: dict[Span, Diagnostic] = {}
    playable: set[Span] = set()
    for play in _plays(outline):
        for step, turn, cause in _optional_turns(play):
            if cause is None:
                playable.add(turn.span)
                continue
            message, via = f"this `optional` turn is never played: {cause[0]}", [use.span for use in step.uses]
            dead.setdefault(
                turn.span, Diagnostic(turn.span, "unplayable-optional", message, cause[1], via=tuple(via[::-1]))
            )
        if dead.keys() <= playable:
            return
    yield from (found for span, found in dead.items() if span not in playable)


def _plays(outline: Outline) -> Iterator[Outline]:
    twin = outline.scenario.twin
    for variant in outline.variants():
        yield variant
        if twin:
            yield Outline(replace(variant.scenario, steps=twin.steps)).of_variant(twin.vars)


def _optional_turns(outline: Outline) -> Iterator[tuple[Step, Turn, Cause | None]]:
    steps = outline.scenario.steps
    plain = stops = False
    over: tuple[Step, Cause] | None = None
    """Why no more main requests come, and the step that is to blame."""
    for index, step in enumerate(steps):
        if isinstance(step, StimulusStep):
            stops = plain = _stops_at_say(outline, outline.known(step.stimulus))
            over = None
        elif isinstance(step, SendStep):
            send, over, stops = outline.known(step.send), None, plain
            if send and (send.kind, send.text) == ("signal", "KILL"):
                over = step, (f"the harness is killed on line {step.span.line}", "start another run with `stimulus`")
        if not isinstance(step, ModelStep):
            continue
        for turns in step.subagent_scripts:
            yield from ((step, turn, cause) for turn, cause in _subagents_optional_turns(outline, turns, plain))
        lapsing = _lapsing(outline, steps, index)
        endless: dict[str, Turn] = {}
        for position, turn in enumerate(step.turns):
            rules, reply = outline.turn(turn)
            if rules is None or rules.optional:
                ended = over[1] if over and rules and rules.kind == "main" and _is_own_doing(step, over[0]) else None
                yield (
                    step,
                    turn,
                    rules and (_never_chosen(outline, turn, rules, endless) or ended or lapsing.get(position)),
                )
            stops = stops and rules is not None and reply is not None and not may_delegate(reply)
            if rules is None or turn.when:
                continue
            if rules.repeat == "forever":
                endless.setdefault(rules.kind, turn)
            if stops and not over and rules.kind == "main" and reply and ends_turn(reply):
                why = f"the `say` on line {turn.span.line} has no call, so the harness asks for nothing more"
                over = step, (why, "put `say` and the call in one turn, or move this turn above the `say`")
        # A `say` that may be left out ends nothing for later steps.
        if over and over[0] is step and not any(_is_required_end(outline, turn) for turn in step.turns):
            over = None


def _subagents_optional_turns(
    outline: Outline, turns: Sequence[Turn], stops_at_say: bool
) -> Iterator[tuple[Turn, Cause | None]]:
    endless: dict[str, Turn] = {}
    over: Cause | None = None
    for turn in turns:
        rules, reply = outline.turn(turn)
        if rules is None or rules.optional:
            ended = over if rules and rules.kind == "main" else None
            yield turn, rules and (_never_chosen(outline, turn, rules, endless) or ended)
        stops_at_say = stops_at_say and reply is not None and not may_delegate(reply)
        if rules and rules.repeat == "forever" and not turn.when:
            endless.setdefault(rules.kind, turn)
        if stops_at_say and not over and not turn.when and _is_required_end(outline, turn):
            over = f"the subagent ends at the `say` on line {turn.span.line}", "move this turn above the `say`"


def _is_required_end(outline: Outline, turn: Turn) -> bool:
    rules, reply = outline.turn(turn)
    return bool(rules and reply and not rules.optional and rules.kind == "main" and ends_turn(reply))


def _is_own_doing(step: Step, cause: Step) -> bool:
    """Whether `cause` is in the same fragment as `step`, or `step` is in none.

    A fragment's turn may be there for other scenarios, so it is blamed only for what the fragment itself does.
    """
    return cause.uses[: len(step.uses)] == step.uses


def _never_chosen(outline: Outline, turn: Turn, rules: TurnRules, endless: dict[str, Turn]) -> Cause | None:
    if rules.kind in endless:
        why = f"the `forever` turn on line {endless[rules.kind].span.line} takes every request before it"
        return why, "give that turn a count or a `when`, or put it last"
    # Only a main turn is reported. A side turn that is never played still skips harnesses that lack its kind.
    if turn.when and rules.kind == "main" and _is_false(outline, turn.when.tree):
        return "its `when` is never true", "test `request` in it, or remove the turn"
    match turn.when.tree if turn.when else None:
        case tree.Compare(operator="==", left=tree.Field(name="kind", subject=tree.Name(name="request")), right=right):
            kind = outline.text(right)
            if kind is not None and kind != rules.kind:
                return f"it is offered only `{rules.kind}` requests", "put the kind under `kind`, not in `when`"
        case _:
            pass
    return None


def _is_false(outline: Outline, node: tree.Node) -> bool:
    match node:
        case tree.Not():
            return outline.value(node.operand) is True
        case tree.Logic():
            settles = any if node.operator == "and" else all
            return settles(_is_false(outline, operand) for operand in node.operands)
        case tree.Compare(operator="==" | "!="):
            left, right = outline.value(node.left), outline.value(node.right)
            return left is not None and right is not None and (left == right) != (node.operator == "==")
        case _:
            return outline.value(node) is False


def _lapsing(outline: Outline, steps: Sequence[Step], index: int) -> dict[int, Cause]:
    """The turns that the next `model` step replaces before a request can come, by position.

    A step ends once its last required turn is sent. If it has none it ends at once, but a request may be waiting
    already.
    """
    step, following = steps[index], steps[index + 1] if index + 1 < len(steps) else None
    if not isinstance(step, ModelStep) or not isinstance(following, ModelStep) or not _is_own_doing(step, following):
        return {}
    rules = [outline.known(turn.rules) for turn in step.turns]
    required = [position for position, each in enumerate(rules) if each is None or not each.optional]
    mains = [position for position, each in enumerate(rules) if each and each.kind == "main"]
    if any(position not in mains or step.turns[position].when for position in required):
        return {}
    if required:
        lapsing = [position for position in mains if position > required[-1]]
    elif index and isinstance(steps[index - 1], StimulusStep | ModelStep):
        lapsing = mains
    else:
        first = next((position for position in mains if not step.turns[position].when), len(rules))
        lapsing = [position for position in mains if position > first]
    why = f"it lapses at the `model` step on line {following.span.line}, before a request can come"
    return dict.fromkeys(lapsing, (why, "join the two `model` steps, or drop `optional`"))


def _stops_at_say(outline: Outline, run: Stimulus | None) -> bool:
    """Whether no request can follow a closing `say` until the user speaks. A hook or a setting may cause one."""
    if run is None or not outline.is_portable(run) or run.stdin_open or run.mode == "native":
        return False
    is_usual = set(run.settings) <= set(SETTINGS) - {"output_schema"} and "on_stop" not in run.hooks
    needs_own = any(not need.startswith(("native-", "protocol-", "program-")) for need in outline.scenario.needs)
    return is_usual and not needs_own and not any(map(_may_hold_settings, seeds_of(outline)))


def _may_hold_settings(seed: Seed | None) -> bool:
    if seed is None or seed.repository:
        return True
    return any(file.path.startswith(("~/", ".")) and "/" in file.path for file in seed.files)
