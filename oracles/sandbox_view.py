"""What checks may ask of a sandbox."""

from typing import NoReturn, Protocol

from ..records.evidence import Changes, Completed, FileFacts, ProcessFacts, Unreadable


class SandboxView(Protocol):
    """The files and processes that checks may look at. Paths are as written. Each method may raise Unreadable."""

    def stat(self, path: str) -> FileFacts: ...

    def read(self, path: str) -> bytes: ...

    def glob(self, pattern: str) -> list[str]: ...

    def changed(self, path: str) -> bool: ...

    def changes(self) -> Changes: ...

    def processes(self) -> list[ProcessFacts]: ...

    def sh(self, command: str) -> Completed: ...


class NoSandboxView:
    """For expressions that are evaluated where no sandbox can be asked."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise Unreadable("files and processes cannot be read here")

    stat = read = glob = changed = changes = processes = sh = _refuse
