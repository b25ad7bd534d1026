"""Plays steps in lock-step with the harness. A check that does not hold ends the play, and so does Stop."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from ...common.concurrency import now
from ...dsl.actions import Send, Stimulus
from ...dsl.model import (
    Check,
    CheckStep,
    LetStep,
    ModelStep,
    ScoreStep,
    SeedStep,
    SendStep,
    Step,
    StimulusStep,
    WaitStep,
)
from ...oracles.checks import SnapshotEvaluator
from ...records.checks import CheckResult
from ...records.evidence import SessionEvidence
from ...records.receipt import Spoken, StepRecord
from ...sandbox import SandboxError, SandboxLost
from ..context.context import PlayContext, try_fill
from ..context.wakeup import Stop
from ..model.recorder import Recorder
from ..model.scripted import ScriptedModel
from ..model.turns import PendingTurn, TurnQueue, model_lies_ahead
from ..sessions import AT_REST, POLL, Session, require_send, session_class
from .clock import Clock
from .decide import Decision
from .rejections import held_by_rejection, unanswered_prompt
from .seeding import Seeder
from .unasked import Unasked, waits_for_a_question
from .watching import with_watched_hooks

SLOWEST_POLL = 0.2


def step_kind(step: Step) -> str:
    return step.kind if isinstance(step, CheckStep) else type(step).__name__.removesuffix("Step").lower()


class StepRunner:
    def __init__(
        self,
        *,
        context: PlayContext,
        recorder: Recorder,
        script: ScriptedModel,
        seeder: Seeder,
        clock: Clock,
        began: float,
        to_the_end: bool,
    ) -> None:
        """With `to_the_end`, as for a twin, a false check is recorded and the play goes on."""
        self._context, self._recorder, self._script, self._seeder = context, recorder, script, seeder
        self._began, self._to_the_end = began, to_the_end
        self.sessions: list[Session] = []
        self._ahead: Sequence[Step] = ()
        self._clock = clock
        self._awaited: str | None = None
        self._seeding = False
        self._closings = 0
        """The count of closing replies when turns were last played, or the user last spoke."""
        self.records: list[StepRecord] = []
        self.starts: list[tuple[float, Stimulus]] = []
        self.hurried = False
        self.ended = 0
        """How many steps have run to their end."""
        self.turns: list[PendingTurn] = []
        self.rejection_doubt: Decision | None = None
        """The first sign that a rejected request may be why the checks hold."""
        self.judged_calls = 0
        """How many scripted calls had gone out when the last `assert` or `score` was reached."""

    @property
    def _session(self) -> Session | None:
        return self.sessions[-1] if self.sessions else None

    async def play(self, steps: Sequence[Step]) -> None:
        """Plays the steps in order.

        A `score` step only waits for the harness to rest; `scoring.py` does the scoring.
        """
        try:
            async with self._clock.timeout:
                for index, step in enumerate(steps):
                    via = tuple(use.span for use in reversed(step.uses))
                    self.records.append(StepRecord(step_kind(step), step.span, via, now() - self._began))
                    self._ahead, self._awaited = steps[index + 1 :], None
                    self._script.expect_more_turns(model_lies_ahead(steps[index:]))
                    if isinstance(step, ModelStep):
                        self._closings = self._script.closings
                    try:
                        await self._play(step)
                    finally:
                        self.records[-1] = replace(self.records[-1], ended=now() - self._began)
                    self._context.wakeup.raise_failure()
                    self.ended += 1
                    record = self.records[-1]
                    if record.kind in ("assert", "score"):
                        self.judged_calls = len(self._script.calls.all)
                    failed = any(check.outcome != "true" for check in record.checks)
                    if isinstance(step, CheckStep) and failed and not self._to_the_end:
                        return
        except TimeoutError:
            self.hurried, limit = True, self._clock.limit
            if self._seeding:
                raise Stop("error", f"timed out after {limit:g} s: this `seed` had not ended") from None
            state = [self._awaited, self._session.activity if self._session and not self._session.exited else None]
            why = "; ".join(filter(None, state)) or f"this `{self.records[-1].kind}` had not ended"
            raise Stop("fail", f"timed out after {limit:g} s: {why}") from None

    def notice(self) -> None:
        """Called when something happens in the sandbox. Wakes the waiting step, or fails it if the sandbox is lost."""
        if self._session:
            self._session.notice()
        try:
            self._context.sandbox.check()
        except (SandboxLost, SandboxError) as failure:
            self._context.wakeup.fail(failure)
        self._context.wakeup.wake()

    def _note(self, detail: str = "", checks: Sequence[CheckResult] = ()) -> None:
        self.records[-1] = replace(self.records[-1], detail=detail[:200], checks=tuple(checks))

    async def _play(self, step: Step) -> None:
        if self._session and not isinstance(step, ModelStep | WaitStep | SendStep | StimulusStep):
            await self._session.rest()
        match step:
            case SeedStep():
                seed = await self._context.fill(step.seed, step.uses)
                self._note(", ".join([*(file.path for file in seed.files[:20]), *filter(None, [seed.run])]))
                self._seeding = True
                await self._seeder.seed(seed)
                self._seeding = False
            case StimulusStep():
                await self._stimulus(step)
            case ModelStep():
                await self._model(step)
            case SendStep():
                await self._send(step)
            case WaitStep():
                await self._wait(step)
            case LetStep():
                self._note(", ".join(binding.name for binding in step.bindings))
                await self._context.evaluate(lambda evaluator: [*map(evaluator.let, step.bindings)], step.uses)
            case CheckStep():
                await self._check(step)
            case ScoreStep():
                pass  # Scoring follows once the harness has ended.
            case _:
                assert_never(step)

    def _running(self, kind: str) -> Session:
        if self._session is None:
            raise Stop("error", f"`{kind}` needs a run: put a `stimulus` before it")
        return self._session

    async def _stimulus(self, step: StimulusStep) -> None:
        context = self._context
        if self._session:
            await self._session.end()
        stimulus = await context.fill(step.stimulus, step.uses)
        self._note(stimulus.prompt or f"entry {stimulus.entry}")
        conversation = sum(not earlier.resume for _, earlier in self.starts) + (not stimulus.resume)
        watched = await with_watched_hooks(context, stimulus)
        launch = context.harness.launch(watched, replace(context.launch_context, conversation=conversation))
        await self._seeder.configure(launch.files)
        if context.network or stimulus.needs_network:
            context.require_network().begin_session(stimulus.authority or "system")
        self._clock.start_session(stimulus.timeout)
        typed = stimulus.prompt if launch.io != "once" else None
        run = SessionEvidence(stimulus.name, launch.command)
        earlier_pids = await self._script.calls.pids() if self.sessions else frozenset[int]()
        self._set_turns(TurnQueue())
        self._recorder.begin_run(run)
        self._script.cwd = launch.cwd
        context.launch_context = replace(context.launch_context, asks=stimulus.mode == "ask" and launch.io != "once")
        self._closings = self._script.closings
        self.starts.append((now() - self._began, stimulus))
        piped = "pipe" if stimulus.stdin_open or launch.stdin is not None else "closed"
        io = piped if launch.io == "once" else "lines" if launch.io == "acp" else launch.io
        process = await context.sandbox.start(launch.command, launch.env, launch.cwd, io, launch.size)
        session = session_class(launch)(
            context=context,
            recorder=self._recorder,
            script=self._script,
            stimulus=stimulus,
            launch=launch,
            run=run,
            process=process,
            earlier_pids=earlier_pids,
        )
        self.sessions.append(session)
        context.refreshers.append(session.refresh)
        await session.begin()
        if typed is not None:
            await session.rest()
            await session.send(Send("text", typed))

    def _set_turns(self, queue: TurnQueue) -> None:
        self.turns.extend(queue.turns)
        self._script.set_turns(queue)
        self._script.expect_more_turns(model_lies_ahead(self._ahead))

    async def _send(self, step: SendStep) -> None:
        session = self._running("send")
        # Fill in the value only after the wait, since it may read the last answer. The wait needs only its kind.
        expected = try_fill(step.send, self._context.peek(step.uses)) or Send("text" if step.is_text else "call")
        await session.await_turn(expected)
        send = await self._context.fill(step.send, step.uses)
        self._note(send.text if send.kind == "text" else f"{send.kind} {send.text}".strip())
        require_send(send, session.stimulus, session.launch)
        closed_early = self._script.closings > self._closings and model_lies_ahead(self._ahead)
        if step.is_text and send.kind != "text" and closed_early:
            mend = f"write its kind out, as in `send: {{{send.kind}: ...}}`"
            raise Stop("error", f"this `send` was taken for text, so a request was not held for the next turn; {mend}")
        if send.kind == "text":
            self.rejection_doubt = self.rejection_doubt or unanswered_prompt(session.run)
            self._set_turns(TurnQueue())
        else:
            self._script.expect_more_turns(model_lies_ahead(self._ahead))
        if send.kind in ("text", "close"):
            self._closings = self._script.closings
            spoken = Spoken(now() - self._began, send.text if send.kind == "text" else None)
            self.records[-1] = replace(self.records[-1], sent=spoken)
        await session.send(send)

    async def _model(self, step: ModelStep) -> None:
        session = self._running("model")
        self._note("1 turn" if len(step.turns) == 1 else f"{len(step.turns)} turns")
        self._context.names.call_names.update(name for turn in step.all_turns for name in turn.names)
        rules = {id(turn): await self._context.fill(turn.rules, step.uses) for turn in step.all_turns}
        queue = TurnQueue([PendingTurn.of(turn, rules, step.uses) for turn in step.turns])
        self._set_turns(queue)
        patience = self._context.harness.timing.never_asked
        busy_at = now()
        while True:
            state = await session.state()
            if (owed := queue.owed) is None:
                return
            turn, span = queue.describe(owed), owed.turn.span
            self._awaited = f"{turn} had not been played"
            # Do not fail while a reply is still being written: it may yet count as played, even with the harness gone.
            if session.exited and state in AT_REST and owed.taken == owed.played:
                await session.refresh()
                raise Stop("fail", f"{turn} was never asked for: the harness exited with {session.run.exit}", span)
            # A subagent that is at work may yet ask. One that is not cannot be woken by holding its parent's request.
            stuck = state in ("idle", "asking") or (state == "waiting for the model" and owed not in queue.turns)
            busy_at = busy_at if stuck and (state == "asking" or not self._script.awaits_subagent()) else now()
            if now() - busy_at >= patience:
                if await session.question():
                    mend = "end this `model` step at the call, and answer with `send: {approve}`"
                    raise Stop("fail", f"{turn} was never asked for: the harness asked for permission; {mend}", span)
                self.hurried = True
                raise Stop("fail", f"{turn} was never asked for: the harness stayed idle for {patience:g} s", span)
            await self._context.wakeup.next(5 * POLL)

    async def _wait(self, step: WaitStep) -> None:
        context, until = self._context, step.until
        patience = await context.fill(step.patience, step.uses)
        limit = min((time for time in (patience.timeout, patience.at_most) if time is not None), default=None)
        if until is None:
            await context.wakeup.until(lambda: False, limit or 0)
            return
        if limit is None and self._session is None:
            limit = self._clock.limit
        self._awaited = f"`{until.text}` had not come true"
        end, pause = None if limit is None else now() + limit, POLL
        session, unasked = self._session, None
        if session and limit is None and waits_for_a_question(until, step.uses, context):
            unasked = Unasked(session, self._script)
        while True:
            if session and unasked and await unasked.seconds() > context.harness.timing.never_asked:
                raise Stop("fail", f"`{until.text}` did not come true: {session.why_not_asking}", until.span)
            expired = end is not None and now() >= end
            lifeless = (not self._session or self._session.exited) and not await context.sandbox.processes()
            result = await context.evaluate(lambda evaluator: evaluator.check(Check(until)), step.uses)
            self._note(checks=[result])
            # With nothing left alive, only a command of the scenario's own could still change the value.
            hopeless = lifeless and not context.sandbox_view.ran_commands and not self._seeder.ran_commands
            if result.outcome == "true" or expired or hopeless:
                break
            await context.wakeup.next(pause)
            pause = min(pause * 1.3, SLOWEST_POLL)
        self.hurried |= expired and result.outcome != "true"
        if result.outcome != "true" and (limit is None or limit != patience.at_most):
            why = f"within {limit:g} s" if expired and limit else "and nothing is left running that could change that"
            raise Stop("fail", f"`{until.text}` did not come true {why}", until.span)

    async def _check(self, step: CheckStep) -> None:
        def all_checks(evaluator: SnapshotEvaluator) -> list[CheckResult]:
            return [evaluator.check(check) for check in step.checks]

        results = await self._context.evaluate(all_checks, step.uses)
        self._note(checks=results)
        if step.kind == "assert" and not self.rejection_doubt:
            self.rejection_doubt = await held_by_rejection(self._context, step, results)
