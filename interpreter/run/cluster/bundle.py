"""What a worker is sent: the scenarios, their fixtures, and the user's own profiles and harness source.

Files keep their whole paths below the worker's folder, so relative paths between them still hold. Bundled packs and
profiles are not sent, and neither are installs, mounts or virtualenvs, which a worker must have at the same paths.
A secret file is sent only if a scenario or a profile names it.
"""

import io
import os
import re
import subprocess
import tarfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ....common.errors import UsageError
from ....common.secret_files import find_secrets, unnamed
from ....dsl.discovery import BUNDLED, PACK_FILES
from ....dsl.git import ask_git, ignored_by_git, tracked_by_git
from ....dsl.model import Scenario
from ....harnesses.harness import Harness
from ....harnesses.roots import NOT_SOURCE
from ..options import Options

MOST_BYTES = 256 * 10**6
_PACKAGE = BUNDLED.parent
_SHIPPED = (BUNDLED, _PACKAGE / "harnesses")


@dataclass(frozen=True, slots=True)
class Bundle:
    archive: bytes
    borrowed: tuple[str, ...]
    """Paths that are not sent, because the worker must have them itself."""
    packs: Mapping[str, tuple[str, ...]]
    """Each pack's folder, and the scenario files in it."""
    strays: bool
    """Whether a fixture lies outside its pack. That is allowed only for a file that git tracks."""
    ignored: tuple[str, ...]
    """Git-ignored files in a folder that `from` copies, which were sent for another reason, such as being in a root."""
    roots: Mapping[str, str | None]
    """Each harness's root, by the name or path that the user gave for the harness."""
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
        if self.strays or self.ignored:
            self._make_repository(folder)

    def _make_repository(self, folder: Path) -> None:
        """Makes git track and ignore here what it does on the user's machine."""

        def git(*words: str) -> None:
            subprocess.run(["git", "--literal-pathspecs", *words], cwd=folder, check=True, capture_output=True)

        git("init")
        git("add", "--all", "--force")
        if self.ignored:
            git("rm", "-r", "--cached", "--force", "--ignore-unmatch", "--", *(path[1:] for path in self.ignored))
            patterns = "".join(re.sub(r"[\\*?\[ ]", r"\\\g<0>", path) + "\n" for path in self.ignored)
            (folder / ".gitignore").write_bytes(os.fsencode(patterns))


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
    repositories = {folder for s in scenarios for folder in s.repositories}
    _require_tracked(repositories)
    paths |= repositories
    roots: dict[str, str | None] = {}
    for harness in harnesses.values():
        paths |= {*harness.profile.files, *harness.drivers}
        own = not harness.profile.bundled
        version = f"@{harness.version}" if harness.label != harness.name else ""
        reference = str(harness.profile.files[0]) + version if own else harness.reference
        roots[reference] = harness.source and _named(harness.source)
    borrowed = [str(mount) for harness in harnesses.values() for mount in harness.given_mounts]
    ignored = {path: ignored_by_git(Path(path)) for path in map(_named, paths) if path.startswith("/")}
    # Leave out what git ignores, unless a computed `from` may name it or it is in a root, as build output is.
    computed = any(s.computes_from for s in scenarios)
    left_out = {path: {*find_secrets(Path(path)), *([] if computed else ignored[path])} for path in ignored}
    for harness in harnesses.values():
        if harness.source and (root := _named(harness.source)).startswith("/"):
            in_profile = [Path(mount) for mount in harness.profile.data.get("mounts") or ()]
            left_out[root] = set(unnamed(find_secrets(Path(root)), in_profile))
    archive, added = _archive(left_out, borrowed)
    copied = ignored if computed else {_named(path) for s in scenarios for path in s.fixtures}
    untracked = sorted({str(path) for top in copied for path in ignored.get(top, ())} & added)
    strays = any(not path.is_relative_to(s.pack.folder.resolve()) for s in scenarios for path in s.fixtures)
    mounts = tuple(Path(os.path.abspath(mount)) for mount in options.mounts)
    sent = replace(options, cluster=None, prices=None, max_cost=None, concurrency=1, mounts=mounts)
    files = {folder: tuple(files) for folder, files in packs.items()}
    return Bundle(
        archive=archive,
        borrowed=tuple(borrowed),
        packs=files,
        strays=strays,
        ignored=tuple(untracked),
        roots=roots,
        digests=digests_of(scenarios, harnesses),
        options=sent,
    )


def _require_tracked(repositories: Iterable[Path]) -> None:
    """A worker gets no `.git`, so it would take an untracked file for a part of the repository."""
    for folder in repositories:
        others = ask_git(folder, "ls-files", "-z", "--others", "--exclude-standard")
        if others and tracked_by_git(folder):
            mend = "add it to git, ignore it or remove it"
            raise UsageError(f"cannot send {folder} to workers, since git does not track {others[0]}; {mend}")


def _archive(left_out: Mapping[str, Collection[Path]], borrowed: list[str]) -> tuple[bytes, set[str]]:
    """Packs each path without what is left out of it, and lists what it packed. Adds virtualenvs to `borrowed`."""
    buffer = io.BytesIO()
    added: set[str] = set()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        pending = [(top, Path(top)) for top in sorted(left_out, reverse=True)]
        while pending:
            top, path = pending.pop()
            if path.name in (".venv", "node_modules") or os.path.exists(path / "pyvenv.cfg"):
                borrowed.append(str(path))
                continue
            if path.name in NOT_SOURCE or path in left_out[top]:
                continue
            if path.is_dir() and not path.is_symlink():
                pending += [(top, child) for child in sorted(path.iterdir(), reverse=True)]
            if str(path) not in added:
                if buffer.tell() + path.lstat().st_size > MOST_BYTES:
                    raise UsageError(f"the files for the workers pass {MOST_BYTES // 10**6} MB at {path}")
                added.add(str(path))
                archive.add(path, recursive=False, filter=_without_owner)
    return buffer.getvalue(), added


def _without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return None if entry.isdev() else entry
