"""`bench harness probe`."""

import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..reports.style import Painter, one_line
from .errors import FAILED, Refusal
from .options import color_option, refuse_to_replace, sandbox_options
from .studying import carry_out, notice

if TYPE_CHECKING:
    from ..studies.probe.study import Attempt


@click.command("probe", short_help="Draft a profile for an unknown agent.")
@click.argument("words", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("--name", metavar="NAME", help="Default: from the command.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: NAME.yaml.")
@click.option(
    "--env",
    "variables",
    multiple=True,
    metavar="NAME=VALUE",
    help="A variable that COMMAND needs, such as 'MY_URL={{ gateway.url }}/v1'. Repeatable.",
)
@sandbox_options
@color_option
def command(
    words: tuple[str, ...],
    name: str | None,
    output: Path | None,
    variables: tuple[str, ...],
    color: str,
    **settings: Any,
) -> int:
    """Run COMMAND in the sandbox, find its protocol and tools from its requests, write a profile, and test it.

    COMMAND may hold {{ prompt }}, {{ gateway.url }} and {{ gateway.key }}. With no {{ prompt }}, the usual ways to pass
    one are tried.

    Exit codes: 0 the profile works, 1 no request arrived or the test failed, 2 bad usage, 3 COMMAND did not start.
    """
    from ..interpreter.run.options import Options
    from ..records.run_folder import write_whole
    from ..reports.failure import play_lines
    from ..sandbox import choose_backend
    from ..studies.probe.draft import name_of
    from ..studies.probe.study import Probe

    if wrong := [variable for variable in variables if not re.match(r"[A-Za-z_]\w*=", variable)]:
        raise Refusal(f"--env takes NAME=VALUE, not {wrong[0]}")
    env = {variable.partition("=")[0]: variable.partition("=")[2] for variable in variables}
    name = name or name_of(words)
    path = output or Path(f"{name}.yaml")
    if path == Path("-"):
        raise Refusal("--output names a file, since a profile's `root` is relative to it")
    refuse_to_replace(path)
    options, paint = Options(**settings), Painter.for_stream(sys.stdout, color)

    async def probe() -> int:
        backend = await choose_backend(options.sandbox, options.image)
        prober = Probe(words, env, name, options, backend=backend, tell=notice)
        draft, attempts = await prober.discover()
        if draft is None:
            _explain(attempts, paint)
            return FAILED
        draft, proof = await prober.prove(draft)
        if proof.verdict == "pass":
            draft = await prober.try_tools(draft)
        write_whole(path, draft.text(path.parent.resolve()).rstrip("\n"))
        print(f"protocol: {draft.protocol}\ncalls: {', '.join(draft.tools) or 'none that bench knows'}")
        print(f"wrote {one_line(str(path))}")
        if proof.verdict != "pass":
            print("but the proof did not pass, so the profile needs mending:", *play_lines(proof, paint), sep="\n")
            return FAILED
        print(f"proved: {'a scripted write landed' if 'write' in draft.tools else 'a scripted reply ended the run'}")
        if "shell" not in draft.tools and "harmless" not in draft.tools:
            print("to run more of @portable, name a call that changes nothing under `tools.harmless` in the profile")
        pack = "@demo" if "shell" in draft.tools else "@portable"
        print(one_line(f"next: bench exec {pack} -H {shlex.quote(str(path))}"))
        return 0

    return carry_out(probe())


def _explain(attempts: "list[Attempt]", paint: Painter) -> None:
    from ..reports.failure import last_output
    from ..studies.probe.draft import USUAL_VARIABLES

    print(f"No request with the prompt arrived. bench set {', '.join(USUAL_VARIABLES)}, and tried:")
    for attempt in attempts:
        print(f"\n{attempt.how}")
        for run in attempt.play.runs:
            heard = dict.fromkeys(f"{one.method} {one.url}" for one in run.facts.traffic)
            print(f"  $ {one_line(shlex.join(run.facts.command))}")
            print(f"  the gateway saw {one_line(', '.join(heard), 200) or 'nothing'}")
            print(*last_output(run.facts, paint), sep="\n")
    print(
        "\nIf it takes its endpoint or its prompt another way, say how:\n"
        "  bench harness probe --env 'MY_URL={{ gateway.url }}/v1' -- agent --task '{{ prompt }}'\n"
        "If it misses files, add --harness-root DIR or --mount PATH."
    )
