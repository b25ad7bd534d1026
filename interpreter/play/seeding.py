"""Puts a scenario's seeds and a profile's config files in the sandbox, and records them as seeded."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...common.paths import absolute, within
from ...common.seeds import SeedFile
from ...dsl.actions import Seed
from ...gateway.fixtures.http import HttpFixture
from ...harnesses.launch import ConfigFile, Unsupported
from ...records.evidence import Unreadable
from ..context.context import PlayContext
from ..context.wakeup import Stop
from .mcp_servers import McpServers
from .mcp_settings import configured_servers
from .watching import SettingsWatcher

# The fixed identity and date give the same commit ids every time.
_GIT_ENV = {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in (("NAME", "bench"), ("EMAIL", "bench@example.invalid"), ("DATE", "2024-01-01T00:00:00Z"))
}
_GIT_SEED = """
git -c init.defaultBranch=main init -q
git config user.name bench
git config user.email bench@example.invalid
git add -A
git commit -q --allow-empty --no-verify -m Seed
"""


@dataclass(frozen=True, slots=True)
class _Written:
    """A config file that bench wrote for an earlier session."""

    file: ConfigFile
    seeded: bytes | None
    fingerprint: str | None


class Seeder:
    def __init__(self, context: PlayContext, http: HttpFixture, command_limit: float) -> None:
        self._context, self._http, self._command_limit = context, http, command_limit
        self._configs: dict[str, _Written] = {}
        self._watcher = SettingsWatcher(context)
        self.mcp = McpServers(context.sandbox)
        self.ran_commands = False

    async def seed(self, seed: Seed) -> None:
        context = self._context
        placed = context.harness.instruction_files(seed.instructions, seed.skills, context.launch_context)
        await self._put([*seed.files, *(SeedFile(path, "file", text.encode()) for path, text in placed.items())])
        context.launch_context = context.launch_context.with_seed(seed)
        await self._watch_settings()  # before the commit, so that git sees no change
        if seed.git:
            await require_program(context, "git")
            await self._run(_GIT_SEED, "`seed.git`")
        if seed.run is not None:
            self.ran_commands = True
            await self._run(seed.run, "`seed.run`")
            await self._watch_settings()
        self._http.routes.seed(seed.http or {})
        if seed.network is not None:
            await context.require_network().seed(seed.network)
        servers = {name: await self.mcp.seed(name, server) for name, server in seed.mcp.items()}
        context.launch_context = replace(context.launch_context, mcp={**context.launch_context.mcp, **servers})
        context.evidence.mcp_servers = (*context.launch_context.mcp, *self._watcher.servers)
        if context.evidence.mcp_servers:
            # Skip the config files that bench wrote itself, since they name only the seeded servers.
            seeded = [path for path in context.seeded_files.fingerprints if not self._stands(path)]
            context.evidence.configured_servers = await configured_servers(context, seeded)

    async def _watch_settings(self) -> None:
        seeded = [path for path in self._context.seeded_files.fingerprints if not self._stands(path)]
        await self._put(await self._watcher.rewritten(seeded))

    async def configure(self, files: Sequence[ConfigFile]) -> None:
        """Writes this session's config files, and undoes those of the session before."""
        wanted = {file.path: file for file in files}
        seeded = {path: await self._seeded(path) for path in {*wanted, *self._configs}}
        changes: list[SeedFile] = []
        for path, own in seeded.items():
            file = wanted.get(path)
            if self._stands(path) and self._configs[path].file == file:
                continue  # Writing it again would hide what the harness has done to it.
            content = file.merged(own) if file else own
            if content is None:
                changes.append(SeedFile(path, "delete"))
            elif content != own or path in self._configs:
                changes.append(SeedFile(path, "file", content, mode=file.mode if file else None))
        await self._put(changes)
        fingerprints = self._context.seeded_files.fingerprints
        self._configs = {path: _Written(file, seeded[path], fingerprints.get(path)) for path, file in wanted.items()}

    def _stands(self, path: str) -> bool:
        """Whether bench wrote this config file, and no seed has replaced it since."""
        return path in self._configs and self._configs[path].fingerprint == self._context.seeded_files.fingerprints.get(
            path
        )

    async def _seeded(self, path: str) -> bytes | None:
        """What the scenario itself last put at this path."""
        if self._stands(path):
            return self._configs[path].seeded
        if path not in self._context.seeded_files.fingerprints and self._context.evidence.runs:
            return None
        try:
            return await self._context.sandbox.read(path)
        except Unreadable:
            return None

    async def _put(self, files: Sequence[SeedFile]) -> None:
        if not files:
            return
        context = self._context
        located = [replace(file, path=absolute(file.path, context.sandbox.dirs)) for file in files]
        for file, written in zip(located, files, strict=True):
            if not any(within(posixpath.normpath(file.path), root) for root in context.seeded_files.roots):
                raise Stop("error", f"cannot seed {written.path}: it is outside the sandbox's folders")
        merging = [file for file in located if file.kind in ("dir", "copy") and context.evidence.runs]
        # The folder may already hold the harness's work. Count only what this seed changes as seeded.
        before = await context.seeded_files.survey() if merging else None
        await context.sandbox.put(located)
        if before is not None:
            await context.seeded_files.adopt_difference(before)
        await context.seeded_files.adopt_paths(file.path for file in located if file not in merging)

    async def _run(self, script: str, what: str) -> None:
        context, dirs = self._context, self._context.sandbox.dirs
        env = {"HOME": dirs["home"], "PATH": f"{dirs['bin']}:{context.launch_context.system_path}", "LANG": "C.UTF-8"}
        before = await context.seeded_files.survey()
        try:
            done = await context.sandbox.run(
                ["/bin/sh", "-ec", script], env | _GIT_ENV, dirs["workspace"], self._command_limit
            )
        except TimeoutError:
            raise Stop("error", f"{what} did not end within {self._command_limit:g} s") from None
        if done.exit:
            said = "".join(output.head + output.tail for output in (done.stdout, done.stderr)).strip()[-1000:]
            raise Stop("error", f"{what} exited with {done.exit}" + (f": {said}" if said else ""))
        await context.seeded_files.adopt_difference(before)


async def require_program(context: PlayContext, program: str) -> None:
    if not await context.sandbox.which(program, context.launch_context.system_path):
        raise Unsupported(f"needs program-{program}, and the sandbox has no `{program}`")
