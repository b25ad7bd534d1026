"""A harness's root folder: its digest, and the cached copy in which its build command runs."""

import hashlib
import json
import math
import os
import shutil
import stat
import time
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ..common.secret_files import find_secrets, unnamed
from ..dsl.discovery import holds_a_run
from .cache import cache_folder, discard, make_once
from .errors import HarnessError
from .host_commands import run_on_host

NOT_SOURCE = (".git", ".bench", ".venv", "node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache")
_LEAST_BYTES = 4096
_DAY = 24 * 3600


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
    """The files below a root, without bench's own run folders. A link to a folder counts as a file."""
    for folder, inner, files in os.walk(root):
        inner[:] = sorted(name for name in inner if name not in left_out and not holds_a_run(Path(folder, name)))
        links = [name for name in inner if os.path.islink(os.path.join(folder, name))]
        yield from (Path(folder, name) for name in sorted([*links, *files]) if name not in left_out)


def built(root: Path, digest: str, command: Sequence[str], named: Collection[Path] = ()) -> Path:
    """Runs the build command in a cached copy of the root, and returns the copy. The root is never written to."""

    def fill(folder: Path) -> None:
        with working_copy(root, folder, NOT_SOURCE, named):
            run_on_host(command, folder, f"building {root}")

    secrets = find_secrets(root)
    links = sorted(set(secrets) - set(unnamed(secrets, named)))
    key = hashlib.sha256(json.dumps([digest, *command, *map(str, links)]).encode()).hexdigest()[:24]
    return make_once(cache_folder() / "builds" / key, fill)


@contextmanager
def working_copy(root: Path, copy: Path, left_out: Collection[str], named: Collection[Path]) -> Generator[None]:
    """Makes a writable copy of the root, without the names in `left_out` and without secret files.

    A secret that the user `named` is copied for the length of the `with` block, so that a build cannot overwrite the
    original. Afterwards the copy is replaced by a link to the original.
    """
    secrets = set(find_secrets(root))

    def ignore(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if name in left_out or Path(folder, name) in secrets]

    shutil.copytree(root, copy, symlinks=True, dirs_exist_ok=True, ignore=ignore)
    for path in (copy, *copy.rglob("*")):
        if not path.is_symlink():
            path.chmod(path.stat().st_mode | stat.S_IWUSR)
    lent = {copy / secret.relative_to(root): secret for secret in secrets - set(unnamed(secrets, named))}
    for place, secret in lent.items():
        if place.parent.is_dir():
            place.touch(0o600)
            shutil.copyfile(secret, place)
    yield
    for place, secret in lent.items():
        if place.is_file():
            place.unlink()
            place.symlink_to(secret.resolve())


def discard_old_copies() -> None:
    """Removes the builds that earlier releases left in the cache's `roots` folder.

    One that holds secret files is removed at once, and any other when it is a day old.
    """
    for folder in (cache_folder() / "roots").glob("*/"):
        with suppress(OSError):  # The cache may be read-only, or another run may have been quicker.
            if folder.stat().st_ctime < time.time() - _DAY or find_secrets(folder):
                discard(folder)


def _fingerprint(path: Path) -> str:
    mode = path.lstat().st_mode
    if stat.S_ISLNK(mode):
        return f"link {os.readlink(path)}"
    if not stat.S_ISREG(mode):
        return "other"
    with path.open("rb") as file:
        return f"{bool(mode & stat.S_IXUSR)} {hashlib.file_digest(file, 'sha256').hexdigest()}"
