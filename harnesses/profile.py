"""Finds and loads a profile, merging the file, those that it extends, and the overrides for its version."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, cast

from ..common.text import quoted, suggest
from ..dsl.diagnostics import Diagnostic, LoadError, Span
from ..dsl.loader import load_documents
from ..dsl.nodes import Node
from ..dsl.validation import validate
from ..schemas import load_schema
from .checks import check_file, check_whole
from .errors import HarnessError
from .versions import in_range, is_exact

Table: TypeAlias = dict[str, Any]
"""A map that the profile's schema has accepted."""

BUNDLED = Path(__file__).resolve().with_name("profiles")
OPTIONS = ("modes", "allow", "deny", "hooks", "mcp", "mcp_http", "commands", "agents", "formats", "with", "resume")
"""The keys that an entry may set for itself, overriding the profile's."""
_NOT_INHERITED = ("name", "summary", "extends", "versions", "$schema")


@dataclass(frozen=True)
class Profile:
    name: str
    data: Table
    """The profile's keys, with `extends` and `versions` applied and host paths made absolute."""
    version: str | None
    files: tuple[Path, ...]
    """The profile's own file, then those that it extends."""
    pinned: bool = True
    """False if this is not the version that the files pin, in which case the profile may not fit it."""
    names: tuple[str, ...] = ()
    """Its own name, then the names of the profiles that it extends."""

    @property
    def bundled(self) -> bool:
        return bool(self.files) and self.files[0].parent == BUNDLED

    @property
    def entries(self) -> Table:
        return present(self.data["entries"])

    @property
    def auto_tools(self) -> bool:
        return self.data.get("tools") == "auto"

    @property
    def tools(self) -> Table:
        return {} if self.auto_tools else present(self.data.get("tools"))

    def options_of(self, entry: str) -> Table:
        """The value of each of OPTIONS on this entry. The entry `bare` takes none from the rest of the profile."""
        own: Table = self.entries[entry]
        if own.get("io") == "acp":
            own = {"formats": None, "resume": {}, **own}  # The protocol fixes the format, and loads a session itself.
        return {key: own.get(key, None if entry == "bare" else self.data.get(key)) for key in OPTIONS}


def present(table: Mapping[str, Any] | None) -> Table:
    """The table without its null values. In a profile, null means that there is no such thing."""
    return {key: value for key, value in (table or {}).items() if value is not None}


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.yaml"))


def load_profile(reference: str) -> Profile:
    """Loads a profile by name or by path. Either may end in `@VERSION`. Raises LoadError or HarnessError."""
    name, _, version = reference.rpartition("@")
    if not name or _is_path(version):
        name, version = reference, None
    if not _is_path(name) and name not in bundled_names():
        mend = suggest(name, bundled_names(), "bundled harnesses")
        raise HarnessError(f"there is no harness {quoted(name)}; {mend}; for your own, give its profile's path")
    if version is not None and not is_exact(version):
        raise HarnessError(f"{quoted(version)} is not an exact version; write one such as {name}@1.2.3")
    profile = _load(Path(name).expanduser() if _is_path(name) else BUNDLED / f"{name}.yaml", version, thorough=False)
    if version is not None and not profile.data.get("install"):
        raise HarnessError(f"{profile.name} is not installed by bench, so it has no `@{version}`")
    return profile


def lint_profile(path: Path) -> list[Diagnostic]:
    """Every problem in this profile and in those that it extends."""
    try:
        _load(path, None, thorough=True)
    except LoadError as error:
        return list(error.diagnostics)
    return []


def _is_path(text: str) -> bool:
    return "/" in text or text.lower().endswith((".yaml", ".yml"))


