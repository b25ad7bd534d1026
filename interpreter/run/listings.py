"""Tells `--resume` whether files changed, in folders too large to read at each start.

A run lists only their names and inodes, which shows what was added, removed or replaced. A resumed run also looks at
each file's ctime, which no program can set back.
"""

import hashlib
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain
from pathlib import Path

from ...dsl.discovery import holds_a_run
from ...dsl.git import ask_git
from ...dsl.model import Scenario
from ...harnesses.cache import cache_folder
from ...harnesses.harness import Harness
from ...harnesses.roots import NOT_SOURCE
from ...records.run_folder import HarnessRecord, Listings
from ...sandbox.installs import within_any

_PACKAGES = (".venv", "node_modules")
_PASSED_OVER = frozenset(NOT_SOURCE) - set(_PACKAGES)


def listings_of(
    harnesses: Mapping[str, Harness], records: Mapping[str, HarnessRecord], scenarios: Sequence[Scenario]
) -> Listings:
    at = time.time_ns()
    unread = {label: _unread(harness, records[label]) for label, harness in harnesses.items()}
    digests = {path: _digest(_files(path)) for path in {path for paths in unread.values() for path in paths}}
    packs = {str(scenario.pack.folder.resolve()) for scenario in scenarios if scenario.computes_from}
    return Listings(
        at,
        {label: {path: digests[path] for path in paths} for label, paths in unread.items()},
        {pack: _digest(_within_reach(pack)) for pack in packs},
    )


def changed_folders(then: Listings, now: Listings, label: str) -> list[str]:
    """The folders listed for this harness in which a file has changed."""
    old, new = then.harnesses.get(label, {}), now.harnesses[label]
    return [path for path in {**old, **new} if old.get(path) != new.get(path) or _edited(_files(path), then.at)]


def changed_since(started: str, now: Listings, label: str) -> list[str]:
    """Like `changed_folders`, for a run that stored no listings. A removed file shows in its folder's ctime."""
    try:
        since = int(datetime.fromisoformat(started).timestamp() * 10**9)
    except ValueError:
        since = 0
    return [path for path in now.harnesses[label] if _edited(chain(_files(path), _folders(path)), since)]


def changed_packs(then: Listings | None, now: Listings) -> set[str]:
    """The folders of the packs in which a computed `from` may no longer give what it did."""
    return {
        pack
        for pack, digest in now.packs.items()
        if then is None or then.packs.get(pack) != digest or _edited(_within_reach(pack), then.at)
    }


def _unread(harness: Harness, record: HarnessRecord) -> list[str]:
    """The folders that the harness uses but its digests leave out: large mounts, packages and its installation."""
    large = [mount for mount in harness.given_mounts if str(mount) not in record.mounts]
    read = [*map(Path, record.mounts), *([harness.source] if harness.source and not harness.build_command else [])]
    packages = [found for folder in read for found in _package_folders(folder)]
    covered = [*large, *read, *harness.drivers, cache_folder()]
    installed = [] if harness.profile.bundled else [path for path in harness.mounts if not within_any(path, covered)]
    return sorted(set(map(str, [*large, *packages, *installed])))


def _package_folders(top: Path) -> Iterator[Path]:
    for folder, inner, _ in os.walk(top):
        yield from (Path(folder, name) for name in inner if name in _PACKAGES)
        inner[:] = [name for name in inner if name not in NOT_SOURCE and not holds_a_run(Path(folder, name))]


def _within_reach(pack: str) -> Iterator[tuple[str, int]]:
    """All that a `from` may name: the pack's files, and those that its repository tracks."""
    yield from _files(pack)
    for name in ask_git(Path(pack), "ls-files", "-z", "--", ":/") or ():
        with suppress(OSError):
            yield (path := os.path.join(pack, name)), os.lstat(path).st_ino


def _files(top: str) -> Iterator[tuple[str, int]]:
    """The path and inode of everything but folders. Caches and run folders are passed over."""
    pending = [top := os.path.realpath(top)]
    if os.path.isfile(top):
        yield top, os.stat(top).st_ino
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            continue
        if "run.json" in entries and holds_a_run(Path(folder)):
            continue
        others = ("pkgs", "envs") if "conda-meta" in entries else ()  # Conda's downloads, and its other environments.
        for name in sorted(entries.keys() - _PASSED_OVER - set(others)):
            if (entry := entries[name]).is_dir(follow_symlinks=False):
                pending.append(entry.path)
            else:
                yield entry.path, entry.inode()


def _folders(top: str) -> Iterator[tuple[str, int]]:
    yield top, 0  # It may be a link.
    for folder, inner, _ in os.walk(os.path.realpath(top)):
        yield folder, 0
        inner[:] = [name for name in inner if name not in _PASSED_OVER and not holds_a_run(Path(folder, name))]


def _digest(files: Iterable[tuple[str, int]]) -> str:
    return hashlib.sha256(os.fsencode("".join(f"{path}\0{inode}\0" for path, inode in files))).hexdigest()


def _edited(files: Iterable[tuple[str, int]], since: int) -> bool:
    try:
        return any(os.lstat(path).st_ctime_ns >= since for path, _ in files)
    except OSError:
        return True
