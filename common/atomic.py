"""Writes files whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from .errors import StoreError


def write_files(contents: Mapping[Path, Iterable[bytes]]) -> None:
    """Writes several files. None is replaced until all are written, so a full disk or a kill leaves the old ones.

    A file keeps its mode, and a link to it stays a link. A pipe or a device cannot be replaced, so it is written to
    directly. Raises StoreError.
    """
    parts: dict[Path, Path] = {}
    path = None
    try:
        for path, chunks in contents.items():
            if path.exists() and not path.is_file():
                _write(path, chunks)
                continue
            target = Path(os.path.realpath(path))
            target.parent.mkdir(parents=True, exist_ok=True)
            parts[target] = target.with_name(f".{target.name}.part")
            _write(parts[target], chunks)
            if target.exists():
                shutil.copymode(target, parts[target])
        for path, part in parts.items():
            os.replace(part, path)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for part in parts.values():
            with suppress(OSError):
                part.unlink()


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    with path.open("wb") as stream:
        stream.writelines(chunks)
