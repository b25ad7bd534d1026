"""Plays a pack of scenarios with a tree laid in, to find what an edit has broken."""

from dataclasses import dataclass, field
from pathlib import Path

from ...common.errors import UsageError
from ...records.receipt import Key
from ..shared.folder import digest
from ..shared.runner import AgentRunner
from .overlay import overlaid
from .plan import ImprovePlan
from .trees import Tree


@dataclass
class Guard:
    plan: ImprovePlan
    runner: AgentRunner
    folder: Path
    _passed: dict[Path, set[Key]] = field(default_factory=dict[Path, set[Key]])

    async def require_useful(self) -> None:
        if self.plan.guard and not await self._passes(self.plan.base):
            mend = f"`bench report {self._run_folder(self.plan.base)}` says why"
            raise UsageError(f"the base harness passes nothing in the guard, so it guards nothing; {mend}")

    async def broken_by(self, tree: Tree) -> list[str]:
        """The scenarios that pass with the base but not with this tree. Raises StudyError."""
        if not self.plan.guard:
            return []
        return sorted(key.id for key in await self._passes(self.plan.base) - await self._passes(tree))

    def _run_folder(self, tree: Tree) -> Path:
        return self.folder / digest(tree)[:12]

    async def _passes(self, tree: Tree) -> set[Key]:
        out, harness = self._run_folder(tree), self.plan.solver.harness
        if out not in self._passed:
            results = await self.runner.judge(
                [overlaid(one, tree, harness) for one in self.plan.guard], harness.reference, out
            )
            self._passed[out] = {result.key for result in results if result.verdict == "pass"}
        return self._passed[out]
