"""The five verdicts, and the two scores over them."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["fail", "error", "inconclusive", "skipped", "pass"]
WORST_FIRST: tuple[Verdict, ...] = ("fail", "error", "inconclusive", "skipped", "pass")


def severity(verdict: Verdict) -> int:
    """Higher is worse."""
    return -WORST_FIRST.index(verdict)


def behind_gate(gate: Verdict) -> Verdict:
    """The verdict of a scenario whose gate did not pass, given the gate's verdict."""
    return "inconclusive" if gate == "fail" else gate


@dataclass(frozen=True, slots=True)
class Tally:
    counts: Counter[Verdict]
    scored: bool = True
    """False for a harness that never reached the model. Its passes prove nothing, so it gets no score."""

    @property
    def judged(self) -> int:
        return self.counts["pass"] + self.counts["fail"]

    @property
    def score(self) -> float | None:
        return self.counts["pass"] / self.judged if self.judged and self.scored else None

    @property
    def strict_score(self) -> float | None:
        """A score that counts skipped and inconclusive results as failures, so that lacking a feature earns nothing."""
        counted = self.counts.total() - self.counts["error"]
        return self.counts["pass"] / counted if self.judged and self.scored else None
