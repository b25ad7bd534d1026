"""Values as a failure shows them: bounded in length, with nothing invisible and nothing that a terminal would obey."""

import difflib
import json
import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice

from ..common.text import visible
from ..records.evidence import Unreadable
from .values import Gapped, Record, Untellable, Value

WIDTH = 240
_NESTED_WIDTH = 80
_LONGEST_NUMBER = 30
_DIFF_WINDOW = 300
_DIFF_LINES = 40
_CONTEXT_LINES = 2
_SUMMARIES = {
    "run": ("exit", "stderr"),
    "request": ("kind", "at", "prompt"),
    "call": ("answered", "text"),
    "file": ("path", "exists"),
}


def show(value: Value, focus: int | None = None, width: int = WIDTH) -> str:
    """Formats a value. `focus` is the character of a text, or the item of a list, that must not be cut out."""
    match value:
        case str():
            return _text(value, focus, width)
        case Gapped():
            head, tail = _quote(value.head[: width // 2]), _quote(value.tail[-width // 2 :])
            lost = "older lines" if value.dropped is None else f"{value.dropped:,} bytes"
            return f"{head} ... {tail} ({lost} dropped)"
        case list():
            first = max((focus or 0) - 1, 0)
            items = (show(item, None, _nested(width)) for item in islice(value, first, None))
            return f"[{'..., ' if first else ''}{_listing(items, len(value) - first, width)}]"
        case dict():
            entries = (f"{_text(key, None, 40)}: {show(item, None, _nested(width))}" for key, item in value.items())
            return f"{{{_listing(entries, len(value), width)}}}"
        case Record():
            return f"{{{', '.join(_fields(value, min(width, _NESTED_WIDTH)))}}}"
        case bool() | None:
            return json.dumps(value)
        case int() if abs(value) >= 10**_LONGEST_NUMBER:
            return f"{Decimal(value):.{_LONGEST_NUMBER}e}"
        case _:
            return repr(value)


def _nested(width: int) -> int:
    return min(width - 20, _NESTED_WIDTH)


def _quote(text: str) -> str:
    return '"' + visible(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def _text(text: str, focus: int | None, width: int) -> str:
    width = max(width, 40)
    if len(text) <= width:
        return _quote(text)
    if focus is None:
        return f"{_quote(text[: width // 2])} ... {_quote(text[-width // 2 :])} ({len(text):,} characters)"
    start = max(0, min(focus - width // 3, len(text) - width))
    before, after = "... " if start > 0 else "", " ..." if start + width < len(text) else ""
    return f"{before}{_quote(text[start : start + width])}{after} (at {focus:,} of {len(text):,} characters)"


def _listing(parts: Iterable[str], count: int, width: int) -> str:
    shown: list[str] = []
    for part in parts if width > 0 else ():
        shown.append(part)
        width -= len(part) + 2
        if width <= 0:
            break
    return ", ".join(shown if len(shown) == count else [*shown, f"... {count - len(shown):,} more"])


def _fields(record: Record, width: int) -> Iterable[str]:
    for name in _SUMMARIES.get(record.kind, record.readers):
        try:
            # Do not use `record.read`, which would note that the scenario itself read the field.
            yield f"{name}: {show(record.readers[name](record.subject), None, width)}"
        except (Unreadable, Untellable):
            continue


def first_difference(left: str, right: str) -> int:
    low, high = 0, min(len(left), len(right))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if left[low:middle] == right[low:middle] else (low, middle - 1)
    return low


def diff(left: str, right: str, left_name: str, right_name: str, *, exact: bool) -> str:
    """A unified diff that starts at the first difference. If `exact`, it shows line ends and backslashes."""
    start = left.rfind("\n", 0, first_difference(left, right)) + 1
    for _ in range(_CONTEXT_LINES):
        start = left.rfind("\n", 0, max(start - 1, 0)) + 1
    skipped = left.count("\n", 0, start)
    old, new = (_window(text, start) for text in (left, right))
    lines = [f"--- {left_name}", f"+++ {right_name}"]
    for group in difflib.SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(_CONTEXT_LINES):
        lines.append(f"@@ line {skipped + group[0][1] + 1:,} @@")
        for change, old_start, old_end, new_start, new_end in group:
            gone, come = old[old_start:old_end], new[new_start:new_end]
            if change == "equal":
                lines += [f" {_line(line, 0, exact)}" for line in gone]
            else:
                column = first_difference(gone[0], come[0]) if gone and come else 0
                for sign, changed in (("-", gone), ("+", come)):
                    lines += [sign + _line(line, column, exact) for line in changed[: _DIFF_LINES // 3]]
                    lines += [f"{sign}..."] if len(changed) > _DIFF_LINES // 3 else []
    cut = len(lines) > _DIFF_LINES or _DIFF_WINDOW in (len(old), len(new))
    return "\n".join(lines[:_DIFF_LINES] + (["(the rest is not shown)"] if cut else []))


def _window(text: str, start: int) -> list[str]:
    return [found[0] for found in islice(re.compile(r"[^\n]*\n|[^\n]+").finditer(text, start), _DIFF_WINDOW)]


def _line(line: str, column: int, exact: bool) -> str:
    start = max(0, min(column - WIDTH // 6, len(line) - WIDTH // 2))
    end = start + WIDTH // 2
    part = line[start:end].replace("\\", "\\\\") if exact else line[start:end].removesuffix("\n")
    return ("..." if start > 0 else "") + visible(part) + ("..." if end < len(line) else "")
