"""Runs a scenario's steps once, in a fresh sandbox, and records what happened."""

import shutil
from collections.abc import Awaitable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...common.concurrency import in_thread, now, usable_cores
from ...common.paths import SEEDABLE
from ...dsl.model import ScoreStep
from ...dsl.rules.outline import checks_of
from ...gateway.fixtures.http import HttpFixture
from ...gateway.server import Gateway
from ...harnesses.launch import LaunchContext, Unsupported
from ...oracles.checks import Names
from ...records.evidence import Evidence, Unreadable
from ...records.receipt import ModuleRecord, Play
from ...records.run_folder import file_name
from ...sandbox import GuestLost, Sandbox, SandboxError, SandboxLost, Spec
from ...sandbox.network import Authorities
from ..context.context import PlayContext
from ..context.seeded import SeededFiles
from ..context.wakeup import Stop
from ..model.live import LiveModel
from ..model.recorder import Recorder
from ..model.scripted import ScriptedModel
from .blame import blame
from .clock import Clock
from .collecting import KeptFiles, kept_files, named_values, run_record
from .crashes import unnoticed_crash
from .crowding import crowding
from .decide import Decision, PlayRecord, decide
from .doubts import still_at_work, unlisted_host, untried_call
from .rejections import expects_rejections, rejection_failure
from .scoring import score
from .seeding import Seeder, require_program
from .slots import Slot
from .spec import JobSpec, PlaySpec
from .steps import StepRunner, step_kind
from .waiting import watching_for_waits

TIMEOUT, LIVE_TIMEOUT = 60.0, 1800.0
MAX_REQUESTS, LIVE_MAX_REQUESTS = 100, 150


async def _serve(sandbox: Sandbox, server: Gateway | HttpFixture) -> str:
    """Makes the server reachable from the sandbox, and returns its URL there."""
    return f"http://127.0.0.1:{await sandbox.listen(server.connection)}"


async def run_play(job: JobSpec, spec: PlaySpec) -> Play:
    """Runs one play. If a scripted play may have failed through no fault of the harness, runs it once more, alone."""
    first = _PlayRunner(job, spec)
    play = await first.run(alone=False)
    # With more sandboxes than cores, bench's own other plays may have made it run out of time.
    crowded = play.hurried and job.slots.count > usable_cores()
    if (first.disturbed or crowded) and play.verdict != "pass" and not job.live:
        return await _PlayRunner(job, spec).run(alone=True)
    return play


