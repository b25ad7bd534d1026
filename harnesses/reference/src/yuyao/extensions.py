"""Finds what a workspace adds: instructions, commands, skills, plugins and hooks.

A definition that resolves outside the workspace is ignored, so a cloned repository cannot pull in the user's files.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

from .data import Object, as_list, as_object, as_text, decode, parse_object
from .errors import warn

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+):[ \t]*(?:[>|][+-]?$)?(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_IMPORT = re.compile(r"^@(\S+\.md)$", re.MULTILINE)


class Skill(NamedTuple):
    description: str
    triggers: list[str]
    body: str
    path: str


class Extensions:
    def __init__(self, workspace: Path) -> None:
        self._workspace = workspace
        folders = [workspace, *workspace.parents]
        self._top = next((folder for folder in folders if (folder / ".git").exists()), workspace)
        downwards = reversed(folders[: folders.index(self._top) + 1])
        self.instructions = "\n\n".join(filter(None, map(self._instructions, downwards)))
        self.commands: dict[str, str] = {}
        self.skills: dict[str, Skill] = {}
        hooks = self._object(workspace / "hooks.json")
        self.hooks = [hooks, as_object(hooks.get("hooks"))]
        for path in sorted(workspace.glob("plugins/*/plugin.json")):
            self._add_plugin(path)
        for path in sorted(workspace.glob("commands/*.md")):
            self._add_command(path)
        for path in sorted(workspace.glob("skills/*/SKILL.md")):
            self._add_skill(path)

    def _instructions(self, folder: Path) -> str:
        """The folder's AGENTS.md. A line `@PATH.md` in it stands for that file."""
        text = self._text(folder / "AGENTS.md", self._top)
        return _IMPORT.sub(lambda found: self._text(folder / found[1], self._top) or found[0], text)

    def _add_command(self, path: Path) -> None:
        if text := self._text(path):
            self.commands[path.stem] = _split_front_matter(text)[1]

    def _add_skill(self, path: Path) -> None:
        if text := self._text(path):
            fields, body = _split_front_matter(text)
            triggers = [word.strip(" \"'") for word in re.split(r"[\[\],]|(?:^| )- ", fields.get("triggers", ""))]
            skill = Skill(
                fields.get("description", ""), [*filter(None, triggers)], body, os.path.relpath(path, self._workspace)
            )
            self.skills[fields.get("name") or path.parent.name] = skill

    def _add_plugin(self, path: Path) -> None:
        manifest = self._object(path)
        self.hooks.append(as_object(manifest.get("hooks")))
        for entry in as_list(manifest.get("commands")):
            if isinstance(entry, str):
                self._add_command(path.parent / entry)
            elif name := as_text(as_object(entry).get("name")):
                self.commands[name] = as_text(entry.get("prompt") or entry.get("body"))

    def _object(self, path: Path) -> Object:
        value = parse_object(self._text(path) or "{}")
        if value is None:
            warn(f"{path} does not hold a JSON object; ignoring it")
        return value or {}

    def _text(self, path: Path, inside: Path | None = None) -> str:
        if not os.path.isfile(path):
            return ""
        if not path.resolve().is_relative_to(inside or self._workspace):
            warn(f"{path} leads out of the workspace; ignoring it")
            return ""
        try:
            return decode(path.read_bytes()).replace("\r\n", "\n")
        except OSError as error:
            warn(f"cannot read {path}: {error.strerror}")
            return ""


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    found = _FRONT_MATTER.match(text)
    if not found:
        return {}, text
    fields = {name: " ".join(value.split()).strip("\"'") for name, value in _FIELD.findall(found[1])}
    return fields, text[found.end() :]
