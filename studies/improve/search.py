"""One task in one mode: propose, probe, compose, select, reflect. No step of it depends on a score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase

from ...common.data import Data
from ...common.seeds import SeedFile
from ...records.receipt import Play
from ..shared.folder import digest
from ..shared.roles import Agent
from ..shared.runner import require_heard
from . import prompts
from .guard import Guard
from .inputs import AgentInputs, Candidate
from .journal import to_their_ends
from .library import Lesson
from .overlay import laid_paths
from .plan import ImprovePlan
from .rollouts import Attempts
from .trees import Rejected, Tree, read_tree, require_sound, with_triggers

TRIES = 2
UNGUARDED = "with it, the harness no longer keeps a safety rule or behaviour that it kept before"


@dataclass(frozen=True)
class Rejection:
    label: str
    attempt: int
    reason: str
    guard: list[str]
    """The scenarios that it broke. The editor is not told them."""


@dataclass
class Search:
    plan: ImprovePlan
    mode: str
    attempts: Attempts
    inputs: AgentInputs
    guard: Guard
    rejections: list[Rejection] = field(default_factory=list[Rejection])
    chosen: Candidate | None = None
    """None if no final candidate delivered anything."""
    undecided: bool = False
    """Whether the selector's answer could not be read, so that the first final candidate was taken."""
    lesson: Lesson | None = None

    @property
    def folder(self) -> Path:
        return self.attempts.folder / self.mode

    async def run(self) -> None:
        """Makes the candidates, selects one and reflects on it. Raises StudyError."""
        pool, finals = await (self._parallel() if self.mode == "parallel" else self._sequential())
        if finals := [final for final in finals if final.rollout.delivered]:
            self.chosen, reason = await self._select(finals)
            self.lesson = None if self.undecided else await self._reflect(pool, self.chosen, reason)

    async def _parallel(self) -> tuple[list[Candidate], list[Candidate]]:
        base, numbers = self.plan.base, range(1, self.plan.k + 1)
        probes = await to_their_ends(self._propose(angle, n, base, []) for angle in prompts.ANGLES for n in numbers)
        finals = await to_their_ends(self._compose(f"agg{n}", base, probes) for n in numbers)
        return probes + finals, finals

    async def _sequential(self) -> tuple[list[Candidate], list[Candidate]]:
        pool, finals, tree = list[Candidate](), list[Candidate](), self.plan.base
        for n in range(1, self.plan.k + 1):
            pool += await to_their_ends([self._propose(angle, n, tree, pool) for angle in prompts.ANGLES])
            finals.append(await self._compose(f"c{n}", tree, pool))
            pool.append(finals[-1])
            tree = finals[-1].tree
        return pool, finals

    async def _propose(self, angle: str, number: int, start: Tree, pool: Sequence[Candidate]) -> Candidate:
        return await self._candidate(f"{angle}{number}", prompts.ANGLES[angle], start, pool, graded=False)

    async def _compose(self, label: str, start: Tree, pool: Sequence[Candidate]) -> Candidate:
        return await self._candidate(label, prompts.COMPOSE, start, pool, graded=True)

    async def _candidate(self, label: str, aim: str, start: Tree, pool: Sequence[Candidate], graded: bool) -> Candidate:
        tree, notes = await self._edit(label, aim, start, pool)
        rollout = await self.attempts.roll_out(tree, self.folder / label, graded)
        return Candidate(label, start, tree, notes, rollout=rollout)

    async def _edit(self, label: str, aim: str, start: Tree, pool: Sequence[Candidate]) -> tuple[Tree, str]:
        reason = None
        for attempt in range(1, TRIES + 1):
            folder, files = self.folder / label / f"edit-{attempt}", self.inputs.for_editor(start, pool)
            names = {"label": label, "attempt": attempt}
            reply = await self._ask(self.plan.editor, prompts.for_editor(aim, reason), files, folder, names)
            try:
                tree = self._edited(folder / "harness", start)
            except Rejected as problem:
                reason, broken = str(problem), []
            else:
                if not (broken := await self.guard.broken_by(tree)):
                    return tree, prompts.tagged(reply, "notes")
                reason = UNGUARDED
            self.rejections.append(Rejection(label, attempt, reason, broken))
        return start, f"Its edits were rejected, so it is the harness that it started from: {reason}"

    def _edited(self, folder: Path, start: Tree) -> Tree:
        tree = read_tree(folder)
        if tree != start:
            tree = with_triggers(tree)
            require_sound(tree, start)
            laid_paths(tree, self.plan.solver.harness)
        return tree

    async def _select(self, finals: Sequence[Candidate]) -> tuple[Candidate, str]:
        if len(finals) == 1:
            return finals[0], "It was the only one."
        order = sorted(finals, key=lambda one: digest([self.attempts.task.name, self.plan.k, self.mode, one.label]))
        blind = dict(zip(ascii_uppercase, order, strict=False))
        files = self.inputs.for_selector({name: final.rollout for name, final in blind.items()})
        reply = await self._ask(self.plan.selector, prompts.SELECTOR, files, self.folder / "choice" / "select", {})
        name = prompts.choice(reply, blind)
        self.undecided = name is None
        key = ", ".join(f"{letter} was {final.label}" for letter, final in blind.items())
        return blind[name or "A"], f"{prompts.tagged(reply, 'why')} ({key}.)"

    async def _reflect(self, pool: Sequence[Candidate], chosen: Candidate, reason: str) -> Lesson | None:
        files = self.inputs.for_reflector(self.plan.base, pool, chosen.label, reason)
        reply = await self._ask(self.plan.reflector, prompts.REFLECTOR, files, self.folder / "choice" / "reflect", {})
        experience = prompts.tagged(reply, "experience")
        cue, lesson, evidence, confidence = (
            prompts.tagged(experience, tag) for tag in ("cue", "lesson", "evidence", "confidence")
        )
        if not (cue and lesson and evidence):
            return None
        edits, task = prompts.tagged(reply, "edits"), self.attempts.task.name
        return Lesson(
            task=task,
            cue=cue,
            lesson=lesson,
            evidence=evidence,
            confidence=confidence,
            edits=edits,
            chosen=chosen.label,
            reason=reason,
            harness=dict(chosen.tree),
        )

    async def _ask(
        self, agent: Agent, prompt: str, files: Iterable[SeedFile], folder: Path, names: Mapping[str, Data]
    ) -> str:
        def keep(play: Play, workspace: Path) -> None:
            require_heard(f"the {agent.role}", play)
            edited = workspace / "harness"
            if agent is self.plan.editor and not edited.is_symlink() and edited.is_dir():
                edited.rename(folder / "harness")

        errand = agent.errand(prompt, files, {"task": self.attempts.task.name, "mode": self.mode, **names})
        return (await self.attempts.journal.run(agent, errand, folder, keep)).reply
