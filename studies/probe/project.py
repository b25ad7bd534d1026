"""Finds the project that a command belongs to, so that its profile works with nothing activated."""

import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path
from urllib.parse import unquote, urlparse

from ...common.data import Data
from ...sandbox import find_program

_PROGRAM_FOLDERS = (".venv/bin", "venv/bin", "node_modules/.bin")
_RUNNERS = (["uv", "run"], ["poetry", "run"], ["npx"], ["pnpm", "exec"])
"""Commands that only find a project's program, and start it."""
_ROOT_MARKS = (".git", "pyproject.toml", "package.json")


@dataclass(frozen=True)
class Project:
    command: Sequence[str]
    """The command, with a path as its first word if the project or a virtualenv has that program."""
    root: Path | None
    sources: Sequence[Path]
    """The folders outside the root from which its virtualenv has editable installs."""
    outside_venv: Path | None
    """Its virtualenv, if that is not in the root."""


def project_of(command: Sequence[str], given_root: Path | None) -> Project:
    start = (given_root or Path.cwd()).resolve()
    command = _with_own_program(_npm_script(command, start), start)
    program = Path(os.path.abspath(command[0])) if "/" in command[0] else None
    venv = program.parent.parent.resolve() if program and _is_in_venv(program) else None
    editable = list(_editable_sources(venv)) if venv else []
    root = start if given_root else _root_of(command, program, editable)
    sources = [source for source in editable if not (root and source.is_relative_to(root))]
    return Project(command, root, sources, None if root and venv and venv.is_relative_to(root) else venv)


def _npm_script(command: Sequence[str], folder: Path) -> Sequence[str]:
    """Replaces `npm start` or `npm run NAME` by that script, if it is one plain command.

    npm looks for package.json in the working folder, which in the sandbox is the scenario's workspace.
    """
    scripts = _package_json(folder).get("scripts")
    match command:
        case ["npm", "start" as name, *rest] | ["npm", "run", name, *rest] if isinstance(scripts, dict):
            script = scripts.get(name)
            if isinstance(script, str) and re.fullmatch(r"[\w./-]+( [\w ./=@:-]*)?", script):
                return [*shlex.split(script), *(rest[1:] if rest[:1] == ["--"] else rest)]
            return command
        case _:
            return command


def _with_own_program(command: Sequence[str], start: Path) -> Sequence[str]:
    """Replaces a program's bare name by its path in the project, or else in the active virtualenv."""
    runner = next((words for words in _RUNNERS if [*command[: len(words)]] == words != [*command]), list[str]())
    name, *rest = command[len(runner) :]
    if runner and name.endswith(".py"):
        name, rest = "python", [name, *rest]
    if "/" in name:
        return command
    top = _workspace_of(start) or next((up for up in _upwards(start) if _is_marked(up)), start)
    own = [up / folder / name for up in _upwards(start) if up.is_relative_to(top) for folder in _PROGRAM_FOLDERS]
    if (active := find_program(name)) and _is_in_venv(Path(active)):
        own.append(Path(active))
    return next(([str(path), *rest] for path in own if path.is_file()), command)


def _root_of(command: Sequence[str], program: Path | None, editable: Sequence[Path]) -> Path | None:
    """Guesses the folder that holds all of the agent's files. It is never the home."""
    here = Path.cwd().resolve()
    files = [Path(word) for index, word in enumerate(command) if os.path.isfile(word) and (index or "/" in word)]
    scripts = [file.resolve() for file in files if not _is_in_venv(file) and file.parent.name not in ("bin", ".bin")]
    local = "-m" in command[:2] or any(file.parent.resolve().is_relative_to(here) for file in files)
    # A virtualenv or node_modules above the current folder marks the project, if the program comes from it.
    owner = program and program.parent.parent.parent.resolve()
    is_installed = program and (_is_in_venv(program) or program.parent.name == ".bin")
    folders = [
        *([owner] if owner and is_installed and here.is_relative_to(owner) and _is_marked(owner) else []),
        *(source for source in editable if here.is_relative_to(source)),
        *([here] if local else []),
        *(script.parent for script in scripts),
        *editable,
    ]
    root = next((folder for folder in folders if not _holds_home(folder)), None)
    return root and (_workspace_of(root) or root)


def _workspace_of(folder: Path) -> Path | None:
    """The npm or pnpm workspace that holds this folder. Its packages, and what they depend on, are all below it."""
    for up in _upwards(folder):
        if "workspaces" in _package_json(up) or (up / "pnpm-workspace.yaml").is_file():
            return up
        if (up / ".git").exists():
            break
    return None


def _editable_sources(venv: Path) -> Iterator[Path]:
    """The folders that were given to `pip install -e`, other than bench's own."""
    for package in distributions(path=[str(folder) for folder in venv.glob("lib/*/site-packages")]):
        with suppress(ValueError, KeyError):
            origin = json.loads(package.read_text("direct_url.json") or "")
            source = Path(unquote(urlparse(str(origin["url"])).path)).resolve()
            if origin["dir_info"]["editable"] and package.name != "bench" and source.is_dir():
                yield from () if _holds_home(source) else (source,)


def _package_json(folder: Path) -> dict[str, Data]:
    try:
        data: Data = json.loads((folder / "package.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return data if isinstance(data, dict) else {}


def _upwards(folder: Path) -> list[Path]:
    """The folder and its parents, up to but not including the home."""
    return [up for up in (folder, *folder.parents) if not _holds_home(up)]


def _is_marked(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in _ROOT_MARKS)


def _is_in_venv(program: Path) -> bool:
    return program.parent.name == "bin" and (program.parent.parent / "pyvenv.cfg").is_file()


def _holds_home(folder: Path) -> bool:
    return Path.home().resolve().is_relative_to(folder)
