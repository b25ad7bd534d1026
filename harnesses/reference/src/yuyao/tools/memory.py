"""The project's notes: the bullets of MEMORY.md and memory/*.md. A search holds only its best hits in memory."""

import heapq
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import Refused
from .base import Workspace, tool
from .files import read_text

_WORD = re.compile(r"\w+")


def status(workspace: Path) -> str:
    lines = [f"{path.relative_to(workspace)}: {path.stat().st_size} bytes" for path in _memory_files(workspace)]
    return "\n".join(lines) or "There are no memory files."


@tool("Read a memory file of the workspace, such as MEMORY.md.", path="string")
def memory_get(session: Workspace, path: str) -> str:
    if not session.permissions.readable(path).is_relative_to(session.cwd):
        raise Refused("memory files are in the workspace")
    return read_text(session, path)


@tool("Find the notes in memory that best match some words.", query="string", limit="integer?")
def memory_search(session: Workspace, query: str, limit: int = 5) -> str:
    words = set(_WORD.findall(query.lower()))
    bullets = _bullets(filter(session.permissions.can_read, _memory_files(session.cwd)))
    scored = ((sum(map(words.__contains__, _WORD.findall(bullet.lower()))), bullet) for bullet in bullets)
    best = heapq.nlargest(limit, scored, key=lambda hit: hit[0])
    return "\n".join(bullet for score, bullet in best if score) or "No matches."


def _memory_files(workspace: Path) -> list[Path]:
    return [path for path in (workspace / "MEMORY.md", *sorted(workspace.glob("memory/*.md"))) if path.is_file()]


def _bullets(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            yield from (line for line in map(str.strip, lines) if line.startswith(("- ", "* ")))
