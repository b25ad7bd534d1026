"""Text and JSON files as people save them, with the file and line of whatever is wrong."""

import json
import re
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path
from typing import Any, NoReturn, cast

from ...common.text import EncodingError, decode, quoted, with_line_feeds
from .model import WorkLogError

MOST_BYTES = 10 * 1024 * 1024
MOST_CHARACTERS = 100_000

_STRING_OR_BRACE = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}]')


def read_bytes(path: Path, most: int) -> bytes:
    try:
        if not path.is_file():
            raise WorkLogError(f"{path}: {'this is not a file' if path.exists() else 'there is no such file'}")
        if (size := path.stat().st_size) > most:
            raise WorkLogError(f"{path}: {size:,} bytes is over the limit of {most >> 20} MiB")
        return path.read_bytes()
    except OSError as error:
        raise WorkLogError(f"{path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    """Reads a text file, with every line end as a line feed."""
    try:
        return with_line_feeds(decode(read_bytes(path, MOST_BYTES)))
    except EncodingError as error:
        line = error.before.count("\n") + 1
        raise WorkLogError(f"{path}:{line}: {error}") from None


@dataclass(frozen=True)
class Origin:
    path: Path | str
    text: str
    first_line: int = 1

    def line_of(self, number: int) -> int:
        """The line on which an object opens. Objects are numbered from 0, in the order in which they close."""
        opened: list[int] = []
        closed = count()
        for token in _STRING_OR_BRACE.finditer(self.text):
            if token[0] == "{":
                opened.append(token.start())
            elif token[0] == "}":
                start = opened.pop()
                if next(closed) == number:
                    return self.first_line + self.text.count("\n", 0, start)
        return self.first_line


class JsonObject(dict[str, Any]):
    """A JSON object that knows its place. A member that is null counts as absent."""

    origin: Origin
    number: int

    def refuse(self, problem: str) -> NoReturn:
        raise WorkLogError(f"{self.origin.path}:{self.origin.line_of(self.number)}: {problem}")

    def text(self, name: str, default: str = "") -> str:
        value = self.get(name)
        return default if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    def whole(self, name: str) -> int:
        digits = re.fullmatch(r"\s*([0-9]{1,9})(\.0)?\s*", self.text(name, "0"))
        return int(digits[1]) if digits else self._wrong(name, "a whole number")

    def amount(self, name: str) -> float | None:
        if self.get(name) in (None, ""):
            return None
        written = re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?(e-[0-9]+)?", self.text(name))
        return float(written[0]) if written else self._wrong(name, "a number")

    def flag(self, name: str) -> bool | None:
        value = self.get(name)
        return None if value is None else bool(value) if value in (0, 1) else self._wrong(name, "true or false")

    def record(self, name: str) -> "JsonObject":
        value = self.get(name)
        return value if isinstance(value, JsonObject) else self._wrong(name, "an object")

    def records(self, name: str) -> "list[JsonObject]":
        found = as_records([] if self.get(name) is None else self[name])
        return self._wrong(name, "a list of objects") if found is None else found

    def _wrong(self, name: str, wanted: str) -> NoReturn:
        self.refuse(f"`{name}` must be {wanted}, not {quoted(json.dumps(self.get(name), ensure_ascii=False))}")


def as_records(value: object) -> list[JsonObject] | None:
    if isinstance(value, list) and all(isinstance(item, JsonObject) for item in cast(list[object], value)):
        return cast(list[JsonObject], value)
    return None


def parse_json(origin: Origin) -> object:
    numbers = count()

    def record(pairs: list[tuple[str, Any]]) -> JsonObject:
        made = JsonObject(pairs)
        made.origin, made.number = origin, next(numbers)
        if len(made) < len(pairs):
            names = sorted(name for name, _ in pairs)
            made.refuse(f"{quoted(next(a for a, b in pairwise(names) if a == b))} appears twice in this object")
        return made

    try:
        return json.loads(origin.text, object_pairs_hook=record)
    except json.JSONDecodeError as error:
        place = f"{origin.path}:{origin.first_line + error.lineno - 1}"
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}" if origin.text.strip() else "it is empty"
        raise WorkLogError(f"{place}: not valid JSON: {cause}") from None
    except (ValueError, RecursionError):
        raise WorkLogError(f"{origin.path}:{origin.first_line}: a number is too long, or nesting too deep") from None


def parse_record(origin: Origin) -> JsonObject:
    document = parse_json(origin)
    if not isinstance(document, JsonObject):
        raise WorkLogError(f"{origin.path}:{origin.first_line}: expected a JSON object")
    return document
