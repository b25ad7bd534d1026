"""One started command: its input, its output, which is always drained, and its peak memory."""

from __future__ import annotations

import os
import sys

from . import processes
from .capture import Capture
from .loop import CHUNK, read_some
from .spawn import spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .loop import EventLoop, Job

_IUTF8 = 0o40000
_LAST_READS = 64  # enough to empty a pipe or pty, yet finite when a survivor keeps writing


class Child:
    def __init__(self, loop: EventLoop, number: int, io: str) -> None:
        self.number = number
        self.mark = 2**40 + int.from_bytes(os.urandom(4), "big")
        self.is_own = io == "own"
        self.pid = 0
        self.running = False
        self.peak = 0
        self._loop = loop
        self._io = io
        self._captures = {name: Capture() for name in ("stdout", "stderr", "output")}
        self._outputs: dict[int, str] = {}
        self._stdin: int | None = None
        self._unwritten = bytearray()
        self._closing = False
        self._stale_peak = 0
        self._known: set[int] = set()
        self._cpu_times: dict[int, tuple[int, int]] = {}

    def start(self, command: list[str], env: dict[str, str], cwd: str, size: tuple[int, int]) -> None:
        streams = self._open_terminal(size) if self._io == "terminal" else self._open_pipes()
        try:
            self.pid = spawn(command, env, cwd, streams, self.mark)
        except BaseException:
            self._close_stdin()
            for fd in self._outputs:
                os.close(fd)
            raise
        finally:
            for fd in set(streams):
                os.close(fd)
        self.running = True
        processes.write(self.pid, "oom_score_adj", b"1000")  # out of memory, the kernel should kill it, not the guest
        # The kernel's peak includes the moment between fork and exec, when the child was as large as the guest.
        self._stale_peak = processes.field(processes.read(os.getpid(), "status"), b"VmRSS:") * 1024
        for fd, name in self._outputs.items():
            os.set_blocking(fd, False)
            table = self._loop.readers if name in self._captures else self._loop.sources
            table[fd] = lambda fd=fd: self._read(fd)
        if self._stdin is not None:
            os.set_blocking(self._stdin, False)

    def _open_terminal(self, size: tuple[int, int]) -> tuple[int, int, int]:
        import termios

        master, slave = os.openpty()
        settings = termios.tcgetattr(slave)
        settings[0] |= _IUTF8
        termios.tcsetattr(slave, termios.TCSANOW, settings)
        self._outputs[master] = "terminal"
        self._stdin = os.dup(master)
        self.resize(*size)
        return slave, slave, slave

    def _open_pipes(self) -> tuple[int, int, int]:
        if self._io in ("pipe", "lines"):
            stdin, self._stdin = os.pipe()
        else:
            stdin = os.open(os.devnull, os.O_RDONLY)
        (out, stdout), (err, stderr) = os.pipe(), os.pipe()
        self._outputs = {out: "answers" if self._io == "lines" else "stdout", err: "stderr"}
        return stdin, stdout, stderr

    def _read(self, fd: int) -> bool:
        data, name = read_some(fd), self._outputs[fd]
        if data == b"":
            del self._outputs[fd]
            self._loop.close(fd)
        elif data and name in self._captures:
            self._captures[name].add(data)
            if not self.is_own:
                self._captures["output"].add(data)
        elif data:
            self._loop.send(name, self.number, None, data)
        return bool(data)

    def drain(self) -> None:
        for fd in list(self._outputs):
            for _ in range(_LAST_READS):
                if not self._read(fd):
                    break

    def take_output(self) -> Job:
        """Sends the output that is new. Each part's header is `(stream, bytes dropped before this part)`."""
        self.drain()
        for name, (head, dropped, tail) in [(name, capture.take()) for name, capture in self._captures.items()]:
            for data, gap in ((head, 0), (tail, dropped)):
                for start in range(0, len(data), CHUNK):
                    yield (name, 0 if start else gap), bytes(data[start : start + CHUNK])
        return self.peak or None

    def write(self, data: bytes) -> None:
        if self._stdin is not None and not self._closing:
            self._unwritten += data
            self._feed()

    def end_input(self) -> None:
        if self._io == "terminal":
            self.write(b"\x04")
        else:
            self._closing = True
            self._feed()

    def _feed(self) -> None:
        if self._stdin is None:
            return
        try:
            while self._unwritten:
                del self._unwritten[: os.write(self._stdin, self._unwritten)]
        except BlockingIOError:
            if self._outputs or self._io != "terminal":
                self._loop.writers[self._stdin] = self._feed
                return
            self._closing = True  # nobody holds the terminal, and polling it would spin
        except OSError:
            self._closing = True
        self._loop.writers.pop(self._stdin, None)
        if self._closing:
            self._close_stdin()

    def _close_stdin(self) -> None:
        if self._stdin is not None:
            self._loop.close(self._stdin)
            self._stdin = None

    def signal(self, number: int) -> None:
        if self.running:
            os.kill(self.pid, number)

    def resize(self, columns: int, rows: int) -> None:
        if self._stdin is not None and self._io == "terminal":
            import fcntl
            import termios

            size = b"".join(count.to_bytes(2, sys.byteorder) for count in (rows, columns, 0, 0))
            fcntl.ioctl(self._stdin, termios.TIOCSWINSZ, size)

    def _family(self, members: list[processes.Descendant]) -> list[processes.Descendant]:
        return [member for member in members if member.mark == self.mark or member.pid == self.pid]

    def measure(self, members: list[processes.Descendant]) -> None:
        """Updates the peak memory: what it and its descendants use now, plus the largest spike of any one."""
        if not self.running:
            return
        family, known = self._family(members), self._known
        self._known = {member.pid for member in family}
        for pid in self._known:
            self._note_cpu_times(pid, pid)
        # Skip a new fork that has not called exec yet. It would count all of its parent's memory a second time.
        family = [member for member in family if member.pid in known or not member.is_bare_fork()]
        if family:
            spike = max(member.highest - member.resident for member in family)
            self.peak = max(self.peak, sum(member.resident for member in family) + spike)

    def cpu_times(self) -> tuple[int, int]:
        """The nanoseconds that the family has run on a core, and has waited for one."""
        for pid in self._known:
            for thread in processes.threads(pid):
                self._note_cpu_times(pid, thread)
        times = self._cpu_times.values()
        return sum(ran for ran, _ in times), sum(waited for _, waited in times)

    def _note_cpu_times(self, pid: int, thread: int) -> None:
        words = processes.read(pid, f"task/{thread}/schedstat").split()
        if words:
            self._cpu_times[thread] = int(words[0]), int(words[1])

    def reset_peak(self, members: list[processes.Descendant]) -> None:
        if not self.running:
            return
        self.measure(members)
        self._stale_peak = max(self._stale_peak, self.peak)
        family = self._family(members)
        for member in family:
            processes.write(member.pid, "clear_refs", b"5")
        self.peak = sum(member.resident for member in family)

    def ended(self, lifetime_peak: int) -> None:
        self.running = False
        if lifetime_peak > self._stale_peak or not self.peak:
            self.peak = max(self.peak, lifetime_peak)
        self.drain()
