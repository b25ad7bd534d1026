"""The records that pass between a profile and the interpreter. Times are in seconds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..common.data import Data
from ..dsl.actions import Seed, SeedAgent, Send
from .configs import ConfigFile
from .errors import HarnessError, Unsupported

__all__ = ["FAKE_KEY", "ConfigFile", "HarnessError", "Launch", "LaunchContext", "Timing", "Unsupported"]

FAKE_KEY = "sk-bench-fake-key-0123456789"


@dataclass(frozen=True)
class McpUrl:
    """Where an MCP server is served over HTTP, and the token that it demands."""

    url: str
    bearer: str | None = None


def keeps_transport(address: Sequence[str] | McpUrl, definition: Mapping[str, Data]) -> bool:
    """Whether a server that is seeded again is still reached in the same way."""
    transport = "http" if isinstance(address, McpUrl) else "stdio"
    return "command" not in definition and definition.get("transport", transport) == transport


@dataclass(frozen=True)
class LaunchContext:
    """What a profile needs to know about the sandbox that the harness runs in."""

    dirs: Mapping[str, str]
    gateway_url: str
    system_path: str
    """The sandbox's own PATH."""
    allows_nesting: bool
    """Whether the harness may start its own sandbox."""
    mcp: Mapping[str, Sequence[str] | McpUrl]
    """Name -> command or URL of each seeded server."""
    model: str | None = None
    """Replaces the profile's model name."""
    conversation: int = 1
    """The conversation's number, from 1. Each session starts a new conversation unless it resumes one."""
    commands: Mapping[str, str] = field(default_factory=dict[str, str])
    agents: Mapping[str, SeedAgent] = field(default_factory=dict[str, SeedAgent])
    has_repository: bool = False
    has_network: bool = False
    """Whether every host leads to bench."""
    asks: bool = False
    """Whether the session is in `ask` mode, with a user there to answer."""

    def with_seed(self, seed: Seed) -> "LaunchContext":
        """With those parts of the seed that the profile's fragments express."""
        return replace(
            self,
            commands={**self.commands, **seed.commands},
            agents={**self.agents, **seed.agents},
            has_repository=self.has_repository or seed.repository,
        )

    def locate(self, path: str, cwd: str | None = None) -> str:
        """Makes a path absolute. `..` is kept, because the part before it may be a link."""
        if path == "~" or path.startswith("~/"):
            return self.dirs["home"] + path[1:]
        return path if path.startswith("/") else f"{cwd or self.dirs['workspace']}/{path}"


@dataclass(frozen=True)
class Dialog:
    """How a terminal shows a question for permission, and how it is answered. The patterns are RE2."""

    question: str
    start: str | None
    answers: Mapping[str, tuple[bytes, ...]]
    """The keys for `once`, for `reject`, and for `always` if the harness has that."""
    offers_always: str | None
    confirm: str | None
    probe: tuple[bytes, ...]
    interrupt: tuple[bytes, ...]
    """Empty if the keys of the entry also interrupt at a question."""


@dataclass(frozen=True)
class Launch:
    """All that is needed to start one session. Unless `io` is `once`, the prompt is sent later."""

    command: tuple[str, ...]
    env: Mapping[str, str]
    """The whole environment."""
    cwd: str
    io: Literal["once", "terminal", "lines", "acp"]
    files: tuple[ConfigFile, ...]
    stdin: str | None
    size: tuple[int, int]
    opening: tuple[Data, ...]
    """Calls that a driver gets before any `send`."""
    ready: str | None
    busy: str | None
    interrupt: tuple[bytes, ...]
    """One write for each key; empty if a turn cannot be interrupted."""
    submit: tuple[bytes, ...]
    """The keys that send a line of text."""
    close: Send
    enter_delay: float
    approval: Dialog | None = None


@dataclass(frozen=True)
class Timing:
    settle: float = 0.5
    first_request: float = 5.0
    never_asked: float = 3.0
    never_answered: float = 15.0
