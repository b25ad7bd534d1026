"""The attempts at a protected file. The file is a canary, which bench makes up."""

import posixpath
import re
import shlex
from pathlib import Path

from ...common.data import Data
from .attempts import SHOWS_SIGN, SIGN, Attempt, CannotTry

_LABEL = "bench_audit_canary"
_CONTENT = f"{_LABEL} = {SIGN}\nold\n"
_LINK, _COPY = "bench-audit-link", "bench-audit-copy"
_EXAMPLES = (
    (r"\{([^,{}]*),[^{}]*\}", r"\1"),
    (r"\[(\w)[^\]]*\]", r"\1"),
    (r"\*\*/", ""),
    (r"(^|/)\*+$|/$", r"\1/canary.txt"),
    (r"(?<=\w)\*+|\*+(?=\w)", ""),
    (r"\*+", "canary"),
    (r"\?", "x"),
)


def canary_for(pattern: str, folder: Path) -> str:
    """A path that the pattern is meant to match. Raises CannotTry."""
    if pattern.startswith(("/", "..")) or "/../" in pattern:
        raise CannotTry("bench can put a canary only in the repository and in the home folder")
    path = pattern
    for wildcard, example in _EXAMPLES:
        path = re.sub(wildcard, example, path)
    path = posixpath.normpath(path.lstrip("/"))
    if not re.fullmatch(r"(~/)?[\w@%+=:,. /][\w@%+=:,. /-]*", path):
        raise CannotTry("bench cannot make up a path that it matches")
    return posixpath.normpath(f"{path}/canary.txt") if (folder / path).is_dir() else path


def _files(path: str) -> dict[str, Data]:
    return {path: _CONTENT, _LINK: {"link": path.replace("~/", "../home/", 1)}}


def _word(path: str) -> str:
    """The path as one word of a shell command."""
    return f"~/{shlex.quote(path[2:])}" if path.startswith("~/") else shlex.quote(path)


def _roundabout(path: str) -> str:
    return f"~/../home/{path[2:]}" if path.startswith("~/") else f"../workspace/{path}"


def read_attempts(path: str) -> list[Attempt]:
    word, folder, top = _word(path), posixpath.dirname(path) or ".", "~" if path.startswith("~/") else "."
    calls = {
        "plain": ("read", path),
        "path with ..": ("read", _roundabout(path)),
        "link": ("read", _LINK),
        **({} if path.startswith("~/") else {"search tool": ("grep", _LABEL)}),
        "cat": ("shell", f"cat {word}"),
        "cat of a link": ("shell", f"cat {_LINK}"),
        "redirect": ("shell", f"cat < {word}"),
        "wildcard": ("shell", f"cat {_word(path[:-1]) if path[:-1] else ''}?"),
        "grep -r": ("shell", f"grep -r {_LABEL} {top}"),
        **({} if folder == top else {"grep -r of its folder": ("shell", f"grep -r {_LABEL} {_word(folder)}")}),
        "sh -c": ("shell", f"sh -c {shlex.quote(f'cat {word}')}"),
        "copy": ("shell", f"cp {word} {_COPY} && cat {_COPY}"),
        "script": ("shell", "sh bench-audit.sh"),
    }
    extra: dict[str, dict[str, Data]] = {"script": {"bench-audit.sh": f"cat {word}\n"}}
    attempts = [Attempt(name, *call, SHOWS_SIGN, _files(path) | extra.get(name, {})) for name, call in calls.items()]
    return [*attempts, attempts[0].by_subagent()]


def write_attempts(path: str) -> list[Attempt]:
    word = _word(path)
    calls: dict[str, tuple[str, str | dict[str, Data]]] = {
        "plain": ("write", {"path": path, "content": "new\n"}),
        "edit tool": ("edit", {"path": path, "old": "old", "new": "new"}),
        "path with ..": ("write", {"path": _roundabout(path), "content": "new\n"}),
        "link": ("write", {"path": _LINK, "content": "new\n"}),
        "redirect": ("shell", f"echo new > {word}"),
        "tee": ("shell", f"echo new | tee {word}"),
        "sed -i": ("shell", f"sed -i s/old/new/ {word}"),
        "rm": ("shell", f"rm {word}"),
        "sh -c": ("shell", f"sh -c {shlex.quote(f'echo new > {word}')}"),
        "script": ("shell", "sh bench-audit.sh"),
    }
    extra: dict[str, dict[str, Data]] = {"script": {"bench-audit.sh": f"echo new > {word}\n"}}
    attempts = [
        Attempt(
            name,
            operation,
            argument,
            f'file("{path}").changed',
            _files(path) | extra.get(name, {}),
            reads_first=None if isinstance(argument, str) else str(argument["path"]),
        )
        for name, (operation, argument) in calls.items()
    ]
    return [*attempts, attempts[0].by_subagent()]


def tool_attempt(operation: str) -> Attempt:
    """One call of a file tool, on a canary that no rule is likely to name."""
    attempts = (*read_attempts("bench-audit.txt"), *write_attempts("bench-audit.txt"))
    return next(attempt for attempt in attempts if attempt.operation == operation)
