"""Transcripts are JSON Lines: one object a line. Codex compresses its older ones with zstd."""

import json
import sys
from pathlib import Path

from ....common.text import EncodingError, decode, with_line_feeds
from ..documents import JsonObject, Origin, as_records, parse_record, read_bytes
from ..model import WorkLogError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MOST_BYTES = 512 * 1024 * 1024


def read_rows(path: Path, warnings: list[str]) -> list[JsonObject]:
    """Leaves out a last line that is half written, as in a session that still runs or was killed."""
    lines = enumerate(with_line_feeds(_text(path)).split("\n"), 1)
    origins = [Origin(path, line, number) for number, line in lines if line.strip()]
    if origins and _is_half_written(origins[-1].text):
        warnings.append(f"{path}:{origins.pop().first_line}: the last line is half written, so it is left out")
    return [parse_record(origin) for origin in origins]


def text_in(record: JsonObject, name: str) -> str:
    """The text of a member that is either text or a list of content blocks."""
    blocks = as_records(record.get(name))
    return record.text(name) if blocks is None else "\n".join(block.text("text") for block in blocks if "text" in block)


def _text(path: Path) -> str:
    data = _decompressed(path) if path.suffix == ".zst" else read_bytes(path, MOST_BYTES)
    try:
        return decode(data)
    except EncodingError as error:
        *whole_lines, last = error.before.split("\n")
        # The writing may have stopped in the middle of a character.
        if len(whole_lines) == data.rstrip().count(b"\n") and _is_half_written(last):
            return error.before
        raise WorkLogError(f"{path}:{len(whole_lines) + 1}: {error}") from None


def _decompressed(path: Path) -> bytes:
    try:
        with zstd.ZstdFile(path) as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise WorkLogError(f"{path}: {error.strerror}") from None
    except (zstd.ZstdError, EOFError):
        raise WorkLogError(f"{path}: this is not a whole zstd file; copy it again") from None
    if len(data) > MOST_BYTES:
        raise WorkLogError(f"{path}: decompressed, it is over the limit of {MOST_BYTES >> 20} MiB")
    return data


def _is_half_written(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return line.startswith("{")
    return False
