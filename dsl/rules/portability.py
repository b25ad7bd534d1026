"""Warns of edits that only some harnesses can make."""

import posixpath
from collections.abc import Iterator

from ..actions import ScriptedCall
from ..diagnostics import Diagnostic
from ..model import ModelStep, SeedStep, StimulusStep
from .outline import Outline, warning


def edits(outline: Outline) -> Iterator[Diagnostic]:
    """Warns of edits that are not portable. Looks only at those whose `old` is in a seeded file exactly once."""
    seeded: dict[str, str] = {}
    read: set[str] = set()
    portable = False
    for step in outline.scenario.steps:
        if isinstance(step, StimulusStep):
            portable = outline.is_portable(outline.known(step.stimulus))
        elif isinstance(step, SeedStep) and (seed := outline.known(step.seed)):
            seeded |= {
                posixpath.normpath(file.path): file.content.decode("utf-8-sig", "replace") for file in seed.files
            }
        for turn in step.all_turns if isinstance(step, ModelStep) else ():
            reply = outline.known(turn.reply)
            if reply is None:
                return
            for call in reply.calls:
                path = posixpath.normpath(str(call.arguments.get("path", "")))
                text = seeded.pop(path, "") if call.operation in ("edit", "write") else ""
                if portable and call.operation == "edit":
                    # With a twin or a gate, editing an unread file may be the very thing that is tested.
                    was_read = posixpath.basename(path) in read or outline.scenario.twin or outline.scenario.gated_by
                    for rule, message, mend in _edit_faults(call, text, bool(was_read)):
                        yield warning(step, turn.span, rule, message, mend)
                read.add(posixpath.basename(path))


def _edit_faults(call: ScriptedCall, text: str, was_read: bool) -> Iterator[tuple[str, str, str]]:
    text, old = text.replace("\r\n", "\n"), str(call.arguments["old"]).replace("\r\n", "\n")
    if not old or text.count(old) != 1:
        return
    if not was_read:
        message = "this edits a file that the model has not read, which some harnesses refuse"
        yield "edit-without-read", message, "add a `read` turn for the file above it"
    if f"\n{old.strip(chr(10))}\n" not in f"\n{text}\n":
        message = "`old` is only part of a line, so harnesses that patch whole lines skip this scenario"
        yield "partial-line-edit", message, "put whole lines in `old` and `new`"
