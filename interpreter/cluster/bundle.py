"""What a worker is sent: the scenarios, their fixtures, and the user's own profiles and harness source.

Files keep their whole paths below the worker's folder, so relative paths between them still hold. Bundled packs and
profiles are not sent, and neither are installs, mounts or virtualenvs, which a worker must have at the same paths.
"""

import io
import os
import subprocess
import tarfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...dsl.discovery import BUNDLED, PACK_FILES
from ...dsl.frozen import frozen
from ...dsl.model import Scenario
from ...harnesses.harness import Harness
from ...harnesses.roots import NOT_SOURCE
from ..errors import UsageError
from ..options import Options

MOST_BYTES = 256 * 10**6
_PACKAGE = BUNDLED.parent
_SHIPPED = (BUNDLED, _PACKAGE / "harnesses")


@frozen
class Bundle:
    archive: bytes
    borrowed: tuple[str, ...]
    """Paths that stand for the worker's own."""
    packs: Mapping[str, tuple[str, ...]]
    """Each pack's folder, and the scenario files in it."""
    strays: bool
    """Whether a fixture lies outside its pack, which only a file that git tracks may."""
    roots: Mapping[str, str | None]
    """By harness, as it was typed."""
    digests: Mapping[str, str]
    options: Options

    def unpack(self, folder: Path) -> None:
        with tarfile.open(fileobj=io.BytesIO(self.archive)) as archive:
            archive.extractall(folder, filter="tar")
        for path in self.borrowed:
            place = folder / path.lstrip("/")
            if not os.path.lexists(place):
                place.parent.mkdir(parents=True, exist_ok=True)
                place.symlink_to(path)
        if self.strays:
            for words in (["init"], ["add", "--all", "--force"]):
                subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)


def placed(path: str, folder: Path) -> str:
    """Where a worker finds what the bundle calls `path`."""
    return str(_PACKAGE / path[1:]) if path.startswith("@") else f"{folder}{path}" if path.startswith("/") else path


def _named(path: Path) -> str:
    path = path.resolve()
    return f"@{path.relative_to(_PACKAGE)}" if any(map(path.is_relative_to, _SHIPPED)) else str(path)


def digests_of(scenarios: Iterable[Scenario], harnesses: Mapping[str, Harness]) -> dict[str, str]:
    of_scenarios = {f"the scenario {s.pack.name}/{s.id}": s.digest for s in scenarios}
    return of_scenarios | {f"the profile {label}": harness.profile_digest for label, harness in harnesses.items()}


def make_bundle(scenarios: Sequence[Scenario], harnesses: Mapping[str, Harness], options: Options) -> Bundle:
    packs: dict[str, dict[str, None]] = {}
    for scenario in scenarios:
        packs.setdefault(_named(scenario.pack.folder), {})[_named(Path(scenario.span.path))] = None
    # A pack goes whole, since a `from` with an expression in it may name any of its files.
    whole = {s.pack.folder for s in scenarios if any((s.pack.folder / name).exists() for name in PACK_FILES)}
    paths = {*whole, *(path for s in scenarios for path in (Path(s.span.path), *s.fixtures))}
    paths |= {folder for s in scenarios if (folder := s.pack.folder / "fixtures").is_dir()}
    roots: dict[str, str | None] = {}
    for harness in harnesses.values():
        paths |= {*harness.profile.files, *harness.drivers, *filter(None, [harness.source])}
        own = not harness.profile.bundled
        version = f"@{harness.version}" if harness.label != harness.name else ""
        reference = str(harness.profile.files[0]) + version if own else harness.reference
        roots[reference] = harness.source and _named(harness.source)
    borrowed = [str(mount) for harness in harnesses.values() for mount in harness.given_mounts]
    archive = _archive(sorted(name for name in map(_named, paths) if name.startswith("/")), borrowed)
    strays = any(not path.is_relative_to(s.pack.folder.resolve()) for s in scenarios for path in s.fixtures)
    mounts = tuple(Path(os.path.abspath(mount)) for mount in options.mounts)
    sent = replace(options, cluster=None, prices=None, max_cost=None, concurrency=1, mounts=mounts)
    files = {folder: tuple(files) for folder, files in packs.items()}
    return Bundle(archive, tuple(borrowed), files, strays, roots, digests_of(scenarios, harnesses), sent)


def _archive(paths: Sequence[str], borrowed: list[str]) -> bytes:
    """Adds to `borrowed` the folders that it leaves out."""
    buffer = io.BytesIO()
    added: set[str] = set()

    def admit(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
        name = os.path.basename(entry.name)
        if name in (".venv", "node_modules") or os.path.exists(f"/{entry.name}/pyvenv.cfg"):
            borrowed.append(f"/{entry.name}")
        elif name not in NOT_SOURCE and entry.name not in added and not entry.isdev():
            if buffer.tell() + entry.size > MOST_BYTES:
                raise UsageError(f"the files for the workers pass {MOST_BYTES // 10**6} MB at /{entry.name}")
            added.add(entry.name)
            entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
            return entry
        return None

    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path in paths:
            archive.add(path, filter=admit)
    return buffer.getvalue()
