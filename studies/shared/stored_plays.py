"""Finds one play in a stored run."""

from dataclasses import replace
from pathlib import Path

from ...common.errors import UsageError
from ...common.text import suggest
from ...gateway.protocols import APIS
from ...gateway.protocols.data import mapping
from ...records.evidence import Evidence
from ...records.receipt import Play, Result
from ...records.verdicts import severity
from ...reports.runs import Runs
from ...reports.summary import name_of


def find_play(
    run: Path, name: str | None, harness: str | None, model: str | None, variant: str | None, twin: bool = False
) -> tuple[Result, Play]:
    """`name` is an id or PACK/ID. Of several attempts or variants, the worst is taken. Raises UsageError."""
    runs = Runs.read([run])
    results = runs.results
    for what, wanted, names in (
        ("scenario", name, [(r.key.id, f"{r.key.pack}/{r.key.id}") for r in results]),
        ("harness", harness, [(r.key.harness,) for r in results]),
        ("model", model, [(r.key.model or "",) for r in results]),
    ):
        matching = [r for r, its in zip(runs.results, names, strict=True) if r in results and wanted in (None, *its)]
        if not matching:
            known = sorted({its[0] for its in names if its[0]})
            mend = suggest(wanted or "", known, "names") or "it has none"
            raise UsageError(f"the run has no result for the {what} {wanted}; {mend}")
        results = matching
    if len({(r.key.pack, r.key.id, r.key.harness, r.key.model) for r in results}) > 1:
        listed = "".join(f"\n  {name_of(r.key)}" for r in results[:10])
        raise UsageError(f"several results fit; choose one by its id, -H or --model:{listed}")
    result = max(results, key=lambda r: severity(r.verdict))
    plays = [play for play in runs.receipt(result.key).plays if variant in (None, play.label)]
    if variant and not plays:
        labels = [outcome.label for outcome in result.variants if outcome.label]
        raise UsageError(f"{result.key.id} has no variant {variant}; its variants: {', '.join(labels) or 'none'}")
    play = max(plays, key=lambda play: severity(play.verdict), default=None)
    play = play and play.twin if twin else play
    if play is None or play.fixtures is None:
        played = f"the twin of {name_of(result.key)}" if twin else name_of(result.key)
        raise UsageError(f"{played} was not played: {result.reason or 'no twin'}")
    return result, play


def stored_evidence(play: Play) -> Evidence:
    """The evidence of a play that `find_play` gave. Format 1 lists tools by name only, so they are read again."""
    evidence = play.evidence()
    assert evidence
    if any(exchange.definitions for run in play.runs for exchange in run.exchanges):
        return evidence
    for exchange in (each for run in evidence.runs for each in run.exchanges):
        request = exchange.request
        read = {
            tool.name: tool for tool in APIS[request.protocol]().decode(request.traffic, mapping(request.json)).tools
        }
        exchange.request = replace(request, tools=tuple(read.get(tool.name, tool) for tool in request.tools))
    return evidence
