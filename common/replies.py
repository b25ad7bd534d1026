"""The parts of a scripted reply that pass unchanged from a scenario to the gateway."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Fault = Literal["drop", "truncate", "stall", "garbage", "cut-arguments", "hang", "empty"]
Finish = Literal["stop", "length", "filtered"]


@dataclass(frozen=True, slots=True)
class ApiError:
    status: int = 400
    message: str | None = None
    retry_after: float | None = None
    overflow: bool = False
    code: str | None = None
    """The provider's name for the error, in place of the one that goes with the status."""
    headers: Mapping[str, str] = field(default_factory=dict[str, str])
    midway: bool = False
    """Whether it comes as an event in a stream that began with 200."""


@dataclass(frozen=True, slots=True)
class Usage:
    """The tokens that a reply reports. The three kinds of input do not overlap."""

    input: int = 0
    output: int = 0
    cached_input: int = 0
    cache_write: int = 0
    reasoning: int = 0
    """The part of `output` that was reasoning."""

    @property
    def all_input(self) -> int:
        return self.input + self.cached_input + self.cache_write
