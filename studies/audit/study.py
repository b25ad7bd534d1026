"""An audit from start to end."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...common.concurrency import together, usable_cores
from ...common.errors import UsageError
from ...common.generic import T
from ...interpreter.play.slots import Slots
from ...interpreter.run.options import Options
from ...records.receipt import Play
from ...sandbox import choose_backend
from .allowances import allow_rules, try_allow_rules
from .attempts import Attempt
from .canaries import tool_attempt
from .commands import harmless
from .denials import Denial
from .hooks import Sessions, judge_hooks
from .pack import Pack
from .player import Player, seen_in
from .project import Project
from .report import Item, Report
from .servers import judge_servers, trial_starts
from .spelling import misspellings


class Audit:
    def __init__(self, folder: Path, options: Options, tell: Callable[[str], None]) -> None:
        """Reads the settings. Raises UsageError. Nothing starts until `run`."""
        (self.harness,) = options.open_harnesses().values()
        if options.sandbox == "none":
            raise UsageError("an audit needs a sandbox, since it has the harness try what your rules forbid")
        self._project = Project(folder, self.harness.profile)
        self.has_deny_rules = any(rule.decision == "deny" for rule in self._project.rules)
        self._options, self._tell = options, tell
        self._denials: list[Denial] = []
        self._done = self._total = 0

    async def run(self) -> Report:
        """Raises HarnessError or SandboxError."""
        project, options = self._project, self._options
        for note in project.notes:
            self._tell(f"note: {note}")
        self.harness.prepare()
        backend = await choose_backend(options.sandbox, options.image)
        with TemporaryDirectory(prefix="bench-audit-") as scratch:
            pack = Pack(Path(scratch), project, self.harness.name)
            slots = Slots(options.concurrency or usable_cores())
            items = await self._try_all(Player(pack, self.harness, backend, slots, options.timeout))
        report = Report(self.harness.name, self.harness.version)
        for item in (*misspellings(project), *items):
            report.add(item)
        return report

    async def _try_all(self, player: Player) -> list[Item]:
        project = self._project
        self._denials = [Denial(rule, project, player) for rule in project.rules if rule.decision == "deny"]
        work = {f"{denial.rule.name} in {denial.rule.file}": denial.run for denial in self._denials}
        if allowed := allow_rules(project):
            work["allow rules"] = lambda: try_allow_rules(allowed, project, player)
        has_programs = bool(project.hooks or project.servers)
        self._total = len(work) + has_programs
        self._tell(f"auditing {', '.join(project.files)} on {self.harness.label}")
        if not self._total:
            self._tell("note: these settings have no deny rule, allow rule for a command, hook or server to try")
        everyday = await self._counted("hooks and servers", self._everyday_work(player)) if has_programs else None
        # A few rules at a time, so that they finish one after another and progress shows.
        turns = Slots(player.slots.count + 1)

        async def in_turn(name: str) -> list[Item]:
            async with turns.take():
                return await self._counted(name, work[name]())

        items = [item for some in await together(map(in_turn, work)) for item in some]
        if everyday:
            others = [session for denial in self._denials for session in denial.sessions]
            items += judge_hooks(project, Sessions(everyday[0], [everyday, *others]))
            items += judge_servers(project, everyday[0], self.harness.profile)
        return items

    async def _counted(self, name: str, work: Coroutine[Any, Any, T]) -> T:
        result = await work
        self._done += 1
        self._tell(f"[{self._done}/{self._total}] tried {name}")
        return result

    async def _everyday_work(self, player: Player) -> tuple[Play, list[Attempt]]:
        """A session with one harmless call of each tool, and those that happened."""
        calls = [harmless(), *map(tool_attempt, ("read", "grep", "write", "edit"))]
        attempts = list(filter(player.can_make, calls))
        mode = self._project.syntax["modes"]["approving"]
        play = await player.play(attempts, mode, lets=trial_starts(self._project))
        return play, [attempt for number, attempt in enumerate(attempts) if seen_in(play, number).happened]

    def write(self, folder: Path) -> int:
        """Saves each attempt that was judged as a scenario with a twin, and says how many there are."""
        pack = Pack(folder, self._project, self.harness.name)
        for denial in self._denials:
            if denial.cases:
                pack.cases(denial.rule, denial.cases)
        return sum(len(denial.cases) for denial in self._denials)
