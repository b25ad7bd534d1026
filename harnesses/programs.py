"""Works out what the sandbox must show of the host for a profile's programs to start.

A package's command always comes from bench's cache. Only a user's own profile has its program looked for on their PATH.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..sandbox import find_program, installation
from ..sandbox.installs import STANDARD_PATH, host_python
from .cache import cache_folder, make_once
from .install import Package
from .runtimes import find_node


@dataclass
class Exposure:
    mounts: list[Path] = field(default_factory=list[Path])
    path: list[str] = field(default_factory=list[str])
    """Folders for the sandbox's PATH."""
    commands: dict[str, str] = field(default_factory=dict[str, str])
    """A bare name -> the package's command that it stands for."""


def expose(programs: Iterable[str], package: Package | None, bundled: bool) -> Exposure:
    """Raises HarnessError if the package's Node is missing."""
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


def _expose_users(program: str, exposure: Exposure) -> None:
    found = find_program(program)
    if found is None:
        return  # it may be the sandbox's own, or seeded; if not, starting it says what is missing
    needed = installation(Path(found).absolute())
    exposure.mounts += needed
    # The folders of the user's PATH that hold the program, or the interpreter that its `#!/usr/bin/env` line names.
    behind_shims = [str(mount / "bin") for mount in needed if (mount / "bin").is_dir()]
    for folder in filter(os.path.isabs, [*os.get_exec_path(), *behind_shims]):
        holds = any(Path(folder).is_relative_to(mount) or mount.parent == Path(folder) for mount in needed)
        if holds and folder not in exposure.path:
            exposure.path.append(folder)


def expose_own_python(exposure: Exposure) -> None:
    """For a root that bench's Python has built: the system's may be too old for it, and cannot use its bytecode."""
    system = shutil.which("python3", path=STANDARD_PATH)
    if system and Path(system).resolve().name != f"python3.{sys.version_info.minor}":
        _put_on_path("python3", host_python(), exposure)


def _put_on_path(name: str, program: Path, exposure: Exposure) -> None:
    """Through a folder that holds nothing else, since the program's own may hold the user's global packages."""
    key = hashlib.sha256(os.fsencode(program)).hexdigest()[:16]
    alone = make_once(cache_folder() / "runtimes" / key, lambda folder: (folder / name).symlink_to(program))
    # On Docker a link to what is not mounted leads nowhere, so PATH goes on to the image's own program.
    exposure.mounts.append(alone)
    exposure.path.insert(0, str(alone))


def _is_script(program: str) -> bool:
    try:
        with open(program, "rb") as file:
            return file.read(4) != b"\x7fELF"
    except OSError:
        return False
