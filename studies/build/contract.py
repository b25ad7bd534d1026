"""The check that a submission gets. It is a scenario, so the candidate's code runs only in a sandbox."""

from pathlib import Path

from ...dsl.catalog import load
from ...harnesses.harness import open_harness
from ...interpreter.job import run_variants
from ...interpreter.play.spec import JobSpec
from ...records.checks import explain
from ..shared.runner import AgentRunner, StudyError
from .plan import MATERIALS


async def objections(candidate: Path, profile: Path, runner: AgentRunner) -> list[str]:
    """Checks the contract. Returns hints for the builder, or none if the contract is met."""
    (scenario,) = load([MATERIALS / "contract.yaml"]).scenarios
    harness = open_harness(str(profile), candidate)
    harness.prepare()
    (play,) = await run_variants(JobSpec(scenario, harness, runner.backend, runner.slots))
    if play.verdict == "pass":
        return []
    if play.verdict != "fail":
        raise StudyError(f"the contract check could not be made: {play.reason}")
    failed = [check for step in play.steps for check in step.checks if check.outcome != "true"]
    hints = [check.message or explain(check) for check in failed] or [f"the session API does not work: {play.reason}"]
    errors = "".join(run.facts.stderr.head + run.facts.stderr.tail for run in play.runs).strip()
    ending = [f"its error output ended: {errors[-2000:]}"] if errors else []
    return [hint.strip()[:2000] for hint in hints] + ending
