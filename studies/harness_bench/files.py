"""Reads a task's files, and packs them into archives.

An archive keeps what a `from` folder would leave out: files named like secrets, and files that git ignores.
"""

import gzip
import io
import stat
import tarfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

_LITTER = ("__pycache__", ".DS_Store")
_MTIME = 1_704_067_200


class Refused(Exception):
    """A task cannot be carried over exactly. The message says why."""


@dataclass(frozen=True, slots=True)
class File:
    content: bytes | None
    """None for a folder."""
    mode: int = 0o644


Files = Mapping[str, File]


def read_folder(folder: Path, prefix: str = "") -> dict[str, File]:
    """All that is below the folder. No link is followed, since it could bring any file of the host into the pack."""
    files: dict[str, File] = {}
    for path in sorted(folder.iterdir()):
        name, mode = prefix + path.name, path.lstat().st_mode
        if path.name in _LITTER or path.suffix == ".pyc":
            continue
        if stat.S_ISDIR(mode):
            files |= {name: File(None, 0o755), **read_folder(path, f"{name}/")}
        elif stat.S_ISREG(mode):
            files[name] = File(path.read_bytes(), mode & 0o777)
        else:
            raise Refused(f"{name} is a link or a special file")
    return files


def moved(files: Files, old: str, new: str) -> dict[str, File]:
    """The files whose path starts with `old`, with `new` in its place."""
    return {new + name.removeprefix(old): file for name, file in files.items() if name.startswith(old)}


def archive(files: Files) -> bytes:
    """A .tar.gz. The same files always give the same bytes, so that a run can be resumed after a new import."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, file in files.items():
            entry = tarfile.TarInfo(name)
            entry.type = tarfile.DIRTYPE if file.content is None else tarfile.REGTYPE
            entry.mode, entry.mtime, entry.size = file.mode, _MTIME, len(file.content or b"")
            tar.addfile(entry, io.BytesIO(file.content or b""))
    return gzip.compress(buffer.getvalue(), mtime=0)
