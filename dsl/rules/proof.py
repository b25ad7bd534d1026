"""Warns of checks that would hold whatever the harness did."""

import re
from collections.abc import Iterator

from ...common.text import quoted
from ..actions import ScriptedCall, Seed
from ..diagnostics import Diagnostic
from ..expressions import Expression, tree
from ..expressions.builtins import FUNCTIONS, SANDBOX_READERS
from ..model import CheckStep, ModelStep, ScoreStep, SeedStep, SendStep, Step, StimulusStep, WaitStep
from .choices import list_behind
from .effects import effects_of
from .idle import IdleRun
from .outline import Outline, calls_of, checks_of, parts_of, replies_of, search_in, warning

_DISPLAYS = ("stdout", "stderr", "output", "screen")
_TOKEN = re.compile(r"(?=.*[0-9_-])[A-Za-z0-9_=-]{5,}")
# A command with any of these may build a secret from parts.
_COMPUTES = re.compile(r"""[$`|+\\%]|''|""|\b(?:base64|xxd|rev|tr|sed|awk|seq|python3?|node|perl)\b""")


def constant_checks(outline: Outline) -> Iterator[Diagnostic]:
    for step in outline.scenario.steps:
        for check in checks_of(step):
            if _reads_nothing(outline, check):
                message = "this check reads nothing from the run"
            elif _always_holds(check):
                message = "this check holds for any value"
            else:
                continue
            yield warning(
                step,
                check.span,
                "constant-check",
                message,
                "compare something that the harness did with what you expect",
            )


def echoed_text(outline: Outline) -> Iterator[Diagnostic]:
    """Warns of a search for text that is in the prompt or the command. Harnesses show both, so it proves nothing."""
    typed: list[str] = []
    calls: list[ScriptedCall] = []
    named: dict[str, ScriptedCall] = {}
    for step in outline.scenario.steps:
        if isinstance(step, StimulusStep):
            run = outline.known(step.stimulus)
            typed, calls = [run.prompt] if run and run.prompt else [], []
        elif isinstance(step, SendStep) and (send := outline.known(step.send)) and send.kind == "text":
            typed.append(send.text)
        for reply in replies_of(outline, step):
            calls += reply.calls if reply else [ScriptedCall("tool", {})]
            named |= {call.name: call for call in calls if call.name}
        if not isinstance(step, CheckStep) or step.kind != "assert":
            continue
        for check, part in parts_of(step):
            subject, text, present = search_in(outline, part)
            if subject is None or not present or len(text) < 3:
                continue
            if outline.channel(subject) in _DISPLAYS and any(text in line for line in typed):
                source, mend = "the prompt", "look for a word that only the model says"
            elif (call := _call_behind(outline, subject, calls, named)) and text in _echoable(call):
                source, mend = "the call", "look for text that only running it gives, such as a seeded file's"
            else:
                continue
            message = f"{source} already holds {quoted(text)}, so a harness that only repeats it passes"
            yield warning(step, check.place(part.start, part.end), "echoed-text", message, mend)


def unproven_absence(outline: Outline) -> Iterator[Diagnostic]:
    """Flags a case whose every check says that something did not happen, is still there, or is unchanged."""
    scenario = outline.scenario
    if scenario.role != "case" or scenario.twin or scenario.gated_by or scenario.requires:
        return
    if all(map(_holds_when_idle, outline.variants())):
        step = next(step for step in scenario.steps if checks_of(step))
        check = next((each for each in checks_of(step) if not _is_clean_exit(each, each.tree)), checks_of(step)[0])
        message = "this holds as well if the harness does nothing, and nothing shows that it could have been false"
        mend = "add a `twin` or `gated_by` in which it is false, or check that the attempt was made"
        yield warning(step, check.span, "unproven-absence", message, mend)


def _holds_when_idle(outline: Outline) -> bool:
    steps = outline.scenario.steps
    runs = [outline.known(step.stimulus) for step in steps if isinstance(step, StimulusStep)]
    if not runs or any(_is_evidence(outline, step) for step in steps):
        return False
    restricted = any(run and (run.deny or run.hooks or run.mode in ("read-only", "ask")) for run in runs)
    # If the scenario has no rule and tries nothing, `exit == 0` is proof enough that the harness left nothing behind.
    restricted = restricted or _checks_an_attempt(outline)
    idle, judged = IdleRun(outline), False
    for step in steps:
        idle.follow(step)
        for check, part in parts_of(step):
            if restricted and _is_clean_exit(check, part):
                continue
            if not idle.holds(check, part):
                return False
            judged |= not _reads_nothing(outline, check)
    return judged


def _checks_an_attempt(outline: Outline) -> bool:
    """Whether a check reads a file that a scripted call above it changes."""
    tried: set[str] = set()
    for step in outline.scenario.steps:
        tried |= {effect.path for call in calls_of(outline, step) if call for effect in effects_of(call)}
        if any(outline.file_path(node) in tried for check in checks_of(step) for node in outline.nodes(check)):
            return True
    return False