class _PlayRunner:
    def __init__(self, job: JobSpec, spec: PlaySpec) -> None:
        self._job, self._spec = job, spec
        self._sandbox_spec = Spec(job.harness.root, spec.private_root, job.harness.mounts, job.scenario.pack.limits)
        given = job.timeout or job.scenario.timeout
        self._clock = Clock(given or (LIVE_TIMEOUT if job.live else TIMEOUT), is_default=not given)
        self._stop: Decision | None = None
        self._doubt: Decision | None = None
        self._score: float | None = None
        self._modules: tuple[ModuleRecord, ...] = ()
        self.disturbed = False
        """Whether something other than the harness may have made it fail: a busy machine, or a lost sandbox."""
        self._began = now()

    async def run(self, alone: bool) -> Play:
        try:
            async with self._job.slots.queue(alone) as slot, AsyncExitStack() as stack:
                self._began = now()
                await self._set_up(stack, slot)
                async with watching_for_waits(self._job.slots, await slot, self._steps.sessions):
                    await self._play_steps()
                play = await self._finish()
        except Exception as failure:
            self.disturbed |= isinstance(failure, GuestLost)
            stop = blame(failure, started=False)
            play = Play(self._spec.label, stop.verdict, stop.reason, stop.span or self._job.scenario.span)
        play.duration = now() - self._began
        return play

    def _authorities(self) -> Authorities | None:
        """None for a play with no network, which then does not load the library for certificates."""
        if not (self._spec.network or self._job.harness.needs_network):
            return None
        if self._job.backend.name == "none":
            raise Unsupported("with `--sandbox none`, bench cannot stand in for the network")
        from ..context.network import authorities

        return authorities()

    async def _set_up(self, stack: AsyncExitStack, slot: Awaitable[Slot]) -> None:
        """Opens the sandbox while other plays still run, and then waits for its own slot."""
        scenario, harness, backend = self._job.scenario, self._job.harness, self._job.backend
        authorities = self._authorities()
        sandbox = await stack.enter_async_context(backend.open(replace(self._sandbox_spec, network=authorities)))
        ready = now()
        await slot
        self._began += now() - ready
        http = HttpFixture()
        stack.push_async_callback(http.close)
        evidence = Evidence(
            harness_name=harness.name,
            harness_version=harness.version,
            dirs=sandbox.dirs,
            runs=[],
            http_url=None,
            http_requests=http.requests,
            mcp_calls=sandbox.mcp_calls,
            hook_calls=sandbox.hook_calls,
            mcp_requests=sandbox.mcp_requests,
        )
        evidence.http_url = await _serve(sandbox, http)
        launch_context = LaunchContext(sandbox.dirs, "", backend.path, backend.allows_nesting, mcp={})
        seeded_files = SeededFiles(sandbox, self._spec.private_root)
        names = Names(*self._spec.vars, checks=(check for step in self._spec.steps for check in checks_of(step)))
        context = PlayContext(harness, sandbox, launch_context, names, evidence=evidence, seeded_files=seeded_files)
        live = self._job.live
        self._context, self._recorder = context, Recorder(harness, evidence, partial(self._job.trace, self._spec.name))
        self._script = ScriptedModel(context, self._recorder, scenario.max_requests or MAX_REQUESTS)
        self._live = live and LiveModel(context, self._recorder, scenario.max_requests or LIVE_MAX_REQUESTS, live)
        tolerate = (*scenario.tolerate, *harness.tolerate)
        gateway = Gateway(self._live or self._script, context.wakeup.fail, tolerate=tolerate, live=live is not None)
        stack.push_async_callback(gateway.close)
        context.launch_context = replace(launch_context, gateway_url=await _serve(sandbox, gateway))
        if authorities:
            from ..context.network import PlayNetwork

            network = PlayNetwork(sandbox, gateway, harness.hosts, evidence, context.wakeup)
            context.network = await stack.enter_async_context(network)
            context.refreshers.append(network.refresh)
            context.launch_context = replace(context.launch_context, has_network=True)
        if self._spec.private_root:
            await seeded_files.adopt_difference({})
        seeder = Seeder(context, http, max(self._clock.limit, TIMEOUT))
        stack.push_async_callback(seeder.mcp.close)
        self._steps = StepRunner(
            context=context,
            recorder=self._recorder,
            script=self._script,
            seeder=seeder,
            clock=self._clock,
            began=self._began,
            to_the_end=self._spec.is_twin,
        )
        sandbox.on_change = self._steps.notice

    async def _play_steps(self) -> None:
        """Plays the steps and scores the result. Notes what stopped the play, or why its checks may prove nothing."""
        context, steps, last = self._context, self._steps, self._spec.steps[-1]
        try:
            for need in self._job.scenario.needs:
                if need.startswith("program-"):
                    await require_program(context, need.removeprefix("program-"))
            try:
                await steps.play(self._spec.steps)
                await self._look_for_doubts()
            except (Stop, SandboxLost) as failure:
                self._stop = self._blame(failure)
            await self._rule_out_other_causes()
            if isinstance(last, ScoreStep) and self._is_scored():
                self._score = 0.0  # The score stays 0 if the harness left nothing that can be judged.
                self._score, self._modules = await score(last, context, self._job.backend, self._sandbox_spec)
        except Exception as failure:
            self._stop = self._blame(failure)
            self._score = self._score if self._stop.verdict == "fail" else None

    def _is_scored(self) -> bool:
        """Whether to score the play.

        It is scored if the harness cut it short, but not after an error or a false `assume`.
        """
        if self._stop:
            return self._stop.verdict == "fail"
        return self._steps.records[-1].kind != "assume"

    def _blame(self, failure: Exception) -> Decision:
        if isinstance(failure, GuestLost):
            self.disturbed = True
            if self._live:
                return Decision("error", f"{failure}; the harness may not be to blame, so run this attempt again")
        return blame(failure, started=bool(self._context.evidence.runs))

    async def _look_for_doubts(self) -> None:
        context, steps = self._context, self._steps
        if steps.ended < len(self._spec.steps) or self._spec.is_twin:
            return
        checks = [check for step in steps.records for check in step.checks]
        self._doubt = still_at_work(steps.sessions, checks) or unlisted_host(context, checks)
        await context.snapshot()
        if not self._doubt and not expects_rejections(checks):
            self._doubt = steps.rejection_doubt
        # With a twin there is no need to look for untried calls: it shows that the script can make the checks false.
        if not self._doubt and not self._job.scenario.twin:
            calls = self._script.calls.all[: steps.judged_calls]
            self._doubt = await untried_call(context, self._recorder, calls, steps.sessions, checks)
        if not self._doubt and not self._live:
            self._doubt = unnoticed_crash(self._job.scenario, steps.sessions)

    async def _rule_out_other_causes(self) -> None:
        """Puts an `error` in place of a failure that the endpoint, a refused certificate or a busy machine caused."""
        passed_limit = self._clock.limit if self._steps.hurried else None
        if self._live and (outage := await self._live.outage(self._stop is not None, passed_limit)):
            self._stop = Decision("error", f"the model's endpoint failed: {outage}")
        outcome, steps = self._decide(), self._steps
        network = self._context.network
        if network and outcome.verdict in ("fail", "inconclusive") and (refusal := network.refusal(outcome.reason)):
            self._stop = Decision(refusal.verdict, refusal.reason, outcome.span)
        elif steps.hurried and steps.sessions and outcome.verdict == "fail" and not self._context.sandbox.lost:
            crowded = await crowding(steps.sessions[-1].process, now() - self._began - steps.starts[-1][0])
            self.disturbed |= crowded != "none"
            if crowded == "starved":
                mend = "run it on a quieter machine, or with a longer `--timeout`"
                self._stop = Decision("error", f"other programs were using the cores ({outcome.reason}); {mend}")

    def _decide(self) -> Decision:
        steps = self._steps
        record = PlayRecord(
            planned=[step_kind(step) for step in self._spec.steps],
            steps=steps.records,
            ended=steps.ended,
            unplayed_turns=sum(turn.owed is not None for turn in steps.turns),
            stop=self._stop,
            rejection=rejection_failure(self._context.evidence.runs),
            doubt=self._doubt,
            score=self._score,
            modules=self._modules,
            live=self._live is not None,
            twin=self._spec.is_twin,
        )
        return decide(record)

    async def _finish(self) -> Play:
        """Collects what the receipt keeps, and decides the verdict."""
        context, steps = self._context, self._steps
        evidence, processes, names, files, kept = context.evidence, (), {}, KeptFiles(), None
        try:
            evidence = await context.snapshot()
            processes = tuple(await context.sandbox_view.stop())
            names = await in_thread(lambda: named_values(context))
            files = await kept_files(context)
            kept = self._job.keep and await self._keep_folders(*self._job.keep)
        except Unreadable:
            pass
        except (SandboxLost, SandboxError) as failure:
            if self._decide().verdict == "pass":
                self._stop, self._score = self._blame(failure), None
        decision = self._decide()
        last = steps.records[-1].span if steps.records else self._job.scenario.span
        return Play(
            label=self._spec.label,
            verdict=decision.verdict,
            reason=decision.reason,
            span=None if decision.verdict == "pass" else decision.span or last,
            hurried=steps.hurried,
            score=self._score,
            modules=self._modules,
            steps=tuple(steps.records),
            runs=tuple(map(run_record, evidence.runs, steps.starts)),
            fixtures=replace(evidence, runs=[]),
            processes=processes,
            files=files.records,
            files_complete=files.complete,
            listing=files.listing,
            changes=files.changes,
            names=names,
            kept=kept,
        )

    async def _keep_folders(self, run_folder: Path, place: Path) -> str:
        """Copies the sandbox's folders into the run folder, and says where."""
        place /= file_name(self._spec.label or "run") + ("+twin" if self._spec.is_twin else "")
        sandbox, folder = self._context.sandbox, run_folder / place
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for name in SEEDABLE:
            with suppress(SandboxError):
                await sandbox.export(sandbox.dirs[name], folder / name)
        return place.as_posix()
