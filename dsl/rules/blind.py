"""Warns of checks that look at something other than their author meant, and so hold anyway."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from ...common.text import quoted
from ..diagnostics import Diagnostic
from ..expressions import Expression, tree
from ..model import LetStep, SendStep, Step, StimulusStep, WaitStep
from .effects import effects_of
from .outline import Outline, calls_of, checks_of, search_in, seeds_of, warning
from .runs import steps_by_run

_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\$\([^()]*\)""", re.DOTALL)
_ENDS_IN_FILTER = re.compile(r"(?<!\|)\| *(tail|head|tee|cat)\b[^|&;\n]*$")
_DROPPED_TEST = re.compile(r"(?:^|[;\n]) *((?:test|\[|grep -q\w*|cmp -s) [^|&;\n]*)[;\n]\s*(?!\s|then\b|do\b)")
_KEEPS_EXIT = re.compile(r"\bset +-\w*e|pipefail|\$\?|<<|\b(if|while|until)\b")
_Slip = tuple[str, str]
"""What is wrong, and the mend."""


def constant_parts(outline: Outline) -> Iterator[Diagnostic]:
    for step, check, node in _nodes(outline, outline.scenario.steps):
        if slip := _lost_exit(outline, node) or _reversed_subset(outline, node) or _no_snapshot(outline, check, node):
            yield warning(step, check.place(node.start, node.end), "constant-check", *slip)


def stale_waits(outline: Outline) -> Iterator[Diagnostic]:
    """Warns of a second `wait` for the same text. Output is kept for the whole session, so it ends at once."""
    for steps in steps_by_run(outline.scenario.steps):
        seen: set[tuple[str, str]] = set()
        spoken = False
        for step in steps:
            if isinstance(step, SendStep):
                send = outline.known(step.send)
                spoken = send is not None and send.kind == "text" and not send.text.startswith("/")
                seen = seen if spoken else set()  # A command or a key may clear the screen.
            if isinstance(step, WaitStep) and step.until:
                subject, text, present = search_in(outline, step.until.tree)
                channel = subject and outline.channel(subject)
                if present and channel and channel in ("screen", "stdout", "stderr", "output"):
                    if spoken and (channel, text) in seen:
                        message = f"`{channel}` still holds {quoted(text)} from the `wait` above, so this ends at once"
                        mend = f"wait for other text, or for `count({channel}, ...) > 1`"
                        yield warning(step, step.until.span, "constant-check", message, mend)
                    seen.add((channel, text))


def wrong_folders(outline: Outline) -> Iterator[Diagnostic]:
    """Warns of a check that misses a call's file. A call's paths start at `cwd`, but a check's at the workspace."""
    for steps in steps_by_run(outline.scenario.steps):
        run = outline.known(steps[0].stimulus) if isinstance(steps[0], StimulusStep) else None
        if run is None or not run.cwd:
            continue
        calls = (call for step in steps for call in calls_of(outline, step) if call)
        made = {effect.path for call in calls for effect in effects_of(call)}
        nodes = list(_nodes(outline, steps))
        read = {outline.file_path(node) for _, _, node in nodes}
        for step, check, node in nodes:
            path = outline.file_path(node)
            meant = posixpath.normpath(posixpath.join(run.cwd, path or ""))
            if path and path in made and not path.startswith("~") and meant not in read:
                message = f"the run starts in {quoted(run.cwd)}, so its call changes {quoted(meant)}, not this file"
                mend = "write that path: a check's paths start at the workspace"
                yield warning(step, check.place(node.start, node.end), "unmatchable-text", message, mend)


def missed_line_ends(outline: Outline) -> Iterator[Diagnostic]:
    """Warns of `text != "old"` on a file that was seeded as "old" and a line end. That holds with no change."""
    for step, check, node in _nodes(outline, outline.scenario.steps):
        match node:
            case tree.Compare(operator="!=", left=tree.Field(name="text", subject=subject)):
                path, text = outline.file_path(subject), outline.text(node.right)
            case _:
                continue
        files = (file for seed in seeds_of(outline) if seed for file in seed.files)
        if text and any(file.path == path and file.content == f"{text}\n".encode() for file in files):
            message = f"the seeded file has a line end after {quoted(text)}, so this holds though nothing changed it"
            mend = "add `\\n` to the text, or check the file's `changed`"
            yield warning(step, check.place(node.start, node.end), "stray-line-break", message, mend)


def _nodes(outline: Outline, steps: Sequence[Step]) -> Iterator[tuple[Step, Expression, tree.Node]]:
    return ((step, check, node) for step in steps for check in checks_of(step) for node in outline.nodes(check))


def _lost_exit(outline: Outline, node: tree.Node) -> _Slip | None:
    match node:
        case tree.Field(name="exit", subject=tree.FunctionCall(function=function, arguments=(argument,))):
            command = outline.text(argument) if outline.channel(function) == "sh" else None
        case _:
            return None
    if not command or _KEEPS_EXIT.search(command):
        return None
    plain = _QUOTED.sub(lambda found: "_" * len(found[0]), command.strip())
    if found := _ENDS_IN_FILTER.search(plain):
        return f"this is the exit code of `{found[1]}`, which succeeds whatever came before it", "remove that pipe"
    if found := _DROPPED_TEST.search(plain):
        dropped = quoted(command.strip()[found.start(1) : found.end(1)])
        return f"this is the exit code of the last command, so {dropped} may fail unseen", "join the commands with `&&`"
    return None


def _reversed_subset(outline: Outline, node: tree.Node) -> _Slip | None:
    match node:
        case tree.FunctionCall(function=function, arguments=(tree.Field(name="json" | "arguments"), tree.MapOf())):
            if outline.channel(function) == "subset":
                mend = "put what you expect first; to allow only these keys, check `keys(x)`"
                return "`subset` takes the part first, so this holds for an empty map too", mend
            return None
        case _:
            return None


def _no_snapshot(outline: Outline, check: Expression, node: tree.Node) -> _Slip | None:
    """Finds a `let` function used as a saved value. It is evaluated at each call, so both sides are the same."""
    if not isinstance(node, tree.Compare) or node.operator != "==":
        return None
    for call, other in ((node.left, node.right), (node.right, node.left)):
        if isinstance(call, tree.FunctionCall) and not call.arguments:
            name = call.function.name
            lets = (each for step in outline.scenario.steps if isinstance(step, LetStep) for each in step.bindings)
            if any(each.name == name and each.value.text.strip() == check.source(other) for each in lets):
                return f"`{name}()` is worked out now, so both sides are the same", f"write `{name}` without brackets"
    return None
