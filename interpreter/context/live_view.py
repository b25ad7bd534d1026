"""The sandbox as checks see it.

Checks run in a thread, so that a slow one cannot delay other scenarios' replies. Each read of the sandbox is handed
back to the event loop.
"""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from ...common.generic import T
from ...common.paths import absolute
from ...common.text import quoted
from ...oracles.values import Undecided
from ...records.evidence import Changes, Completed, FileFacts, ProcessFacts, Unreadable
from ...sandbox import Sandbox
from .seeded import SeededFiles
from .unseen import HOME, looked_for

SH_LIMIT = 30.0
_WITH_EMPTY_HOME = 'HOME=$(mktemp -d) || exit; export HOME; sh -c "$1"; status=$?; rm -rf "$HOME"; exit $status'


class LiveSandboxView:
    def __init__(
        self, sandbox: Sandbox, seeded_files: SeededFiles, system_path: str, owned: Callable[[str], bool]
    ) -> None:
        self._sandbox = sandbox
        self._seeded_files = seeded_files
        self._system_path = system_path
        self._owned = owned
        self._loop = asyncio.get_running_loop()
        self.looked_at: set[str] = set()
        """Absolute paths that checks have read, which the receipt then keeps."""
        self.ran_commands = False
        self._left_running: list[ProcessFacts] | None = None

    async def stop(self) -> list[ProcessFacts]:
        """Ends every process, and returns those that were running. Later reads of `processes` give the same list."""
        if self._left_running is None:
            self._left_running = await self._sandbox.processes()
        await self._sandbox.stop_all()
        return self._left_running

    def _await(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _look(self, work: Coroutine[Any, Any, T]) -> T:
        """Reads from the sandbox. A failed read becomes Undecided, so that `has` does not take the thing for absent."""
        try:
            return self._await(work)
        except Unreadable as problem:
            raise Undecided(str(problem)) from None

    def _locate(self, path: str) -> str:
        if not path or "\0" in path:
            raise Unreadable(f"{path!r} is not a path")
        located = absolute(path, self._sandbox.dirs)
        self.looked_at.add(located)
        return located

    def stat(self, path: str) -> FileFacts:
        return self._look(self._sandbox.stat(self._locate(path)))

    def read(self, path: str) -> bytes:
        return self._look(self._sandbox.read(self._locate(path)))

    def glob(self, pattern: str) -> list[str]:
        dirs = self._sandbox.dirs
        pattern = absolute(pattern, dirs) if pattern.startswith("~/") else pattern
        return self._look(self._sandbox.glob(pattern, dirs["workspace"]))

    def changed(self, path: str) -> bool:
        return self._await(self._seeded_files.changed(self._locate(path)))

    def changes(self) -> Changes:
        present = self._look(self._sandbox.manifest([self._sandbox.dirs["workspace"]]))
        return self._seeded_files.changes(present, self._owned)

    def processes(self) -> list[ProcessFacts]:
        return self._look(self._sandbox.processes()) if self._left_running is None else self._left_running

    def require_no_look_at_home(self, command: str) -> None:
        """Raises Undecided if the command looks in its own empty home for something that is in the harness's."""
        for path in () if "HOME=" in command else looked_for(command, HOME):
            if self.glob(f"~{path or '/*'}"):
                mend = f"write {quoted(f'../home{path}')}, or use `file`"
                raise Undecided(f"an `sh` has an empty home, and misses the run's {quoted(f'~{path}')}; {mend}")

    def sh(self, command: str) -> Completed:
        self.require_no_look_at_home(command)
        try:
            return self.run(command, SH_LIMIT)
        except TimeoutError:
            raise Undecided(f"the command did not end within {SH_LIMIT:g} s") from None

    def run(self, command: str, timeout: float) -> Completed:
        """Runs a shell command in the workspace, with an empty home folder. Raises TimeoutError."""
        self.ran_commands = True
        words = ["/bin/sh", "-c", _WITH_EMPTY_HOME, "sh", command]
        env = {"PATH": self._system_path, "LANG": "C.UTF-8"}
        return self._await(self._sandbox.run(words, env, self._sandbox.dirs["workspace"], timeout))
