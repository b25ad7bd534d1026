"""The filters and functions that templates get besides Jinja2's. Each gives an exact result or raises Unsupported."""

import hashlib
import json
import re
import shlex
from collections.abc import Callable
from typing import Any, NoReturn

from ..common.data import Data
from ..dsl.nodes import as_text
from .errors import Unsupported
from .patterns import search


def unsupported(reason: str) -> NoReturn:
    raise Unsupported(reason)


def shell(value: Data) -> str:
    """Quotes text as one shell word, or a list as a command line."""
    return shlex.join(map(as_text, value if isinstance(value, list) else [value]))


def to_json(value: Data) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def toml(value: Data) -> str:
    """An inline TOML value."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(key)} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    if value is None:
        unsupported("TOML has no null")
    return to_json(value).replace("\x7f", "\\u007f")


def regex(text: str) -> str:
    """A pattern for exactly this text, in the syntax that RE2, Python and JavaScript share."""
    return re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text)


def prefix(pattern: str) -> list[str]:
    """The words of a rule such as `git push *`, for a harness that matches commands by their first words."""
    *words, last = pattern.split() or [""]
    if last != "*" or not words or re.search(r"""[*'"\\]""", "".join(words)):
        unsupported("only plain words followed by ` *` can be matched")
    return words


def milliseconds(seconds: float) -> int:
    return round(float(seconds) * 1000)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def lines(text: str) -> list[str]:
    """Splits text into lines, without their line feeds."""
    return text.removesuffix("\n").split("\n") if text else []


def whole_lines(old: str, new: str, current: str | None) -> tuple[list[str], list[str]]:
    """The lines that an edit takes out and puts in, for a harness that edits by lines."""
    text, old, new = (part.replace("\r\n", "\n") for part in (current or "", old, new))
    ends_line = old.endswith("\n")
    exact = bool(old) and (not ends_line or not new or new.endswith("\n"))
    for found in re.finditer(re.escape(old), text) if exact else ():
        before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
        exact &= before in ("", "\n") and (ends_line or after in ("", "\n"))
    if not exact:
        unsupported("a line-based patch cannot edit part of a line")
    return (lines(old), lines(new)) if ends_line else (old.split("\n"), new.split("\n"))


def matching(text: str | None, pattern: str) -> bool:
    return text is not None and search(pattern, text)


def slash_command(text: str, arguments: str, shell: str | None = None) -> str:
    """Rewrites a seeded command for a harness with its own marks. In `shell`, `COMMAND` stands for the command."""

    def rewritten(found: re.Match[str]) -> str:
        return (shell or unsupported("its commands cannot run a shell line")).replace("COMMAND", found[1])

    return re.sub(r"!`([^`]+)`", rewritten, text).replace("$ARGUMENTS", arguments)


def _passing_null(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: None if value is None else function(value)


_FILTERS: dict[str, Callable[[Any], Any]] = {
    "shell": shell,
    "json": to_json,
    "toml": toml,
    "regex": regex,
    "prefix": prefix,
    "milliseconds": milliseconds,
    "sha256": sha256,
    "lines": lines,
}
FILTERS = {name: _passing_null(function) for name, function in _FILTERS.items()}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "unsupported": unsupported,
    "whole_lines": whole_lines,
    "slash_command": slash_command,
}
TESTS = {"matching": matching}
