"""Carries folders from one sandbox to another as they are: links, FIFOs, sockets, hard links, modes and times.

A part is `(kind, path, ...)`, and its path is relative to the folder that holds the sandbox's own folders.
"""

from __future__ import annotations

import os
import stat

from .seeding import write_at
from .tree import blocks, remove, walk, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .loop import Job

DEPTH = 200
_MOST_LINKS = 40


def pack(base: str, names: list[str]) -> Job:
    """Sends these folders as parts. Nothing may be running, since it unlocks closed folders for a moment."""
    first_names: dict[int, str] = {}
    folders: list[tuple[str, os.stat_result]] = []
    for top in names:
        yield ("delete", top), b""
        for path, status in walk(f"{base}/{top}", DEPTH):
            name = path[len(base) + 1 :]
            if status is None or name.count("/") == DEPTH:
                yield ("too-deep", name), b""
            elif stat.S_ISDIR(status.st_mode):
                folders.append((path, status))
                os.chmod(path, status.st_mode | 0o500)
                yield ("dir", name), b""
            elif status.st_ino in first_names:
                yield ("hard-link", name, first_names[status.st_ino]), b""
            else:
                first_names[status.st_ino] = name
                yield from _pack_file(base, name, status)
    for path, status in reversed(folders):
        os.chmod(path, status.st_mode)
        yield ("attributes", path[len(base) + 1 :], status.st_mode, status.st_mtime_ns), b""


def _pack_file(base: str, name: str, status: os.stat_result) -> Job:
    path = f"{base}/{name}"
    if stat.S_ISLNK(status.st_mode):
        target = os.readlink(path)
        # Send a target inside the sandbox without its base, which differs between sandboxes if there is no isolation.
        yield ("link", name, *((True, target[len(base) :]) if within(target, base) else (False, target))), b""
        return
    yield ("node", name, stat.S_IFMT(status.st_mode), status.st_size, status.st_blocks * 512), b""
    for offset, data in blocks(path) if stat.S_ISREG(status.st_mode) and os.access(path, os.R_OK) else ():
        yield (("data", name, offset), data) if data else None
    yield ("attributes", name, status.st_mode, status.st_mtime_ns), b""


class Unpacker:
    def __init__(self, base: str) -> None:
        self._base = base
        self._tops: list[str] = []
        self._links: list[str] = []

    def unpack(self, parts: list[tuple[list[Any], bytes]]) -> Job:
        for (kind, name, *details), data in parts:
            path = f"{self._base}/{name}"
            if kind == "delete":
                self._tops.append(path)
                yield from remove(path)
            elif kind == "dir":
                os.mkdir(path)
            elif kind == "link":
                os.symlink(self._base + details[1] if details[0] else details[1], path)
            elif kind == "hard-link":
                os.link(f"{self._base}/{details[0]}", path, follow_symlinks=False)
            elif kind == "node":
                os.mknod(path, details[0] | 0o600)
                if details[1]:
                    os.truncate(path, details[1])
            elif kind == "data":
                write_at(path, details[0], data)
            elif kind == "attributes":
                os.chmod(path, details[0])
                os.utime(path, ns=(details[1], details[1]))
            if kind in ("link", "hard-link") and os.path.islink(path):
                self._links.append(path)
            yield None

    def cut_links(self) -> Job:
        """Breaks each link that leads to the hidden files, or to a place where a grader may keep files of its own."""
        unsafe: list[str] = []
        for link in self._links:
            unsafe += [] if self._is_safe(link) else [link]
            yield None
        for link in unsafe:
            folder = os.path.dirname(link)
            mode = os.stat(folder).st_mode
            os.chmod(folder, mode | 0o200)
            os.unlink(link)
            os.symlink("/nonexistent", link)
            os.chmod(folder, mode)
            yield None

    def _is_safe(self, link: str) -> bool:
        hidden = f"{self._base}/hidden"
        place, rest, followed = "/", link.split("/"), 0
        while rest and followed <= _MOST_LINKS:
            step = os.path.normpath(os.path.join(place, rest.pop(0)))
            # Where a link in /proc leads depends on who follows it.
            if step in (hidden, "/proc"):
                return False
            if os.path.islink(step):
                target, followed = os.readlink(step), followed + 1
                place, rest = "/" if target.startswith("/") else place, target.split("/") + rest
            else:
                place = step
        if place == os.devnull or any(within(place, top) for top in self._tops):
            return True
        existing = place
        while not os.path.exists(existing):
            existing = os.path.dirname(existing)
        return not within(hidden, place) and not os.access(existing, os.W_OK)
