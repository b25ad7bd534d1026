"""Reads Codex's transcripts.

`response_item` rows hold what the model sent and got, and `item_completed` events what Codex did. Some models call
tools from inside a script. Those calls are counted in its place, and the script itself only if it failed or made none.
"""

import posixpath
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from ....harnesses.harness import open_harness
from ..documents import JsonObject
from ..model import Meta, WorkLog
from .effects import FileEdit, hunk_edits
from .rows import text_in
from .turns import Action, ModelTurn, derive, tool_name

_SCRIPT = "exec"
_SCRIPT_FAILED = re.compile(r"Script (failed|terminated)")
_CALLS = ("function_call", "custom_tool_call")
_WORK = ("CommandExecution", "FileChange", "McpToolCall")


def recognises(rows: Sequence[JsonObject]) -> bool:
    return any(row.get("type") == "session_meta" and "payload" in row for row in rows)


def read(path: Path, rows: Sequence[JsonObject], warnings: list[str]) -> WorkLog:
    reader = _Reader()
    for row in rows:
        if row.get("type") in ("session_meta", "turn_context", "response_item", "event_msg"):
            reader.take(row.record("payload"), row["type"], row.text("timestamp"))
    start = next(row for row in rows if row.get("type") == "session_meta")
    root = start.record("payload").text("cwd")
    project, date = posixpath.basename(root) or "unknown", start.text("timestamp")[:10]
    meta = Meta(model=reader.model or "unknown", project=project, date=date, task_prompt=reader.prompt)
    return derive(str(path), meta, reader.finished(), root, warnings=warnings)


class _Reader:
    def __init__(self) -> None:
        self.model = self.prompt = self._cwd = ""
        self._harness = open_harness("codex")
        self._turns: list[ModelTurn] = []
        self._replying = False
        self._actions: dict[str, Action] = {}
        self._settled: set[str] = set()
        """The calls whose outcome an event has given. That overrides what the text of their result suggests."""
        self._scripts: list[tuple[ModelTurn, Action, list[Action]]] = []

    def take(self, payload: JsonObject, row_type: str, at: str) -> None:
        kind, call_id = payload.text("type"), payload.text("call_id")
        if row_type in ("session_meta", "turn_context"):
            self._cwd, self.model = payload.text("cwd", self._cwd), self.model or payload.text("model")
        elif kind == "item_completed":
            self._take_item(payload.record("item"), at)
        elif kind == "message" and payload.get("role") == "assistant":
            self._turn().say += text_in(payload, "content")
        elif kind == "message":
            self._replying = False
        elif kind in _CALLS:
            name = tool_name(payload.text("namespace"), payload.text("name"))
            arguments = payload.text("arguments") or payload.text("input")
            action = self._actions[call_id] = Action(name, arguments, self._cwd, at)
            self._turn().actions.append(action)
            if action.tool == _SCRIPT:
                self._scripts.append((self._turn(), action, []))
        elif kind.removesuffix("_output") in _CALLS and (action := self._actions.get(call_id)):
            self._replying = False
            action.output = text_in(payload, "output")
            if action.tool == _SCRIPT:
                action.failed = not action.output.startswith("Script ") or bool(_SCRIPT_FAILED.match(action.output))
            elif call_id not in self._settled:
                action.failed = bool(self._harness.failed(action.output))

    def finished(self) -> list[ModelTurn]:
        for turn, script, inner in self._scripts:
            place = next(index for index, action in enumerate(turn.actions) if action is script)
            turn.actions[place : place + 1] = [*inner, script] if script.failed or not inner else inner
        return self._turns

    def _turn(self) -> ModelTurn:
        if not self._replying:
            self._turns.append(ModelTurn())
            self._replying = True
        return self._turns[-1]

    def _take_item(self, item: JsonObject, at: str) -> None:
        if item.get("type") == "UserMessage":
            self.prompt = self.prompt or text_in(item, "content")
        if item.get("type") not in _WORK:
            return
        if (action := self._actions.get(item.text("id"))) is None:
            if not self._scripts or item.get("source") == "user_shell":
                return
            action = _inner_action(item, self._cwd, at)
            self._scripts[-1][2].append(action)
        self._settled.add(item.text("id"))
        # When a session ends, Codex stops what still runs in the background, and may record that as exit code -1,
        # or as 137. Before the closing reply, 137 means that something else killed the command.
        codes = (-1,) if self._turns[-1].actions else (-1, 137)
        stopped = item.get("exit_code") in codes and "\nProcess running with session ID" in action.output
        action.failed = item.get("status") != "completed" and not stopped
        action.exit = code if isinstance(code := item.get("exit_code"), int) else None
        if item["type"] == "FileChange":
            changes = item.record("changes")
            action.edits = [edit for path in changes for edit in _edits(path, changes.record(path))]


def _inner_action(item: JsonObject, cwd: str, at: str) -> Action:
    if item["type"] == "CommandExecution":
        folder = unquote(item.text("cwd", cwd).removeprefix("file://"))
        return Action(
            "exec_command", {"command": item.get("command")}, folder, at, output=item.text("aggregated_output")
        )
    if item["type"] == "FileChange":
        return Action(
            "apply_patch", list(item.record("changes")), cwd, at, output=item.text("stdout") + item.text("stderr")
        )
    name = f"mcp__{item.text('server')}__{item.text('tool')}"
    return Action(name, item.get("arguments"), cwd, at, output=item.text("result"))


def _edits(path: str, change: JsonObject) -> list[FileEdit]:
    if change.get("type") == "add":
        return [FileEdit("write", path, change.text("content"))]
    if change.get("type") == "delete":
        return [FileEdit("delete", path, old=change.text("content"))]
    target = change.text("move_path", path)
    return ([FileEdit("move", path, target)] if target != path else []) + hunk_edits(
        target, change.text("unified_diff")
    )
