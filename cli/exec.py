"""`bench exec`."""

import sys
import time
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..common.generic import ignore
from ..reports.formats import FORMATS, formats_of
from ..reports.style import Painter, one_line
from .errors import BROKEN, FAILED, INTERRUPTED, NOTHING_JUDGED, Refusal, tell
from .options import (
    OutFolder,
    color_option,
    concurrency_option,
    format_option,
    harness_option,
    load_scenarios,
    model_options,
    paths_argument,
    run_async,
    sandbox_options,
    selection_options,
    shard,
)
from .settings import setting_options

if TYPE_CHECKING:
    from ..interpreter.run.runner import Runner
    from ..records.receipt import Result
    from ..reports.outcomes import Outcomes


@click.command("exec", short_help="Run scenarios on harnesses.")
@paths_argument()
@harness_option("A bundled harness or a profile.", default="reference", repeatable=True)
@selection_options
@sandbox_options
@concurrency_option
@model_options
@setting_options
@click.option("--failed", is_flag=True, help="Run only what did not pass in the latest run.")
@click.option("-x", "exit_first", is_flag=True, help="Stop at the first failure or error.")
@click.option("--trace", is_flag=True, help="Print the conversation as it happens.")
@click.option("--repeat", type=click.IntRange(1), default=1, metavar="N", help="Run everything N times.")
@click.option(
    "--out",
    type=OutFolder(),
    metavar="DIR",
    help="The run folder. Default: a new one under .bench/runs.",
)
@click.option("--resume", is_flag=True, help="Continue the run in --out, or the latest one; errors run again.")
@click.option("--shard", type=shard, metavar="I/N", help="Split the run into N parts, and run part I.")
@click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@click.option("--keep", is_flag=True, help="Copy each sandbox's folders into the run folder.")
@click.option("--watch", is_flag=True, help="Run again whenever a scenario, profile or harness source is saved.")
@click.option("--strict", is_flag=True, help="Also exit 1 for a warning, or an inconclusive or skipped result.")
@click.option("--dry-run", is_flag=True, help="Print the plan, and run nothing.")
@click.option(
    "--baseline",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file of expected verdicts. Fail only on a changed verdict or a new failure.",
)
@click.option("--update-baseline", is_flag=True, help="Record this run's verdicts in the --baseline file.")
@format_option(*formats_of("exec")[1:])
@color_option
def command(watch: bool, **given: Any) -> int:
    """Run scenario files, folders, or bundled packs such as @demo.

    Exit codes: 0 nothing failed, 1 a failure, 2 bad usage or a file that does not load, 3 an error or a broken
    set-up, 5 nothing was judged, 130 interrupted.
    """
    if not watch:
        return _execute(**given)
    if any(given[name] for name in ("out", "resume", "update_baseline", "models")):
        raise Refusal("--watch runs again at every save, so it takes no --out, --resume, --update-baseline or --model")

    from ..interpreter.run.options import Options
    from .watch import watch as keep_watching

    watched = Options(given["harnesses"], given["harness_root"])
    return keep_watching(given["paths"], watched, lambda: _execute(**given))


def _execute(**given: Any) -> int:
    """Runs the scenarios. If the run is refused or breaks, still prints a JSON or JUnit report, marked as incomplete.

    A script that asked for such a report expects one on stdout.
    """
    try:
        return _run(**given)
    except (Exception, KeyboardInterrupt) as problem:
        if FORMATS[given["form"]].is_document:
            from ..reports.outcomes import Outcomes
            from ..reports.runs import Runs

            why = str(problem) or "the run was stopped"
            _report(Outcomes(Runs.unplayed(gaps=why.split("\n"))), given["form"])
        raise


