"""Lets expressions read a stored play's files and processes again."""

import posixpath
from collections.abc import Sequence
from fnmatch import fnmatchcase

from ..interpreter.baseline import absolute, in_git, within
from ..interpreter.receipt import FileRecord, Play
from ..oracles.evidence import Changes, Completed, Evidence, FileFacts, ProcessFacts, Unreadable


class StoredWorld:
    """The sandbox at the end of a play, as far as its receipt kept it."""

    def __init__(self, play: Play, evidence: Evidence) -> None:
        self._play, self._dirs = play, evidence.dirs
        self._workspace = evidence.dirs["workspace"]
        self._files = {self._locate(file.path): file for file in play.files}

    def _locate(self, path: str) -> str:
        return posixpath.normpath(absolute(path, self._dirs))

    def _record(self, path: str) -> FileRecord:
        located = self._locate(path)
        if located in self._files:
            return self._files[located]
        behind_link = any(file.facts.target and within(located, other) for other, file in self._files.items())
        if not (self._play.files_complete and within(located, self._workspace)) or in_git(located) or behind_link:
            raise Unreadable(f"the receipt did not keep {path}; `bench exec --keep` copies every file")
        holds_files = located == self._workspace or any(within(other, located) for other in self._present)
        return FileRecord(path, "untracked", FileFacts("dir" if holds_files else "missing"))

    @property
    def _present(self) -> list[str]:
        return [path for path, file in self._files.items() if file.facts.kind != "missing"]

    def _require_all_files(self) -> None:
        if not self._play.files_complete:
            raise Unreadable("the workspace had more files than a receipt keeps")

    def stat(self, path: str) -> FileFacts:
        return self._record(path).facts

    def read(self, path: str) -> bytes:
        record = self._record(path)
        if record.content is None:
            kept = record.facts.size is None
            raise Unreadable(f"{path} is not a regular file" if kept else f"{path} was too big for the receipt")
        return record.decoded(record.content)

    def glob(self, pattern: str) -> list[str]:
        self._require_all_files()
        if pattern.startswith(("/", "~", "..")):
            raise Unreadable("a receipt lists the workspace only")
        inside = [path.removeprefix(self._workspace + "/") for path in self._present if within(path, self._workspace)]
        paths = {"/".join(path.split("/")[:depth]) for path in inside for depth in range(1, path.count("/") + 2)}
        return sorted(path for path in paths if _matches(posixpath.normpath(pattern).split("/"), path.split("/")))

    def changed(self, path: str) -> bool:
        under = [file for other, file in self._files.items() if within(other, self._locate(path))]
        states = {file.state for file in under} - {"untracked"}
        if not states or self._record(path).facts.target:
            raise Unreadable(f"the receipt does not say whether {path} changed")
        return states != {"unchanged"}

    def changes(self) -> Changes:
        self._require_all_files()
        files = [file for file in self._play.files if not file.own and not in_git(file.path)]
        states = ("created", "modified", "deleted")
        return Changes(*(tuple(sorted(file.path for file in files if file.state == state)) for state in states))

    def processes(self) -> list[ProcessFacts]:
        return list(self._play.processes)

    def sh(self, command: str) -> Completed:
        raise Unreadable("`sh` needs the sandbox, which is gone; try the command on the files that `--keep` copies")


def _matches(pattern: Sequence[str], path: Sequence[str]) -> bool:
    if not pattern or not path:
        return not pattern and not path
    if pattern[0] == "**":
        return len(pattern) == 1 or _matches(pattern[1:], path) or _matches(pattern, path[1:])
    return fnmatchcase(path[0], pattern[0]) and _matches(pattern[1:], path[1:])
