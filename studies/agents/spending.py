"""What a study's runs have cost."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...reports.style import counted


@dataclass(frozen=True)
class Spending:
    requests: int = 0
    """To live models."""
    cost: float | None = 0.0
    """None if some of it is unknown."""

    @classmethod
    def of(cls, usage: Mapping[str, int | None] | None, cost: float | None) -> "Spending":
        return cls((usage or {}).get("requests") or 0, cost)

    def __str__(self) -> str:
        cost = "unknown" if self.cost is None else f"{self.cost:,.4f}"
        return f"{counted(self.requests, 'request')} to live models, cost {cost}"

    def __add__(self, other: "Spending") -> "Spending":
        cost = None if self.cost is None or other.cost is None else round(self.cost + other.cost, 8)
        return Spending(self.requests + other.requests, cost)
