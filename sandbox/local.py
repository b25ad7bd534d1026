"""A guest that is a child process of bench, and the back end without isolation, which is no more than that."""

import asyncio
import os
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress

from .backend import GUEST_ARGUMENTS, Backend, Placement, Spec
from .errors import SandboxError
from .installs import host_python, system_path
from .mounts import temporary_name


class LocalGuest:
    def __init__(self, process: asyncio.subprocess.Process, placement: Placement, grace: float) -> None:
        self.placement = placement
        self._process = process
        self._grace = grace

    @classmethod
    async def start(
        cls, wrapper: Sequence[str], stream: socket.socket, placement: Placement, grace: float, fds: Sequence[int] = ()
    ) -> "LocalGuest":
        """Starts a guest. `grace` is how many seconds it gets to end by itself when the sandbox closes."""
        command = [*wrapper, str(host_python()), *GUEST_ARGUMENTS]
        try:
            # Start it in a new process session, so that it gets neither the user's terminal nor Ctrl+C.
            process = await asyncio.create_subprocess_exec(
                *command,
                stdin=stream.fileno(),
                stdout=stream.fileno(),
                stderr=asyncio.subprocess.PIPE,
                env={},
                cwd="/",
                pass_fds=fds,
                start_new_session=True,
            )
        except OSError as error:
            raise SandboxError(f"cannot start {command[0]}: {error.strerror}") from None
        return cls(process, placement, grace)

    async def last_words(self) -> bytes:
        assert self._process.stderr
        return await self._process.stderr.read(65536)

    async def check_backend(self) -> None:
        """There is nothing between bench and this guest that could break."""

    async def dispose(self) -> None:
        try:
            async with asyncio.timeout(self._grace):
                await self._process.communicate()
        except TimeoutError:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            await self._process.communicate()


class Unisolated(Backend):
    """The harness runs as the user, in a temporary folder, and sees all that the user sees."""

    name = "none"
    enforces = ("processes", "memory")

    def __init__(self) -> None:
        if sys.platform != "linux":
            raise SandboxError("--sandbox none works on Linux only; install and start Docker to get a sandbox")
        self.path = system_path()

    async def launch(self, spec: Spec, stream: socket.socket) -> LocalGuest:
        if spec.network:
            raise SandboxError("with `--sandbox none`, bench cannot stand in for the network")
        root = os.path.abspath(spec.root) if spec.root else None
        return await LocalGuest.start((), stream, Placement(temporary_name(), root, isolated=False), grace=120)
