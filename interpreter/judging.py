"""One job's verdict: its variants, each followed by its twin, and the worst of them."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..dsl.frozen import frozen
from ..harnesses.harness import Harness
from ..oracles.verdicts import behind_gate, severity
from ..sandbox import Backend
from .live import LiveModel
from .options import Options
from .performance import Conditions, Performance, blame
from .plan import Job
from .preview import Preview, Take, takes
from .receipt import Outcome, Play, Receipt, Result
from .releases import excuse_misfit
from .scheduling import Slots, together, usable_cores
from .store import file_name, key_path


@frozen
class Judge:
    backend: Backend
    slots: Slots
    options: Options
    models: Mapping[str, LiveModel]
    keep_in: Path | None = None
    """The run folder, if sandboxes are to be kept."""

    async def receipt(self, job: Job, harness: Harness, gates: Sequence[Result]) -> Receipt:
        """`harness` has been prepared; `gates` are the results that the job waited for."""
        result = blank_result(job, harness, self.options)
        if blocking := [gate for gate in gates if gate.verdict != "pass"]:
            gate = max(blocking, key=lambda gate: severity(behind_gate(gate.verdict)))
            reason = f"it depends on {gate.key.id}, whose verdict is {gate.verdict}: {gate.reason}"
            return Receipt(replace(result, verdict=behind_gate(gate.verdict), reason=reason))
        live = self.models[job.key.model] if job.key.model else None
        conditions = Conditions(job.scenario, harness, self.backend, self.options.timeout, live)
        keep = self.keep_in and (self.keep_in, "kept" / key_path(job.key))
        plays = await Trial(conditions, self.slots, keep).plays()
        worst = max(plays, key=lambda play: severity(play.verdict))
        scores = [play.score for play in plays if play.score is not None]
        usage, cost = live.bill([e for p in plays for run in p.runs for e in run.exchanges]) if live else (None, None)
        result = replace(
            result,
            verdict=worst.verdict,
            reason=f"[{worst.label}] {worst.reason}" if worst.label and worst.reason else worst.reason,
            duration=round(sum(play.duration + (play.twin.duration if play.twin else 0) for play in plays), 3),
            score=min(scores) if len(scores) == len(plays) else None,
            usage=usage,
            cost=cost,
            variants=tuple(map(Outcome.of, plays)),
        )
        return Receipt(result, tuple(plays))


def blank_result(job: Job, harness: Harness, options: Options) -> Result:
    """All that is known of a result before it is judged."""
    scenario = job.scenario
    return Result(
        job.key,
        scenario.family,
        scenario.role,
        "error",
        harness_version=harness.version,
        span=scenario.span,
        summary=scenario.summary,
        description=scenario.description,
        source=scenario.source,
        tags=scenario.tags,
        difficulty=scenario.difficulty,
        rerun=options.rerun(scenario, harness.reference, job.key.model),
    )


class Trial:
    def __init__(self, conditions: Conditions, slots: Slots, keep: tuple[Path, Path] | None = None) -> None:
        """`keep` is the run folder, and the place in it for this job's sandboxes."""
        self._conditions, self._slots, self._keep = conditions, slots, keep

    async def plays(self) -> list[Play]:
        pairs = takes(self._conditions.scenario, live=self._conditions.live is not None)
        return await together(self._variant(*pair) for pair in pairs)

    async def _variant(self, take: Take, twin: Take | None) -> Play:
        scenario, harness, backend = self._conditions.scenario, self._conditions.harness, self._conditions.backend
        try:
            previews = [Preview(scenario, one, harness, backend.nests) for one in (take, twin) if one]
        except Exception as failure:
            stop = blame(failure, started=False)
            return Play(take.label, stop.verdict, stop.reason, stop.span)
        conditions = replace(self._conditions, private_root=any(preview.seeds_harness for preview in previews))
        play = await self._perform(conditions, previews[0].take)
        if twin and play.verdict == "pass":
            play.twin = await self._perform(conditions, previews[1].take)
            if play.twin.verdict != "pass":
                play.verdict = "inconclusive" if play.twin.verdict == "fail" else play.twin.verdict
                play.reason, play.span = f"its twin: {play.twin.reason}", play.twin.span
        return play

    async def _perform(self, conditions: Conditions, take: Take) -> Play:
        play, disturbed = await self._once(conditions, take, alone=False)
        # With more sandboxes than cores, a time limit may have been passed through no fault of the harness.
        crowded = play.hurried and self._slots.count > usable_cores()
        if (disturbed or crowded) and play.verdict != "pass" and not conditions.live:
            play, _ = await self._once(conditions, take, alone=True)
        await excuse_misfit(play, take, conditions, self._slots)
        return play

    async def _once(self, conditions: Conditions, take: Take, alone: bool) -> tuple[Play, bool]:
        """The play, and whether something other than the harness may have made it fail."""
        kept = keep = None
        if self._keep:
            kept = self._keep[1] / (file_name(take.label or "run") + ("+twin" if take.is_twin else ""))
            keep = self._keep[0] / kept
            shutil.rmtree(keep, ignore_errors=True)
        async with self._slots.queue(alone) as turn:
            performance = Performance(conditions, take, keep)
            play = await performance.run(turn)
        play.kept = kept and kept.as_posix()
        return play, performance.disturbed
