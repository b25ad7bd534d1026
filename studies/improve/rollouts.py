"""Runs of a task, and the part of each that agents may see: what the solver did, and what it delivered.

Both come from the conversation and the workspace before scoring. Hidden files exist only in the scoring sandbox.
"""

import filecmp
import json
import os
import posixpath
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from ...dsl.model import StimulusStep
from ...harnesses.roots import NOT_SOURCE
from ...records.receipt import Play
from ...records.run_folder import write_whole
from ..shared.roles import Agent
from ..shared.scenarios import REST
from ..shared.workspaces import entries, strip
from .journal import Done, Journal
from .overlay import laid_paths, overlaid
from .plan import Task
from .trees import Tree

MOST_SHOWN = 8000
"""How many characters of one call or result are shown."""


@dataclass(frozen=True)
class Rollout:
    folder: Path
    done: Done

    @property
    def output(self) -> Path:
        return self.folder / "output"

    @property
    def trajectory(self) -> Path:
        return self.folder / "trajectory.md"

    @property
    def delivered(self) -> bool:
        return bool(self.done.reply.strip()) or any(entries(self.output))


@dataclass(frozen=True)
class Attempts:
    """The solver on one task."""

    task: Task
    solver: Agent
    journal: Journal
    folder: Path

    @property
    def source(self) -> Path:
        return self.folder / "base" / "seeds" / "run" / "source"

    async def seed(self) -> Done:
        """Plays the task up to its first prompt, to have the files that the solver starts with."""
        scenario = self.task.scenario
        steps = takewhile(lambda step: not isinstance(step, StimulusStep), scenario.steps[:-1])

        def keep(_: Play, workspace: Path) -> None:
            workspace.rename(self.source)

        return await self.journal.run(self.solver, replace(scenario, steps=(*steps, REST)), self.source.parent, keep)

    async def roll_out(self, tree: Tree, place: Path, graded: bool) -> Rollout:
        """Runs the solver with this tree.

        If `graded`, the score goes in its receipt, which is opened only after all choices.
        """
        scenario, folder = self.task.scenario, place / "run"
        steps = self.solver.cast(scenario.steps if graded else (*scenario.steps[:-1], REST), {"task": self.task.name})
        own = laid_paths(tree, self.solver.harness)

        def keep(play: Play, workspace: Path) -> None:
            deleted = self._keep_changes(play, workspace, own)
            workspace.rename(folder / "output")
            story = "\n\n".join([*_story(play), *(f"It deleted {name}." for name in deleted[:100])])
            write_whole(folder / "trajectory.md", story.encode(errors="replace").decode())

        playable = overlaid(replace(scenario, steps=steps), tree, self.solver.harness)
        return Rollout(folder, await self.journal.run(self.solver, playable, folder, keep))

    def _keep_changes(self, play: Play, workspace: Path, own: Collection[str]) -> list[str]:
        """Keeps only what the solver changed, and returns the files that it deleted.

        Nothing is left that tells which harness made the output, not even a modification time.
        """
        sources = {name: path for name, path in entries(self.source) if not path.is_symlink()}
        deleted = sorted(sources.keys() - dict(entries(workspace)).keys())
        strip(workspace, NOT_SOURCE)
        seeded = {*own, *(file.path for file in play.files if file.state == "unchanged")}
        for name, path in list(entries(workspace)):
            same = name in sources and filecmp.cmp(sources[name], path, shallow=False)
            if same or posixpath.normpath(name) in seeded or self.solver.harness.owns(name):
                path.unlink()
            else:
                os.utime(path, (0, 0))
        for parent, _, _ in os.walk(workspace, topdown=False):
            if Path(parent) != workspace and not os.listdir(parent):
                os.rmdir(parent)
        return [name for name in deleted if not name.startswith(".git/")]


def _story(play: Play) -> Iterator[str]:
    for run in play.runs:
        results = {record.call.id: record.result for record in run.facts.calls}
        prompts: dict[str | None, str] = {}
        for exchange in (exchange for exchange in run.exchanges if exchange.kind == "main"):
            by = f" ({exchange.subagent})" if exchange.subagent else ""
            if exchange.prompt and exchange.prompt != prompts.get(exchange.agent):
                prompts[exchange.agent] = exchange.prompt
                yield f"## {'Task' if by else 'User'}{by}\n{_shortened(exchange.prompt)}"
            if exchange.reply and exchange.reply.say:
                yield f"## Agent{by}\n{_shortened(exchange.reply.say)}"
            for call in exchange.reply.calls if exchange.reply else ():
                yield f"## Call of {call.name}{by}\n{_shortened(json.dumps(call.arguments, ensure_ascii=False))}"
                yield f"## Result\n{_shortened(result.text) if (result := results.get(call.id)) else '(none)'}"
        if run.facts.exit:
            errors = _shortened(run.facts.stderr.head + run.facts.stderr.tail)
            yield f"The harness exited with {run.facts.exit}.\n{errors}"
    if play.hurried:
        yield "It ran out of time."


def _shortened(text: str) -> str:
    return text if len(text) <= MOST_SHOWN else f"{text[: MOST_SHOWN // 2]}\n[...]\n{text[-MOST_SHOWN // 2 :]}"
