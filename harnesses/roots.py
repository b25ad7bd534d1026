"""A harness's root folder: its digest, and the cached copy in which its build command runs."""

import hashlib
import json
import math
import os
import shutil
import stat
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from ..dsl.discovery import holds_a_run
from .cache import cache_folder, make_once, run_on_host
from .errors import HarnessError

NOT_SOURCE = (".git", ".bench", ".venv", "node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache")
_LEAST_BYTES = 4096


def digest_of(root: Path, left_out: Collection[str] = NOT_SOURCE, most_bytes: float = math.inf) -> str:
    """SHA-256 of the names, contents, links and executable bits of a file, or of the files under a folder."""
    digest = hashlib.sha256()
    try:
        root = root.resolve()
        files: list[Path] = []
        for path in _files_under(root, left_out) if root.is_dir() else [root]:
            files.append(path)
            if (most_bytes := most_bytes - max(path.lstat().st_size, _LEAST_BYTES)) < 0:
                raise HarnessError(f"{root} is too large to read")
        for path in files:
            digest.update(os.fsencode(f"{path.relative_to(root)}\0{_fingerprint(path)}\0"))
    except OSError as error:
        raise HarnessError(f"cannot read {error.filename}: {error.strerror}") from None
    return digest.hexdigest()


def _files_under(root: Path, left_out: Collection[str]) -> Iterator[Path]:
    """Links to folders count as files. bench's own run folders do not count."""
    for folder, inner, files in os.walk(root):
        inner[:] = sorted(name for name in inner if name not in left_out and not holds_a_run(Path(folder, name)))
        links = [name for name in inner if os.path.islink(os.path.join(folder, name))]
        yield from (Path(folder, name) for name in sorted([*links, *files]) if name not in left_out)


def built(root: Path, digest: str, command: Sequence[str]) -> Path:
    """A copy of the root in which the command has succeeded. The root itself is never written to."""

    def fill(folder: Path) -> None:
        shutil.copytree(root, folder, symlinks=True, dirs_exist_ok=True, ignore=shutil.ignore_patterns(*NOT_SOURCE))
        for path in (folder, *folder.rglob("*")):
            if not path.is_symlink():
                path.chmod(path.stat().st_mode | stat.S_IWUSR)
        run_on_host(command, folder, f"building {root}")

    key = hashlib.sha256(json.dumps([digest, *command]).encode()).hexdigest()[:24]
    return make_once(cache_folder() / "roots" / key, fill)


def _fingerprint(path: Path) -> str:
    mode = path.lstat().st_mode
    if stat.S_ISLNK(mode):
        return f"link {os.readlink(path)}"
    if not stat.S_ISREG(mode):
        return "other"
    with path.open("rb") as file:
        return f"{bool(mode & stat.S_IXUSR)} {hashlib.file_digest(file, 'sha256').hexdigest()}"
