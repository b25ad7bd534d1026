"""The scripted model: holds each request until a turn or a rule answers it."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from ...dsl.actions import ApiError, ScriptedReply
from ...dsl.model import Check
from ...gateway import inexpressible
from ...harnesses.harness import Harness
from ...harnesses.launch import Setting, Unsupported
from ...oracles.conversation import Call, Reply, Request, Traffic
from ...oracles.evidence import CallRecord, Exchange, Run, Unreadable
from ..pulse import Stop, now
from ..stage import Stage
from .calls import SentCall, SentCalls
from .recorder import Recorder
from .turns import PendingTurn, TurnQueue

CLOSING = ScriptedReply(say="Done.")
ENDED = Reply(error=ApiError(400, "The scenario has ended."))


def call_id(number: int) -> str:
    # Letters and digits only, of one length: harnesses strip other characters, and no id may hold another.
    return f"call{number:05d}"


def translate(
    harness: Harness,
    scripted: ScriptedReply,
    request: Request | None,
    setting: Setting,
    cwd: str,
    current: Mapping[str, str | None],
) -> Reply:
    """A turn as this harness and its protocol carry it. Raises Unsupported."""
    reply = harness.reply(scripted, request, setting, cwd, current)
    if reason := inexpressible(harness.protocol, reply):
        raise Unsupported(reason)
    if not reply.calls and any(call.name for call in scripted.calls):
        raise Unsupported(f"{harness.name} takes calls as text, so there is no result for `as` to name")
    return reply


@dataclass(eq=False)
class _OpenRequest:
    """A request whose reply has not ended."""

    exchange: Exchange
    run: Run
    released: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once it is no longer held."""
    turn: PendingTurn | None = None
    counted: bool = False
    written_at: float | None = None
    """When a reply that goes out at once was written. A later reading could fall after the harness began to wait."""

    @property
    def main(self) -> bool:
        return self.exchange.kind == "main"


