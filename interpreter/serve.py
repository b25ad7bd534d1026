"""Plays a scenario's turns to any client, with no sandbox and no checks."""

import asyncio
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..common.errors import UsageError
from ..common.paths import SEEDABLE
from ..common.replies import ApiError
from ..dsl.actions import ScriptedReply
from ..dsl.diagnostics import LoadError
from ..dsl.model import Check, ModelStep, Scenario
from ..gateway.model import CHECK_PROMPT
from ..gateway.protocols import find_route
from ..gateway.server import Gateway
from ..harnesses.harness import Harness
from ..harnesses.launch import HarnessError, LaunchContext, Unsupported
from ..harnesses.profile import Profile
from ..oracles.checks import Names, SnapshotEvaluator
from ..oracles.sandbox_view import NoSandboxView
from ..records.conversation import Reply, Request, Traffic
from ..records.evidence import Evidence, Exchange, SessionEvidence, Unreadable
from .model.recorder import Recorder
from .model.replies import CLOSING, ReplyWriter
from .model.turns import PendingTurn, TurnQueue, model_lies_ahead
from .model.usage import with_scripted_size
from .play.spec import PlaySpec


def any_client() -> Harness:
    """A stand-in harness for an unknown client. It fits calls to the tools that each request offers."""
    return Harness(
        Profile("client", {"protocol": "openai-chat", "entries": {}, "tools": "auto"}, None, ()), "", None, ()
    )


@dataclass(frozen=True, slots=True)
class Served:
    exchange: Exchange
    source: str
    """What answered it: a turn's place, or a rule."""


@dataclass(frozen=True, slots=True)
class _ModelStep:
    queue: TurnQueue
    ends_turn: bool
    """Whether the user speaks before the next one."""


