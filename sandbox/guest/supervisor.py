"""Starts and reaps the sandbox's processes, and holds them to the limits.

If a limit is exceeded, every process is killed. The guest goes on answering, so output and files can be collected.
"""

from __future__ import annotations

import os
import time

from . import processes
from .child import Child

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Callable
    from typing import Any

    from .loop import EventLoop, Job
else:
    import _signal as signal

_INTERVAL = 0.04


class Supervisor:
    def __init__(
        self, loop: EventLoop, limits: dict[str, int], disks: list[str], before_exit: Callable[[], None]
    ) -> None:
        self._loop = loop
        self._limits = limits
        self._disks = disks
        self._before_exit = before_exit
        self._table = processes.ProcessTable()
        self._children: dict[int, Child] = {}
        self._passed = False
        self._empty = self._disk_use()
        self._wakeup, waker = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda _number, _frame: None)
        loop.readers[self._wakeup] = self._woken
        loop.later(_INTERVAL, self._patrol)

    def start(self, number: int, io: str, *details: Any) -> int:
        child = Child(self._loop, number, io)
        child.start(*details)
        self._children[number] = child
        return child.pid

    def tell(self, number: int, method: str, *arguments: Any) -> Any:
        return getattr(self._children[number], method)(*arguments)

    def output(self, number: int) -> Job:
        child = self._children[number]
        if child.running:
            child.measure(self._table.take())
        return child.take_output()

    def reset_peak(self, number: int) -> None:
        self._children[number].reset_peak(self._table.take())

    def listing(self) -> Job:
        started = {child.pid for child in self._children.values() if child.running}
        own = {child.mark for child in self._children.values() if child.is_own}
        for member in self._table.take(afresh=True):
            if member.alive and member.pid not in started and member.mark not in own:
                yield (member.pid, member.command()), b""

    def stop(self, number: int | None = None) -> Job:
        """Kills one command with its descendants, or everything, and ends when they have gone."""
        if number is not None and number not in self._children:
            return
        while True:
            has_children = self._reap()
            members = self._table.take(afresh=True)
            if number is not None:
                child = self._children[number]
                child.signal(signal.SIGKILL)
                members = [member for member in members if member.alive and member.mark == child.mark]
                has_children = child.running
            if not members and not has_children:
                return
            processes.kill(members)
            time.sleep(0.001)
            yield None

    def _woken(self) -> None:
        os.read(self._wakeup, 4096)
        self._reap()

    def _reap(self) -> bool:
        """Reaps the children that have ended, and says whether any is left."""
        while True:
            try:
                pid, status, usage = os.wait4(-1, os.WNOHANG)
            except ChildProcessError:
                return False
            if pid == 0:
                return True
            for child in self._children.values():
                if child.running and child.pid == pid:
                    child.ended(usage.ru_maxrss * 1024)
                    self._before_exit()
                    self._check(self._table.take())
                    code = 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
                    self._loop.send("exit", child.number, code)

    def _patrol(self) -> None:
        began = time.process_time()
        if self._children:
            members = self._table.take()
            for child in self._children.values():
                child.measure(members)
            self._check(members)
        self._loop.later(max(_INTERVAL, 10 * (time.process_time() - began)), self._patrol)

    def _check(self, members: list[processes.Descendant]) -> None:
        if self._passed:
            return
        memory = sum(member.resident for member in members)
        if memory > self._limits["memory"]:
            memory = sum(member.share() for member in members)
        disk, files = self._disk_use()
        used = {
            "processes": sum(member.threads for member in members),
            "memory": memory,
            "disk": disk - self._empty[0],
            "files": files - self._empty[1],
        }
        for name, amount in used.items():
            if amount > self._limits[name]:
                self._passed = True
                self._loop.send("limit", 0, name)
                self._loop.begin(self.stop())
                return

    def _disk_use(self) -> tuple[int, int]:
        disks = [os.statvfs(path) for path in self._disks]
        size = sum((disk.f_blocks - disk.f_bfree) * disk.f_frsize for disk in disks)
        return size, sum(disk.f_files - disk.f_ffree for disk in disks)
