"""An exploration as text and as JSON."""

from collections.abc import Iterator, Sequence

from ...reports.style import Painter, counted, json_text, listed, one_line
from ...reports.summary import grouped
from .cases import described
from .findings import Tally

_VERDICTS = ("pass", "fail", "inconclusive", "skipped", "error")


def as_json(tallies: Sequence[Tally], harness: str, seed: int) -> str:
    findings = [
        {
            "property": tally.subject.name,
            "file": str(finding.file),
            "traits": [trait.name for trait in finding.case],
            "symptom": finding.outcome.symptom,
            "reason": finding.outcome.reason,
            "merged": [[trait.name for trait in case] for case in finding.merged],
        }
        for tally in tallies
        for finding in tally.findings
    ]
    unjudged = [
        {
            "property": tally.subject.name,
            "traits": [trait.name for trait in case],
            "verdict": outcome.verdict,
            "reason": outcome.reason,
        }
        for tally in tallies
        for case, outcome in tally.unjudged.items()
    ]
    cases = {tally.subject.name: {verdict: tally.verdicts[verdict] for verdict in _VERDICTS} for tally in tallies}
    about = {"format": 1, "harness": harness, "seed": seed}
    return json_text(about | {"findings": findings, "cases": cases, "not_judged": unjudged})


def as_text(tallies: Sequence[Tally], harness: str, seed: int, paint: Painter) -> Iterator[str]:
    yield ""
    for tally in tallies:
        for reason, items in grouped(tally.unjudged.items(), lambda item: item[1].reason).items():
            cases = listed([described(case) for case, _ in items], 1)
            yield one_line(f"{items[0][1].verdict} in {tally.subject.name}: {cases}")
            yield paint(one_line(f"  {reason}", 300), "dim")
    if any(tally.unjudged for tally in tallies):
        yield ""
    findings = [finding for tally in tallies for finding in tally.findings]
    for finding in findings:
        yield paint(one_line(str(finding.file)), "red")
        yield one_line(f"  {described(finding.case)}: {finding.outcome.symptom}")
        if finding.merged:
            yield f"  likewise: {'; '.join(map(described, finding.merged))}"
    if findings:
        yield ""
    yield "  ".join([f"{'cases':<8}", *_VERDICTS, "findings"])
    for tally in tallies:
        cells = (f"{tally.verdicts[verdict]:>{len(verdict)}}" for verdict in _VERDICTS)
        yield "  ".join([f"{tally.subject.name:<8}", *cells, f"{len(tally.findings):>8}"])
    yield ""
    yield paint(one_line(f"{counted(len(findings), 'finding')} on {harness} with seed {seed}"), "bold")
