"""`--failed`: keeps the jobs that did not pass in the latest run."""

from collections.abc import Sequence

from ...common.errors import UsageError
from ...records.run_folder import RunFolder
from .plan import Job, with_gates


def failed_jobs(jobs: Sequence[Job], latest: RunFolder) -> list[Job]:
    """The jobs that did not pass in `latest`, with their gates. Raises UsageError if it ran on other harnesses.

    If that run was stopped, the jobs that it did not get to count too.
    """
    info, results = latest.info(), list(latest.results())
    if info.harnesses.keys().isdisjoint(job.key.harness for job in jobs):
        raise UsageError(f"the latest run, {latest.path}, was on {', '.join(info.harnesses)}; give the same -H")
    passed: dict[tuple[str, str, str, str | None], bool] = {}
    for result in results:
        key = result.key
        cell = key.pack, key.id, key.harness, key.model
        passed[cell] = passed.get(cell, True) and result.verdict == "pass"
    stopped = len(results) < info.planned
    planned = {(scenario.pack, scenario.id, harness) for scenario in info.scenarios for harness in info.harnesses}

    def did_not_pass(job: Job) -> bool:
        place = job.key.pack, job.key.id, job.key.harness
        return not passed.get((*place, job.key.model), not (stopped and place in planned))

    return with_gates(jobs, {job.key for job in jobs if did_not_pass(job)})
