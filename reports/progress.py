"""Live progress: a line for each result as it ends, and on a terminal a bar that names what is running."""

import sys
from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import TextIO

from ..records.receipt import Key, Result
from .style import Painter, one_line
from .summary import name_of
from .terminal import result_line


class Progress:
    def __init__(self, total: int, lines: TextIO, paint: Painter) -> None:
        self._total, self._lines, self._paint = total, lines, paint
        self._done = 0
        self._running: dict[Key, None] = {}
        self._above_bar: Callable[[str], None] | None = None

    @contextmanager
    def shown(self) -> Generator[None]:
        if not sys.stderr.isatty():
            yield
            return
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        def bar() -> Table:
            running = ", ".join(one_line(name_of(key)) for key in [*self._running])
            row = Table.grid(padding=(0, 1))
            for _ in range(3):
                row.add_column(no_wrap=True, max_width=max(10, console.width - 36))
            row.add_row(ProgressBar(self._total, self._done, 20), f"{self._done}/{self._total}", Text(running, "dim"))
            return row

        console = Console(stderr=True, no_color=not self._paint.enabled)
        self._above_bar = lambda line: console.print(Text.from_ansi(line), soft_wrap=True)
        with Live(console=console, get_renderable=bar, transient=True, redirect_stdout=False, redirect_stderr=False):
            yield

    def notice(self, text: str) -> None:
        self._print(f"note: {one_line(text)}", sys.stderr)

    def started(self, key: Key) -> None:
        self._running[key] = None

    def finished(self, result: Result) -> None:
        self._running.pop(result.key, None)
        self._done += 1
        self.line(result_line(result, self._paint))

    def line(self, line: str) -> None:
        self._print(line, self._lines)

    def _print(self, line: str, stream: TextIO) -> None:
        if self._above_bar and stream.isatty():
            self._above_bar(line)
        else:
            print(line, file=stream, flush=True)
