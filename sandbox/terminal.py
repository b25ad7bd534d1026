"""The emulated terminal of a process on a pty.

Output is drawn in small slices, so that a flood cannot hold up the event loop. If far more is waiting than the
scroll-back could keep, the oldest output is skipped. Only the modes that it sets are applied.
"""

import asyncio
import re
from collections.abc import Callable

_SLICE, _SLICE_SECONDS = 256, 0.003
_BACKLOG = 512 * 1024
_BACKLOG_LINES = 12_000
_LARGEST_SIDE = 1000
_MODE_CHANGE = re.compile(rb"\x1b\[\?([0-9]{1,5}(?:;[0-9]{1,5}){0,15})([hl])")


class Terminal:
    def __init__(self, size: tuple[int, int], reply: Callable[[bytes], None], changed: Callable[[], None]) -> None:
        from .emulator import Emulator

        self._loop = asyncio.get_running_loop()
        self.changed_at = self._loop.time()
        """`loop.time()` of the last change to what is shown."""
        self.size = _bounded(*size)
        self._emulator = Emulator(*self.size, reply)
        self._changed = changed
        self._backlog = bytearray()
        self._skipped = False
        self._drawn = 0
        self._waiting: list[tuple[int, Callable[[], None]]] = []
        self._drawing: asyncio.Handle | None = None
        self._shown = self._emulator.state()

    @property
    def visible(self) -> str:
        """The rows now shown."""
        return self._emulator.visible()

    @property
    def text(self) -> str:
        """The screen with its scroll-back. A line that wrapped is one line."""
        return self._emulator.text()

    @property
    def truncated(self) -> bool:
        """Whether `text` lacks older lines, which the scroll-back had no room for."""
        return self._skipped or self._emulator.overflowed

    @property
    def modes(self) -> tuple[str, ...]:
        """The modes left on, by name: "bracketed-paste", "alternate-screen", "hidden-cursor", "mouse", ..."""
        return self._emulator.modes()

    def feed(self, data: bytes) -> None:
        self._backlog += data
        if len(self._backlog) > 2 * _BACKLOG:
            self._skip(self._backlog.find(b"\n", -_BACKLOG, -_BACKLOG // 2) + 1 or len(self._backlog) - _BACKLOG)
        if self._backlog.count(b"\n") > 2 * _BACKLOG_LINES:
            self._skip(len(self._backlog.rsplit(b"\n", _BACKLOG_LINES)[0]))
        self._drawing = self._drawing or self._loop.call_soon(self._draw)

    def resize(self, columns: int, rows: int) -> tuple[int, int]:
        self.size = _bounded(columns, rows)
        self._emulator.resize(*self.size)
        self.changed_at = self._loop.time()
        return self.size

    def when_drawn(self, action: Callable[[], None]) -> None:
        """Calls `action` once all the output so far is on the screen."""
        if self._backlog:
            self._waiting.append((self._drawn + len(self._backlog), action))
        else:
            action()

    def close(self) -> None:
        if self._drawing:
            self._drawing.cancel()

    def _skip(self, cut: int) -> None:
        changes = _MODE_CHANGE.findall(self._backlog, 0, cut)
        last = {int(mode): state for modes, state in changes for mode in modes.split(b";")}
        self._emulator.skip_to({mode: state == b"h" for mode, state in last.items()})
        del self._backlog[:cut]
        self._drawn += cut
        self._skipped = True

    def _draw(self) -> None:
        self._drawing = None
        until = self._loop.time() + _SLICE_SECONDS
        while data := bytes(self._backlog[:_SLICE]):
            del self._backlog[:_SLICE]
            self._drawn += len(data)
            self._emulator.feed(data)
            if self._backlog and self._loop.time() > until:
                self._drawing = self._loop.call_soon(self._draw)
                break
        # While more is waiting the screen is not settled, whatever it shows.
        shown = None if self._backlog else self._emulator.state()
        if shown is None or shown != self._shown:
            self.changed_at = self._loop.time()
        self._shown = shown or self._shown
        while self._waiting and self._waiting[0][0] <= self._drawn:
            self._waiting.pop(0)[1]()
        self._changed()


def _bounded(columns: int, rows: int) -> tuple[int, int]:
    return max(1, min(columns, _LARGEST_SIDE)), max(1, min(rows, _LARGEST_SIDE))
