"""Makes each run once. Its `done.json` is written last, so a study resumes by asking for every run again."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ...dsl.model import Scenario
from ...interpreter.receipt import Play
from ...interpreter.records import dumps
from ...interpreter.store import read_stored, write_whole
from ...interpreter.world import in_thread
from ..agents import Agent, Spending, Venue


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


class Journal:
    def __init__(self, venue: Venue, folder: Path) -> None:
        self.venue = venue
        self.runs: list[Done] = []
        """Those asked for so far, made now or before."""
        for path in folder.glob("tasks/*/*/*/*/done.json"):
            venue.budget.spent += read_stored(path, Done).spending.cost or 0.0

    async def run(self, agent: Agent, scenario: Scenario, folder: Path, keep: Callable[[Play, Path], None]) -> Done:
        """`keep` takes what is wanted from the workspace, which is then removed. Raises Broken."""
        record = folder / "done.json"
        if not record.exists():
            play, spending = await self.venue.play(agent, scenario, folder)
            workspace = folder / "workspace"
            workspace.mkdir(exist_ok=True)
            await in_thread(lambda: keep(play, workspace))
            shutil.rmtree(workspace, ignore_errors=True)
            write_whole(record, dumps(_done(agent, play, spending), indent=1))
        done = read_stored(record, Done)
        self.runs += [done] if done.prompts else []
        return done


def _done(agent: Agent, play: Play, spending: Spending) -> Done:
    replies = [e.reply.say for run in play.runs for e in run.exchanges if e.kind == "main" and e.reply and e.reply.say]
    said = [(run.at, run.stimulus.prompt or "") for run in play.runs if run.stimulus]
    said += [(step.sent.at, step.sent.text) for step in play.steps if step.sent and step.sent.text]
    # A session that is still open at the end has no exit code, and has not crashed.
    crashed = not play.runs or play.hurried or any(run.facts.exit not in (0, None) for run in play.runs)
    unplayable = play.reason if play.verdict in ("skipped", "inconclusive") else None
    return Done(agent.role, "".join(replies[-1:]), [text for _, text in sorted(said)], crashed, unplayable, spending)
