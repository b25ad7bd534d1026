"""Claude Code's transcripts. A reply is spread over several rows that share a message id, with results between them."""

import posixpath
from collections.abc import Sequence
from pathlib import Path

from ..documents import JsonObject, as_records
from ..model import Meta, WorkLog
from .notices import mark_failed
from .rows import read_rows, text_in
from .turns import Action, ModelTurn, derive


def recognises(rows: Sequence[JsonObject]) -> bool:
    return any(row.get("type") in ("user", "assistant") and "sessionId" in row and "message" in row for row in rows)


def read(path: Path, rows: Sequence[JsonObject], warnings: list[str]) -> WorkLog:
    subagents = sorted((path.with_suffix("") / "subagents").glob("**/agent-*.jsonl"))
    files = [rows, *(read_rows(subagent, warnings) for subagent in subagents)]
    messages = [row for file in files for row in file if row.get("type") in ("user", "assistant")]
    turns: dict[str, ModelTurn] = {}
    began: dict[str, str] = {}
    actions: dict[str, Action] = {}
    model = ""
    for row in messages:
        message = row.record("message")
        blocks = as_records(message.get("content")) or []
        if row["type"] == "assistant":
            began.setdefault(message.text("id"), row.text("timestamp"))
            turn = turns.setdefault(message.text("id"), ModelTurn())
            turn.say += text_in(message, "content")
            for block in blocks:
                if block.get("type") == "tool_use" and block.text("id") not in actions:
                    action = Action(block.text("name"), block.get("input"), row.text("cwd"), row.text("timestamp"))
                    actions[block.text("id")] = action
                    turn.actions.append(action)
                    model = model or message.text("model")
        for block in blocks:
            if block.get("type") == "tool_result" and (answered := actions.get(block.text("tool_use_id"))):
                answered.output, answered.failed = text_in(block, "content"), bool(block.flag("is_error"))
                if isinstance(details := row.get("toolUseResult"), JsonObject):
                    answered.before = details.text("originalFile") or None
                    answered.failed |= details.get("interrupted") is True
    queued = (text_in(row, "content") for file in files for row in file if row.get("operation") == "enqueue")
    mark_failed(actions, queued)

    first = next((row for row in messages if row["type"] == "user" and not row.get("isMeta")), messages[0])
    root, prompt = first.text("cwd"), text_in(first.record("message"), "content")
    project, date = posixpath.basename(root) or "unknown", first.text("timestamp")[:10]
    meta = Meta(model=model or "unknown", project=project, date=date, task_prompt=prompt)
    return derive(
        str(path), meta, [turns[key] for key in sorted(turns, key=began.__getitem__)], root, warnings=warnings
    )
