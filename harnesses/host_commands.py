"""Runs an installer or a build command on the host, and kills it and its children if bench is stopped."""

import os
import signal
import subprocess
import threading
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType

from .errors import HarnessError

# A script that cleans up if bench is killed. It reads a process group's id, and kills that group if stdin then closes
# without a second line.
_JANITOR = 'read -r group || exit; read -r _ || kill -s KILL -- "-$group"'


def run_on_host(command: Sequence[str], cwd: Path, what: str, env: Mapping[str, str] | None = None) -> str:
    """Runs the command and returns its stdout. If it fails, raises HarnessError with the end of its output."""
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(["/bin/sh", "-c", _JANITOR], 0, stdin=pipe, stderr=quiet, start_new_session=True) as janitor:
        assert janitor.stdin
        try:
            process = subprocess.Popen(
                command,
                cwd=cwd,
                env=env,
                stdin=quiet,
                stdout=pipe,
                stderr=pipe,
                errors="replace",
                start_new_session=True,
            )
        except OSError as error:
            raise HarnessError(f"{what} failed: cannot start {command[0]}: {error.strerror}") from None
        janitor.stdin.write(b"%d\n" % process.pid)
        with process, _killed_on_signal(process.pid):
            stdout, stderr = process.communicate()
        janitor.stdin.write(b"ended\n")
    if process.returncode:
        last = "\n".join((stdout + stderr).strip().splitlines()[-15:])
        raise HarnessError(f"{what} failed with exit code {process.returncode}:\n{last}")
    return stdout


@contextmanager
def _killed_on_signal(group: int) -> Generator[None]:
    """Kills the group on INT, TERM or HUP. Then calls the earlier handler, or else raises KeyboardInterrupt."""
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    in_main_thread = threading.current_thread() is threading.main_thread()
    before = {int(n): signal.getsignal(n) for n in numbers if in_main_thread and signal.getsignal(n) != signal.SIG_IGN}

    def stop(number: int, frame: FrameType | None) -> None:
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
        handler = before[number]
        (handler if callable(handler) else signal.default_int_handler)(number, frame)

    for number in before:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
