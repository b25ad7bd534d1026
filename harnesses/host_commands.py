"""Runs an installer or a build command on the host, and kills it and its children if bench is stopped."""

import os
import signal
import subprocess
import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import IO

from .errors import HarnessError

# A script that cleans up if bench is stopped or killed. It reads a process group's id, and kills that group if stdin
# then closes without a second line.
_JANITOR = 'read -r group || exit; read -r _ || kill -s KILL -- "-$group"'


def run_on_host(command: Sequence[str], cwd: Path, what: str, env: Mapping[str, str] | None = None) -> str:
    """Runs the command and returns its stdout. If it fails, raises HarnessError with the end of its output."""
    with _janitor() as janitor, _on_signal(janitor.close):
        try:
            process = subprocess.Popen(
                command,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                errors="replace",
                start_new_session=True,
                # The child reports its own group, because bench could be killed before it has done so.
                preexec_fn=lambda: janitor.write(b"%d\n" % os.getpid()),
            )
        except OSError as error:
            raise HarnessError(f"{what} failed: cannot start {command[0]}: {error.strerror}") from None
        except subprocess.SubprocessError:
            raise HarnessError(f"{what} was stopped before it began") from None
        with process:
            stdout, stderr = process.communicate()
    if process.returncode:
        last = "\n".join((stdout + stderr).strip().splitlines()[-15:])
        raise HarnessError(f"{what} failed with exit code {process.returncode}:\n{last}")
    return stdout


@contextmanager
def _janitor() -> Generator[IO[bytes]]:
    """The janitor's stdin. Write a group's id to it. The group is killed if it closes early, or the block raises."""
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(["/bin/sh", "-c", _JANITOR], 0, stdin=pipe, stderr=quiet, start_new_session=True) as janitor:
        assert janitor.stdin
        yield janitor.stdin
        if not janitor.stdin.closed:
            janitor.stdin.write(b"ended\n")


@contextmanager
def _on_signal(action: Callable[[], None]) -> Generator[None]:
    """Calls `action` on INT, TERM or HUP. Then calls the earlier handler, or else raises KeyboardInterrupt."""
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    in_main_thread = threading.current_thread() is threading.main_thread()
    before = {int(n): signal.getsignal(n) for n in numbers if in_main_thread and signal.getsignal(n) != signal.SIG_IGN}

    def stop(number: int, frame: FrameType | None) -> None:
        action()
        handler = before[number]
        (handler if callable(handler) else signal.default_int_handler)(number, frame)

    for number in before:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
