"""One take in one sandbox, from opening it to its record. This is where every failure gets its blame."""

import traceback
from collections.abc import Awaitable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path

from ..dsl.diagnostics import LoadError
from ..dsl.frozen import frozen
from ..dsl.model import Scenario, ScoreStep
from ..gateway import Gateway, HttpFixture
from ..harnesses.harness import Harness
from ..harnesses.launch import HarnessError, Setting, Unsupported
from ..oracles.checks import Names, Untellable
from ..oracles.evidence import Evidence, Unreadable
from ..sandbox import Backend, Sandbox, SandboxError, SandboxLost, Spec
from .baseline import SEEDABLE, Baseline
from .collecting import file_records, named_values, run_record
from .director import Director
from .live import LiveModel
from .preview import Take
from .pulse import Stop, now
from .receipt import Play
from .scoring import PASS_MARK, score
from .seeding import Seeder, require_program
from .stage import Stage
from .timeline import Timeline, explain
from .world import in_thread

TIMEOUT, LIVE_TIMEOUT = 60.0, 1800.0
MAX_REQUESTS, LIVE_MAX_REQUESTS = 100, 150


@frozen
class Conditions:
    """What is the same for every take of a scenario on a harness."""

    scenario: Scenario
    harness: Harness
    backend: Backend
    timeout: float | None = None
    live: LiveModel | None = None
    private_root: bool = False


def blame(failure: Exception, started: bool) -> Stop:
    """The verdict that a failure earns. `started` says whether the harness has run."""
    match failure:
        case Stop():
            return failure
        case Unsupported() | Untellable():
            return Stop("skipped", str(failure))
        case SandboxLost() if started:
            return Stop("fail", f"the harness broke its sandbox: {failure}")
        case SandboxLost() | SandboxError() | HarnessError():
            return Stop("error", str(failure))
        case Unreadable():
            return Stop("fail" if started else "error", str(failure))
        case LoadError():
            first = failure.diagnostics[0]
            return Stop("error", "; ".join(filter(None, [first.message, first.mend])), first.span)
        case _:
            frame = traceback.extract_tb(failure.__traceback__)[-1]
            where = f"{Path(frame.filename).name}:{frame.lineno}"
            return Stop("error", f"bench itself broke, at {where}: {type(failure).__name__}: {failure}")


async def _serve(sandbox: Sandbox, server: Gateway | HttpFixture) -> str:
    """Its URL in the sandbox."""
    return f"http://127.0.0.1:{await sandbox.listen(server.connection)}"


