"""Reads the hooks and MCP servers in a repository's own settings files. The profile says where those are. No I/O."""

import codecs
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ..common.data import Data
from .profile import Profile, Table, present

# Each pattern also matches a string, so that what looks like a comment or a comma inside one stays.
_STRING = r'("(?:[^"\\]|\\.)*+")'
_EXTRAS = {
    "comments": re.compile(rf"{_STRING}|//[^\n]*|/\*(?s:.*?)\*/"),
    "trailing-commas": re.compile(rf"{_STRING}|,(?=\s*[\]}}])"),
}


def matching(profile: Profile, key: str, path: str) -> list[Table]:
    """The entries of `repository.KEY` whose pattern fits the end of this path, so in any folder."""
    patterns = present(present(profile.data.get("repository")).get(key))
    return [entry for pattern, entry in patterns.items() if fnmatchcase(f"/{path}", f"*/{pattern}")]


@dataclass(frozen=True, slots=True)
class DeclaredHook:
    event: str
    """bench's name for the event or, if it has none, the harness's."""
    entry: dict[str, Data]
    """The hook's part of the file's data."""
    written_event: str
    matcher: str | None

    @property
    def command(self) -> str | None:
        """Its shell line. None for any other kind of hook, such as a URL or a prompt."""
        command = self.entry.get("command")
        is_line = self.entry.get("type", "command") == "command" and self.entry.keys().isdisjoint({"args", "shell"})
        return command if is_line and isinstance(command, str) else None


@dataclass(frozen=True, slots=True)
class DeclaredServer:
    name: str
    entry: dict[str, Data]
    """The server's part of the file's data."""

    @property
    def command(self) -> list[str] | None:
        """The program and its arguments. None for a server at a URL, or one that is declared wrongly."""
        command, args = self.entry.get("command"), self.entry.get("args", [])
        if not command or not isinstance(args, list):
            return None
        words = [*(command if isinstance(command, list) else [command]), *args]
        texts = [word for word in words if isinstance(word, str)]
        return texts if len(texts) == len(words) else None

    def start_with(self, words: Sequence[str]) -> None:
        if isinstance(self.entry["command"], list):
            self.entry["command"] = [*words]
        else:
            self.entry.update(command=words[0], args=[*words[1:]])


class SettingsFile:
    def __init__(self, path: str, content: bytes, layout: Table) -> None:
        """`layout` is the file's entry in `repository.settings`. Raises ValueError if the file does not parse."""
        self._layout = layout
        self._is_toml = path.endswith(".toml")
        self._mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        text = content.decode("utf-8-sig")
        for extra, pattern in _EXTRAS.items():
            if extra in (layout.get("allows") or ()):
                text = pattern.sub(lambda found: found[1] or " ", text)
        if self._is_toml:
            from tomllib import loads
        else:
            from json import loads
        self.data: Data = loads(text) if text.strip() else {}

    def hooks(self, events: Mapping[str, str]) -> list[DeclaredHook]:
        return [
            DeclaredHook(events.get(name, name), entry, name, matcher if isinstance(matcher, str) else None)
            for name, listed in self._items("hooks")
            for entry, matcher in _hooks_in(listed)
        ]

    def servers(self) -> list[DeclaredServer]:
        return [DeclaredServer(name, entry) for name, entry in self._items("mcp") if isinstance(entry, dict)]

    def dump(self) -> bytes:
        """The file with its data as it is now. A byte-order mark stays, since a harness may stumble over it."""
        if self._is_toml and isinstance(self.data, dict):
            from tomli_w import dumps

            return self._mark + dumps(self.data).encode()
        return self._mark + json.dumps(self.data, indent=2).encode() + b"\n"

    def _items(self, kind: str) -> list[tuple[str, Data]]:
        keys: str | list[str] = self._layout.get(kind) or []
        top = self.data if isinstance(self.data, dict) else {}
        tables = [top if key == "." else top.get(key) for key in ([keys] if isinstance(keys, str) else keys)]
        return [item for table in tables if isinstance(table, dict) for item in table.items()]


def _hooks_in(listed: Data, matcher: Data = None) -> Iterator[tuple[dict[str, Data], Data]]:
    """The hooks of one event, with their matchers. Most harnesses put them in groups, each with its own `hooks`."""
    for entry in listed if isinstance(listed, list) else ():
        if isinstance(entry, dict):
            own = entry.get("matcher", matcher)
            yield from _hooks_in(entry["hooks"], own) if "hooks" in entry else [(entry, own)]
