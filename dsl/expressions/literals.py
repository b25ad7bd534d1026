"""The values of numbers and quoted text as they are written in an expression."""

import math
import re
from decimal import Decimal

from ...common.durations import SECONDS_IN
from .slips import Slip

UNITS = {
    **SECONDS_IN,
    "B": 1,
    "KB": 10**3,
    "MB": 10**6,
    "GB": 10**9,
    "KiB": 2**10,
    "MiB": 2**20,
    "GiB": 2**30,
}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", '"': '"', "'": "'"}


def number(written: str, start: int) -> int | float:
    end = start + len(written)
    _, digits, unit = re.split(r"^([0-9]+(?:_[0-9]+)*(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)", written)
    if unit and unit not in UNITS:
        raise Slip(start, end, f"`{unit}` is not a unit", f"the units are {', '.join(UNITS)}")
    if re.match(r"0[0-9_]", digits):
        raise Slip(start, end, "a number cannot start with 0", 'drop the 0; a file\'s mode is text, such as "755"')
    factor = UNITS.get(unit, 1)
    rough = float(digits) * float(factor)
    if not math.isfinite(rough):
        raise Slip(start, end, "this number is too large", "keep it under 1e308", rule="limit")
    if rough == 0:
        return 0
    if re.fullmatch(r"[0-9_]+", digits) and isinstance(factor, int):
        return int(digits) * factor
    exact = Decimal(digits) * factor
    return int(exact) if unit and exact == exact.to_integral_value() else float(exact)


def string(written: str) -> str:
    def unescape(found: re.Match[str]) -> str:
        escape = found[1]
        return chr(int(escape[1:], 16)) if len(escape) == 5 else _ESCAPES.get(escape, found[0])

    if "\\" not in written:
        return written[1:-1]
    text = _ESCAPE.sub(unescape, written[1:-1])
    # As in JSON, two escapes that make a surrogate pair are one character.
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
