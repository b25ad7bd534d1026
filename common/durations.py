"""Durations as people write them, such as `250ms`, `90s` or `1.5h`."""

import string
from decimal import Decimal

SECONDS_IN: dict[str, int | Decimal] = {"ms": Decimal("0.001"), "s": 1, "m": 60, "h": 3600}
DURATION = r"\d+(?:\.\d+)? ?(?:ms|s|m|h)?"


def seconds(duration: str) -> float:
    """Converts a duration whose form has been checked. A number with no unit is in seconds."""
    amount = duration.rstrip(string.ascii_letters)
    return round(float(amount) * float(SECONDS_IN[duration[len(amount) :] or "s"]), 9)
