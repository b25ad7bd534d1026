"""A receipt as a file. docs/run-folder.md describes the format.

The file is one JSON object with its members on lines of their own, smallest first, so a reader can stop early.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_origin

from .migrations import from_format_1
from .receipt import FORMAT, Receipt, Result
from .serialize import dumps, restore
from .stored import members_of, reading
from .table import TableReader, TableWriter

TABLES = ("texts", "conversations")
_START = b'{"format": %d, "result": ' % FORMAT
_END = b"\n]}\n"


def encode(receipt: Receipt) -> str:
    def store(table: str, value: object) -> int:
        return tables[table].add(value)

    tables = {name: TableWriter(store) for name in TABLES}
    plays = dumps(receipt.plays, store=store)
    lines = [
        f"{_START.decode()}{dumps(receipt.result)},",
        f'"plays": {plays},',
        f'"texts": [{", ".join(tables["texts"].entries)}],',
        '"conversations": [',
        ",\n".join(tables["conversations"].entries),
        "]}",
    ]
    return "\n".join(lines)


def decode(members: dict[str, Any], names: Sequence[str] = TABLES) -> Receipt:
    """Builds a receipt from its JSON, in any format. Raises ValueError.

    Only the tables in `names` are read. Fields that are stored in another table stay empty.
    """
    if members["format"] == 1:
        return from_format_1(members)

    def fetch(table: str, kind: Any, number: object) -> object:
        if table in tables:
            return tables[table].get(kind, number)
        return () if get_origin(kind) is tuple else ""

    tables = {name: TableReader(members.get(name), fetch) for name in names}
    return restore(Receipt, members, fetch)


def read_receipt(path: Path) -> Receipt:
    """Reads a whole receipt. Like the other readers here, it raises UsageError."""
    with reading(path):
        return decode(_members(path))


def read_outline(path: Path) -> Receipt:
    """The receipt with each request's body, system text, messages and tools left empty."""
    with reading(path):
        return decode(_members(path, lines=3), ["texts"])


def read_result(path: Path) -> Result:
    with reading(path):
        return restore(Result, _members(path, lines=1).get("result"))


def _members(path: Path, lines: int | None = None) -> dict[str, Any]:
    """Reads the members on the first `lines` lines. A file that is older, cut short or reformatted is read whole."""
    with path.open("rb") as file:
        if lines and file.read(len(_START)) == _START:
            file.seek(-len(_END), os.SEEK_END)
            whole = file.read() == _END
            file.seek(0)
            head = b"".join(file.readline() for _ in range(lines))
            if whole and head.endswith(b",\n"):
                return json.loads(head.removesuffix(b",\n") + b"}")
        file.seek(0)
        return members_of(path, file.read(), newest=FORMAT)