class ScriptedModel:
    def __init__(self, stage: Stage, recorder: Recorder, max_requests: int) -> None:
        self._stage, self._recorder, self._max_requests = stage, recorder, max_requests
        self._open: dict[Request, _OpenRequest] = {}
        self._call_numbers = count(1)
        self._more_turns = False
        self._namers: dict[str | None, PendingTurn] = {}
        """For each `as` name, the latest turn that has it."""
        self.queue = TurnQueue()
        self.calls = SentCalls(stage)
        self.cwd = stage.sandbox.dirs["workspace"]
        self.closings = 0
        """How many requests have had the closing reply."""

    def set_turns(self, queue: TurnQueue) -> None:
        self.queue = queue
        # A fragment that is used again takes its names back, so a call never played is not read as an earlier one.
        namers = {name: turn for turn in queue.turns for name in turn.turn.names}
        self._namers.update(namers.items())
        for run in self._stage.evidence.runs:
            for record in run.calls:
                record.name = None if record.name in namers else record.name
        self._release()

    def expect_more_turns(self, expected: bool) -> None:
        self._more_turns = expected
        self._release()

    @property
    def holding(self) -> bool:
        """Whether a main request is open, and only a later step can answer any that is."""
        main = [request for request in self._open.values() if request.main]
        return bool(main) and not any(request.released.is_set() for request in main)

    # What the gateway calls.

    def heard(self, traffic: Traffic) -> None:
        self._recorder.add_traffic(traffic)

    async def answer(self, request: Request) -> Reply:
        try:
            state = self._admit(request)
            if self._stage.pulse.failed:
                return ENDED
            await state.released.wait()
            reply = state.exchange.reply = await self._compose(state)
            if not reply.chunk and reply.fault not in ("hang", "stall"):
                state.written_at = now()
            return reply
        except Exception as failure:
            self._stage.pulse.fail(failure)
            return ENDED

    def sent(self, request: Request) -> None:
        if state := self._open.get(request):
            self._count_played(state)

    def closed(self, request: Request) -> None:
        state = self._open.pop(request, None)
        self._recorder.close(request, state and state.written_at)
        if state and state.exchange.reply:
            self._count_played(state)
        elif state and state.turn:
            # Given up before its reply began, so the turn is still there to be played.
            state.turn.taken -= 1
        self._release()

    def overrun(self, reason: str) -> None:
        self._stage.pulse.fail(Stop("fail", reason))

    def _count_played(self, state: _OpenRequest) -> None:
        if state.turn and state.exchange.reply and not state.counted:
            state.counted = True
            state.turn.played += 1
        self._stage.pulse.beat()

    def _admit(self, request: Request) -> _OpenRequest:
        exchange, runs = self._recorder.add_request(request), self._stage.evidence.runs
        if request.rejection:
            raise Stop("fail", f"the harness sent a request that the real provider rejects: {request.rejection}")
        if sum(len(run.exchanges) for run in runs) > self._max_requests:
            raise Stop("fail", f"the harness sent more than {self._max_requests} requests (`max_requests`)")
        state = self._open[request] = _OpenRequest(exchange, runs[-1])
        self._release()
        return state

    def _release(self) -> None:
        """Lets each held request go on, if a turn takes it or no later turn can."""
        for state in self._open.values():
            if not state.released.is_set():
                exchange = state.exchange
                state.turn = self.queue.match(exchange.kind, lambda turn, e=exchange: self._accepts(turn, e))
                if state.turn or not (state.main and self._more_turns):
                    state.released.set()
                    if state.main and not state.turn:
                        self.closings += 1
        self._stage.pulse.beat()

    def _accepts(self, turn: PendingTurn, exchange: Exchange) -> bool:
        if turn.turn.when is None:
            return True
        result = self._stage.glance(turn.uses, exchange).check(Check(turn.turn.when))
        turn.refusal = None if result.outcome == "true" else result.problem or "it was false"
        return turn.refusal is None

    async def _compose(self, state: _OpenRequest) -> Reply:
        stage, request, turn = self._stage, state.exchange.request, state.turn
        if turn is None and not state.main:
            return self._with_ids(stage.harness.side_reply(state.exchange.kind, request))
        scripted = await stage.fill(turn.turn.reply, turn.uses, state.exchange) if turn else CLOSING
        if scripted.delay:
            await asyncio.sleep(scripted.delay)
        edited = [str(call.arguments["path"]) for call in scripted.calls if call.operation in ("edit", "write")]
        current = {path: await self._current_text(path) for path in edited}
        reply = translate(stage.harness, scripted, request, stage.setting, self.cwd, current)
        # A side request is no turn of the harness's, so its text must not gain a finishing call.
        reply = self._with_ids(reply if state.main or scripted.calls else replace(reply, calls=()))
        if turn and scripted.calls:
            await self._record_calls(state, turn, scripted, reply)
        return reply

    async def _record_calls(
        self, state: _OpenRequest, turn: PendingTurn, scripted: ScriptedReply, reply: Reply
    ) -> None:
        last = all(each.taken >= each.required for each in self.queue.turns)
        before = await self.calls.look(with_files=last)
        offered = {(tool.namespace, tool.name) for tool in state.exchange.request.tools}
        for index, written in enumerate(scripted.calls):
            call = reply.calls[index] if reply.calls else Call(self._new_id(), written.operation, {**written.arguments})
            # A delayed reply may be written after its name has passed to a later turn.
            name = written.name if self._namers.get(written.name) is turn else None
            record = CallRecord(call, name, (call.namespace, call.name) in offered)
            record.mcp_server = str(written.arguments["server"]) if written.operation == "mcp" else None
            state.run.calls.append(record)
            if self._stage.harness.hides_failure(written.operation):
                self._recorder.may_fail_unseen.add(call.id)
            self.calls.all.append(
                SentCall(
                    record=record,
                    written=written,
                    span=turn.turn.span,
                    run=state.run,
                    exchange=state.exchange,
                    before=before,
                    as_text=not reply.calls,
                    cut_short=bool(scripted.fault) or scripted.finish in ("length", "filtered"),
                )
            )

    async def _current_text(self, path: str) -> str | None:
        located = self._stage.setting.locate(path, self.cwd)
        try:
            return (await self._stage.sandbox.read(located)).decode(errors="replace")
        except Unreadable:
            return None

    def _with_ids(self, reply: Reply) -> Reply:
        return replace(reply, calls=tuple(replace(call, id=self._new_id()) for call in reply.calls))

    def _new_id(self) -> str:
        return call_id(next(self._call_numbers))
