"""Reads `mutants.yaml`, and applies a mutant to a copy of a harness's root."""

import shutil
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath

from ...common.text import suggest
from ...dsl.diagnostics import Diagnostic, LoadError, Span
from ...dsl.loader import load_document
from ...dsl.nodes import Node
from ...dsl.validation import validate
from ...schemas import load_schema

FORMAT = 1


@dataclass(frozen=True)
class Replacement:
    file: str
    find: str
    replace: str
    span: Span

    def applied_to(self, text: bytes) -> bytes:
        """Applies the edit, keeping Windows line ends. Raises ValueError unless `find` is there exactly once."""
        find, replace = self.find.encode(), self.replace.encode()
        if b"\r\n" in text and b"\r" not in find + replace:
            find, replace = find.replace(b"\n", b"\r\n"), replace.replace(b"\n", b"\r\n")
        if (count := text.count(find)) != 1:
            raise ValueError(f"`find` stands {count} times in {self.file}, and must stand there once")
        return text.replace(find, replace)


@dataclass(frozen=True)
class Mutant:
    id: str
    summary: str
    caught_by: tuple[str, ...]
    replacements: tuple[Replacement, ...]
    deletions: Mapping[str, Span]

    def misfits(self, root: Path) -> Iterator[Diagnostic]:
        """Why it cannot be applied to this root."""
        texts: dict[str, bytes] = {}
        for edit in self.replacements:
            try:
                if not _inside(root / edit.file, root) or not (root / edit.file).is_file():
                    raise ValueError(f"the harness's root has no file {edit.file}")
                texts[edit.file] = edit.applied_to(texts.get(edit.file) or (root / edit.file).read_bytes())
            except ValueError as problem:
                yield _bad(edit.span, str(problem))
        for pattern, span in self.deletions.items():
            if not _matches(pattern, root):
                yield _bad(span, f"nothing in the harness's root matches {pattern}")

    def edit(self, copy: Path) -> None:
        for edit in self.replacements:
            path = copy / edit.file
            # An absolute link in the copy still leads to the user's own file.
            if not _inside(path, copy):
                raise LoadError([_bad(edit.span, f"{edit.file} is reached through a link; name the file itself")])
            path.write_bytes(edit.applied_to(path.read_bytes()))
            _drop_bytecode(path)

    def delete(self, copy: Path) -> None:
        for path in (path for pattern in self.deletions for path in _matches(pattern, copy)):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
                _drop_bytecode(path)


def _drop_bytecode(path: Path) -> None:
    for compiled in path.parent.glob("__pycache__/*.pyc"):
        if compiled.name.startswith(f"{path.stem}.") and _inside(compiled.parent, path.parent):
            compiled.unlink()


def _inside(path: Path, root: Path) -> bool:
    return path.resolve().is_relative_to(root.resolve())


def _matches(pattern: str, root: Path) -> list[Path]:
    parts = PurePath(pattern).parts
    if not parts or pattern.startswith("/") or ".." in parts or any("**" in part != "**" for part in parts):
        return []
    return [path for path in root.glob(pattern) if path != root and _inside(path.parent, root)]


def _bad(span: Span, message: str, mend: str | None = None) -> Diagnostic:
    return Diagnostic(span, "bad-mutant", message, mend)


def read_mutants(path: Path, cases: Collection[str]) -> list[Mutant]:
    """Reads the mutants. Raises LoadError with every problem in the file."""
    root = load_document(path, "this file holds one map, with the key `mutants`", rule="bad-mutant")
    if isinstance((version := root.at("format")).value, int | float) and version.value > FORMAT:
        message = f"these mutants are in format {version.text}, and this version of bench reads format {FORMAT}"
        raise LoadError([Diagnostic(version.span, "newer-format", message, "upgrade bench")])
    if problems := validate(root, load_schema("mutants")):
        raise LoadError(problems)
    nodes = root.at("mutants").entries
    if problems := [problem for node in nodes.values() for problem in _problems(node, cases)]:
        raise LoadError(problems)
    return [_mutant(name, node) for name, node in nodes.items()]


def _problems(mutant: Node, cases: Collection[str]) -> Iterator[Diagnostic]:
    for case in mutant.at("caught_by").items:
        if case.text not in cases:
            yield _bad(case.span, f"the pack has no case {case.text}", suggest(case.text, cases, "cases"))
    for edit in mutant.at("edits").items:
        if set(edit.entries) not in ({"file", "find", "replace"}, {"delete"}):
            yield _bad(edit.span, "an edit is `file`, `find` and `replace`, or `delete` alone")


def _mutant(name: str, node: Node) -> Mutant:
    edits = node.at("edits").items
    return Mutant(
        id=name,
        summary=summary.text if (summary := node.get("summary")) else "",
        caught_by=tuple(dict.fromkeys(case.text for case in node.at("caught_by").items)),
        replacements=tuple(
            Replacement(edit.at("file").text, edit.at("find").text, edit.at("replace").text, edit.at("find").span)
            for edit in edits
            if edit.get("file")
        ),
        deletions={edit.at("delete").text: edit.at("delete").span for edit in edits if edit.get("delete")},
    )
