"""Asks git which files it tracks and ignores."""

import os
from pathlib import Path


def ignored_by_git(folder: Path) -> list[Path]:
    """The paths in a folder that git ignores.

    None count if git ignores the folder itself: whoever names it wants it.
    """
    if not folder.is_dir():
        return []
    ignored: set[Path] = set()
    if ask_git(folder, "check-ignore", ".") is None:
        listing = ask_git(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        ignored = {folder / name for name in listing or ()} - {folder}
    for parent, inner, _ in os.walk(folder):
        inner[:] = [name for name in inner if name != ".git" and Path(parent, name) not in ignored]
        for name in [name for name in inner if os.path.exists(f"{parent}/{name}/.git")]:
            inner.remove(name)  # A repository inside another has rules of its own.
            if not Path(parent, name).is_symlink():
                ignored.update(ignored_by_git(Path(parent, name)))
    return sorted(ignored)


def tracked_by_git(folder: Path) -> list[Path]:
    """The files in a folder that git tracks, with those of its submodules."""
    return [folder / name for name in ask_git(folder, "ls-files", "-z", "--recurse-submodules") or ()]


def ask_git(folder: Path, *words: str) -> list[str] | None:
    """The names that git prints with `-z`. None if it fails, as it does outside a repository."""
    import subprocess

    # Turn off the file monitor, because a repository's own settings could name any program as one.
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *words]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return None
    return [os.fsdecode(name) for name in done.stdout.split(b"\0") if name]
