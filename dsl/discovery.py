"""Finds scenario files, and the pack that each belongs to."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..common.text import closest, quoted, suggest
from .diagnostics import Diagnostic, Span

BUNDLED = Path(__file__).resolve().parent.parent / "scenarios.yaml.d"
PACK_FILES = ("pack.yaml", "pack.yml")
_NOT_SCENARIOS = (*PACK_FILES, "mutants.yaml", "mutants.yml")
_RUN_START = re.compile(rb'\{\s*"format": \d+,\s*"started": "')


@dataclass(frozen=True, slots=True)
class Found:
    shown: Path
    """The path as messages show it."""
    path: Path
    """The absolute path."""

    @property
    def may_hold_scenarios(self) -> bool:
        return self.path.name not in _NOT_SCENARIOS


class Finder:
    def __init__(self) -> None:
        self.problems: list[Diagnostic] = []
        self._named_folders: set[Path] = set()
        self._packs: dict[str, tuple[Path, Path | None]] = {}

    def expand(self, names: Sequence[str | Path]) -> list[Found]:
        """The YAML files that these paths stand for, each once, in the order named."""
        files: dict[str, Found] = {}
        real_folder = cache(_real)
        for name in names:
            for found in self._expand(name):
                folder, base = os.path.split(found.path)
                path = os.path.join(real_folder(folder), base)
                files.setdefault(_real(path) if os.path.islink(path) else path, found)
        return list(files.values())

    def pack_of(self, file: Path) -> tuple[Path, Path | None]:
        """The pack's folder, and its `pack.yaml` if it has one."""
        folder = os.path.dirname(file)
        if folder not in self._packs:
            self._packs[folder] = self._pack_above(file)
        return self._packs[folder]

    def _pack_above(self, file: Path) -> tuple[Path, Path | None]:
        candidates = (above / name for above in file.parents for name in PACK_FILES)
        if pack_file := next(filter(os.path.lexists, candidates), None):
            return pack_file.parent, pack_file
        return next((folder for folder in reversed(file.parents) if folder in self._named_folders), file.parent), None

    def _expand(self, name: str | Path) -> list[Found]:
        shown = self._bundled(str(name)) if str(name).startswith("@") and not os.path.lexists(name) else Path(name)
        if shown is None:
            return []
        if not str(name) or not os.path.exists(shown):
            beside = _names_in(shown.parent)
            whole = (name for name in beside if name in (f"{shown.name}.yaml", f"{shown.name}.yml"))
            near = next(whole, None) or closest(shown.name, beside)
            mend = f"did you mean {quoted(near)}?" if near else "check the path"
            self.problems.append(Diagnostic(Span(str(name)), "missing-file", "there is no such file or folder", mend))
            return []
        if not shown.is_dir():
            return [Found(shown, shown.parent.resolve() / shown.name)]
        folder = shown.resolve()
        self._named_folders.add(folder)
        depth = len(folder.parts)
        files = [Found(shown.joinpath(*path.parts[depth:]), path) for path in walk(folder, self.problems)]
        if not any(found.may_hold_scenarios for found in files):
            mend = (
                "scenario files end in `.yaml` or `.yml`, and lie outside `fixtures` and folders that start with a dot"
            )
            self.problems.append(Diagnostic(Span(str(name)), "no-scenarios", "this folder holds no scenarios", mend))
        return files

    def _bundled(self, name: str) -> Path | None:
        pack, _, rest = name[1:].partition("/")
        packs = [entry for entry in _names_in(BUNDLED) if (BUNDLED / entry).is_dir()]
        if pack not in packs:
            mend = suggest(f"@{pack}", [f"@{entry}" for entry in packs], "bundled packs")
            self.problems.append(
                Diagnostic(Span(name), "missing-file", f"there is no bundled pack {quoted(pack)}", mend)
            )
            return None
        path = BUNDLED / pack / rest.lstrip("/")
        return path if os.path.exists(path) or not os.path.exists(f"{path}.yaml") else Path(f"{path}.yaml")


def walk(top: Path, problems: list[Diagnostic]) -> Iterator[Path]:
    """The YAML files in and below a folder, in order of name. A folder that two links lead to is read only once."""
    pending, seen = [top], set[str]()
    while pending:
        folder = pending.pop()
        if (real := os.path.realpath(folder)) in seen or (folder != top and holds_a_run(folder)):
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = sorted(
                    (entry.name, os.path.isdir(entry)) for entry in listing if not entry.name.startswith(".")
                )
        except OSError as error:
            message = f"cannot read this folder: {str(error.strerror).lower()}"
            problems.append(Diagnostic(Span(str(folder)), "unreadable-file", message))
            continue
        yield from (
            folder / name for name, is_dir in entries if not is_dir and name.lower().endswith((".yaml", ".yml"))
        )
        pending += [folder / name for name, is_dir in reversed(entries) if is_dir and name != "fixtures"]


def holds_a_run(folder: Path) -> bool:
    """Whether bench stored a run here. A user's own `run.json` does not count."""
    try:
        if not (folder / "run.json").is_file():
            return False
        with (folder / "run.json").open("rb") as file:
            return bool(_RUN_START.match(file.read(100)))
    except OSError:
        return False


def _real(path: str) -> str:
    return os.path.realpath(path)


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []
