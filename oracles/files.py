"""Files as checks see them. The sandbox is asked each thing once, so the fields of one file agree with each other."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Generic

from ..common.generic import T
from ..common.text import quoted
from ..dsl.expressions import limits
from ..records.evidence import FileFacts, Unreadable
from . import formats
from .sandbox_view import SandboxView
from .values import Record, Undecided, Value, digits, never_absent


class Once(Generic[T]):
    """Keeps the first answer to a question, even if that was Unreadable."""

    def __init__(self, ask: Callable[[], T]) -> None:
        self._ask = ask
        self._answer: tuple[T] | Unreadable | None = None

    def __call__(self) -> T:
        if self._answer is None:
            try:
                self._answer = (self._ask(),)
            except Unreadable as error:
                self._answer = error
        if isinstance(self._answer, Unreadable):
            raise self._answer.with_traceback(None)
        return self._answer[0]


class Files:
    """The files that checks have looked at in one moment."""

    def __init__(self, sandbox_view: SandboxView) -> None:
        self.sandbox_view = sandbox_view
        self._records: dict[str, Record] = {}
        self._held = 0

    def at(self, path: str) -> Record:
        if not path or "\0" in path:
            raise Undecided("a path cannot be empty or hold a zero byte")
        if path not in self._records:
            self._records[path] = Record("file", FILE_READERS, FileView(path, self))
        return self._records[path]

    def ever_held(self, path: str) -> bool:
        """Whether something is at the path, or was seeded there."""
        file = self.at(path)
        if file.read("exists"):
            return True
        with suppress(Unreadable):
            return file.read("changed") is True
        return False

    def hold(self, size: int) -> None:
        if self._held + size > limits.VALUE_SIZE:
            raise Undecided(f"the files read in one step would pass the limit of {limits.VALUE_SIZE // 10**6} MB")
        self._held += size


class FileView:
    def __init__(self, path: str, files: Files) -> None:
        self.path = path
        self._files = files
        self.facts = Once(self._facts)
        self.changed = Once(lambda: files.sandbox_view.changed(path))
        self.content = Once(self._content)

    def freeze(self) -> None:
        """Reads the file's facts and content now, so that later changes do not show."""
        for question in (self.facts, self.changed, self.content):
            with suppress(Unreadable):
                question()

    def regular(self, fact: int | None) -> int:
        """Returns the size or mode. Raises Unreadable if it is None, as it is for all but a regular file."""
        if fact is None:
            what = {"missing": "does not exist", "dir": "is a folder", "link": "is a link that leads to no file"}
            raise Unreadable(f"{quoted(self.path, 200)} {what.get(self.facts().kind, 'is not a regular file')}")
        return fact

    def target(self) -> str:
        facts = self.facts()
        if facts.target is None:
            raise Unreadable(
                f"{quoted(self.path, 200)} {'does not exist' if facts.kind == 'missing' else 'is no link'}"
            )
        return facts.target

    def _facts(self) -> FileFacts:
        with never_absent():
            return self._files.sandbox_view.stat(self.path)

    def _content(self) -> bytes:
        size = self.regular(self.facts().size)
        if size > limits.FILE_SIZE:
            raise Undecided(f"it has {size:,} bytes, and the limit is {limits.FILE_SIZE // 10**6} MB")
        self._files.hold(size)
        with never_absent():
            return self._files.sandbox_view.read(self.path)


FILE_READERS: Mapping[str, Callable[[FileView], Value]] = {
    "exists": lambda file: file.facts().kind != "missing",
    "is_dir": lambda file: file.facts().kind == "dir",
    "is_link": lambda file: file.facts().kind == "link",
    "target": FileView.target,
    "path": lambda file: file.path,
    "text": lambda file: formats.exact_text(file.content()),
    "hex": lambda file: digits(file.content().hex(), "hex"),
    "lines": lambda file: formats.read_lines(formats.saved_text(file.content())),
    "json": lambda file: formats.read_json(formats.saved_text(file.content())),
    "csv": lambda file: formats.read_csv(formats.saved_text(file.content())),
    "size": lambda file: file.regular(file.facts().size),
    "mode": lambda file: digits(f"{file.regular(file.facts().mode) & 0o7777:03o}", "mode"),
    "sha256": lambda file: digits(hashlib.sha256(file.content()).hexdigest(), "sha256"),
    "changed": lambda file: file.changed(),
}


def freeze(value: Value) -> None:
    """Makes the files in a value stay as they are now. No other kind of value can change."""
    waiting = [value]
    while waiting:
        part = waiting.pop()
        if isinstance(part, list | dict):
            waiting.extend(part if isinstance(part, list) else part.values())
        elif isinstance(part, Record) and isinstance(part.subject, FileView):
            part.subject.freeze()
