"""`bench improve`."""

import json
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

from ..reports.style import Painter, counted, json_text, one_line, without_command
from .errors import BROKEN, FAILED, NOTHING_JUDGED, Refusal
from .studying import carry_out, notice, say_where, study_options

if TYPE_CHECKING:
    from ..studies.improve.grading import Grades


@click.command("improve", short_help="Have agents improve a harness from its own runs.")
@click.argument("study", type=click.Path())
@click.option("--max-tasks", type=click.IntRange(1), metavar="N", help="Run only the first N tasks of the whole study.")
@click.option("--check", "only_check", is_flag=True, help="Only check that the harnesses, models and sandbox work.")
@study_options
def command(
    study: str, max_tasks: int | None, only_check: bool, dry_run: bool, form: str, color: str, **settings: Any
) -> int:
    """Search for a better harness on each task in the file STUDY, and score it against the unedited one.

    `@demo` runs offline.

    Exit codes: 0 every search chose an output, 1 one failed or was left undecided, 2 bad usage, 3 an error,
    5 every task was skipped, 130 interrupted.
    """
    from ..interpreter.run.options import Options
    from ..studies.improve.plan import read_plan
    from ..studies.improve.study import check, run_study

    if only_check and dry_run:
        raise Refusal("--check sends a request to each live model and --dry-run sends none; give one of them")
    plan, options = read_plan(study), Options(**settings)
    tasks = plan.tasks[:max_tasks]
    if only_check:
        carry_out(check(plan, options, notice))
    elif not dry_run:
        return _show(carry_out(run_study(plan, tasks, options, notice), resumable=True), form, color)
    runs, order = plan.runs(len(tasks)), [{"domain": task.domain, "task": task.name} for task in tasks]
    if form == "json":
        print(json_text({"format": 1, "tasks": order, "runs": runs}))
        return 0
    lines = [f"{agent.role}: {agent}" for agent in plan.agents] + [f"task: {t.domain}/{t.name}" for t in tasks]
    print("\n".join(map(one_line, lines)))
    print(f"{'ready: ' if only_check else ''}{counted(len(tasks), 'task')}, {_counts(runs)}, before any retry")
    return 0


def _show(report: "Grades", form: str, color: str) -> int:
    from ..records.serialize import dumps

    paint = Painter.for_stream(sys.stdout, color)
    print(json_text(json.loads(dumps(report))) if form == "json" else "\n".join(_lines(report, paint)))
    statuses = {row.status for row in report.results}
    say_where(report.folder, "error" in statuses)
    if "error" in statuses:
        return BROKEN
    return FAILED if statuses - {"ok", "skipped"} else 0 if "ok" in statuses else NOTHING_JUDGED


def _counts(runs: Mapping[str, int]) -> str:
    calls = {role: count for role, count in runs.items() if role != "solver"}
    parts = ", ".join(f"{count:,} {role}" for role, count in calls.items())
    return f"{counted(runs['solver'], 'execution')} and {counted(sum(calls.values()), 'agent call')} ({parts})"


def _lines(report: "Grades", paint: Painter) -> Iterator[str]:
    from ..reports.terminal import table
    from ..studies.compare.listings import number

    headings = ("task", "mode", "status", "choice", "base said", "chosen said", "base", "chosen")
    rows = [
        (
            *(f"{row.domain}/{row.task}", row.mode, row.status, row.chosen or "-"),
            *(one_line(" ".join((reply or "-").split()), 24) for reply in (row.base_reply, row.chosen_reply)),
            *map(number, (row.base_score, row.chosen_score)),
        )
        for row in report.results
    ]
    yield from map(without_command, table(headings, rows, paint, 6).split("\n"))
    yield ""
    for row in report.results:
        told = [
            f"{r.label} was rejected: {', '.join(r.guard) + ' broke' if r.guard else r.reason}" for r in row.rejections
        ]
        yield from (one_line(f"{row.task}, {row.mode}: {text}", 400) for text in filter(None, [row.reason, *told]))
    for mode, gain in ((mode, gain) for mode, gain in report.gains.items() if gain.tasks):
        interval = "no interval" if gain.low is None else f"95% interval {gain.low:+.3f} to {gain.high:+.3f}"
        record = f"{gain.wins} better, {gain.ties} the same, {gain.losses} worse"
        difference = f"chosen minus base {gain.difference:+.3f} on {counted(gain.tasks, 'task')}"
        yield f"{mode}: {difference}, {interval}; {record}"
    yield _counts(report.runs)
    yield str(report.spending["total"])
    if not report.spending["editor"].requests and report.runs["editor"]:
        yield "the editor was a script, so this shows the machinery, not a gain"
