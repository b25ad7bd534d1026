"""What each verdict means for the build, given `--strict` and a baseline. Exit codes and formats follow this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ..dsl.diagnostics import Diagnostic
from ..records.receipt import Result
from ..records.verdicts import Verdict
from .runs import Runs
from .style import Painter, listed
from .summary import spelled

if TYPE_CHECKING:
    from .baseline import Baseline, Place

BuildOutcome = Literal["fine", "known", "failure", "error"]
"""`known` is a failure, or an inconclusive result, that the baseline expects."""


@dataclass(frozen=True)
class Outcomes:
    runs: Runs
    strict: bool = False
    baseline: "Baseline | None" = None
    vanished: "Sequence[Place]" = ()

    def expected(self, result: Result) -> frozenset[Verdict] | None:
        return self.baseline.expected(result.key, self.runs) if self.baseline else None

    def of(self, result: Result) -> BuildOutcome:
        verdict, expected = result.verdict, self.expected(result)
        if verdict == "error":
            return "error"
        if self.strict and result.warnings:
            return "failure"
        if expected is None:
            return "failure" if verdict == "fail" or (self.strict and verdict != "pass") else "fine"
        if verdict not in expected or self._inexcusable(result):
            return "failure"
        return "known" if verdict in ("fail", "inconclusive") else "fine"

    def _inexcusable(self, result: Result) -> bool:
        """Whether it is a failure of a harness that never sent a request. No baseline can accept that."""
        return result.verdict in ("fail", "inconclusive") and (result.key.harness, result.key.model) in self.runs.silent

    def remark(self, result: Result) -> str | None:
        """How the result compares with the baseline, if that is worth saying."""
        expected = self.expected(result)
        if self.baseline is None or result.verdict == "error":
            return None
        if expected is None:
            return "not in the baseline"
        if result.verdict not in expected:
            return f"the baseline has {spelled(expected)}"
        if self._inexcusable(result):
            return "in the baseline, but the harness never sent a request"
        return "as in the baseline" if self.of(result) == "known" else None

    def headline(self, result: Result) -> str:
        remark = self.remark(result)
        reason = result.reason
        if self.strict and result.warnings and not reason:
            reason = f"--strict fails on {result.warnings[0]}"
        return result.verdict + (f" ({remark})" if remark else "") + (f": {reason}" if reason else "")

    @property
    def changed(self) -> list[Result]:
        recorded = ((result, expected) for result in self.runs.results if (expected := self.expected(result)))
        return [r for r, verdicts in recorded if r.verdict not in (*verdicts, "error") or self._inexcusable(r)]

    @property
    def new(self) -> list[Result]:
        return [r for r in self.runs.results if self.baseline and self.expected(r) is None and r.verdict != "error"]

    @property
    def known(self) -> list[Result]:
        return [result for result in self.runs.results if self.of(result) == "known"]

    @property
    def warnings(self) -> list[Diagnostic]:
        """The warnings of all results, each only once."""
        return list({(w.span, w.rule): w for result in self.runs.results for w in result.warnings}.values())

    @property
    def notes(self) -> list[str]:
        gone = listed([f"{scenario} on {group}" for group, scenario in self.vanished])
        return self.runs.notes + ([f"in the baseline, but gone from the pack: {gone}"] if gone else [])

    @property
    def against_baseline(self) -> str:
        return f"against the baseline: {len(self.changed)} changed, {len(self.new)} new, {len(self.known)} known"


@dataclass(frozen=True)
class Report:
    """What each format in `formats.py` is given to render."""

    outcomes: Outcomes
    paint: Painter
    seconds: float | None = None
    charts: Callable[[], Any] = lambda: None
    """Works out the charts of the HTML report, if it has any."""
