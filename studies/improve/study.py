"""Takes the tasks of each domain in order, and the domains side by side; then grades."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...interpreter.errors import UsageError
from ...interpreter.options import Options
from ...interpreter.records import dumps
from ...interpreter.scheduling import together
from ...interpreter.store import RunFolder, file_name, read_stored, write_whole
from ...reports.summary import grouped
from ..agents import Broken, Spending, Venue, renew
from ..folders import STUDIES, study_folder
from .briefings import Briefing
from .grading import Report, Row, Status, gain, graded
from .guard import Guard
from .journal import Journal
from .library import add_lesson, read_lessons
from .plan import Plan, Task
from .rollouts import Attempts, Rollout
from .search import Search


@dataclass(frozen=True)
class Beginning:
    """`study.json`, written first."""

    format: int = field(default=1, kw_only=True)
    digests: dict[str, str]


async def check(plan: Plan, options: Options, notice: Callable[[str], None]) -> Venue:
    """Raises Broken, SandboxError or UsageError unless the study can begin."""
    venue = await Venue.open(plan.agents, options, notice)
    await _require_unseen(plan, venue)
    return venue


async def _require_unseen(plan: Plan, venue: Venue, *more: Path) -> None:
    for agent in {agent.harness.reference: agent for agent in plan.agents}.values():
        await venue.require_unseen(agent, [*(task.scenario for task in plan.tasks), *plan.guard], *more)


async def run_study(plan: Plan, tasks: Sequence[Task], options: Options, notice: Callable[[str], None]) -> Report:
    """Raises as `check` does, and StoreError."""
    venue = await Venue.open(plan.agents, options, notice)
    folder = _folder(plan, options)
    await _require_unseen(plan, venue, folder.path)
    with folder.claimed():
        write_whole(folder.path / "study.json", dumps(Beginning(plan.digests()), indent=1))
        notice(f"working in {folder.path}")
        study = _Study(
            plan, folder.path, Journal(venue, folder.path), Guard(plan, venue, folder.path / "guard"), notice
        )
        await study.guard.require_useful()
        await together(map(study.run_domain, grouped(tasks, lambda task: task.domain).values()))
        report = study.report(tasks)
        write_whole(folder.path / "report.json", dumps(report, indent=1))
    return report


def _folder(plan: Plan, options: Options) -> RunFolder:
    out = options.out
    if options.resume and out is None:
        begun = sorted(STUDIES.glob("improve-*/study.json"), key=lambda path: path.stat().st_mtime_ns)
        if not begun:
            raise UsageError(f"there is no study to resume under {STUDIES}; name its folder with --out")
        out = begun[-1].parent
    if not (options.resume and out and (out / "study.json").exists()):
        return study_folder(out, "improve")
    then = read_stored(out / "study.json", Beginning).digests
    if changed := [name for name, digest in plan.digests().items() if then.get(name) != digest]:
        raise UsageError(f"cannot resume {out}: {'; '.join(f'{name} has changed' for name in changed)}")
    return RunFolder(out)


@dataclass
class _Study:
    plan: Plan
    folder: Path
    journal: Journal
    guard: Guard
    notice: Callable[[str], None]
    _searches: dict[str, list[Search]] = field(default_factory=dict[str, list[Search]])
    _stopped: dict[str, tuple[Status, str]] = field(default_factory=dict[str, tuple[Status, str]])

    async def run_domain(self, tasks: Sequence[Task]) -> None:
        """An error ends the domain, since later tasks would go without a lesson that resuming may yet give them."""
        for place, task in enumerate(tasks):
            self.notice(f"{task.domain}: {task.name}")
            try:
                await self._run_task(task, [earlier.name for earlier in tasks[:place]])
            except Broken as problem:
                self._stopped |= {later.name: ("error", f"it waits for {task.name}") for later in tasks[place + 1 :]}
                self._stopped[task.name] = "error", str(problem)
                return

    async def _run_task(self, task: Task, earlier: Sequence[str]) -> None:
        plan = self.plan
        attempts = Attempts(task, plan.solver, self.journal, self.folder / "tasks" / file_name(task.name))
        seeded = await attempts.seed()
        places = [attempts.folder / "base" / f"base{n}" for n in range(1, plan.k + 1) if not seeded.unplayable]
        base = await together(attempts.roll_out(plan.base, place, graded=True) for place in places)
        if reason := seeded.unplayable or next(filter(None, (run.done.unplayable for run in base)), None):
            self._stopped[task.name] = "skipped", reason
        elif all(run.done.crashed for run in base):
            self._stopped[task.name] = "base-failed", f"every base run crashed; see {base[0].trajectory}"
        else:
            self._searches[task.name] = await together(
                self._search(mode, attempts, base, earlier) for mode in plan.modes
            )

    async def _search(self, mode: str, attempts: Attempts, base: Sequence[Rollout], earlier: Sequence[str]) -> Search:
        domain = attempts.task.domain
        library = self.folder / "library" / mode / f"{file_name(domain)}.json"
        lessons = [lesson for lesson in read_lessons(library) if lesson.task in earlier]
        search = Search(self.plan, mode, attempts, Briefing(attempts.source, base, lessons), self.guard)
        await search.run()
        if search.chosen:
            renew(search.folder / "chosen")
            for name, text in search.chosen.tree.items():
                path = search.folder / "chosen" / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
        if search.lesson:
            add_lesson(library, domain, mode, search.lesson)
        return search

    def report(self, tasks: Sequence[Task]) -> Report:
        rows: list[Row] = []
        for task in tasks:
            if stopped := self._stopped.get(task.name):
                rows += [Row(task.domain, task.name, mode, *stopped) for mode in self.plan.modes]
            else:
                rows += map(graded, self._searches[task.name])
        roles = {a.role: [run.spending for run in self.journal.runs if run.role == a.role] for a in self.plan.agents}
        spending = {role: Spending.total(parts) for role, parts in roles.items()}
        return Report(
            str(self.folder),
            rows,
            {mode: gain([row for row in rows if row.mode == mode]) for mode in self.plan.modes},
            {role: len(parts) for role, parts in roles.items()},
            spending | {"total": Spending.total(list(spending.values()))},
        )
