"""Durations and sizes, once the schema has accepted their form."""

import string

from ..nodes import Node

_SECONDS = {"": 1, "ms": 0.001, "s": 1, "m": 60, "h": 3600}
_BYTES = {
    "": 1,
    "B": 1,
    **{f"{prefix}B": 1000**power for power, prefix in enumerate("KMGT", 1)},
    **{f"{prefix}iB": 1024**power for power, prefix in enumerate("KMGT", 1)},
}


def seconds(node: Node) -> float:
    amount, unit = _split(node)
    return round(amount * _SECONDS[unit], 9)


def size(node: Node) -> int:
    amount, unit = _split(node)
    return round(amount * _BYTES[unit])


def whole(node: Node) -> int:
    return node.value if isinstance(node.value, int) else int(float(node.text))


def _split(node: Node) -> tuple[float, str]:
    if isinstance(node.value, int | float):
        return node.value, ""
    text = node.text.strip()
    amount = text.rstrip(string.ascii_letters)
    return float(amount), text[len(amount) :]
