"""Runs each variant of a scenario, then its twin, and gives the job the worst of their verdicts."""

from collections.abc import Sequence
from dataclasses import replace

from ..common.concurrency import together
from ..records.receipt import Play, PlayResult, Receipt, Result
from ..records.verdicts import behind_gate, severity
from .play.blame import blame
from .play.play import run_play
from .play.spec import JobSpec, PlaySpec, plays_of
from .preflight import preflight
from .releases import check_profile_fit


async def run_job(job: JobSpec, gates: Sequence[Result], unplayed: Result) -> Receipt:
    """Runs one job and returns its receipt.

    `gates` are the results that the job waited for. `unplayed` is its result with all that is known beforehand.
    """
    if blocking := [gate for gate in gates if gate.verdict != "pass"]:
        gate = max(blocking, key=lambda gate: severity(behind_gate(gate.verdict)))
        reason = f"it depends on {gate.key.id}, whose verdict is {gate.verdict}: {gate.reason}"
        return Receipt(replace(unplayed, verdict=behind_gate(gate.verdict), reason=reason))
    plays = await run_variants(job)
    worst = max(plays, key=lambda play: severity(play.verdict))
    scores = [play.score for play in plays if play.score is not None]
    exchanges = [exchange for play in plays for run in play.runs for exchange in run.exchanges]
    usage, cost = job.live.bill(exchanges) if job.live else (None, None)
    result = replace(
        unplayed,
        verdict=worst.verdict,
        reason=f"[{worst.label}] {worst.reason}" if worst.label and worst.reason else worst.reason,
        duration=round(sum(play.duration + (play.twin.duration if play.twin else 0) for play in plays), 3),
        score=min(scores) if len(scores) == len(plays) else None,
        usage=usage,
        cost=cost,
        variants=tuple(map(PlayResult.of, plays)),
    )
    return Receipt(result, tuple(plays))


async def run_variants(job: JobSpec) -> list[Play]:
    return await together(_run_variant(job, *pair) for pair in plays_of(job.scenario, live=job.live is not None))


async def _run_variant(job: JobSpec, variant: PlaySpec, twin: PlaySpec | None) -> Play:
    try:
        variant = preflight(job.scenario, variant, job.harness, job.backend.allows_nesting)
        twin = twin and preflight(job.scenario, twin, job.harness, job.backend.allows_nesting)
    except Exception as failure:
        stop = blame(failure, started=False)
        return Play(variant.label, stop.verdict, stop.reason, stop.span)
    play = await _run_checked(job, variant)
    if twin and play.verdict == "pass":
        play.twin = await _run_checked(job, twin)
        if play.twin.verdict != "pass":
            play.verdict = "inconclusive" if play.twin.verdict == "fail" else play.twin.verdict
            play.reason, play.span = f"its twin: {play.twin.reason}", play.twin.span
    return play


async def _run_checked(job: JobSpec, spec: PlaySpec) -> Play:
    """Runs a play, then makes sure that its verdict was not caused by a profile that does not fit this release."""
    play = await run_play(job, spec)
    await check_profile_fit(play, spec, job)
    return play
