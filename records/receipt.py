"""What is stored of one result. These records are the format: a field may be added with a default, never changed."""

import base64
import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from ..common.data import Data
from ..common.errors import UsageError
from ..common.protocols import Protocol
from ..dsl.actions import Stimulus
from ..dsl.diagnostics import Diagnostic, Span
from .checks import CheckResult
from .conversation import Message, Reply, Request, Tool, Traffic
from .evidence import Changes, Evidence, Exchange, FileFacts, ProcessFacts, SessionEvidence
from .pool import Pool
from .serialize import IN_CONVERSATIONS, IN_TEXTS
from .tokens import Tokens
from .verdicts import Verdict

FORMAT = 2


@dataclass(frozen=True, slots=True)
class Spoken:
    """A line of the user's, or with no text the closing of the session."""

    at: float
    text: str | None


@dataclass(frozen=True, slots=True)
class StepRecord:
    kind: str
    span: Span
    via: tuple[Span, ...]
    """The `use` steps that led here, innermost first."""
    at: float
    """Seconds since the sandbox was asked for."""
    detail: str = ""
    checks: tuple[CheckResult, ...] = ()
    sent: Spoken | None = None
    ended: float | None = None
    """When it ended, on the same clock as `at`. None in older receipts."""


@dataclass(frozen=True, slots=True)
class ModuleRecord:
    name: str
    gate: bool
    weight: float
    held: bool
    checks: tuple[CheckResult, ...]
    core: bool = False


@dataclass(frozen=True, slots=True)
class FileRecord:
    path: str
    """Relative to the workspace if it is inside it."""
    state: Literal["created", "modified", "deleted", "unchanged", "untracked"]
    facts: FileFacts
    content: str | None = None
    """None if the path has no content, or if it was too big to keep."""
    before: str | None = None
    encoding: Literal["utf-8", "base64"] = "utf-8"
    """The encoding of both `content` and `before`."""
    own: bool = False
    """Whether the profile calls it the harness's own file."""
    mode_before: int | None = None
    """The mode that a modified file or folder was seeded with. None in older receipts."""

    def decoded(self, content: str) -> bytes:
        return content.encode() if self.encoding == "utf-8" else base64.b64decode(content)


@dataclass(frozen=True, slots=True)
class ExchangeRecord:
    """An exchange without the raw request, which stands once, in its run's traffic."""

    kind: str
    prompt: str | None = field(metadata=IN_TEXTS)
    at: float
    gap: float | None
    traffic: int
    protocol: Protocol
    model: str
    stream: bool
    system: str = field(metadata=IN_CONVERSATIONS)
    messages: tuple[Message, ...] = field(metadata=IN_CONVERSATIONS)
    tools: tuple[str, ...] = field(metadata=IN_CONVERSATIONS)
    rejection: str | None
    reply: Reply | None
    tokens: Tokens | None = None
    definitions: tuple[Tool, ...] = field(default=(), metadata=IN_CONVERSATIONS)
    """The tools in full. Format 1 has only their names."""
    broken_rule: str | None = None
    agent: str | None = None

    @classmethod
    def of(cls, exchange: Exchange, traffic: int) -> "ExchangeRecord":
        request = exchange.request
        return cls(
            kind=exchange.kind,
            prompt=exchange.prompt,
            at=exchange.at,
            gap=exchange.gap,
            traffic=traffic,
            protocol=request.protocol,
            model=request.model,
            stream=request.stream,
            system=request.system,
            messages=request.messages,
            tools=tuple(tool.name for tool in request.tools),
            rejection=request.rejection,
            broken_rule=request.broken_rule,
            reply=exchange.reply,
            tokens=exchange.tokens,
            definitions=request.tools,
            agent=exchange.agent,
        )

    @property
    def subagent(self) -> str | None:
        """What reports call the subagent that sent it. None if none did."""
        if self.agent in (None, "main"):
            return None
        return "subagent" if self.agent == "subagent" else f"subagent {self.agent}"

    @property
    def rejected_because(self) -> str:
        """Why the request was rejected, for reports. A run stored before rules had ids has only the message."""
        return f"rejected{f' by {self.broken_rule}' if self.broken_rule else ''}: {self.rejection}"

    def restored(self, traffic: Traffic, pool: Pool) -> Exchange:
        request = Request(
            protocol=self.protocol,
            traffic=traffic,
            json=pool.json(_parsed(traffic)),
            model=self.model,
            stream=self.stream,
            system=self.system,
            messages=self.messages,
            tools=self.definitions or tuple(map(Tool, self.tools)),
            rejection=self.rejection,
            broken_rule=self.broken_rule,
        )
        return Exchange(
            request,
            kind=self.kind,
            prompt=self.prompt,
            at=self.at,
            gap=self.gap,
            reply=self.reply,
            tokens=self.tokens,
            agent=self.agent,
        )


