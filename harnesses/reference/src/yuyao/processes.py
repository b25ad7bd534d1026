"""Runs shell commands, and stops them with everything that they started.

A command has ended when its shell has, even if a child still holds the output open. No command sees the API key.
"""

import os
import select
import signal
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

from .config import KEY_VARIABLE
from .errors import Failure

KEPT_BYTES = 15_000  # of each end of the output
PIPE_BYTES = 65536
TIME_TO_QUIT = 0.5
SHELL = "/bin/bash" if os.path.exists("/bin/bash") else "/bin/sh"


def child_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name != KEY_VARIABLE}


class Job:
    def __init__(self, command: str, cwd: Path, stdin: int = subprocess.DEVNULL) -> None:
        self._tag = f"YUYAO_JOB_{os.urandom(8).hex()}"  # inherited even by children that leave the process group
        self._head, self._tail, self._size = b"", b"", 0
        self.grace = 0.0  # how long a closing session lets it go on
        self.process = subprocess.Popen(
            [SHELL, "-c", command.encode("utf-8", "surrogateescape")],
            cwd=cwd,
            env=child_environment() | {self._tag: "1"},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        assert self.process.stdout
        self._pipe = self.process.stdout

    @property
    def output(self) -> str:
        missing = self._size - len(self._head) - len(self._tail)
        gap = f"\n[truncated: {missing} bytes left out]\n".encode() if missing else b""
        return (self._head + gap + self._tail).decode("utf-8", "replace")

    def finish(self, timeout: float) -> int | None:
        """Collects the output until the shell exits, and returns its exit code; None if the time ran out."""
        deadline = time.monotonic() + (timeout or float("inf"))
        while self.process.poll() is None:
            if time.monotonic() > deadline:
                return None
            if self._pipe.closed:
                time.sleep(0.002)
            else:
                self._read(0.02)
        self._read(0)
        self.drain_in_background()
        return self.process.returncode

    def drain_in_background(self) -> None:
        """Keeps reading, so that what still runs neither blocks on a full pipe nor dies of a closed one."""

        def drain() -> None:
            while not self._pipe.closed:
                self._read(None)

        if not self._pipe.closed:
            threading.Thread(target=drain, daemon=True).start()

    def stop(self) -> None:
        if self.process.poll() is None:
            self._signal(signal.SIGTERM)
            self.wait(TIME_TO_QUIT)
        self._signal(signal.SIGKILL)
        self.process.wait(TIME_TO_QUIT * 10)

    def wait(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)

    def _read(self, timeout: float | None) -> None:
        if self._pipe.closed or not select.select([self._pipe], [], [], timeout)[0]:
            return
        data = os.read(self._pipe.fileno(), PIPE_BYTES)
        if not data:
            self._pipe.close()
        room = KEPT_BYTES - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-KEPT_BYTES:]
        self._size += len(data)

    def _signal(self, number: int) -> None:
        members = self._members()
        # Signal the group only if it still exists. Once the shell and its children are gone, its id may be reused.
        if members or self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, number)
        for pid in members:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def _members(self) -> list[int]:
        members: list[int] = []
        for pid in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else []):
            with suppress(OSError), open(f"/proc/{pid}/environ", "rb") as environment:
                if self._tag.encode() in environment.read():
                    members.append(int(pid))
        return members


class Jobs:
    """Every command of a session, remembered until it and its children are known to be gone."""

    def __init__(self, cwd: Path) -> None:
        self._cwd = cwd
        self._jobs: list[Job] = []

    def start(self, command: str, stdin: int = subprocess.DEVNULL) -> Job:
        self._jobs.append(Job(command, self._cwd, stdin))
        return self._jobs[-1]

    def run(self, command: str, timeout: float, stdin: bytes | None = None) -> tuple[int | None, str]:
        """Returns the exit code, or None after a timeout, and the output."""
        job = self.start(command, subprocess.DEVNULL if stdin is None else subprocess.PIPE)
        code = None
        try:
            if stdin is not None:
                threading.Thread(target=_feed, args=(job, stdin), daemon=True).start()
            code = job.finish(timeout)
        finally:
            if code is None:
                job.stop()
        return code, job.output

    def stop_all(self) -> None:
        survivors: list[Job] = []
        for job in self._jobs:
            try:
                job.wait(job.grace)
                job.stop()
            except (OSError, subprocess.TimeoutExpired):
                survivors.append(job)
        self._jobs = survivors
        if survivors:
            raise Failure(f"could not stop process {', '.join(str(job.process.pid) for job in survivors)}")


def _feed(job: Job, data: bytes) -> None:
    assert job.process.stdin
    with suppress(BrokenPipeError), job.process.stdin as pipe:
        pipe.write(data)
