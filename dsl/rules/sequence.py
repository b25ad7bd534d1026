"""Warns of steps that cannot happen in the order written."""

import re
from collections.abc import Iterator

from ..actions import ScriptedReply, Stimulus
from ..diagnostics import Diagnostic
from ..expressions import Expression, tree
from ..model import ModelStep, SendStep, StimulusStep, Turn, WaitStep
from .outline import Outline, warning

_ASKS_NOTHING = (None, None, False, ())


def no_run(outline: Outline) -> Iterator[Diagnostic]:
    started, run = False, None
    for step in outline.scenario.steps:
        if isinstance(step, StimulusStep):
            started, run = True, outline.known(step.stimulus)
        elif isinstance(step, ModelStep | SendStep) and not started:
            kind = "model" if isinstance(step, ModelStep) else "send"
            yield warning(
                step, step.span, "no-run", f"no run has started for this `{kind}`", "put a `stimulus` above it"
            )
        elif isinstance(step, SendStep) and run and run.entry == "headless" and not run.stdin_open:
            send = outline.known(step.send)
            if send and send.kind in ("text", "approve", "interrupt", "keys", "paste", "resize"):
                mend = (
                    "start the run with `entry: terminal` or `stdin: {open: true}`, or start a new one with `stimulus`"
                )
                yield warning(step, step.span, "no-run", "a headless run reads no input from this `send`", mend)
        elif isinstance(step, SendStep) and run and run.entry == "acp":
            send = outline.known(step.send)
            if send and send.kind in ("keys", "paste", "resize"):
                mend = "send text, `interrupt` or `approve`, or start the run with `entry: terminal`"
                yield warning(step, step.span, "no-run", f"an ACP run has no terminal for `{send.kind}`", mend)


def no_prompt(outline: Outline) -> Iterator[Diagnostic]:
    for step in outline.scenario.steps:
        run = outline.known(step.stimulus) if isinstance(step, StimulusStep) else None
        if run and run.entry == "headless" and (run.prompt, run.stdin, run.stdin_open, run.args) == _ASKS_NOTHING:
            mend = 'add `prompt`; for a session, add `entry: terminal`; to test an empty one, write `prompt: ""`'
            yield warning(step, step.span, "no-prompt", "this headless run is asked nothing", mend)


def unplayable_turns(outline: Outline) -> Iterator[Diagnostic]:
    steps = (step for step in outline.scenario.steps if isinstance(step, ModelStep))
    for step, turns in ((each, own) for each in steps for own in (each.turns, *each.subagent_scripts)):
        endless: dict[str, Turn] = {}
        for turn in turns:
            rules = outline.known(turn.rules)
            if _is_false(turn.when):
                yield warning(
                    step, turn.span, "unplayable-turn", "this turn's `when` is never true", "test `request` in it"
                )
            elif rules and rules.kind in endless:
                message = (
                    f"the `forever` turn on line {endless[rules.kind].span.line} takes every request before this one"
                )
                yield warning(
                    step, turn.span, "unplayable-turn", message, "give that turn a count or a `when`, or put it last"
                )
            elif rules and rules.repeat == "forever" and turn.when is None:
                endless[rules.kind] = turn


def turns_after_the_end(outline: Outline) -> Iterator[Diagnostic]:
    """Warns of a turn after a reply with text and no call. The harness asks for no more until the user speaks."""
    simple, ended = False, None
    for step in outline.scenario.steps:
        if isinstance(step, StimulusStep):
            run = outline.known(step.stimulus)
            simple, ended = run is not None and run.entry == "headless" and _is_plain(outline, run), None
            simple = simple and run is not None and "on_stop" not in run.hooks
        for turn in step.turns if isinstance(step, ModelStep) and simple else ():
            rules, reply = outline.turn(turn)
            if rules is None or reply is None or turn.when or may_delegate(reply):
                simple = False
                break
            if rules.kind != "main" or rules.optional:
                continue
            if ended:
                message = f"the run ends at the `say` on line {ended.span.line}, so this turn is never asked for"
                mend = "put `say` and a call in one turn, or start another run with `stimulus`"
                yield warning(step, turn.span, "unplayable-turn", message, mend)
                simple = False
                break
            if ends_turn(reply):
                ended = turn


def endless_waits(outline: Outline) -> Iterator[Diagnostic]:
    impatient, hanging = True, None
    for step in outline.scenario.steps:
        if isinstance(step, WaitStep) and step.until and _is_false(step.until):
            mend = "wait for something that the harness does; to pause, write `at_most` alone"
            yield warning(step, step.until.span, "endless-wait", "this is never true", mend)
        if isinstance(step, ModelStep):
            rules, reply = outline.turn(step.turns[-1])
            hangs = rules and reply and not rules.optional and rules.kind == "main" and reply.fault in ("hang", "stall")
            hanging = step.turns[-1] if hangs else None
        elif isinstance(step, WaitStep) or (isinstance(step, SendStep) and not _is_text(outline, step)):
            hanging = None
        elif hanging and not impatient:
            message = (
                f"this step waits until the harness is at rest, but the reply on line {hanging.span.line} never ends"
            )
            mend = "look at it with `wait`, stop it with `send`, or set `with: {stream_timeout: ...}`"
            yield warning(step, step.span, "endless-wait", message, mend)
            hanging = None
        if isinstance(step, StimulusStep):
            run = outline.known(step.stimulus)
            # If the scenario sets a long timeout, it probably means to wait for the harness's own timeout.
            impatient = run is None or not _is_plain(outline, run) or (outline.scenario.timeout or 0) > 60


def _is_text(outline: Outline, step: SendStep) -> bool:
    send = outline.known(step.send)
    return send is not None and send.kind == "text"


def _is_plain(outline: Outline, run: Stimulus) -> bool:
    return outline.is_portable(run) and not run.settings and not run.stdin_open and run.mode != "native"


def ends_turn(reply: ScriptedReply) -> bool:
    """Whether it is whole text with no call, nor anything that a harness may take for a call written as text."""
    text = reply.say or ""
    is_whole = not (reply.calls or reply.error or reply.fault or reply.usage) and reply.finish in (None, "stop")
    return is_whole and bool(text.strip()) and not re.search(r"[<{]|```", text)


def may_delegate(reply: ScriptedReply) -> bool:
    return any(call.operation in ("delegate", "tool") for call in reply.calls)


def _is_false(expression: Expression | None) -> bool:
    return expression is not None and isinstance(expression.tree, tree.Constant) and expression.tree.value is False
