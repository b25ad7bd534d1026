"""A terminal session in which bench can see and answer the harness's questions for permission."""

from ...common.concurrency import now
from ...dsl.actions import Send
from ...harnesses.launch import Dialog, Unsupported
from ...harnesses.patterns import search
from ...records.evidence import Approval
from ..context.wakeup import Stop
from .base import POLL, State
from .questions import Question, ending_of, find_question, written_by_model
from .terminal import TerminalSession


class DialogSession(TerminalSession):
    """A question opens or closes only once the screen has shown so for `timing.settle`, since a redraw can hide it."""

    _read_at = -1.0
    _found: Question | None = None
    """What the screen showed at `_read_at`."""
    _found_since = 0.0
    _open: tuple[Question, Approval] | None = None
    _look_at_input: str | None = None
    """How the question looked when it last got input other than an answer."""

    @property
    def _dialog(self) -> Dialog:
        assert self.launch.approval
        return self.launch.approval

    async def begin(self) -> None:
        self.run.approvals = ()

    def _read(self) -> Question | None:
        """The question on the screen. There is none unless the model waits for the result of a call."""
        found = self._found
        if self.exited or not self._has_open_call:
            found, self._read_at = None, -1.0
        elif self._read_at != self._screen.changed_at:
            screen, self._read_at = self._screen.text, self._screen.changed_at
            found = find_question(self._dialog, screen)
            if found and written_by_model(found, screen, (each.reply for each in self.run.exchanges if each.reply)):
                found = None
        if found != self._found:
            self._found_since = now()
        self._found = found
        return found

    @property
    def _has_open_call(self) -> bool:
        # A live model's calls are in its reply only.
        last = next((each.reply for each in reversed(self.run.exchanges) if each.kind == "main"), None)
        return bool(last and last.calls) or bool(self._script.calls.unanswered(self.run))

    @property
    def _steady(self) -> bool:
        return now() - self._found_since >= self._timing.settle

    async def question(self) -> Approval | None:
        found = self._read()
        if self._open and self._open[0] != found and (self._steady or self.exited):
            self._open = None
        if found and not self._open:
            if await self._runs_a_command(self._script.calls.unanswered(self.run)):
                return None  # The text may be that command's output.
            if self._steady and self._read() == found and not self._open:
                self._open = found, self._note_question(found.text)
        return self._open and self._open[1]

    async def state(self) -> State:
        state, asked = await super().state(), self._open and self._open[0]
        if asked != self._found or (asked and (self._closing or self._may_yet_react)):
            return "working"
        if state == "asking" and self._owes_a_question and now() - self._stirred_at < self._timing.never_asked:
            return "working"  # Give a slow harness time to draw it.
        return state

    @property
    def _may_yet_react(self) -> bool:
        """Whether the last input may still close the question. A harness that shows no sign of it gets longer."""
        unmoved = self._found and self._found.look == self._look_at_input
        return now() - self._input_at < (self._timing.never_asked if unmoved else self._timing.settle)

    @property
    def _owes_a_question(self) -> bool:
        """Whether a call may be waiting for the user, though bench sees no question."""
        calls = self._script.calls.pending(self.run)
        return not self._open and any(self.may_ask_about(call) and not call.awaited_approval for call in calls)

    async def refresh(self) -> None:
        await super().refresh()
        if await super().state() == "asking" and self._owes_a_question:
            self.run.asking = None

    @property
    def activity(self) -> str:
        if self._found and not self._open:
            return "the screen showed a question, but it kept changing or a command was still running"
        return "the harness was asking for permission" if self._open else super().activity

    async def _deliver(self, send: Send) -> None:
        self._look_at_input = self._found.look if self._found and send.kind != "approve" else None
        if send.kind == "interrupt" and self._found and self._dialog.interrupt:
            send = Send("keys", keys=self._dialog.interrupt)
        await (self._answer(send.text) if send.kind == "approve" else super()._deliver(send))

    async def _answer(self, answer: str) -> None:
        assert self._open
        question, dialog = self._open[0], self._dialog
        if answer == "always" and dialog.offers_always and not search(dialog.offers_always, question.text):
            raise Unsupported("this question has no `always` among its answers")
        self._last_send = (self._screen.text, "")
        if not await self._press_until_taken(question, dialog.answers[answer], dialog.probe):
            mend = "check the keys and the `probe` under the profile's `approval`"
            raise Stop("error", f"the screen still showed the same question after the keys for `{answer}`; {mend}")

    async def _press_until_taken(self, question: Question, keys: tuple[bytes, ...], probe: tuple[bytes, ...]) -> bool:
        """Presses the keys of an answer, and says whether the question went away.

        A dialog may drop the keys that come too early. But a slow harness may also just not have read them yet, and a
        second press would then answer its next question. So they are pressed again only once the same question has
        reacted to the probe, which the harness reads after them.
        """
        calls, requests, words = self._script.calls.unanswered(self.run), self._main_requests, self._words
        pause, end = 2 * self._timing.settle, now() + self._timing.never_answered

        def taken() -> bool:
            # Another agent's request says nothing of this question, so a result is the better sign.
            if self.exited or (any(call.answered for call in calls) if calls else self._main_requests > requests):
                return True
            if self._read() != question:
                return self._steady and not self._wants_confirmation
            # The question about the next call may read the same. Then the rest of the screen tells them apart.
            return look_alike and self._steady and self._words != words

        async def reacts_to_probe() -> bool:
            before = (self._read() or question).look
            await self._press(probe)
            return await self._wakeup.until(lambda: (self._read() or question).look != before, pause, POLL)

        written = [call.written for call in calls]
        look_alike, confirmed = any(call in written[:index] for index, call in enumerate(written)), False
        await self._press(keys)
        while not await self._wakeup.until(taken, pause, POLL):
            if now() > end:
                return False
            if self._wants_confirmation and not confirmed:
                confirmed = True
                await self._press([b"\r"])
            elif probe and not look_alike and self._read() == question and await reacts_to_probe():
                await self._wakeup.until(taken, pause, POLL)
                if not taken() and self._read() == question:
                    await self._press(keys)
        self._open, self._found_since = None, now()
        return True

    @property
    def _wants_confirmation(self) -> bool:
        return bool(self._dialog.confirm and ending_of(self._dialog.confirm, self._screen.visible))

    @property
    def _words(self) -> str:
        """The screen's letters, which a clock or a spinner does not change."""
        return "".join(filter(str.isalpha, self._screen.text))

    async def _leave(self) -> None:
        """Hangs up on an open question, since the Enter after a closing line would approve it."""
        if await self.question():
            self._closing = True
            await self.process.signal("HUP")
        else:
            await super()._leave()