class Performance:
    def __init__(self, conditions: Conditions, take: Take, keep: Path | None = None) -> None:
        self._conditions, self._take, self._keep = conditions, take, keep
        harness = conditions.harness
        self._spec = Spec(harness.root, conditions.private_root, harness.mounts, conditions.scenario.pack.limits)
        self._limit = (
            conditions.timeout or conditions.scenario.timeout or (LIVE_TIMEOUT if conditions.live else TIMEOUT)
        )
        self._play = Play(take.label, "pass")
        self._began = now()

    async def run(self, turn: Awaitable[None]) -> Play:
        """The sandbox is opened before its `turn` comes."""
        try:
            async with AsyncExitStack() as stack:
                stage, director, timeline = await self._set_up(stack, turn)
                try:
                    await self._perform(stage, director, timeline)
                except Exception as failure:
                    self._conclude(blame(failure, bool(stage.evidence.runs)), timeline)
                await self._collect(stage, timeline)
        except Exception as failure:
            self._conclude(blame(failure, started=False))
        self._play.duration = now() - self._began
        return self._play

    async def _set_up(self, stack: AsyncExitStack, turn: Awaitable[None]) -> tuple[Stage, Director, Timeline]:
        scenario, harness, backend = self._conditions.scenario, self._conditions.harness, self._conditions.backend
        sandbox = await stack.enter_async_context(backend.open(self._spec))
        ready = now()
        await turn
        self._began += now() - ready
        http = HttpFixture()
        stack.push_async_callback(http.close)
        evidence = Evidence(harness.name, harness.version, sandbox.dirs, [], None, http.requests, sandbox.mcp_calls)
        evidence.http_url = await _serve(sandbox, http)
        setting = Setting(sandbox.dirs, "", backend.path, backend.nests, {})
        baseline = Baseline(sandbox, self._conditions.private_root)
        stage = Stage(harness, sandbox, setting, Names(*self._take.vars), evidence, baseline)
        live = self._conditions.live
        director = Director(stage, scenario.max_requests or (LIVE_MAX_REQUESTS if live else MAX_REQUESTS), live)
        gateway = Gateway(director, stage.pulse.fail)
        stack.push_async_callback(gateway.close)
        stage.setting = replace(setting, gateway_url=await _serve(sandbox, gateway))
        if self._conditions.private_root:
            await baseline.adopt_difference({})
        seeder = Seeder(stage, http, max(self._limit, TIMEOUT))
        timeline = Timeline(stage, director, seeder, self._began, to_the_end=self._take.is_twin)
        sandbox.on_change = timeline.notice
        return stage, director, timeline

    async def _perform(self, stage: Stage, director: Director, timeline: Timeline) -> None:
        for need in self._conditions.scenario.needs:
            if need.startswith("program-"):
                await require_program(stage, need.removeprefix("program-"))
        stopped = None
        try:
            await timeline.play(self._take.steps, self._limit)
        except (Stop, SandboxLost) as failure:
            stopped = blame(failure, bool(stage.evidence.runs))
        for outage in director.outages.values():
            raise Stop("error", f"the model's endpoint failed: {outage}")
        last = self._take.steps[-1]
        if isinstance(last, ScoreStep) and (stopped is None or stopped.verdict == "fail"):
            stopped = await self._score(last, stage, stopped)
        if stopped:
            raise stopped

    async def _score(self, step: ScoreStep, stage: Stage, stopped: Stop | None) -> Stop | None:
        """A run that `stopped` early is scored on what it left."""
        play = self._play
        try:
            play.score, play.modules = await score(step, stage, self._conditions.backend, self._spec)
        except SandboxLost:
            play.score = 0.0
            raise
        missed = [module for module in play.modules if not module.held]
        if self._conditions.live and play.score >= PASS_MARK:
            play.reason = stopped and stopped.reason
            return None
        if stopped or not missed:
            return stopped
        check = next(check for check in missed[0].checks if check.outcome != "true")
        part = "gate" if missed[0].gate else "module"
        return Stop("fail", f"scored {play.score:g}: in {part} {missed[0].name}, {explain(check)}", check.span)

    def _conclude(self, stop: Stop, timeline: Timeline | None = None) -> None:
        """The first verdict stands."""
        play = self._play
        if play.verdict == "pass":
            step = timeline.records[-1].span if timeline and timeline.records else self._conditions.scenario.span
            play.verdict, play.reason, play.span = stop.verdict, stop.reason, stop.span or step

    async def _collect(self, stage: Stage, timeline: Timeline) -> None:
        play, sandbox = self._play, stage.sandbox
        play.steps, play.hurried = tuple(timeline.records), timeline.hurried
        evidence = stage.evidence
        try:
            evidence = await stage.snapshot()
            play.processes = tuple(await sandbox.processes())
            await sandbox.stop_all()
            play.names = await in_thread(lambda: named_values(stage))
            play.files, play.files_complete = await file_records(stage)
            if self._keep:
                self._keep.mkdir(parents=True, exist_ok=True)
                for name in SEEDABLE:
                    with suppress(SandboxError):
                        await sandbox.export(sandbox.dirs[name], self._keep / name)
        except SandboxLost as failure:
            self._conclude(blame(failure, bool(evidence.runs)), timeline)
            play.files_complete = False
        except Unreadable:
            play.files_complete = False
        finally:
            play.runs = tuple(map(run_record, evidence.runs, timeline.starts))
            play.fixtures = replace(evidence, runs=[])
