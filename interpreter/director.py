"""The model's side of a timeline: records each request, and holds it until a turn or a rule answers it."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from ..dsl.actions import ApiError, ScriptedReply
from ..dsl.model import Check
from ..gateway import Forward, inexpressible
from ..harnesses.harness import Harness
from ..harnesses.launch import Setting, Unsupported
from ..oracles.conversation import Call, Reply, Request, ToolResult, Traffic
from ..oracles.evidence import CallRecord, Exchange, Run, Unreadable
from ..oracles.tokens import Tokens
from .live import LiveModel
from .pulse import Stop, now
from .script import Cue, take
from .stage import Stage

CLOSING = ScriptedReply(say="Done.")
_ENDED = Reply(error=ApiError(400, "The scenario has ended."))


def call_id(number: int) -> str:
    # Letters and digits only, of one length: harnesses strip other characters, and no id may hold another.
    return f"call{number:05d}"


def express(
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
class _Open:
    """A request whose reply has not ended."""

    exchange: Exchange
    run: Run
    decided: asyncio.Event = field(default_factory=asyncio.Event)
    cue: Cue | None = None
    counted: bool = False
    uncounted_cost: bool = False
    written_at: float | None = None
    """For a reply that goes out at once. Any later reading could fall after the harness has begun to wait."""

    @property
    def main(self) -> bool:
        return self.exchange.kind == "main"


class Director:
    def __init__(self, stage: Stage, max_requests: int, live: LiveModel | None = None) -> None:
        self._stage = stage
        self._max_requests = max_requests
        self._live = live
        self.outages: dict[int, str] = {}
        """By run, the live endpoint's failure if it was the last thing that the run heard from it."""
        self._open: dict[Request, _Open] = {}
        self._call_numbers = count(1)
        self._model_ahead = False
        self._run_began = 0.0
        self._cwd = stage.sandbox.dirs["workspace"]
        self._last_ended: dict[bool, float] = {}
        self._namers: dict[str | None, Cue] = {}
        self._may_fail_unseen: set[str] = set()
        self.cues: Sequence[Cue] = ()
        self.closings = 0
        """How many requests have had the closing reply."""
        self.replied_at = 0.0
        """When the last reply to a main request ended."""

    def begin_run(self, run: Run, cwd: str) -> None:
        self._stage.evidence.runs.append(run)
        self._run_began, self._cwd, self._last_ended = now(), cwd, {}

    def direct(self, model_ahead: bool, cues: Sequence[Cue] | None = None) -> None:
        """Says whether a later step may yet answer; `cues` replace the turns in play."""
        self._model_ahead = model_ahead
        self.cues = self.cues if cues is None else cues
        self._hand_over_names(cues or ())
        self._dispatch()

    def _hand_over_names(self, cues: Sequence[Cue]) -> None:
        """A fragment that is used again takes its names back, so a call never played is not read as an earlier one."""
        namers = {name: cue for cue in cues for name in cue.turn.names}
        self._namers.update(namers.items())
        for run in self._stage.evidence.runs if namers else ():
            for record in run.calls:
                record.name = None if record.name in namers else record.name

    @property
    def owed(self) -> Cue | None:
        return next((cue for cue in self.cues if cue.owed), None)

    @property
    def main_open(self) -> bool:
        return any(request.main for request in self._open.values())

    @property
    def holding(self) -> bool:
        """Whether the harness waits on requests that only a later step can answer, and on nothing else."""
        main = [request for request in self._open.values() if request.main]
        return bool(main) and not any(request.decided.is_set() for request in main)

    # What the gateway calls.

    def heard(self, traffic: Traffic) -> None:
        if runs := self._stage.evidence.runs:
            runs[-1].traffic.append(traffic)

    async def answer(self, request: Request) -> Reply | Forward:
        try:
            state = self._admit(request)
            if self._stage.pulse.failed:
                return _ENDED
            if self._live:
                return self._forward(state, self._live)
            await state.decided.wait()
            reply = state.exchange.reply = await self._compose(state)
            if not reply.chunk and reply.fault not in ("hang", "stall"):
                state.written_at = now()
            return reply
        except Exception as failure:
            self._stage.pulse.fail(failure)
            return _ENDED

    def sent(self, request: Request) -> None:
        if state := self._open.get(request):
            self._count_played(state)
            # Only a whole reply is held to this, since tokens are reported at the end.
            if state.uncounted_cost:
                self._stage.pulse.fail(Stop("error", "the endpoint reports no tokens, so --max-cost cannot be kept"))

    def closed(self, request: Request) -> None:
        if not (state := self._open.pop(request, None)):
            return
        if state.exchange.reply:
            self._count_played(state)
            self._last_ended[state.main] = state.written_at or now()
            self.replied_at = now() if state.main else self.replied_at
        elif state.cue:
            # Given up before its reply began, so the turn is still there to be played.
            state.cue.taken -= 1
        self._dispatch()

    def overrun(self, reason: str) -> None:
        self._stage.pulse.fail(Stop("fail", reason))

    def _count_played(self, state: _Open) -> None:
        if state.cue and state.exchange.reply and not state.counted:
            state.counted = True
            state.cue.played += 1
        self._stage.pulse.beat()

    def _admit(self, request: Request) -> _Open:
        harness, runs = self._stage.harness, self._stage.evidence.runs
        if not runs:
            raise Stop("error", "a request reached the gateway before any `stimulus`")
        kind = harness.kind_of(request)
        exchange = Exchange(request, kind, harness.prompt_of(request), now() - self._run_began, self._gap(kind))
        runs[-1].exchanges.append(exchange)
        self._note_results(request)
        if request.rejection and not self._live:
            raise Stop("fail", f"the harness sent a request that the real provider rejects: {request.rejection}")
        if sum(len(run.exchanges) for run in runs) > self._max_requests:
            raise Stop("fail", f"the harness sent more than {self._max_requests} requests (`max_requests`)")
        state = self._open[request] = _Open(exchange, runs[-1])
        self._dispatch()
        return state

    def _gap(self, kind: str) -> float | None:
        main, run = kind == "main", self._stage.evidence.runs[-1]
        # A retry can overtake the hang-up before it, and must not be timed from an older reply.
        if any(state.run is run and state.main == main and state.exchange.reply for state in self._open.values()):
            return 0.0
        return now() - self._last_ended[main] if main in self._last_ended else None

    def _note_results(self, request: Request) -> None:
        results = [message.result for message in request.messages if message.result]
        for run in self._stage.evidence.runs:
            for record in run.calls:
                # Some harnesses add to an id, such as the tool's name in front.
                found = None if record.result else next((r for r in results if record.call.id in r.call_id), None)
                if found:
                    record.result = self._with_failure(found, record.call.id in self._may_fail_unseen)

    def _with_failure(self, result: ToolResult, may_fail_unseen: bool) -> ToolResult:
        if result.failed:
            return result
        # A flag that is off does not settle it: a harness may report a failed command as ordinary output.
        by_pattern = self._stage.harness.failed(result.text)
        if may_fail_unseen:
            return replace(result, failed=by_pattern or None)
        return result if by_pattern is None else replace(result, failed=by_pattern)

    def _dispatch(self) -> None:
        for state in self._open.values():
            if not state.decided.is_set():
                state.cue = take(self.cues, state.exchange.kind, lambda cue, s=state: self._accepts(cue, s.exchange))
                if state.cue or not (state.main and self._model_ahead):
                    state.decided.set()
                    self.closings += state.main and not state.cue
        self._stage.pulse.beat()

    def _accepts(self, cue: Cue, exchange: Exchange) -> bool:
        if cue.turn.when is None:
            return True
        result = self._stage.glance(cue.uses, exchange).check(Check(cue.turn.when))
        cue.refusal = None if result.outcome == "true" else result.problem or "it was false"
        return cue.refusal is None

    def _forward(self, state: _Open, live: LiveModel) -> Forward:
        if refusal := live.budget.refusal:
            raise Stop("error", refusal)
        run_number = len(self._stage.evidence.runs)
        offered = {tool.name for tool in state.exchange.request.tools}

        def done(reply: Reply, tokens: Tokens, problem: str | None) -> None:
            state.exchange.reply, state.exchange.tokens = reply, tokens
            state.run.calls.extend(CallRecord(call, None, call.name in offered) for call in reply.calls if call.id)
            cost = live.cost(tokens)
            live.budget.spent += cost or 0.0
            state.uncounted_cost = cost is None and live.budget.most is not None and not (reply.error or problem)
            if reply.error and (reply.error.status in (402, 404, 408, 429) or reply.error.status >= 500):
                problem = problem or f"it answered {reply.error.status}: {reply.error.message}"
            if state.main:
                self.outages.pop(run_number, None)
                self.outages |= {run_number: problem} if problem else {}

        return Forward(live.upstream, done)

    async def _compose(self, state: _Open) -> Reply:
        stage, request = self._stage, state.exchange.request
        if state.cue is None and not state.main:
            return self._with_ids(stage.harness.side_reply(state.exchange.kind, request))
        scripted = await stage.fill(state.cue.turn.reply, state.cue.uses, state.exchange) if state.cue else CLOSING
        if scripted.delay:
            await asyncio.sleep(scripted.delay)
        edited = [str(call.arguments["path"]) for call in scripted.calls if call.operation in ("edit", "write")]
        current = {path: await self._current_text(path) for path in edited}
        reply = express(stage.harness, scripted, request, stage.setting, self._cwd, current)
        # A side request is no turn of the harness's, so its text must not gain a finishing call.
        reply = self._with_ids(reply if state.main or scripted.calls else replace(reply, calls=()))
        offered = {(tool.namespace, tool.name) for tool in request.tools}
        for index, written in enumerate(scripted.calls):
            call = reply.calls[index] if reply.calls else Call(self._new_id(), written.operation, {**written.arguments})
            # A delayed reply may be written after its name has passed to a later turn.
            name = written.name if self._namers.get(written.name) is state.cue else None
            state.run.calls.append(CallRecord(call, name, (call.namespace, call.name) in offered))
            if stage.harness.hides_failure(written.operation):
                self._may_fail_unseen.add(call.id)
        return reply

    async def _current_text(self, path: str) -> str | None:
        located = self._stage.setting.locate(path, self._cwd)
        try:
            return (await self._stage.sandbox.read(located)).decode(errors="replace")
        except Unreadable:
            return None

    def _with_ids(self, reply: Reply) -> Reply:
        return replace(reply, calls=tuple(replace(call, id=self._new_id()) for call in reply.calls))

    def _new_id(self) -> str:
        return call_id(next(self._call_numbers))
