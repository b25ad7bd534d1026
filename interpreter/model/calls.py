"""The scripted calls that a play has sent, and which of them the harness may still be working on."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from ...common.concurrency import now
from ...dsl.actions import ScriptedCall
from ...dsl.diagnostics import Span
from ...records.evidence import CallRecord, Exchange, SessionEvidence, Unreadable
from ..context.context import PlayContext


@dataclass(frozen=True)
class SandboxState:
    """The sandbox just before a call was sent. Any later change may have been caused by the call."""

    at: float
    pids: frozenset[int]
    files: Mapping[str, str] | None
    """Fingerprints by path. None if they were not taken."""
    http_requests: int
    mcp_calls: int


@dataclass(eq=False, kw_only=True)
class SentCall:
    record: CallRecord
    written: ScriptedCall
    span: Span
    """Where its turn is written in the scenario."""
    run: SessionEvidence
    exchange: Exchange
    """The request whose reply held this call."""
    before: SandboxState
    as_text: bool
    """Whether it went out as text, to a harness that has no tool calls and so sends no results."""
    cut_short: bool
    """Whether the scenario's own fault, signal or keys may have stopped it."""
    left_behind: bool = False
    """Whether the user sent further input while the call had no result."""
    awaited_approval: bool = False
    """Whether the harness may have been asking the user about it at that time, or the user rejected it."""
    approved: bool = False
    """Whether the user allowed it while it was the only pending call."""

    def later_requests(self) -> list[Exchange]:
        exchanges = self.run.exchanges
        return exchanges[next(index for index, each in enumerate(exchanges) if each is self.exchange) + 1 :]

    @property
    def answered(self) -> bool:
        if self.as_text:
            return any(exchange.kind == "main" and not exchange.request.rejection for exchange in self.later_requests())
        return self.record.result is not None

    @property
    def compacted(self) -> bool:
        """Whether the harness compacted its history after the call, which may have dropped the result."""
        return any(exchange.kind == "compaction" for exchange in self.later_requests())

    @property
    def passed_over(self) -> bool:
        """Whether its conversation has gone on without its result."""
        same = (
            each.kind == "main" and (each.prompt, each.agent) == (self.exchange.prompt, self.exchange.agent)
            for each in self.later_requests()
        )
        return self.compacted or any(same)


class SentCalls:
    def __init__(self, context: PlayContext) -> None:
        self._context = context
        self.all: list[SentCall] = []

    def unanswered(self, run: SessionEvidence) -> list[SentCall]:
        """The calls of this session that have no result, and that the user has not moved on from."""
        return [call for call in self.all if call.run is run and not (call.left_behind or call.answered)]

    def pending(self, run: SessionEvidence) -> list[SentCall]:
        """The calls of this session for which a result is still expected."""
        return [call for call in self.unanswered(run) if not call.cut_short]

    async def look(self, with_files: bool) -> SandboxState:
        """The sandbox's state now. Before the first call the seeded files are used, since listing files takes time."""
        context, files = self._context, None
        if not self.all:
            files = dict(context.seeded_files.fingerprints)
        elif with_files:
            with suppress(Unreadable):
                files = await context.seeded_files.survey()
        return SandboxState(
            at=now(),
            pids=await self.pids(),
            files=files,
            http_requests=len(context.evidence.http_requests),
            mcp_calls=len(context.evidence.mcp_calls),
        )

    async def pids(self) -> frozenset[int]:
        return frozenset(process.pid for process in await self._context.sandbox.processes())
