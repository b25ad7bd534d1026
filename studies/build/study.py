"""Makes every build, scores each in a run folder of its own, and ranks them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...interpreter.options import Options
from ...interpreter.records import dumps
from ...interpreter.runner import Runner
from ...interpreter.scheduling import Slots, together
from ...interpreter.store import write_whole
from ...oracles.verdicts import Verdict
from ...reports.summary import COLUMNS, cases
from ..agents import Spending, Venue
from ..compare.statistics import deviation, mean
from ..folders import study_folder
from .building import Build, Record
from .plan import Plan


@dataclass(frozen=True)
class Standing:
    record: Record
    error: str | None
    """Why it has no score and no rank."""
    run: str | None = None
    cases: dict[Verdict, int] = field(default_factory=dict[Verdict, int])
    score: float | None = None
    strict_score: float | None = None


@dataclass(frozen=True)
class Ranking:
    """`ranking.json`. The strict score ranks, since a build that fails a control has fewer cases judged."""

    format: int = field(default=1, kw_only=True)
    harness: str
    folder: str
    builds: list[Standing]
    mean: float | None
    deviation: float | None
    spending: Spending


async def run_study(plan: Plan, options: Options, notice: Callable[[str], None]) -> Ranking:
    """Raises Broken, SandboxError, StoreError or UsageError if no build can begin."""
    venue = await Venue.open([plan.builder], options, notice)
    folder = study_folder(options.out, "build")
    await venue.require_unseen(plan.builder, plan.scenarios, folder.path)
    with folder.claimed():
        profile = folder.path / "profile.yaml"
        write_whole(profile, f'format: 1\nname: "{plan.name}"\nextends: doc2harness')
        builds = [Build(plan, n, folder.path / f"build-{n}", venue, notice) for n in range(1, plan.builds + 1)]
        turns = Slots(venue.slots.count)

        async def make(build: Build) -> None:
            async with turns.take():
                await build.run()
            write_whole(build.frozen.with_name("build.json"), dumps(build.record, indent=1))

        # Scoring begins when no builder is left to compete for the machine.
        await together(map(make, builds))
        standings = [await _score(build, plan, profile, options, notice) for build in builds]
        standings.sort(key=lambda standing: (standing.strict_score is None, -(standing.strict_score or 0)))
        scores = [standing.strict_score for standing in standings if standing.strict_score is not None]
        spending = Spending.total([build.record.spending for build in builds])
        ranking = Ranking(plan.name, str(folder.path), standings, mean(scores), deviation(scores), spending)
        write_whole(folder.path / "ranking.json", dumps(ranking, indent=1))
    return ranking


async def _score(build: Build, plan: Plan, profile: Path, options: Options, notice: Callable[[str], None]) -> Standing:
    if build.record.error:
        return Standing(build.record, build.record.error)
    notice(f"build {build.record.build}: scoring")
    out = build.frozen.with_name("run")
    scoring = replace(
        options, harnesses=(str(profile),), harness_root=build.frozen, out=out, prices=None, max_cost=None
    )
    results = await Runner(plan.scenarios, scoring).run()
    tally = cases(results)
    standing = Standing(build.record, None, str(out), {verdict: tally.counts[verdict] for verdict in COLUMNS})
    if broken := next((result for result in results if result.verdict == "error"), None):
        return replace(standing, error=f"scoring {broken.key.id}: {broken.reason}")
    if tally.counts["skipped"] == tally.counts.total():
        return replace(standing, error="every case was skipped")
    return replace(standing, score=tally.score, strict_score=tally.strict_score or 0.0)
