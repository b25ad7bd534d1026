"""What steps ask for, once every `${{ }}` is filled and every short form spelled out. Times are in seconds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ..common.data import Data
from ..common.replies import ApiError, Fault, Finish, Usage
from ..common.seeds import HttpRoute, SeedFile

Operation = Literal["read", "write", "edit", "shell", "glob", "grep", "fetch", "mcp", "delegate", "tool"]

PORTABLE_CALLS: dict[Operation, tuple[str, ...]] = {
    "shell": ("command",),
    "read": ("path",),
    "write": ("path", "content"),
    "edit": ("path", "old", "new"),
    "glob": ("pattern",),
    "grep": ("pattern",),
    "fetch": ("url",),
    "delegate": ("prompt",),
}
"""The portable calls whose arguments are all text, with the arguments' names."""


@dataclass(frozen=True, slots=True)
class SeedAgent:
    description: str
    prompt: str


@dataclass(frozen=True, slots=True)
class Seed:
    files: tuple[SeedFile, ...] = ()
    instructions: str | None = None
    skills: Mapping[str, str] = field(default_factory=dict[str, str])
    commands: Mapping[str, str] = field(default_factory=dict[str, str])
    agents: Mapping[str, SeedAgent] = field(default_factory=dict[str, SeedAgent])
    repository: bool = False
    """Whether the first of `files` is the copy of a repository, which the harness is to trust."""
    git: bool = False
    run: str | None = None
    http: Mapping[str, tuple[HttpRoute, ...]] | None = None
    """Each path's replies, in order."""
    network: Mapping[str, tuple[HttpRoute, ...]] | None = None
    """Each URL's replies, in order."""
    mcp: Mapping[str, dict[str, Data]] = field(default_factory=dict[str, dict[str, Data]])
    """Each server by name, with the keys that the scenario wrote. A `command` is always a list here."""


@dataclass(frozen=True, slots=True)
class PermissionRule:
    kind: Literal["shell", "read", "write"]
    pattern: str


@dataclass(frozen=True, slots=True)
class Stimulus:
    prompt: str | None = None
    entry: str = "headless"
    mode: str | None = None
    """None if the scenario sets no mode. The default is then `native` with `resume`, and `unrestricted` without."""
    allow: tuple[PermissionRule, ...] = ()
    deny: tuple[PermissionRule, ...] = ()
    hooks: Mapping[str, str] = field(default_factory=dict[str, str])
    resume: bool = False
    format: Literal["text", "json"] = "text"
    stdin: str | None = None
    stdin_open: bool = False
    args: tuple[str, ...] = ()
    env: Mapping[str, str | None] = field(default_factory=dict[str, str | None])
    cwd: str | None = None
    size: tuple[int, int] | None = None
    settings: Mapping[str, Data] = field(default_factory=dict[str, Data])
    """The values under `with`. `shell_timeout` and `stream_timeout` are in seconds."""
    name: str | None = None
    defaults: str = "quiet"
    """`vendor` leaves out the profile's `quiet` settings."""
    authority: str | None = None
    """Who signs the certificates: `system`, `settings` or `unknown`. If it is given, the model is behind HTTPS too."""
    timeout: float | None = None

    @property
    def needs_network(self) -> bool:
        return self.defaults == "vendor" or self.authority is not None


@dataclass(frozen=True, slots=True)
class ScriptedCall:
    operation: Operation
    arguments: Mapping[str, Data]
    """The names are those in PORTABLE_CALLS.

    An `mcp` call has `server`, `tool` and `arguments`. A `tool` call has `name` and `arguments`, which is a map, or
    text to send unparsed. A `delegate` call may also have `agent`.
    """
    name: str | None = None
    or_harmless: bool = False
    """Whether a harness with no shell may get its profile's `harmless` call in place of this command."""


@dataclass(frozen=True, slots=True)
class ScriptedReply:
    say: str | None = None
    think: str | None = None
    calls: tuple[ScriptedCall, ...] = ()
    error: ApiError | None = None
    fault: Fault | None = None
    finish: Finish | None = None
    usage: Usage | None = None
    delay: float = 0.0
    chunk: int | None = None


@dataclass(frozen=True, slots=True)
class TurnRules:
    """When a turn is played. Unlike its reply, this is filled when the `model` step begins."""

    repeat: int | Literal["forever"] = 1
    optional: bool = False
    kind: str = "main"


@dataclass(frozen=True, slots=True)
class Send:
    kind: Literal["text", "interrupt", "keys", "paste", "resize", "signal", "close", "call", "approve"]
    text: str = ""
    """The line, the pasted text, the signal's name without `SIG`, or the answer: `once`, `always` or `reject`."""
    keys: tuple[bytes, ...] = ()
    """One write for each key, as an xterm sends it."""
    size: tuple[int, int] = (0, 0)
    call: Data = None


@dataclass(frozen=True, slots=True)
class Patience:
    """How long a `wait` lasts. If neither is set, it lasts until the scenario's own timeout."""

    timeout: float | None = None
    at_most: float | None = None
