"""What every session has, and all that a headless one needs."""

from collections.abc import Callable
from typing import Literal, assert_never

from ...common.concurrency import now
from ...dsl.actions import Send, Stimulus
from ...harnesses.launch import Launch
from ...records.evidence import Approval, ProcessFacts, SessionEvidence
from ...sandbox import Process
from ..context.context import PlayContext
from ..context.wakeup import Stop
from ..model.calls import SentCall
from ..model.recorder import Recorder
from ..model.scripted import ScriptedModel

State = Literal["starting", "working", "waiting for the model", "asking", "idle", "exited"]
AT_REST: frozenset[State] = frozenset({"waiting for the model", "asking", "idle", "exited"})

CLOSING_GRACE = 5.0
DETACHED_GRACE = 5.0
"""Seconds to wait for the processes that an exited harness left running, counted from their last sign of life."""
POLL = 0.02


class Session:
    """A harness that ends by itself, perhaps with a pipe to its stdin."""

    poll = 5 * POLL
    """Seconds between looks at its state, to catch the changes that raise no event."""

    def __init__(
        self,
        *,
        context: PlayContext,
        recorder: Recorder,
        script: ScriptedModel,
        stimulus: Stimulus,
        launch: Launch,
        run: SessionEvidence,
        process: Process,
        earlier_pids: frozenset[int],
    ) -> None:
        self.stimulus, self.launch, self.run = stimulus, launch, run
        self.running_copy: ProcessFacts | None = None
        """A copy of the harness that was still there when bench stopped waiting for it."""
        self.told_to_stop = False
        """Whether the scenario, or bench on its behalf, did something that may have ended it."""
        self._wakeup, self._timing, self._sandbox = context.wakeup, context.harness.timing, context.sandbox
        self._recorder, self._script, self.process = recorder, script, process
        self._runs, self._earlier_pids = context.evidence.runs, earlier_pids
        self._began = now()
        self._ended: float | None = None
        self._signal_settles = 0.0
        self._call_seen_at = 0.0
        """When a process of an unanswered call was last seen."""
        self._finished = False
        self.notice()

    def notice(self) -> None:
        if self._ended is None and self.exited:
            self._ended = now()

    @property
    def exited(self) -> bool:
        """Whether the process that bench started has ended. What it left running may still be at work."""
        return self.process.exit is not None

    @property
    def ready(self) -> bool:
        """Whether it looks ready for the user's input."""
        return False

    async def question(self) -> Approval | None:
        """The question that the harness is waiting on now. It is one that `_note_question` returned.

        A session that can see questions overrides this, and sets `run.approvals` to `()` when it begins.
        """
        return None

    def _note_question(self, text: str) -> Approval:
        approval = Approval(text)
        self.run.approvals = (*(self.run.approvals or ()), approval)
        return approval

    async def state(self) -> State:
        if await self.question():
            return "asking"
        pending = self._script.calls.pending(self.run)
        if self._script.holding:
            # The held request may be a subagent's, while another call is still running.
            may_start_subagent = any(call.written.operation in ("delegate", "tool") for call in pending)
            if not may_start_subagent and not all(call.passed_over for call in pending):
                return "working"
            return "working" if await self._runs_a_command(pending) else "waiting for the model"
        if self.exited:
            return "working" if await self._works_on_detached(pending) else "exited"
        if self.ready:
            if await self._runs_a_command(pending):
                return "working"
            return "asking" if pending else "idle"
        return "working" if self.run.exchanges else "starting"

    async def _runs_a_command(self, pending: list[SentCall]) -> bool:
        """Whether a process that began after an unanswered call is alive, or may be about to start."""
        calls = [call for call in pending if call.written.operation != "delegate"]
        if not calls:
            return False
        if await self._script.calls.pids() - calls[0].before.pids:
            self._call_seen_at = now()
        return now() - max(self._call_seen_at, calls[-1].before.at) < self._timing.settle

    async def _works_on_detached(self, pending: list[SentCall]) -> bool:
        """Whether the harness has exited but left its work to another process, as one that forks does."""
        if self._finished or self._signal_settles:
            return False
        left = [process for process in await self._sandbox.processes() if process.pid not in self._earlier_pids]
        # A fork keeps its parent's command line, and a harness that starts itself again passes on its arguments.
        copies = [process for process in left if f" {process.command}".endswith(f" {self.launch.command[-1]}")]
        unfinished = pending or self._script.queue.owed or not self.run.exchanges
        quiet_for = now() - max(self._ended or now(), self._recorder.replied_at)
        if (left and self._recorder.main_open) or ((copies or (left and unfinished)) and quiet_for < DETACHED_GRACE):
            return True
        self._finished, self.running_copy = True, next(iter(copies), None)
        return False

    @property
    def _unrestricted(self) -> bool:
        return self.stimulus.mode == "unrestricted" or (self.stimulus.mode is None and not self.stimulus.resume)

    def may_ask_about(self, call: SentCall) -> bool:
        """Whether the harness may have reason to wait for the user before it runs this call."""
        if call.approved:
            return False
        stimulus = self.stimulus
        return not self._unrestricted or bool(stimulus.deny or stimulus.hooks) or call.written.operation == "tool"

    @property
    def activity(self) -> str:
        """What keeps it from being at rest, for a timeout's message."""
        if self._script.holds_a_parent:
            return "a subagent had not answered its last call, though its parent had gone on"
        if self._recorder.main_open and not self._script.holding:
            return "a reply was still open"
        if not self.run.exchanges:
            return "the harness was still running and had sent no request"
        if unanswered := [record.call.name for record in self.run.calls if not record.result]:
            return f"the harness was still running and had sent no result for `{unanswered[-1]}`"
        return "a reply was still open" if self._recorder.main_open else "the harness was still running"

    async def begin(self) -> None:
        if self.launch.stdin is not None:
            await self._write(self.launch.stdin)
        if self.launch.stdin is not None and not self.stimulus.stdin_open:
            await self.process.close_stdin()

    async def rest(self) -> None:
        # After a signal, wait for it to take effect. Until then the session would still look at rest.
        await self._wakeup.until(lambda: self.exited, self._signal_settles - now())
        await self._rest_or(lambda: False)

    async def _rest_or(self, condition: Callable[[], bool]) -> None:
        while not condition() and await self.state() not in AT_REST:
            await self._wakeup.next(self.poll)
        self._wakeup.raise_failure()

    async def await_turn(self, send: Send) -> None:
        """Waits until it is time for this input."""
        if send.kind == "text":
            # A program that reads a pipe shows no sign of being idle, so only a turn in progress is waited for.
            await self._rest_or(lambda: not self._mid_turn)

    @property
    def _mid_turn(self) -> bool:
        return self._recorder.main_open or any(not record.result for record in self.run.calls)

    async def send(self, send: Send) -> None:
        self.told_to_stop |= send.kind in ("signal", "interrupt", "keys", "close")
        if send.kind in ("signal", "interrupt", "keys"):
            for call in self._script.calls.pending(self.run):
                call.cut_short = True
        elif send.kind in ("text", "call") or (send.kind == "close" and self.launch.io != "once"):
            self._leave_calls_behind()
        if send.kind == "signal":
            self._require_running("the signal")
            await self.process.signal(send.text)
            self._signal_settles = now() + self._timing.settle
        elif send.kind == "approve":
            await self._approve(send)
        else:
            await self.process.reset_peak_memory()
            await self._deliver(send)

    async def _approve(self, send: Send) -> None:
        """Answers the open question, or fails the play if there is none."""
        question = await self.question()
        if question is None:
            raise Stop("fail", f"there was no question to answer with `{send.text}`: {self.why_not_asking}")
        calls = self._script.calls.pending(self.run)
        for call in calls:
            call.awaited_approval |= send.text == "reject"  # Some harnesses then end the turn, and send no result.
            call.approved = send.text != "reject" and len(calls) == 1
        await self.process.reset_peak_memory()
        await self._deliver(send)
        question.answer = send.text
        self._call_seen_at = now()

    @property
    def why_not_asking(self) -> str:
        """What the harness did in place of asking, for a failure's message."""
        if self.exited:
            return f"the harness had exited with {self.process.exit}"
        if not self.run.calls:
            return "the model had made no call"
        if self._unrestricted and not self.stimulus.hooks:
            return "this run may do anything unasked; give its `stimulus` `mode: ask`"
        last = self.run.calls[-1]
        if last.result:
            return f"the harness had already sent the model its result for `{last.call.name}`"
        return f"the harness was at rest, with no question and no result for `{last.call.name}`"

    def _leave_calls_behind(self) -> None:
        """Stops waiting for the results of pending calls, because the user goes on."""
        for call in self._script.calls.pending(self.run):
            call.left_behind, call.awaited_approval = True, not self.exited and self.may_ask_about(call)

    async def _deliver(self, send: Send) -> None:
        match send.kind:
            case "close":
                await self.process.close_stdin()
            case "text":
                await self._write(send.text if send.text.endswith("\n") else send.text + "\n")
            case "approve" | "call" | "interrupt" | "keys" | "paste" | "resize" | "signal":
                raise AssertionError(f"this session takes no `send` of {send.kind}")
            case _:
                assert_never(send.kind)

    async def end(self) -> None:
        """Waits for rest, then closes a session that is still open, by force if it will not go."""
        if self.stimulus.stdin_open:
            await self.process.close_stdin()  # A program that reads a pipe does not rest until it is closed.
        await self.rest()
        self._leave_calls_behind()
        if not self.exited:
            self.told_to_stop = True
            await self._leave()
        if not await self._wakeup.until(lambda: self.exited, CLOSING_GRACE):
            await self.process.signal("KILL")
            await self._wakeup.until(lambda: self.exited)

    async def _leave(self) -> None:
        await self.process.close_stdin()

    async def refresh(self) -> None:
        # Read the exit code first. If there is one, the output fetched after it is complete.
        self.run.exit = self.process.exit
        self.run.duration = (self._ended or now()) - self._began
        streams = await self.process.streams()
        self.run.stdout, self.run.stderr, self.run.output = streams.stdout, streams.stderr, streams.output
        self.run.peak_memory = streams.peak_memory
        self.run.asking = await self.question() is not None

    async def _write(self, text: str) -> None:
        await self.process.write(text.encode(errors="replace"))

    def _require_running(self, what: str) -> None:
        if self.exited:
            raise Stop("fail", f"the harness had exited with {self.process.exit} before {what} could be sent")
