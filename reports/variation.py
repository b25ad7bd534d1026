"""Where verdicts differ: between attempts of one cell, and between versions of one harness."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..records.receipt import Result
from ..records.verdicts import WORST_FIRST, Verdict
from .runs import Runs
from .summary import COLUMNS, group_name, grouped


@dataclass(frozen=True)
class Cell:
    """Every attempt of one scenario on one harness and model."""

    pack: str
    id: str
    harness: str
    model: str | None
    verdicts: tuple[Verdict, ...]

    @property
    def scenario(self) -> str:
        return f"{self.pack}/{self.id}"

    @property
    def name(self) -> str:
        return f"{self.scenario} on {group_name(self.harness, self.model)}"

    @property
    def worst(self) -> Verdict:
        return min(self.verdicts, key=WORST_FIRST.index)

    @property
    def flaky(self) -> bool:
        """Whether the attempts' verdicts differ. Errors do not count, since they are not the harness's doing."""
        return len(set(self.verdicts) - {"error"}) > 1

    @property
    def told(self) -> str:
        """The verdicts in words, such as `pass`, or `3 pass, 2 fail`."""
        counts = Counter(self.verdicts)
        return self.worst if len(counts) == 1 else ", ".join(f"{counts[v]} {v}" for v in COLUMNS if counts[v])


@dataclass(frozen=True)
class Upgrade:
    old: str
    new: str
    changes: tuple[tuple[Cell, Cell], ...]
    compared: int

    @property
    def title(self) -> str:
        return f"from {self.old} to {self.new}: {len(self.changes)} of {self.compared} verdicts changed"


def cells(results: Iterable[Result]) -> list[Cell]:
    attempts = grouped(results, lambda r: (r.key.pack, r.key.id, r.key.harness, r.key.model))
    return [Cell(*place, tuple(result.verdict for result in members)) for place, members in attempts.items()]


def flaky(results: Iterable[Result]) -> list[Cell]:
    return [cell for cell in cells(results) if cell.flaky]


def upgrades(runs: Runs) -> list[Upgrade]:
    """Compares each version of a harness with the one named before it."""
    versions = grouped(runs.harnesses, runs.harness_name).values()
    by_label = grouped(cells(runs.results), lambda cell: cell.harness)
    pairs = (pair for labels in versions for pair in pairwise(labels))
    return [_upgrade(old, new, by_label.get(old, ()), by_label.get(new, ())) for old, new in pairs]


def _upgrade(old: str, new: str, before: Sequence[Cell], after: Sequence[Cell]) -> Upgrade:
    earlier = {(cell.scenario, cell.model): cell for cell in before}
    shared = [(earlier[place], cell) for cell in after if (place := (cell.scenario, cell.model)) in earlier]
    return Upgrade(old, new, tuple((a, b) for a, b in shared if set(a.verdicts) != set(b.verdicts)), len(shared))
