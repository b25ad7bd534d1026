"""Tells what a path holds, and scores it."""

import os
from dataclasses import dataclass
from pathlib import Path

from ...common.errors import UsageError
from .formula import Score, score
from .logs import META, REQUIRED, TRACE, read_logs
from .model import WorkLog, WorkLogError


@dataclass(frozen=True)
class Scored:
    scores: list[Score]
    """Never empty."""
    ungraded: tuple[str, ...] = ()
    """Why each other part of a run has no score."""
    is_run: bool = False

    def as_json(self) -> object:
        if not self.is_run:
            return self.scores[0].as_json()
        sessions = [{"source": one.log.source, **one.as_json()} for one in self.scores]
        return {"format": 1, "sessions": sessions, "ungraded": self.ungraded}


def located(path: Path) -> Path:
    """The path, with `latest` replaced by the latest run, as in the other commands that read runs."""
    if path != Path("latest") or os.path.lexists(path):
        return path
    from ...records.run_folder import RunFolder

    try:
        return RunFolder.latest().path
    except UsageError as error:
        raise WorkLogError(str(error)) from None


def score_path(path: Path) -> Scored:
    if os.path.isfile(path):
        return Scored([score(read_transcript(path))])
    if os.path.exists(path / "run.json") and not os.path.exists(path / TRACE):
        return _score_run(path)
    return Scored([score(read_logs(path))])


def read_transcript(path: Path) -> WorkLog:
    from .derived import claude_code, codex
    from .derived.rows import read_rows

    if path.name in (*REQUIRED, META, "run.json"):
        raise WorkLogError(f"{path}: give the folder that holds it, {path.parent}")
    warnings: list[str] = []
    rows = read_rows(path, warnings)
    for reader in (claude_code, codex):
        if reader.recognises(rows):
            return reader.read(path, rows, warnings)
    raise WorkLogError(f"{path}: there are no steps to score; it holds no Claude Code or Codex conversation")


def _score_run(path: Path) -> Scored:
    from ...records.run_folder import RunFolder
    from .derived.runs import sessions

    folder = RunFolder(path)
    try:
        found = list(sessions(folder))
        absent = folder.info().planned - len(list(folder.results()))
    except UsageError as error:
        raise WorkLogError(str(error)) from None
    ungraded = [f"{log.source}: {log.why_empty}" for log in found if not log.steps]
    ungraded += [f"{absent} of the planned results: the run did not finish"] if absent > 0 else []
    if not (scores := [score(log) for log in found if log.steps]):
        cause = ungraded[0] if ungraded else "every scenario was skipped"
        raise WorkLogError(f"{path}: there are no steps to score; {cause}")
    return Scored(scores, tuple(ungraded), is_run=True)
