"""One started run of the harness: when it is at rest, and how it is talked to. Each kind of entry has a class."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from operator import eq

from ..dsl.actions import Data, Send, Stimulus
from ..dsl.text import quoted
from ..harnesses.launch import Launch, Unsupported
from ..harnesses.patterns import search
from ..oracles.evidence import Output, Run
from ..sandbox import Process
from .director import Director
from .pulse import Stop, now
from .stage import Stage

CLOSING_GRACE = 5.0
ECHO_GRACE = 5.0
POLL = 0.02


def require_send(send: Send, stimulus: Stimulus, launch: Launch) -> None:
    """Raises Unsupported unless this kind of run takes this kind of input."""
    taken = {
        "once": ("text", "close") if stimulus.stdin_open else (),
        "terminal": ("text", "close", "keys", "paste", "resize", *(("interrupt",) if launch.interrupt else ())),
        "lines": ("text", "close", "call"),
    }[launch.io]
    if send.kind != "signal" and send.kind not in taken:
        hint = " (use `entry: terminal`, or `stdin: {open: true}`)" if launch.io == "once" else ""
        raise Unsupported(f"entry `{stimulus.entry}` takes no `send` of {send.kind}{hint}")


class Session:
    """A run that ends by itself, perhaps with a pipe to its stdin."""

    def __init__(
        self, stage: Stage, director: Director, stimulus: Stimulus, launch: Launch, run: Run, process: Process
    ) -> None:
        self.stimulus, self.launch, self.run = stimulus, launch, run
        self._pulse, self._timing = stage.pulse, stage.harness.timing
        self._director, self._process = director, process
        self._began = now()
        self._ended: float | None = None
        self._signal_settles = 0.0
        self.notice()

    def notice(self) -> None:
        if self._ended is None and self.exited:
            self._ended = now()

    @property
    def exited(self) -> bool:
        return self._process.exit is not None

    @property
    def idle(self) -> bool:
        return False

    @property
    def at_rest(self) -> bool:
        return self.exited or self._director.holding or self.idle

    @property
    def activity(self) -> str:
        """What keeps it from being at rest, for a timeout's message."""
        if self._director.main_open:
            return "a reply was still open"
        if not self.run.exchanges:
            return "the harness was still running and had sent no request"
        if unanswered := [record.call.name for record in self.run.calls if not record.result]:
            return f"the harness was still running and had sent no result for `{unanswered[-1]}`"
        return "the harness was still running"

    async def begin(self) -> None:
        if self.launch.stdin is not None:
            await self._write(self.launch.stdin)
        if self.launch.stdin is not None and not self.stimulus.stdin_open:
            await self._process.close_stdin()

    async def rest(self) -> None:
        # A session that was at rest when it was signalled still looks so until the signal has had its effect.
        await self._pulse.until(lambda: self.exited, self._signal_settles - now())
        await self._pulse.until(lambda: self.at_rest, poll=POLL if self.launch.io == "terminal" else 1.0)

    async def await_turn(self, send: Send) -> None:
        """Waits until it is time for this input."""
        if send.kind == "text":
            # A program that reads a pipe shows no sign of being idle, so only a turn in progress is waited for.
            await self._pulse.until(lambda: self.at_rest or not self._mid_turn)

    @property
    def _mid_turn(self) -> bool:
        return self._director.main_open or any(not record.result for record in self.run.calls)

    async def send(self, send: Send) -> None:
        if send.kind == "signal":
            self._require_running("the signal")
            await self._process.signal(send.text)
            self._signal_settles = now() + self._timing.settle
        else:
            await self._process.reset_peak_memory()
            await self._deliver(send)

    async def _deliver(self, send: Send) -> None:
        if send.kind == "close":
            await self._process.close_stdin()
        else:
            await self._write(send.text if send.text.endswith("\n") else send.text + "\n")

    async def end(self) -> None:
        """Waits for rest, then closes a session that is still open, by force if it will not go."""
        if self.stimulus.stdin_open:
            await self._process.close_stdin()  # A program that reads a pipe is never at rest before that.
        await self.rest()
        if not self.exited:
            await self._leave()
        if not await self._pulse.until(lambda: self.exited, CLOSING_GRACE):
            await self._process.signal("KILL")
            await self._pulse.until(lambda: self.exited)

    async def _leave(self) -> None:
        await self._process.close_stdin()

    async def refresh(self) -> None:
        # The exit is read first: the output fetched after it is then complete.
        self.run.exit = self._process.exit
        self.run.duration = (self._ended or now()) - self._began
        streams = await self._process.streams()
        self.run.stdout, self.run.stderr, self.run.output = streams.stdout, streams.stderr, streams.output
        self.run.peak_memory = streams.peak_memory

    async def _write(self, text: str) -> None:
        await self._process.write(text.encode(errors="replace"))

    def _require_running(self, what: str) -> None:
        if self.exited:
            raise Stop("fail", f"the harness had exited with {self._process.exit} before {what} could be sent")


