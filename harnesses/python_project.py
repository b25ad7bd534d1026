"""The Python and the libraries that a harness's folder declares, and their virtualenv in bench's cache.

A model may have written the folder. So nothing in it is run, and pip is given only names and versions, of wheels.
"""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet

from ..common.text import EncodingError, decode, quoted
from .cache import cache_folder, is_made, make_once
from .errors import HarnessError
from .install import make_virtualenv
from .profile import Table
from .runtimes import find_python

_ARCHIVE = re.compile(r"\.(whl|zip|tar|tgz|tbz|txz|tlz|gz|bz2|xz|lz|lzma)$", re.IGNORECASE)


@dataclass(frozen=True)
class PythonProject:
    source: Path
    requires_python: str
    """Empty if any Python will do."""
    libraries: tuple[str, ...]

    @property
    def folder(self) -> Path:
        """Projects that declare the same share one virtualenv."""
        key = hashlib.sha256(json.dumps([self.requires_python, *self.libraries]).encode()).hexdigest()[:16]
        return cache_folder() / "installs" / f"libraries-{key}"

    @property
    def installed(self) -> bool:
        return not self.libraries or is_made(self.folder)

    def base_python(self) -> Path:
        """A Python of this machine that fits. Raises HarnessError."""
        return find_python(
            self.requires_python, str(self.source), lambda version, wanted: version in SpecifierSet(wanted)
        )

    def install(self) -> None:
        """Raises HarnessError."""
        python, what = self.base_python(), f"installing the libraries of {self.source} with pip"
        make_once(
            self.folder, lambda folder: make_virtualenv(python, folder, ["--only-binary=:all:", *self.libraries], what)
        )


def read_project(source: Path) -> PythonProject:
    """Reads `pyproject.toml` and `requirements.txt`, of which either may be missing. Raises HarnessError."""
    file = source / "pyproject.toml"
    try:
        project = tomllib.loads(_text(file)).get("project", {})
    except tomllib.TOMLDecodeError as problem:
        raise HarnessError(f"{file}: {problem}") from None
    if not isinstance(project, dict):
        raise HarnessError(f"{file}: `project` must be a table")
    project = cast("Table", project)
    wanted, listed = str(project.get("requires-python", "")), project.get("dependencies", [])
    try:
        SpecifierSet(wanted)
    except InvalidSpecifier:
        raise HarnessError(f"{file}: `requires-python` is {quoted(wanted)}; write a range such as `>=3.12`") from None
    if not isinstance(listed, list):
        raise HarnessError(f"{file}: `dependencies` must be a list")
    libraries = {_library(str(each), str(file)) for each in cast("list[object]", listed)}
    return PythonProject(source, wanted, tuple(sorted({*libraries, *_requirements(source / "requirements.txt")})))


def _requirements(file: Path) -> Iterator[str]:
    for number, line in enumerate(_text(file).splitlines(), 1):
        if text := re.sub(r"(^|\s)#.*", "", line).strip():
            yield _library(text, f"{file}:{number}")


def _library(text: str, place: str) -> str:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        requirement = None
    # pip would take a name such as `x.zip` for a file.
    if requirement is None or requirement.url or _ARCHIVE.search(requirement.name):
        raise HarnessError(f"{place}: cannot install {quoted(text)}; give a name and versions, such as `rich>=13`")
    return str(requirement)


def _text(file: Path) -> str:
    try:
        return decode(file.read_bytes()) if file.is_file() else ""
    except (OSError, EncodingError) as problem:
        raise HarnessError(f"cannot read {file}: {problem}") from None