def _load(path: Path, version: str | None, thorough: bool) -> Profile:
    chain, problems = _read_chain(path)
    files = tuple(Path(node.source.path).resolve() for node in chain)
    # Skip the checks for a bundled profile, to save time. bench's tests check those.
    checked = thorough or files[0].parent != BUNDLED
    if checked:
        problems += [problem for node in chain for problem in check_file(node)]
    _refuse(problems)

    pins = [pin.text for node in chain if (install := node.get("install")) and (pin := install.get("version"))]
    version = version or next(iter(pins), None)
    whole = chain[0].having({})
    for node, file in zip(reversed(chain), reversed(files), strict=True):
        whole = whole.having({key: value for key, value in whole.entries.items() if key not in _NOT_INHERITED})
        overrides = (node.get("versions") or node.having({})).entries
        for layer in (node, *(keys for wanted, keys in overrides.items() if version and in_range(version, wanted))):
            whole = _overlay(whole, _with_host_paths(layer, file.parent), ())
    if checked:
        _refuse(check_whole(whole))
    data = cast("Table", whole.plain())
    version = version if data.get("install") else None
    pinned = version is None or all(pin == version for pin in pins)
    names = tuple(name.text if (name := node.get("name")) else Path(node.source.path).stem for node in chain)
    return Profile(data.get("name") or path.stem, data, version, files, pinned=pinned, names=names)


def _refuse(problems: Sequence[Diagnostic]) -> None:
    if problems:
        raise LoadError(sorted(set(problems), key=lambda problem: (problem.span, problem.message)))


def _read_chain(path: Path) -> tuple[list[Node], list[Diagnostic]]:
    """The profile, then those that it extends, and where they depart from the schema."""
    chain: list[Node] = []
    problems: list[Diagnostic] = []
    while True:
        documents = load_documents(path)
        if len(documents) != 1:
            span = documents[1].span if documents else Span(str(path))
            raise LoadError([*problems, Diagnostic(span, "bad-profile", "a profile is exactly one YAML document")])
        chain.append(node := documents[0])
        problems += validate(node, load_schema("profile"))
        base = node.get("extends")
        if base is None or not isinstance(base.value, str):
            return chain, problems
        path = path.parent / os.path.expanduser(base.value) if _is_path(base.value) else BUNDLED / f"{base.value}.yaml"
        if not os.path.isfile(path):
            mend = None if _is_path(base.value) else suggest(base.value, bundled_names(), "bundled harnesses")
            problem = Diagnostic(base.span, "bad-profile", f"there is no profile {quoted(base.value)}", mend)
            return chain, [*problems, problem]
        if any(path.samefile(earlier.source.path) for earlier in chain):
            return chain, [*problems, Diagnostic(base.span, "bad-profile", "this profile ends up extending itself")]


def _overlay(base: Node, top: Node, place: tuple[str, ...]) -> Node:
    # A tool call is replaced whole, because a merge of two calls would be no valid call.
    is_call = place in (("finish",), ("subagent_finish",)) or (len(place) == 2 and place[0] == "tools")
    if is_call or not isinstance(base.value, dict) or not isinstance(top.value, dict):
        return top
    laid = {
        key: _overlay(base.value[key], value, (*place, key)) if key in base.value else value
        for key, value in top.value.items()
    }
    return top.having(base.value | laid)


def _with_host_paths(layer: Node, folder: Path) -> Node:
    """Makes host paths absolute. Each is relative to the file that holds it, even when another profile extends that."""

    def located(node: Node) -> Node:
        if isinstance(node.value, str):
            return node.having(os.path.abspath(folder / os.path.expanduser(node.value)))
        return node.having([located(item) for item in node.items]) if node.items else node

    def with_located(node: Node, *keys: str) -> Node:
        changed = {key: located(node.entries[key]) for key in keys if key in node.entries}
        return node.having(node.entries | changed) if changed else node

    layer = with_located(layer, "root", "mounts")
    if entries := layer.get("entries"):
        drivers = {name: with_located(entry, "driver") for name, entry in entries.entries.items()}
        layer = layer.having(layer.entries | {"entries": entries.having(drivers)})
    return layer
