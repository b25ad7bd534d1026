"""Transcripts are JSON Lines: one object a line."""

from pathlib import Path

from ..documents import Origin, Record, as_records, parse_record, read_text

MOST_BYTES = 512 * 1024 * 1024


def read_rows(path: Path) -> list[Record]:
    lines = enumerate(read_text(path, MOST_BYTES).split("\n"), 1)
    return [parse_record(Origin(path, line, number)) for number, line in lines if line.strip()]


def text_in(record: Record, name: str) -> str:
    """Of a member that is either text or a list of content blocks."""
    blocks = as_records(record.get(name))
    return record.text(name) if blocks is None else "\n".join(block.text("text") for block in blocks if "text" in block)
