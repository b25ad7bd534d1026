"""`bench bisect`."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from ..reports.style import json_text, one_line
from .completion import complete_harnesses, complete_paths
from .errors import FAILED, Refusal, tell
from .options import HARNESS, color_option, concurrency_option, format_option, load_scenarios, sandbox_options
from .studying import carry_out

if TYPE_CHECKING:
    from ..studies.bisect.study import Answer, Trial


@click.command("bisect", short_help="Find the release in which a scenario's verdict changed.")
@click.argument("file", type=click.Path(), shell_complete=complete_paths)
@click.option(
    "-H",
    "--harness",
    required=True,
    metavar=HARNESS,
    shell_complete=complete_harnesses,
    help="A harness that bench installs from npm or PyPI, with no version.",
)
@click.option("--from", "first", required=True, metavar="VERSION", help="The older release.")
@click.option("--to", "last", metavar="VERSION", help="The newer release. Default: the one that the profile pins.")
@click.option("--id", "ids", multiple=True, metavar="GLOB", help="The scenario, if FILE holds several.")
@sandbox_options
@concurrency_option
@format_option("json")
@color_option
def command(
    file: str, harness: str, first: str, last: str | None, ids: tuple[str, ...], form: str, color: str, **settings: Any
) -> int:
    """Find the two neighbouring releases between which a scenario went from pass to fail, or from fail to pass.

    It installs the releases that it tries, and adds only those two to the cache.

    Exit codes: 0 found, 1 the two ends have the same verdict, 2 bad usage, 3 an error or a verdict that did not
    repeat, 5 no scenario is selected, 130 interrupted.
    """
    scenarios = load_scenarios([file], ids, color=color)

    from ..interpreter.run.options import Options
    from ..studies.bisect.study import Bisection

    options = Options((harness,), **settings)
    (opened,) = options.open_harnesses().values()
    if opened.package is None:
        raise Refusal(f"{opened.name} has no releases to try, since its profile has no `install`")
    if opened.label != opened.name:
        raise Refusal("give -H without a version; --from and --to name the releases")
    study = Bisection(scenarios, options, lambda line: tell(one_line(line, 300)))
    answer = carry_out(study.run(first, last or opened.package.version))
    if form == "json":
        ends = {"before": _as_data(answer.before), "after": _as_data(answer.after)}
        passed_over = [_as_data(trial) for trial in answer.passed_over]
        about = {"format": 1, "harness": opened.name, "id": study.scenario.id, "found": answer.found}
        print(json_text(about | ends | {"passed_over": passed_over}))
    else:
        print("\n".join(map(one_line, _as_text(answer, study.scenario.id, opened.name))))
    return 0 if answer.found else FAILED


def _as_data(trial: "Trial") -> dict[str, str | None]:
    return {"version": trial.version, "verdict": trial.verdict, "reason": trial.reason}


def _as_text(answer: "Answer", scenario: str, harness: str) -> Iterator[str]:
    before, after = answer.before, answer.after
    yield ""
    if not answer.found:
        yield f"{scenario} gives {before.verdict} on both {harness} {before.version} and {after.version}."
        yield "Choose a --from and a --to whose verdicts differ."
        return
    change = f"{scenario} went from {before.verdict} to {after.verdict}"
    if answer.passed_over:
        yield f"{change} in {harness} {after.version}, or in a release before it that could not be judged."
    else:
        yield f"{change} in {harness} {after.version}."
    for trial in (before, *answer.passed_over, after):
        reason = f": {' '.join(trial.reason.split())[:300]}" if trial.reason else ""
        yield f"  {trial.version}  {trial.verdict}{reason}"
    yield f"To see the failure: {shlex.join((before if before.verdict == 'fail' else after).rerun)}"
