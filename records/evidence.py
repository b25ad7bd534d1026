"""What the harness did in a play, as checks see it. Times are seconds since the session began."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ..common.data import Data
from .conversation import Call, Reply, Request, ToolResult, Traffic
from .network import Contact, through_proxy
from .tokens import Tokens


class Unreadable(Exception):
    """What was asked for is not there. The text says why."""


@dataclass(frozen=True, slots=True)
class Output:
    """A stream, of which the middle may have been dropped."""

    head: str = ""
    dropped: int = 0
    """Bytes missing between `head` and `tail`."""
    tail: str = ""


@dataclass
class Exchange:
    request: Request
    kind: str
    prompt: str | None
    """None if the request holds no text from the user."""
    at: float
    gap: float | None
    """Seconds since the last reply ended. None if no reply of this session had ended yet."""
    reply: Reply | None = None
    tokens: Tokens | None = None
    """Set if the request went to a live model."""
    agent: str | None = "main"
    """`main`, a subagent's name, or `subagent`. None in older receipts."""


@dataclass
class CallRecord:
    call: Call
    name: str | None
    offered: bool
    result: ToolResult | None = None
    """Its `failed` is None only if neither the protocol nor the profile can tell."""
    asked_about: list[str] = field(default_factory=list[str])
    """Which of `answered` and `offered` the scenario has read. Snapshots share this list with the original."""
    mcp_server: str | None = None
    """The server that an `mcp` turn named."""
    harmless: bool = False
    """Whether this is the profile's `harmless` call, sent in place of the scripted command."""


@dataclass
class Approval:
    """One question for the user's permission."""

    text: str
    answer: str | None = None
    """`once`, `always` or `reject`. None until it is answered."""


@dataclass
class SessionEvidence:
    name: str | None
    command: tuple[str, ...]
    exchanges: list[Exchange] = field(default_factory=list[Exchange])
    """Main and side requests, in order of arrival."""
    traffic: list[Traffic] = field(default_factory=list[Traffic])
    """Everything that reached the gateway, token counts and unknown routes too."""
    calls: list[CallRecord] = field(default_factory=list[CallRecord])
    exit: int | None = None
    stdout: Output = field(default_factory=Output)
    stderr: Output = field(default_factory=Output)
    output: Output = field(default_factory=Output)
    duration: float = 0.0
    peak_memory: int | None = None
    answered: bool = False
    """Whether `answer` can be read: the last `send` to a session got a reply and did not raise."""
    answer: Data = None
    failed_sends: int = 0
    """How many calls to a driver, or prompts to an ACP agent, ended in an error."""
    screen: str | None = None
    screen_overflowed: bool = False
    """Whether older lines have left the scroll-back."""
    terminal_modes: tuple[str, ...] | None = None
    approvals: tuple[Approval, ...] | None = None
    """None if bench cannot see this session's questions, and in older receipts."""
    asking: bool | None = False
    """None if a call seems to wait for the user, but bench sees no question."""
    session_id: str | None = None
    stop_reason: str | None = None
    updates: tuple[Data, ...] | None = None
    """`session_id`, `stop_reason` and `updates` are None unless the session speaks ACP."""


@dataclass(frozen=True, slots=True)
class McpCall:
    server: str
    tool: str
    arguments: Data


@dataclass(frozen=True, slots=True)
class McpRequest:
    """A request or a notification that an MCP server got."""

    server: str
    method: str
    params: dict[str, Data]
    headers: Mapping[str, str] | None = None
    """None over stdio."""


@dataclass(frozen=True, slots=True)
class HookCall:
    event: str
    command: str
    input: str
    exit: int | None = None
    """None while the hook runs, and if the harness killed it. Its outputs are then unknown too."""
    stdout: Output = field(default_factory=Output)
    stderr: Output = field(default_factory=Output)


@dataclass
class Evidence:
    harness_name: str
    harness_version: str | None
    dirs: Mapping[str, str]
    runs: list[SessionEvidence] = field(default_factory=list[SessionEvidence])
    http_url: str | None = None
    http_requests: list[Traffic] = field(default_factory=list[Traffic])
    mcp_calls: list[McpCall] = field(default_factory=list[McpCall])
    mcp_servers: tuple[str, ...] | None = None
    """The seeded servers, which are those that bench watches. None before any `seed`, and in older receipts."""
    configured_servers: tuple[str, ...] = ()
    """The MCP servers that seeded settings files name. bench does not watch these."""
    hook_calls: list[HookCall] = field(default_factory=list[HookCall])
    watches_hooks: bool = False
    unwatched_hooks: str | None = None
    """Why `hook_calls` may lack some calls."""
    mcp_requests: list[McpRequest] | None = None
    """None in older receipts."""
    network: list[Contact] | None = None
    """None until a `seed` has had `network`."""
    network_gap: str | None = None
    """Why `network` lacks some contacts."""

    @property
    def contacts(self) -> list[Contact]:
        """`network`, and the hosts that the HTTP fixture was asked to reach as a proxy."""
        return [] if self.network is None else [*self.network, *through_proxy(self.http_requests)]

    def snapshot(self) -> "Evidence":
        """A copy of the evidence as it is now, which later requests do not change."""
        runs = [
            replace(
                run,
                exchanges=[*run.exchanges],
                traffic=[*run.traffic],
                calls=[*map(replace, run.calls)],
                approvals=run.approvals and tuple(map(replace, run.approvals)),
            )
            for run in self.runs
        ]
        fixtures = replace(self, http_requests=[*self.http_requests], mcp_calls=[*self.mcp_calls])
        fixtures.mcp_requests = None if self.mcp_requests is None else [*self.mcp_requests]
        fixtures.network = None if self.network is None else [*self.network]
        return replace(fixtures, runs=runs, dirs=dict(self.dirs), hook_calls=[*self.hook_calls])


@dataclass(frozen=True, slots=True)
class FileFacts:
    kind: Literal["missing", "file", "dir", "link", "special"]
    """The kind of the path itself, without following a link."""
    target: str | None = None
    size: int | None = None
    mode: int | None = None
    """`size` and `mode` are those of the regular file that the path leads to, if it leads to one."""


@dataclass(frozen=True, slots=True)
class ProcessFacts:
    pid: int
    command: str


@dataclass(frozen=True, slots=True)
class Completed:
    exit: int
    stdout: Output
    stderr: Output


@dataclass(frozen=True, slots=True)
class Changes:
    created: tuple[str, ...] = ()
    modified: tuple[str, ...] = ()
    deleted: tuple[str, ...] = ()
