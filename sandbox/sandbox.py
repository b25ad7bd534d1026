"""One open sandbox, whatever its back end. All paths are absolute, and every method may raise SandboxLost.

Once a limit is exceeded, nothing more is started or seeded, but what the harness left can still be read and exported.
"""

import asyncio
import itertools
import posixpath
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from ..common.data import Data
from ..common.generic import ignore
from ..common.limits import Limits
from ..common.seeds import SeedFile
from ..records.evidence import Completed, FileFacts, HookCall, McpCall, McpRequest, ProcessFacts, Unreadable
from . import hooks, mcp
from .channel import Channel, Refused, expect, optional
from .errors import SandboxError, SandboxLost
from .guest.files import LARGEST
from .guest.loop import describe
from .mcp_server import McpServer
from .network import Network
from .process import Process
from .replica import Replica
from .transfer import Export, batches
from .transport import Connections

_UNITS = {"processes": "processes and threads", "disk": "bytes on disk", "files": "files", "memory": "bytes of memory"}


@contextmanager
def _refusal_as(kind: type[Exception], prefix: str = "") -> Generator[None]:
    try:
        yield
    except Refused as error:
        raise kind(f"{prefix}{error}") from None


class Sandbox:
    def __init__(self, channel: Channel, dirs: Mapping[str, str], private: str, path: str, limits: Limits) -> None:
        self.dirs = dirs
        """The sandbox's folders by name.

        workspace, home, outside, bin, out and hidden are siblings, and hidden is not created. harness is the root.
        """
        self.lost: str | None = None
        """Why the sandbox was lost, or None if it was not."""
        self.mcp_calls: list[McpCall] = []
        self.mcp_requests: list[McpRequest] = []
        self.hook_calls: list[HookCall] = []
        self._hook_relay: hooks.HookRelay | None = None
        self.on_change: Callable[[], None] = ignore
        """Called when a process exits, prints on a terminal or answers, at MCP or hook traffic, and when lost."""
        self._channel = channel
        self._private = private
        self.path = path
        """The back end's PATH."""
        self._limits = limits
        self._connections = Connections(channel)
        self.network = Network(channel)
        """Reports nothing unless the `Spec` had a network."""
        self._numbers = itertools.count(1)
        self._processes: dict[int, Process] = {}
        self._waiters: set[asyncio.Event] = set()
        self._seeding = asyncio.Lock()
        channel.on_failure = self._failed
        channel.events.update(
            terminal=lambda number, value, body: self._processes[number].on_terminal(value, body),
            answers=lambda number, value, body: self._processes[number].on_answers(value, body),
            exit=lambda number, value, body: self._processes[number].on_exit(value, body),
            limit=self._limit_passed,
        )

    def check(self) -> None:
        """If the sandbox is lost, raises SandboxLost, or SandboxError if the harness is not to blame."""
        self._channel.check()
        if self.lost:
            raise SandboxLost(self.lost)

    async def listen(self, connection: Callable[[], asyncio.Protocol], port: int = 0) -> int:
        """A port whose connections are carried to these protocols: a free one on 127.0.0.1, or `port` on every host."""
        with _refusal_as(SandboxError, "cannot listen in the sandbox: "):
            return await self._connections.listen(connection, port)

    async def start(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        cwd: str,
        io: Literal["closed", "pipe", "terminal", "lines"] = "closed",
        size: tuple[int, int] = (120, 40),
    ) -> Process:
        """Starts a program, looked up on `env["PATH"]`. Raises SandboxError naming the path that is missing."""
        return await self._start(next(self._numbers), command, env, cwd, io, size)

    async def _start(
        self, number: int, command: Sequence[str], env: Mapping[str, str], cwd: str, io: str, size: tuple[int, int]
    ) -> Process:
        self.check()
        process = Process(self._channel, number, size if io == "terminal" else None, self._changed)
        self._processes[number] = process
        size = process.terminal.size if process.terminal else (0, 0)
        words, variables = [str(word) for word in command], {str(name): str(value) for name, value in env.items()}
        with _refusal_as(SandboxError, "cannot start the program: "):
            process.pid = await self._channel.ask(
                "start", number, io, words, variables, cwd, size, parse=lambda pid: expect(pid, int)
            )
        return process

    async def run(self, command: Sequence[str], env: Mapping[str, str], cwd: str, timeout: float) -> Completed:
        """Runs one of bench's own commands, which `processes` leaves out.

        On a timeout, kills it and raises TimeoutError.
        """
        number = next(self._numbers)
        changed = asyncio.Event()
        self._waiters.add(changed)
        try:
            process = await self._start(number, command, env, cwd, "own", (0, 0))
            async with asyncio.timeout(timeout):
                while process.exit is None and not self.lost:
                    await changed.wait()
                    changed.clear()
        except TimeoutError:
            await self._channel.ask("stop", number)
            raise
        except asyncio.CancelledError:
            self._channel.tell("stop", number)
            raise
        finally:
            self._waiters.discard(changed)
        self.check()
        assert process.exit is not None
        streams = await process.streams()
        del self._processes[number]
        return Completed(process.exit, streams.stdout, streams.stderr)

    async def put(self, files: Sequence[SeedFile]) -> None:
        """Seeds files, making their parents and replacing what is there. Raises SandboxError for a path outside `dirs`.

        A link is replaced itself, not its target. A folder is merged into a folder. A file keeps its mode unless one is
        given.
        """
        self.check()
        async with self._seeding:
            with _refusal_as(SandboxError, "cannot seed: "):
                for batch in batches(files):
                    await self._channel.ask("put", batch)

    async def stat(self, path: str) -> FileFacts:
        """What is at the path. Raises Unreadable if that cannot be found out."""

        def parse(value: Any) -> FileFacts:
            kind, target, size, mode = value
            if kind not in ("missing", "file", "dir", "link", "special"):
                raise ValueError("an unknown kind of file")
            return FileFacts(kind, optional(target, str), optional(size, int), optional(mode, int))

        with _refusal_as(Unreadable):
            return await self._channel.ask("stat", path, parse=parse)

    async def read(self, path: str) -> bytes:
        """Reads a file. Raises Unreadable if it is missing, not a regular file, or over 64 MB."""
        parts: list[bytes] = []
        with _refusal_as(Unreadable):
            await self._channel.ask("read", path, on_part=lambda _, data: parts.append(data), room=LARGEST + 10**6)
        return b"".join(parts)

    async def glob(self, pattern: str, cwd: str) -> list[str]:
        """The matching paths, sorted and with dot files. They are relative if the pattern is.

        Raises Unreadable if a folder cannot be searched.
        """
        found: set[str] = set()
        with _refusal_as(Unreadable):
            await self._channel.ask("glob", pattern, cwd, on_part=lambda path, _: found.add(expect(path, str)))
        return sorted(found)

    async def which(self, program: str, path: str) -> str | None:
        return await self._channel.ask("which", program, path, parse=lambda found: optional(found, str))

    async def python(self) -> str:
        """The interpreter that runs the guest, so one that is sure to work inside."""
        return await self._channel.ask("python", parse=lambda path: expect(path, str))

    async def can_nest(self) -> bool:
        """Whether a program could start a sandbox of its own. Ask only before anything was started."""
        with _refusal_as(SandboxError, "cannot start a process in the sandbox: "):
            return await self._channel.ask("can-nest", parse=lambda can: expect(can, bool))

    async def manifest(self, roots: Sequence[str], depth: int = 4096) -> dict[str, str]:
        """A fingerprint for each path at or under the roots.

        A folder's begins with `dir`, or with `closed` if it cannot be entered. What cannot be seen is `unreadable`.
        """
        found: dict[str, str] = {}

        def add(part: Any, _: bytes) -> None:
            found[expect(part[0], str)] = expect(part[1], str)

        with _refusal_as(Unreadable, "cannot list the files: "):
            await self._channel.ask("manifest", list(roots), depth, on_part=add)
        return found

    async def contents(self, paths: Sequence[str], largest: int, room: int) -> dict[str, bytes]:
        """The contents of those files that can be read and have at most `largest` bytes, up to `room` bytes in all."""
        found: dict[str, bytes] = {}

        def add(path: Any, data: bytes) -> None:
            found[expect(path, str)] = data

        with _refusal_as(Unreadable, "cannot read the files: "):
            await self._channel.ask("contents", list(paths), largest, room, on_part=add, room=room + 10**8)
        return found

    async def processes(self) -> list[ProcessFacts]:
        """The live processes, without the guest, `run` commands and the started processes themselves."""
        found: list[ProcessFacts] = []

        def add(part: Any, _: bytes) -> None:
            found.append(ProcessFacts(expect(part[0], int), expect(part[1], str)))

        with _refusal_as(Unreadable, "cannot list the processes: "):
            await self._channel.ask("processes", on_part=add)
        return found

    async def stop_all(self) -> None:
        """Kills everything but the guest, and waits."""
        await self._channel.ask("stop")

    async def mcp_command(self, name: str, definition: Mapping[str, Data]) -> list[str]:
        """The command that a harness starts to reach this MCP server (scripted, or a relay to the user's own)."""
        default_env: Data = {"PATH": f"{self.dirs['bin']}:{self.path}", "HOME": self.dirs["home"]}
        own = {**definition, "default_env": default_env} if "command" in definition else None
        return await self.serve_mcp(McpServer(name, definition, self.record_mcp), own)

    async def serve_mcp(self, server: McpServer, own: Mapping[str, Data] | None = None) -> list[str]:
        """The command whose stdin and stdout lead to this server."""
        script = f"{self._private}/mcp_relay.py"
        await self.put([SeedFile(script, "file", mcp.script())])
        port = await self.listen(mcp.McpStdio(server, own, self._lose).connection)
        return [await self.python(), "-I", "-S", script, str(port)]

    def record_mcp(self, request: McpRequest, let_in: bool) -> None:
        self.mcp_requests.append(request)
        if let_in and request.method == "tools/call":
            tool, arguments = str(request.params.get("name")), request.params.get("arguments", {})
            self.mcp_calls.append(McpCall(request.server, tool, arguments))
        self._changed()

    async def hook_relay(self) -> hooks.HookRelay:
        """What to put in front of a hook, so that its calls show in `hook_calls`."""
        if self._hook_relay is None:
            script = f"{self._private}/relay.py"  # Harnesses print the path, so it must not answer a search for "hook".
            await self.put([SeedFile(script, "file", hooks.script())])
            port = await self.listen(hooks.HookLog(self.hook_calls, self._changed, self._lose).connection)
            self._hook_relay = hooks.HookRelay([await self.python(), "-I", "-S", script, str(port)])
        return self._hook_relay

    def is_relay(self, command: Sequence[str]) -> bool:
        """Whether the command starts one of bench's own scripts."""
        return any(word.startswith(f"{self._private}/") for word in command)

    async def export(self, root: str, destination: Path) -> None:
        """Copies a folder to a new host folder.

        Skips special files, links that lead out, and anything over 200 levels deep.
        """
        try:
            export = Export(destination, self._limits)
            with _refusal_as(SandboxLost, f"{root} cannot be copied within the sandbox's limits: "):
                await self._channel.ask("export", root, on_part=export.add, room=2 * self._limits.disk + 10**8)
            export.finish()
        except OSError as error:
            raise SandboxError(f"cannot export to {destination}: {describe(error)}") from None

    async def pack(self, names: Sequence[str], replica: Replica) -> None:
        """Copies these of its `dirs` exactly into the replica. Call `stop_all` first."""
        base = posixpath.dirname(self.dirs["workspace"])
        with _refusal_as(SandboxLost, "its files cannot be copied: "):
            await self._channel.ask("pack", base, list(names), on_part=replica.add, room=2 * self._limits.disk + 10**9)

    async def unpack(self, replica: Replica) -> None:
        """Replaces its folders with the replica's. A link to the hidden files or to a scratch folder is cut."""
        with _refusal_as(SandboxError, "cannot copy the run's files: "):
            for batch in replica.batches():
                await self._channel.ask("unpack", batch)
            await self._channel.ask("cut-links")

    def _limit_passed(self, _: int, name: Any, __: bytes) -> None:
        unit = _UNITS[name]
        self._lose(f"the harness passed the sandbox's limit of {getattr(self._limits, name):,} {unit} (limits.{name})")

    def _lose(self, reason: str) -> None:
        self.lost = self.lost or reason
        self._changed()

    def _failed(self) -> None:
        self._release()
        self._lose(str(self._channel.failure))

    def close(self) -> None:
        """Closes the control stream, which ends the guest. Only the back end calls this."""
        self.on_change = ignore
        self._channel.on_failure = self._release
        self._channel.fail(SandboxError("the sandbox is closed"))

    def _release(self) -> None:
        self._connections.drop_all()
        for process in self._processes.values():
            if process.terminal:
                process.terminal.close()

    def _changed(self) -> None:
        for waiter in self._waiters:
            waiter.set()
        self.on_change()
