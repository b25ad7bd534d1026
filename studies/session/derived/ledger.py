"""Follows files through a work log's edits, to count lines and to find work that was thrown away."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from fnmatch import fnmatchcase
from typing import assert_never

from .effects import FileEdit

Texts = Mapping[str, str | None]
"""Files' texts by absolute path. None means that the file is not there. A path that is left out is unknown."""


@dataclass(frozen=True)
class Snapshots:
    start: Texts
    end: Texts
    is_gone: Callable[[str], bool]
    """Whether it is certain that no file was at this path in the end."""


@dataclass
class Change:
    step: int
    path: str
    added: int
    removed: int
    deletes: bool = False
    wasted: bool = False


class Ledger:
    def __init__(self, start: Texts) -> None:
        self.changes: list[Change] = []
        self.texts = dict(start)
        self._work: dict[str, list[Change]] = defaultdict(list)
        """The changes that the file now at a path has been through."""

    def apply(self, step: int, edit: FileEdit) -> None:
        path, known = edit.path, self.texts.get(edit.path)
        if edit.kind == "delete":
            named = [name for name in self._present() if _covers(path, name)]
            for name in named or ([] if edit.old is None else [path]):
                self._delete(step, name, edit.old or self.texts.get(name) or "")
        elif edit.kind == "move":
            self._move(path, edit.new)
        elif edit.kind == "write":
            self._write(step, path, (known or "") if edit.old is None else edit.old, edit.new)
        elif edit.kind == "append" or edit.kind == "replace" or edit.kind == "replace-all":
            self._amend(step, edit)
        else:
            assert_never(edit.kind)

    def _amend(self, step: int, edit: FileEdit) -> None:
        """Applies an edit that changes part of a file, whose text may be unknown."""
        path, known = edit.path, self.texts.get(edit.path)
        if edit.kind == "append" and path in self.texts:
            self._write(step, path, known or "", (known or "") + edit.new)
        elif known and edit.old and edit.old in known:
            self._write(step, path, known, known.replace(edit.old, edit.new, 1 if edit.kind == "replace" else -1))
        else:
            self._write(step, path, edit.old or "", edit.new)
            del self.texts[path]

    def settle(self, step: int, files: Snapshots) -> None:
        """Records under `step` any difference in the final files that the edits do not explain."""
        end = files.end
        for path in filter(files.is_gone, self._present()):
            text = self.texts.get(path)
            arrivals = (name for name in end if text and end[name] == text and self.texts.get(name, "") is None)
            if target := next(arrivals, None):
                self._move(path, target)
            elif text is not None or self._work.get(path):
                self._delete(step, path, text or "")
        for path, text in end.items():
            if text is not None and self.texts.get(path, text) != text:
                self._write(step, path, self.texts[path] or "", text)

    def _present(self) -> list[str]:
        return [path for path in {**self.texts, **self._work} if self.texts.get(path, "") is not None]

    def _write(self, step: int, path: str, old: str, new: str) -> None:
        before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
        same = sum(block.size for block in SequenceMatcher(None, before, after).get_matching_blocks())
        change = Change(step, path, len(after) - same, len(before) - same)
        self.changes.append(change)
        self._work[path].append(change)
        self.texts[path] = new

    def _delete(self, step: int, path: str, text: str) -> None:
        work = self._work.pop(path, [])
        for change in work:
            change.wasted = True
        self.changes.append(Change(step, path, 0, len(text.splitlines()), deletes=True, wasted=bool(work)))
        self.texts[path] = None

    def _move(self, source: str, target: str) -> None:
        for path in [name for name in self._present() if name.startswith(f"{source}/")] or [source]:
            moved = target + path.removeprefix(source)
            text = self.texts.get(path)
            self._work[moved] = self._work.pop(path, [])
            self.texts[path] = None
            if text is None:
                self.texts.pop(moved, None)
            else:
                self.texts[moved] = text


def _covers(pattern: str, path: str) -> bool:
    """Whether `rm -r` of the pattern would remove the path."""
    wanted, parts = pattern.split("/"), path.split("/")
    return len(wanted) <= len(parts) and all(w == p or fnmatchcase(p, w) for w, p in zip(wanted, parts, strict=False))
