"""What an improve study's file asks for, and how much work that is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...dsl.model import Scenario, is_task
from ..shared.folder import Beginning
from ..shared.roles import Agent
from ..shared.studyfile import StudyFile, fingerprints, mistake
from .overlay import laid_paths
from .trees import Rejected, Tree, read_tree, require_sound

MODES = ("parallel", "sequential")


@dataclass(frozen=True)
class Task:
    name: str
    scenario: Scenario
    """It has at most one variant."""

    @property
    def domain(self) -> str:
        return self.scenario.family


@dataclass(frozen=True)
class ImprovePlan:
    file: StudyFile
    tasks: list[Task]
    """Larger domains first, then by name."""
    base: Tree
    k: int
    modes: tuple[str, ...]
    guard: list[Scenario]
    solver: Agent
    editor: Agent
    selector: Agent
    reflector: Agent

    @property
    def agents(self) -> tuple[Agent, ...]:
        return self.solver, self.editor, self.selector, self.reflector

    def runs(self, tasks: int) -> dict[str, int]:
        """How many runs each role makes, before any retry."""
        k, searches = self.k, tasks * len(self.modes)
        return {
            "solver": tasks * k + searches * 3 * k,
            "editor": searches * 3 * k,
            "selector": searches if k > 1 else 0,
            "reflector": searches,
        }

    @property
    def judges(self) -> list[Scenario]:
        return [*(task.scenario for task in self.tasks), *self.guard]

    def beginning(self) -> Beginning:
        tasks = fingerprints(task.scenario for task in self.tasks)
        parts = {"the base harness": self.base, "a task": tasks, "the guard": fingerprints(self.guard)}
        return self.file.beginning(self.agents, parts)


def read_plan(name: str) -> ImprovePlan:
    """Reads an improve study's file. Raises LoadError."""
    file = StudyFile.read(name, "improve")
    keys = file.node.entries
    solver = file.agent("solver", {"task": ""}, "reference")
    default, names = solver.harness.reference, {"task": "", "mode": ""}
    tasks = _tasks([scenario for scenario in file.scenarios(keys["tasks"].items) if is_task(scenario)])
    if not tasks:
        raise mistake(keys["tasks"], "there is no task here", "a task is a scenario that ends in `score`")
    base: Tree = {}
    try:
        base = read_tree(file.located(keys["base"], folder=True).resolve()) if "base" in keys else {}
        require_sound(base, {})
        laid_paths(base, solver.harness)
    except Rejected as problem:
        raise mistake(keys["base"], f"this harness cannot be used: {problem}") from None
    return ImprovePlan(
        file=file,
        tasks=tasks,
        base=base,
        k=file.count("k", 2),
        modes=tuple(dict.fromkeys(mode.text for mode in keys["modes"].items)) if "modes" in keys else MODES,
        guard=file.scenarios([keys["guard"]]) if "guard" in keys else [],
        solver=solver,
        editor=file.agent("editor", {**names, "label": "", "attempt": 1}, default),
        selector=file.agent("selector", names, default),
        reflector=file.agent("reflector", names, default),
    )


def _tasks(scenarios: Sequence[Scenario]) -> list[Task]:
    """Makes a task of each scenario, or of each of its variants."""
    several = len({scenario.pack.name for scenario in scenarios}) > 1
    tasks: list[Task] = []
    for scenario in scenarios:
        name, alone = f"{scenario.pack.name}/{scenario.id}" if several else scenario.id, replace(scenario, twin=None)
        variants = [Task(f"{name}+{label}", replace(alone, each={label: own})) for label, own in alone.each.items()]
        tasks += variants or [Task(name, alone)]
    sizes = Counter(task.domain for task in tasks)
    return sorted(tasks, key=lambda task: (-sizes[task.domain], task.domain, task.name))
