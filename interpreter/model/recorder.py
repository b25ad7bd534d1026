"""Writes each request, and each result in it, into the evidence."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...common.concurrency import now
from ...common.generic import ignore
from ...dsl.actions import ScriptedCall
from ...harnesses.harness import Harness
from ...records.conversation import Delegation, Request, ToolResult, Traffic
from ...records.evidence import CallRecord, Evidence, Exchange, SessionEvidence
from ..context.wakeup import Stop
from .subagents import Subagent, Subagents
from .turns import PendingTurn


def describe_rejection(request: Request) -> str:
    message = " ".join((request.rejection or "").split())
    return f"the harness sent a request that the real provider rejects ({request.broken_rule}): {message}"


class Recorder:
    def __init__(self, harness: Harness, evidence: Evidence, trace: Callable[[Exchange, bool], None] = ignore) -> None:
        """`trace` is told of each request when it arrives (False), and when it is over (True)."""
        self._harness, self._runs, self._trace = harness, evidence.runs, trace
        self._began = 0.0
        self._last_ended: dict[bool, float] = {}
        """When the session's last reply ended, for main requests (True) and for side requests (False)."""
        self.open: dict[Request, tuple[SessionEvidence, Exchange]] = {}
        """The requests whose replies have not ended."""
        self.replied_at = 0.0
        """When the last reply to a main request ended."""
        self._may_fail_unseen: set[str] = set()
        """The ids of calls whose failure this harness does not always show."""
        self.answered_late: set[str] = set()
        """The ids of calls whose result came only in a later session."""
        self.subagents = Subagents()

    def begin_run(self, run: SessionEvidence) -> None:
        self._runs.append(run)
        self._began, self._last_ended = now(), {}
        self.subagents = Subagents()

    @property
    def main_open(self) -> bool:
        return any(exchange.kind == "main" for _, exchange in self.open.values())

    def add_traffic(self, traffic: Traffic) -> None:
        if self._runs:
            self._runs[-1].traffic.append(traffic)

    def add_request(self, request: Request) -> Exchange:
        if not self._runs:
            raise Stop("error", "a request reached the gateway before any `stimulus`")
        kind = self._harness.kind_of(request)
        exchange = Exchange(request, kind, self._harness.prompt_of(request), now() - self._began, gap=self._gap(kind))
        self.subagents.label(exchange)
        self._runs[-1].exchanges.append(exchange)
        if not request.rejection:
            self._add_results(request)
        self.open[request] = self._runs[-1], exchange
        self._trace(exchange, False)
        return exchange

    def add_call(self, run: SessionEvidence, record: CallRecord, operation: str) -> None:
        run.calls.append(record)
        if self._harness.hides_failure(operation, record.call.name):
            self._may_fail_unseen.add(record.call.id)

    def note_subagents(
        self, request: Request, turn: PendingTurn, calls: Sequence[ScriptedCall], records: Sequence[CallRecord]
    ) -> list[Subagent]:
        """Notes who made a turn's calls, and returns the subagents that they start."""
        started: list[Subagent] = []
        for position, (written, record) in enumerate(zip(calls, records, strict=True)):
            if written.operation == "delegate":
                agent = written.arguments.get("agent")
                task = Delegation(str(written.arguments["prompt"]), None if agent is None else str(agent))
            else:
                task = self._harness.delegation_in(record.call)
            if subagent := self.subagents.add_call(request, record.call, task, turn.start_subagent(position)):
                started.append(subagent)
        return started

    def close(self, request: Request, written_at: float | None = None) -> None:
        """Notes that the request is over. The next request's `gap` counts from `written_at`, or else from now."""
        _, exchange = self.open.pop(request, (None, None))
        if exchange:
            self._trace(exchange, True)
        if exchange and (exchange.reply or request.rejection):
            main = exchange.kind == "main"
            self._last_ended[main] = written_at or now()
            if main:
                self.replied_at = now()

    def _gap(self, kind: str) -> float | None:
        main = kind == "main"
        # A retry can arrive before bench sees the hang-up. Its gap is then 0, not the time since an older reply.
        for run, exchange in self.open.values():
            if run is self._runs[-1] and (exchange.kind == "main") == main and exchange.reply:
                return 0.0
        return now() - self._last_ended[main] if main in self._last_ended else None

    def _add_results(self, request: Request) -> None:
        results = [message.result for message in request.messages if message.result]
        for run in self._runs:
            for record in run.calls:
                # Some harnesses add to an id, such as the tool's name in front.
                found = None if record.result else next((r for r in results if record.call.id in r.call_id), None)
                if found:
                    record.result = self._with_failure(found, record.call.id in self._may_fail_unseen)
                    if run is not self._runs[-1]:
                        self.answered_late.add(record.call.id)

    def _with_failure(self, result: ToolResult, may_fail_unseen: bool) -> ToolResult:
        if result.failed:
            return result
        # Try the profile's pattern too: a harness may report a failed command as ordinary output, with no error flag.
        by_pattern = self._harness.failed(result.text)
        if may_fail_unseen:
            return replace(result, failed=by_pattern or None)
        return result if by_pattern is None else replace(result, failed=by_pattern)
