"""Reads files for the host. Nothing here blocks on a special file, or reports as missing what it could not read."""

from __future__ import annotations

import errno
import os
import stat
from _blake2 import blake2b

from .globs import matches
from .loop import CHUNK, GuestError
from .tree import blocks, open_regular, walk, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from .loop import Job

LARGEST = 64 * 10**6
EXPORT_DEPTH = 200
_ABSENT = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)
_KINDS = {stat.S_IFREG: "file", stat.S_IFDIR: "dir", stat.S_IFLNK: "link"}


def _status(path: str, follow: bool = False) -> os.stat_result | None:
    try:
        return os.stat(path, follow_symlinks=follow)
    except OSError as error:
        if error.errno in _ABSENT:
            return None
        raise


def _kind(status: os.stat_result) -> str:
    return _KINDS.get(stat.S_IFMT(status.st_mode), "special")


def facts(path: str) -> tuple[str, str | None, int | None, int | None]:
    status = _status(path)
    if status is None:
        return "missing", None, None, None
    kind, target = _kind(status), None
    if kind == "link":
        target = os.readlink(path)
        status = os.stat(path) if os.path.exists(path) else None
    if status and _kind(status) == "file":
        return kind, target, status.st_size, stat.S_IMODE(status.st_mode)
    return kind, target, None, None


def read(path: str) -> Job:
    fd = open_regular(path)
    try:
        size, total = os.fstat(fd).st_size, 0
        while max(size, total) <= LARGEST:
            data = os.read(fd, CHUNK)
            if not data:
                return
            total += len(data)
            yield None, data
        raise GuestError(f"{path}: larger than 64 MB")
    finally:
        os.close(fd)


def which(program: str, path: str, cwd: str = "/") -> str | None:
    for folder in [""] if "/" in program else path.split(":"):
        candidate = os.path.join(cwd, folder, program)
        if os.path.isfile(candidate) and os.access(candidate, os.X_OK):
            return candidate
    return None


class _Disk:
    def entries(self, folder: str) -> dict[str, str]:
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            if error.errno in _ABSENT:
                return {}
            raise
        return {item.name: "link" if item.is_symlink() else "dir" if item.is_dir() else "file" for item in entries}

    def exists(self, path: str) -> bool:
        return _status(path) is not None

    def real_folder(self, path: str) -> str | None:
        status = _status(path, follow=True)
        return os.path.realpath(path) if status and _kind(status) == "dir" else None


def glob(pattern: str, cwd: str) -> Job:
    for match in matches(pattern, cwd, _Disk()):
        yield None if match is None else (match, b"")


def contents(paths: list[str], largest: int, room: int) -> Job:
    """Sends those of the files that are small and can be read, while there is room."""
    for path in paths:
        try:
            with open(open_regular(path), "rb") as file:
                data = file.read(largest + 1)
        except OSError:
            continue
        fits = len(data) <= min(largest, room)
        room -= len(data) if fits else 0
        yield (path, data) if fits else None


def manifest(roots: list[str], depth: int) -> Job:
    digests: dict[tuple[int, int], str] = {}  # by inode, so that hard links cannot multiply the work
    for root in roots:
        closed = None
        for path, status in walk(root, depth):
            if status is None:
                yield None if path == closed else ((path, "unreadable"), b"")
            elif _kind(status) != "dir":
                inode = status.st_dev, status.st_ino
                if inode not in digests:
                    digests[inode] = yield from _fingerprint(path, status)
                yield (path, digests[inode]), b""
            elif os.access(path, os.R_OK) or os.access(path, os.X_OK):
                yield (path, f"dir {status.st_mode:o}"), b""
            else:
                # The folder cannot be entered. Changing its contents would need a chmod first, which would show in its
                # ctime.
                closed = path
                yield (path, f"closed {status.st_mode:o} {status.st_ctime_ns}"), b""


def _fingerprint(path: str, status: os.stat_result) -> Generator[None, None, str]:
    kind = _kind(status)
    try:
        if kind == "link":
            return f"link {os.readlink(path)}"
        digest = blake2b(b"%d" % status.st_size, digest_size=16)
        for offset, data in blocks(path) if kind == "file" else ():
            if data:
                digest.update(b":%d:" % offset + data)
            yield None
        return f"{kind} {status.st_mode:o} {digest.hexdigest()}"
    except OSError:
        return f"unreadable {status.st_mode:o} {status.st_ctime_ns}"


def export(root: str) -> Job:
    """Sends a folder's contents as parts `(kind, relative path, ...)`. Sends nothing if the root has become a link."""
    if os.path.islink(root):
        return
    root = os.path.realpath(root)
    for path, status in walk(root, EXPORT_DEPTH):
        yield None
        name = path[len(root) + 1 :]
        if status is None or not name:
            continue
        kind, mode = _kind(status), stat.S_IMODE(status.st_mode)
        if kind == "dir":
            yield ("dir", name), b""
        elif kind == "link" and (target := _inner_target(path, root)):
            yield ("link", name, target), b""
        elif kind == "file" and os.access(path, os.R_OK):
            yield ("file", name), b""
            for offset, data in blocks(path):
                yield (("data", name, offset), data) if data else None
            yield ("end", name, status.st_size, mode, int(status.st_mtime)), b""


def _inner_target(link: str, root: str) -> str | None:
    """A target that means the same wherever the folder is put, or None if the link leads out."""
    try:
        target, real = os.readlink(link), os.path.realpath(link)
    except (OSError, RecursionError):
        return None
    if not within(real, root):
        return None
    leaves = os.path.normpath(os.path.join(os.path.dirname(link[len(root) + 1 :]), target)).startswith(("/", "../"))
    return os.path.relpath(real, os.path.dirname(link)) if leaves else target