def _parsed(traffic: Traffic) -> dict[str, Data]:
    with suppress(ValueError, RecursionError):
        body: Data = json.loads(traffic.body.removeprefix("\ufeff"))
        if isinstance(body, dict):
            return body
    raise UsageError(f"the receipt is damaged: the body of a request to {traffic.url!a} is not a JSON object")


@dataclass(frozen=True, slots=True)
class SessionRecord:
    at: float
    """Seconds since the sandbox was asked for."""
    facts: SessionEvidence
    """The session's evidence. Its exchanges are left out, and stored below."""
    exchanges: tuple[ExchangeRecord, ...]
    stimulus: Stimulus | None = None

    def restored(self, pool: Pool) -> SessionEvidence:
        traffic = self.facts.traffic
        if not all(0 <= exchange.traffic < len(traffic) for exchange in self.exchanges):
            raise UsageError("the receipt is damaged: a request is missing from its run's `traffic`")
        return replace(self.facts, exchanges=[e.restored(traffic[e.traffic], pool) for e in self.exchanges])


@dataclass
class Play:
    """One execution of a scenario's steps in one sandbox: a variant, or its twin."""

    label: str | None
    verdict: Verdict
    reason: str | None = None
    span: Span | None = None
    """Where the verdict was reached, unless it is a pass."""
    duration: float = 0.0
    hurried: bool = False
    """Whether some time limit ran out, so that a busy machine may be to blame."""
    score: float | None = None
    modules: tuple[ModuleRecord, ...] = ()
    steps: tuple[StepRecord, ...] = ()
    runs: tuple[SessionRecord, ...] = ()
    fixtures: Evidence | None = None
    """The evidence that belongs to no session. Its `runs` is empty."""
    processes: tuple[ProcessFacts, ...] = ()
    files: tuple[FileRecord, ...] = ()
    """The workspace's files, changed ones first, and any other that a check read."""
    files_complete: bool = True
    listing: dict[str, str] | None = None
    """`dir`, `link` or `file` for every path in the workspace. None if they could not be seen, or were too many."""
    changes: Changes | None = None
    """How the workspace changed. None if the changes could not be read, or were too many."""
    names: dict[str, Data] = field(default_factory=dict[str, Data])
    """Those vars and `let` values that are small and can be read."""
    kept: str | None = None
    """Where `--keep` put the sandbox's folders, relative to the run folder."""
    twin: "Play | None" = None

    def evidence(self) -> Evidence | None:
        """The evidence as checks saw it at the end."""
        if self.fixtures is None:
            return None
        pool = Pool()
        return replace(self.fixtures, runs=[run.restored(pool) for run in self.runs])


@dataclass(frozen=True, slots=True)
class Key:
    """What tells one result from every other."""

    pack: str
    id: str
    harness: str
    model: str | None = None
    attempt: int = 1


@dataclass(frozen=True, slots=True)
class PlayResult:
    """A variant or twin, without its evidence."""

    label: str | None
    verdict: Verdict
    reason: str | None
    twin: "PlayResult | None" = None

    @classmethod
    def of(cls, play: Play) -> "PlayResult":
        return cls(play.label, play.verdict, play.reason, play.twin and cls.of(play.twin))


@dataclass(frozen=True, slots=True)
class Result:
    """The small part of a receipt, which stays in memory."""

    key: Key
    family: str
    role: Literal["case", "control"]
    verdict: Verdict
    reason: str | None = None
    duration: float = 0.0
    score: float | None = None
    usage: dict[str, int | None] | None = None
    cost: float | None = None
    variants: tuple[PlayResult, ...] = ()
    harness_version: str | None = None
    span: Span | None = None
    """The scenario's place."""
    summary: str = ""
    description: str = ""
    source: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    difficulty: Literal["standard", "hard"] = "standard"
    rerun: tuple[str, ...] = ()
    """The command that plays it again."""
    warnings: tuple[Diagnostic, ...] = ()
    """Likely mistakes in the scenario, found by lint or by the run. They do not change the verdict."""


@dataclass(frozen=True, slots=True)
class Receipt:
    format: int = field(default=FORMAT, kw_only=True)
    result: Result
    plays: tuple[Play, ...] = ()


# Limits on the files that a receipt keeps. They serve only for its diffs, so some may be left out.
KEPT_FILES = 200
KEPT_FILE_BYTES = 256 * 1024
