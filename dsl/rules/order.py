"""Warns of turns that no check judges, since the checks stand above them."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from ...common.text import quoted
from ..actions import ScriptedCall, ScriptedReply
from ..diagnostics import Diagnostic
from ..expressions import Expression, tree
from ..model import CheckStep, LetStep, ModelStep, ScoreStep, Step, Turn, WaitStep
from .effects import effects_of, overlap
from .outline import Outline, checks_of, warning

_SHOWING_REPLIES = ("stdout", "stderr", "output", "screen", "answer")
_ANY_PATH = "*"
_MOST_CHANGES = 100
"""Only this many changes are looked at, because each is compared with every check."""


def unjudged_turns(outline: Outline) -> Iterator[Diagnostic]:
    steps = outline.scenario.steps
    last = _last_judging(steps)
    shows_replies = any(
        (isinstance(node, tree.Name | tree.Field) and node.name in _SHOWING_REPLIES)
        or outline.channel(node) in ("updates", "stop_reason")
        for check in checks_of(steps[last])
        for node in outline.nodes(check)
    )
    later = [(step, turn) for step in steps[last + 1 :] for turn in _turns_or_none(step) if turn]
    for step, turn in later:
        reply = outline.known(turn.reply)
        # Allow a plain closing `say`: it lets the harness finish, and changes nothing that the checks read.
        if reply is None or reply != ScriptedReply(say=reply.say) or shows_replies:
            message = "this turn comes after the last check, so nothing judges what the harness does with it"
            mend = f"move the check on line {steps[last].span.line} below it, add another there, or remove the turn"
            yield warning(step, turn.span, "unjudged-turn", message, mend)
            return


def early_checks(outline: Outline) -> Iterator[Diagnostic]:
    """Warns of a file that is checked only before a turn changes it.

    It is fine to check it again afterwards, or to check an earlier change to the same file.
    """
    steps = outline.scenario.steps
    events = [(step, turn) for step in steps[: _last_judging(steps) + 1] for turn in _turns_or_none(step)]
    changes = [(at, turn, path) for at, (_, turn) in enumerate(events) if turn for path in _changed(outline, turn)]
    del changes[_MOST_CHANGES:]
    if not changes:
        return
    last_read = {path: at for at, (step, turn) in enumerate(events) for path in _paths_read(outline, step, turn)}
    for index, (step, _) in enumerate(events):
        for check in checks_of(step) if isinstance(step, CheckStep) and step.kind == "assert" else ():
            for node in outline.nodes(check):
                pattern = _pattern_read(outline, node)
                first = pattern and next((change for change in changes if _covers(pattern, change[2])), None)
                if not first or first[0] < index:
                    continue
                at, turn, path = first
                if not any(read > at and _covers(other, path) for other, read in last_read.items()):
                    message = f"this is checked before line {turn.span.line} changes {quoted(path)}, and never after"
                    mend = "move the check below that turn; if it is only a precondition, write `assume`"
                    yield warning(step, check.place(node.start, node.end), "early-check", message, mend)
                    break


def _last_judging(steps: Sequence[Step]) -> int:
    return max(
        index
        for index, step in enumerate(steps)
        if isinstance(step, CheckStep | ScoreStep) or (isinstance(step, WaitStep) and step.until)
    )


def _turns_or_none(step: Step) -> Sequence[Turn | None]:
    return step.all_turns if isinstance(step, ModelStep) else [None]


def _calls(outline: Outline, turn: Turn) -> Sequence[ScriptedCall]:
    reply = outline.known(turn.reply)
    return reply.calls if reply else ()


def _changed(outline: Outline, turn: Turn) -> list[str]:
    return [effect.path for call in _calls(outline, turn) for effect in effects_of(call)]


def _covers(pattern: str, path: str) -> bool:
    if pattern == _ANY_PATH:
        return not path.startswith("/dev/")
    return overlap(pattern, path) or fnmatchcase(path, pattern.replace("**/", "*"))


def _pattern_read(outline: Outline, node: tree.Node) -> str | None:
    """The path or glob that this very node reads."""
    if outline.channel(node) == "changes":
        return _ANY_PATH
    if isinstance(node, tree.FunctionCall) and outline.channel(node.function) == "files" and node.arguments:
        return outline.text(node.arguments[0])
    return outline.file_path(node)


def _paths_read(outline: Outline, step: Step, turn: Turn | None) -> Iterator[str]:
    """The paths and globs that a step, or one turn of it, may read."""
    expressions: list[Expression] = checks_of(step)
    if isinstance(step, LetStep | ScoreStep):
        expressions += [binding.value for binding in step.bindings]
    elif isinstance(step, WaitStep) and step.until:
        expressions.append(step.until)
    for node in (node for expression in expressions for node in outline.nodes(expression)):
        if pattern := _pattern_read(outline, node):
            yield pattern
        elif _may_read_any(outline, node):
            yield _ANY_PATH
    for call in _calls(outline, turn) if turn else ():
        if not effects_of(call):
            yield from str(call.arguments.get("path") or call.arguments.get("command", "")).split()


def _may_read_any(outline: Outline, node: tree.Node) -> bool:
    """Whether the node may read any path, as a command, an unknown path, a `let` function or a computed var may."""
    if isinstance(node, tree.FunctionCall):
        return outline.channel(node.function) in ("sh", "file", "files", None)
    var = outline.scenario.vars.get(node.name) if isinstance(node, tree.Name) else None
    return bool(var and var.expressions)
