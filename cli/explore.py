"""`bench explore`."""

import os
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from ..common.text import quoted, suggest
from ..reports.style import Painter, counted, one_line
from .errors import BROKEN, FAILED, NOTHING_JUDGED, Refusal, tell
from .options import OutFolder, color_option, concurrency_option, format_option, harness_option, sandbox_options
from .studying import carry_out


@click.command("explore", short_help="Generate scenarios, and keep those that a harness fails.")
@harness_option("The harness to explore.", default="reference")
@click.option("--seed", type=int, default=0, metavar="N", help="The same seed gives the same cases. Default: 0.")
@click.option(
    "--cases",
    type=click.IntRange(1),
    default=150,
    metavar="N",
    help="How many cases to generate, for all the properties together. Default: 150.",
)
@click.option(
    "--property",
    "names",
    multiple=True,
    metavar="NAME",
    help="Only this property: edit, write, deny, history or result. Repeatable.",
)
@click.option(
    "-o",
    "--output",
    "folder",
    type=OutFolder(),
    default="findings",
    metavar="DIR",
    help="Where the findings go. Default: findings.",
)
@sandbox_options
@concurrency_option
@format_option("json")
@color_option
def command(
    harness: str, seed: int, cases: int, names: tuple[str, ...], folder: Path, form: str, color: str, **settings: Any
) -> int:
    """Try generated cases of properties that any harness should have, and write each failure as a short scenario.

    Exit codes: 0 no finding, 1 a finding, 2 bad usage, 3 an error, 5 no case could be judged, 130 interrupted.
    """
    if not find_spec("hypothesis"):
        raise Refusal("this command needs bench's `explore` extra; run `pip install hypothesis`", BROKEN)

    from ..interpreter.run.options import Options
    from ..studies.explore import rendering
    from ..studies.explore.properties import PROPERTIES
    from ..studies.explore.study import Exploration

    for name in names:
        if name not in PROPERTIES:
            raise Refusal(f"there is no property {quoted(name)}; {suggest(name, PROPERTIES, 'properties')}")
    _require_writable(folder)
    subjects = [subject for name, subject in PROPERTIES.items() if name in names or not names]
    options = Options((harness,), **settings)
    study = Exploration(subjects, options, folder, lambda line: tell(one_line(line, 200)))
    try:
        carry_out(study.run(seed, cases))
    except KeyboardInterrupt:
        if kept := sum(len(tally.findings) for tally in study.tallies):
            tell(f"kept {counted(kept, 'finding')} in {folder}")
        raise
    tallies, label = study.tallies, study.harness.label
    found = any(tally.findings for tally in tallies)
    if form == "json":
        print(rendering.as_json(tallies, label, seed))
    else:
        print("\n".join(rendering.as_text(tallies, label, seed, Painter.for_stream(sys.stdout, color))))
        if found:
            words = ["bench", "exec", str(folder), *options.rerun_flags(study.harness.reference)]
            print(one_line(f"To see the evidence: {shlex.join(words)}"))
    if found:
        return FAILED
    if any(tally.verdicts["error"] for tally in tallies):
        return BROKEN
    return 0 if any(tally.verdicts["pass"] for tally in tallies) else NOTHING_JUDGED


def _require_writable(folder: Path) -> None:
    """The folder is made only for a finding, so a mistake in its name would otherwise show minutes later."""
    nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise Refusal(f"cannot write to {folder}: {nearest} is not a folder that you may write to")
