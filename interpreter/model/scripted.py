"""The scripted model: holds each request until a turn or a rule answers it."""

import asyncio
import posixpath
from contextlib import suppress
from dataclasses import dataclass, field

from ...common.concurrency import now
from ...dsl.actions import ScriptedReply
from ...dsl.model import Check, Turn
from ...gateway.protocols import RULES
from ...harnesses.calls import Target
from ...records.conversation import Reply, Request, Traffic
from ...records.evidence import Exchange, SessionEvidence, Unreadable
from ..context.context import PlayContext
from ..context.wakeup import Stop
from .calls import SentCall, SentCalls
from .recorder import Recorder, describe_rejection
from .replies import CLOSING, ENDED, ReplyWriter
from .subagents import Subagent
from .tool_search import KIND as TOOL_SEARCH
from .tool_search import ToolSearches
from .turns import PendingTurn, TurnQueue
from .usage import with_scripted_size

_SUBAGENT_POLL = 0.02


@dataclass(eq=False)
class _OpenRequest:
    """A request whose reply has not ended."""

    exchange: Exchange
    run: SessionEvidence
    script: Subagent | None
    """The subagent whose own turns answer it. None if the step's turns do."""
    behind_subagent: bool = False
    """Whether it is held until a subagent of its sender's has finished."""
    released: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once it is no longer held."""
    turn: PendingTurn | None = None
    counted: bool = False
    written_at: float | None = None
    """When the reply was written, if it goes out at once.

    Reading the clock later could give a time after the harness began to wait, and so too short a `gap`.
    """

    @property
    def main(self) -> bool:
        return self.exchange.kind == "main"


class ScriptedModel:
    def __init__(self, context: PlayContext, recorder: Recorder, max_requests: int) -> None:
        self._context, self._recorder, self._max_requests = context, recorder, max_requests
        self._open: dict[Request, _OpenRequest] = {}
        self._writer = ReplyWriter(context.harness)
        self._searches = ToolSearches()
        self._more_turns = False
        self._namers: dict[str | None, Turn] = {}
        """For each `as` name, the latest turn that has it."""
        self._heard_from: dict[Subagent, float] = {}
        """When each unfinished subagent with its own turns was started, or last had a request open."""
        self.queue = TurnQueue()
        self.calls = SentCalls(context)
        self.cwd = context.sandbox.dirs["workspace"]
        self.closings = 0
        """How many requests have had the closing reply."""

    def set_turns(self, queue: TurnQueue) -> None:
        self.queue = queue
        # A fragment that is used twice repeats its `as` names. Take them off the earlier calls, so that a check cannot
        # read an earlier call in place of one that was never played.
        namers = {name: turn for pending in queue.turns for turn in pending.turn.with_inner for name in turn.names}
        self._namers.update(namers.items())
        for run in self._context.evidence.runs:
            for record in run.calls:
                record.name = None if record.name in namers else record.name
        self._release()

    def expect_more_turns(self, expected: bool) -> None:
        self._more_turns = expected
        self._release()

    @property
    def holding(self) -> bool:
        """Whether main requests are open, and all of them are held for a later step's turns."""
        main = [request for request in self._open.values() if request.main]
        return bool(main) and not any(request.released.is_set() or request.behind_subagent for request in main)

    @property
    def holds_a_parent(self) -> bool:
        """Whether main requests are open, and all of them are held until a subagent has finished."""
        main = [request for request in self._open.values() if request.main]
        return bool(main) and all(request.behind_subagent for request in main)

    def awaits_subagent(self, parent: Subagent | None = None) -> bool:
        """Whether a subagent with its own turns is at work below `parent`, or with None below the main agent."""
        below = (each for each in self._recorder.subagents.all if parent is None or parent in each.lineage[1:])
        return any(map(self._is_at_work, below))

    def _is_at_work(self, subagent: Subagent) -> bool:
        if subagent.queue is None:
            return False
        owed = subagent.queue.owed is not None
        if replies := [request.exchange.reply for request in self._open.values() if request.script is subagent]:
            return owed or not all(reply and reply.fault in ("hang", "stall") for reply in replies)
        calls = {call.record.call.id: call for call in self.calls.all}
        start = calls[subagent.call_id].record.result
        if start and start.failed:
            return False
        pending = self.calls.pending(calls[subagent.call_id].run)
        if owed and any(call.record.call.id in subagent.call_ids for call in pending):
            return True
        heard = self._heard_from.get(subagent)
        return heard is not None and now() - heard < self._context.harness.timing.first_request

    # What the gateway calls.

    def heard(self, traffic: Traffic) -> None:
        self._recorder.add_traffic(traffic)

    async def answer(self, request: Request) -> Reply:
        try:
            state = self._admit(request)
            if state is None or self._context.wakeup.failed:
                return ENDED
            await self._wait_for_subagents(state)
            await state.released.wait()
            reply = with_scripted_size(await self._compose(state), state.exchange, self._context.evidence.runs)
            state.exchange.reply = reply
            if not reply.chunk and reply.fault not in ("hang", "stall"):
                state.written_at = now()
            return reply
        except Exception as failure:
            self._context.wakeup.fail(failure)
            return ENDED

    def sent(self, request: Request) -> None:
        if state := self._open.get(request):
            self._count_played(state)

    def closed(self, request: Request) -> None:
        state = self._open.pop(request, None)
        self._recorder.close(request, state and state.written_at)
        if state and state.script in self._heard_from:
            self._heard_from[state.script] = now()
        if state and state.exchange.reply:
            self._count_played(state)
        elif state and state.turn:
            state.turn.give_back()
        self._release()

    def overrun(self, reason: str) -> None:
        self._context.wakeup.fail(Stop("fail", reason))

    def _count_played(self, state: _OpenRequest) -> None:
        if state.turn and state.exchange.reply and not state.counted:
            state.counted = True
            state.turn.played += 1
        self._context.wakeup.wake()

    def _admit(self, request: Request) -> _OpenRequest | None:
        """Records a request and holds it. Returns None for a rejected one, which the gateway answers without a turn."""
        exchange, runs = self._recorder.add_request(request), self._context.evidence.runs
        if request.broken_rule and RULES[request.broken_rule].pairing:
            raise Stop("fail", describe_rejection(request))
        if sum(len(run.exchanges) for run in runs) > self._max_requests:
            raise Stop("fail", f"the harness sent more than {self._max_requests} requests (`max_requests`)")
        if request.rejection:
            return None
        subagents = self._recorder.subagents
        state = self._open[request] = _OpenRequest(exchange, runs[-1], subagents.script_for(request))
        state.behind_subagent = state.main and self.awaits_subagent(subagents.sender(request))
        self._release()
        return state

    async def _wait_for_subagents(self, state: _OpenRequest) -> None:
        """Holds a parent that does not wait for its subagent. It could otherwise exit before that has had its turns."""
        sender = self._recorder.subagents.sender(state.exchange.request)
        while state.behind_subagent:
            await asyncio.sleep(_SUBAGENT_POLL)
            if self._context.wakeup.failed or not self.awaits_subagent(sender):
                state.behind_subagent = False
                self._release()

    def _release(self) -> None:
        """Releases each held request that a turn matches, or that no later turn could answer."""
        for state in self._open.values():
            if not state.released.is_set() and not state.behind_subagent:
                exchange, queue = state.exchange, self._queue_for(state)
                state.turn = queue.match(exchange.kind, lambda turn, e=exchange: self._accepts(turn, e))
                if state.turn or state.script or not (state.main and self._more_turns):
                    state.released.set()
                    if state.main and not (state.turn or state.script):
                        self.closings += 1
        self._context.wakeup.wake()

    def _queue_for(self, state: _OpenRequest) -> TurnQueue:
        return (state.script and state.script.queue) or self.queue

    def _accepts(self, turn: PendingTurn, exchange: Exchange) -> bool:
        if turn.turn.when is None:
            return True
        result = self._context.peek(turn.uses, exchange).check(Check(turn.turn.when))
        turn.refusal = None if result.outcome == "true" else result.problem or "it was false"
        return turn.refusal is None

    async def _compose(self, state: _OpenRequest) -> Reply:
        context, request, turn = self._context, state.exchange.request, state.turn
        if turn is None and not state.main:
            return context.harness.side_reply(state.exchange.kind, request)
        scripted = await context.fill(turn.turn.reply, turn.uses, state.exchange) if turn else CLOSING
        if search := self._search_first(state, scripted):
            return search
        if scripted.delay:
            await asyncio.sleep(scripted.delay)
        edited = [str(call.arguments["path"]) for call in scripted.calls if call.operation in ("edit", "write")]
        current = {path: await self._target(path) for path in edited}
        reply, records = self._writer.write(
            scripted, state.exchange, context.launch_context, self.cwd, current, state.script and state.script.task
        )
        if state.script and state.main:
            self._note_progress(state.script, scripted)
        if not (turn and records):
            return reply
        before = await self.calls.look(with_files=self._queue_for(state).all_taken)
        for started in self._recorder.note_subagents(request, turn, scripted.calls, records):
            self._heard_from[started] = now()
        for written, record in zip(scripted.calls, records, strict=True):
            # Drop the name if a later turn has taken it over, which can happen while a reply is delayed.
            record.name = record.name if self._namers.get(record.name) is turn.turn else None
            self._recorder.add_call(state.run, record, written.operation)
            self.calls.all.append(
                SentCall(
                    record=record,
                    written=written,
                    span=turn.turn.span,
                    run=state.run,
                    exchange=state.exchange,
                    before=before,
                    as_text=not reply.calls,
                    cut_short=bool(scripted.fault or scripted.error) or scripted.finish in ("length", "filtered"),
                )
            )
        return reply

    def _search_first(self, state: _OpenRequest, scripted: ScriptedReply) -> Reply | None:
        """A search for the turn's tools, if it needs one. The turn then answers the request that follows."""
        context, request = self._context, state.exchange.request
        if not (state.turn and state.main):
            return None
        search = self._searches.before(
            state.turn,
            scripted,
            request,
            lambda calls: context.harness.reply(calls, request, context.launch_context, self.cwd, {}),
        )
        if search:
            state.turn.give_back()
            state.turn, state.exchange.kind = None, TOOL_SEARCH
        return search

    def _note_progress(self, subagent: Subagent, reply: ScriptedReply) -> None:
        """Notes whether the subagent is expected to ask again after this reply."""
        if reply.calls or (subagent.queue and not subagent.queue.all_taken):
            self._heard_from[subagent] = now()
        else:
            self._heard_from.pop(subagent, None)

    async def _target(self, path: str) -> Target:
        sandbox, located = self._context.sandbox, self._context.launch_context.locate(path, self.cwd)
        with suppress(Unreadable):
            return Target((await sandbox.read(located)).decode(errors="replace"))
        with suppress(Unreadable):
            return Target(folder_exists=(await sandbox.stat(posixpath.dirname(located))).kind != "missing")
        return Target()
