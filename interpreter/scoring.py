"""The `score` step: judges a copy of the workspace in a fresh sandbox, which the harness has never touched."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from ..dsl.actions import SeedFile
from ..dsl.model import Module, ScoreStep
from ..sandbox import Backend, Spec
from .receipt import ModuleRecord
from .stage import Stage

PASS_MARK = 0.8


async def score(step: ScoreStep, played: Stage, backend: Backend, spec: Spec) -> tuple[float, tuple[ModuleRecord, ...]]:
    evidence = await played.snapshot()
    await played.sandbox.stop_all()
    async with backend.open(replace(spec, private_root=False)) as sandbox:
        with tempfile.TemporaryDirectory(prefix="bench-score-") as scratch:
            copy = Path(scratch, "workspace")
            await played.sandbox.export(played.sandbox.dirs["workspace"], copy)
            await sandbox.put([SeedFile(sandbox.dirs["workspace"], "copy", source=copy)])
        evidence = replace(evidence, dirs=sandbox.dirs)
        stage = Stage(
            played.harness, sandbox, played.setting, played.names, evidence, played.baseline.moved_to(sandbox)
        )
        records = await _Examination(step, stage).run()
    if not all(record.held for record in records if record.gate):
        return 0.0, records
    return round(sum(record.weight for record in records if record.held), 4), records


class _Examination:
    def __init__(self, step: ScoreStep, stage: Stage) -> None:
        self._step, self._stage = step, stage

    async def run(self) -> tuple[ModuleRecord, ...]:
        step = self._step
        # A `let` may run the harness's code, which could mend what a gate looks at: gates that can go first do.
        kept = {binding.name for binding in step.bindings}
        early = [
            gate for gate in step.gates if not any(kept & set(re.findall(r"\w+", c.that.text)) for c in gate.checks)
        ]
        records = [await self._judge(gate, gate=True) for gate in early]
        for binding in step.bindings:
            await self._reset()
            await self._stage.evaluate(lambda moment, binding=binding: moment.let(binding), step.uses)
        records += [await self._judge(gate, gate=True) for gate in step.gates if gate not in early]
        records += [await self._judge(module, gate=False) for module in step.modules]
        return tuple(records)

    async def _judge(self, module: Module, gate: bool) -> ModuleRecord:
        await self._reset()
        checks = await self._stage.evaluate(lambda moment: tuple(map(moment.check, module.checks)), self._step.uses)
        return ModuleRecord(module.name, gate, module.weight, all(c.outcome == "true" for c in checks), checks)

    async def _reset(self) -> None:
        """Undoes what the harness's code, run by an earlier check, may have done to the judge."""
        sandbox = self._stage.sandbox
        hidden = sandbox.dirs["hidden"]
        files = await self._stage.fill(self._step.hidden, self._step.uses)
        placed = [replace(file, path=f"{hidden}/{file.path}") for file in files]
        await sandbox.stop_all()
        await sandbox.put([SeedFile(hidden, "delete"), SeedFile(hidden, "dir"), *placed])