def _run(
    paths: tuple[str, ...],
    ids: tuple[str, ...],
    families: tuple[str, ...],
    tags: tuple[str, ...],
    exit_first: bool,
    trace: bool,
    strict: bool,
    dry_run: bool,
    baseline: Path | None,
    update_baseline: bool,
    form: str,
    color: str,
    harnesses: tuple[str, ...],
    **settings: Any,
) -> int:
    began = time.monotonic()
    if update_baseline and (exit_first or not baseline):
        raise Refusal("--update-baseline needs --baseline FILE, and a whole run, so no -x")
    if settings["failed"] and (settings["resume"] or settings["shard"]):
        raise Refusal("--failed makes a new run out of the latest one, so it takes no --resume or --shard")
    if trace and settings["cluster"]:
        raise Refusal("--trace shows only what runs on this machine, so it takes no --cluster")
    if trace:
        settings["concurrency"] = settings["concurrency"] or 1
    scenarios = load_scenarios(paths, ids, families, tags, color)

    from ..interpreter.run.options import Options
    from ..interpreter.run.runner import RunEvents, Runner, StopRun
    from ..reports.outcomes import Outcomes
    from ..reports.progress import Progress
    from ..reports.runs import Runs

    runner = Runner(scenarios, Options(tuple(dict.fromkeys(harnesses)), **settings))
    if runner.options.failed and not runner.jobs:
        raise Refusal("nothing to run: none of these failed in the latest run", NOTHING_JUDGED)
    expected = None
    if baseline:
        from .baseline import BaselineFile

        partial = ids or families or tags or runner.options.shard or runner.options.failed
        expected = BaselineFile(baseline, update_baseline, runner, () if partial else paths)
    if dry_run:
        _show_plan(runner, form)
        return FAILED if strict and any(job.scenario.warnings for job in runner.jobs) else 0
    lines = sys.stdout if form == "text" else sys.stderr
    paint = Painter.for_stream(lines, color)
    progress = Progress(len(runner.jobs), lines, paint)

    def judged(runs: Runs, finished: bool) -> Outcomes:
        return expected.outcomes(runs, strict, finished) if expected else Outcomes(runs, strict)

    so_far = cache(lambda: judged(Runs.just_made(runner.folder, []), finished=False))

    def on_result(result: "Result") -> None:
        progress.finished(result)
        if exit_first and so_far().of(result) in ("failure", "error"):
            raise StopRun

    on_event = ignore
    if trace:
        from ..reports.trace import Trace

        on_event = Trace(progress.line, paint)
    events = RunEvents(progress.notice, progress.started, on_result, on_event)
    finished, stopped = True, False
    try:
        with progress.shown():
            run_async(runner.run(events))
    except StopRun:
        stopped = True
    except KeyboardInterrupt:
        tell(f"interrupted after {len(runner.results)} of {len(runner.jobs)} results")
        finished = False
    outcomes = judged(Runs.just_made(runner.folder, runner.results), finished)
    _report(outcomes, form, color, time.monotonic() - began)
    if runner.folder:
        tell(f"stored in {runner.folder.path}")
    return _exit_code(outcomes, stopped) if finished else INTERRUPTED


def _show_plan(runner: "Runner", form: str) -> None:
    from ..records.receipt import Result
    from ..reports.outcomes import Outcomes
    from ..reports.runs import Runs
    from ..reports.summary import name_of

    if FORMATS[form].is_document:
        jobs = ((job.key, job.scenario) for job in runner.jobs)
        results = [Result(key, s.family, s.role, "skipped", reason="--dry-run", span=s.span) for key, s in jobs]
        _report(Outcomes(Runs.unplayed(results)), form)
    else:
        for job in runner.jobs:
            print(one_line(name_of(job.key)))


def _report(outcomes: "Outcomes", form: str, color: str = "auto", seconds: float | None = None) -> None:
    from ..reports.outcomes import Report

    if not FORMATS[form].is_document:
        print()
    for line in FORMATS[form].render(Report(outcomes, Painter.for_stream(sys.stdout, color), seconds)):
        print(line)
    sys.stdout.flush()


def _exit_code(outcomes: "Outcomes", stopped: bool) -> int:
    """`stopped` says that -x ended the run, so that its missing results are no sign of a broken set-up."""
    results = outcomes.runs.results
    found = {outcomes.of(result) for result in results}
    if "error" in found or (outcomes.runs.gaps and not stopped):
        return BROKEN
    if "failure" in found or stopped:
        return FAILED
    # Look at the cases, if there are any. A control that passed must not make a run of skipped cases exit 0.
    asked = [result for result in results if result.role == "case"] or results
    return 0 if any(result.verdict in ("pass", "fail") for result in asked) else NOTHING_JUDGED
