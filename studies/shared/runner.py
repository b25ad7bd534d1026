"""Runs a study's agents on one sandbox back end and one budget, where they cannot see what judges them.

A failure of bench, a sandbox or an endpoint raises StudyError, so that it is never taken for poor work.
"""

import os
import tempfile
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ...common.concurrency import usable_cores
from ...common.errors import UsageError
from ...dsl.model import Scenario
from ...harnesses.errors import HarnessError
from ...interpreter.job import run_variants
from ...interpreter.model.endpoint import Endpoint
from ...interpreter.play.slots import Slots
from ...interpreter.play.spec import JobSpec
from ...interpreter.run.endpoints import open_endpoints
from ...interpreter.run.left_out import secrets_notice
from ...interpreter.run.options import Options
from ...interpreter.run.runner import Runner
from ...records.receipt import Key, Play, Receipt, Result
from ...records.receipt_file import encode
from ...records.run_folder import RunFolder, write_whole
from ...records.spending import Budget, Charge, read_ledger
from ...sandbox import Backend, Spec, choose_backend
from .folder import Beginning, renew
from .roles import Agent, ModelAddress
from .workspaces import entries

MOST_BYTES = 512 * 2**20
"""The largest workspace that is kept. Holes in sparse files count, since the host copies and reads them."""


class StudyError(HarnessError):
    """Something other than an agent's own work has failed."""


