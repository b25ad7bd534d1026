"""The parts of a reply that a scenario writes and the gateway sends as they are."""

from dataclasses import dataclass
from typing import Literal

Fault = Literal["drop", "truncate", "stall", "garbage", "cut-arguments", "hang", "empty"]
Finish = Literal["stop", "length", "filtered"]


@dataclass(frozen=True, slots=True)
class ApiError:
    status: int = 400
    message: str | None = None
    retry_after: float | None = None
    overflow: bool = False


@dataclass(frozen=True, slots=True)
class Usage:
    input: int = 0
    output: int = 0
