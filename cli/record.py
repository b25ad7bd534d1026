"""`bench record`."""

import shlex
import sys
from pathlib import Path
from typing import Any

import click

from ..reports.style import one_line
from .errors import BROKEN, Refusal
from .options import model_options, refuse_to_replace, run_async, sandbox_options


@click.command("record", short_help="Write a scenario that replays a live run.")
@click.argument("prompt", required=False)
@click.option("-H", "--harness", metavar="NAME[@VERSION]|FILE", help="Default: reference.")
@click.option(
    "--file",
    "files",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="A file or folder to copy into the workspace; repeatable.",
)
@click.option("--mode", metavar="NAME", help="The permission mode. Default: unrestricted.")
@click.option("--from", "run", type=click.Path(path_type=Path), help="Use a stored run, or `latest`, and run nothing.")
@click.option("--id", "name", metavar="ID", help="With --from: which scenario, if the run has several.")
@click.option("--variant", metavar="LABEL", help="With --from: which variant of `each`.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: stdout.")
@model_options
@sandbox_options
def command(
    prompt: str | None,
    harness: str | None,
    files: tuple[Path, ...],
    mode: str | None,
    run: Path | None,
    name: str | None,
    variant: str | None,
    output: Path | None,
    **settings: Any,
) -> None:
    """Run a harness on PROMPT against a live model, and write a scenario that replays it, with suggested checks."""
    from ..harnesses.launch import HarnessError
    from ..interpreter.options import Options
    from ..interpreter.store import write_whole
    from ..studies.record.live import run_live
    from ..studies.record.scenario import Recording
    from ..studies.stored import find_play

    models = settings["models"]
    if run and (prompt or files or mode):
        raise Refusal("--from replays a stored run, so it takes no PROMPT, --file or --mode")
    if not run and (not prompt or len(models) != 1):
        raise Refusal("give a PROMPT with one --model and its --model-url, or a stored run with --from RUN")
    refuse_to_replace(output)
    play = None
    if run:
        label = None if harness is None else next(iter(Options((harness,)).open_harnesses()))
        result, play = find_play(run, name, label, models[0] if models else None, variant)
        harness = harness or (result.rerun[result.rerun.index("-H") + 1] if "-H" in result.rerun else None)
    options = Options((harness or "reference",), **settings)
    (opened,) = options.open_harnesses().values()
    try:
        play = play or run_async(run_live(opened, prompt or "", mode, files, options))
    except HarnessError as problem:
        raise Refusal(str(problem), BROKEN) from None
    recording = Recording(play, opened)
    text = recording.text()
    for lack in dict.fromkeys([*recording.lacks, *filter(None, [None if run else play.reason])]):
        print(f"note: {one_line(lack)}", file=sys.stderr)
    if output is None:
        click.echo(text.encode(), nl=False)
        return
    write_whole(output, text.rstrip("\n"))
    replay = shlex.join(["bench", "exec", str(output), *(["-H", harness] if harness else [])])
    print(one_line(f"wrote {output}; replay it with: {replay}"), file=sys.stderr)
