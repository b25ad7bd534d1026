"""Reads a folder of logs that an agent wrote. Phases, failures and waste are told from its words."""

import fcntl
import os
import re
from collections.abc import Generator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ...common.text import quoted
from .documents import MOST_CHARACTERS, JsonObject, Origin, as_records, parse_json, parse_record, read_text
from .entries import Entry, parse_entries
from .model import Access, Diff, Intervention, Meta, Phase, Step, ToolCall, WorkLog, WorkLogError
from .words import call_sounds_failed, has_failure_word, mentions, says_deleted, step_sounds_failed

FOLDER = "agent_logs"
TRACE, CALLS, DIFFS, META = "trace.md", "tool_calls.json", "diff_summary.md", "session_meta.json"
REQUIRED = (TRACE, CALLS, DIFFS)
TRACE_KEYS = ("GOAL", "FILES READ", "FILES MODIFIED", "TOOLS USED", "DECISION", "RESULT", "NEXT PLAN")
DIFF_KEYS = ("FILES CHANGED", "LINES ADDED", "LINES REMOVED", "REASON FOR CHANGE")

_GOAL_WORDS: dict[Phase, tuple[str, ...]] = {
    "DEBUG": ("fix", "bugfix", "hotfix", "debug", "import error"),
    "VERIFY": ("verify", "test", "pytest", "unittest", "demo", "run full"),
    "PLAN": ("plan", "pivot", "architecture"),
    "MAINTAIN": ("log", "changelog", "finalize", "readme", "document", "update agent"),
    "SCAFFOLD": ("scaffold", "set up project", "structure", "install"),
}
_PIVOT_WORDS = ("pivot", "abandoned", "rebuilt with", "deliberate")
_READS = ("read_file", "Read", "read_many_files", "Glob", "Grep")
_WRITES = ("write_file", "Write", "edit", "Edit", "NotebookEdit")


@contextmanager
def locked(folder: Path, kind: int) -> Generator[None]:
    """Locks the folder, so that writers take turns and a reader sees all of a step or none of it."""
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        mend = "; `bench session init` makes the logs" if isinstance(error, FileNotFoundError) else ""
        raise WorkLogError(f"{folder}: {error.strerror}{mend}") from None
    try:
        try:
            fcntl.flock(descriptor, kind)
        except OSError as error:
            if kind == fcntl.LOCK_EX:
                raise WorkLogError(f"{folder}: cannot lock it, so entries could be lost: {error.strerror}") from None
        yield
    finally:
        os.close(descriptor)


def read_logs(folder: Path) -> WorkLog:
    with locked(folder, fcntl.LOCK_SH):
        return read_unlocked(folder)


def read_unlocked(folder: Path) -> WorkLog:
    if missing := [name for name in REQUIRED if not os.path.exists(folder / name)]:
        mend = f"; did you mean {folder / FOLDER}?" if os.path.isdir(folder / FOLDER) else ""
        raise WorkLogError(f"{folder}: missing {', '.join(missing)}{mend}")
    warnings: list[str] = []
    trace = parse_entries(read_text(folder / TRACE), folder / TRACE, TRACE_KEYS, warnings)
    changes = parse_entries(read_text(folder / DIFFS), folder / DIFFS, DIFF_KEYS, warnings)
    diffs = _with_waste([_diff(entry, folder / DIFFS, warnings) for entry in changes])
    calls = tuple(_call(record, folder / CALLS, warnings) for record in read_calls(folder)[1])
    steps = tuple(map(_step, trace))
    if not diffs and any(step.files_modified for step in steps):
        warnings.append(f"{folder / DIFFS}: it has no entries, though {TRACE} names modified files")
    if not calls and any(step.tools_used for step in steps):
        warnings.append(f"{folder / CALLS}: it has no calls, though {TRACE} names tools")
    return WorkLog(str(folder), read_meta(folder), steps, calls, diffs=diffs, warnings=tuple(warnings))


def read_calls(folder: Path) -> tuple[JsonObject | None, list[JsonObject]]:
    """The object around the list, if the file has one, and the list."""
    path = folder / CALLS
    document = parse_json(Origin(path, read_text(path)))
    if isinstance(document, JsonObject):
        _check_version(document)
        if "calls" not in document:
            document.refuse("expected a list of calls, or an object with `calls`")
        return document, document.records("calls")
    if (calls := as_records(document)) is None:
        raise WorkLogError(f"{path}:1: expected a list of calls, each of them an object")
    return None, calls


