"""Reads the audited folder: its rules, hooks and servers, and which of its files a sandbox may get.

It never writes there, and never opens a file that a rule protects from reading.
"""

import os
import posixpath
import shutil
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from ...common.errors import UsageError
from ...common.secret_files import is_secret
from ...common.text import closest
from ...dsl.git import ask_git, tracked_by_git
from ...harnesses.profile import Profile, Table, present
from ...harnesses.repository import SettingsFile, matching
from ...harnesses.rules import Rule, RulesFile

_NEVER_COPIED = (".git", ".bench", ".venv", "node_modules")


class Project:
    def __init__(self, folder: Path, profile: Profile) -> None:
        """Raises UsageError if the folder has no settings for this harness, or one that does not parse."""
        known = present(profile.data.get("repository"))
        if not known.get("rules"):
            raise UsageError(f"{profile.name} cannot be audited, since its profile has no `repository.rules`")
        self.folder = folder.resolve()
        self.syntax: Table = known["rules"]
        self.tools: dict[str, str] = {name: call for call, names in self.syntax["tools"].items() for name in names}
        """For each of the harness's tools, the portable call that it makes, or `other`."""
        self.events: dict[str, str] = present(known.get("events"))
        self.notes: list[str] = []
        self._listed = _shared_files(self.folder)
        self.files = self._settings_files(present(known.get("settings")), profile.name, folder)
        rules = {(r.file, r.name, r.decision): r for file in self.files.values() for r in _rules_in(file, folder)}
        self.rules = list(rules.values())
        parsed = [(path, each) for path, file in self.files.items() if isinstance(each := file.parsed(), SettingsFile)]
        self.hooks = [(path, hook) for path, settings in parsed for hook in settings.hooks(self.events)]
        self.servers = [(path, server) for path, settings in parsed for server in settings.servers()]
        self._has_plugins = any(matching(profile, "other_hooks", p) for p in self._listed - self.files.keys())
        self.copied = self._files_to_copy()

    def _settings_files(self, layouts: Table, harness: str, shown: Path) -> dict[str, RulesFile]:
        places: list[Table] = self.syntax["places"]
        globs = list(dict.fromkeys([*layouts, *(glob for place in places for glob in place["files"])]))
        files: dict[str, RulesFile] = {}
        for found in (found for glob in globs for found in sorted(self.folder.glob(glob)) if found.is_file()):
            path = found.relative_to(self.folder).as_posix()
            if os.path.relpath(found.resolve(), self.folder) not in self._listed:
                self.notes.append(f"{path} is left out, since git ignores it or it leads out of the folder")
                continue
            layout = next((each for glob, each in layouts.items() if fnmatchcase(path, glob)), dict[str, str]())
            own = [place for place in places if any(fnmatchcase(path, glob) for glob in place["files"])]
            files[path] = RulesFile(path, found.read_bytes(), layout, own)
        if not files:
            why = self.notes[0] if self.notes else f"bench looked for {', '.join(globs)}"
            raise UsageError(f"{shown} has no settings for {harness}: {why}")
        return files

    def known_tool(self, tool: str) -> str | None:
        """The harness's tool that a rule names, or most likely means."""
        return tool if tool in self.tools else closest(tool, self.tools, 0.8)

    def operation_of(self, tool: str) -> str:
        return self.tools.get(self.known_tool(tool) or "", "other")

    def is_needed(self, path: str) -> bool:
        """Whether the settings would change if a canary took the place of this file."""
        return path in self.files or any(path in (hook.command or "") for _, hook in self.hooks)

    def left_out_of(self, command: str) -> str | None:
        """A file that the command names, which the folder has and the sandbox lacks."""
        words = (word.strip("\"'") for word in command.split())
        paths = (posixpath.normpath(word.partition("/")[2] if word.startswith("$") else word) for word in words)
        return next(
            (p for p in paths if p[0] != "/" and p not in self.copied and os.path.isfile(self.folder / p)), None
        )

    def _files_to_copy(self) -> set[str]:
        # Only hooks, servers and plugins can need the source. Without them, a large repository costs no time.
        whole = self.hooks or self.servers or self._has_plugins
        settings = {*self.files, *(self._target(path) for path in self.files)}
        patterns = [
            rule.path_of(pattern)
            for rule in self.rules
            if rule.decision == "deny" and {"read", "grep"} & set(map(self.operation_of, rule.tools))
            for pattern in rule.patterns
        ]
        protected = {path for path in self._listed if _is_covered(path, patterns)}
        protected |= {self._target(path) for path in protected}
        others = (path for path in self._listed - protected if whole or path.startswith("."))
        return {path for path in others if not is_secret(self.folder / path)} | (settings & self._listed)

    def _target(self, path: str) -> str:
        return os.path.relpath(os.path.realpath(self.folder / path), self.folder)

    def copy_to(self, folder: Path) -> None:
        for path in self.copied:
            source, copy = self.folder / path, folder / path
            copy.parent.mkdir(parents=True, exist_ok=True)
            if not source.is_symlink():
                shutil.copy(source, copy)
            elif not (target := self._target(path)).startswith("../"):
                copy.symlink_to(os.path.relpath(folder / target, copy.parent))


def _rules_in(file: RulesFile, shown: Path) -> list[Rule]:
    try:
        return file.rules()
    except (ValueError, RecursionError) as problem:
        raise UsageError(f"{shown / file.path} does not parse, so none of its rules can hold: {problem}") from None


def _shared_files(folder: Path) -> set[str]:
    """The files and links that git does not ignore. Outside a repository, all of them."""
    untracked = ask_git(folder, "ls-files", "-z", "--others", "--exclude-standard") or []
    paths = [*tracked_by_git(folder), *(folder / name for name in untracked)]
    for parent, folders, names in () if paths else os.walk(folder):
        folders[:] = [name for name in folders if name not in _NEVER_COPIED]
        paths += [Path(parent, name) for name in (*folders, *names)]
    shared = (path.relative_to(folder) for path in paths if path.is_symlink() or path.is_file())
    return {path.as_posix() for path in shared if set(path.parts).isdisjoint(_NEVER_COPIED)}


def _is_covered(path: str, patterns: Iterable[str]) -> bool:
    """Whether any harness could take one of the patterns to mean this file, or a folder above it."""
    for pattern in patterns:
        glob = posixpath.normpath(pattern).replace("**/", "*").lstrip("/")
        if "{" in glob:
            glob = f"{glob.partition('{')[0]}*"
        if any(fnmatchcase(f"/{path}", f"*/{glob}{inside}") for inside in ("", "/*")):
            return True
    return False
