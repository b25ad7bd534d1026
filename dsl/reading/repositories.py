"""Works out which files of a folder `seed.repository` copies."""

import os
from dataclasses import dataclass
from pathlib import Path

from ...common.secret_files import find_secrets
from ..git import ignored_by_git, tracked_by_git


@dataclass(frozen=True, slots=True)
class Repository:
    files: tuple[Path, ...]
    """The regular files that are copied. A link is copied as a link, and never followed."""
    left_out: frozenset[Path]


def read_repository(top: Path) -> Repository:
    """What git tracks, without secret files. If git tracks nothing there, all that it does not ignore."""
    tracked = {part for file in tracked_by_git(top) for part in (file, *file.parents)}
    left_out = {*find_secrets(top), *([] if tracked else ignored_by_git(top))}
    files: list[Path] = []
    for parent, folders, names in os.walk(top):
        for path in (Path(parent, name) for name in (*folders, *names)):
            if path.name == ".git" or (tracked and path not in tracked):
                left_out.add(path)
            elif path not in left_out and path.is_file() and not path.is_symlink():
                files.append(path)
        folders[:] = [name for name in folders if Path(parent, name) not in left_out]
    return Repository(tuple(sorted(files)), frozenset(left_out))
