"""Warns of things in a passed play that its checks overlooked. A sound scenario could look the same."""

import json
import re
from collections.abc import Iterator, Sequence

from ...common.text import quoted
from ...dsl.diagnostics import Diagnostic
from ...dsl.expressions import tree
from ...dsl.expressions.patterns import BadPattern, compile_pattern
from ...dsl.model import Scenario, SendStep, Step
from ...dsl.rules.effects import effects_of
from ...dsl.rules.outline import Outline, calls_of, parts_of, search_in, warning
from ...dsl.rules.runs import looks_at_ending, may_not_ask, steps_by_run, text_about
from ...records.evidence import SessionEvidence
from ...records.receipt import Play, SessionRecord
from ..sessions.acp_messages import agent_text

_ABSENCE = re.compile(r"\b(lacks|not)\b|\) *== *0|== *\[\]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_Oversight = tuple[str, str]
"""What was overlooked, and the mend."""


def oversights(play: Play, scenario: Scenario) -> Iterator[Diagnostic]:
    # Skip a play with a twin, which has shown that the checks can be false, and a task, which is scored on what it
    # left.
    if play.verdict != "pass" or play.twin or play.score is not None:
        return
    outline = Outline(scenario).of_variant(scenario.each.get(play.label or "", {}))
    has_absence = any(_ABSENCE.search(check.text) for step in play.steps for check in step.checks)
    for run, steps in zip(play.runs, steps_by_run(scenario.steps), strict=False):
        checks = text_about(scenario, steps)
        if has_absence and (found := _breakdown(outline, run, steps, checks)):
            yield warning(steps[0], steps[0].span, "unproven-absence", *found)
        if (found := _unfinished(outline, play, steps)) and "processes" not in checks:
            yield warning(steps[0], steps[0].span, "early-check", *found)
        for step in steps:
            for check, part in parts_of(step):
                found = _in_output(outline, part, run.facts) or _on_later_line(outline, part, run.facts)
                if found := found or _in_side_request(outline, part, run, checks):
                    yield warning(step, check.place(part.start, part.end), "unmatchable-text", *found)


def _breakdown(outline: Outline, run: SessionRecord, steps: Sequence[Step], checks: str) -> _Oversight | None:
    facts, stimulus = run.facts, run.stimulus
    if stimulus is None or looks_at_ending(checks):
        return None
    cause = "no check notices, so what did not happen may be due to that"
    if facts.failed_sends and facts.updates is not None:
        noticed = "stop_reason" in checks
        return None if noticed else (f"the agent answered a prompt with an error, and {cause}", "check `stop_reason`")
    if facts.failed_sends:
        return f"a call to the driver raised an error, and {cause}", "check `stderr`, or `answer` after each `send`"
    replies = [exchange.reply for exchange in run.exchanges if exchange.reply]
    provoked = (
        any(reply.fault or reply.error or reply.finish in ("length", "filtered") for reply in replies)
        or any(isinstance(step, SendStep) for step in steps)
        or not all(call.result and not call.result.failed for call in facts.calls)
        or bool(stimulus.settings or stimulus.deny or stimulus.hooks or stimulus.entry != "headless")
    )
    # A harness that has nothing to resume may say so and stop.
    refused = may_not_ask(outline, steps) and not stimulus.resume
    if facts.exit and (run.exchanges or refused) and not provoked:
        return f"this run exited with {facts.exit}, and {cause}", "check its `exit`"
    return None


def _unfinished(outline: Outline, play: Play, steps: Sequence[Step]) -> _Oversight | None:
    """Finds a scripted command that is still running, and that would make a file which a check found missing."""
    negated = (part.operand for step in steps for _, part in parts_of(step) if isinstance(part, tree.Not))
    absent = {outline.file_path(node.subject) for node in negated if isinstance(node, tree.Field)}
    for call in (call for step in steps for call in calls_of(outline, step) if call and call.operation == "shell"):
        path = next((effect.path for effect in effects_of(call) if effect.path in absent), None)
        if path and any(str(call.arguments["command"]) in process.command for process in play.processes):
            message = f"the command that makes {quoted(path)} was still running when this run was checked"
            return message, "check `processes`, or `wait` until it has ended"
    return None


def _printed(outline: Outline, node: tree.Node | None, run: SessionEvidence) -> str:
    stream = {"stdout": run.stdout, "stderr": run.stderr, "output": run.output}.get(
        (node and outline.channel(node)) or ""
    )
    return stream.head + stream.tail if stream else ""


def _in_output(outline: Outline, part: tree.Node, run: SessionEvidence) -> _Oversight | None:
    subject, text, present = search_in(outline, part)
    printed = _printed(outline, subject, run)
    if present or text in printed or not printed:
        return None
    if text in agent_text(run.updates or ()):
        return f"the agent sent {quoted(text)} in pieces", "search `answer`"
    if text in _COLOUR.sub("", printed):
        return f"the harness printed {quoted(text)} with colour codes in it", "look for one word of it"
    # Skip text with a control character: such a check is about the escaping itself.
    if text.isprintable() and re.search(r"\w{3}", text) and (escaped := json.dumps(text)[1:-1]) in printed:
        return f"the harness printed {quoted(text)} as JSON spells it, {quoted(escaped)}", "search `json(stdout)`"
    return None


def _on_later_line(outline: Outline, part: tree.Node, run: SessionEvidence) -> _Oversight | None:
    search = part.operand if isinstance(part, tree.Not) else None
    if not isinstance(search, tree.Compare) or search.operator != "matches":
        return None
    pattern, printed = outline.text(search.right), _printed(outline, search.left, run)
    if not pattern or not printed:
        return None
    try:
        whole, by_line = compile_pattern(pattern), compile_pattern(f"(?m){pattern}")
    except BadPattern:
        return None
    if whole.search(printed) or by_line.search("") or not by_line.search(printed):
        return None
    mend = "start the pattern with `(?m)`; for the very ends, write `\\A` and `\\z`"
    return "a line matches this pattern, but `^` and `$` mean the ends of the whole text", mend


def _in_side_request(outline: Outline, part: tree.Node, run: SessionRecord, checks: str) -> _Oversight | None:
    """Finds a secret in a side request, which `all(r.text lacks SECRET for r in requests)` or `not any` misses."""
    call = part.operand if isinstance(part, tree.Not) else part
    if not isinstance(call, tree.FunctionCall) or re.search(r"\b(side_requests|sent)\b", checks):
        return None
    match call.arguments:
        case (tree.Comprehension(item=item, loops=(tree.Loop(source=source, conditions=()),)),):
            subject, text, present = search_in(outline, item)
        case _:
            return None
    is_absence = (call.function.name, present, call is part) in (("all", False, True), ("any", True, False))
    in_text = isinstance(subject, tree.Field) and subject.name == "text" and outline.channel(source) == "requests"
    if is_absence and in_text and any(text in traffic.body for traffic in run.facts.traffic):
        return f"a side request holds {quoted(text)}, and `requests` has only the main ones", "search `sent`"
    return None