class LinesSession(Session):
    """A driver that answers one JSON line with another."""

    _calls = 0
    _checked = 0
    _closing = False

    def notice(self) -> None:
        """A stray line would be taken for an answer, and the checks would run while the harness still works."""
        super().notice()
        answers = self._process.answers
        for index, line in enumerate(answers[self._checked :], self._checked):
            if index >= self._calls or not (_field(line, "answer") or _field(line, "error")):
                rule = 'it must write one {"answer": ...} or {"error": ...} for each call, and no other JSON'
                self._pulse.fail(Stop("error", f"the driver wrote {quoted(json.dumps(line))} to stdout; {rule}"))
        self._checked = len(answers)

    @property
    def idle(self) -> bool:
        return not self._closing and len(self._process.answers) >= self._calls

    async def begin(self) -> None:
        for call in self.launch.opening:
            await self._call({"call": call})
            await self.rest()
            if self.exited or (self.idle and _field(self._process.answers[-1], "error")):
                self._closing = True
                await self._process.close_stdin()
                return

    async def await_turn(self, send: Send) -> None:
        if send.kind != "signal":
            await self.rest()

    async def _deliver(self, send: Send) -> None:
        self._require_running("the call")
        payloads: dict[str, Data] = {"text": send.text, "call": send.call, "close": True}
        await self._call({send.kind: payloads[send.kind]})

    async def _call(self, line: Data) -> None:
        self._calls += 1
        await self._write(json.dumps(line) + "\n")

    async def _leave(self) -> None:
        await self._call({"close": True})
        await super()._leave()

    async def refresh(self) -> None:
        answers = self._process.answers[:]
        await super().refresh()
        last = _field(answers[-1], "answer") if answers and len(answers) == self._calls else []
        self.run.answered, self.run.answer = bool(last), last[0] if last else None
        # A driver that only answers with its error still has it shown in stderr.
        stderr = self.run.stderr
        errors = [str(error) for answer in answers for error in _field(answer, "error")]
        unseen = "".join(f"{error}\n" for error in errors if error not in stderr.head and error not in stderr.tail)
        self.run.stderr, self.run.output = _ending_in(stderr, unseen), _ending_in(self.run.output, unseen)


def _ending_in(output: Output, text: str) -> Output:
    return replace(output, tail=output.tail + text) if output.dropped else replace(output, head=output.head + text)


def _field(answer: Data, key: str) -> list[Data]:
    """The value under `key` as a list of one, or an empty list."""
    return [answer[key]] if isinstance(answer, dict) and key in answer else []


