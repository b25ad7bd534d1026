"""`bench record`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .errors import Refusal, tell
from .options import harness_option, model_options, refuse_to_replace, sandbox_options
from .output import emit, output_option
from .studying import carry_out, notice

if TYPE_CHECKING:
    from ..harnesses.harness import Harness


@click.command("record", short_help="Write a scenario that replays a live run.")
@click.argument("prompt", required=False)
@harness_option("The harness to run (default: reference). With --from: which one, if the run has several.")
@click.option(
    "--file",
    "files",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="A file or folder for the workspace. A folder's secret and git-ignored files are left out. Repeatable.",
)
@click.option("--mode", metavar="NAME", help="The permission mode. Default: unrestricted.")
@click.option(
    "--from", "run", type=click.Path(path_type=Path), help="Write it from a stored run (or `latest`), and run nothing."
)
@click.option("--id", "name", metavar="ID", help="With --from: which scenario, if the run has several.")
@click.option("--variant", metavar="LABEL", help="With --from: which variant of `each`.")
@output_option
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
    from ..dsl.actions import Stimulus
    from ..interpreter.run.options import Options
    from ..studies.record.live import run_live
    from ..studies.record.scenario import Recording
    from ..studies.shared.stored_plays import find_play

    def opened(reference: str | None) -> "Harness":
        return next(iter(Options((reference or "reference",), **settings).open_harnesses().values()))

    refuse_to_replace(output)
    model, *more_models = settings["models"] or [None]
    if run:
        if prompt or files or mode or more_models or settings["model_url"]:
            raise Refusal("--from runs nothing, so it takes no PROMPT, --file, --mode, --model-url or second --model")
        result, play = find_play(run, name, harness and opened(harness).label, model, variant)
        harness = harness or (result.rerun[result.rerun.index("-H") + 1] if "-H" in result.rerun else None)
    else:
        if not (prompt and model) or more_models:
            raise Refusal("give a PROMPT with one --model and its --model-url, or a stored run with --from RUN")
        if name or variant:
            raise Refusal("--id and --variant go with --from RUN")
        stimulus = Stimulus(prompt, mode=mode)
        play = carry_out(run_live(opened(harness), stimulus, files, Options(**settings), notice))
        if play.reason:
            notice(play.reason)
    recording = Recording(play, opened(harness))
    emit([recording.text().rstrip("\n")], output)
    for lack in dict.fromkeys(recording.lacks):
        notice(lack)
    if output:
        replay = shlex.join(["bench", "exec", str(output), *(["-H", harness] if harness else [])])
        tell(f"next: {replay}")
