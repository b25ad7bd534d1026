"""Runs each domain's tasks in order, and the domains concurrently. Then grades the results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...common.concurrency import together
from ...interpreter.run.options import Options
from ...records.run_folder import file_name, write_whole
from ...records.serialize import dumps
from ...records.spending import Budget, total
from ...reports.summary import grouped
from ..shared.runner import AgentRunner, StudyError
from .grading import GradedTask, Grades, Status, gain, graded
from .guard import Guard
from .inputs import AgentInputs
from .journal import Journal, recorded_charges, to_their_ends
from .library import add_lesson, read_lessons
from .plan import ImprovePlan, Task
from .rollouts import Attempts, Rollout
from .search import Search
from .trees import write_tree


async def check(plan: ImprovePlan, options: Options, notice: Callable[[str], None]) -> None:
    """Raises StudyError, SandboxError or UsageError unless the study can begin."""
    runner = await AgentRunner.open(plan.agents, plan.judges, options, notice)
    await runner.check_models()


async def run_study(
    plan: ImprovePlan, tasks: Sequence[Task], options: Options, notice: Callable[[str], None]
) -> Grades:
    """Runs the study. Raises what `check` does, and StoreError."""
    runner, beginning = await AgentRunner.open(plan.agents, plan.judges, options, notice), plan.beginning()
    folder = beginning.folder(options)
    async with runner.working_in(folder, beginning, recorded_charges(folder)):
        study = _Study(plan, folder, Journal(runner), Guard(plan, runner, folder / "guard"), notice=notice)
        await study.guard.require_useful()
        await together(map(study.run_domain, grouped(tasks, lambda task: task.domain).values()))
        report = study.report(tasks, runner.budget)
        write_whole(folder / "report.json", dumps(report, indent=1))
    return report


@dataclass
class _Study:
    plan: ImprovePlan
    folder: Path
    journal: Journal
    guard: Guard
    notice: Callable[[str], None]
    _searches: dict[str, list[Search]] = field(default_factory=dict[str, list[Search]])
    _stopped: dict[str, tuple[Status, str]] = field(default_factory=dict[str, tuple[Status, str]])

    async def run_domain(self, tasks: Sequence[Task]) -> None:
        """Runs a domain's tasks.

        An error ends the domain, since later tasks would lack a lesson that a resume may give them.
        """
        for place, task in enumerate(tasks):
            self.notice(f"{task.domain}: {task.name}")
            try:
                await self._run_task(task, [earlier.name for earlier in tasks[:place]])
            except StudyError as problem:
                self._stopped |= {later.name: ("error", f"it waits for {task.name}") for later in tasks[place + 1 :]}
                self._stopped[task.name] = "error", str(problem)
                return

    async def _run_task(self, task: Task, earlier: Sequence[str]) -> None:
        plan = self.plan
        attempts = Attempts(task, plan.solver, self.journal, self.folder / "tasks" / file_name(task.name))
        seeded = await attempts.seed()
        places = [attempts.folder / "base" / f"base{n}" for n in range(1, plan.k + 1) if not seeded.unplayable]
        base = await to_their_ends(attempts.roll_out(plan.base, place, graded=True) for place in places)
        if reason := seeded.unplayable or next(filter(None, (run.done.unplayable for run in base)), None):
            self._stopped[task.name] = "skipped", reason
        elif all(run.done.crashed for run in base):
            self._stopped[task.name] = "base-failed", f"every base run crashed; see {base[0].trajectory}"
        else:
            self._searches[task.name] = await to_their_ends(
                self._search(mode, attempts, base, earlier) for mode in plan.modes
            )

    async def _search(self, mode: str, attempts: Attempts, base: Sequence[Rollout], earlier: Sequence[str]) -> Search:
        domain = attempts.task.domain
        library = self.folder / "library" / mode / f"{file_name(domain)}.json"
        lessons = [lesson for lesson in read_lessons(library) if lesson.task in earlier]
        search = Search(self.plan, mode, attempts, AgentInputs(attempts.source, base, lessons), guard=self.guard)
        await search.run()
        if search.chosen:
            write_tree(search.chosen.tree, search.folder / "chosen")
        if search.lesson:
            add_lesson(library, domain, mode, search.lesson)
        return search

    def report(self, tasks: Sequence[Task], budget: Budget) -> Grades:
        rows: list[GradedTask] = []
        for task in tasks:
            if stopped := self._stopped.get(task.name):
                rows += [GradedTask(task.domain, task.name, mode, *stopped) for mode in self.plan.modes]
            else:
                rows += map(graded, self._searches[task.name])
        roles = [agent.role for agent in self.plan.agents]
        spending = {role: budget.spent_on(role) for role in roles}
        return Grades(
            folder=str(self.folder),
            results=rows,
            gains={mode: gain([row for row in rows if row.mode == mode]) for mode in self.plan.modes},
            runs={role: sum(run.role == role for run in self.journal.runs) for role in roles},
            spending=spending | {"total": total(budget.charges)},
        )
