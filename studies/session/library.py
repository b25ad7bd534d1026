"""The work logs under one folder, as the MCP tools and the dashboard show them. Every answer is read from disk anew."""

import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...common.text import quoted, suggest
from .logs import FOLDER, REQUIRED, read_logs, read_meta
from .model import Meta, WorkLog, WorkLogError


class UnknownSession(WorkLogError):
    pass


@dataclass
class LogLibrary:
    root: Path
    mcp_connected: bool = False
    """Whether an MCP client has asked for or called a tool."""

    def folders(self) -> dict[str, Path]:
        """The log folders by id. An id is only ever looked up here, and never joined to a path."""
        candidates = [self.root]
        with suppress(OSError):
            candidates += [folder for child in sorted(self.root.iterdir()) for folder in (child, child / FOLDER)]
        found: dict[str, Path] = {}
        for folder in candidates:
            if all(os.path.isfile(folder / name) for name in REQUIRED):
                stem = (folder.parent if folder.name == FOLDER else folder).name or "root"
                name = stem = os.fsencode(stem).decode(errors="replace")
                number = 1
                while name in found:
                    number += 1
                    name = f"{stem}-{number}"
                found[name] = folder
        return found

    def listing(self) -> dict[str, Any]:
        sessions = [_summary(name, folder) for name, folder in self.folders().items()]
        return {"root": str(self.root), "count": len(sessions), "sessions": sessions}

    def refresh(self) -> dict[str, Any]:
        return {"refreshed": True, "count": len(self.folders())}

    def summary(self, session_id: str) -> dict[str, str]:
        return _summary(session_id, self._folder(session_id))

    def load(self, session_id: str) -> WorkLog:
        return read_logs(self._folder(session_id))

    def _folder(self, session_id: str) -> Path:
        folders = self.folders()
        if session_id not in folders:
            offer = suggest(session_id, folders, "sessions") or f"there are none under {self.root}"
            raise UnknownSession(f"unknown session {quoted(session_id)}; {offer}")
        return folders[session_id]


def contents(log: WorkLog) -> dict[str, Any]:
    return {
        "meta": asdict(log.meta),
        "trace": [asdict(step) for step in log.steps],
        "tool_calls": [call.as_json() for call in log.calls],
        "diffs": [asdict(diff) for diff in log.diffs],
    }


def _summary(session_id: str, folder: Path) -> dict[str, str]:
    meta = Meta()
    # A damaged work log is listed all the same; opening it tells what is wrong.
    with suppress(WorkLogError):
        meta = read_meta(folder)
    return {"id": session_id, "logs_dir": str(folder), "project": meta.project, "model": meta.model, "date": meta.date}
