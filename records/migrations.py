"""Reads receipts of earlier formats. It works in memory, and never changes a file."""

from typing import Any

from .receipt import FORMAT, Receipt
from .serialize import restore


def from_format_1(members: dict[str, Any]) -> Receipt:
    """Format 1 has no tables: each value stands in its field. It calls a request's `content` its `body`."""
    try:
        for play in members.get("plays", ()):
            _rename_bodies(play)
    except (AttributeError, KeyError, TypeError):
        raise ValueError("its plays are not laid out as in format 1") from None
    return restore(Receipt, members | {"format": FORMAT})


def _rename_bodies(play: dict[str, Any]) -> None:
    requests = [traffic for run in play.get("runs", ()) for traffic in run["facts"].get("traffic", ())]
    if play.get("fixtures"):
        requests += play["fixtures"].get("http_requests", ())
    for traffic in requests:
        traffic["content"] = traffic.pop("body")
    if play.get("twin"):
        _rename_bodies(play["twin"])
