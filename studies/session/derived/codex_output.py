"""Reads the outcomes that a bench run of Codex shows only in Codex's own output, as text or as JSON events.

Its model is not told that an MCP call failed, nor how a background command ended unless it asks.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from .turns import Action

_MCP_RESULT = re.compile(r"Wall time: .*\nOutput:")
_PROCESS = re.compile(
    r"Chunk ID: .*\nWall time: .*\nProcess (?:running with session ID (\d+)|exited with code (-?\d+))"
)
_MCP_LINE = re.compile(r"mcp: ([^/]+)/(.+) \((completed|failed)\)")
_EXIT_LINE = re.compile(r" (?:exited (-?\d+)|succeeded) in \S+:")


def is_mcp_call(action: Action) -> bool:
    """Whether this is an MCP call with a result in Codex's form."""
    return action.tool.startswith("mcp__") and bool(_MCP_RESULT.match(action.output))


def amend(actions: Sequence[Action], stdout: str, stderr: str) -> bool:
    """Marks the failed calls of one session, and says whether every outcome is known.

    Other harnesses' calls are unchanged.
    """
    calls = list(filter(is_mcp_call, actions))
    if not calls and not any(_PROCESS.match(action.output) for action in actions):
        return True
    outcomes: dict[str, list[bool]] = defaultdict(list)
    exits: list[int] = []
    for line in stderr.split("\n"):
        if call := _MCP_LINE.fullmatch(line):
            outcomes[_name(call[1], call[2])].append(call[3] == "failed")
        elif ended := _EXIT_LINE.fullmatch(line):
            exits.append(int(ended[1] or 0))
    for item in _items(stdout):
        if item.get("type") == "mcp_tool_call":
            outcomes[_name(item.get("server"), item.get("tool"))].append(item.get("status") == "failed")
        elif item.get("type") == "command_execution" and isinstance(item.get("exit_code"), int):
            exits.append(item["exit_code"])
    reports = stdout.startswith('{"type":"thread.started"') or "OpenAI Codex v" in stderr
    return all([_amend_mcp(calls, outcomes), _amend_background(actions, exits if reports else None)])


def _name(server: object, tool: object) -> str:
    return f"mcp__{server}__{tool}".replace("-", "_")


def _items(stdout: str) -> Iterator[dict[str, Any]]:
    for line in stdout.split("\n"):
        if line.startswith('{"type":"item.completed","item":{'):
            with suppress(ValueError, RecursionError):
                yield json.loads(line)["item"]


def _amend_mcp(calls: Sequence[Action], outcomes: dict[str, list[bool]]) -> bool:
    told = True
    for call in calls:
        if outcomes[call.tool]:
            call.failed |= outcomes[call.tool].pop(0)
        else:
            told = False
    return told


def _amend_background(actions: Sequence[Action], exits: Sequence[int] | None) -> bool:
    """Marks the background commands that failed, and says whether that is certain.

    The text output does not say which command an exit belongs to, so unexplained ones go to the earliest commands.
    """
    running: dict[str, Action] = {}
    explained = 0
    for action in actions:
        state = _PROCESS.match(action.output)
        if state and state[1]:
            running.setdefault(state[1], action)
        elif state:
            action.failed = int(state[2]) != 0
            explained += int(state[2]) > 0
            asked = action.arguments.get("session_id") if isinstance(action.arguments, dict) else None
            if starter := running.pop(str(asked), None):
                starter.failed = action.failed
    if exits is None:
        return not running
    unexplained = max(sum(code > 0 for code in exits) - explained, 0)
    for starter in list(running.values())[:unexplained]:
        starter.failed = True
    return unexplained == 0 or unexplained >= len(running)
