"""Reads a JSON file that bench stored, and says what is wrong with one that cannot be read."""

import json
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from ..common.errors import UsageError


@contextmanager
def reading(path: Path) -> Generator[None]:
    """Turns a failure to read or restore the file into a UsageError that names it."""
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is damaged: {error}") from None


def members_of(path: Path, content: bytes, newest: int) -> dict[str, Any]:
    """The file's object, if its `format` is no later than `newest`."""
    document: object = json.loads(content)
    members = cast(dict[str, Any], document) if isinstance(document, dict) else {}
    if not isinstance(version := members.get("format"), int):
        raise ValueError("it has no `format`")
    if version > newest:
        raise UsageError(f"{path} has format {version}, and this bench reads up to {newest}; upgrade bench")
    return members
