"""Makes each run once. Its `done.json` is written last, so a study resumes by asking for every run again."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...common.concurrency import in_thread
from ...common.generic import T
from ...dsl.model import Scenario
from ...records.receipt import Play
from ...records.run_folder import read_stored, write_whole
from ...records.serialize import dumps
from ...records.spending import Charge, Spending
from ..shared.roles import Agent
from ..shared.runner import AgentRunner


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
    """Why the scenario was skipped or inconclusive. Only the user sees this, never an agent."""


@dataclass(frozen=True)
class _OldDone:
    """What `done.json` says of money in a study that is older than ledgers."""

    role: str
    spending: Spending = field(default_factory=Spending)


@dataclass(frozen=True)
class _OldLost:
    """Such a study's `lost.json`: what was spent on runs that an error cut off."""

    spending: dict[str, Spending]
    """By role."""


def recorded_charges(study: Path) -> Iterator[Charge]:
    """What a study that is older than ledgers has spent."""
    for path in study.glob("tasks/*/*/*/*/done.json"):
        done = read_stored(path, _OldDone)
        yield Charge(done.spending, done.role)
    for path in study.glob("lost.json"):
        yield from (Charge(spending, role) for role, spending in read_stored(path, _OldLost).spending.items())


class Journal:
    def __init__(self, runner: AgentRunner) -> None:
        self._runner = runner
        self.runs: list[Done] = []
        """The runs asked for so far, whether made now or before a resume.

        Those that gave the agent no prompt are left out.
        """

    async def run(self, agent: Agent, scenario: Scenario, folder: Path, keep: Callable[[Play, Path], None]) -> Done:
        """Plays the scenario, unless that was done before a resume. Raises StudyError.

        `keep` saves what is wanted from the workspace, which is then removed.
        """
        record, workspace = folder / "done.json", folder / "workspace"
        if not record.exists():
            play = await self._runner.play(agent, scenario, folder)
            workspace.mkdir(exist_ok=True)
            await in_thread(lambda: keep(play, workspace))
            shutil.rmtree(workspace, ignore_errors=True)
            write_whole(record, dumps(_done(agent, play), indent=1))
        done = read_stored(record, Done)
        self.runs += [done] if done.prompts else []
        return done


async def to_their_ends(work: Iterable[Awaitable[T]]) -> list[T]:
    """Runs the work concurrently.

    Raises a failure only once the rest has ended, so that no paid run goes unrecorded.
    """
    tasks = [asyncio.ensure_future(one) for one in work]
    await asyncio.gather(*tasks, return_exceptions=True)
    return [task.result() for task in tasks]


def _done(agent: Agent, play: Play) -> Done:
    replies = [e.reply.say for run in play.runs for e in run.exchanges if e.kind == "main" and e.reply and e.reply.say]
    said = [(run.at, run.stimulus.prompt or "") for run in play.runs if run.stimulus]
    said += [(step.sent.at, step.sent.text) for step in play.steps if step.sent and step.sent.text]
    # A session that is still open at the end has no exit code, and has not crashed.
    crashed = not play.runs or play.hurried or any(run.facts.exit not in (0, None) for run in play.runs)
    unplayable = play.reason if play.verdict in ("skipped", "inconclusive") else None
    return Done(agent.role, "".join(replies[-1:]), [text for _, text in sorted(said)], crashed, unplayable=unplayable)
