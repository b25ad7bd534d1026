"""`bench build`."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from ..reports.style import Painter, counted, json_text, one_line
from .errors import BROKEN, NOTHING_JUDGED, Refusal
from .options import harness_option, load_scenarios, selection_options
from .studying import carry_out, notice, say_where, study_options

if TYPE_CHECKING:
    from ..studies.build.plan import BuildPlan
    from ..studies.build.study import Ranking


@click.command("build", short_help="Have an agent build harnesses from a document, and score them.")
@click.argument("study", type=click.Path())
@harness_option("The builder's harness, in place of the study's.")
@selection_options
@study_options
def command(
    study: str,
    harness: str | None,
    ids: tuple[str, ...],
    families: tuple[str, ...],
    tags: tuple[str, ...],
    dry_run: bool,
    form: str,
    color: str,
    **settings: Any,
) -> int:
    """Run the builds that the file STUDY asks for, freeze each, score it and rank them. `@demo` runs offline.

    Exit codes: 0 every build has a score, however low, 2 bad usage, 3 an error left a build without a score,
    5 no case is selected, 130 interrupted.
    """
    from ..interpreter.run.options import Options
    from ..records.serialize import dumps
    from ..studies.build.plan import read_plan
    from ..studies.build.study import run_study

    plan = read_plan(study, harness)
    if ids or families or tags:
        plan = replace(plan, scenarios=load_scenarios([plan.pack], ids, families, tags, color))
    if not any(scenario.role == "case" for scenario in plan.scenarios):
        raise Refusal(f"no case of {plan.pack} is selected, so there would be nothing to score", NOTHING_JUDGED)
    if dry_run:
        facts = _facts(plan)
        lines = (one_line(f"{name}: {value}") for name, value in facts.items())
        print(json_text({"format": 1} | facts) if form == "json" else "\n".join(lines))
        return 0
    ranking = carry_out(run_study(plan, Options(**settings), notice), resumable=True)
    paint = Painter.for_stream(sys.stdout, color)
    print(json_text(json.loads(dumps(ranking))) if form == "json" else "\n".join(_lines(ranking, paint)))
    broken = any(standing.error for standing in ranking.builds)
    say_where(ranking.folder, broken)
    return BROKEN if broken else 0


def _facts(plan: "BuildPlan") -> dict[str, object]:
    return {
        "harness": plan.file.name,
        "builder": str(plan.builder),
        "document": str(plan.document),
        "skeleton": str(plan.skeleton),
        "builds": plan.builds,
        "rounds": plan.rounds,
        "submissions": plan.submissions,
        "seconds": plan.time_limit,
        "cases": sum(scenario.role == "case" for scenario in plan.scenarios),
        "controls": sum(scenario.role == "control" for scenario in plan.scenarios),
    }


def _lines(ranking: "Ranking", paint: Painter) -> Iterator[str]:
    from ..reports.terminal import table
    from ..studies.compare.listings import interval, number

    scores = [standing.strict_score for standing in ranking.builds if standing.strict_score is not None]
    rows = [
        (
            str(s.rank or "-"),
            f"build-{s.record.build}",
            s.record.ending or "",
            (s.record.digest or "")[:12],
            str(s.record.rounds),
            "-" if s.rank is None else f"{s.cases['pass']}/{sum(s.cases.values())}",
            number(s.score),
            number(s.strict_score),
            number(s.lead and s.lead.difference, "+.3f"),
            interval(s.lead.low, s.lead.high) if s.lead else "-",
        )
        for s in ranking.builds
    ]
    headings = ("rank", "build", "ending", "digest", "rounds", "passed", "score", "strict", "lead", "95% interval")
    yield table(headings, rows, paint, 4)
    yield ""
    for standing in (standing for standing in ranking.builds if standing.error):
        yield f"{paint('error', 'magenta')} build-{standing.record.build}: {one_line(standing.error or '')}"
    for standing in (standing for standing in ranking.builds if standing.note):
        yield f"{paint('note:', 'yellow')} build-{standing.record.build}: {one_line(standing.note or '')}"
    if scores:
        yield f"ranked by strict score on the same {counted(ranking.shared_cases, 'case')}"
        spread = f"mean {number(ranking.mean)}, standard deviation {number(ranking.deviation)}"
        yield f"strict score over {counted(len(scores), 'build')}: {spread}"
    yield str(ranking.spending)