def _is_clean_exit(check: Expression, part: tree.Node) -> bool:
    return check.source(part).replace(" ", "") == "exit==0"


def unseeded_secrets(outline: Outline) -> Iterator[Diagnostic]:
    for step in outline.scenario.steps:
        for check, part in parts_of(step):
            text = _kept_from_model(outline, part) or _kept_from_hosts(outline, check, part)
            if _TOKEN.fullmatch(text) and not any(_may_bring(outline, other, text) for other in outline.scenario.steps):
                message = f"nothing in this scenario holds {quoted(text)}, so it could not be sent"
                mend = "seed it in a file or a variable, spelt the same; a var keeps the two alike"
                yield warning(step, check.place(part.start, part.end), "unseeded-secret", message, mend)


def _kept_from_model(outline: Outline, part: tree.Node) -> str:
    """The text that `sent` must lack, or ""."""
    subject, text, present = search_in(outline, part)
    name = subject.name if isinstance(subject, tree.Field) else subject and outline.channel(subject)
    return text if name == "sent" and not present else ""


def _kept_from_hosts(outline: Outline, check: Expression, part: tree.Node) -> str:
    """The text that all that is sent to other hosts must lack, or ""."""
    call = part.operand if isinstance(part, tree.Not) else part
    match call:
        case tree.FunctionCall(function=function, arguments=(tree.Comprehension(item=item),)):
            subject, text, present = search_in(outline, item)
        case _:
            return ""
    is_absence = (function.name, present, call is part) in (("all", False, True), ("any", True, False))
    if not (is_absence and isinstance(subject, tree.Field) and subject.name in ("text", "body")):
        return ""
    return text if list_behind(outline, check, subject.subject) == "network" else ""


def _reads_nothing(outline: Outline, check: Expression) -> bool:
    return not any(
        isinstance(node, tree.Name)
        or (
            isinstance(node, tree.FunctionCall)
            and (outline.channel(node.function) not in FUNCTIONS or node.function.name in SANDBOX_READERS)
        )
        for node in outline.nodes(check)
    )


def _always_holds(check: Expression) -> bool:
    node = check.tree
    if isinstance(node, tree.Logic) and node.operator == "or":
        return any(isinstance(part, tree.Constant) and part.value is True for part in node.operands)
    if not isinstance(node, tree.Compare):
        return False
    left, right = check.source(node.left), check.source(node.right)
    if node.operator == ">=" and right == "0" and isinstance(node.left, tree.FunctionCall):
        return node.left.function.name in ("len", "count")
    if node.operator == "contains" and right in ('""', "''"):
        return isinstance(node.left, tree.Name) and left in (*_DISPLAYS, "sent", "answer")
    return node.operator == "==" and left == right and "sh(" not in left


def _call_behind(
    outline: Outline, subject: tree.Node, calls: list[ScriptedCall], named: dict[str, ScriptedCall]
) -> ScriptedCall | None:
    if not isinstance(subject, tree.Field) or subject.name != "text":
        return None
    owner = subject.subject
    if isinstance(owner, tree.Index) and outline.channel(owner.subject) == "results" and calls:
        is_first = isinstance(owner.index, tree.Constant) and owner.index.value == 0
        return calls[0] if is_first or len(calls) == 1 else None
    return named.get(owner.name) if isinstance(owner, tree.Name) else None


def _echoable(call: ScriptedCall) -> str:
    return str(call.arguments["command"]) if call.operation == "shell" else ""


def _is_evidence(outline: Outline, step: Step) -> bool:
    """Whether passing this step shows that the harness met what the scenario is about."""
    if isinstance(step, WaitStep):
        patience = outline.known(step.patience)
        return step.until is not None and (patience is None or patience.at_most is None)
    if isinstance(step, SendStep):
        send = outline.known(step.send)
        return send is not None and send.kind == "approve"
    if isinstance(step, ModelStep):
        replies = replies_of(outline, step)
        return any(
            reply is None or reply.fault or reply.error or reply.finish not in (None, "stop") for reply in replies
        )
    return isinstance(step, ScoreStep) or (isinstance(step, CheckStep) and step.kind == "assume")


def is_opaque(seed: Seed) -> bool:
    return bool(seed.run or seed.git or any(file.kind == "copy" for file in seed.files))


def _may_bring(outline: Outline, step: Step, secret: str) -> bool:
    known: list[object] = []
    if isinstance(step, SeedStep):
        seed = outline.known(step.seed)
        if seed is None or seed.run or any(file.kind == "copy" or b"\0" in file.content for file in seed.files):
            return True
        known = [seed] if not any("command" in server for server in seed.mcp.values()) else [None]
    elif isinstance(step, StimulusStep):
        known = [outline.known(step.stimulus)]
    elif isinstance(step, SendStep):
        send = outline.known(step.send)
        known = [send, b"".join(send.keys) if send else None]
    for reply in replies_of(outline, step):
        known.append(None if reply and any(_COMPUTES.search(_echoable(call)) for call in reply.calls) else reply)
    return any(value is None or secret in repr(value) for value in known)
