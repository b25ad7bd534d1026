"""Puts bench's relays in front of hooks, and of a repository's MCP servers, so that their calls are recorded."""

import asyncio
import posixpath
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...common.concurrency import now
from ...common.seeds import SeedFile
from ...common.text import quoted
from ...dsl.actions import Stimulus
from ...harnesses.patterns import search
from ...harnesses.profile import present
from ...harnesses.repository import DeclaredHook, DeclaredServer, SettingsFile, matching
from ...records.evidence import Unreadable
from ...sandbox.hooks import HookRelay
from ..context.context import PlayContext
from ..sessions import POLL

_REPORT_GRACE = 5.0


async def with_watched_hooks(context: PlayContext, stimulus: Stimulus) -> Stimulus:
    if not stimulus.hooks:
        return stimulus
    relay = await _hook_relay(context)
    return replace(stimulus, hooks={event: relay.around(event, command) for event, command in stimulus.hooks.items()})


async def _hook_relay(context: PlayContext) -> HookRelay:
    relay = await context.sandbox.hook_relay()
    if not context.evidence.watches_hooks:
        context.evidence.watches_hooks = True
        context.refreshers.append(partial(_catch_up_with_hooks, context, relay))
    return relay


async def _catch_up_with_hooks(context: PlayContext, relay: HookRelay) -> None:
    """Waits for the relays that have started and not reported yet, since a harness need not wait for its hooks."""
    sandbox, evidence, end = context.sandbox, context.evidence, now() + _REPORT_GRACE
    with suppress(Unreadable):
        while now() < end:
            started = sum(map(relay.runs_in, await sandbox.processes()))
            if started <= sum(call.exit is None for call in evidence.hook_calls):
                break
            await asyncio.sleep(POLL)
        if (await sandbox.stat(relay.missed_file)).kind != "missing":
            evidence.unwatched_hooks = evidence.unwatched_hooks or "a hook ran where it could not reach bench"


class SettingsWatcher:
    """Looks through seeded settings files. It rewrites them only once a repository is seeded."""

    def __init__(self, context: PlayContext) -> None:
        self._context = context
        self._known = present(context.harness.profile.data.get("repository"))
        self.servers: dict[str, str] = {}
        """The file of each server that is watched."""

    async def rewritten(self, paths: Collection[str]) -> list[SeedFile]:
        """The settings files among these seeded paths that need a relay, with their new content."""
        context, profile = self._context, self._context.harness.profile
        names = {path: path for path in paths if not context.seeded_files.fingerprints[path].startswith("dir")}
        # A settings file may be a link, or lie in a folder that is one.
        for name in present(self._known.get("settings")) if context.launch_context.has_repository else ():
            path = posixpath.join(context.sandbox.dirs["workspace"], name)
            if (real := await context.seeded_files.resolve(path)) in names:
                names.pop(path, None)
                names[real] = path
        files: list[SeedFile] = []
        for path, name in sorted(names.items(), key=lambda pair: pair[1].count("/")):
            if matching(profile, "settings", name) or matching(profile, "other_hooks", name):
                files += await self._look_at(path, name)
        return files

    async def _look_at(self, path: str, name: str) -> list[SeedFile]:
        context, profile = self._context, self._context.harness.profile
        layout = next(iter(matching(profile, "settings", name)), None)
        try:
            content = await context.sandbox.read(path)
            settings = None if layout is None else SettingsFile(name, content, layout)
        except (Unreadable, ValueError, RecursionError) as problem:
            if layout is None or layout.get("hooks"):
                self._cannot_watch(name, f"cannot be read ({problem})")
            return []
        text = content.decode(errors="replace")
        has_others = any(search(other["pattern"], text) for other in matching(profile, "other_hooks", name))
        if has_others:
            self._cannot_watch(name, "may have hooks of a kind that bench cannot watch")
        if settings is None:
            return []
        before = settings.dump()
        for hook in () if has_others else settings.hooks(present(self._known.get("events"))):
            await self._watch_hook(hook, name)
        for server in settings.servers() if context.launch_context.has_repository else ():
            await self._watch_server(server, name)
        return [] if settings.dump() == before else [SeedFile(path, "file", settings.dump())]

    async def _watch_hook(self, hook: DeclaredHook, file: str) -> None:
        context = self._context
        if not context.launch_context.has_repository:
            self._cannot_watch(file, "has hooks, and no `seed` has had `repository`")
        elif hook.command is None:
            self._cannot_watch(file, f"has a hook for {quoted(hook.event)} that is not a shell line")
        else:
            hook.entry["command"] = (await _hook_relay(context)).around(hook.event, hook.command)

    async def _watch_server(self, server: DeclaredServer, file: str) -> None:
        context, command = self._context, server.command
        is_taken = server.name in context.launch_context.mcp or self.servers.get(server.name, file) != file
        if command is None or is_taken or context.sandbox.is_relay(command):
            return
        # The command stays in the file, because the harness may fill in variables there.
        server.start_with([*await context.sandbox.mcp_command(server.name, {"command": []}), *command])
        self.servers[server.name] = file

    def _cannot_watch(self, file: str, why: str) -> None:
        evidence = self._context.evidence
        shown = posixpath.relpath(file, evidence.dirs["workspace"])
        evidence.unwatched_hooks = evidence.unwatched_hooks or f"{quoted(shown, 200)} {why}"
