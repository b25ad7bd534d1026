"""Gives a finished play its verdict. No I/O.

A pass is earned: the record must show that every step ran to its end and that every check held.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...dsl.diagnostics import Span
from ...records.checks import explain
from ...records.receipt import ModuleRecord, StepRecord
from ...records.verdicts import Verdict

PASS_MARK = 0.8
"""The score at which a live attempt passes."""


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str | None = None
    span: Span | None = None


@dataclass(frozen=True, kw_only=True)
class PlayRecord:
    planned: Sequence[str]
    """The kind of each step that the scenario has."""
    steps: Sequence[StepRecord]
    """The steps that began."""
    ended: int
    """How many of them ran to their end."""
    unplayed_turns: int
    """How many required turns were not played."""
    stop: Decision | None
    """What ended the play early: a limit, a timeout, or something that broke."""
    rejection: Decision | None
    """The failure that a rejected request earns, if the harness never repaired it."""
    doubt: Decision | None
    """Why checks that held may prove nothing."""
    score: float | None
    modules: Sequence[ModuleRecord]
    live: bool
    twin: bool


def decide(record: PlayRecord) -> Decision:
    # A rejection explains what went wrong after it, such as a turn that was never asked for.
    if record.rejection and (record.stop is None or record.stop.verdict == "fail"):
        return record.rejection
    if record.stop and not _scored_anyway(record):
        return record.stop
    if record.twin:
        shortfall = _no_difference(record.steps)
    else:
        shortfall = _failed_check(record.steps) or _low_score(record) or record.doubt
    if shortfall:
        return shortfall
    if record.stop:
        return Decision("pass", record.stop.reason)
    scored = record.score is not None or record.twin or "score" not in record.planned
    if record.ended == len(record.planned) and not record.unplayed_turns and scored:
        return Decision("pass")
    return Decision("error", "bench itself broke: the play ended before its last step, and nothing says why")


def _failed_check(steps: Sequence[StepRecord]) -> Decision | None:
    for step in steps:
        failed = [check for check in step.checks if check.outcome != "true"]
        if failed and step.kind in ("assert", "assume"):
            more = f" (and {len(failed) - 1} more)" if len(failed) > 1 else ""
            verdict = "fail" if step.kind == "assert" else "inconclusive"
            return Decision(verdict, f"{step.kind} {explain(failed[0])}{more}", failed[0].span)
    return None


def _scored_anyway(record: PlayRecord) -> bool:
    """Whether a live play that exceeded a limit still passes on its score. No check may have been skipped."""
    missed_a_check = {"assert", "assume", "wait"} & set(record.planned[record.ended :])
    stopped_by_harness = record.stop is not None and record.stop.verdict == "fail"
    return record.live and stopped_by_harness and not missed_a_check and _good_enough(record)


def _good_enough(record: PlayRecord) -> bool:
    """Whether a live attempt has the pass mark and every core module."""
    return (record.score or 0) >= PASS_MARK and all(module.held for module in record.modules if module.core)


def _low_score(record: PlayRecord) -> Decision | None:
    """A script must earn the full score, and a live model the pass mark."""
    missed = [module for module in record.modules if not module.held]
    if record.score is None or not missed or (record.live and _good_enough(record)):
        return None
    missed.sort(key=lambda module: (not module.gate, not module.core))
    check = next(check for check in missed[0].checks if check.outcome != "true")
    part = "gate" if missed[0].gate else "core module" if missed[0].core else "module"
    return Decision("fail", f"scored {record.score:g}: in {part} {missed[0].name}, {explain(check)}", check.span)


def _no_difference(steps: Sequence[StepRecord]) -> Decision | None:
    """Gives `inconclusive` unless every check of the twin's last `assert` is false."""
    last = next(step for step in reversed(steps) if step.kind == "assert")
    for check in last.checks:
        if check.outcome != "false":
            reason = f"{explain(replace(check, message=None))}, but must be false there to show that the check can fail"
            return Decision("inconclusive", reason, check.span)
    return None
