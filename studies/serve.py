"""Plays a scenario's turns to any client, with no sandbox and no checks."""

import asyncio
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..dsl.actions import ApiError, ScriptedReply
from ..dsl.diagnostics import LoadError
from ..dsl.frozen import frozen
from ..dsl.model import Check, ModelStep, Scenario
from ..gateway import CHECK_PROMPT, Gateway
from ..gateway.protocols import find_route
from ..harnesses.harness import Harness
from ..harnesses.launch import HarnessError, Setting, Unsupported
from ..harnesses.profile import Profile
from ..interpreter.baseline import SEEDABLE
from ..interpreter.errors import UsageError
from ..interpreter.model.scripted import CLOSING, call_id, translate
from ..interpreter.model.turns import PendingTurn, TurnQueue, model_lies_ahead
from ..interpreter.preview import Take
from ..interpreter.pulse import now
from ..interpreter.world import NoWorld
from ..oracles.checks import Moment, Names
from ..oracles.conversation import Reply, Request, Traffic
from ..oracles.evidence import CallRecord, Evidence, Exchange, Run, Unreadable


def any_client() -> Harness:
    """Calls are fitted to the tools that each request offers."""
    return Harness(
        Profile("client", {"protocol": "openai-chat", "entries": {}, "tools": "auto"}, None, ()), "", None, ()
    )


@frozen
class Served:
    exchange: Exchange
    source: str
    """What answered it: a turn's place, or a rule."""


@frozen
class _Act:
    """A `model` step."""

    queue: TurnQueue
    ends_turn: bool
    """Whether the user speaks before the next one."""


class Player:
    """The gateway's model. Raises UsageError if a turn needs something that only a run has."""

    def __init__(
        self, scenario: Scenario, variant: Take, harness: Harness, show: Callable[[Served | str], None]
    ) -> None:
        self._harness, self._show = harness, show
        dirs = dict.fromkeys((*SEEDABLE, "hidden", "harness"), os.getcwd()) | {"home": str(Path.home())}
        self._setting = Setting(dirs, "", "", True, {})
        self._run = Run(None, ())
        self._evidence = Evidence(harness.name, harness.version, dirs, [self._run])
        self._names = Names(*variant.vars)
        self._acts = list(self._read_acts(variant))
        if not self._acts:
            raise UsageError(f"{scenario.id} has no `model` step, so there is nothing to play")
        self._replies: dict[PendingTurn, ScriptedReply] = {}
        self._numbers = count(1)
        self._began = now()
        self.gateway = Gateway(self)

    def _read_acts(self, variant: Take) -> Iterator[_Act]:
        for index, step in enumerate(variant.steps):
            if isinstance(step, ModelStep):
                data = self._names.at(self._evidence, NoWorld(), step.uses).data
                try:
                    cues = [PendingTurn(turn, turn.rules.fill(data), step.uses) for turn in step.turns]
                except Unreadable as problem:
                    raise UsageError(f"{step.span}: this step cannot be played without a run: {problem}") from None
                yield _Act(TurnQueue(cues), not model_lies_ahead(variant.steps[index + 1 :]))

    def heard(self, traffic: Traffic) -> None:
        self.gateway.forget_traffic()
        if traffic.method != "POST":
            self._show(f"{traffic.method} {traffic.url.partition('?')[0]}")
        elif find_route(traffic).action == "unknown":
            self._show(f"POST {traffic.url.partition('?')[0]}: no such route, so 404; check the client's base URL")

    async def answer(self, request: Request) -> Reply:
        harness = self._harness
        exchange = Exchange(request, harness.kind_of(request), harness.prompt_of(request), now() - self._began, None)
        # Only the latest request is kept, since a server may run for days.
        self._run.exchanges = [exchange]
        self._note_results(request)
        try:
            exchange.reply, source = await self._reply(exchange)
        except (Unreadable, Unsupported, HarnessError, LoadError) as problem:
            source = f"the turn cannot be played: {problem}"
            exchange.reply = Reply(error=ApiError(400, f"bench serve: {source}"))
        self._show(Served(exchange, source))
        return exchange.reply

    def _note_results(self, request: Request) -> None:
        for record in self._run.calls:
            results = (message.result for message in request.messages)
            record.result = record.result or next((r for r in results if r and record.call.id in r.call_id), None)

    async def _reply(self, exchange: Exchange) -> tuple[Reply, str]:
        request = exchange.request
        if request.rejection:
            return Reply(error=ApiError(400, request.rejection)), "the provider's rules"
        if exchange.prompt == CHECK_PROMPT and len(request.messages) == 1:
            return Reply(say="Ready."), "bench's check of the endpoint, which uses no turn"
        cue = self._choose(exchange)
        if cue is None and exchange.kind != "main":
            return self._harness.side_reply(exchange.kind, request), f"the profile's reply to a {exchange.kind} request"
        scripted = CLOSING
        if cue:
            scripted = self._filled(cue, exchange)
            cue.played += 1
        if scripted.delay:
            await asyncio.sleep(scripted.delay)
        self._harness.protocol = request.protocol
        reply = translate(self._harness, scripted, request, self._setting, self._setting.dirs["workspace"], {})
        source = str(cue.turn.span) if cue else "the closing reply"
        return self._with_ids(reply, scripted) if reply.calls else reply, source

    def _moment(self, cue: PendingTurn, exchange: Exchange) -> Moment:
        return self._names.at(self._evidence, NoWorld(), cue.uses, exchange)

    def _filled(self, cue: PendingTurn, exchange: Exchange) -> ScriptedReply:
        if cue.turn.reply.expressions or cue not in self._replies:
            self._replies[cue] = cue.turn.reply.fill(self._moment(cue, exchange).data)
        return self._replies[cue]

    def _with_ids(self, reply: Reply, scripted: ScriptedReply) -> Reply:
        """Also keeps the calls that have names, so that later turns can read their results."""
        calls = tuple(replace(call, id=call_id(next(self._numbers))) for call in reply.calls)
        named = [CallRecord(call, own.name, True) for call, own in zip(calls, scripted.calls, strict=False) if own.name]
        self._run.calls = [
            record for record in self._run.calls if all(record.name != new.name for new in named)
        ] + named
        return replace(reply, calls=calls)

    def _choose(self, exchange: Exchange) -> PendingTurn | None:
        def accepts(cue: PendingTurn) -> bool:
            return cue.turn.when is None or self._moment(cue, exchange).check(Check(cue.turn.when)).outcome == "true"

        speaker = next((m.role for m in reversed(exchange.request.messages) if m.role != "system"), None)
        # A step that the user's next words follow lasts as long as results come back.
        while len(self._acts) > 1 and not self._acts[0].queue.owed:
            if exchange.kind != "main" or (self._acts[0].ends_turn and speaker == "tool"):
                break
            self._acts.pop(0)
        return self._acts[0].queue.match(exchange.kind, accepts)

    def sent(self, request: Request) -> None:
        """Nothing waits for it here."""

    def closed(self, request: Request) -> None:
        """Nothing waits for it here."""

    def overrun(self, reason: str) -> None:
        self._show(reason)


async def serve(player: Player, port: int, ready: Callable[[str], None]) -> None:
    """On loopback, until cancelled."""
    try:
        server = await asyncio.get_running_loop().create_server(player.gateway.connection, "127.0.0.1", port)
    except OSError as error:
        raise UsageError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}; try --port 0") from None
    try:
        ready(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        await asyncio.Event().wait()
    finally:
        server.close()
        await player.gateway.close()
