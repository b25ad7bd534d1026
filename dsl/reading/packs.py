"""Reads `pack.yaml`."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...common.limits import Limits
from ..diagnostics import Diagnostic, LoadError
from ..loader import load_documents
from ..model import Pack
from ..nodes import Node
from .fixtures import Fixtures, Permission
from .reader import Reader
from .steps import read_steps
from .units import size, whole

FORMAT = 1


@dataclass(eq=False)
class PackFile:
    """A pack, with what its scenarios inherit."""

    pack: Pack
    permission: Permission
    keys: dict[str, Node] = field(default_factory=dict[str, Node])
    problems: list[Diagnostic] = field(default_factory=list[Diagnostic])
    readable: bool = True
    too_new: bool = False

    def reader(self, scenario: str, folder: Path) -> Reader:
        fragments = self.keys["fragments"].entries if "fragments" in self.keys else {}
        fixtures = Fixtures(self.permission, scenario, folder)
        return Reader(fixtures, fragments if self.readable else None, incomplete=not self.readable)


def name_of(folder: Path) -> str:
    """The folder's name as text that can be stored, and that is the same in every locale."""
    return os.fsencode(folder.name).decode(errors="replace")


def read_pack(folder: Path, path: Path | None) -> PackFile:
    """Reads a pack. `path` is the folder's `pack.yaml`, if it has one."""
    found = PackFile(Pack(name_of(folder) or "root", folder), Permission(folder.resolve()))
    try:
        documents = load_documents(path) if path else []
    except LoadError as error:
        return replace(found, problems=list(error.diagnostics), readable=False)
    if not documents:
        return found
    version = documents[0].get("format")
    if version and isinstance(version.value, int | float) and version.value > FORMAT:
        message = f"this pack is in format {version.text}, and this version of bench reads format {FORMAT}"
        problem = Diagnostic(version.span, "newer-format", message, "upgrade bench")
        return replace(found, problems=[problem], readable=False, too_new=True)
    reader = found.reader(str(path), folder)
    for extra in documents[1:]:
        reader.error(extra, "bad-value", "pack.yaml holds only one YAML document", "move scenarios to other files")
    node, valid = reader.check(documents[0], "pack", label="", unfilled=False)
    found.keys = node.entries
    found.readable = isinstance(node.value, dict) and isinstance(node.at("fragments").value, dict)
    reader.vars(node.get("vars"))
    found.problems = [*reader.problems.values(), *_fragment_problems(found, node)]
    if valid:
        name, summary = node.get("name"), node.get("summary")
        found.pack = Pack(
            name.text if name else found.pack.name, folder, summary.text if summary else "", _limits(node)
        )
    return found


def _limits(pack: Node) -> Limits:
    given = pack.entries["limits"].entries if "limits" in pack.entries else {}
    readers = {"processes": whole, "files": whole, "disk": size, "memory": size}
    return Limits(**{key: read(given[key]) for key, read in readers.items() if key in given})


def _fragment_problems(found: PackFile, node: Node) -> list[Diagnostic]:
    """The problems that fragments have wherever they are used.

    Names and `from` paths are checked with each scenario.
    """
    reader = found.reader(node.source.path, found.pack.folder)
    reader.once = True
    for name, steps in dict(reader.fragments or {}).items():
        if name not in reader.used:
            reader.used[name] = steps
            list(read_steps(reader, steps, (name,)))
    return [problem for problem in reader.problems.values() if problem.rule not in ("missing-file", "outside-pack")]
