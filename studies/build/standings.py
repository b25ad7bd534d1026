"""Each build's scores, and its place among the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...records.receipt import Result
from ...records.run_folder import RunFolder
from ...records.verdicts import Verdict
from ...reports.silence import silent_groups
from ...reports.summary import COLUMNS, cases
from ..compare.figures import task_of
from ..compare.statistics import Paired, places
from .building import BuildRecord


@dataclass(frozen=True)
class BuildStanding:
    record: BuildRecord
    error: str | None
    """What kept it from being scored."""
    run: str | None = None
    cases: dict[Verdict, int] = field(default_factory=dict[Verdict, int])
    score: float | None = None
    strict_score: float | None = None
    rank: int | None = None
    lead: Paired | None = None
    """Its lead over the next build down."""
    note: str | None = None
    """Why it has no score, though all its cases ran."""


def standing_of(record: BuildRecord, run: Path, results: Sequence[Result]) -> BuildStanding:
    tally = cases(results)
    standing = BuildStanding(record, None, str(run), {verdict: tally.counts[verdict] for verdict in COLUMNS})
    if tally.counts["skipped"] == tally.counts.total():
        return replace(standing, error="every case was skipped")
    if ending := next(iter(silent_groups(results, RunFolder(run).outline).values()), None):
        return replace(standing, note=f"it has no score, since it reached the model in no scenario: {ending}")
    return replace(standing, score=tally.score, strict_score=tally.strict_score or 0.0)


def ranked(standings: Sequence[BuildStanding]) -> list[BuildStanding]:
    """Ranks the builds by strict score.

    A build with an error has none, so the ranked ones were scored on every case.
    """
    passes = {
        number: {task_of(r): float(r.verdict == "pass") for r in RunFolder(Path(s.run)).results() if r.role == "case"}
        for number, s in enumerate(standings)
        if s.run and s.strict_score is not None
    }
    found = places(passes, seed=0)
    placed = [replace(standings[number], rank=place.rank, lead=place.lead) for number, place in found.items()]
    return placed + [standing for number, standing in enumerate(standings) if number not in found]
