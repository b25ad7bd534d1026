"""The `score` step: judges a copy of the workspace in a fresh sandbox, which the harness has never touched.

An `sh` may run the harness's code. So a `let`, gate or module that has run one spoils its sandbox, and the next gets
a new one: each starts from what the run left, whatever their order.
"""

import asyncio
import os
import tempfile
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from ..dsl.actions import SeedFile
from ..dsl.model import Limits, Module, ScoreStep
from ..oracles.checks import Moment
from ..oracles.evidence import Evidence
from ..sandbox import Backend, SandboxError, SandboxLost, Spec
from .receipt import ModuleRecord
from .stage import Stage

T = TypeVar("T")

PASS_MARK = 0.8


async def score(step: ScoreStep, played: Stage, backend: Backend, spec: Spec) -> tuple[float, tuple[ModuleRecord, ...]]:
    """Raises SandboxLost if the harness's doing leaves nothing to judge."""
    evidence = await played.snapshot()
    await played.sandbox.stop_all()
    with tempfile.TemporaryDirectory(prefix="bench-score-") as scratch:
        copy = Path(scratch, "workspace")
        await played.sandbox.export(played.sandbox.dirs["workspace"], copy)
        await asyncio.to_thread(_require_room, copy, spec.limits)
        records = await _Examination(step, played, evidence, copy, backend, replace(spec, private_root=False)).run()
    if not all(record.held for record in records if record.gate):
        return 0.0, records
    return round(sum(record.weight for record in records if record.held), 4), records


def _require_room(copy: Path, limits: Limits) -> None:
    """A copy may be too large even if the run kept to the limits, since each hard link becomes a file."""
    paths = [os.path.join(parent, name) for parent, folders, files in os.walk(copy) for name in (*folders, *files)]
    size = sum(os.lstat(path).st_blocks * 512 for path in paths if not os.path.isdir(path))
    for name, used, limit in (("disk", size, limits.disk), ("files", len(paths), limits.files)):
        if used > limit:
            raise SandboxLost(f"its workspace is too large to judge, and scores 0: limits.{name} is {limit:,}")


class _Examination:
    def __init__(
        self, step: ScoreStep, played: Stage, evidence: Evidence, copy: Path, backend: Backend, spec: Spec
    ) -> None:
        self._step, self._played, self._evidence = step, played, evidence
        self._copy, self._backend, self._spec = copy, backend, spec
        self._open = AsyncExitStack()
        self._stage: Stage | None = None
        self._hidden: tuple[SeedFile, ...] = ()

    async def run(self) -> tuple[ModuleRecord, ...]:
        step = self._step
        async with self._open:
            for binding in step.bindings:
                await self._evaluate(await self._unspoilt(), lambda moment, binding=binding: moment.let(binding))
            gates = [await self._judge(gate, gate=True) for gate in step.gates]
            return (*gates, *[await self._judge(module, gate=False) for module in step.modules])

    async def _judge(self, module: Module, gate: bool) -> ModuleRecord:
        stage = await self._unspoilt()
        checks = [await self._evaluate(stage, lambda moment, each=each: moment.check(each)) for each in module.checks]
        held = all(check.outcome == "true" for check in checks)
        return ModuleRecord(module.name, gate, module.weight, held, tuple(checks))

    async def _evaluate(self, stage: Stage, work: Callable[[Moment], T]) -> T:
        """The checks of one module share their workspace, but no process and no change to the hidden files."""
        try:
            if stage.world.ran_commands:
                await stage.sandbox.stop_all()
                await self._hide(stage)
            return await stage.evaluate(work, self._step.uses)
        except SandboxError as problem:
            if stage.world.ran_commands:
                raise SandboxLost(f"code that a check ran left nothing to judge: {problem}") from None
            raise

    async def _unspoilt(self) -> Stage:
        if self._stage and not self._stage.world.ran_commands:
            return self._stage
        await self._open.aclose()
        played, sandbox = self._played, await self._open.enter_async_context(self._backend.open(self._spec))
        await sandbox.put([SeedFile(sandbox.dirs["workspace"], "copy", source=self._copy)])
        evidence, baseline = replace(self._evidence, dirs=sandbox.dirs), played.baseline.moved_to(sandbox)
        self._stage = Stage(played.harness, sandbox, played.setting, played.names, evidence, baseline)
        self._hidden = await self._stage.fill(self._step.hidden, self._step.uses)
        await self._hide(self._stage)
        return self._stage

    async def _hide(self, stage: Stage) -> None:
        folder = stage.sandbox.dirs["hidden"]
        placed = [replace(file, path=f"{folder}/{file.path}") for file in self._hidden]
        await stage.sandbox.put([SeedFile(folder, "delete"), SeedFile(folder, "dir"), *placed])
