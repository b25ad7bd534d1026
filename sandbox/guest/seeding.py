"""Putting files in place. A path's parents are resolved first, and must lie in a folder that may be seeded."""

from __future__ import annotations

import os
import stat

from .loop import GuestError
from .tree import remove, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .loop import Job


class FileWriter:
    def __init__(self, folders: list[str]) -> None:
        self._folders = folders
        self._kept_mode = 0o644

    def put(self, steps: list[tuple[Any, ...]]) -> Job:
        """Carries out seeding steps. A file comes as a `file` step, any number of `data` steps, and an `end` step."""
        for kind, written, *details in steps:
            renews_hidden = kind == "delete" and os.path.basename(written) == "hidden"
            path = self._resolve(written, may_be_top=renews_hidden or kind in ("dir", "attributes"))
            if kind == "data":
                write_at(path, *details)
            elif kind == "end":
                size, mode, mtime = details
                os.truncate(path, size)
                _set_attributes(path, self._kept_mode if mode is None else mode, mtime)
            elif kind == "attributes":
                _set_attributes(path, *details)
            else:
                yield from self._replace(kind, path, details)
            yield None

    def _replace(self, kind: str, path: str, details: list[Any]) -> Job:
        old = os.lstat(path).st_mode if os.path.lexists(path) else 0
        if kind == "dir" and stat.S_ISDIR(old):
            return
        yield from remove(path)
        if kind == "delete":
            return
        os.makedirs(os.path.dirname(path), exist_ok=True)
        if kind == "dir":
            os.mkdir(path)
        elif kind == "link":
            os.symlink(details[0], path)
        else:
            self._kept_mode = stat.S_IMODE(old) if stat.S_ISREG(old) else 0o644
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))

    def _resolve(self, written: str, may_be_top: bool) -> str:
        parent, name = os.path.split(written.rstrip("/"))
        path = os.path.normpath(os.path.join(os.path.realpath(parent), name))
        if not any(within(path, folder) for folder in self._folders):
            leads = "" if path == written else f" leads to {path}, which"
            raise GuestError(f"{written}{leads} is outside the sandbox's writable folders")
        if path in self._folders and not may_be_top:
            raise GuestError(f"{written} is one of the sandbox's own folders")
        return path


def write_at(path: str, offset: int, data: bytes) -> None:
    fd = os.open(path, os.O_WRONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        while data:
            count = os.pwrite(fd, data, offset)
            offset, data = offset + count, data[count:]
    finally:
        os.close(fd)


def _set_attributes(path: str, mode: int | None, mtime: float | None) -> None:
    if mode is not None and not os.path.islink(path):
        os.chmod(path, mode)
    if mtime is not None:
        try:
            os.utime(path, (mtime, mtime), follow_symlinks=False)
        except OverflowError:
            raise GuestError(f"{path}: the mtime is out of range") from None
