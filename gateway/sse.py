"""Server-sent events, the format in which every provider streams."""

import re
from typing import NamedTuple

EVENT_STREAM = "text/event-stream; charset=utf-8"
EVENT_END = re.compile(rb"\r?\n\r?\n")


class Event(NamedTuple):
    data: str
    name: str | None = None

    def encode(self) -> str:
        return f"event: {self.name}\ndata: {self.data}\n\n" if self.name else f"data: {self.data}\n\n"


def event_data(event: str) -> str:
    return "\n".join(line[5:].strip() for line in event.split("\n") if line.startswith("data:"))
