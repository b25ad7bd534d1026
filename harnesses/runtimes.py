"""Finds the Node or the Python that a package asks for: the first on PATH whose version fits."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from .errors import HarnessError
from .versions import in_range

# Ask the program for its own path, because what is on PATH may be a version manager's shim.
_ASK_NODE = ("-p", "process.versions.node + ' ' + process.execPath")
_ASK_PYTHON = ("-I", "-c", "import platform, sys; print(platform.python_version(), sys.executable)")


def find_node(wanted: str | None, user: str) -> Path:
    return _first_fitting("Node", _on_path(r"node"), _ASK_NODE, wanted, user, "with nvm, say", in_range)


def find_python(wanted: str | None, user: str, fits: Callable[[str, str], bool] = in_range) -> Path:
    """Finds a Python of the wanted version, trying bench's own first."""
    candidates = (Path(sys.executable), *_on_path(r"python3(\.[0-9]+)?"))
    return _first_fitting("Python", candidates, _ASK_PYTHON, wanted, user, "with uv, say", fits)


def _on_path(name: str) -> Iterator[Path]:
    for folder in filter(os.path.isabs, os.get_exec_path()):
        try:
            yield from (Path(folder, file) for file in sorted(os.listdir(folder)) if re.fullmatch(name, file))
        except OSError:
            continue


def _first_fitting(
    title: str,
    candidates: Iterable[Path],
    question: tuple[str, ...],
    wanted: str | None,
    user: str,
    sources: str,
    fits: Callable[[str, str], bool],
) -> Path:
    seen: dict[str, str] = {}
    for candidate in candidates:
        try:
            said = subprocess.run(
                [candidate, *question], stdin=subprocess.DEVNULL, capture_output=True, timeout=30, check=True
            )
        except (OSError, subprocess.SubprocessError):
            continue
        version, _, path = os.fsdecode(said.stdout).strip().partition(" ")
        if path and (not wanted or fits(version, wanted)):
            return Path(path)
        seen.setdefault(version, f"{version} at {candidate}")
    need = f"{title} {wanted}" if wanted else title
    found = f"only {', '.join(seen.values())}" if seen else "none"
    raise HarnessError(
        f"{user} needs {need}, and PATH has {found}. Install it ({sources}) and add its `bin` anywhere on PATH"
    )
