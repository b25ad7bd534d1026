"""What an isolated sandbox is shown of the host, and the few files of /etc that are made up for it."""

import atexit
import os
import shutil
import stat
import subprocess
import tempfile
import threading
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..common.secret_files import find_secrets
from .backend import BASE, DISKS
from .errors import SandboxError
from .guest.loop import describe
from .guest.tree import walk, within

_RESERVED = (*DISKS, "/proc", "/dev", "/etc")
_SAMPLE = 400
_QUICK_SEARCH = 0.005


@dataclass(frozen=True)
class Mounts:
    folders: list[Path]
    """The real paths to mount, which may be files too. None is inside another."""
    links: dict[Path, Path]
    """Maps each link through which one was asked for to the real path."""
    secrets: list[Path]
    """The real paths of the secret files in the folders that were not asked for by name. Each is shown empty."""


def plan(paths: Iterable[Path]) -> Mounts:
    """Works out the mounts for these paths. This blocks."""
    named = {Path(os.path.abspath(path)): Path(os.path.realpath(path)) for path in paths}
    for name, real in named.items():
        if any(within(own, str(path)) or within(str(path), BASE) for own in _RESERVED for path in (name, real)):
            raise SandboxError(f"cannot mount {name}: it would hide the sandbox's own folders; name a narrower one")
    reals = set(named.values())
    links = {name: real for name, real in named.items() if name != real}
    folders = sorted(real for real in reals if reals.isdisjoint(real.parents))
    found = {Path(os.path.realpath(secret)) for real in reals for secret in secrets_in(real)}
    return Mounts(
        folders,
        {name: real for name, real in links.items() if {*reals, *links}.isdisjoint(name.parents)},
        sorted(path for path in found - reals if not reals.isdisjoint(path.parents) and path.is_file()),
    )


_searches: dict[Path, tuple[float, list[Path]]] = {}
_searching = threading.Lock()


def secrets_in(folder: Path) -> list[Path]:
    """The secret files in a folder, searched anew for each sandbox.

    If the search is slow, its result is cached for a hundred times as long as it took.
    """
    with _searching:
        good_until, found = _searches.get(folder, (0.0, []))
        if time.monotonic() >= good_until:
            start = time.thread_time()
            found = find_secrets(folder)
            if (spent := time.thread_time() - start) > _QUICK_SEARCH:
                _searches[folder] = time.monotonic() + 100 * spent, found
        return found


def identity_files(user: int, group: int, shell: str) -> dict[str, str]:
    """Files for /etc, by name. `profile` is empty, because a distribution's would reset PATH in a login shell."""
    return {
        "passwd": f"root:x:0:0::/root:{shell}\nuser:x:{user}:{group}::{BASE}/home:{shell}\n"
        "nobody:x:65534:65534::/:/bin/false\n",
        "group": f"root:x:0:\nuser:x:{group}:\nnogroup:x:65534:\n",
        "profile": "",
    }


def temporary_name() -> str:
    """A name for a temporary folder. Create it only once something is running that removes it if bench is killed."""
    return os.path.join(os.path.realpath(tempfile.gettempdir()), f"bench-{os.urandom(8).hex()}")


class ReadableCopies:
    """Copies of files that only root can read. When bench is root, the harness runs as another user and gets these.

    They are in a folder that only root can enter. A helper process removes it when bench ends, even if it is killed.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._folder: str | None = None
        self._copies: dict[int, Path] = {}

    def source(self, path: Path, secrets: Collection[Path]) -> Path:
        """What to mount at `path`. In a copy the secret files are empty. This blocks."""
        hidden = frozenset(str(secret) for secret in secrets if secret.is_relative_to(path))
        try:
            if _looks_public(path, hidden):
                return path
            state = hash((hidden, *((name, status and status.st_ctime_ns) for name, status in walk(str(path)))))
            with self._lock:
                if state not in self._copies:
                    self._copies[state] = self._copy(path, hidden)
                return self._copies[state]
        except OSError as error:
            raise SandboxError(f"cannot make {path} readable in the sandbox: {describe(error)}") from None

    def empty_file(self) -> Path:
        """An empty file, to mount over a secret file."""
        with self._lock:
            path = Path(self._own_folder(), "empty")
            if not path.exists():
                path.touch()
                path.chmod(0o444)
            return path

    def _own_folder(self) -> str:
        if self._folder is None:
            folder = temporary_name()
            command = ["/bin/sh", "-c", 'read -r _; rm -rf "$0"', folder]
            quiet = subprocess.DEVNULL
            janitor = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
            )
            atexit.register(janitor.communicate)
            os.mkdir(folder, 0o700)
            self._folder = folder
        return self._folder

    def _copy(self, path: Path, hidden: Collection[str]) -> Path:
        copy = os.path.join(tempfile.mkdtemp(dir=self._own_folder()), "copy")
        for name, status in walk(str(path)):
            target, mode = copy + name[len(str(path)) :], status.st_mode if status else 0
            if stat.S_ISLNK(mode):
                os.symlink(os.readlink(name), target)
            elif stat.S_ISDIR(mode):
                os.mkdir(target)
                os.chmod(target, 0o755)
            elif name in hidden:
                Path(target).touch()
            elif stat.S_ISREG(mode):
                shutil.copy2(name, target)
                os.chmod(target, 0o755 if mode & 0o100 else 0o644)
        return Path(copy)


def _looks_public(top: Path, hidden: Collection[str]) -> bool:
    """Whether other users can read the folder. Looking at all of it would take too long.

    So only the entries nearest the top are checked, which is where a strict umask or a key file shows.
    """
    paths = [str(top)]
    for path in paths:
        try:
            mode = os.lstat(path).st_mode
            if stat.S_ISDIR(mode) and len(paths) < _SAMPLE:
                paths += [entry.path for entry in os.scandir(path) if entry.name not in (".git", "__pycache__")]
        except FileNotFoundError:
            continue
        if (stat.S_ISDIR(mode) or stat.S_ISREG(mode)) and path not in hidden and (mode >> 6) & ~mode & 0o5:
            return False
    return True


readable_copies = ReadableCopies()
