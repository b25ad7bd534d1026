"""The two things that yuyao itself asks of git: a branch's changes, and a commit of its own edits."""

import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from .data import shorten
from .errors import Failure
from .processes import child_environment

LONGEST_DIFF = 200_000


def branch_changes(cwd: Path, may_show: Callable[[Path], bool]) -> str:
    """Everything since the branch left its base, committed or not."""
    diff = ["diff", "--relative", "--no-renames", "--no-ext-diff", _base(cwd)]
    changed = [name for name in _git(cwd, *diff, "--name-only", "-z").split("\0") if name and may_show(cwd / name)]
    untracked = _git(cwd, "ls-files", "--others", "--exclude-standard", "--exclude=.trajectory")
    text = shorten(_git(cwd, *diff, "--", *changed), LONGEST_DIFF) if changed else ""
    return text + (f"\nNew files, not yet tracked:\n{untracked}" if untracked else "")


def commit(cwd: Path, paths: list[Path], message: str) -> None:
    names = [str(path) for path in paths]
    _git(cwd, "add", "--", *names)
    _git(cwd, "commit", "--message", message, "--", *names)


def _base(cwd: Path) -> str:
    for branch in ("origin/HEAD", "main"):
        with suppress(Failure):
            return _git(cwd, "merge-base", branch, "HEAD").strip()
    return "HEAD"


def _git(cwd: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=cwd,
            env=child_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise Failure(f"cannot run git: {error.strerror}") from error
    if done.returncode:
        raise Failure(f"git {arguments[0]} failed: {(done.stderr + done.stdout).strip()}")
    return done.stdout
