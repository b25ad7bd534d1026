"""Judges the repository's MCP servers. One has started if the harness greeted it to the end, or offers its tools.

Otherwise the server's command is run by itself in the sandbox, to learn why.
"""

import json
import os
import re
import shlex
from collections.abc import Iterator

from ...common.data import Data
from ...harnesses.profile import Profile
from ...harnesses.repository import DeclaredServer
from ...harnesses.templates import TemplateScope
from ...records.receipt import Play
from .failures import last_line, sandbox_lack
from .player import offered_in
from .project import Project
from .report import Item, Problem, Unproven, Working

_DOWNLOADERS = {"npx", "bunx", "pnpx", "pnpm", "yarn", "uv", "uvx", "pipx", "docker", "podman", "deno"}
_TIMED_OUT = "124"
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
_INITIALIZE = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": _HELLO})


def _cannot_start(server: DeclaredServer) -> str | None:
    """Why running this server's command in the sandbox would prove nothing."""
    if server.entry.get("enabled") is False or server.entry.get("disabled") is True:
        return "it is switched off"
    if not server.command:
        return "it is at a URL, and the sandbox has no network"
    if os.path.basename(server.command[0]) in _DOWNLOADERS:
        return f"`{server.command[0]}` needs the network, which the sandbox lacks"
    if re.search(r"\$\{?\w|\{(env|file):", json.dumps(server.entry)):
        return "it offered no tools, but it uses variables, which the sandbox may lack"
    return None


def trial_starts(project: Project) -> dict[str, Data]:
    """For a `let`: `server_N` is the stderr of a server that is greeted, then a line with its exit code."""
    lets: dict[str, Data] = {}
    for number, (_, server) in enumerate(project.servers):
        if server.command and not _cannot_start(server):
            env, cwd = server.entry.get("env") or server.entry.get("environment"), server.entry.get("cwd") or "."
            settings = [f"{name}={value}" for name, value in env.items()] if isinstance(env, dict) else []
            start = shlex.join(["timeout", "10", "env", *settings, *server.command])
            greeting = f"cd {shlex.quote(str(cwd))} && echo {shlex.quote(_INITIALIZE)} | {start}"
            # Without the function and the indent, `sh` would take the server's failure for its own, and be unreadable.
            line = f"greet() {{ {greeting}; }}; (greet 2>&1 >/dev/null; code=$?; echo; echo $code) | sed 's/^/ /'"
            lets[f"server_{number}"] = f"sh({json.dumps(line, ensure_ascii=False)}).stdout[-2000:]"
    return lets


def judge_servers(project: Project, play: Play, profile: Profile) -> Iterator[Item]:
    offered = [f"{tool.namespace or ''}/{tool.name}" for tool in offered_in(play)]
    requests = (play.fixtures and play.fixtures.mcp_requests) or []
    # A harness sends this only once the server has answered.
    greeted = {request.server for request in requests if request.method == "notifications/initialized"}
    for number, (file, server) in enumerate(project.servers):
        subject, scope = f"server {server.name}", TemplateScope({"server": server.name, "tool": ""})
        prefix = "/".join(scope.text(profile.tools.get("mcp", {}).get(key)) or "" for key in ("namespace", "name"))
        said, _, code = str(play.names.get(f"server_{number}", "")).rstrip().rpartition("\n ")
        if server.name in greeted or (prefix != "/" and any(name.startswith(prefix) for name in offered)):
            yield Working(file, subject, "it starts")
        elif not server.command and not any("url" in key.lower() for key in server.entry) and "command" in server.entry:
            yield Problem(file, subject, "does-not-start", "its command or arguments are not text")
        elif why := _cannot_start(server):
            yield Unproven(file, subject, why)
        elif not code:
            yield Unproven(file, subject, "the harness offered none of its tools, and bench could not run its command")
        elif code in ("0", _TIMED_OUT):
            yield Unproven(file, subject, "the harness offered none of its tools, though its command did not fail")
        elif lack := sandbox_lack(" ".join(server.command or ()), said, project):
            yield Unproven(file, subject, lack)
        else:
            yield Problem(file, subject, "does-not-start", f"it exited with {code} ({last_line(said)})")
