"""Makes logs and adds to them.

Nothing is added to logs that cannot be read. Writers hold the folder's lock, and put files in place only once all of
them are written.
"""

import fcntl
import json
import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from ...common.atomic import write_files
from ...common.errors import StoreError
from ...common.text import decode
from .documents import MOST_BYTES, JsonObject, Origin, parse_record, read_text
from .entries import field_text, item_text
from .logs import CALLS, DIFF_KEYS, DIFFS, META, TRACE, TRACE_KEYS, locked, read_calls, read_unlocked
from .model import Diff, Intervention, Meta, Step, ToolCall, WorkLogError

SKILLS = Path(__file__).with_name("skills")
_HOOK_CHARACTERS = 500
_HEADINGS = {TRACE: "# Trace\n\n---\n", DIFFS: "# Changes\n\n---\n"}
_TEMPLATES = {
    TRACE: _HEADINGS[TRACE] + "\nSTEP: 1\n\n" + "".join(f"{key}:\n\n" for key in TRACE_KEYS) + "---\n",
    CALLS: "[]\n",
    DIFFS: _HEADINGS[DIFFS] + "\nSTEP: 1\n" + "".join(f"{key}:\n" for key in DIFF_KEYS) + "\n---\n",
    META: json.dumps(asdict(Meta()), indent=2) + "\n",
}


def templates(folder: Path) -> dict[Path, str]:
    return {folder / name: text for name, text in _TEMPLATES.items()}


def skills(folder: Path) -> dict[Path, str]:
    return {folder / path.relative_to(SKILLS): read_text(path) for path in sorted(SKILLS.glob("*/SKILL.md"))}


def create(path: Path, text: str) -> bool:
    """Creates a file. Returns False, and leaves it alone, if it is there already."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with locked(path.parent, fcntl.LOCK_EX):
            if os.path.lexists(path):
                return False
            _put({path: text})
    except OSError as error:
        raise WorkLogError(f"cannot make {path}: {error.strerror}") from None
    return True


def add_step(
    folder: Path, step: Step, calls: Sequence[ToolCall], diff: Diff | None, interventions: Sequence[Intervention]
) -> int:
    """Adds a step with its calls and changes, all under the next step number, and returns that number."""
    with locked(folder, fcntl.LOCK_EX):
        number = max((earlier.step for earlier in read_unlocked(folder).steps), default=0) + 1
        texts: dict[Path, str] = {}
        if calls:
            texts[folder / CALLS] = _with_calls(folder, [replace(call, step=number) for call in calls])
        if diff:
            texts[folder / DIFFS] = _with_entry(folder / DIFFS, _diff_entry(number, diff))
        if interventions:
            path = folder / META
            meta = parse_record(Origin(path, read_text(path) if path.exists() else _TEMPLATES[META]))
            added = [asdict(replace(intervention, step=number)) for intervention in interventions]
            texts[path] = _json(meta | {"user_interventions": [*meta.records("user_interventions"), *added]})
        texts[folder / TRACE] = _with_entry(folder / TRACE, _trace_entry(number, step))
        _put(texts)
    return number


def add_hook_call(folder: Path, event: JsonObject) -> None:
    """Adds the call that a hook was told about. It belongs to no step, so it gets step 0."""
    if not event.text("tool_name"):
        event.refuse("expected a hook's input, with `tool_name`")
    response = event.get("tool_response")
    failed = bool(event.get("error")) or event.get("hook_event_name") == "PostToolUseFailure"
    if isinstance(response, JsonObject):
        flagged = any(response.get(name) for name in ("is_error", "isError", "error", "interrupted"))
        failed = failed or flagged or response.get("success") is False
    texts = (event.text("tool_input"), event.text("error") or event.text("tool_response"))
    given, summary = (text[:_HOOK_CHARACTERS] for text in texts)
    call = ToolCall(0, event.text("tool_name"), given, summary, success=not failed)
    with locked(folder, fcntl.LOCK_EX):
        _put({folder / CALLS: _with_calls(folder, [call])})


def _trace_entry(number: int, step: Step) -> str:
    lists = (step.files_read, step.files_modified, step.tools_used)
    bullets = ["\n".join(f"- {item_text(item)}" for item in items) or "None" for items in lists]
    values = [field_text(step.goal), *bullets, *map(field_text, (step.decision, step.result, step.next_plan))]
    return f"STEP: {number}\n\n" + "\n\n".join(f"{k}:\n{v}".rstrip() for k, v in zip(TRACE_KEYS, values, strict=True))


def _diff_entry(number: int, diff: Diff) -> str:
    return (
        f"STEP: {number}\n"
        f"FILES CHANGED: {', '.join(map(item_text, diff.files_changed))}\n"
        f"LINES ADDED: {diff.lines_added}\n"
        f"LINES REMOVED: {diff.lines_removed}\n"
        f"REASON FOR CHANGE:\n{field_text(diff.reason)}"
    ).rstrip()


def _with_entry(path: Path, entry: str) -> str:
    text = read_text(path)
    text = (_HEADINGS[path.name] if text == _TEMPLATES[path.name] else text).rstrip()
    separator = "" if text.endswith("\n---") else "\n\n---"
    return f"{text}{separator}\n\n{entry}\n\n---\n"


def _with_calls(folder: Path, added: Sequence[ToolCall]) -> str:
    wrapper, earlier = read_calls(folder)
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    calls = [*earlier, *(replace(call, timestamp=now).as_json() for call in added)]
    return _json(calls if wrapper is None else wrapper | {"calls": calls})


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _put(texts: dict[Path, str]) -> None:
    """Writes the files as UTF-8, keeping each one's line ends."""
    try:
        write_files({path: [_encoded(path, text)] for path, text in texts.items()})
    except StoreError as error:
        raise WorkLogError(str(error)) from None
    except OSError as error:
        raise WorkLogError(f"cannot read {error.filename}: {error.strerror}") from None


def _encoded(path: Path, text: str) -> bytes:
    if path.exists() and "\r\n" in decode(path.read_bytes()):
        text = text.replace("\n", "\r\n")
    data = text.encode(errors="backslashreplace")
    if len(data) > MOST_BYTES:
        raise WorkLogError(f"{path}: this would pass the limit of {MOST_BYTES >> 20} MiB; start a new log")
    return data
