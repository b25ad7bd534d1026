"""Looking at files for the host. Nothing here blocks on a special file, and "cannot tell" is never "not there"."""

from __future__ import annotations

import errno
import os
import stat
from _blake2 import blake2b

from .loop import CHUNK, Refusal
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
        raise Refusal(f"{path}: larger than 64 MB")
    finally:
        os.close(fd)


def which(program: str, path: str, cwd: str = "/") -> str | None:
    for folder in [""] if "/" in program else path.split(":"):
        candidate = os.path.join(cwd, folder, program)
        if os.path.isfile(candidate) and os.access(candidate, os.X_OK):
            return candidate
    return None


def glob(pattern: str, cwd: str) -> Job:
    """`**` does not go through links. A match may be sent more than once."""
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
            if path and _status(full) and (not pattern.endswith("/") or os.path.isdir(full)):
                yield path, b""
            continue
        part = parts[index]
        if not any(mark in part for mark in "*?["):
            stack.append((os.path.join(path, part), index + 1))
            continue
        entries = _entries(full)
        if part != "**":
            stack += [(os.path.join(path, item.name), index + 1) for item in entries if fnmatchcase(item.name, part)]
            continue
        is_last = index == len(parts) - 1
        if not is_last:
            stack.append((path, index + 1))
        for entry in entries:
            if is_last:
                stack.append((os.path.join(path, entry.name), index + 1))
            if entry.is_dir(follow_symlinks=False):
                stack.append((os.path.join(path, entry.name), index))


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError as error:
        if error.errno in _ABSENT:
            return []
        raise


def manifest(roots: list[str]) -> Job:
    digests: dict[tuple[int, int], str] = {}  # by inode, so that hard links cannot multiply the work
    for root in roots:
        for path, status in walk(root):
            if status is None:
                yield (path, "unreadable"), b""
            elif _kind(status) == "dir":
                yield None
            else:
                inode = status.st_dev, status.st_ino
                if inode not in digests:
                    digests[inode] = yield from _fingerprint(path, status)
                yield (path, digests[inode]), b""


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
    """Parts are `(kind, relative path, ...)`. A root that has become a link is as good as gone."""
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