class TerminalSession(Session):
    """A program on a pty, whose idleness is read from its screen."""

    _input_at = 0.0
    _entered_at = 0.0
    _closing = False
    _was_idle = False
    _requests_before: int | None = None
    """Set while a prompt's first request is awaited."""
    _last_send: tuple[str, str] | None = None
    """The screen before the last `send`, and the text that it typed."""

    @property
    def _screen(self):
        assert self._process.terminal
        return self._process.terminal

    @property
    def _main_requests(self) -> int:
        return sum(exchange.kind == "main" for exchange in self.run.exchanges)

    @property
    def idle(self) -> bool:
        idle = self._unrest is None
        self._was_idle |= idle
        return idle

    @property
    def _unrest(self) -> str | None:
        if self._closing:
            return "the harness had not exited after `close`"
        if self._director.main_open:
            return "a reply was still open"
        if self._requests_before == self._main_requests and now() - self._entered_at < self._timing.first_request:
            return "the prompt had not reached the model"
        stirred = max(self._began, self._input_at, self._director.replied_at, self._screen.changed_at)
        if now() - stirred < self._timing.settle:
            return "the screen was still changing"
        visible, ready, busy = self._screen.visible, self.launch.ready, self.launch.busy
        if ready and not search(ready, visible):
            return f"the screen did not show the profile's `ready` pattern, {ready}"
        if busy and search(busy, visible):
            return f"the screen showed the profile's `busy` pattern, {busy}"
        return None

    @property
    def activity(self) -> str:
        return self._unrest or "the harness was idle"

    async def begin(self) -> None:
        """Nothing is typed until a step asks for it."""

    async def await_turn(self, send: Send) -> None:
        if send.kind in ("text", "close"):
            await self.rest()
        elif send.kind != "signal":
            await self._pulse.until(lambda: self._was_idle or self.at_rest, poll=POLL)

    async def _deliver(self, send: Send) -> None:
        if send.kind == "close":
            await self._leave()
            return
        self._require_running("the input")
        self._last_send = (self._screen.text, send.text)
        if send.kind == "text":
            self._requests_before = None if send.text.startswith("/") else self._main_requests
            await self._enter(send.text, self._pasted(send.text))
            self._entered_at = now()
        elif send.kind == "paste":
            await self._press([self._pasted(send.text)])
        elif send.kind == "resize":
            await self._process.resize(*send.size)
            self._input_at = now()
        else:
            await self._press(self.launch.interrupt if send.kind == "interrupt" else send.keys)

    async def _leave(self) -> None:
        self._closing = True
        close = self.launch.close
        await (self._enter(close.text, close.text.encode()) if close.kind == "text" else self._press(close.keys))

    async def _enter(self, text: str, typed: bytes) -> None:
        """The pause before Enter counts from when the line shows: a busy harness would read the two as one paste."""
        screen = self._screen
        before = screen.visible
        # Short text is shown as it is; anything else may be wrapped, or stand as "[Pasted text]".
        echo = text.strip() if len(text) < 60 and text.isascii() and text.isprintable() else None

        def shown() -> bool:
            return screen.visible.count(echo) > before.count(echo) if echo else screen.visible != before

        await self._press([typed])
        await self._pulse.until(lambda: not text.strip() or shown() or self.exited, ECHO_GRACE)
        await asyncio.sleep(self.launch.enter_delay)
        await self._press(self.launch.submit)

    def _pasted(self, text: str) -> bytes:
        data = text.replace("\r\n", "\n").replace("\n", "\r").encode(errors="replace")
        return b"\x1b[200~" + data + b"\x1b[201~" if "bracketed-paste" in self._screen.modes else data

    async def _press(self, keys: Sequence[bytes]) -> None:
        for index, key in enumerate(keys):
            if index:
                # Keys that arrive together are taken for a paste, or for one escape sequence.
                await asyncio.sleep(self.launch.enter_delay)
            await self._process.write(key)
            self._input_at = now()

    async def refresh(self) -> None:
        await super().refresh()
        self.run.stderr = self.run.output  # A terminal has one stream, and an empty `stderr` would lack every error.
        self.run.screen, self.run.terminal_modes = self._screen.text, self._screen.modes
        self.run.screen_overflowed, self.run.answered = self._screen.truncated, False
        if self._last_send and not self._screen.truncated:
            self.run.answered, self.run.answer = True, new_on_screen(*self._last_send, self.run.screen)


def new_on_screen(before: str, typed: str, after: str) -> str:
    """The lines that have appeared since `before`, without the echo of what was typed."""
    lines = after.splitlines()
    kept = sum(1 for _ in takewhile(bool, map(eq, before.splitlines(), lines)))
    lines = lines[kept:]
    last_typed = typed.strip().rpartition("\n")[2]
    echo = next((index for index, line in enumerate(lines) if last_typed and last_typed in line), -1)
    return "\n".join(lines[echo + 1 :])


SESSIONS: dict[str, type[Session]] = {"once": Session, "terminal": TerminalSession, "lines": LinesSession}
