"""`bench mutate`."""

import sys
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..reports.style import Painter, counted, json_text, one_line
from .errors import BROKEN, FAILED, NOTHING_JUDGED, Refusal
from .options import color_option, concurrency_option, format_option, harness_option, load_scenarios, sandbox_options
from .studying import carry_out, notice

if TYPE_CHECKING:
    from ..studies.mutate.study import Finding


@click.command("mutate", short_help="Show that a pack's cases can fail, with small bugs in the harness.")
@click.argument("pack", type=click.Path())
@harness_option("The harness whose source is edited.", default="reference")
@click.option(
    "--mutants",
    "file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Default: the pack's mutants.yaml.",
)
@click.option(
    "--id", "ids", multiple=True, metavar="GLOB", help="Only mutants whose id matches. Each GLOB must match one."
)
@sandbox_options
@concurrency_option
@format_option("json")
@color_option
def command(
    pack: str, harness: str, file: Path | None, ids: tuple[str, ...], form: str, color: str, **settings: Any
) -> int:
    """Apply each mutant in PACK's mutants.yaml to a private copy of the harness, and run the cases that must catch it.

    Exit codes: 0 every mutant was caught, 1 a mutant was missed, or some case fails on no mutant, 2 bad usage,
    3 an error, 5 no mutant is selected, 130 interrupted.
    """
    scenarios = load_scenarios([pack], color=color)

    from ..common.text import quoted, suggest
    from ..interpreter.run.options import Options
    from ..interpreter.run.runner import RunEvents
    from ..studies.mutate.mutants import read_mutants
    from ..studies.mutate.study import MutationStudy, never_failed

    if len({scenario.pack for scenario in scenarios}) > 1:
        raise Refusal(f"{pack} holds several packs; name one of them")
    file = file or scenarios[0].pack.folder / "mutants.yaml"
    if not file.exists():
        raise Refusal(f"there is no {file}; write one, or name another with --mutants")
    mutants = read_mutants(file, [scenario.id for scenario in scenarios if scenario.role == "case"])
    known = [mutant.id for mutant in mutants]
    for glob in ids:
        if not any(fnmatchcase(name, glob) for name in known):
            raise Refusal(f"--id {quoted(glob)} matches no mutant; {suggest(glob, known, 'ids')}", NOTHING_JUDGED)
    mutants = [mutant for mutant in mutants if not ids or any(fnmatchcase(mutant.id, glob) for glob in ids)]
    study = MutationStudy(scenarios, mutants, Options((harness,), **settings))
    lines = sys.stdout if form == "text" else sys.stderr
    paint = Painter.for_stream(lines, color)
    findings = carry_out(
        study.run(RunEvents(notice), lambda found: print(_describe(found, paint), file=lines, flush=True))
    )
    if study.unsound:
        told = [f"  {result.key.id}: {result.verdict}: {result.reason}" for result in study.unsound]
        code = BROKEN if any(result.verdict == "error" for result in study.unsound) else FAILED
        raise Refusal(
            "\n".join(["these must pass on the harness as it is, before a mutant can show anything:", *told]), code
        )
    survivors = [finding.mutant.id for finding in findings if not (finding.caught or finding.broken)]
    unproven = [] if ids else never_failed(scenarios, findings)
    print(_as_json(findings, unproven) if form == "json" else _summary(findings, survivors, unproven))
    if any(finding.broken for finding in findings):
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
    outcome = paint("error   ", "magenta") if finding.broken else paint("survived", "red")
    return "\n".join([f"{outcome} {one_line(f'{mutant.id}  {mutant.summary}'.strip())}", *missed])


def _summary(findings: "list[Finding]", survivors: list[str], unproven: list[str]) -> str:
    failed = {result.key.id for finding in findings for result in finding.results if result.verdict == "fail"}
    lines = [f"mutants that survive: {one_line(', '.join(survivors))}"] if survivors else []
    lines += [f"cases that no mutant fails: {', '.join(unproven)}"] if unproven else []
    caught = f"{sum(finding.caught for finding in findings)} of {counted(len(findings), 'mutant')} caught"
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
    return json_text({"format": 1, "mutants": mutants, "never_failed": unproven})
