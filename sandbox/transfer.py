"""Files on their way into a sandbox and out of it. Holes stay holes, and no path from the guest is trusted."""

import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, assert_never

from ..common.limits import Limits
from ..common.seeds import SeedFile
from .channel import expect
from .errors import SandboxError, SandboxLost
from .guest.files import EXPORT_DEPTH
from .guest.loop import CHUNK, describe
from .guest.tree import blocks, walk, within

Step = tuple[Any, ...]


def batches(files: Sequence[SeedFile]) -> Iterator[list[Step]]:
    """What guest/seeding.py must do to place these files, in portions of bounded size."""
    batch: list[Step] = []
    size = 0
    for file in files:
        for step in _steps(file):
            batch.append(step)
            size += 1024 + (len(step[3]) if step[0] == "data" else 0)
            if size > 4 * CHUNK:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _steps(file: SeedFile) -> Iterator[Step]:
    if not file.path.startswith("/"):
        raise SandboxError(f"cannot seed {file.path}: the path is not absolute")
    if file.kind == "file":
        yield "file", file.path
        for offset in range(0, len(file.content), CHUNK):
            yield "data", file.path, offset, file.content[offset : offset + CHUNK]
        yield "end", file.path, len(file.content), file.mode, file.mtime
        return
    if file.kind == "copy":
        try:
            yield from _copy(os.path.realpath(file.source or "", strict=True), file.path, file.left_out)
        except OSError as error:
            raise SandboxError(f"cannot seed {file.path}: {describe(error)}") from None
    elif file.kind in ("link", "dir", "delete"):
        yield file.kind, file.path, file.target
    else:
        assert_never(file.kind)
    if file.kind != "delete":
        yield "attributes", file.path, file.mode, file.mtime


def _copy(source: str, destination: str, left_out: Iterable[Path]) -> Iterator[Step]:
    folders: list[Step] = []
    for path, status in walk(source, left_out=set(map(str, left_out))):
        if status is None:
            raise SandboxError(f"cannot seed {destination}: {path} cannot be read")
        target, mode = destination + path[len(source) :], stat.S_IMODE(status.st_mode)
        if stat.S_ISDIR(status.st_mode):
            yield "dir", target
            # Make folders writable, so that the harness can work in them even if the pack is installed read-only.
            folders.append(("attributes", target, mode | 0o700, None))
        elif stat.S_ISLNK(status.st_mode):
            yield "link", target, os.readlink(path)
        elif stat.S_ISREG(status.st_mode):
            yield "file", target
            yield from (("data", target, offset, data) for offset, data in blocks(path) if data)
            yield "end", target, status.st_size, mode, status.st_mtime
    yield from folders


class Export:
    """Writes the parts of guest/files.py's `export` to a new folder. Links come last, so no write can follow one."""

    def __init__(self, destination: Path, limits: Limits) -> None:
        destination.mkdir(parents=True, exist_ok=True)
        if any(destination.iterdir()):
            raise SandboxError(f"cannot export to {destination}: it is not empty")
        self.error: OSError | None = None
        self._root = os.path.realpath(destination)
        self._links: dict[str, str] = {}
        # Allow more than the limit, because a sandbox that was stopped at the limit holds somewhat more.
        self._files_left = 2 * limits.files + 100_000

    def add(self, part: Any, data: bytes) -> None:
        kind, name, *details = part
        names = expect(name, str).split("/")
        if len(names) > EXPORT_DEPTH or {"", ".", ".."} & set(names):
            raise ValueError("a path leads out of the exported folder")
        if kind in ("dir", "link", "file"):
            self._files_left -= 1
            if self._files_left < 0:
                raise SandboxLost("the harness passed the sandbox's limit on files")
        path = os.path.join(self._root, name)
        try:
            if self.error is None and len(os.fsencode(path)) < 4000:
                self._write(kind, path, details, data)
        except OSError as error:
            self.error = error

    def _write(self, kind: str, path: str, details: list[Any], data: bytes) -> None:
        if kind == "dir":
            os.mkdir(path)
        elif kind == "link":
            self._links[path] = expect(details[0], str)
        elif kind == "file":
            open(path, "xb").close()
        elif kind == "data":
            with open(path, "r+b") as file:
                file.seek(expect(details[0], int))
                file.write(data)
        else:
            size, mode, mtime = (expect(detail, int) for detail in details)
            os.truncate(path, size)
            os.chmod(path, mode & 0o777 | 0o400)
            os.utime(path, (mtime, mtime))

    def finish(self) -> None:
        if self.error:
            raise self.error
        links = [path for path in self._links if os.path.realpath(os.path.dirname(path)) == os.path.dirname(path)]
        for path in [path for path in links if os.path.isdir(os.path.dirname(path))]:
            os.symlink(self._links[path], path)
        for path in [path for path in links if os.path.islink(path) and self._leads_out(path)]:
            os.unlink(path)

    def _leads_out(self, link: str) -> bool:
        try:
            return not within(os.path.realpath(link), self._root)
        except RecursionError:
            return True
