"""Reads JSON, CSV and lines as people save them. What could be read in two ways is unreadable."""

import codecs
import csv
import io
import json
import math
import re
from collections import Counter

from ..common import text as saved
from ..dsl.expressions import limits
from ..records.evidence import Unreadable
from .values import Undecided, Value

_DELIMITERS = ",;\t"
_CONTROLS = re.compile(r"[\x00-\x06\x0e-\x19]")


def exact_text(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        place = f"byte 0x{data[error.start]:02X} at offset {error.start:,}"
        raise Undecided(f"{place} is not UTF-8; read `.lines` for UTF-16, or `.hex` for bytes") from None


def saved_text(data: bytes) -> str:
    try:
        text = saved.decode(data)
    except saved.EncodingError as error:
        raise Unreadable(str(error)) from None
    if b"\0" in data[:2] and not data.startswith(codecs.BOM_UTF32_BE) and _is_garbled(text, data):
        raise Undecided("it starts with a NUL and may be binary; search its `.hex`, or save it with a byte-order mark")
    return text


def _is_garbled(text: str, data: bytes) -> bool:
    """Whether bytes that were taken for UTF-16 are more likely binary. Plain words in them would then be lost."""
    mostly_ascii = 2 * len(text.encode("ascii", "ignore")) > len(text)
    return bool(_CONTROLS.search(text) or (not mostly_ascii and re.search(rb"[ -~]{4}", data)))


def read_lines(text: str) -> list[Value]:
    _check_lines(text)
    lines: list[Value] = [*re.split(r"\r\n|\n|\r", text)]
    return lines if lines[-1] else lines[:-1]


def read_json(text: str) -> Value:
    try:
        return json.loads(
            text.removeprefix("\ufeff"), object_pairs_hook=_map, parse_constant=_finite, parse_float=_finite
        )
    except json.JSONDecodeError as error:
        reason = f"{error.msg.removesuffix(' at').lower()} at line {error.lineno}, column {error.colno}"
        raise Unreadable(f"it is not JSON: {reason if text.strip() else 'it is empty'}") from None
    except ValueError:
        raise Undecided("the JSON holds a number with too many digits") from None
    except RecursionError:
        raise Undecided("the JSON nests too deep") from None


def _map(pairs: list[tuple[str, Value]]) -> dict[str, Value]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        raise Undecided(f"the JSON repeats the key {saved.quoted(_commonest([key for key, _ in pairs]))}")
    return entries


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise Unreadable(f"it is not JSON: {saved.quoted(written)} is not a finite number")
    return number


def read_csv(text: str) -> list[Value]:
    _check_lines(text)
    skipped = 0
    if declared := re.match(r"sep=([^\"\r\n])(?:\r\n|\n|\r)", text):  # Excel's way to name the delimiter
        text, skipped = text[declared.end() :], 1
    rows = _rows(text, declared[1] if declared else _delimiter(text), skipped)
    if not rows:
        raise Unreadable("the CSV has no header")
    (line, header), *body = rows
    if len(set(header)) < len(header):
        raise Unreadable(f"line {line} of the CSV repeats the header {saved.quoted(_commonest(header))}")
    for line, cells in body:
        if len(cells) != len(header):
            counted = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
            raise Unreadable(f"line {line} of the CSV has {counted}, and its header has {len(header)}")
    return [dict[str, Value](zip(header, cells, strict=True)) for _, cells in body]


def _delimiter(text: str) -> str:
    """The delimiter that the header uses most, outside quotes."""
    header = re.match(r'(?:"[^"]*+"|[^\r\n])*+', text.lstrip("\r\n \t"))
    return max(_DELIMITERS, key=re.sub(r'"[^"]*"', "", header[0] if header else "").count)


def _rows(text: str, delimiter: str, skipped: int) -> list[tuple[int, list[str]]]:
    """The rows that are not blank, each with the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_SIZE))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows: list[tuple[int, list[str]]] = []
    line = skipped + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append((line, cells))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(f"line {line} of the CSV is broken: {error}") from None
    return rows


def _check_lines(text: str) -> None:
    if max(text.count("\n"), text.count("\r")) > limits.STEPS:
        raise Undecided(f"it has more lines than the limit of {limits.STEPS:,} steps allows")


def _commonest(words: list[str]) -> str:
    return Counter(words).most_common(1)[0][0]
