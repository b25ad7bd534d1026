"""`bench diff`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..reports.style import Painter
from .errors import BROKEN, FAILED, NOTHING_JUDGED, Refusal, tell
from .options import (
    OutFolder,
    color_option,
    concurrency_option,
    format_option,
    harness_option,
    load_scenarios,
    paths_argument,
    sandbox_options,
    selection_options,
)
from .studying import carry_out

if TYPE_CHECKING:
    from ..dsl.model import Scenario
    from ..interpreter.run.options import Options
    from ..studies.diff.changes import Difference


@click.command("diff", short_help="Show what two harnesses or releases send and do differently.")
@paths_argument(required=False)
@harness_option("The harness before, then the one after.", repeatable=True)
@selection_options
@sandbox_options
@concurrency_option
@click.option("--out", type=OutFolder(), metavar="DIR", help="Keep the runs in this folder. Default: keep nothing.")
@format_option("json")
@color_option
def command(
    paths: tuple[str, ...],
    harnesses: tuple[str, ...],
    ids: tuple[str, ...],
    families: tuple[str, ...],
    tags: tuple[str, ...],
    form: str,
    color: str,
    **settings: Any,
) -> int:
    """Compare prompts, tools, models, request settings, files, hosts and verdicts.

    \b
    bench diff -H A -H B          runs a few built-in scenarios on both
    bench diff PATH -H A -H B     runs your scenarios on both
    bench diff RUN RUN            compares two stored runs
    bench diff RUN -H A -H B      compares two harnesses in one stored run

    Exit codes: 0 no change, 1 a change, 2 bad usage, 3 an error, or no change but something was measured on one side
    only, 5 nothing was compared, 130 interrupted.
    """
    from ..interpreter.run.options import Options
    from ..studies.diff import rendering
    from ..studies.diff.sides import BUILT_IN

    if any(map(_is_run, paths)) or (len(paths) == 2 and not harnesses):
        if ids or families or tags or settings["out"]:
            raise Refusal("stored runs are compared whole, so they take no --id, --family, --tag or --out")
        difference = _of_stored_runs([Path(path) for path in paths], harnesses)
    elif len(harnesses) == 2:
        scenarios = load_scenarios(paths or [str(BUILT_IN)], ids, families, tags, color)
        difference = carry_out(_of_new_runs(scenarios, Options(harnesses, **settings), color))
    else:
        raise Refusal("give two harnesses, as in `bench diff -H pi@0.73.1 -H pi`, or two run folders")
    if form == "json":
        print(rendering.as_json(difference))
    else:
        print("\n".join(rendering.as_text(difference, Painter.for_stream(sys.stdout, color))))
    if difference.changes:
        return FAILED
    if any(gap.unexpected for gap in difference.gaps):
        return BROKEN
    return 0 if "model" in difference.compared else NOTHING_JUDGED


def _is_run(path: str) -> bool:
    if not Path(path).exists():
        return path == "latest"
    return Path(path).name == "run.json" or Path(path, "run.json").exists()


def _of_stored_runs(paths: list[Path], harnesses: tuple[str, ...]) -> "Difference":
    from ..studies.diff.changes import Difference
    from ..studies.diff.sides import Side

    if len(paths) > 2 or len(harnesses) > 2 or 2 not in (len(paths), len(harnesses)):
        raise Refusal("give two run folders, or one with two of its harnesses: `bench diff RUN -H A -H B`")
    labels = harnesses or (None,)
    return Difference(Side.stored(paths[:1], labels[0]), Side.stored(paths[-1:], labels[-1]))


async def _of_new_runs(scenarios: "list[Scenario]", options: "Options", color: str) -> "Difference":
    from tempfile import TemporaryDirectory

    from ..interpreter.run.runner import RunEvents
    from ..reports.progress import Progress
    from ..studies.diff.changes import Difference
    from ..studies.diff.sides import Playing

    if options.out and options.out.exists() and any(options.out.iterdir()):
        raise Refusal(f"{options.out} is not empty; name another folder")
    playing = Playing(scenarios, options)

    async def play(folder: Path) -> Difference:
        progress = Progress(playing.jobs, sys.stderr, Painter.for_stream(sys.stderr, color))
        with progress.shown():
            sides = await playing.play(folder, RunEvents(progress.notice, progress.started, progress.finished))
        return Difference(*sides)

    with TemporaryDirectory(prefix="bench-diff-") as scratch:
        folder = options.out or Path(scratch)
        difference = await play(folder)
        if difference.changes:
            tell("running both again, to leave out what differs from one run to the next")
            difference = await play(folder)
    if options.out:
        tell(f"stored in {options.out}")
    return difference
