"""Reads text and JSON that others wrote: any byte-order mark is accepted, and a wrong shape counts as empty."""

import codecs
import json
from pathlib import Path
from typing import Any, cast

from .errors import Failure

Object = dict[str, Any]


def as_object(value: object) -> Object:
    return cast(Object, value) if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return cast(list[Any], value) if isinstance(value, list) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def decode(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8", "replace").removeprefix("\ufeff")


def parse_object(text: str | bytes) -> Object | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return cast(Object, value) if isinstance(value, dict) else None


def read_object(path: Path) -> Object:
    try:
        value = parse_object(decode(path.read_bytes()))
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}") from error
    if value is None:
        raise Failure(f"{path} does not hold a JSON object")
    return value


def shorten(text: str, limit: int) -> str:
    """Cuts out the middle of a long text. The end is kept, because a command's outcome is usually its last line."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[truncated: {len(text) - limit} characters left out]\n{text[-(limit // 2) :]}"
