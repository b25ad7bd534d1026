"""Walking, reading and removing folders that may be deep, sparse or full of traps. The host uses this too."""

from __future__ import annotations

import errno
import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator

BLOCK = 64 * 1024


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def walk(root: str, depth: int = 4096, left_out: Container[str] = ()) -> Iterator[tuple[str, os.stat_result | None]]:
    """Yields each path and its status, parents first, without following links.

    A path that cannot be examined is yielded with None. So is a folder that cannot be listed, a second time.
    """
    stack = [(root, 0)]
    while stack:
        path, level = stack.pop()
        if path in left_out:
            continue
        try:
            status = os.lstat(path)
            yield path, status
            if stat.S_ISDIR(status.st_mode) and level < depth:
                stack += [(os.path.join(path, name), level + 1) for name in os.listdir(path)]
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            yield path, None


def open_regular(path: str) -> int:
    """Opens a regular file.

    Checks its kind before, since opening would wake a FIFO's writer, and after, in case it changed.
    """
    if stat.S_ISREG(os.stat(path).st_mode):
        fd = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        if stat.S_ISREG(os.fstat(fd).st_mode):
            return fd
        os.close(fd)
    raise OSError(errno.EINVAL, "not a regular file", path)


def blocks(path: str) -> Iterator[tuple[int, bytes]]:
    """Offset and content of each aligned block, empty where it is all zeros. Holes cost nothing."""
    fd = open_regular(path)
    try:
        offset, size = 0, os.fstat(fd).st_size
        while offset < size:
            try:
                offset = os.lseek(fd, offset, os.SEEK_DATA) // BLOCK * BLOCK
            except OSError as error:
                if error.errno == errno.ENXIO:
                    return
            data = os.pread(fd, BLOCK, offset)
            yield offset, b"" if data == bytes(len(data)) else data
            offset += BLOCK
    finally:
        os.close(fd)


def remove(path: str) -> Iterator[None]:
    """Removes a file or folder. Each sub-folder is first moved up to the top, so that no path gets too long."""
    if os.path.islink(path) or not os.path.isdir(path):
        if os.path.lexists(path):
            os.unlink(path)
        return
    os.chmod(path, 0o700)
    pending = [path]
    while pending:
        folder = pending.pop()
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                os.chmod(entry.path, 0o700)
                pending.append(os.path.join(path, os.urandom(12).hex()))
                os.rename(entry.path, pending[-1])
            else:
                os.unlink(entry.path)
            yield
        if folder != path:
            os.rmdir(folder)
    os.rmdir(path)
