"""The folders that agents left. No link in them is ever followed."""

import os
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path


def entries(folder: Path) -> Iterator[tuple[str, Path]]:
    """Everything below a folder except folders, by relative name, in order. A link to a folder is included."""
    for parent, inner, files in os.walk(folder):
        inner.sort()
        for name in sorted([*files, *(name for name in inner if os.path.islink(Path(parent, name)))]):
            yield Path(parent, name).relative_to(folder).as_posix(), Path(parent, name)


def strip(folder: Path, names: Collection[str]) -> None:
    """Removes every link, and whatever has one of these names."""
    for parent, inner, files in os.walk(folder):
        for path in [Path(parent, name) for name in (*inner, *files)]:
            if path.is_symlink() or (path.name in names and not path.is_dir()):
                path.unlink()
            elif path.name in names:
                shutil.rmtree(path)
