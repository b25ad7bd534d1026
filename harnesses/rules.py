"""Reads the permission rules in a repository's own settings, and writes a file with one more or less. No I/O.

The profile's `repository.rules.places` says where the rules are, and how one is written.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from ..common.data import Data
from ..dsl.nodes import as_text
from .errors import Unsupported
from .filters import to_json
from .profile import Table, present
from .repository import SettingsFile
from .templates import TemplateScope

Keys = tuple[str | int, ...]


class CallsFile:
    """A Starlark file. Its data maps a function's name to the keyword arguments of each call."""

    def __init__(self, content: bytes) -> None:
        self.data: Any = {}
        self.code: list[str] = []
        """The statements that are not calls with literal arguments."""
        try:
            statements = ast.parse(content).body
        except SyntaxError as error:
            raise ValueError(f"{error.msg} on line {error.lineno}") from None
        for statement in statements:
            try:
                name, arguments = _literal_call(statement)
                self.data.setdefault(name, []).append(arguments)
            except (ValueError, TypeError):
                self.code.append(ast.unparse(statement))

    def dump(self) -> bytes:
        calls = [
            f"{name}({', '.join(f'{key}={to_json(value)}' for key, value in arguments.items())})"
            for name, listed in self.data.items()
            for arguments in listed
        ]
        return "".join(f"{line}\n" for line in (*self.code, *calls)).encode()


def _literal_call(statement: ast.stmt) -> tuple[str, dict[str, Data]]:
    match statement:
        case ast.Expr(ast.Call(ast.Name(name), [], keywords)) if all(keyword.arg for keyword in keywords):
            return name, {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in keywords}
        case _:
            raise ValueError("not a call with keywords")


@dataclass(frozen=True, slots=True)
class Rule:
    file: str
    name: str
    """The rule as the user wrote it."""
    decision: str
    """`deny`, `allow`, or the harness's word for anything else."""
    keys: Keys
    """Where it stands in the file's data."""
    place: Table = field(compare=False)
    tools: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    """The commands or paths that it names, with `*` as a wildcard. A rule for a whole tool has none."""
    lack: str | None = None
    """Why bench cannot tell what it covers."""

    def path_of(self, pattern: str) -> str:
        """The pattern as a scenario would write it: from the workspace, from `~/`, or absolute."""
        return TemplateScope({"pattern": pattern}).text(self.place.get("path")) or pattern


@dataclass(frozen=True, slots=True)
class RulesFile:
    path: str
    content: bytes
    layout: Table
    """Its entry in `repository.settings`, if it has one."""
    places: Sequence[Table]

    def parsed(self) -> SettingsFile | CallsFile:
        """Raises ValueError."""
        if self.path.endswith(".rules"):
            return CallsFile(self.content)
        return SettingsFile(self.path, self.content, self.layout)

    def rules(self) -> list[Rule]:
        parsed = self.parsed()
        rules = [
            self._rule(place, keys, value)
            for place in self.places
            for steps in place["at"]
            for keys, value in walk(parsed.data, steps.split("/"))
            if isinstance(value, dict if place.get("maps") else str)
        ]
        code = parsed.code if isinstance(parsed, CallsFile) else []
        return rules + [Rule(self.path, line, "deny", (), {}, lack="it is computed") for line in code if "(" in line]

    def _rule(self, place: Table, keys: Keys, value: Data) -> Rule:
        scope = TemplateScope({"keys": keys, "value": value})
        rule = Rule(self.path, scope.text(place["name"]) or "", scope.text(place["decision"]) or "", keys, place)
        try:
            tools, patterns = _texts(scope.render(place["tool"])), _texts(scope.render(place.get("pattern")))
            words = scope.render(place.get("prefix"))
        except Unsupported as lack:
            return replace(rule, lack=str(lack))
        if isinstance(words, list) and words:
            patterns = tuple(" ".join([*chosen, "*"]) for chosen in product(*map(_texts, words)))
        return replace(rule, tools=tools, patterns=() if "*" in patterns else patterns)

    def without(self, rule: Rule) -> bytes:
        """The file without this rule, however often it stands there."""
        parsed = self.parsed()
        for same in reversed(self.rules()):
            if (same.name, same.decision) == (rule.name, rule.decision):
                del _holder(parsed.data, same.keys)[same.keys[-1]]
        return parsed.dump()

    def with_denial(self, beside: Rule, kind: str, pattern: str) -> "RulesFile":
        """The file with a deny rule added after the neighbours of `beside`. Raises Unsupported."""
        written = TemplateScope({"pattern": pattern}).render(present(beside.place.get("write")).get(kind))
        if written is None:
            raise Unsupported(f"the profile cannot write a rule for {kind}")
        parsed = self.parsed()
        holder = _holder(parsed.data, beside.keys)
        if isinstance(beside.keys[-1], int):
            holder.append(written)
        else:
            holder[written] = holder[beside.keys[-1]]
        return replace(self, content=parsed.dump())


def walk(data: Data, steps: Sequence[str], keys: Keys = ()) -> Iterator[tuple[Keys, Data]]:
    """The values at a path, in which `*` stands for any key or item."""
    if not steps:
        yield keys, data
        return
    children = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, child in children:
        if steps[0] in ("*", key):
            yield from walk(child, steps[1:], (*keys, key))


def _holder(data: Any, keys: Keys) -> Any:
    for key in keys[:-1]:
        data = data[key]
    return data


def _texts(value: Data) -> tuple[str, ...]:
    return tuple(map(as_text, value if isinstance(value, list) else [value] if value else []))
