"""The programmatic interface. A session made here never streams, and never reads stdin."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from . import commands
from .config import load_settings
from .data import Object
from .session import Session

__all__ = ["AgentSession", "create_session"]


class AgentSession:
    """A session, with the members and the types that the Doc2Harness contract gives it."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def cwd(self) -> str:
        return str(self._session.cwd)

    @property
    def messages(self) -> list[Object]:
        return [{"role": "system", "content": self._session.system_prompt}, *self._session.history.messages]

    @property
    def mcp_servers(self) -> list[str]:
        return list(self._session.settings["mcp.servers"])

    def config_get(self, key: str) -> object:
        return self._session.settings.get(key)

    def dispatch(self, command: str) -> str:
        return commands.dispatch(self._session, command)

    def chat(self, text: str) -> str:
        return self._session.chat(text)

    def close(self) -> None:
        self._session.close()


def create_session(
    *,
    deny: Iterable[str] | None = None,
    mode: str | None = None,
    role: str | None = None,
    cwd: str | PathLike[str] | None = None,
) -> AgentSession:
    """Makes no model call, and needs no model settings until the first `chat`."""
    settings = load_settings({"permissions.deny": deny, "agent.mode": mode, "model.stream": False})
    return AgentSession(Session(Path(cwd or "."), settings, role=role))
