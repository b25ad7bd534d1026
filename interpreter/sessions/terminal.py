"""A session on a terminal."""

import asyncio
from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from typing import assert_never

from ...common.concurrency import now
from ...dsl.actions import Send
from ...harnesses.patterns import search
from .base import POLL, Session

ECHO_GRACE = 5.0


class TerminalSession(Session):
    """A program on a pty, whose idleness is read from its screen."""

    poll = POLL
    _input_at = 0.0
    _entered_at = 0.0
    _closing = False
    _was_ready = False
    _requests_before: int | None = None
    """Set while a prompt's first request is awaited."""
    _last_send: tuple[str, str] | None = None
    """The screen before the last `send`, and the text that it typed."""

    @property
    def _screen(self):
        assert self.process.terminal
        return self.process.terminal

    @property
    def _main_requests(self) -> int:
        return sum(exchange.kind == "main" for exchange in self.run.exchanges)

    @property
    def ready(self) -> bool:
        ready = self._unrest is None
        self._was_ready |= ready
        return ready

    @property
    def _stirred_at(self) -> float:
        return max(self._began, self._input_at, self._recorder.replied_at, self._screen.changed_at)

    @property
    def _unrest(self) -> str | None:
        if self._closing:
            return "the harness had not exited after `close`"
        if self._recorder.main_open:
            return "a reply was still open"
        if self._requests_before == self._main_requests and now() - self._entered_at < self._timing.first_request:
            return "the prompt had not reached the model"
        if now() - self._stirred_at < self._timing.settle:
            return "the screen was still changing"
        visible, ready, busy = self._screen.visible, self.launch.ready, self.launch.busy
        if ready and not search(ready, visible):
            return f"the screen did not show the profile's `ready` pattern, {ready}"
        if busy and search(busy, visible):
            return f"the screen showed the profile's `busy` pattern, {busy}"
        return None

    @property
    def activity(self) -> str:
        return self._unrest or super().activity

    async def begin(self) -> None:
        """Nothing is typed until a step asks for it."""

    async def await_turn(self, send: Send) -> None:
        if send.kind in ("text", "close", "approve"):
            await self.rest()
        elif send.kind != "signal":
            await self._rest_or(lambda: self._was_ready)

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
            await self.process.resize(*send.size)
            self._input_at = now()
        elif send.kind == "interrupt":
            await self._press(self.launch.interrupt)
        elif send.kind == "keys":
            await self._press(send.keys)
        elif send.kind == "signal" or send.kind == "call" or send.kind == "approve":
            raise AssertionError(f"a `send` of {send.kind} is never typed")
        else:
            assert_never(send.kind)

    async def _leave(self) -> None:
        self._closing = True
        close = self.launch.close
        await (self._enter(close.text, close.text.encode()) if close.kind == "text" else self._press(close.keys))

    async def _enter(self, text: str, typed: bytes) -> None:
        """Types a line, waits until it shows on the screen, pauses, and presses Enter.

        A busy harness would otherwise read the line and the Enter together, as one paste.
        """
        screen = self._screen
        before = screen.visible
        # Short text is shown as it is; anything else may be wrapped, or stand as "[Pasted text]".
        echo = text.strip() if len(text) < 60 and text.isascii() and text.isprintable() else None

        def shown() -> bool:
            return screen.visible.count(echo) > before.count(echo) if echo else screen.visible != before

        await self._press([typed])
        await self._wakeup.until(lambda: not text.strip() or shown() or self.exited, ECHO_GRACE)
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
            await self.process.write(key)
            self._input_at = now()

    async def refresh(self) -> None:
        await super().refresh()
        # A terminal has only one stream. If `stderr` were empty, any check that it lacks an error would pass.
        self.run.stderr = self.run.output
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
