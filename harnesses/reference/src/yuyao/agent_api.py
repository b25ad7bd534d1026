"""The programmatic interface. A session made here never streams, and never reads stdin."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from . import commands, session
from .config import load_settings

__all__ = ["Session", "create_session"]


class Session(session.Session):
    def dispatch(self, command: str) -> str:
        return commands.dispatch(self, command)


def create_session(
    *,
    deny: Iterable[str] | None = None,
    mode: str | None = None,
    role: str | None = None,
    cwd: str | PathLike[str] | None = None,
) -> Session:
    """Makes no model call, and needs no model settings until the first `chat`."""
    settings = load_settings({"permissions.deny": deny, "agent.mode": mode, "model.stream": False})
    return Session(Path(cwd or "."), settings, role=role)
