"""Finds the tasks in a source folder, and writes the pack."""

import re
import shutil
import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import yaml

from ...common.data import Data
from ...common.errors import UsageError
from .code import require_portable
from .files import Files, Refused, read_folder
from .scenario import JUDGE_TAG, RUNNER, UNPROVEN_TAG, family, scenario, task_archive
from .task import read_task

_PACK: Data = {"name": "harness-bench", "summary": "Tasks imported from Harness Bench.", "needs": ["program-python3"]}
_LIBRARY = "src/harnessbench"


@dataclass
class Outcome:
    imported: list[str] = field(default_factory=list[str])
    refused: list[tuple[str, str]] = field(default_factory=list[tuple[str, str]])
    """Each id, with the reason."""
    judge_left_out: list[str] = field(default_factory=list[str])
    no_reference: list[str] = field(default_factory=list[str])


def import_tasks(source: Path, out: Path) -> Outcome:
    """Writes the pack whole or not at all. If every task is refused, writes nothing. Raises UsageError or OSError."""
    folders, out = _task_folders(source.resolve()), out.resolve()
    if not any((folder / "task.yaml").exists() for folder in folders):
        raise UsageError(f"{source} holds no task; name a folder that has a task.yaml, or a folder of those")
    if out.exists() and any(out.iterdir()):
        raise UsageError(f"{out} is not empty; remove it, or choose another name")
    if any(out.is_relative_to(folder) for folder in folders):
        raise UsageError(f"{out} is inside a task; choose another place")
    out.mkdir(parents=True, exist_ok=True)
    outcome = Outcome()
    with tempfile.TemporaryDirectory(prefix=".import-", dir=out) as temporary:
        draft = Path(temporary)
        for folder in folders:
            try:
                _add_task(folder, draft, outcome)
            except (Refused, OSError) as problem:
                outcome.refused.append((folder.name, str(problem)))
        if outcome.imported:
            _add_shared_files(draft, outcome)
            for path in list(draft.iterdir()):
                shutil.move(path, out)
    return outcome


def _task_folders(source: Path) -> list[Path]:
    if (source / "task.yaml").exists():
        return [source]
    parents = [source / name for name in ("tasks", "multimodal-tasks") if (source / name).is_dir()] or [source]
    folders = [path for parent in parents for path in sorted(parent.iterdir()) if path.is_dir()]
    return [path for path in folders if (path / "task.yaml").exists() or re.match(r"\d{3}-", path.name)]


@cache
def _library(folder: Path) -> Files:
    """The benchmark's library for the tasks in this folder: the nearest one at or above it."""
    found = next((parent / _LIBRARY for parent in (folder, *folder.parents) if (parent / _LIBRARY).is_dir()), None)
    if found and (found.is_symlink() or found.parent.is_symlink()):
        raise Refused(f"{found} is behind a link")
    return read_folder(found, f"{_LIBRARY}/") if found else {}


def _add_task(folder: Path, draft: Path, outcome: Outcome) -> None:
    if folder.name in outcome.imported:
        raise Refused("another task has the same id")
    task = read_task(folder, _library(folder.parent))
    require_portable(task)
    packed = task_archive(task)
    document = scenario(task, packed)
    _write(draft / "fixtures" / f"{task.id}.tar.gz", packed)
    _write(draft / family(task).replace("fixtures", "fixture") / f"{task.id}.yaml", _as_yaml(document))
    outcome.imported.append(task.id)
    tags = document.get("tags")
    for tag, ids in ((JUDGE_TAG, outcome.judge_left_out), (UNPROVEN_TAG, outcome.no_reference)):
        ids += [task.id] if isinstance(tags, list) and tag in tags else []


def _add_shared_files(draft: Path, outcome: Outcome) -> None:
    _write(draft / "pack.yaml", _as_yaml(_PACK))
    for name, file in RUNNER.items():
        _write(draft / "fixtures/runner" / name, file.content or b"")
    sections = {
        f"Model judge left out (tag `{JUDGE_TAG}`), so a prose case may score lower": outcome.judge_left_out,
        f"No reference solution, or one too large to script (tag `{UNPROVEN_TAG}`)": outcome.no_reference,
        "Refused": [f"{name}: {reason}" for name, reason in outcome.refused],
    }
    text = "# Harness Bench\n\nWritten by `bench import harness-bench`. The tasks remain their authors' own.\n"
    for title, items in sections.items():
        text += f"\n## {title}\n\n" + "".join(f"- {item}\n" for item in items) if items else ""
    _write(draft / "README.md", text.encode(errors="backslashreplace"))


def _as_yaml(document: Data) -> bytes:
    return yaml.safe_dump(document, sort_keys=False, width=120, allow_unicode=True).encode()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
