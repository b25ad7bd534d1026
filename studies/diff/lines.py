"""Writes any value as lines, and finds the lines in which two values differ."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher

from ...common.data import Data

_AROUND = 60
"""How many unchanged characters are shown on each side of a change within a line."""


def lines_of(value: Data) -> list[str]:
    """Text as its lines, and anything else much as YAML writes it. None has no lines."""
    if value is None:
        return []
    return value.split("\n") if isinstance(value, str) else list(_nested(value))


def _nested(value: Data) -> Iterator[str]:
    if isinstance(value, dict) and not _is_short(value):
        for key, item in sorted(value.items()):
            if _is_short(item):
                yield f"{key}: {json.dumps(item, ensure_ascii=False, sort_keys=True)}"
            else:
                yield f"{key}:"
                yield from (f"  {line}" for line in _nested(item))
    elif isinstance(value, list) and not _is_short(value):
        for item in value:
            yield from (f"{'  ' if number else '- '}{line}" for number, line in enumerate(_nested(item)))
    elif isinstance(value, str) and not _is_short(value):
        yield from value.split("\n")
    else:
        yield json.dumps(value, ensure_ascii=False, sort_keys=True)


def _is_short(value: Data) -> bool:
    if isinstance(value, dict):
        return not value
    if isinstance(value, list):
        return all(_is_short(item) for item in value)
    return not isinstance(value, str) or "\n" not in value


def changed_lines(before: Data, after: Data) -> tuple[tuple[str, str], ...]:
    return tuple(line for line in diff(before, after, context=0) if line[0] in "-+")


def diff(before: Data, after: Data, context: int = 2) -> Iterator[tuple[str, str]]:
    """Yields lines with their marks: `-`, `+`, a space for context, and `@` between two places that differ."""
    old, new = lines_of(before), lines_of(after)
    for number, group in enumerate(SequenceMatcher(None, old, new).get_grouped_opcodes(context)):
        if number:
            yield "@", ""
        for tag, old_from, old_to, new_from, new_to in group:
            gone, come = old[old_from:old_to], new[new_from:new_to]
            if tag == "equal":
                yield from ((" ", line[: 2 * _AROUND] + ("..." if line[2 * _AROUND :] else "")) for line in gone)
                continue
            if len(gone) == len(come):
                gone, come = zip(*map(_without_shared_ends, gone, come), strict=True)
            yield from (("-", line) for line in gone)
            yield from (("+", line) for line in come)


def _without_shared_ends(old: str, new: str) -> tuple[str, str]:
    """Shortens two long lines to the part that differs, and a little around it."""
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    head, tail = max(head - _AROUND, 0), max(tail - _AROUND, 0)
    opening, closing = "..." if head else "", "..." if tail else ""
    return opening + old[head : len(old) - tail] + closing, opening + new[head : len(new) - tail] + closing


def _shared_start(old: str, new: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