def read_meta(folder: Path) -> Meta:
    path = folder / META
    if not os.path.exists(path):
        return Meta()
    record = parse_record(Origin(path, read_text(path)))
    _check_version(record)
    return Meta(
        harness_version=_cut(record, "harness_version", "1.0"),
        model=_cut(record, "model", "unknown"),
        project=_cut(record, "project", "unknown"),
        date=_cut(record, "date"),
        total_time_minutes=record.amount("total_time_minutes"),
        build_success=record.flag("build_success") is not False,
        test_pass_rate=record.amount("test_pass_rate"),
        task_prompt=_cut(record, "task_prompt"),
        user_interventions=tuple(map(_intervention, record.records("user_interventions"))),
    )


def phase_of(goal: str, result: str) -> Phase:
    if step_sounds_failed(result):
        return "FAILED"
    for phase, words in _GOAL_WORDS.items():
        if mentions(goal, words):
            return phase
    return "BUILD"


def _check_version(record: JsonObject) -> None:
    version = record.text("harness_version").strip()
    if version and version.partition(".")[0] != "1":
        record.refuse(f"`harness_version` is {quoted(version)}, and this bench reads only 1.x")


def _cut(record: JsonObject, name: str, default: str = "") -> str:
    return record.text(name, default)[:MOST_CHARACTERS]


def _intervention(record: JsonObject) -> Intervention:
    kind = "positive" if record.get("type") == "positive" else "negative"
    return Intervention(record.whole("step"), _cut(record, "prompt"), kind, _cut(record, "reason"))


def _call(record: JsonObject, path: Path, warnings: list[str]) -> ToolCall:
    if not record.text("tool"):
        record.refuse("this call has no `tool`")
    tool, stated = _cut(record, "tool"), record.flag("success")
    # Only agent-harness's logs leave out `success`, and they must get the score that it gives them.
    summary = record.text("output_summary")
    success = not has_failure_word(summary) if stated is None else stated
    if stated is None and not success and not call_sounds_failed(summary):
        mend = 'if it worked, give it `"success": true`'
        warnings.append(f"{path}: the call that says {quoted(summary)} counts as failed, as in agent-harness; {mend}")
    access: Access | None = "read" if tool in _READS else "write" if tool in _WRITES else None
    step, given, output = record.whole("step"), _cut(record, "input"), _cut(record, "output_summary")
    timestamp = _cut(record, "timestamp") or None
    return ToolCall(step, tool, given, output, timestamp=timestamp, success=success, access=access)


def _step(entry: Entry) -> Step:
    goal, result = entry.text("GOAL"), entry.text("RESULT")
    return Step(
        step=entry.step,
        goal=goal,
        files_read=entry.items("FILES READ"),
        files_modified=entry.items("FILES MODIFIED"),
        tools_used=entry.items("TOOLS USED"),
        decision=entry.text("DECISION"),
        result=result,
        next_plan=entry.text("NEXT PLAN"),
        phase=phase_of(goal, result),
    )


def _diff(entry: Entry, path: Path, warnings: list[str]) -> Diff:
    def lines(key: str) -> int:
        written = entry.text(key) or "0"
        with suppress(ValueError):
            if not 0 <= int(written) < 10**12:
                raise WorkLogError(f"{path}:{entry.lines[key]}: {quoted(written)} is not a count of lines")
            return int(written)
        warnings.append(f"{path}:{entry.lines[key]}: {quoted(written)} is not a whole number, so it counts as 0")
        return 0

    files = tuple(item.strip() for item in entry.text("FILES CHANGED").split(",") if item.strip())
    return Diff(entry.step, files, lines("LINES ADDED"), lines("LINES REMOVED"), reason=entry.text("REASON FOR CHANGE"))


def _with_waste(diffs: list[Diff]) -> tuple[Diff, ...]:
    def name(item: str) -> str:
        return " ".join(re.sub(r"\([^()]*\)", "", item).split())

    deleted = {name(item) for diff in diffs for item in diff.files_changed if says_deleted(item)}
    return tuple(
        replace(diff, is_wasted=True, is_intentional_pivot=mentions(diff.reason, _PIVOT_WORDS))
        if deleted.intersection(map(name, diff.files_changed))
        else diff
        for diff in diffs
    )
