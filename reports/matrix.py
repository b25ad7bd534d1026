"""Results laid out as scenarios by harnesses."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from ..records.receipt import Result
from ..records.verdicts import Tally, Verdict
from .summary import Group, cases, group_name, grouped, groups
from .variation import Cell, cells

SIGNS: dict[Verdict, str] = {"pass": "✓", "fail": "✕", "inconclusive": "?", "skipped": "\u2013", "error": "!"}


@dataclass(frozen=True)
class Column:
    harness: str
    model: str | None
    version: str
    tally: Tally

    @property
    def name(self) -> str:
        return group_name(self.harness, self.model)


@dataclass(frozen=True)
class Row:
    name: str
    """The id, with its pack if there are several."""
    sample: Result
    """Any one of its results, from which facts about the scenario are read."""
    cells: list[Cell | None]
    differs: bool
    """Whether its results differ in verdict or in score."""


@dataclass(frozen=True)
class Family:
    name: str
    tallies: list[Tally]
    rows: list[Row]


class Matrix:
    def __init__(self, results: Sequence[Result], silent: Container[Group]) -> None:
        by_column = groups(results)
        self.columns = [
            Column(*group, ", ".join(sorted({r.harness_version or "" for r in members} - {""})), cases(members, silent))
            for group, members in by_column.items()
        ]
        several_packs = len({result.key.pack for result in results}) > 1
        self.families: list[Family] = []
        scenarios = grouped(results, lambda result: (result.key.pack, result.key.id)).values()
        for family, members in sorted(grouped(scenarios, lambda scenario: scenario[0].family).items()):
            rows: list[Row] = []
            for scenario in members:
                found = {(cell.harness, cell.model): cell for cell in cells(scenario)}
                key = scenario[0].key
                name = f"{key.pack}/{key.id}" if several_packs else key.id
                rows.append(Row(name, scenario[0], [found.get(group) for group in by_column], _differ(scenario)))
            parts = groups(result for scenario in members for result in scenario)
            self.families.append(Family(family, [cases(parts.get(group, ())) for group in by_column], rows))


def _differ(results: Sequence[Result]) -> bool:
    # Round, since equal weights that are summed in another order can differ in the last bit.
    return len({(result.verdict, result.score and round(result.score, 9)) for result in results}) > 1
