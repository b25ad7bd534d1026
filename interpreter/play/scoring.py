"""The `score` step: judges what the harness left. The hidden files go in a fresh sandbox that it never touched.

An `sh` may run code that the harness wrote. So after a `let`, gate or module has run one, the next gets a new sandbox.
That way each starts from what the harness left, whatever their order.
"""

import tempfile
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from dataclasses import replace

from ...common.generic import T
from ...common.limits import Limits
from ...common.paths import SEEDABLE
from ...common.seeds import SeedFile
from ...dsl.model import Module, ScoreStep
from ...oracles.checks import SnapshotEvaluator
from ...records.checks import explain
from ...records.evidence import Evidence
from ...records.receipt import ModuleRecord
from ...sandbox import Backend, Sandbox, SandboxError, SandboxLost, Spec
from ...sandbox.replica import Replica
from ..context.context import PlayContext
from ..context.seeded import SeededFiles
from ..context.wakeup import Stop
from .scoring_view import ScoringSandboxView


async def score(
    step: ScoreStep, played: PlayContext, backend: Backend, spec: Spec
) -> tuple[float, tuple[ModuleRecord, ...]]:
    """Returns the score and the record of each gate and module.

    Raises SandboxLost if the harness left nothing that can be judged, and Stop if a grader breaks or runs out of time.
    """
    evidence = await played.snapshot()
    await played.sandbox_view.stop()
    with tempfile.TemporaryFile(prefix="bench-score-") as store:
        replica = Replica(store)
        intact = await played.seeded_files.intact_but_fragile()
        await played.sandbox.pack(SEEDABLE, replica)
        await played.seeded_files.renew(intact)
        spec = replace(spec, private_root=False, limits=_room_for(replica, spec.limits))
        records = await _Examination(step, played, evidence, replica, open_sandbox=lambda: backend.open(spec)).run()
    if not all(record.held for record in records if record.gate):
        return 0.0, records
    return round(sum(record.weight for record in records if record.held), 4), records


def _room_for(replica: Replica, limits: Limits) -> Limits:
    """The limits of a grader's sandbox, raised so that the harness's files take none of the grader's room."""
    for name, used, limit in (("disk", replica.disk, limits.disk), ("files", replica.files, limits.files)):
        if used["workspace"] > limit:
            raise SandboxLost(f"its workspace is too large to judge, and scores 0: limits.{name} is {limit:,}")
    return replace(limits, disk=limits.disk + replica.disk.total(), files=limits.files + replica.files.total())


class _Examination:
    def __init__(
        self,
        step: ScoreStep,
        played: PlayContext,
        evidence: Evidence,
        replica: Replica,
        open_sandbox: Callable[[], AbstractAsyncContextManager[Sandbox]],
    ) -> None:
        self._step, self._played, self._evidence = step, played, evidence
        self._replica, self._open_sandbox = replica, open_sandbox
        self._open = AsyncExitStack()
        self._context: PlayContext | None = None
        self._hidden: tuple[SeedFile, ...] = ()

    async def run(self) -> tuple[ModuleRecord, ...]:
        step = self._step
        async with self._open:
            for binding in step.bindings:
                await self._evaluate(await self._unspoilt(), lambda evaluator, binding=binding: evaluator.let(binding))
            await self._require_working_grader()
            gates = [await self._judge(gate, gate=True) for gate in step.gates]
            return (*gates, *[await self._judge(module, gate=False) for module in step.modules])

    async def _require_working_grader(self) -> None:
        """Only a false check is an error. An unreadable one may be the harness's doing, and must not spare it a 0."""
        for check in self._step.require:
            result = await self._evaluate(await self._unspoilt(), lambda evaluator, each=check: evaluator.check(each))
            if result.outcome == "false":
                raise Stop("error", f"the grader could not do its work: {explain(result)}", result.span)

    async def _judge(self, module: Module, gate: bool) -> ModuleRecord:
        context = await self._unspoilt()
        checks = [
            await self._evaluate(context, lambda evaluator, each=each: evaluator.check(each)) for each in module.checks
        ]
        held = all(check.outcome == "true" for check in checks)
        return ModuleRecord(module.name, gate, module.weight, held, checks=tuple(checks), core=module.core)

    async def _evaluate(self, context: PlayContext, work: Callable[[SnapshotEvaluator], T]) -> T:
        """Evaluates one check.

        If an earlier check ran a command, its processes are stopped and the hidden files restored first. Its changes to
        the workspace stay.
        """
        try:
            if context.sandbox_view.ran_commands:
                await context.sandbox.stop_all()
                await self._hide(context)
            return await context.evaluate(work, self._step.uses)
        except SandboxError as problem:
            if context.sandbox_view.ran_commands:
                raise SandboxLost(f"code that a check ran left nothing to judge: {problem}") from None
            raise

    async def _unspoilt(self) -> PlayContext:
        if self._context and not self._context.sandbox_view.ran_commands:
            return self._context
        await self._open.aclose()
        played, sandbox = self._played, await self._open.enter_async_context(self._open_sandbox())
        evidence = replace(self._evidence, dirs=sandbox.dirs)
        self._context = PlayContext(
            played.harness,
            sandbox,
            played.launch_context,
            played.names,
            evidence=evidence,
            seeded_files=SeededFiles(sandbox),
        )
        self._context.sandbox_view = ScoringSandboxView(self._context, played, self._replica, self._step)
        self._hidden = await self._context.fill(self._step.hidden, self._step.uses)
        await self._hide(self._context)
        return self._context

    async def _hide(self, context: PlayContext) -> None:
        folder = context.sandbox.dirs["hidden"]
        placed = [replace(file, path=f"{folder}/{file.path}") for file in self._hidden]
        await context.sandbox.put([SeedFile(folder, "delete"), SeedFile(folder, "dir"), *placed])
