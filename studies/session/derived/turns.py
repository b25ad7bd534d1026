"""Turns a model's replies into a work log. A step is one reply that called tools; what the model says is not scored."""

import json
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ....common.data import Data
from ..logs import FOLDER
from ..model import Diff, Meta, Phase, Step, ToolCall, WorkLog
from .effects import Effects, FileEdit, effects_of
from .exits import stated_exits
from .ledger import Change, Ledger, Snapshots

_SHOWN = 500


@dataclass
class Action:
    """A tool call. It counts as failed until a result shows otherwise."""

    tool: str
    arguments: Data
    cwd: str
    at: str | None = None
    output: str = "(no result)"
    failed: bool = True
    before: str | None = None
    """The text that the edited file had, if the harness recorded it."""
    edits: list[FileEdit] | None = None
    """Its edits, if the harness recorded them itself."""
    exit: int | None = None
    """A command's exit code, if the harness recorded it apart from the output."""


@dataclass
class ModelTurn:
    say: str = ""
    actions: list[Action] = field(default_factory=list[Action])


def tool_name(namespace: str | None, name: str) -> str:
    return name if namespace in (None, "", "functions") else f"{namespace}__{name}"


def derive(
    source: str,
    meta: Meta,
    turns: Sequence[ModelTurn],
    root: str,
    files: Snapshots | None = None,
    warnings: Sequence[str] = (),
) -> WorkLog:
    """`root` is the project's folder; `files` is what is known of it besides the calls."""
    turns = [turn for turn in turns if turn.actions]
    ledger = Ledger(files.start if files else {})
    effects = [[_play(ledger, number, action) for action in turn.actions] for number, turn in enumerate(turns, 1)]
    explained = len(ledger.changes)
    if files and turns:
        ledger.settle(len(turns), files)

    def shown(path: str) -> str:
        return path.removeprefix(f"{root}/")

    changed: dict[int, list[str]] = defaultdict(list)
    for change in ledger.changes[:explained]:
        changed[change.step].append(shown(change.path))
    steps: list[Step] = []
    calls: list[ToolCall] = []
    trouble = False
    for number, (turn, did) in enumerate(zip(turns, effects, strict=True), 1):
        made = [_call(number, action, one) for action, one in zip(turn.actions, did, strict=True)]
        successes = sum(call.success for call in made)
        phase = _phase(did, changed[number], trouble) if successes else "FAILED"
        lists = ([shown(path) for one in did for path in one.read], changed[number], [call.tool for call in made])
        read, modified, tools = (tuple(dict.fromkeys(items)) for items in lists)
        result = f"{successes} of {len(made)} calls succeeded"
        steps.append(
            Step(number, turn.say.strip()[:_SHOWN], read, modified, tools_used=tools, result=result, phase=phase)
        )
        calls += made
        trouble = successes < len(made)
    diffs = tuple(_diff(change, shown(change.path)) for change in ledger.changes)
    parts = (tuple(steps), tuple(calls), diffs, tuple(warnings))
    return WorkLog(source, meta, *parts, derived=True, why_empty="the model called no tool")


def _play(ledger: Ledger, step: int, action: Action) -> Effects:
    effects = effects_of(action.tool, action.arguments, action.cwd)
    if action.edits is not None:
        effects.access, effects.edits = "write", action.edits
    # Some harnesses report a search that found nothing as a failure, and others do not.
    if effects.exit_for_no in (stated_exits(action.output) if action.exit is None else {action.exit}):
        action.failed = False
    if action.failed:
        # A failed call has no effects: a failed read informed no write, and a refused write wrote nothing.
        return Effects(tests=effects.tests)
    if action.before is not None and effects.edits:
        ledger.texts[effects.edits[0].path] = action.before
    for edit in effects.edits:
        ledger.apply(step, edit)
    return effects


def _phase(effects: Sequence[Effects], changed: Sequence[str], after_trouble: bool) -> Phase:
    if changed and all(map(_is_paperwork, changed)):
        return "MAINTAIN"
    if changed or any(one.access == "write" for one in effects):
        return "DEBUG" if after_trouble else "BUILD"
    if any(one.tests for one in effects):
        return "VERIFY"
    return "PLAN" if all(one.access == "read" for one in effects) else "BUILD"


def _is_paperwork(path: str) -> bool:
    name = posixpath.basename(path).lower()
    return name.endswith((".md", ".rst")) or name in ("readme", "readme.txt") or FOLDER in path.split("/")


def _call(step: int, action: Action, effects: Effects) -> ToolCall:
    given = action.arguments if isinstance(action.arguments, str) else json.dumps(action.arguments, ensure_ascii=False)
    texts = (action.tool, given[:_SHOWN], action.output[:_SHOWN], action.at)
    return ToolCall(step, *texts, not action.failed, effects.access)


def _diff(change: Change, path: str) -> Diff:
    name = f"{path} (DELETED)" if change.deletes else path
    return Diff(change.step, (name,), change.added, change.removed, is_wasted=change.wasted)
