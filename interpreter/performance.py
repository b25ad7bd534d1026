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
from ..sandbox import Backend, GuestLost, Sandbox, SandboxError, SandboxLost, Spec
from .baseline import SEEDABLE, Baseline
from .collecting import KeptFiles, kept_files, named_values, run_record
from .live import LiveModel as Endpoint
from .model.live import LiveModel
from .model.recorder import Recorder
from .model.scripted import ScriptedModel
from .play.crowding import crowding
from .play.decide import Decision, PlayRecord, decide
from .play.doubts import still_at_work, untried_call
from .preview import Take
from .pulse import Stop, now
from .receipt import ModuleRecord, Play
from .scoring import score
from .seeding import Seeder, require_program
from .stage import Stage
from .timeline import Timeline, step_kind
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
    live: Endpoint | None = None
    private_root: bool = False


def blame(failure: Exception, started: bool) -> Decision:
    """The verdict that a failure earns. `started` says whether the harness has run."""
    match failure:
        case Stop():
            return Decision(failure.verdict, failure.reason, failure.span)
        case Unsupported() | Untellable():
            return Decision("skipped", str(failure))
        case SandboxLost() if started:
            return Decision("fail", f"the harness broke its sandbox: {failure}")
        case SandboxLost() | SandboxError() | HarnessError():
            return Decision("error", str(failure))
        case Unreadable():
            return Decision("fail" if started else "error", str(failure))
        case LoadError():
            first = failure.diagnostics[0]
            return Decision("error", "; ".join(filter(None, [first.message, first.mend])), first.span)
        case _:
            frame = traceback.extract_tb(failure.__traceback__)[-1]
            where = f"{Path(frame.filename).name}:{frame.lineno}"
            return Decision("error", f"bench itself broke, at {where}: {type(failure).__name__}: {failure}")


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
        self._stop: Decision | None = None
        self._doubt: Decision | None = None
        self._score: float | None = None
        self._modules: tuple[ModuleRecord, ...] = ()
        self.disturbed = False
        """Whether something other than the harness may have made it fail: a busy machine, or a guest that was lost."""
        self._began = now()

    async def run(self, turn: Awaitable[None]) -> Play:
        """The sandbox is opened before its `turn` comes."""
        try:
            async with AsyncExitStack() as stack:
                await self._set_up(stack, turn)
                await self._play_steps()
                play = await self._finish()
        except Exception as failure:
            self.disturbed |= isinstance(failure, GuestLost)
            stop = blame(failure, started=False)
            play = Play(self._take.label, stop.verdict, stop.reason, stop.span or self._conditions.scenario.span)
        play.duration = now() - self._began
        return play

    async def _set_up(self, stack: AsyncExitStack, turn: Awaitable[None]) -> None:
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
        self._stage, self._recorder = stage, Recorder(harness, evidence)
        self._script = ScriptedModel(stage, self._recorder, scenario.max_requests or MAX_REQUESTS)
        self._live = live and LiveModel(stage, self._recorder, scenario.max_requests or LIVE_MAX_REQUESTS, live)
        gateway = Gateway(self._live or self._script, stage.pulse.fail)
        stack.push_async_callback(gateway.close)
        stage.setting = replace(setting, gateway_url=await _serve(sandbox, gateway))
        if self._conditions.private_root:
            await baseline.adopt_difference({})
        seeder = Seeder(stage, http, max(self._limit, TIMEOUT))
        self._timeline = Timeline(
            stage=stage,
            recorder=self._recorder,
            script=self._script,
            seeder=seeder,
            began=self._began,
            to_the_end=self._take.is_twin,
        )
        sandbox.on_change = self._timeline.notice

    async def _play_steps(self) -> None:
        """Plays and scores, and notes what stopped that or casts doubt on it."""
        stage, timeline, last = self._stage, self._timeline, self._take.steps[-1]
        try:
            for need in self._conditions.scenario.needs:
                if need.startswith("program-"):
                    await require_program(stage, need.removeprefix("program-"))
            try:
                await timeline.play(self._take.steps, self._limit)
                await self._look_for_doubts()
            except (Stop, SandboxLost) as failure:
                self._stop = self._blame(failure)
            await self._excuse()
            if isinstance(last, ScoreStep) and self._is_scored():
                self._score = 0.0  # This stands if the harness's doing leaves nothing to judge.
                self._score, self._modules = await score(last, stage, self._conditions.backend, self._spec)
        except Exception as failure:
            self._stop = self._blame(failure)
            self._score = self._score if self._stop.verdict == "fail" else None

    def _is_scored(self) -> bool:
        """A run that the harness cut short is scored on what it left. One that says nothing of the harness is not."""
        if self._stop:
            return self._stop.verdict == "fail"
        return self._timeline.records[-1].kind != "assume"

    def _blame(self, failure: Exception) -> Decision:
        if isinstance(failure, GuestLost):
            self.disturbed = True
            if self._live:
                return Decision("error", f"{failure}; the harness may not be to blame, so run this attempt again")
        return blame(failure, started=bool(self._stage.evidence.runs))

    async def _look_for_doubts(self) -> None:
        stage, timeline = self._stage, self._timeline
        if timeline.ended < len(self._take.steps) or self._take.is_twin:
            return
        checks = [check for step in timeline.records for check in step.checks]
        self._doubt = still_at_work(timeline.sessions, checks)
        # A twin shows by itself that the same script can make the checks false.
        if not self._doubt and not self._conditions.scenario.twin:
            await stage.snapshot()
            calls = self._script.calls.all[: timeline.judged_calls]
            self._doubt = await untried_call(stage, self._recorder, calls, timeline.sessions, checks)

    async def _excuse(self) -> None:
        """Puts an `error` in place of a failure that the endpoint or a busy machine caused."""
        passed_limit = self._limit if self._timeline.hurried else None
        if self._live and (outage := await self._live.outage(self._stop is not None, passed_limit)):
            self._stop = Decision("error", f"the model's endpoint failed: {outage}")
        outcome, timeline = self._decide(), self._timeline
        if timeline.hurried and timeline.sessions and outcome.verdict == "fail" and not self._stage.sandbox.lost:
            crowded = await crowding(timeline.sessions[-1].process, now() - self._began - timeline.starts[-1][0])
            self.disturbed |= crowded != "none"
            if crowded == "starved":
                mend = "run it on a quieter machine, or with a longer `--timeout`"
                self._stop = Decision("error", f"other programs were using the cores ({outcome.reason}); {mend}")

    def _decide(self) -> Decision:
        timeline = self._timeline
        record = PlayRecord(
            planned=[step_kind(step) for step in self._take.steps],
            steps=timeline.records,
            ended=timeline.ended,
            unplayed_turns=sum(turn.played < turn.required for turn in timeline.turns),
            stop=self._stop,
            doubt=self._doubt,
            score=self._score,
            modules=self._modules,
            live=self._live is not None,
            twin=self._take.is_twin,
        )
        return decide(record)

    async def _finish(self) -> Play:
        """Collects what the receipt keeps, and decides."""
        stage, timeline, sandbox = self._stage, self._timeline, self._stage.sandbox
        evidence, processes, names, files = stage.evidence, (), {}, KeptFiles()
        try:
            evidence = await stage.snapshot()
            processes = tuple(await stage.world.stop())
            names = await in_thread(lambda: named_values(stage))
            files = await kept_files(stage)
            if self._keep:
                self._keep.mkdir(parents=True, exist_ok=True)
                for name in SEEDABLE:
                    with suppress(SandboxError):
                        await sandbox.export(sandbox.dirs[name], self._keep / name)
        except Unreadable:
            pass
        except (SandboxLost, SandboxError) as failure:
            if self._decide().verdict == "pass":
                self._stop, self._score = self._blame(failure), None
        decision = self._decide()
        last = timeline.records[-1].span if timeline.records else self._conditions.scenario.span
        return Play(
            label=self._take.label,
            verdict=decision.verdict,
            reason=decision.reason,
            span=None if decision.verdict == "pass" else decision.span or last,
            hurried=timeline.hurried,
            score=self._score,
            modules=self._modules,
            steps=tuple(timeline.records),
            runs=tuple(map(run_record, evidence.runs, timeline.starts)),
            fixtures=replace(evidence, runs=[]),
            processes=processes,
            files=files.records,
            files_complete=files.complete,
            listing=files.listing,
            changes=files.changes,
            names=names,
        )
