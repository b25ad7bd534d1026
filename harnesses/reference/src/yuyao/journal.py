"""Append-only files of JSON lines: trajectories, saved conversations and input history.

A crash may leave half a line. Readers skip it, and writers start a fresh line after it.
"""

import json
import os
import time
from pathlib import Path

from .config import home
from .data import Object, parse_object
from .errors import Failure, warn


class Journal:
    def __init__(self, path: Path | None) -> None:
        """With no path, nothing is kept."""
        self.path = path

    def record(self, event: str, **details: object) -> None:
        if self.path is None:
            return
        line = json.dumps({"event": event, **details}).encode() + b"\n"
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with open(self.path, "a+b", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                torn = file.tell() > 0 and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n"
                file.write(b"\n" + line if torn else line)
        except OSError as error:
            warn(f"cannot write {self.path}: {error.strerror}")
            self.path = None

    def read(self, event: str) -> list[Object]:
        if self.path is None or not self.path.is_file():
            return []
        entries = map(parse_object, self.path.read_bytes().splitlines())
        return [entry for entry in entries if entry and entry.get("event") == event]


def new_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}"


def conversation(session_id: str) -> Journal:
    return Journal(home() / "sessions" / f"{session_id}.jsonl")


def saved_ids() -> list[str]:
    """The ids of saved sessions, most recently used first."""
    paths = sorted(home().glob("sessions/*.jsonl"), key=lambda path: path.stat().st_mtime_ns, reverse=True)
    return [path.stem for path in paths]


def saved_state(session_id: str) -> Object:
    """The folder and mode of a conversation's latest turn."""
    states = conversation(session_id).read("state")
    if not states:
        raise Failure(f"there is no saved session {session_id!r}")
    return states[-1]


def latest_id(cwd: Path) -> str:
    for session_id in saved_ids():
        if any(state.get("cwd") == str(cwd) for state in conversation(session_id).read("state")):
            return session_id
    raise Failure("there is no saved session for this folder")
