"""Works out which host paths the sandbox must mount so that a profile's programs can start.

A package's command always comes from bench's cache. The user's PATH is searched only for a profile that the user wrote.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..sandbox import find_program, installation
from ..sandbox.installs import STANDARD_PATH, host_python
from .cache import cache_folder, make_once
from .install import Package
from .runtimes import find_node

if TYPE_CHECKING:
    from .python_project import PythonProject


@dataclass
class Exposure:
    mounts: list[Path] = field(default_factory=list[Path])
    path: list[str] = field(default_factory=list[str])
    """Folders for the sandbox's PATH."""
    commands: dict[str, str] = field(default_factory=dict[str, str])
    """Maps a program's bare name to the path of the package's command."""


def expose(programs: Iterable[str], package: Package | None, bundled: bool) -> Exposure:
    """The mounts and PATH folders that these programs need. Raises HarnessError if the package's Node is missing."""
    exposure = Exposure([package.folder] if package else [])
    for program in dict.fromkeys(programs):
        if package and "/" not in program and (bundled or (package.programs / program).exists()):
            exposure.commands[program] = str(package.programs / program)
        elif not bundled and (program.startswith("/") or "/" not in program):
            _expose_users(program, exposure)
    if package and package.registry == "pip":
        exposure.mounts += installation(package.programs / "python")
    elif package and (not exposure.commands or any(map(_is_script, exposure.commands.values()))):
        node = find_node(package.runtime, str(package))
        exposure.mounts += installation(node)
        _put_on_path("node", node, exposure)
    return exposure


def expose_adapter(adapter: Package, package: Package | None) -> Exposure:
    """What an entry with an adapter needs. The harness is first on PATH, so that the adapter finds that one."""
    exposure = expose([], adapter, bundled=True)
    exposure.path += [str(each.programs) for each in (package, adapter) if each]
    return exposure


def _expose_users(program: str, exposure: Exposure) -> None:
    found = find_program(program)
    if found is None:
        return  # It may exist in the sandbox, or be seeded. If not, starting it gives a clear error.
    needed = installation(Path(found).absolute())
    exposure.mounts += needed
    # Add the folders of the user's PATH that hold the program, or the interpreter in its `#!/usr/bin/env` line.
    behind_shims = [str(mount / "bin") for mount in needed if (mount / "bin").is_dir()]
    for folder in filter(os.path.isabs, [*os.get_exec_path(), *behind_shims]):
        holds = any(Path(folder).is_relative_to(mount) or mount.parent == Path(folder) for mount in needed)
        if holds and folder not in exposure.path:
            exposure.path.append(folder)


def expose_own_python(exposure: Exposure) -> None:
    """Puts bench's own Python on PATH, for a root that was built with it.

    The system's Python may be too old for that root, and cannot use its bytecode.
    """
    system = shutil.which("python3", path=STANDARD_PATH)
    if system and Path(system).resolve().name != f"python3.{sys.version_info.minor}":
        _put_on_path("python3", host_python(), exposure)


def expose_project(project: "PythonProject", exposure: Exposure) -> None:
    """Makes `python3` the one that the project declares, with its libraries. Raises HarnessError."""
    if project.libraries:
        exposure.mounts += installation(project.folder / "bin/python")
        exposure.path.insert(0, str(project.folder / "bin"))
    elif project.requires_python:
        python = project.base_python().resolve()
        if python == host_python():
            expose_own_python(exposure)
        else:
            exposure.mounts += installation(python)
            _put_on_path("python3", python, exposure)


def _put_on_path(name: str, program: Path, exposure: Exposure) -> None:
    """Puts one program on PATH, as a link in an otherwise empty folder. Its own folder may hold the user's packages."""
    key = hashlib.sha256(os.fsencode(program)).hexdigest()[:16]
    alone = make_once(cache_folder() / "runtimes" / key, lambda folder: (folder / name).symlink_to(program))
    # On Docker the link's target may not be mounted. The search of PATH then goes on to the image's own program.
    exposure.mounts.append(alone)
    exposure.path.insert(0, str(alone))


def _is_script(program: str) -> bool:
    try:
        with open(program, "rb") as file:
            return file.read(4) != b"\x7fELF"
    except OSError:
        return False
