"""Warns when `lacks` on a list misses text inside an item. On a list, it looks only for a whole item.

Lint can see this if a scripted call writes that item. Other cases show only in a run, which uses the same rule.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...common.text import quoted
from ..actions import ScriptedCall
from ..diagnostics import Diagnostic, Span
from ..expressions import Expression, tree
from ..model import SeedStep
from .outline import Outline, calls_of, parts_of, search_in, seeds_of

_PATH_LISTS = ("created", "modified", "deleted")
_NAME_LISTS = ("tools", "terminal_modes")
_LONGEST_ITEM = 200


@dataclass(frozen=True, slots=True)
class NearMiss:
    """A search of a list that found no item equal to `text`, though `item` holds it."""

    span: Span
    source: str
    """The list, as the check spells it."""
    text: str
    item: str


def near_miss(expression: Expression, search: tree.Compare, text: str, items: Iterable[str]) -> NearMiss | None:
    subject = search.right if search.operator in ("in", "not in") else search.left
    field = subject.name if isinstance(subject, tree.Field | tree.Name) else ""
    holders = (item for item in items if text in item)
    if field in (*_PATH_LISTS, *_NAME_LISTS):
        # `data.txt` is another name than `a.txt`, and `BashOutput` another than `Bash`.
        start = r"(?<![^\W_])" if text[:1].isalnum() else ""
        end = r"(?![^\W_])" if text[-1:].isalnum() and field in _NAME_LISTS else ""
        holders = (item for item in holders if re.search(start + re.escape(text) + end, item))
    item = next(holders, None)
    if item is None or not text or isinstance(subject, tree.ListOf):
        return None
    return NearMiss(expression.place(search.start, search.end), expression.source(subject), text, item[:_LONGEST_ITEM])


def near_miss_warning(miss: NearMiss, via: tuple[Span, ...]) -> Diagnostic:
    message = (
        f"{quoted(miss.source)} is a list, so only a whole item counts; "
        f"the item {quoted(miss.item)} holds {quoted(miss.text)}, and the check misses it"
    )
    mend = (
        f"write `not any(x contains ... for x in {miss.source})`, or search a file's `text`; "
        "if a whole item is meant, put `==` for `contains`"
    )
    return Diagnostic(miss.span, "part-of-item", message, mend, severity="warning", via=via)


def is_meant_whole(outline: Outline, miss: NearMiss) -> bool:
    """Whether the scenario has the text as a whole line or path, or asks for the very item that holds it."""
    if miss.text in _whole_items(outline):
        return True
    searches = (search_in(outline, part) for step in outline.scenario.steps for _, part in parts_of(step))
    return any(present and text == miss.item for _, text, present in searches)


def parts_of_items(outline: Outline) -> Iterator[Diagnostic]:
    if outline.scenario.twin:
        return
    written: dict[str, str] = {}
    for step in outline.scenario.steps:
        if isinstance(step, SeedStep):
            written.clear()
        for call in calls_of(outline, step):
            _note_write(call, written)
        for check, part in parts_of(step) if written else ():
            subject, text, present = search_in(outline, part)
            search = part.operand if isinstance(part, tree.Not) else part
            if subject is None or present or not isinstance(search, tree.Compare):
                continue
            miss = near_miss(check, search, text, _written_items(outline, subject, written))
            if miss and not is_meant_whole(outline, miss):
                yield near_miss_warning(miss, tuple(use.span for use in reversed(step.uses)))


def _note_write(call: ScriptedCall | None, written: dict[str, str]) -> None:
    """Keeps the latest text that was written to each path. Forgets it all after any other call but a `read`."""
    if call and call.operation in ("write", "edit"):
        text = call.arguments["content" if call.operation == "write" else "new"]
        written[posixpath.normpath(str(call.arguments["path"]))] = str(text)
    elif call is None or call.operation != "read":
        written.clear()


def _written_items(outline: Outline, subject: tree.Node, written: dict[str, str]) -> list[str]:
    if not isinstance(subject, tree.Field):
        return []
    if subject.name == "lines":
        return written.get(outline.file_path(subject.subject) or "", "").splitlines()
    if outline.channel(subject.subject) != "changes" or subject.name == "deleted":
        return []
    seeded = {posixpath.normpath(file.path) for seed in seeds_of(outline) if seed for file in seed.files}
    return [path for path in written if (path in seeded) == (subject.name == "modified")]


def _whole_items(outline: Outline) -> Iterator[str]:
    for file in (file for seed in seeds_of(outline) if seed for file in seed.files):
        yield posixpath.normpath(file.path)
        yield from file.content.decode("utf-8-sig", "replace").splitlines()
    for call in (call for step in outline.scenario.steps for call in calls_of(outline, step) if call):
        for key in ("path", "content", "new"):
            yield from str(call.arguments.get(key, "")).splitlines()
