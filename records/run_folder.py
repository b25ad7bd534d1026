"""The run folder: `run.json`, written first, and one receipt for each result, each written whole or not at all."""

import fcntl
import hashlib
import os
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from ..common.atomic import write_files
from ..common.data import Data
from ..common.errors import StoreError, UsageError
from ..common.generic import T
from .receipt import Key, Receipt, Result
from .receipt_file import encode, read_outline, read_receipt, read_result
from .serialize import dumps, restore
from .stored import members_of, reading
from .verdicts import Verdict

FORMAT = 1
"""The format of `run.json` and of the studies' files. Receipts have a number of their own."""
RUNS = Path(".bench", "runs")
Expected = dict[str, dict[str, tuple[Verdict, ...]]]
"""Verdicts by harness with its model, and then by `PACK/ID`."""


@dataclass(frozen=True, slots=True)
class HarnessRecord:
    name: str
    version: str | None
    profile_digest: str
    digest: str | None
    """None if the harness could not be found."""
    mounts: dict[str, str] = field(default_factory=dict[str, str])
    """The digest of each mount that was small enough to read."""


@dataclass(frozen=True, slots=True)
class ScenarioRecord:
    pack: str
    id: str
    digest: str
    fixtures_digest: str | None


@dataclass(frozen=True, slots=True)
class Listings:
    """Digests of the names and inodes of files that are too many to read."""

    at: int
    """When they were listed, in nanoseconds since 1970."""
    harnesses: dict[str, dict[str, str]]
    """By harness, then by folder."""
    packs: dict[str, str]
    """For each pack with a computed `from`, by folder: a digest of all the files that it may name."""


@dataclass(frozen=True, slots=True)
class RunInfo:
    format: int = field(default=FORMAT, kw_only=True)
    started: str
    options: dict[str, Data]
    versions: dict[str, str]
    sandbox: str
    harnesses: dict[str, HarnessRecord]
    scenarios: tuple[ScenarioRecord, ...]
    planned: int
    """How many receipts there are once the run is complete."""
    listings: Listings | None = field(default=None, kw_only=True)
    baseline: Expected | None = field(default=None, kw_only=True)
    """What `--baseline` expected of this run's jobs when the run began. None if it had no baseline."""


def file_name(text: str) -> str:
    """A name that is safe in a path. Different texts give different names, even on a case-insensitive disk."""
    name = quote(text, safe="@", errors="backslashreplace")
    if re.fullmatch(r"[a-z0-9_@-][a-z0-9_@.-]{0,99}", name):
        return name
    return f"{name.lstrip('.')[:80]}~{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def key_path(key: Key) -> Path:
    harness = file_name(key.harness) + (f"+{file_name(key.model)}" if key.model else "")
    return Path(harness, file_name(key.pack), file_name(key.id) + (f"+{key.attempt}" if key.attempt > 1 else ""))


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def create(cls, path: Path | None) -> "RunFolder":
        """Creates the run folder. With no path, makes a new one under .bench/runs."""
        try:
            if path is None:
                RUNS.mkdir(parents=True, exist_ok=True)
                hide_from_git(RUNS.parent)
                path = _new_folder(RUNS / f"{datetime.now():%Y%m%d-%H%M%S}")
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"cannot make the run folder {path or RUNS}: {error.strerror}") from None
        return cls(path)

    @classmethod
    def latest(cls) -> "RunFolder":
        if runs := sorted(RUNS.glob("*/run.json"), key=lambda path: path.stat().st_mtime_ns):
            return cls(runs[-1].parent)
        raise UsageError(f"there is no run under {RUNS}")

    @contextmanager
    def claimed(self) -> Generator[None]:
        """Locks the folder against other runs. The lock ends with the process, however that ends."""
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UsageError(f"another run is writing to {self.path}") from None
            except OSError:
                pass  # Some network file systems have no locks.
            yield
        finally:
            os.close(descriptor)

    def begin(self, info: RunInfo) -> None:
        write_whole(self.path / "run.json", dumps(info, indent=1))

    def receipt_path(self, key: Key) -> Path:
        return self.path / "receipts" / f"{key_path(key)}.json"

    def write(self, receipt: Receipt) -> None:
        write_whole(self.receipt_path(receipt.result.key), encode(receipt))

    @property
    def begun(self) -> bool:
        return (self.path / "run.json").exists()

    def info(self) -> RunInfo:
        if not self.begun:
            mend = "give the folder that `bench exec` named after `stored in`"
            if any(self.path.glob("*/run.json")):
                mend = f"for the runs in it, give {self.path / '*'}"
            raise UsageError(f"{self.path} is not a run folder: it has no run.json; {mend}")
        return read_stored(self.path / "run.json", RunInfo)

    def receipt(self, key: Key) -> Receipt:
        return read_receipt(self.receipt_path(key))

    def outline(self, key: Key) -> Receipt:
        """The receipt without what its requests held, which a summary does not need."""
        return read_outline(self.receipt_path(key))

    def receipt_files(self) -> Iterator[Path]:
        return self.path.glob("receipts/*/*/*.json")

    def results(self) -> Iterator[Result]:
        """Reads the stored results. Skips a copy of a receipt under another name."""
        for path in sorted(self.receipt_files()):
            result = read_result(path)
            if path == self.receipt_path(result.key):
                yield result


def _new_folder(stem: Path) -> Path:
    path, number = stem, 1
    while True:
        with suppress(FileExistsError):
            path.mkdir()
            return path
        number += 1
        path = stem.with_name(f"{stem.name}-{number}")


def write_whole(path: Path, text: str) -> None:
    """Writes a file atomically: whenever bench is stopped, a reader finds the old file or the whole new one."""
    write_files({path: [f"{text}\n".encode()]})


def hide_from_git(folder: Path) -> None:
    """Adds a `.gitignore` to the folder. An existing one is left alone, since the user may have edited it."""
    if not os.path.lexists(folder / ".gitignore"):
        with suppress(StoreError):  # Another run may be writing it at this moment.
            write_whole(folder / ".gitignore", "*")


def read_stored(path: Path, kind: type[T]) -> T:
    """Reads any stored file but a receipt. Raises UsageError."""
    with reading(path):
        return restore(kind, members_of(path, path.read_bytes(), newest=FORMAT))
