"""The six metrics, their weighted sum and the grade. No I/O. A work log without steps has no score."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from .model import WorkLog, WorkLogError

GRADES = ((0.90, "A"), (0.80, "B+"), (0.70, "B"), (0.60, "C"), (0.0, "D"))


@dataclass(frozen=True)
class Metric:
    name: str
    weight: float
    value: float
    detail: str


@dataclass(frozen=True)
class Score:
    log: WorkLog
    metrics: tuple[Metric, ...]
    value: float
    """The weighted sum, rounded to three places."""
    grade: str
    """The grade, taken from the sum before rounding."""
    counts: dict[str, int]

    def as_json(self) -> dict[str, Any]:
        meta = self.log.meta
        values = {metric.name: round(metric.value, 3) for metric in self.metrics}
        details = {f"{metric.name}_detail": metric.detail for metric in self.metrics}
        return {
            "project": meta.project,
            "model": meta.model,
            "date": meta.date,
            "score": self.value,
            "grade": self.grade,
            "metrics": {**values, "composite": self.value, **details},
            **self.counts,
            **({"warnings": list(self.log.warnings)} if self.log.warnings else {}),
        }


def score(log: WorkLog) -> Score:
    if not log.steps:
        raise WorkLogError(f"{log.source}: there are no steps to score; {log.why_empty}")
    counts = _counts(log)
    steps, calls = counts["total_steps"], counts["total_tool_calls"]
    completed = sum(step.phase != "FAILED" for step in log.steps)
    metrics = (
        Metric("completion", 0.30, completed / steps, f"{completed} of {steps} steps did not fail"),
        Metric("efficiency", 0.18, *_efficiency(completed, counts["productive_steps"])),
        Metric("tool_success", 0.15, *_share(calls - counts["failed_tool_calls"], calls, "calls", "succeeded")),
        Metric("recovery", 0.15, *_recovery(log)),
        Metric("diff_quality", 0.12, *_diff_quality(log, counts)),
        Metric("planning_quality", 0.10, *_planning(log)),
    )
    total = sum(metric.weight * metric.value for metric in metrics)
    return Score(log, metrics, round(total, 3), grade_of(total), counts=counts)


def grade_of(total: float) -> str:
    return next(grade for least, grade in GRADES if total >= least)


def _counts(log: WorkLog) -> dict[str, int]:
    kinds = [intervention.type for intervention in log.meta.user_interventions]
    return {
        "total_steps": len(log.steps),
        "productive_steps": sum(step.phase not in ("FAILED", "MAINTAIN") for step in log.steps),
        "total_tool_calls": len(log.calls),
        "failed_tool_calls": sum(not call.success for call in log.calls),
        "lines_added": sum(diff.lines_added for diff in log.diffs),
        "lines_removed": sum(diff.lines_removed for diff in log.diffs),
        "wasted_lines": sum(diff.lines_added + diff.lines_removed for diff in log.diffs if diff.is_wasted),
        "negative_interventions": kinds.count("negative"),
        "positive_interventions": kinds.count("positive"),
    }


def _sigmoid(x: float, steepness: float, middle: float) -> float:
    return 1 / (1 + math.exp(-steepness * (x - middle)))


def _share(part: int, whole: int, things: str, verb: str) -> tuple[float, str]:
    return (part / whole, f"{part} of {whole} {things} {verb}") if whole else (1.0, f"no {things}")


def _efficiency(completed: int, productive: int) -> tuple[float, str]:
    if not productive:
        return 0.0, "no productive steps"
    return _sigmoid(completed / productive, 10, 0.45), f"{completed} completed steps to {productive} productive"


def _recovery(log: WorkLog) -> tuple[float, str]:
    outcomes: dict[int, list[bool]] = defaultdict(list)
    for call in log.calls:
        outcomes[call.step].append(call.success)
    troubled = [step for step, successes in outcomes.items() if not all(successes)]
    recovered = sum(outcomes[step][-1] or any(outcomes.get(step + 1, ())) for step in troubled)
    return _share(recovered, len(troubled), "steps with a failed call", "recovered")


def _diff_quality(log: WorkLog, counts: dict[str, int]) -> tuple[float, str]:
    lines, wasted = counts["lines_added"] + counts["lines_removed"], counts["wasted_lines"]
    if not lines:
        return 1.0, "no changed lines"
    detail = f"{wasted} of {lines} changed lines wasted"
    if any(diff.is_intentional_pivot for diff in log.diffs):
        return 1 - 0.5 * wasted / lines, f"{detail}, at half weight for a pivot"
    return 1 - wasted / lines, detail


def _planning(log: WorkLog) -> tuple[float, str]:
    accesses = [call.access for call in log.calls]
    reads, writes = accesses.count("read"), accesses.count("write")
    if not writes:
        return 1.0, "no writes"
    return _sigmoid(reads / writes, 8, 0.25), f"reads to writes {reads}:{writes}"
