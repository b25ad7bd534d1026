"""What back ends share: the folders, sending the guest its code, and a clean-up that cancellation cannot cut short."""

import asyncio
import functools
import importlib.util
import marshal
import os
import socket
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, field
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Literal, Protocol

from ..common.generic import T
from ..common.limits import Limits
from ..common.secret_files import find_secrets, unnamed
from ..common.seeds import SeedFile
from .channel import Channel, Guest
from .errors import SandboxError
from .network import Authorities
from .sandbox import Sandbox

BASE = "/sandbox"
DISKS = (BASE, "/tmp", "/var/tmp", "/dev/shm")
"""The writable file systems under isolation. The guest holds their sum to the limits."""
# The kernel's limits are set this much above bench's, so that the guest can see one of bench's being exceeded.
SPARE_PROCESSES = 32
SPARE_DISK = 2**20

# The guest's modules, each after those that it imports.
_MODULES = "loop capture tree globs files seeding replica processes spawn child supervisor kernel network relay main"
_BOOT = """
import gc, marshal, sys, _frozen_importlib_external as importer
gc.disable()
def take():
    return marshal.loads(sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(4), "big")))
if sys.version_info < (3, 8):
    sys.exit("python3 is older than 3.8")
magic, modules, settings = take()
sys.modules["guest"] = type(sys)("guest")
for name, source, compiled in modules:
    module = sys.modules["guest." + name] = type(sys)("guest." + name)
    module.__package__ = "guest"
    exec(marshal.loads(compiled) if magic == importer.MAGIC_NUMBER else compile(source, name, "exec"), vars(module))
module.main(settings)
"""
GUEST_ARGUMENTS = ("-I", "-S", "-B", "-X", "utf8", "-c", _BOOT)


@dataclass(frozen=True)
class Spec:
    root: Path | None = None
    """The harness's root: read-only at its host path, as `dirs["harness"]`."""
    private_root: bool = False
    """Whether `dirs["harness"]` is a writable private copy of the root instead."""
    mounts: tuple[Path, ...] = ()
    """Host paths that are shown read-only.

    A secret file in a folder is shown empty, unless it is itself listed here.
    """
    limits: Limits = field(default_factory=Limits)
    network: Authorities | None = None
    """With this, every name and address leads to bench, and the sandbox trusts only bench's certificates."""


@dataclass(frozen=True)
class Placement:
    """Where and as whom a back end has put the guest."""

    base: str = BASE
    root: str | None = None
    isolated: bool = True
    become: tuple[int, int] | None = None
    """The user and group to switch to, for a guest that starts as root."""
    most_processes: int | None = None


class StartedGuest(Guest, Protocol):
    """A guest that was started with GUEST_ARGUMENTS."""

    @property
    def placement(self) -> Placement: ...

    async def dispose(self) -> None:
        """Called once the control stream is closed. Leaves no process, folder or container."""
        ...


class Backend(ABC):
    name: Literal["bubblewrap", "docker", "none"]
    allows_nesting: bool = False
    """Whether a harness can start its own sandbox inside. This is found by trying it."""
    enforces: tuple[str, ...] = ("processes", "disk", "files", "memory")
    """The names of the `Limits` fields that this back end enforces."""
    path: str
    """The system's PATH inside."""
    shares_system: bool = True
    """Whether the host's /usr is what is seen inside."""

    @abstractmethod
    async def launch(self, spec: Spec, stream: socket.socket) -> StartedGuest:
        """Starts a guest on a copy of this end of the control stream."""

    @asynccontextmanager
    async def open(self, spec: Spec) -> AsyncGenerator[Sandbox]:
        """Opens a sandbox.

        On leaving, even by cancellation, ends every process and removes every folder and container.
        """
        for path in (spec.root, *spec.mounts):
            if path is not None and not os.path.exists(path):
                raise SandboxError(f"cannot mount {path}: no such file or folder")
        try:
            ours, theirs = socket.socketpair()
        except OSError as error:
            raise SandboxError(f"cannot start a sandbox: {error.strerror}") from None
        launching = asyncio.ensure_future(self.launch(spec, theirs))
        sandbox = None
        try:
            with theirs:
                launch = await _uninterrupted(launching)
            sandbox, channel = await self._connect(spec, launch, ours)
            await self._greet(channel)
            if spec.root and spec.private_root:
                root = spec.root.resolve()
                secrets = frozenset(unnamed(await asyncio.to_thread(find_secrets, root), spec.mounts))
                await sandbox.put([SeedFile(sandbox.dirs["harness"], "copy", source=root, left_out=secrets)])
            yield sandbox
        finally:
            if sandbox:
                sandbox.close()
            else:
                ours.close()
            if not launching.cancelled() and not launching.exception():
                await _uninterrupted(asyncio.ensure_future(launching.result().dispose()))

    async def _connect(self, spec: Spec, launch: StartedGuest, stream: socket.socket) -> tuple[Sandbox, Channel]:
        place = launch.placement
        dirs = {name: f"{place.base}/{name}" for name in ("workspace", "home", "outside", "bin", "out", "hidden")}
        private = f"{place.base}/.bench"
        writable = [*dirs.values(), private]
        if place.root and not spec.private_root:
            dirs["harness"] = place.root
        else:
            dirs["harness"] = f"{place.base}/harness"
            writable.append(dirs["harness"])
        settings = {
            **asdict(place),
            "writable": writable,
            "create": [folder for folder in writable if folder not in (dirs["hidden"], private)],
            "limits": asdict(spec.limits),
            "network": spec.network is not None,
            "disks": DISKS if place.isolated else (),
        }
        reader, writer = await asyncio.open_connection(sock=stream, limit=2**20)
        boot = marshal.dumps((importlib.util.MAGIC_NUMBER, _guest_modules(), settings), 4)
        writer.write(len(boot).to_bytes(4, "big") + boot)
        channel = Channel(reader, writer, launch)
        return Sandbox(channel, dirs, private, self.path, limits=spec.limits), channel

    async def _greet(self, channel: Channel) -> None:
        """Waits for the guest's first message.

        Anything sent sooner would be lost, because its boot code reads ahead.
        """
        heard = asyncio.Event()
        on_failure, channel.on_failure = channel.on_failure, heard.set
        channel.events["alive"] = lambda _number, _value, _body: heard.set()
        await heard.wait()
        channel.on_failure = on_failure
        if channel.failure:
            reason = str(channel.failure).removeprefix("the sandbox's guest process ended: ")
            raise SandboxError(f"the {self.name} sandbox did not start: {reason}")


async def _uninterrupted(task: "asyncio.Future[T]") -> T:
    """Waits for the task's end even if cancelled meanwhile, and only then passes the cancellation on."""
    cancellation = None
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError as error:
            cancellation = error
    if cancellation:
        raise cancellation
    return task.result()


@functools.cache
def _guest_modules() -> list[tuple[str, bytes, bytes]]:
    modules: list[tuple[str, bytes, bytes]] = []
    for name in _MODULES.split():
        path = Path(__file__).parent / "guest" / f"{name}.py"
        modules.append((name, path.read_bytes(), marshal.dumps(SourceFileLoader(name, str(path)).get_code(name))))
    return modules
