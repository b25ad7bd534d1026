"""Compares the base with the chosen harness. Only this module opens receipts, and only once every search has ended."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Literal

from ...records.receipt_file import read_result
from ...records.spending import Spending
from ..compare.statistics import Paired, paired
from .rollouts import Rollout
from .search import Rejection, Search

Status = Literal["ok", "partial", "failed", "base-failed", "skipped", "error"]


@dataclass(frozen=True)
class GradedTask:
    """One task in one mode."""

    domain: str
    task: str
    mode: str
    status: Status
    reason: str | None = None
    base_score: float | None = None
    """The mean of the base runs."""
    chosen_score: float | None = None
    chosen: str | None = None
    base_reply: str | None = None
    chosen_reply: str | None = None
    lesson: bool = False
    rejections: list[Rejection] = field(default_factory=list[Rejection])


@dataclass(frozen=True)
class Grades:
    """The contents of `report.json`."""

    format: int = field(default=1, kw_only=True)
    folder: str
    results: list[GradedTask]
    gains: dict[str, Paired]
    """For each mode, the chosen score minus the base score."""
    runs: dict[str, int]
    """How many runs each role made."""
    spending: dict[str, Spending]
    """What each role spent, and the sum under `total`."""


def graded(search: Search) -> GradedTask:
    """A search's row in the report.

    One that delivered nothing scores 0, since leaving it out would flatter the method.
    """
    task, base, chosen = search.attempts.task, search.inputs.base_runs, search.chosen
    row = GradedTask(
        domain=task.domain,
        task=task.name,
        mode=search.mode,
        status="failed",
        reason="no final run delivered anything",
        base_score=round(fmean(map(_score, base)), 4),
        chosen_score=0.0,
        base_reply=base[0].done.reply,
        lesson=search.lesson is not None,
        rejections=sorted(search.rejections, key=lambda rejection: (rejection.label, rejection.attempt)),
    )
    if chosen is None:
        return row
    row = replace(row, chosen=chosen.label, chosen_score=_score(chosen.rollout), chosen_reply=chosen.rollout.done.reply)
    if search.undecided:
        return replace(row, status="partial", reason="the selector named no output, so the first was taken")
    return replace(row, status="ok", reason=None)


def gain(rows: Sequence[GradedTask]) -> Paired:
    chosen = {row.task: row.chosen_score for row in rows if row.chosen_score is not None}
    return paired(chosen, {row.task: row.base_score for row in rows if row.base_score is not None}, seed=0)


def _score(rollout: Rollout) -> float:
    return read_result(rollout.folder / "receipt.json").score or 0.0
