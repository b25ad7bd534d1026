"""Lets expressions read a stored play's files and processes again.

What the receipt did not keep is Undecided, so that `has` does not take it for absent.
"""

import posixpath
from collections import defaultdict
from pathlib import PurePosixPath

from ...common.paths import MOST_LINKS, absolute, in_git, self_and_parents, within
from ...oracles.values import Undecided
from ...records.evidence import Changes, Completed, Evidence, FileFacts, ProcessFacts, Unreadable
from ...records.receipt import FileRecord, Play
from ...sandbox.guest.globs import matches


class StoredSandboxView:
    """The sandbox at the end of a play, as far as its receipt kept it."""

    def __init__(self, play: Play, evidence: Evidence) -> None:
        self._play, self._dirs = play, evidence.dirs
        self._workspace = evidence.dirs["workspace"]
        self._files = {self._stored(file.path): file for file in play.files}
        kinds = {path: file.facts.kind for path, file in self._files.items() if file.facts.kind != "missing"}
        inside = [path for path in kinds if within(path, self._workspace)]
        parents = {str(parent) for path in inside for parent in PurePosixPath(path).parents}
        listed = {self._stored(path): kind for path, kind in (play.listing or {}).items()}
        self._kinds: dict[str, str] = {**dict.fromkeys([self._workspace, *parents], "dir"), **listed, **kinds}
        self._entries: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for path, kind in self._kinds.items():
            self._entries[posixpath.dirname(path)][posixpath.basename(path)] = kind

    def _locate(self, path: str) -> str:
        return posixpath.normpath(absolute(path, self._dirs))

    def _stored(self, path: str) -> str:
        """A receipt's path as an absolute one. In a receipt, `~` is an ordinary name and not the home folder."""
        return posixpath.normpath(posixpath.join(self._workspace, path))

    def _is_listed(self, path: str) -> bool:
        """Whether the receipt names all that is in this folder."""
        if not within(path, self._workspace) or any(self._kinds.get(each) == "link" for each in self_and_parents(path)):
            return False
        return self._play.listing is not None or (self._play.files_complete and not in_git(path))

    def _follow(self, path: str) -> str:
        """The path with every link followed that the receipt knows."""
        place, rest, followed = "/", absolute(path, self._dirs).split("/"), 0
        while rest:
            step = posixpath.normpath(posixpath.join(place, rest.pop(0)))
            target = self._files[step].facts.target if step in self._files else None
            if target is None or followed == MOST_LINKS:
                place = step
            else:
                place, rest, followed = "/" if target.startswith("/") else place, target.split("/") + rest, followed + 1
        return place

    def _place(self, path: str) -> str:
        """Like `_follow`, but a link at the end stays."""
        folder, name = posixpath.split(absolute(path, self._dirs))
        return posixpath.normpath(posixpath.join(self._follow(folder), name))

    def _record(self, path: str) -> FileRecord:
        real = self._place(path)
        if record := self._files.get(self._locate(path)) or self._files.get(real):
            return record
        if self._kinds.get(real) == "dir":
            return FileRecord(path, "untracked", FileFacts("dir"))
        if real in self._kinds or not self._is_listed(posixpath.dirname(real)):
            raise _not_kept(path)
        return FileRecord(path, "untracked", FileFacts("missing"))

    def stat(self, path: str) -> FileFacts:
        return self._record(path).facts

    def read(self, path: str) -> bytes:
        record = self._record(path)
        if record.facts.size is None:
            raise Unreadable(f"{path} is not a regular file")
        if record.content is None:
            raise Undecided(f"{path} was too big for the receipt, or could not be read")
        return record.decoded(record.content)

    def glob(self, pattern: str) -> list[str]:
        pattern = absolute(pattern, self._dirs) if pattern.startswith("~/") else pattern
        return sorted({match for match in matches(pattern, self._workspace, self) if match})

    def entries(self, folder: str) -> dict[str, str]:
        real = self.real_folder(folder)
        if real is None:
            return {}
        if not self._is_listed(real):
            raise _not_kept(f"a list of the files in {real}")
        return self._entries[real]

    def exists(self, path: str) -> bool:
        return self._place(path) in self._kinds or self.stat(path).kind != "missing"

    def real_folder(self, path: str) -> str | None:
        if self._kinds.get(self._place(path)) == "file" or self.stat(path).size is not None:
            return None
        real = self._follow(path)
        return real if self.stat(real).kind == "dir" else None

    def changed(self, path: str) -> bool:
        located, record = self._locate(path), self._record(path)
        if self._follow(path) != located or in_git(located) or not within(located, self._workspace):
            raise Undecided(f"the receipt does not say whether {path} changed")
        listed = self._play.changes or Changes()
        changed = [file.path for file in self._play.files if file.state not in ("unchanged", "untracked")]
        if any(
            within(self._stored(each), located)
            for each in (*changed, *listed.created, *listed.modified, *listed.deleted)
        ):
            return True
        if record.facts.kind == "missing":
            raise Unreadable(f"{path} was never seeded and does not exist; use `exists` to check that it is absent")
        holds_git = any(in_git(other) and within(other, located) for other in self._kinds)
        if record.facts.kind == "dir" and (holds_git or not self._play.files_complete):
            raise Undecided(f"the receipt does not say whether {path} changed")
        return False

    def changes(self) -> Changes:
        if self._play.changes is not None:
            return self._play.changes
        if not self._play.files_complete:
            raise _not_kept("a list of all changes")
        # Older receipts have no list of changes, so work it out from their files.
        files = [file for file in self._play.files if not file.own and not in_git(file.path)]
        states = ("created", "modified", "deleted")
        return Changes(*(tuple(sorted(file.path for file in files if file.state == state)) for state in states))

    def processes(self) -> list[ProcessFacts]:
        return list(self._play.processes)

    def sh(self, command: str) -> Completed:
        raise Undecided("`sh` needs the sandbox, which is gone; try the command on the files that `--keep` copies")


def _not_kept(what: str) -> Undecided:
    return Undecided(f"the receipt did not keep {what}; `bench exec --keep` copies every file")
