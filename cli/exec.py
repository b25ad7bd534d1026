"""`bench exec`."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..reports.style import Painter, one_line
from .errors import BROKEN, FAILED, INTERRUPTED, NOTHING_JUDGED
from .options import Shard, color_option, load_scenarios, model_options, run_async, sandbox_options, selection_options

if TYPE_CHECKING:
    from ..interpreter.receipt import Result
    from ..interpreter.runner import Runner


@click.command("exec", short_help="Run scenarios on harnesses.")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path())
@click.option(
    "-H",
    "--harness",
    "harnesses",
    multiple=True,
    default=["reference"],
    metavar="NAME[@VERSION]|FILE",
    help="A bundled harness or a profile file; repeatable. Default: reference.",
)
@selection_options
@sandbox_options
@model_options
@click.option("--repeat", type=click.IntRange(1), default=1, metavar="N", help="Run everything N times.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The run folder. Default: a new one under .bench/runs.",
)
@click.option("--resume", is_flag=True, help="Continue the run in --out, or the latest one; errors run again.")
@click.option("--shard", type=Shard(), help="Run only part I of N; gates stay with their scenarios.")
@click.option("--keep", is_flag=True, help="Copy each sandbox's folders into the run folder.")
@click.option("--strict", is_flag=True, help="Exit 1 on an inconclusive or skipped result, too.")
@click.option("--dry-run", is_flag=True, help="Print what would run, and run nothing.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="What goes to stdout.")
@color_option
def command(
    paths: tuple[str, ...],
    ids: tuple[str, ...],
    families: tuple[str, ...],
    tags: tuple[str, ...],
    strict: bool,
    dry_run: bool,
    form: str,
    color: str,
    harnesses: tuple[str, ...],
    **settings: Any,
) -> int:
    """Run scenario files, folders, or bundled packs such as @demo.

    Exit codes: 0 nothing failed, 1 a failure, 2 bad usage or a file that does not load, 3 an error or a broken
    set-up, 5 nothing was judged, 130 interrupted.
    """
    began = time.monotonic()
    scenarios = load_scenarios(paths, ids, families, tags, color)

    from ..interpreter.options import Options
    from ..interpreter.runner import Listener, Runner
    from ..reports.progress import Progress
    from ..reports.summary import name_of

    runner = Runner(scenarios, Options(tuple(dict.fromkeys(harnesses)), **settings))
    if dry_run:
        print("\n".join(one_line(name_of(job.key)) for job in runner.jobs))
        return 0
    lines = sys.stdout if form == "text" else sys.stderr
    progress = Progress(len(runner.jobs), lines, Painter.for_stream(lines, color))
    listener = Listener(lambda text: print(f"note: {text}", file=sys.stderr), progress.started, progress.finished)
    try:
        with progress.shown():
            code = exit_code(run_async(runner.run(listener)), strict)
    except KeyboardInterrupt:
        print(f"interrupted after {len(runner.results)} of {len(runner.jobs)} results", file=sys.stderr)
        code = INTERRUPTED
    _report(runner, form, Painter.for_stream(sys.stdout, color), time.monotonic() - began)
    return code


def _report(runner: "Runner", form: str, paint: Painter, seconds: float) -> None:
    from ..reports import summary, terminal

    results, folder = runner.results, runner.folder
    if form == "json":
        print(summary.as_json(results))
    elif folder and results:
        print()
        for line in terminal.failures(results, folder.receipt, paint, folder.path):
            print(line)
        print(terminal.score_table(results, paint), terminal.closing_line(results, seconds), sep="\n\n", flush=True)
    if folder:
        print(f"stored in {one_line(str(folder.path))}", file=sys.stderr)


def exit_code(results: "Sequence[Result]", strict: bool) -> int:
    verdicts = {result.verdict for result in results}
    if "error" in verdicts:
        return BROKEN
    if "fail" in verdicts or (strict and verdicts - {"pass"}):
        return FAILED
    return 0 if "pass" in verdicts else NOTHING_JUDGED
