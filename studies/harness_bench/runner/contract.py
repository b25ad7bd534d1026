"""The mutation contract. As a program, it prints what breaks the contract, and exits 1 if anything does."""

import hashlib
import json
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from .stage import STAGE

_CACHES = ("__pycache__", ".pytest_cache", ".ruff_cache")
_UNSAFE = "a link or a special file"


def snapshot(folder: Path, prefix: str = "") -> dict[str, str]:
    """Each file's digest by its path, without Python's caches. A folder's path ends in a slash."""
    found: dict[str, str] = {}
    for path in sorted(folder.iterdir()):
        if path.name in _CACHES:
            continue
        name, mode = prefix + path.name, path.lstat().st_mode
        if stat.S_ISDIR(mode):
            _unlock(path, mode, 0o500)
            found |= {f"{name}/": "folder", **snapshot(path, f"{name}/")}
        elif path.suffix == ".pyc":
            continue
        elif stat.S_ISREG(mode):
            _unlock(path, mode, 0o400)
            found[name] = hashlib.sha256(path.read_bytes()).hexdigest()
        else:
            found[name] = _UNSAFE
    return found


def _unlock(path: Path, mode: int, needed: int) -> None:
    if mode & needed != needed:
        path.chmod(mode | needed)


def _is_allowed(path: str, allowed: list[str]) -> bool:
    """A path in any of the contract's three lists is free of all three rules."""
    return any(path.startswith(rule) if rule.endswith("/") else path == rule for rule in allowed)


def _rules() -> dict[str, Any]:
    return json.loads((STAGE / "rules.json").read_text(encoding="utf-8"))


def remove_harness_files(workspace: Path, work: list[str]) -> None:
    """Removes what the harness's profile `owns`, such as its history, since some graders fail any extra file.

    `work` is bench's `changes.created`, which lists every new path but those and git's.
    """
    rules = _rules()
    kept = {*map(Path, rules["start"]), *(part for path in work for part in (Path(path), *Path(path).parents))}
    for name in reversed(snapshot(workspace)):
        path = Path(name)
        if path not in kept and ".git" not in path.parts and not _is_allowed(name, rules["allowed"]):
            with suppress(OSError):
                (workspace / path).rmdir() if name.endswith("/") else (workspace / path).unlink()


def violations(workspace: Path) -> list[str]:
    rules = _rules()
    if workspace.is_symlink() or not workspace.is_dir():
        return ["the workspace is gone"]
    now = snapshot(workspace)
    found = [f"{path} is {_UNSAFE}" for path, mark in now.items() if mark == _UNSAFE]
    for path, mark in rules["start"].items():
        if now.get(path) != mark and not _is_allowed(path, rules["allowed"]):
            found.append(f"{path} was {'changed' if path in now else 'deleted'}")
    for path in rules["artifacts"]:
        if not found and (workspace / path).resolve() != workspace.resolve() / path:
            found.append(f"{path} is behind a link")
    return found


if __name__ == "__main__":
    sys.exit("; ".join(violations(Path(sys.argv[1]))) or None)
