"""Decides which host files `from` and `repository` may name.

A scenario may come from a stranger, so it may read only its own pack and the files that the pack's git repository
tracks. Links are followed first, including those inside a folder. A folder is copied without its secret files and
without what git ignores.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...common.secret_files import find_secrets, is_secret
from ...common.seeds import SeedFile
from ...common.text import closest, decode, quoted
from ..diagnostics import Diagnostic, LoadError
from ..git import ask_git, ignored_by_git
from ..nodes import Node
from .repositories import Repository, read_repository

_MAX_TEXT = 64 * 10**6
_MAX_PATH = 256


@dataclass
class Permission:
    """What the scenarios of one pack may read."""

    folder: Path
    _ignored: dict[Path, list[Path]] = field(default_factory=dict[Path, list[Path]])
    _repositories: dict[Path, Repository] = field(default_factory=dict[Path, Repository])

    def allows(self, real: Path) -> bool:
        return real.is_relative_to(self.folder) or real in self.tracked

    def left_out(self, real: Path) -> frozenset[Path]:
        """What a copy of this folder does not hold: secret files, and what git ignores."""
        if real not in self._ignored:
            self._ignored[real] = ignored_by_git(real)
        return frozenset([*self._ignored[real], *find_secrets(real)])

    def repository(self, real: Path) -> Repository:
        if real not in self._repositories:
            self._repositories[real] = read_repository(real)
        return self._repositories[real]

    @cached_property
    def tracked(self) -> frozenset[Path]:
        """The repository's files, and the folders that hold them."""
        found: set[Path] = set()
        for relative in map(Path, ask_git(self.folder, "ls-files", "-z", "--", ":/") or ()):
            found.update(Path(os.path.normpath(self.folder / part)) for part in (relative, *relative.parents))
        return frozenset(found)


@dataclass
class Fixtures:
    """The `from` paths of one scenario."""

    permission: Permission
    scenario: str
    """The scenario's file, as its nodes name it."""
    folder: Path
    found: dict[Path, None] = field(default_factory=dict[Path, None])
    repositories: dict[Path, None] = field(default_factory=dict[Path, None])
    computed: bool = False
    """Whether `guess_computed_paths` met a `from` with an expression in it."""

    def path(self, node: Node) -> Path:
        """The real file or folder that `node` names. Raises LoadError."""
        real = self._find(node, self._check)
        self.found[real] = None
        return real

    def repository(self, node: Node) -> SeedFile:
        """The copy of the folder that a `repository` names. Raises LoadError."""
        real = self._find(node, self._require_allowed)
        if not real.is_dir():
            raise _error(node, "bad-value", f"{quoted(node.text)} is not a folder", "name the repository's folder")
        repository = self.permission.repository(real)
        self.found |= dict.fromkeys(repository.files)
        self.repositories[real] = None
        return SeedFile(".", "copy", source=real, left_out=repository.left_out)

    def _find(self, node: Node, check: Callable[[Node, Path], None]) -> Path:
        named = self.folder / node.text
        if node.source.path != self.scenario and not os.path.lexists(named):
            named = self.permission.folder / node.text  # a fragment may name a file beside pack.yaml
        try:
            real = Path(os.path.realpath(named, strict=True))
            check(node, real)
        except FileNotFoundError:
            near = (
                closest(named.name, os.listdir(named.parent))
                if named.parent.is_dir() and os.access(named.parent, os.R_OK)
                else None
            )
            mend = f"did you mean {quoted(near)}?" if near else "the path is relative to the scenario's file"
            raise _error(node, "missing-file", f"there is no file {quoted(node.text)}", mend) from None
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error)
            raise _error(node, "missing-file", f"cannot read {quoted(node.text)}: {cause}", "check the path") from None
        return real

    def text(self, node: Node) -> str:
        """The text that `node` is, or that its `from` names. Raises LoadError."""
        name = node.get("from")
        if name is None:
            return node.text
        path = self.path(name)
        try:
            if path.is_dir() or path.stat().st_size > _MAX_TEXT:
                raise ValueError("it is a folder" if path.is_dir() else "it is larger than 64 MB")
            return decode(path.read_bytes())
        except (OSError, ValueError) as error:
            message = f"{quoted(name.text)} cannot stand for text: {error}"
            raise _error(name, "bad-value", message, "name a text file") from None

    def faults(self, node: Node | None, *, as_text: bool = True) -> tuple[Diagnostic, ...]:
        """The problems with the `from` of `node`.

        There are none if it has no `from`, or one that is not filled in yet.
        """
        name = node.get("from") if node else None
        try:
            if node and name and name.literal:
                _ = self.text(node) if as_text else self.path(name)
        except LoadError as error:
            return error.diagnostics
        return ()

    def guess_computed_paths(self, parts: Iterable[Node]) -> None:
        """Adds to `found` what a `from` may name once it is filled in, so that a change to it is noticed."""
        nodes = [node for part in parts for node in part.walk()]
        names = [name for node in nodes if (name := node.get("from")) and isinstance(name.value, str)]
        texts = [node for node in nodes if node.literal and len(node.text) < _MAX_PATH]
        self.computed = any(name.is_template for name in names)
        for name in names:
            # For a computed path, take the folder that it starts with. If there is none, any text may be the path.
            folder = name.text.partition("${{")[0].rpartition("/")[0]
            guesses = [name.holding(folder)] if folder else [name.holding("fixtures"), *texts]
            for guess in guesses if name.is_template else [name]:
                with suppress(LoadError):
                    # Never guess a secret file. `read: .env` would otherwise send the pack's own to a cluster.
                    if guess.text.strip("./") and not (name.is_template and self._is_secret(guess)):
                        self.path(guess)

    def _is_secret(self, node: Node) -> bool:
        return any(is_secret(folder / node.text) for folder in (self.folder, self.permission.folder))

    def _check(self, node: Node, top: Path) -> None:
        pending, seen = [top], set[Path]()
        left_out = self.permission.left_out(top) if self.permission.allows(top) else frozenset[Path]()
        while pending:
            real = pending.pop()
            if real in seen:
                continue
            seen.add(real)
            self._require_allowed(node, real)
            if real.is_dir():
                pending += [Path(os.path.realpath(child)) for child in real.iterdir() if child not in left_out]
            elif real.exists() and not (real.is_file() and os.access(real, os.R_OK)):
                raise ValueError(f"{quoted(real.name)} is not a regular file that can be read")

    def _require_allowed(self, node: Node, real: Path) -> None:
        if not self.permission.allows(real):
            where = (
                "is"
                if real == Path(os.path.normpath(self.folder / node.text))
                else f"leads to {quoted(str(real), 200)},"
            )
            message = f"{quoted(node.text)} {where} outside the pack and not tracked by the pack's git repository"
            raise _error(node, "outside-pack", message, "move it into the pack, or `git add` it")


def _error(node: Node, rule: str, message: str, mend: str) -> LoadError:
    return LoadError([Diagnostic(node.span, rule, message, mend)])
