"""What every run has, and all that a headless one needs."""

from ...dsl.actions import Send, Stimulus
from ...harnesses.launch import Launch
from ...oracles.evidence import Run
from ...sandbox import Process
from ..director import Director
from ..pulse import Stop, now
from ..stage import Stage

CLOSING_GRACE = 5.0
POLL = 0.02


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
