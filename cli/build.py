"""`bench build`."""

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from ..reports.style import Painter, counted, one_line
from .errors import BROKEN, Refusal
from .options import color_option, run_async, selection_options
from .studying import figure, notice, study_options

if TYPE_CHECKING:
    from ..studies.build.plan import Plan
    from ..studies.build.study import Ranking


@click.command("build", short_help="Have an agent build harnesses from a document, and score them.")
@click.argument("study", type=click.Path())
@click.option("-H", "--harness", metavar="NAME|FILE", help="The builder's harness, in place of the study's.")
@selection_options
@study_options
@color_option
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

    A low score is a result, so it exits 0; it exits 3 if a build has none, because of an error.
    """
    from ..harnesses.launch import HarnessError
    from ..interpreter.options import Options
    from ..interpreter.plan import Selection
    from ..interpreter.records import dumps
    from ..studies.agents import Broken
    from ..studies.build.plan import read_plan
    from ..studies.build.study import run_study

    try:
        plan = read_plan(study, harness, Selection(ids, families, tags))
    except HarnessError as problem:
        raise Refusal(str(problem)) from None
    if dry_run:
        facts = _facts(plan)
        lines = (one_line(f"{name.replace('_', ' ')}: {value}") for name, value in facts.items())
        print(json.dumps({"format": 1} | facts, indent=1) if form == "json" else "\n".join(lines))
        return 0
    try:
        ranking = run_async(run_study(plan, Options(**settings), notice))
    except (Broken, HarnessError) as problem:
        raise Refusal(str(problem), BROKEN) from None
    paint = Painter.for_stream(sys.stdout, color)
    print(dumps(ranking, indent=1) if form == "json" else "\n".join(_lines(ranking, paint)))
    return BROKEN if any(standing.error for standing in ranking.builds) else 0


def _facts(plan: "Plan") -> dict[str, object]:
    return {
        "harness": plan.name,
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

    scores = [standing.strict_score for standing in ranking.builds if standing.strict_score is not None]
    rows = [
        (
            "-" if s.strict_score is None else str(scores.index(s.strict_score) + 1),
            f"build-{s.record.build}",
            s.record.ending,
            (s.record.digest or "")[:12],
            str(s.record.rounds),
            "-" if s.error else f"{s.cases['pass']}/{sum(s.cases.values())}",
            figure(s.score),
            figure(s.strict_score),
        )
        for s in ranking.builds
    ]
    yield table(("rank", "build", "ending", "digest", "rounds", "passed", "score", "strict"), rows, paint, 4)
    yield ""
    for standing in (standing for standing in ranking.builds if standing.error):
        yield f"{paint('error', 'magenta')} build-{standing.record.build}: {one_line(standing.error or '')}"
    spread = f"mean {figure(ranking.mean)}, standard deviation {figure(ranking.deviation)}"
    yield f"strict score over {counted(len(scores), 'build')}: {spread}"
    yield str(ranking.spending)
    yield f"stored in {one_line(ranking.folder)}"
