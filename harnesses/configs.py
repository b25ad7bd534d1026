"""Config files that a profile writes, and how they are merged with those that a scenario seeds.

Seeded values win and lists are joined. A seeded file that does not parse strictly, or gains nothing, is left as it is.
"""

import json
from dataclasses import dataclass
from typing import Any, Literal

import yaml

from ..common.data import Data
from ..dsl.diagnostics import LoadError
from ..dsl.loader import parse_documents
from ..dsl.nodes import Source
from .errors import HarnessError, Unsupported

Syntax = Literal["json", "toml", "yaml", "text"]
SYNTAXES: tuple[Syntax, ...] = ("json", "toml", "yaml", "text")


@dataclass(frozen=True)
class ConfigFile:
    path: str
    """An absolute path."""
    mode: int | None
    syntax: Syntax
    content: Data
    carries: tuple[str, ...] = ()
    """The scenario's settings that reach the harness through this file, in words for a message."""

    def merged(self, seeded: bytes | None) -> bytes:
        """What to write, given what the scenario itself seeded at this path. Raises Unsupported."""
        if seeded is None:
            return self._dump(self.content)
        try:
            own = _parse(self.syntax, seeded)
        except (ValueError, RecursionError, LoadError):
            own = None
        if own is None or type(own) is not type(self.content):
            if self.carries:
                raise Unsupported(f"{self.carries[0]} goes in {self.path}, and cannot be merged into the seeded file")
            return seeded
        whole = _fill_in(own, self.content)
        return seeded if whole == own else self._dump(whole)

    def _dump(self, data: Any) -> bytes:
        try:
            if self.syntax == "toml":
                from tomli_w import dumps

                return dumps(data).encode()
            if self.syntax == "yaml":
                return yaml.safe_dump(data, sort_keys=False, allow_unicode=True).encode()
            return (data if self.syntax == "text" else json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()
        except (TypeError, ValueError, AttributeError) as error:
            raise HarnessError(f"cannot write {self.path} as {self.syntax}: {error}") from None


def combine(earlier: Data, later: Data) -> Data:
    """Merges the data of two fragments: maps are merged, lists are joined, and otherwise the later one wins."""
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: combine(earlier.get(key), value) for key, value in later.items()}
    if isinstance(earlier, list) and isinstance(later, list):
        return [*earlier, *later]
    return later


def _fill_in(seeded: Data, ours: Data) -> Data:
    if isinstance(seeded, dict) and isinstance(ours, dict):
        return seeded | {key: _fill_in(seeded[key], value) if key in seeded else value for key, value in ours.items()}
    if isinstance(seeded, list) and isinstance(ours, list):
        return [*seeded, *(item for item in ours if item not in seeded)]
    return seeded


def _parse(syntax: Syntax, data: bytes) -> Data:
    """Parses a seeded file. Returns None or raises if writing it back would repair or lose something.

    A scenario that seeds a broken file wants the harness to see it broken.
    """
    text = data.decode()
    if syntax == "text" or text.startswith("\ufeff"):
        return None
    if syntax == "json":
        return json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_refuse)
    if syntax == "toml":
        from tomllib import loads

        return loads(text)
    documents, problems = parse_documents(Source("", text.replace("\r\n", "\n")))
    if problems or len(documents) > 1:
        return None
    try:
        # Read it as YAML 1.1, which is how it will be written, so that an unquoted `no` stays unquoted.
        return yaml.safe_load(text) if documents else {}
    except yaml.YAMLError:
        return None


def _without_repeats(pairs: list[tuple[str, Data]]) -> dict[str, Data]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return found


def _refuse(constant: str) -> Data:
    raise ValueError(f"{constant} is not JSON")
