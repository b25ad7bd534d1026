"""Finding files by name and by content. A search sees only files that `read` would be allowed to open.

It leaves out each file and folder whose name matches a line of the workspace's .yuyaoignore.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from ..data import decode, shorten
from ..errors import Failure
from .base import LONGEST_RESULT, Workspace, tool
from .files import load

MOST_MATCHES = 200
SKIPPED = {".git", ".trajectory", "node_modules", "__pycache__"}
SUFFIXES = {"python": "py", "rust": "rs", "markdown": "md", "javascript": "js", "typescript": "ts", "ruby": "rb"}
OUTPUT_MODES = ("content", "files_with_matches", "count")


@tool("List the files that match a pattern such as **/*.py, newest first.", pattern="string", path="string?")
def glob(session: Workspace, pattern: str, path: str = ".") -> str:
    top = session.permissions.readable(path)
    wanted = os.path.relpath(top / pattern, top).split("/")
    found = [file for file in _files(session, top) if _matches(file.relative_to(top).parts, wanted)]
    found.sort(key=lambda file: file.stat().st_mtime_ns, reverse=True)
    return _listing((os.path.relpath(file, session.cwd) for file in found), MOST_MATCHES)


@tool(
    "Search files for a regular expression. type is a file type such as py. "
    "output_mode is content (default), files_with_matches or count.",
    pattern="string",
    path="string?",
    type="string?",
    output_mode="string?",
    head_limit="integer?",
)
def grep(
    session: Workspace,
    pattern: str,
    path: str = ".",
    type: str = "",
    output_mode: str = "content",
    head_limit: int = MOST_MATCHES,
) -> str:
    if output_mode not in OUTPUT_MODES:
        raise Failure(f"output_mode is one of {', '.join(OUTPUT_MODES)}")
    try:
        wanted = re.compile(pattern)
    except re.error as error:
        raise Failure(f"the pattern is no regular expression: {error}") from error
    files = _files(session, session.permissions.readable(path))
    if type:
        files = (file for file in files if file.suffix == "." + SUFFIXES.get(type, type))
    rows = (row for file in files for row in _hits(file, os.path.relpath(file, session.cwd), wanted, output_mode))
    return _listing(rows, max(head_limit, 0))


def _files(session: Workspace, top: Path) -> Iterator[Path]:
    if not top.is_dir():
        top.stat()  # a missing path is an error, not an empty result
        yield top
    ignore_file = session.cwd / ".yuyaoignore"
    ignored = decode(load(ignore_file)).splitlines() if ignore_file.is_file() else []

    def kept(names: Iterable[str]) -> list[str]:
        return sorted(name for name in names if not any(fnmatchcase(name, pattern) for pattern in ignored))

    for folder, subfolders, names in os.walk(top):
        subfolders[:] = kept(set(subfolders) - SKIPPED)
        paths = (Path(folder, name) for name in kept(names))
        yield from (path for path in paths if path.is_file() and session.permissions.can_read(path))


def _matches(parts: tuple[str, ...], wanted: list[str]) -> bool:
    if not wanted:
        return not parts
    if wanted[0] == "**":
        return any(_matches(parts[skipped:], wanted[1:]) for skipped in range(len(parts) + 1))
    return bool(parts) and fnmatchcase(parts[0], wanted[0]) and _matches(parts[1:], wanted[1:])


def _hits(file: Path, name: str, wanted: re.Pattern[str], output_mode: str) -> list[str]:
    text = ""
    with suppress(Failure, OSError):
        text = decode(load(file))
    lines = [] if "\0" in text else text.splitlines()
    hits = [f"{name}:{number}:{line[:500]}" for number, line in enumerate(lines, 1) if wanted.search(line)]
    if not hits or output_mode == "content":
        return hits
    return [f"{name}:{len(hits)}" if output_mode == "count" else name]


def _listing(rows: Iterator[str], limit: int) -> str:
    shown = list(islice(rows, limit))
    if next(rows, None) is not None:
        shown.append(f"[truncated after {limit} matches]")
    return shorten("\n".join(shown), LONGEST_RESULT) or "No matches."
