"""Makes each run once. Its `done.json` is written last, so a study resumes by asking for every run again."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from ...dsl.model import Scenario
from ...interpreter.receipt import Play
from ...interpreter.records import dumps
from ...interpreter.store import read_stored, write_whole
from ...interpreter.world import in_thread
from ..agents.roles import Agent
from ..agents.spending import Spending
from ..agents.studio import Broken, Studio

T = TypeVar("T")


@dataclass(frozen=True)
class Done:
    """What a search may know of a run. Its verdict, checks and score stay in its receipt."""

    format: int = field(default=1, kw_only=True)
    role: str
    reply: str
    """The model's last text."""
    prompts: list[str]
    crashed: bool
    unplayable: str | None
    """Why the scenario was skipped or inconclusive. For the user alone."""
    spending: Spending


@dataclass(frozen=True)
class Lost:
    """`lost.json`: what was spent on runs that an error cut off, which a resumed study makes again."""

    format: int = field(default=1, kw_only=True)
    spending: dict[str, Spending]
    """By role."""


class Journal:
    def __init__(self, studio: Studio, folder: Path) -> None:
        self._studio, self._lost_path = studio, folder / "lost.json"
        self._lost = read_stored(self._lost_path, Lost).spending if self._lost_path.exists() else {}
        self.runs: list[Done] = []
        """Those asked for so far, made now or before, without any that gave the agent no prompt."""
        earlier = [read_stored(path, Done).spending for path in folder.glob("tasks/*/*/*/*/done.json")]
        studio.budget.spent += sum(part.cost or 0.0 for part in (*earlier, *self._lost.values()))

    def spending(self, role: str) -> Spending:
        return sum((run.spending for run in self.runs if run.role == role), self._lost.get(role, Spending()))

    async def run(self, agent: Agent, scenario: Scenario, folder: Path, keep: Callable[[Play, Path], None]) -> Done:
        """`keep` takes what is wanted from the workspace, which is then removed. Raises Broken."""
        record, workspace = folder / "done.json", folder / "workspace"
        if not record.exists():
            try:
                play, spending = await self._studio.play(agent, scenario, folder)
            except Broken as problem:
                self._lost[agent.role] = self._lost.get(agent.role, Spending()) + problem.spending
                write_whole(self._lost_path, dumps(Lost(self._lost), indent=1))
                raise
            workspace.mkdir(exist_ok=True)
            await in_thread(lambda: keep(play, workspace))
            shutil.rmtree(workspace, ignore_errors=True)
            write_whole(record, dumps(_done(agent, play, spending), indent=1))
        done = read_stored(record, Done)
        self.runs += [done] if done.prompts else []
        return done


async def to_their_ends(work: Iterable[Awaitable[T]]) -> list[T]:
    """Runs all at once. A failure is raised only once the rest have ended, so that no paid run goes unrecorded."""
    tasks = [asyncio.ensure_future(one) for one in work]
    await asyncio.gather(*tasks, return_exceptions=True)
    return [task.result() for task in tasks]


def _done(agent: Agent, play: Play, spending: Spending) -> Done:
    replies = [e.reply.say for run in play.runs for e in run.exchanges if e.kind == "main" and e.reply and e.reply.say]
    said = [(run.at, run.stimulus.prompt or "") for run in play.runs if run.stimulus]
    said += [(step.sent.at, step.sent.text) for step in play.steps if step.sent and step.sent.text]
    # A session that is still open at the end has no exit code, and has not crashed.
    crashed = not play.runs or play.hurried or any(run.facts.exit not in (0, None) for run in play.runs)
    unplayable = play.reason if play.verdict in ("skipped", "inconclusive") else None
    return Done(agent.role, "".join(replies[-1:]), [text for _, text in sorted(said)], crashed, unplayable, spending)
