"""Plays a pack of scenarios with a tree laid in, to find what an edit has broken."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from ...interpreter.errors import UsageError
from ...interpreter.runner import Runner
from ..agents import Broken, Venue
from .laying import laid
from .plan import Plan, digest
from .trees import Tree


@dataclass
class Guard:
    plan: Plan
    venue: Venue
    folder: Path
    _passed: dict[str, set[str]] = field(default_factory=dict[str, set[str]])

    async def require_useful(self) -> None:
        if self.plan.guard and not await self._passes(self.plan.base):
            run = self.folder / digest(self.plan.base)[:12]
            raise UsageError(f"the base harness passes nothing in the guard, so it guards nothing; see {run}")

    async def broken_by(self, tree: Tree) -> list[str]:
        """What passes with the base, and is anything less than a pass with this tree. Raises Broken."""
        return sorted(await self._passes(self.plan.base) - await self._passes(tree)) if self.plan.guard else []

    async def _passes(self, tree: Tree) -> set[str]:
        name, harness = digest(tree)[:12], self.plan.solver.harness
        # A run has slots of its own, so it takes all of the study's.
        async with self.venue.slots.take(alone=True):
            if name not in self._passed:
                options = replace(self.venue.options, prices=None, max_cost=None, resume=True)
                options = replace(options, harnesses=(harness.reference,), out=self.folder / name)
                results = await Runner([laid(scenario, tree, harness) for scenario in self.plan.guard], options).run()
                if broken := next((result for result in results if result.verdict == "error"), None):
                    raise Broken(f"the guard's {broken.key.id}: {broken.reason}")
                self._passed[name] = {result.key.id for result in results if result.verdict == "pass"}
        return self._passed[name]
