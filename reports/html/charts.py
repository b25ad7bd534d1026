"""The figures that the page is given to chart, and where their marks go."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..summary import group_name

WIDTH, HEIGHT = 640, 340
LEFT, RIGHT, TOP, BOTTOM = 52, 616, 20, 296
MOST_LABELS = 12


@dataclass(frozen=True)
class Standing:
    """One harness with one model, on the tasks used for ranking. Cost and tokens are per task; None means unknown."""

    harness: str
    model: str | None
    rank: int | None = None
    mean: float | None = None
    cost: float | None = None
    tokens: float | None = None
    families: dict[str, float | None] = field(default_factory=dict[str, float | None])

    @property
    def name(self) -> str:
        return group_name(self.harness, self.model)


@dataclass(frozen=True)
class Listing:
    title: str
    headings: list[str]
    rows: list[list[str]]
    numbers_from: int = 1
    legend: dict[str, str] = field(default_factory=dict[str, str])
    """What some of the headings mean."""


@dataclass(frozen=True)
class Charts:
    standings: list[Standing]
    """In the order of the leaderboard's rows."""
    leaderboard: Listing
    listings: list[Listing]
    notes: list[str]


@dataclass(frozen=True)
class HeatMap:
    title: str
    columns: list[str]
    rows: dict[str, list[float | None]]


def heat_maps(standings: Sequence[Standing]) -> list[HeatMap]:
    if not (standings := [standing for standing in standings if standing.rank]):
        return []
    families = sorted({family for standing in standings for family in standing.families})
    maps = [HeatMap("Mean by family", families, {s.name: [s.families.get(f) for f in families] for s in standings})]
    means = {(standing.harness, standing.model): standing.mean for standing in standings if standing.model}
    models = list(dict.fromkeys(model for _, model in means))
    if len(models) > 1:
        rows = {harness: [means.get((harness, model)) for model in models] for harness, _ in means}
        maps.insert(0, HeatMap("Mean by model", models, rows))
    return maps


@dataclass(frozen=True)
class Point:
    rank: int
    name: str
    told: str
    x: float
    y: float
    unbeaten: bool
    """Whether no other point is as cheap and better, or cheaper and as good."""
    label: str | None = None
    """The side on which its name fits."""


@dataclass(frozen=True)
class Plot:
    measure: str
    points: list[Point]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    unknown: list[str]
    """The names of those that cannot be plotted."""


def plot(standings: Sequence[Standing]) -> Plot | None:
    """Plots score against cost, or against tokens if no cost is known."""
    measure = "cost" if any(standing.cost is not None for standing in standings) else "tokens"
    placed = [
        (standing.rank, standing.name, spent, standing.mean)
        for standing in standings
        if standing.rank
        if (spent := standing.cost if measure == "cost" else standing.tokens) is not None and standing.mean is not None
    ]
    if not placed:
        return None
    ticks = _ticks(max(spent for _, _, spent, _ in placed))

    def x_of(spent: float) -> float:
        return round(LEFT + spent / ticks[-1] * (RIGHT - LEFT), 1)

    def y_of(score: float) -> float:
        return round(BOTTOM - score * (BOTTOM - TOP), 1)

    spots = [(x_of(spent), y_of(mean)) for _, _, spent, mean in placed]
    taken = [(x - 9, x + 9, y) for x, y in spots]
    points: list[Point] = []
    for (rank, name, spent, mean), (x, y) in zip(placed, spots, strict=True):
        beaten = any(s <= spent and m >= mean and (s, m) != (spent, mean) for _, _, s, m in placed)
        label = _free_side(x, y, len(name), taken) if len(placed) <= MOST_LABELS else None
        points.append(
            Point(rank, name, f"mean {mean:.3f}, {measure} {spent:,.6g}", x, y=y, unbeaten=not beaten, label=label)
        )
    names = {point.name for point in points}
    return Plot(
        measure=measure,
        points=points,
        x_ticks=[(x_of(tick), f"{tick:,.10g}") for tick in ticks],
        y_ticks=[(y_of(step / 5), f"{step / 5:.1f}") for step in range(6)],
        unknown=[standing.name for standing in standings if standing.rank and standing.name not in names],
    )


def _ticks(highest: float) -> list[float]:
    """Round numbers from 0 to `highest` or just past it."""
    highest = highest or 1
    unit = 10.0 ** math.floor(math.log10(highest / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 6 >= highest)
    return [step * count for count in range(math.ceil(highest / step) + 1)]


def _free_side(x: float, y: float, letters: int, taken: list[tuple[float, float, float]]) -> str | None:
    """Reserves room for a name beside its point, and returns the side. With no room, the point shows only its rank."""
    width = 6.2 * letters
    for side, start in (("right", x + 13), ("left", x - 13 - width)):
        clear = not any(abs(y - other) < 14 and start < end and begin < start + width for begin, end, other in taken)
        if clear and start >= LEFT and start + width <= WIDTH:
            taken.append((start, start + width, y))
            return side
    return None
