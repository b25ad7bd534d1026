"""Colour, and making any text safe for one line of a terminal or a CI log."""

import json
import os
import re
import unicodedata
from dataclasses import dataclass
from typing import TextIO

from ..common.text import visible

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "magenta": 35, "cyan": 36}
# The runners of GitHub, Azure and TeamCity obey these anywhere in a line.
_COMMAND = re.compile(r"(##(?:vso|teamcity)?)\[")
VERDICT_COLOURS = {"pass": "green", "fail": "red", "error": "magenta", "inconclusive": "yellow", "skipped": "blue"}


@dataclass(frozen=True)
class Painter:
    enabled: bool = False

    @classmethod
    def for_stream(cls, stream: TextIO, choice: str = "auto") -> "Painter":
        if choice != "auto":
            return cls(choice == "always")
        if os.environ.get("NO_COLOR"):
            return cls(False)
        return cls(bool(os.environ.get("FORCE_COLOR")) or stream.isatty())

    def __call__(self, text: str, style: str) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self.enabled and text else text


def one_line(text: str, most: int | None = None) -> str:
    """Makes text safe for one line: escapes line ends and other invisible characters, and cuts it to `most`."""
    if most is not None and len(text) > most:
        text = text[: most - 3] + "..."
    return _COMMAND.sub(lambda found: found[1] + "\\[", visible(text))


def json_text(value: object, indent: int | None = 1) -> str:
    """JSON that reads back unchanged, and that no terminal or CI runner obeys."""
    return _COMMAND.sub(r"\1\\u005b", json.dumps(value, indent=indent))


def width(text: str) -> int:
    """The text's width in a terminal's columns."""
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float | None, places: int = 1) -> str:
    """Formats a share. It never rounds to 100% or 0% unless the share is exactly that."""
    if share is None:
        return "-"
    step = 10 ** -(places + 2)
    return f"{share if share in (0, 1) else min(max(share, step), 1 - step):.{places}%}"


def listed(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def without_command(line: str) -> str:
    """Defuses a line that starts with `::`, as in `::error`, which a CI runner would take for a command."""
    return line.replace("::", ":\\:", 1) if line.lstrip().startswith("::") else line
