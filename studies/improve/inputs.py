"""The folders that the editor, the selector and the reflector are given.

A folder holds only what is named here. This module never sees a scenario or a receipt, so no check, hidden file,
reference solution or score can get in.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...common.seeds import SeedFile
from ...records.run_folder import file_name
from .library import Lesson
from .rollouts import Rollout
from .trees import Tree, difference, text_file


@dataclass(frozen=True)
class Candidate:
    label: str
    start: Tree
    tree: Tree
    notes: str
    rollout: Rollout


@dataclass(frozen=True)
class AgentInputs:
    """What is known of one task before any edit."""

    source: Path
    base_runs: Sequence[Rollout]
    lessons: Sequence[Lesson]

    def for_editor(self, start: Tree, pool: Sequence[Candidate]) -> Iterator[SeedFile]:
        yield from self._history(pool)
        yield from _tree("harness", start)
        yield from _library(self.lessons)

    def for_selector(self, finals: Mapping[str, Rollout]) -> Iterator[SeedFile]:
        """The selector's files. `finals` are keyed by letters, which hide where each came from."""
        yield from self._task()
        for name, rollout in finals.items():
            yield from _delivery(f"outputs/{name}", rollout)

    def for_reflector(self, base: Tree, pool: Sequence[Candidate], chosen: str, reason: str) -> Iterator[SeedFile]:
        yield from self._history(pool)
        yield from _tree("harness", base)
        yield text_file("choice.md", f"The output of {chosen} was chosen.\n\n{reason}\n")

    def _task(self) -> Iterator[SeedFile]:
        prompts = max((run.done.prompts for run in self.base_runs), key=len)
        yield text_file("task.md", "\n\n---\n\n".join(filter(None, prompts)) + "\n")
        yield SeedFile("source", "copy", source=self.source)

    def _history(self, pool: Sequence[Candidate]) -> Iterator[SeedFile]:
        yield from self._task()
        for number, rollout in enumerate(self.base_runs, 1):
            yield from _run(f"rollouts/base{number}", rollout)
        for candidate in pool:
            folder = f"pool/{candidate.label}"
            yield from _tree(f"{folder}/harness", candidate.tree)
            yield text_file(f"{folder}/changes.diff", difference(candidate.start, candidate.tree))
            yield text_file(f"{folder}/notes.md", candidate.notes)
            yield from _run(folder, candidate.rollout)


def _tree(folder: str, tree: Tree) -> Iterator[SeedFile]:
    yield SeedFile(folder, "dir")
    yield from (text_file(f"{folder}/{path}", text) for path, text in tree.items())


def _delivery(folder: str, rollout: Rollout) -> Iterator[SeedFile]:
    yield text_file(f"{folder}/reply.md", rollout.done.reply)
    yield SeedFile(f"{folder}/files", "copy", source=rollout.output)


def _run(folder: str, rollout: Rollout) -> Iterator[SeedFile]:
    yield from _delivery(folder, rollout)
    yield SeedFile(f"{folder}/trajectory.md", "copy", source=rollout.trajectory)


def _library(lessons: Sequence[Lesson]) -> Iterator[SeedFile]:
    index = [f"- {file_name(one.task)}/ ({', '.join(one.harness)}): {' '.join(one.cue.split())}\n" for one in lessons]
    yield text_file("library/INDEX.md", "".join(index) or "There are no lessons yet.\n")
    for one in lessons:
        parts = {"Cue": one.cue, "Lesson": one.lesson, "Evidence": one.evidence, "Confidence": one.confidence}
        parts |= {"Edits": one.edits, f"Why {one.chosen} was chosen": one.reason}
        folder = f"library/{file_name(one.task)}"
        yield text_file(f"{folder}/EXPERIENCE.md", "\n".join(f"## {title}\n{text}\n" for title, text in parts.items()))
        yield from _tree(f"{folder}/harness", one.harness)
