"""Makes every build, scores each in a run folder of its own, and ranks them."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ...common.concurrency import together
from ...common.errors import UsageError
from ...harnesses.errors import HarnessError
from ...harnesses.harness import open_harness
from ...interpreter.play.slots import Slots
from ...interpreter.run.options import Options
from ...records.run_folder import write_whole
from ...records.serialize import dumps
from ...records.spending import Spending, total
from ..compare.statistics import deviation, mean
from ..shared.runner import AgentRunner, StudyError
from .building import PROFILE, Build, recorded_charges
from .plan import BuildPlan
from .standings import BuildStanding, ranked, standing_of


@dataclass(frozen=True)
class Ranking:
    """The contents of `ranking.json`.

    Ranks use the strict score, since a build that fails a control has fewer cases judged.
    """

    format: int = field(default=1, kw_only=True)
    harness: str
    """The label that all its builds are scored under."""
    folder: str
    builds: list[BuildStanding]
    mean: float | None
    deviation: float | None
    spending: Spending
    shared_cases: int = 0
    """How many cases the ranks rest on."""


async def run_study(plan: BuildPlan, options: Options, notice: Callable[[str], None]) -> Ranking:
    """Runs the study. Raises StudyError, SandboxError, StoreError or UsageError if no build can begin."""
    try:
        open_harness("doc2harness", plan.skeleton).prepare()
    except HarnessError as problem:
        raise StudyError(f"the skeleton: {problem}") from None
    runner, beginning = await AgentRunner.open([plan.builder], plan.whole_pack, options, notice), plan.beginning()
    folder = beginning.folder(options)
    if folder.resolve().is_relative_to(plan.skeleton.resolve()):
        raise UsageError(f"the builder could read {folder}, which is in the skeleton; name another folder with --out")
    async with runner.working_in(folder, beginning, recorded_charges(folder)):
        # Every build gets what the skeleton declares, so that no builder chooses what is installed.
        profile, skeleton = folder / PROFILE, json.dumps(str(plan.skeleton.resolve()), ensure_ascii=False)
        write_whole(profile, f'format: 1\nname: "{plan.file.name}"\nextends: doc2harness\npython_project: {skeleton}')
        builds = [Build(plan, number, folder / f"build-{number}", runner) for number in range(1, plan.builds + 1)]
        turns = Slots(runner.slots.count)

        async def make(build: Build) -> None:
            async with turns.take():
                await build.run()

        # Scoring begins when no builder is left to compete for the machine.
        await together(map(make, builds))
        standings = ranked([await _score(build, plan, profile, runner) for build in builds])
        scores = [standing.strict_score for standing in standings if standing.strict_score is not None]
        spending = total(runner.budget.charges)
        shared = sum(standings[0].cases.values()) if scores else 0
        ranking = Ranking(
            plan.file.name,
            str(folder),
            standings,
            mean=mean(scores),
            deviation=deviation(scores),
            spending=spending,
            shared_cases=shared,
        )
        write_whole(folder / "ranking.json", dumps(ranking, indent=1))
    return ranking


async def _score(build: Build, plan: BuildPlan, profile: Path, runner: AgentRunner) -> BuildStanding:
    record, out = build.record, build.folder / "run"
    if record.error:
        return BuildStanding(record, record.error)
    runner.notice(f"build {record.build}: scoring")
    try:
        results = await runner.judge(plan.scenarios, str(profile), out, build.frozen)
    except StudyError as problem:
        return BuildStanding(record, str(problem), str(out))
    return standing_of(record, out, results)
