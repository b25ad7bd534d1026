"""Finds calls to an MCP server that bench does not watch, such as a repository's own. `mcp.calls` would miss them."""

import re
from collections.abc import Collection

from ..common.text import quoted
from ..records.evidence import CallRecord, Evidence
from .values import Undecided


def require_watched(evidence: Evidence) -> None:
    """Raises Undecided if no server is watched, or if a call may have reached another."""
    if evidence.mcp_servers is None:
        return
    if not evidence.mcp_servers:
        raise Undecided("no `seed` has had `mcp` yet, so bench watches no server; seed one first")
    servers = {_plain(server) for server in evidence.mcp_servers}
    for record in (record for run in evidence.runs for record in run.calls):
        may_have_run = record.offered or (record.result is not None and record.result.failed is False)
        if may_have_run and (_is_unwatched(record, servers) or _reached_configured(record, evidence)):
            raise Undecided(
                f"the call of {quoted(record.call.name)} went to an MCP server that bench does not watch;"
                " start that server from `seed.mcp` with `command`, or check the call's result or effect"
            )


def _is_unwatched(record: CallRecord, servers: Collection[str]) -> bool:
    """Whether the call went to an unwatched server.

    An `mcp` turn names its server; for other calls the name shows it.
    """
    if record.mcp_server is not None:
        return _plain(record.mcp_server) not in servers
    call = record.call
    name = _plain(f"{call.namespace}__{call.name}" if call.namespace else call.name)
    joint = "__" if name.startswith("mcp__") else "_"
    return name.startswith("mcp_") and not any(name.startswith(f"mcp{joint}{server}{joint}") for server in servers)


def _reached_configured(record: CallRecord, evidence: Evidence) -> bool:
    """Whether it may have gone to a server that a settings file names, even one with a seeded server's name."""
    call = record.call
    name = _plain(f"{call.namespace}__{call.name}" if call.namespace else call.name)
    seeded = {_plain(server) for server in evidence.mcp_servers or ()}
    configured = {_plain(server) for server in evidence.configured_servers}
    named = [server for server in seeded | configured if re.match(rf"(mcp_+)?{server}_", name)]
    server = _plain(record.mcp_server or max(named, key=len, default=""))
    if server not in configured:
        return False
    recorded = any(_plain(each.server) == server for each in evidence.mcp_calls)
    return server not in seeded or not (recorded or (record.result and record.result.failed))


def _plain(name: str) -> str:
    """The name as harnesses write it in a tool's name, with `_` for each character that is not allowed there."""
    return re.sub(r"\W", "_", name)
