"""`bench mutate`."""

import json
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..reports.style import Painter, counted, one_line
from .errors import BROKEN, FAILED, NOTHING_JUDGED, Refusal
from .options import color_option, load_scenarios, run_async, sandbox_options

if TYPE_CHECKING:
    from ..studies.mutate.study import Finding


@click.command("mutate", short_help="Show that a pack's cases can fail, with small bugs in the harness.")
@click.argument("pack", type=click.Path())
@click.option("-H", "--harness", default="reference", metavar="NAME|FILE", help="Default: reference.")
@click.option(
    "--mutants",
    "file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Default: the pack's mutants.yaml.",
)
@click.option("--id", "ids", multiple=True, metavar="GLOB", help="Only mutants whose id matches.")
@sandbox_options
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="What goes to stdout.")
@color_option
def command(
    pack: str, harness: str, file: Path | None, ids: tuple[str, ...], form: str, color: str, **settings: Any
) -> int:
    """Apply each mutant in PACK's mutants.yaml to a private copy of the harness, and run the cases that must catch it.

    Exits 1 if a mutant survives, or if there is a case that no mutant fails.
    """
    scenarios = load_scenarios([pack], color=color)

    from ..harnesses.launch import HarnessError
    from ..interpreter.options import Options
    from ..interpreter.runner import Listener
    from ..studies.mutate.mutants import read_mutants
    from ..studies.mutate.study import MutationStudy, never_failed

    if len({scenario.pack for scenario in scenarios}) > 1:
        raise Refusal(f"{pack} holds several packs; name one of them")
    file = file or scenarios[0].pack.folder / "mutants.yaml"
    if not file.exists():
        raise Refusal(f"there is no {file}; write one, or name another with --mutants")
    mutants = read_mutants(file, [scenario.id for scenario in scenarios if scenario.role == "case"])
    mutants = [mutant for mutant in mutants if not ids or any(fnmatchcase(mutant.id, glob) for glob in ids)]
    if not mutants:
        raise Refusal("no mutant is selected", NOTHING_JUDGED)
    study = MutationStudy(scenarios, mutants, Options((harness,), **settings))
    lines = sys.stdout if form == "text" else sys.stderr
    paint = Painter.for_stream(lines, color)
    listener = Listener(lambda text: print(f"note: {text}", file=sys.stderr))
    try:
        findings = run_async(study.run(listener, lambda found: print(_describe(found, paint), file=lines, flush=True)))
    except HarnessError as problem:
        raise Refusal(str(problem), BROKEN) from None
    if study.unsound:
        told = [f"  {result.key.id}: {result.verdict}: {result.reason}" for result in study.unsound]
        code = BROKEN if any(result.verdict == "error" for result in study.unsound) else FAILED
        raise Refusal(
            "\n".join(["these must pass on the harness as it is, before a mutant can show anything:", *told]), code
        )
    survivors = [finding.mutant.id for finding in findings if not finding.caught]
    unproven = [] if ids else never_failed(scenarios, findings)
    print(_as_json(findings, unproven) if form == "json" else _summary(findings, survivors, unproven))
    if any(result.verdict == "error" for finding in findings for result in finding.results):
        return BROKEN
    return FAILED if survivors or unproven else 0


def _describe(finding: "Finding", paint: Painter) -> str:
    mutant = finding.mutant
    if finding.caught:
        return f"{paint('caught  ', 'green')} {one_line(mutant.id)} by {', '.join(mutant.caught_by)}"
    missed = [
        one_line(f"  {result.key.id}: {result.verdict}" + (f": {result.reason}" if result.reason else ""), 300)
        for result in finding.results
        if result.verdict != "fail"
    ]
    return "\n".join([f"{paint('survived', 'red')} {one_line(f'{mutant.id}  {mutant.summary}'.strip())}", *missed])


def _summary(findings: "list[Finding]", survivors: list[str], unproven: list[str]) -> str:
    failed = {result.key.id for finding in findings for result in finding.results if result.verdict == "fail"}
    lines = [f"mutants that survive: {one_line(', '.join(survivors))}"] if survivors else []
    lines += [f"cases that no mutant fails: {', '.join(unproven)}"] if unproven else []
    caught = f"{len(findings) - len(survivors)} of {counted(len(findings), 'mutant')} caught"
    return "\n".join(["", *lines, f"{caught}; {counted(len(failed), 'case')} shown able to fail"])


def _as_json(findings: "list[Finding]", unproven: list[str]) -> str:
    mutants = [
        {
            "id": finding.mutant.id,
            "caught": finding.caught,
            "cases": [{"id": r.key.id, "verdict": r.verdict, "reason": r.reason} for r in finding.results],
        }
        for finding in findings
    ]
    return json.dumps({"format": 1, "mutants": mutants, "never_failed": unproven}, indent=1)
