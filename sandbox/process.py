"""A command that was started in a sandbox, as the host sees it."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..common.data import Data
from ..records.evidence import Output
from .channel import Channel, expect, optional
from .errors import SandboxLost
from .guest.capture import Capture
from .terminal import Terminal

# Linux's signal numbers. The sandbox uses these whatever the host is.
_SIGNALS = {"HUP": 1, "INT": 2, "QUIT": 3, "KILL": 9, "TERM": 15}
_MOST_ANSWER_BYTES = 64 * 10**6
_MOST_ANSWERS = 100_000


@dataclass(frozen=True)
class Streams:
    stdout: Output
    stderr: Output
    output: Output
    """stdout and stderr together, in order of arrival."""
    peak_memory: int | None


class _Stream:
    def __init__(self) -> None:
        self._capture = Capture()
        self._decoded: Output | None = None

    def add(self, data: bytes, dropped: int = 0) -> None:
        if dropped > 0:
            self._capture.skip(dropped)
        self._capture.add(data)
        self._decoded = None

    def output(self) -> Output:
        if self._decoded is None:
            head, dropped, tail = self._capture.head, self._capture.dropped, self._capture.tail
            if not dropped:
                head, tail = head + tail, b""
            self._decoded = Output(head.decode(errors="replace"), dropped, tail.decode(errors="replace"))
        return self._decoded


class Process:
    def __init__(
        self, channel: Channel, number: int, size: tuple[int, int] | None, changed: Callable[[], None]
    ) -> None:
        self.pid = 0
        self.exit: int | None = None
        """Set when the process itself has ended, after its last output and connections were passed on."""
        self.terminal = Terminal(size, self.write_now, changed) if size else None
        self.answers: list[Data] = []
        """For `lines`: each JSON line that the driver wrote to its stdout, parsed."""
        self.shows_answers = False
        """Whether those lines are kept in `stdout` too, as the other lines are."""
        self.stray_line: str | None = None
        """For `lines`: the first line that was neither JSON nor blank."""
        self._channel = channel
        self._number = number
        self._changed = changed
        self._streams = {name: _Stream() for name in ("stdout", "stderr", "output")}
        if size:
            self._streams["output"] = self._streams["stdout"]
        self._line = bytearray()
        self._answer_bytes = 0
        self._answer_lines = 0
        self._fetching = asyncio.Lock()

    async def write(self, data: bytes) -> None:
        """Writes to stdin or the pty. It never waits for a full pipe, and a closed one is not an error."""
        self._channel.check()
        self.write_now(data)

    async def close_stdin(self) -> None:
        """Closes stdin. On a pty this types Ctrl+D."""
        await self._channel.ask("child", self._number, "end_input")

    async def signal(self, name: str) -> None:
        """Sends a signal such as "TERM" to this process alone."""
        await self._channel.ask("child", self._number, "signal", _SIGNALS[name])

    async def resize(self, columns: int, rows: int) -> None:
        if self.terminal:
            await self._channel.ask("child", self._number, "resize", *self.terminal.resize(columns, rows))

    async def streams(self) -> Streams:
        """The output so far. On a pty, `stdout` and `output` are its raw text."""
        # A cancelled fetch must end before the next begins, or their parts would interleave.
        fetch = asyncio.ensure_future(self._fetch())
        fetch.add_done_callback(lambda task: task.cancelled() or task.exception())
        peak = await asyncio.shield(fetch)
        stdout, stderr, output = (stream.output() for stream in self._streams.values())
        return Streams(stdout, stderr, output, peak)

    async def reset_peak_memory(self) -> None:
        await self._channel.ask("reset-peak", self._number)

    async def cpu_times(self) -> tuple[float, float]:
        """The seconds that it and its descendants have run on a core, and have waited for one."""

        def parse(times: Any) -> tuple[float, float]:
            return expect(times[0], int) / 1e9, expect(times[1], int) / 1e9

        return await self._channel.ask("child", self._number, "cpu_times", parse=parse)

    async def _fetch(self) -> int | None:
        def add(part: Any, data: bytes) -> None:
            self._streams[part[0]].add(data, expect(part[1], int))

        async with self._fetching:
            return await self._channel.ask("output", self._number, on_part=add, parse=lambda peak: optional(peak, int))

    def write_now(self, data: bytes) -> None:
        """Like `write`, for a callback. It does not check that the sandbox is still there."""
        self._channel.tell("child", self._number, "write", bytes(data))

    def on_terminal(self, _: Any, data: bytes) -> None:
        if self.terminal is None:
            raise ValueError("this process has no terminal")
        self._streams["stdout"].add(data)
        self.terminal.feed(data)

    def on_answers(self, _: Any, data: bytes) -> None:
        self._answer_bytes += len(data)
        self._answer_lines += data.count(b"\n")
        if self._answer_bytes > _MOST_ANSWER_BYTES or self._answer_lines > _MOST_ANSWERS:
            raise SandboxLost("its answers passed the limit of 64 MB or 100,000 lines")
        self._line += data
        if b"\n" not in data:
            return
        *lines, self._line = self._line.split(b"\n")
        for line in lines:
            self._take_line(bytes(line) + b"\n")
        self._changed()

    def _take_line(self, line: bytes) -> None:
        try:
            self.answers.append(json.loads(line))
            if not self.shows_answers:
                return
        except (ValueError, RecursionError):
            if self.stray_line is None and line.strip():
                self.stray_line = line.decode(errors="replace")
        self._streams["stdout"].add(line)
        self._streams["output"].add(line)

    def on_exit(self, code: Any, _: bytes) -> None:
        status = expect(code, int)
        if self._line:
            self._take_line(bytes(self._line))
            self._line.clear()

        def publish() -> None:
            self.exit = status
            self._changed()

        if self.terminal:
            self.terminal.when_drawn(publish)
        else:
            publish()
