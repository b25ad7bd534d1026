"""The Markdown logs: entries between `---` lines, made of `KEY: text` fields.

Whatever `field_text` writes is read back as the same text, even lines that look like a separator or a key.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ...common.text import quoted
from .documents import MOST_CHARACTERS
from .model import WorkLogError

_KEY = re.compile(r"([A-Z][A-Z ]*[A-Z]):(.*)")
_MARKUP = re.compile(r"\\*(---|[A-Z][A-Z ]*[A-Z]:)")
_DECORATED_STEP = re.compile(r"[\s#*_>-]*STEP[\s*_]*:[\s*_]*[0-9]", re.IGNORECASE)


@dataclass
class Entry:
    fields: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    lines: dict[str, int] = field(default_factory=dict[str, int])
    """Where each field opens."""

    def text(self, key: str) -> str:
        return "\n".join(self.fields.get(key, ())).strip()[:MOST_CHARACTERS]

    def items(self, key: str) -> tuple[str, ...]:
        lines = (line.strip() for line in self.text(key).split("\n"))
        return tuple(re.sub(r"^[-*]\s*", "", line) for line in lines if line.lower() not in ("", "none"))

    @property
    def step(self) -> int:
        return int(re.sub(r"[^0-9]", "", self.text("STEP")))


def parse_entries(text: str, path: Path, keys: Collection[str], warnings: list[str]) -> list[Entry]:
    """Parses a log. `keys` are the fields besides STEP. An entry with none filled in is a template, and is left out."""
    entries = [Entry()]
    current: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        entry = entries[-1]
        if line.startswith("---"):
            entries.append(Entry())
            current = []
        elif opening := _KEY.match(line):
            key, current = opening[1], [opening[2]]
            if key in entry.fields:
                cause = f"{key} is already on line {entry.lines[key]}; put a `---` line between entries"
                raise WorkLogError(f"{path}:{number}: {cause}")
            if key == "STEP" or key in keys:
                entry.fields[key], entry.lines[key] = current, number
            elif entry.fields:
                warnings.append(f"{path}:{number}: {quoted(key)} opens a field that is not read; indent the line")
        elif not entry.fields and _DECORATED_STEP.match(line):
            raise WorkLogError(f"{path}:{number}: an entry must open with plain `STEP:` at the start of a line")
        else:
            current.append(line[1:] if line.startswith("\\") and _MARKUP.match(line) else line)

    filled = [entry for entry in entries if any(entry.text(key) not in ("", "0") for key in keys)]
    for entry in filled:
        if "STEP" not in entry.fields:
            cause = "this entry has no STEP; if the `---` line above is part of a text, indent it"
            raise WorkLogError(f"{path}:{min(entry.lines.values())}: {cause}")
        if not 0 < len(re.findall("[0-9]", entry.text("STEP"))) < 100:
            raise WorkLogError(f"{path}:{entry.lines['STEP']}: STEP needs a number, not {quoted(entry.text('STEP'))}")
    return filled


def field_text(text: str) -> str:
    lines = text.replace("\0", "\ufffd").strip().splitlines()
    return "\n".join(f"\\{line}" if _MARKUP.match(line) else line for line in lines)


def item_text(text: str) -> str:
    return " ".join(text.replace("\0", "\ufffd").splitlines())
