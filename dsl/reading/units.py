"""Durations and sizes, once the schema has accepted their form."""

import string

from ...common import durations
from ..nodes import Node

_BYTES = {
    "": 1,
    "B": 1,
    **{f"{prefix}B": 1000**power for power, prefix in enumerate("KMGT", 1)},
    **{f"{prefix}iB": 1024**power for power, prefix in enumerate("KMGT", 1)},
}


def seconds(node: Node) -> float:
    return round(node.value, 9) if isinstance(node.value, int | float) else durations.seconds(node.text.strip())


def size(node: Node) -> int:
    if isinstance(node.value, int | float):
        return round(node.value)
    text = node.text.strip()
    amount = text.rstrip(string.ascii_letters)
    return round(float(amount) * _BYTES[text[len(amount) :]])


def whole(node: Node) -> int:
    return node.value if isinstance(node.value, int) else int(float(node.text))
