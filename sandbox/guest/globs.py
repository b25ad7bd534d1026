"""Matches a glob against files. The host uses this too, on the files that a receipt kept."""

from __future__ import annotations

import os

from .tree import within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Protocol

    class Folders(Protocol):
        """Paths are absolute. A method raises if it cannot tell."""

        def entries(self, folder: str) -> dict[str, str]:
            """The kind of each entry by name, such as `dir` or `link`. Empty if there is no such folder."""
            ...

        def exists(self, path: str) -> bool: ...

        def real_folder(self, path: str) -> str | None:
            """Where the path leads, if that is a folder."""
            ...


def matches(pattern: str, cwd: str, folders: Folders) -> Iterator[str | None]:
    """Yields the matches, some perhaps twice. Yields None after each piece of work, so that the caller can pause."""
    from fnmatch import fnmatchcase

    parts = [part for part in pattern.split("/") if part]
    stack = [("/" if pattern.startswith("/") else "", 0)] if pattern else []
    seen: set[tuple[str, int]] = set()
    while stack:
        yield None
        state = path, index = stack.pop()
        if state in seen:
            continue
        seen.add(state)
        full = os.path.join(cwd, path)
        if index == len(parts):
            if path and (folders.real_folder(full) if pattern.endswith("/") else folders.exists(full)):
                yield path
        elif parts[index] == "**":
            is_last = index == len(parts) - 1
            for folder, names in _descend(path, cwd, folders):
                yield None
                stack += (
                    [(os.path.join(folder, name), index + 1) for name in names] if is_last else [(folder, index + 1)]
                )
        elif any(mark in parts[index] for mark in "*?["):
            names = [name for name in folders.entries(full) if fnmatchcase(name, parts[index])]
            stack += [(os.path.join(path, name), index + 1) for name in names]
        else:
            stack.append((os.path.join(path, parts[index]), index + 1))


def _descend(top: str, cwd: str, folders: Folders) -> Iterator[tuple[str, list[str]]]:
    """Each folder at or below `top`, with the names in it. A link is followed unless its folder is listed anyway."""
    searched: list[str] = []
    starts = [top]
    while starts:
        start = starts.pop(0)
        real = folders.real_folder(os.path.join(cwd, start))
        if real is None or any(within(real, other) for other in searched):
            continue
        stack = [(start, real)]
        while stack:
            folder, place = stack.pop()
            entries = folders.entries(os.path.join(cwd, folder))
            yield folder, list(entries)
            for name, kind in sorted(entries.items()):
                if kind == "link":
                    starts.append(os.path.join(folder, name))
                elif kind == "dir" and os.path.join(place, name) not in searched:
                    stack.append((os.path.join(folder, name), os.path.join(place, name)))
        searched.append(real)
