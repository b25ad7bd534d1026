"""The guest's start-up: it protects itself, makes the folders, and serves the host until the control stream closes.

With isolation it is process 1, so all other processes end with it. Without, a parent process stays to clean up.
"""

from __future__ import annotations

import gc
import os
import resource
import sys
import time

from . import files, kernel, processes, replica, tree
from .loop import EventLoop, describe
from .network import Network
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
    try:
        network = Network(is_root=bool(settings["become"])) if settings["network"] else None
    except OSError as error:
        sys.exit(f"cannot set up its network: {describe(error)}")
    if settings["become"]:
        user, group = settings["become"]
        _become(user, group, settings["base"])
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
        _assemble(settings, network).run()
    except (EOFError, ConnectionError):
        os._exit(0)


def _assemble(settings: dict[str, Any], network: Network | None) -> EventLoop:
    loop = EventLoop()
    relay = Relay(loop, network)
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
    if network:
        network.attach(loop)
        loop.operations.update({"resolved": network.answer, "catch-up": lambda: relay.drain() or network.missed()})
    return loop


def _lower(limit: int, value: int) -> None:
    hard = resource.getrlimit(limit)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(limit, (value, value))


def _become(user: int, group: int, base: str) -> None:
    """Gives up root, and with it every capability."""
    # Unmount the covers that bubblewrap puts on these for root. They would keep a nested sandbox from mounting /proc.
    for name in (b"sys", b"sysrq-trigger", b"irq", b"bus"):
        kernel.unmount(b"/proc/" + name)
    os.chown(base, user, group)
    os.setgroups([])
    # Set a different saved group, which children lose at exec. That keeps them from using prlimit on the guest.
    os.setresgid(group, group, group + 1)
    os.setresuid(user, user, user)


def _keep(base: str) -> None:
    """Forks, and returns in the child. Once that ends or is stopped, the parent removes every process and file."""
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