@dataclass(frozen=True)
class AgentRunner:
    agents: Sequence[Agent]
    backend: Backend
    slots: Slots
    options: Options
    notice: Callable[[str], None]
    budget: Budget
    live: Mapping[Agent, Endpoint]

    @classmethod
    async def open(
        cls, agents: Sequence[Agent], judges: Iterable[Scenario], options: Options, notice: Callable[[str], None]
    ) -> "AgentRunner":
        """Prepares the agents. Raises UsageError, SandboxError, or StudyError with a line for each unusable harness."""
        budget = Budget(options.max_cost)
        live = {a: _live(a.model, a.role, options, budget) for a in agents if isinstance(a.model, ModelAddress)}
        problems: list[str] = []
        for agent in agents:
            try:
                agent.harness.prepare()
            except HarnessError as problem:
                problems.append(f"the {agent.role}: {problem}")
        if problems:
            raise StudyError("\n".join(problems))
        backend = await choose_backend(options.sandbox, options.image)
        if backend.name == "none":
            notice("with no sandbox, nothing keeps an agent from reading the checks, or from harming this machine")
        judges = list(judges)
        for line in secrets_notice((agent.harness for agent in agents), judges, backend.name):
            notice(line)
        slots = Slots(options.concurrency or usable_cores())
        runner = cls(agents, backend, slots, options, notice=notice, budget=budget, live=live)
        await runner._require_unseen([path for one in judges for path in (Path(one.span.path), *one.fixtures)])
        return runner

    async def check_models(self) -> None:
        """Tries each live model. Raises StudyError, with a line for each that cannot be used."""
        problems = [
            f"the {agent.role}'s model cannot be used: {problem}"
            for agent, live in self.live.items()
            if (problem := await live.check(agent.harness.protocol))
        ]
        if problems:
            raise StudyError("\n".join(problems))

    @asynccontextmanager
    async def working_in(self, path: Path, beginning: Beginning, recorded: Iterable[Charge]) -> AsyncGenerator[None]:
        """Checks the models, makes the study's folder, and keeps other studies out of it.

        `recorded` is what the folder's other files say was spent. It is read only for a study stored before ledgers.
        """
        # Check a new study's models before making its folder. For a resumed one, wait until the ledger can record the
        # cost.
        resumed = (path / "study.json").exists()
        if not resumed:
            await self.check_models()
        folder = RunFolder.create(path)
        await self._require_unseen([path])
        with folder.claimed():
            charges = read_ledger(path) or list(recorded)
            for live in self.live.values():
                live.require_same_price(charges)
            beginning.write(path)
            if self.live:
                self.budget.keep_in(path, charges)
            if resumed:
                await self.check_models()
            self.notice(f"working in {path}")
            yield

    async def _require_unseen(self, paths: Sequence[Path]) -> None:
        """Refuses if an agent could read one of these paths through its root, its mounts or the system's folders."""
        if self.backend.name == "none":
            return
        for agent in {agent.harness.reference: agent for agent in reversed(self.agents)}.values():
            async with self.backend.open(Spec(agent.harness.root, False, agent.harness.mounts)) as sandbox:
                for path in dict.fromkeys(form(path) for path in paths for form in (os.path.abspath, os.path.realpath)):
                    if (await sandbox.stat(path)).kind != "missing":
                        raise UsageError(
                            f"the {agent.role} could read {path}: move it out of the folders that "
                            f"{agent.harness.label}'s sandbox shows, which are its root, its mounts and the system's"
                        )

    async def play(
        self, agent: Agent, scenario: Scenario, folder: Path, timeout: float | None = None, account: str | None = None
    ) -> Play:
        """Plays a scenario. Its requests are charged to `account`, or else to the agent's role.

        Empties `folder`, then leaves the receipt in it, and the `workspace` unless that was lost or is too big.
        """
        live = replace(self.live[agent], account=account or agent.role) if agent in self.live else None
        if live and (refusal := self.budget.refusal()):
            raise StudyError(refusal)
        renew(folder)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            keep = (Path(scratch), Path())
            job = JobSpec(scenario, agent.harness, self.backend, self.slots, timeout=timeout, live=live, keep=keep)
            (play,) = await run_variants(job)
            workspace = Path(scratch, play.kept or "", "workspace")
            if workspace.is_dir() and sum(path.lstat().st_size for _, path in entries(workspace)) <= MOST_BYTES:
                workspace.rename(folder / "workspace")
        play.kept = None
        usage, cost = live.bill([e for run in play.runs for e in run.exchanges]) if live else (None, 0.0)
        key = Key(scenario.pack.name, scenario.id, agent.harness.label, live and live.upstream.model)
        result = Result(key, scenario.family, "case", play.verdict, usage=usage, cost=cost)
        result = replace(result, reason=play.reason, duration=play.duration, score=play.score)
        write_whole(folder / "receipt.json", encode(Receipt(result, (play,))))
        if play.verdict == "error":
            raise StudyError(f"the {agent.role}: {play.reason}")
        return play

    async def judge(
        self, scenarios: Sequence[Scenario], harness: str, out: Path, root: Path | None = None
    ) -> list[Result]:
        """Makes an ordinary run with scripted models, keeping any results already in `out`. Raises StudyError."""
        options = replace(self.options, prices=None, max_cost=None, resume=True)
        # A run has its own slots, so take all of the study's to stay within the limit.
        async with self.slots.take(alone=True):
            results = await Runner(scenarios, replace(options, harnesses=(harness,), harness_root=root, out=out)).run()
        if broken := next((result for result in results if result.verdict == "error"), None):
            raise StudyError(f"{broken.key.id} could not be judged: {broken.reason}")
        return results


def require_heard(who: str, play: Play) -> None:
    """Raises if the harness never sent a request to its model, since there is then no work to judge."""
    if not any(exchange.kind == "main" for run in play.runs for exchange in run.exchanges):
        said = "".join(run.facts.output.head + run.facts.output.tail for run in play.runs).strip()[-500:]
        raise StudyError(f"{who} never asked its model: {play.reason or said or 'it exited in silence'}")


def _live(model: ModelAddress, role: str, options: Options, budget: Budget) -> Endpoint:
    try:
        found = open_endpoints(replace(options, models=(model.name,), model_url=model.url, model_key_env=model.key_env))
    except UsageError as problem:
        # Do not raise a diagnostic: it would print the line, which may hold a key.
        raise UsageError(f"{model.span}: {problem}") from None
    return replace(found[model.name], budget=budget, account=role)
