"""Which host folders a host program needs in order to run inside a sandbox."""

import functools
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .guest.tree import within

SYSTEM = tuple(Path(name) for name in ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"))
STANDARD_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"
# What pip writes in place of a shebang that is too long or holds a space.
_TRAMPOLINE = re.compile(r"""^'''exec' (?:"(/[^"]+)"|'(/[^']+)'|(/\S+))""", re.MULTILINE)


def within_any(path: Path, folders: Iterable[Path]) -> bool:
    return any(within(str(path), str(folder)) for folder in folders)


def is_system(path: Path) -> bool:
    return within_any(path, (*SYSTEM, Path("/etc")))


@functools.cache
def host_python() -> Path:
    """The interpreter behind bench's own, outside any virtualenv."""
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def system_path() -> str:
    """The PATH inside a sandbox. It ends with the folder of bench's own Python, for machines that have no other."""
    folder = str(host_python().parent)
    return STANDARD_PATH if folder in STANDARD_PATH.split(":") else f"{STANDARD_PATH}:{folder}"


@functools.lru_cache(maxsize=64)
def _behind_shim(shim: Path, folder: str) -> str | None:
    home = shim.parent.parent
    name = home.name.lstrip(".")
    if manager := shutil.which(name, path=os.pathsep.join([str(home / "bin"), *os.get_exec_path()])):
        with suppress(OSError, subprocess.SubprocessError):
            asked = subprocess.run(
                [manager, "which", shim.name], cwd=folder, capture_output=True, timeout=30, check=True
            )
            return os.fsdecode(asked.stdout).strip() or None
    return None


def find_program(name: str) -> str | None:
    """Like `shutil.which`, but looks behind the shims of pyenv, asdf or mise, which cannot run in a sandbox."""
    found = shutil.which(name)
    if found and Path(found).parent.name == "shims":
        return _behind_shim(Path(found), os.getcwd()) or found
    return found


def installation(program: Path) -> tuple[Path, ...]:
    """The host folders and files that a program needs, besides the system's. Follows links, shebangs and pyvenv.cfg.

    It never includes the whole home folder or `/`. The caller must recreate a link among them as a link.
    """
    needed: list[Path] = []
    pending = [program]
    seen: set[Path] = set()
    while pending:
        path = Path(os.path.abspath(pending.pop()))
        if path in seen or not os.path.exists(path):
            continue
        seen.add(path)
        venv = path.parent.parent
        if (venv / "pyvenv.cfg").is_file():
            needed += [path] if _holds_home(venv) else [venv]
            pending += _base_pythons(venv)
        elif path.is_symlink():
            needed.append(path)
        else:
            needed += _package(path)
        pending += [path.parent.resolve() / os.readlink(path)] if path.is_symlink() else _interpreters(path)
    paths = dict.fromkeys(path for path in needed if not is_system(path))
    return tuple(path for path in paths if not any(parent in paths for parent in path.parents))


def _holds_home(folder: Path) -> bool:
    return Path(os.path.expanduser("~")).resolve().is_relative_to(folder.resolve())


def _is_shared(folder: Path) -> bool:
    """Whether it holds much besides one installation."""
    return len(folder.parts) <= 2 or _holds_home(folder) or folder.name in (".local", ".cargo")


def _package(program: Path) -> list[Path]:
    modules = [parent for parent in program.parents if parent.name == "node_modules"]
    if modules:
        return [modules[-1]]
    prefix = program.parent.parent
    if program.parent.name != "bin" or not (prefix / "lib").is_dir():
        return [program]
    if not _is_shared(prefix):
        return [prefix]
    return [program, *sorted(prefix.glob("lib/*python3*"))] if program.name.startswith("python") else [program]


def _base_pythons(venv: Path) -> list[Path]:
    settings = _start_of(venv / "pyvenv.cfg")
    homes = re.findall(r"^home\s*=\s*(.+?)\s*$", settings, re.MULTILINE)
    return [venv / "bin" / "python", *(Path(home, "python3") for home in homes)]


def _interpreters(program: Path) -> list[Path]:
    text = _start_of(program)
    words = text.partition("\n")[0][2:].split() if text.startswith("#!") else []
    if not words:
        return []
    found = [words[0], *("".join(groups) for groups in _TRAMPOLINE.findall(text))]
    if os.path.basename(words[0]) == "env":
        names = [word for word in words[1:] if not word.startswith("-") and "=" not in word]
        found += [find_program(name) or "" for name in names[:1]]
    return [Path(path) for path in found if path.startswith("/") and "\0" not in path]


def _start_of(path: Path) -> str:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return ""
    with path.open("rb") as file:
        return os.fsdecode(file.read(4096))
