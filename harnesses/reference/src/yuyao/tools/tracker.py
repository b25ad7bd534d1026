"""Knows which version of each file the model has seen, and what each change replaced.

Files are written in place, which keeps their mode, owner and links.
"""

from pathlib import Path

from ..errors import Refused


def _fingerprint(path: Path) -> int:
    with path.open("rb") as file:
        return hash(tuple(hash(block) for block in iter(lambda: file.read(1 << 20), b"")))


class FileTracker:
    def __init__(self) -> None:
        self._seen: dict[Path, int] = {}
        self._turns: list[list[tuple[Path, bytes | None]]] = [[]]  # the first holds what precedes any turn

    @property
    def turns(self) -> int:
        return len(self._turns) - 1

    def begin_turn(self) -> None:
        self._turns.append([])

    def mark_seen(self, path: Path) -> None:
        self._seen[path] = _fingerprint(path)

    def require_seen(self, path: Path) -> None:
        if path not in self._seen:
            raise Refused(f"{path.name} exists and has not been read; read it first")
        if self._seen[path] != _fingerprint(path):
            raise Refused(f"{path.name} has changed since it was read; read it again")

    def save(self, path: Path, data: bytes) -> None:
        before = path.read_bytes() if path.exists() else None
        known = before is None or self._seen.get(path) == _fingerprint(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        self._turns[-1].append((path, before))
        if known:  # an edit tells the model nothing about the rest of the file
            self.mark_seen(path)

    def changed_this_turn(self) -> list[Path]:
        return sorted({path for path, _ in self._turns[-1]})

    def undo(self) -> Path | None:
        changes = next(filter(None, reversed(self._turns)), None)
        if not changes:
            return None
        path, before = changes.pop()
        if before is None:
            path.unlink(missing_ok=True)
        else:
            path.write_bytes(before)
        return path

    def undo_turn(self) -> None:
        while self._turns[-1]:
            self.undo()
        self._turns.pop()
