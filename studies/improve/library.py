"""The lessons of one domain in one mode. These records are the format: a field may be added with a default."""

from dataclasses import dataclass, field
from pathlib import Path

from ...records.run_folder import read_stored, write_whole
from ...records.serialize import dumps


@dataclass(frozen=True)
class Lesson:
    task: str
    cue: str
    """When it applies."""
    lesson: str
    evidence: str
    confidence: str
    edits: str
    """The reflector's account of each change, and of what came of it."""
    chosen: str
    reason: str
    """The selector's reason for its choice."""
    harness: dict[str, str]
    """The chosen tree."""


@dataclass(frozen=True)
class Library:
    format: int = field(default=1, kw_only=True)
    domain: str
    mode: str
    lessons: list[Lesson]


def read_lessons(path: Path) -> list[Lesson]:
    """Reads a library. Raises UsageError if the file is damaged, or of a later format."""
    return read_stored(path, Library).lessons if path.exists() else []


def add_lesson(path: Path, domain: str, mode: str, lesson: Lesson) -> None:
    """Adds a lesson. It replaces any from the same task, which a resumed study will find there."""
    lessons = {known.task: known for known in (*read_lessons(path), lesson)}
    write_whole(path, dumps(Library(domain, mode, list(lessons.values())), indent=1))
