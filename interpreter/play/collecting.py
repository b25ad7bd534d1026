"""Gathers what a receipt keeps of a sandbox before it is torn down."""

import base64
import json
import posixpath
import stat
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from ...common.data import Data
from ...common.paths import in_git, within
from ...dsl.actions import Stimulus
from ...dsl.diagnostics import LoadError, Span
from ...dsl.expressions import parse_expression
from ...oracles.checks import Untellable
from ...records.evidence import Changes, SessionEvidence, Unreadable
from ...records.receipt import KEPT_FILE_BYTES, KEPT_FILES, ExchangeRecord, FileRecord, SessionRecord
from ..context.context import PlayContext
from ..context.seeded import is_folder

KEPT_BYTES = 8 * 1024 * 1024
KEPT_PATHS = 10_000

_State = Literal["created", "modified", "deleted", "unchanged", "untracked"]


def run_record(run: SessionEvidence, start: tuple[float, Stimulus]) -> SessionRecord:
    position = {id(traffic): index for index, traffic in enumerate(run.traffic)}
    exchanges = tuple(ExchangeRecord.of(e, position[id(e.request.traffic)]) for e in run.exchanges)
    return SessionRecord(start[0], replace(run, exchanges=[]), exchanges, start[1])


def named_values(context: PlayContext) -> dict[str, Data]:
    values: dict[str, Data] = {}
    evaluator = context.peek(())
    for name in (*context.names.vars, *context.names.kept):
        with suppress(Unreadable, Untellable, LoadError):
            value = evaluator.data(parse_expression(name, lambda offset, length: Span("")))
            values |= {name: value} if len(json.dumps(value)) <= KEPT_FILE_BYTES else {}
    return values


@dataclass(frozen=True, slots=True)
class KeptFiles:
    """The files that a `Play` stores."""

    records: tuple[FileRecord, ...] = ()
    complete: bool = False
    listing: dict[str, str] | None = None
    changes: Changes | None = None


async def kept_files(context: PlayContext) -> KeptFiles:
    workspace, seeded_files = context.sandbox.dirs["workspace"], context.seeded_files
    present = await context.sandbox.manifest([workspace])
    changes = seeded_files.compare(present, workspace)
    changed: dict[str, _State] = {
        **dict.fromkeys(changes.modified, "modified"),
        **dict.fromkeys(changes.deleted, "deleted"),
        **dict.fromkeys(changes.created, "created"),
    }
    files = sorted(path for path, mark in present.items() if not is_folder(mark) and not in_git(path))
    states: dict[str, _State] = {**dict.fromkeys(files, "unchanged"), **changed}
    # Store no record of a removed folder: it would look like a file whose content was lost. `changes` lists it.
    removed_folders = {path for path in changes.deleted if is_folder(seeded_files.fingerprints[path])}
    first = [path for path in changed if not in_git(path) and path not in removed_folders]
    read = {posixpath.normpath(path) for path in context.sandbox_view.looked_at}
    rest = sorted({*read, *files} - {*first[:KEPT_FILES]}, key=lambda path: (path not in read, path))
    # Changed files and other files have separate limits, so that neither group can crowd the other out.
    records = (
        *await _records(context, first[:KEPT_FILES], states),
        *await _records(context, rest[:KEPT_FILES], states),
    )

    all_seen = not any(mark == "unreadable" or mark.startswith("closed") for mark in present.values())
    kept = KeptFiles(records, complete=all_seen and max(len(first), len(rest)) <= KEPT_FILES)
    if all_seen and len(present) <= KEPT_PATHS:
        listing = {posixpath.relpath(path, workspace): _kind(mark) for path, mark in sorted(present.items())}
        kept = replace(kept, listing=listing)
    if len(first) + len(removed_folders) <= KEPT_PATHS:
        with suppress(Unreadable):
            kept = replace(kept, changes=seeded_files.changes(present, context.harness.owns))
    return kept


def _kind(fingerprint: str) -> str:
    return "dir" if is_folder(fingerprint) else "link" if fingerprint.startswith("link") else "file"


def _mode(fingerprint: str) -> int | None:
    return stat.S_IMODE(int(fingerprint.split()[1], 8)) if fingerprint.startswith(("file ", "dir ")) else None


async def _records(context: PlayContext, paths: Sequence[str], states: Mapping[str, _State]) -> list[FileRecord]:
    workspace = context.sandbox.dirs["workspace"]
    records: list[FileRecord] = []
    room = KEPT_BYTES
    for path in paths:
        try:
            facts = await context.sandbox.stat(path)
        except Unreadable:
            continue
        content = None
        if facts.size is not None and facts.size <= min(KEPT_FILE_BYTES, room):
            with suppress(Unreadable):
                content = await context.sandbox.read(path)
                room -= len(content)
        state = states.get(path, "untracked")
        before = context.seeded_files.contents.get(path) if state in ("modified", "deleted") else None
        shown = posixpath.relpath(path, workspace) if within(path, workspace) else path
        own = within(path, workspace) and context.harness.owns(shown)
        now, then, encoding = _encoded(content, before)
        mode = _mode(context.seeded_files.fingerprints.get(path, "")) if state == "modified" else None
        records.append(FileRecord(shown, state, facts, now, before=then, encoding=encoding, own=own, mode_before=mode))
    return records


def _encoded(content: bytes | None, before: bytes | None) -> tuple[str | None, str | None, Literal["utf-8", "base64"]]:
    try:
        now, then = (None if data is None else data.decode() for data in (content, before))
    except UnicodeDecodeError:
        now, then = (None if data is None else base64.b64encode(data).decode() for data in (content, before))
        return now, then, "base64"
    return now, then, "utf-8"
