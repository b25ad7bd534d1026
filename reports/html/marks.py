"""How results compare with the baseline that their run was given."""

from collections.abc import Sequence
from typing import Literal

from ...records.receipt import Result
from ..baseline import Baseline
from ..outcomes import Outcomes
from ..runs import Runs

Mark = Literal["new", "changed", "known"]
MARKS: dict[Mark, str] = {"new": "new failure", "changed": "other change", "known": "known failure"}


class BaselineMarks:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._outcomes = {
            run.folder.path: Outcomes(
                runs, baseline=None if run.info.baseline is None else Baseline.of(run.info.baseline)
            )
            for run in runs.stored
        }
        self.has_baseline = any(outcomes.baseline for outcomes in self._outcomes.values())

    def remark(self, result: Result) -> str | None:
        return self._outcomes[self._runs.folder_of(result.key)].remark(result)

    def mark(self, attempts: Sequence[Result]) -> Mark | None:
        """The most urgent mark among a cell's attempts."""
        found = {self._mark(result) for result in attempts}
        return next((mark for mark in MARKS if mark in found), None)

    def _mark(self, result: Result) -> Mark | None:
        outcomes = self._outcomes[self._runs.folder_of(result.key)]
        outcome = outcomes.of(result) if outcomes.baseline else "fine"
        if outcome == "failure":
            return "new" if result.verdict == "fail" else "changed"
        return "known" if outcome == "known" else None