class ServedModel:
    """The model behind `bench serve`. Raises UsageError if a turn needs something that only a real play has."""

    def __init__(
        self, scenario: Scenario, variant: PlaySpec, harness: Harness, show: Callable[[Served | str], None]
    ) -> None:
        self._harness, self._show = harness, show
        dirs = dict.fromkeys((*SEEDABLE, "hidden", "harness"), os.getcwd()) | {"home": str(Path.home())}
        self._launch_context = LaunchContext(dirs, "", "", True, mcp={})
        self._earlier, self._run = SessionEvidence(None, ()), SessionEvidence(None, ())
        self._evidence = Evidence(harness.name, harness.version, dirs, [self._earlier])
        self._recorder, self._writer = Recorder(harness, self._evidence), ReplyWriter(harness)
        self._recorder.begin_run(self._run)
        self._names = Names(*variant.vars)
        self._steps = list(self._read_steps(variant))
        if not self._steps:
            raise UsageError(f"{scenario.id} has no `model` step, so there is nothing to play")
        self._replies: dict[int, ScriptedReply] = {}
        self.gateway = Gateway(self, tolerate=(*scenario.tolerate, *harness.tolerate))

    def _read_steps(self, variant: PlaySpec) -> Iterator[_ModelStep]:
        for index, step in enumerate(variant.steps):
            if isinstance(step, ModelStep):
                data = self._names.at(self._evidence, NoSandboxView(), step.uses).data
                try:
                    rules = {id(turn): turn.rules.fill(data) for turn in step.all_turns}
                except Unreadable as problem:
                    raise UsageError(f"{step.span}: this step cannot be played without a run: {problem}") from None
                turns = [PendingTurn.of(turn, rules, step.uses) for turn in step.turns]
                yield _ModelStep(TurnQueue(turns), not model_lies_ahead(variant.steps[index + 1 :]))

    def heard(self, traffic: Traffic) -> None:
        self.gateway.forget_traffic()
        if traffic.method != "POST":
            self._show(f"{traffic.method} {traffic.url.partition('?')[0]}")
        elif find_route(traffic).action == "unknown":
            self._show(f"POST {traffic.url.partition('?')[0]}: no such route, so 404; check the client's base URL")

    async def answer(self, request: Request) -> Reply:
        # Only the latest request and the main one before it are kept, since a server may run for days.
        if main := [each for each in self._run.exchanges if each.kind == "main"]:
            self._earlier.exchanges = main
        self._run.exchanges.clear()
        exchange = self._recorder.add_request(request)
        if request.rejection:
            self._show(Served(exchange, f"the provider's rule {request.broken_rule}"))
            return Reply()  # The gateway sends the provider's error instead.
        try:
            reply, source = await self._reply(exchange)
            exchange.reply = with_scripted_size(reply, exchange, [self._earlier])
        except (Unreadable, Unsupported, HarnessError, LoadError) as problem:
            source = f"the turn cannot be played: {problem}"
            exchange.reply = Reply(error=ApiError(400, f"bench serve: {source}"))
        self._show(Served(exchange, source))
        return exchange.reply

    async def _reply(self, exchange: Exchange) -> tuple[Reply, str]:
        request = exchange.request
        if exchange.prompt == CHECK_PROMPT and len(request.messages) == 1:
            return Reply(say="Ready."), "bench's check of the endpoint, which uses no turn"
        subagent = self._recorder.subagents.script_for(request)
        turn = self._choose(exchange, subagent and subagent.queue)
        if turn is None and exchange.kind != "main":
            return self._harness.side_reply(exchange.kind, request), f"the profile's reply to a {exchange.kind} request"
        try:
            scripted = self._filled(turn, exchange) if turn else CLOSING
            if scripted.delay:
                await asyncio.sleep(scripted.delay)
        except asyncio.CancelledError:
            if turn:
                turn.give_back()
            raise
        if turn:
            turn.played += 1
        self._harness.protocol = request.protocol
        reply, records = self._writer.write(
            scripted,
            exchange,
            self._launch_context,
            self._launch_context.dirs["workspace"],
            {},
            subagent and subagent.task,
        )
        if turn:
            self._recorder.note_subagents(request, turn, scripted.calls, records)
        # Only calls with names are kept, since only their results can be read by later turns.
        for written, record in zip(scripted.calls, records, strict=True):
            if record.name:
                self._run.calls = [earlier for earlier in self._run.calls if earlier.name != record.name]
                self._recorder.add_call(self._run, record, written.operation)
        return reply, str(turn.turn.span) if turn else "the closing reply"

    def _evaluator(self, turn: PendingTurn, exchange: Exchange) -> SnapshotEvaluator:
        return self._names.at(self._evidence, NoSandboxView(), turn.uses, exchange)

    def _filled(self, turn: PendingTurn, exchange: Exchange) -> ScriptedReply:
        if turn.turn.reply.expressions or id(turn.turn) not in self._replies:
            self._replies[id(turn.turn)] = turn.turn.reply.fill(self._evaluator(turn, exchange).data)
        return self._replies[id(turn.turn)]

    def _choose(self, exchange: Exchange, subagents_turns: TurnQueue | None) -> PendingTurn | None:
        def accepts(turn: PendingTurn) -> bool:
            return (
                turn.turn.when is None or self._evaluator(turn, exchange).check(Check(turn.turn.when)).outcome == "true"
            )

        if subagents_turns:
            return subagents_turns.match(exchange.kind, accepts)
        speaker = next((m.role for m in reversed(exchange.request.messages) if m.role != "system"), None)
        # Move on once a step's turns are taken. But if the user speaks next, stay on it while tool results come back.
        while len(self._steps) > 1 and self._steps[0].queue.all_taken:
            if exchange.kind != "main" or (self._steps[0].ends_turn and speaker == "tool"):
                break
            self._steps.pop(0)
        return self._steps[0].queue.match(exchange.kind, accepts)

    def sent(self, request: Request) -> None:
        """Nothing waits for it here."""

    def closed(self, request: Request) -> None:
        self._recorder.close(request)

    def overrun(self, reason: str) -> None:
        self._show(reason)


async def serve(model: ServedModel, port: int, ready: Callable[[str], None]) -> None:
    """Serves the model on loopback until cancelled."""
    try:
        server = await asyncio.get_running_loop().create_server(model.gateway.connection, "127.0.0.1", port)
    except OSError as error:
        raise UsageError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}; try --port 0") from None
    try:
        ready(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        await asyncio.Event().wait()
    finally:
        server.close()
        await model.gateway.close()
