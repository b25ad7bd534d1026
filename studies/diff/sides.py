"""The two sides of a diff: read from stored runs, or made by running the scenarios."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...common.errors import UsageError
from ...common.text import quoted, suggest
from ...dsl.model import Scenario
from ...interpreter.run.options import Options
from ...interpreter.run.runner import RunEvents, Runner
from ...records.receipt import Key
from ...reports.runs import Runs
from ...reports.summary import grouped

BUILT_IN = Path(__file__).with_name("scenarios")


@dataclass(frozen=True)
class Side:
    runs: Runs
    harness: str
    """Its label in the runs."""

    @classmethod
    def stored(cls, paths: Sequence[Path], harness: str | None) -> "Side":
        """Raises UsageError unless the runs hold this harness, or only one."""
        runs = Runs.read(paths)
        labels = list(runs.harnesses)
        if harness is None and len(labels) != 1:
            raise UsageError(f"{paths[0]} holds {', '.join(labels)}; choose with -H")
        if harness is not None and harness not in labels:
            raise UsageError(f"{paths[0]} has no harness {quoted(harness)}; {suggest(harness, labels, 'harnesses')}")
        return cls(runs, harness or labels[0])

    @property
    def version(self) -> str | None:
        return self.runs.harnesses[self.harness].version

    @property
    def title(self) -> str:
        return "@".join(filter(None, [self.runs.harness_name(self.harness), self.version]))

    def attempts(self) -> dict[tuple[str, str], list[Key]]:
        """The keys of each scenario's results, by pack and id. Raises UsageError if they are of several models."""
        keys = [result.key for result in self.runs.results if result.key.harness == self.harness]
        if len(models := sorted({key.model for key in keys if key.model})) > 1:
            raise UsageError(f"a side can have one model, and {self.harness} ran with {', '.join(models)}")
        return grouped(keys, lambda key: (key.pack, key.id))


class Playing:
    """Runs the scenarios on two harnesses. Each run has a folder of its own, so the two may be the same harness."""

    def __init__(self, scenarios: Sequence[Scenario], options: Options) -> None:
        """Raises UsageError for an unknown harness, and HarnessError for one that cannot start."""
        self._scenarios = scenarios
        self._options = [replace(options, harnesses=(harness,)) for harness in options.harnesses]
        runners = [Runner(scenarios, options) for options in self._options]
        for runner in runners:
            for harness in runner.harnesses.values():
                harness.prepare()
        self.jobs = sum(len(runner.jobs) for runner in runners)
        self._folders: tuple[list[Path], list[Path]] = ([], [])

    async def play(self, folder: Path, events: RunEvents) -> tuple[Side, Side]:
        """Runs both harnesses once more. The sides hold every attempt so far."""
        for name, options, folders in zip(("before", "after"), self._options, self._folders, strict=True):
            folders.append(folder / (f"{name}-again" if folders else name))
            await Runner(self._scenarios, replace(options, out=folders[-1])).run(events)
        return Side.stored(self._folders[0], None), Side.stored(self._folders[1], None)
