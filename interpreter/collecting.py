"""Gathers what a receipt keeps of a sandbox before it is torn down."""

import base64
import json
import posixpath
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from ..dsl.actions import Data, Stimulus
from ..dsl.diagnostics import LoadError, Span
from ..dsl.expressions import parse_expression
from ..oracles.checks import Untellable
from ..oracles.evidence import FileFacts, Run, Unreadable
from .baseline import KEPT_FILE_BYTES, KEPT_FILES, in_git, within
from .receipt import ExchangeRecord, FileRecord, RunRecord
from .stage import Stage

KEPT_BYTES = 8 * 1024 * 1024


def run_record(run: Run, start: tuple[float, Stimulus]) -> RunRecord:
    position = {id(traffic): index for index, traffic in enumerate(run.traffic)}
    exchanges = tuple(ExchangeRecord.of(e, position[id(e.request.traffic)]) for e in run.exchanges)
    return RunRecord(start[0], replace(run, exchanges=[]), exchanges, start[1])


def named_values(stage: Stage) -> dict[str, Data]:
    values: dict[str, Data] = {}
    moment = stage.glance(())
    for name in (*stage.names.vars, *stage.names.kept):
        with suppress(Unreadable, Untellable, LoadError):
            value = moment.data(parse_expression(name, lambda offset, length: Span("")))
            values |= {name: value} if len(json.dumps(value)) <= KEPT_FILE_BYTES else {}
    return values


async def file_records(stage: Stage) -> tuple[tuple[FileRecord, ...], bool]:
    """The records, and whether they name every file of the workspace."""
    workspace, baseline = stage.sandbox.dirs["workspace"], stage.baseline
    present = await stage.sandbox.manifest([workspace])
    changes = baseline.compare(present, workspace)
    states: dict[str, Literal["created", "modified", "deleted", "unchanged", "untracked"]] = {
        **dict.fromkeys(present, "unchanged"),
        **dict.fromkeys(changes.created, "created"),
        **dict.fromkeys(changes.modified, "modified"),
        **dict.fromkeys(changes.deleted, "deleted"),
    }
    looked_at = {posixpath.normpath(path) for path in stage.world.looked_at}
    paths = sorted(
        {path for path in states if not in_git(path)} | looked_at,
        key=lambda path: (path not in looked_at, states.get(path) == "unchanged", path),
    )
    records: list[FileRecord] = []
    room = KEPT_BYTES
    for path in paths[:KEPT_FILES]:
        facts, content = FileFacts("special"), None
        with suppress(Unreadable):
            facts = await stage.sandbox.stat(path)
            if facts.size is not None and facts.size <= min(KEPT_FILE_BYTES, room):
                content = await stage.sandbox.read(path)
                room -= len(content)
        state = states.get(path, "untracked")
        before = baseline.contents.get(path) if state in ("modified", "deleted") else None
        shown = posixpath.relpath(path, workspace) if within(path, workspace) else path
        own = within(path, workspace) and stage.harness.owns(shown)
        records.append(FileRecord(shown, state, facts, *_encoded(content, before), own))
    return tuple(records), len(paths) <= KEPT_FILES


def _encoded(content: bytes | None, before: bytes | None) -> tuple[str | None, str | None, Literal["utf-8", "base64"]]:
    try:
        now, then = (None if data is None else data.decode() for data in (content, before))
    except UnicodeDecodeError:
        now, then = (None if data is None else base64.b64encode(data).decode() for data in (content, before))
        return now, then, "base64"
    return now, then, "utf-8"
