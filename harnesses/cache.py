"""bench's cache. Each folder is filled once, under a lock, and is used only once a `.done` file stands beside it.

Folders are filled in place and not renamed afterwards, because a virtualenv cannot be moved.
"""

import fcntl
import os
import shutil
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..sandbox.guest.tree import remove
from .errors import HarnessError


def cache_folder() -> Path:
    if own := os.environ.get("BENCH_CACHE"):
        return Path(own).expanduser().resolve()
    return (Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "bench").resolve()


def is_made(folder: Path) -> bool:
    return os.path.isdir(folder) and os.path.exists(f"{folder}.done")


def make_once(folder: Path, fill: Callable[[Path], None]) -> Path:
    """Creates the folder and has `fill` fill it, unless some process has already done so. Raises HarnessError."""
    if is_made(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with open(f"{folder}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not is_made(folder):
                _make(folder, fill)
    except OSError as error:
        raise HarnessError(f"cannot make {folder}: {error}; BENCH_CACHE moves bench's cache") from None
    return folder


def discard(folder: Path) -> None:
    """Removes a folder of the cache, unless some process is making it. Raises OSError."""
    with open(f"{folder}.lock", "w") as lock, suppress(BlockingIOError):
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        _remove(folder)


def _remove(folder: Path) -> None:
    Path(f"{folder}.done").unlink(missing_ok=True)
    for _ in remove(str(folder)):
        pass


def _make(folder: Path, fill: Callable[[Path], None]) -> None:
    _remove(folder)
    folder.mkdir()
    try:
        fill(folder)
        _open_to_all(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    Path(f"{folder}.done").touch()


def _open_to_all(folder: Path) -> None:
    """Makes everything readable by all, whatever the umask was, because the harness runs as another user."""
    for path in (folder, *folder.rglob("*")):
        mode = path.lstat().st_mode
        wanted = mode | (0o555 if mode & stat.S_IXUSR else 0o444)
        if wanted != mode and not stat.S_ISLNK(mode):
            path.chmod(stat.S_IMODE(wanted))
