"""The guest's life: it protects itself, makes the folders, serves the host, and ends when the control stream closes.

Under isolation it is process 1, so its end is everybody's. Without, a keeper stays behind to clean up after it.
"""

from __future__ import annotations

import gc
import os
import resource
import sys
import time

from . import files, kernel, processes, replica, tree
from .loop import EventLoop
from .relay import Relay
from .seeding import FileWriter
from .spawn import CATCHABLE
from .supervisor import Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from typing import Any
else:
    import _signal as signal


def main(settings: dict[str, Any]) -> None:
    os.umask(0o022)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in CATCHABLE - {signal.SIGCHLD}:
        signal.signal(number, signal.SIG_IGN)
    if settings["become"]:
        _become(settings["become"], settings["base"])
    if not settings["isolated"]:
        _keep(settings["base"])
    kernel.set_flag(kernel.SET_DUMPABLE, False)
    _lower(resource.RLIMIT_CORE, 0)
    if settings["most_processes"]:
        _lower(resource.RLIMIT_NPROC, settings["most_processes"])
    for folder in settings["create"]:
        os.mkdir(folder)
    gc.freeze()
    gc.enable()
    try:
        _assemble(settings).run()
    except (EOFError, ConnectionError):
        os._exit(0)


def _assemble(settings: dict[str, Any]) -> EventLoop:
    loop = EventLoop()
    relay = Relay(loop)
    supervisor = Supervisor(loop, settings["limits"], settings["disks"], relay.drain)
    unpacker = replica.Unpacker(settings["base"])
    loop.operations = {
        "python": lambda: sys.executable,
        "can-nest": kernel.can_nest,
        "listen": relay.listen,
        "connection": relay.tell,
        "start": supervisor.start,
        "child": supervisor.tell,
        "output": supervisor.output,
        "reset-peak": supervisor.reset_peak,
        "processes": supervisor.listing,
        "stop": supervisor.stop,
        "put": FileWriter(settings["writable"]).put,
        "stat": files.facts,
        "read": files.read,
        "glob": files.glob,
        "which": files.which,
        "manifest": files.manifest,
        "contents": files.contents,
        "export": files.export,
        "pack": replica.pack,
        "unpack": unpacker.unpack,
        "cut-links": unpacker.cut_links,
    }
    return loop


def _lower(limit: int, value: int) -> None:
    hard = resource.getrlimit(limit)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(limit, (value, value))


def _become(user: int, base: str) -> None:
    """Gives up root, and with it every capability."""
    # bubblewrap hides these from root. Left hidden, they would keep a nested sandbox from mounting its own /proc.
    for name in (b"sys", b"sysrq-trigger", b"irq", b"bus"):
        kernel.unmount(b"/proc/" + name)
    os.chown(base, user, user)
    os.setgroups([])
    # The saved group, which children lose at exec, is what keeps their prlimit away from the guest.
    os.setresgid(user, user, user + 1)
    os.setresuid(user, user, user)


def _keep(base: str) -> None:
    """Returns in a new child. The parent waits until that has ended or was stopped, and then leaves nothing."""
    os.mkdir(base, 0o700)
    kernel.set_flag(kernel.SET_CHILD_SUBREAPER, True)
    guest = os.fork()
    if guest == 0:
        kernel.set_flag(kernel.SET_CHILD_SUBREAPER, True)
        return
    os.close(0)
    os.close(1)
    os.waitpid(guest, os.WUNTRACED)
    while _has_children():
        processes.kill(processes.ProcessTable().take())
        time.sleep(0.001)
    for _ in tree.remove(base):
        pass
    os._exit(0)


def _has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True
