"""Finds the guest's descendant processes, and what they use, from /proc.

Each started command gets a mark that its descendants inherit, even through `setsid`, a double fork and `env -i`. The
mark is the soft limit on file locks, which Linux shows but has not enforced since 2.4.
"""

from __future__ import annotations

import os

RLIMIT_LOCKS = 10
_FORKED_WITHOUT_EXEC = 0x40
_SECOND_LOOKS = 20


def read(pid: int, name: str) -> bytes:
    """Reads one of a process's files in /proc. Empty if the process has gone."""
    try:
        with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""


def write(pid: int, name: str, value: bytes) -> None:
    """Writes one of a process's files in /proc, if the process is still there and allows it."""
    try:
        with open(f"/proc/{pid}/{name}", "wb", buffering=0) as file:
            file.write(value)
    except OSError:
        return


def field(text: bytes, name: bytes) -> int:
    words = text.partition(b"\n" + name)[2].split(None, 1)
    return int(words[0]) if words and words[0].isdigit() else 0


def threads(pid: int) -> list[int]:
    try:
        return [int(name) for name in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


class Descendant:
    def __init__(self, pid: int, status: bytes) -> None:
        self.pid = pid
        self.threads = field(status, b"Threads:")
        # A process whose first thread has ended looks like a zombie while its others run.
        self.alive = b"\nState:\tZ" not in status or self.threads > 1
        self.resident = field(status, b"VmRSS:") * 1024
        self.highest = field(status, b"VmHWM:") * 1024
        self.mark = field(read(pid, "limits"), b"Max file locks")

    def command(self) -> str:
        line = read(self.pid, "cmdline").rstrip(b"\0").replace(b"\0", b" ") or read(self.pid, "comm").strip()
        return line[:100_000].decode(errors="replace")

    def is_bare_fork(self) -> bool:
        """Whether it is still a copy of its parent."""
        words = read(self.pid, "stat").rpartition(b")")[2].split()
        return not words or bool(int(words[6]) & _FORKED_WITHOUT_EXEC)

    def share(self) -> int:
        """Memory with shared pages counted once. It is slow to get."""
        return field(read(self.pid, "smaps_rollup"), b"Pss:") * 1024 or self.resident


class ProcessTable:
    def __init__(self) -> None:
        self._strangers: set[int] = set()

    def take(self, afresh: bool = False) -> list[Descendant]:
        """Lists the guest's descendants.

        Unless `afresh`, it skips the ids known to belong to other processes. That is cheap, but an id can be reused.
        """
        me = os.getpid()
        pids = _others(me)
        self._strangers = set() if afresh else self._strangers & pids
        statuses = {pid: read(pid, "status") for pid in pids - self._strangers}
        # Look again for new processes. A daemon may fork and exit before it is read, leaving a child that was not
        # listed.
        for _ in range(_SECOND_LOOKS if afresh else 0):
            born = _others(me) - statuses.keys()
            if not born:
                break
            statuses.update((pid, read(pid, "status")) for pid in born)
        statuses = {pid: status for pid, status in statuses.items() if status}
        if me == 1:
            return [Descendant(pid, status) for pid, status in sorted(statuses.items())]
        children: dict[int, list[int]] = {}
        for pid, status in statuses.items():
            children.setdefault(field(status, b"PPid:"), []).append(pid)
        ours = _descendants([me], children)
        self._strangers.update(_descendants([0, *self._strangers], children))
        return [Descendant(pid, statuses[pid]) for pid in sorted(ours)]


def _others(me: int) -> set[int]:
    return {int(name) for name in os.listdir("/proc") if name.isdigit()} - {me}


def _descendants(roots: list[int], children: dict[int, list[int]]) -> list[int]:
    found = list(roots)
    for pid in found:
        found += children.pop(pid, ())
    return found[len(roots) :]


def kill(members: list[Descendant]) -> None:
    for member in members:
        try:
            os.kill(member.pid, 9)
        except OSError:
            continue
