"""The statistical methods, on plain numbers.

No I/O. The same seed gives the same figures, whatever the input's order.
"""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from statistics import fmean, stdev

from ...common.generic import T

RESAMPLES = 2000
CONFIDENCE = 0.95
FOLDS = 5
TIE = 1e-9
"""Scores have four places, so anything closer than this differs only by floating-point error."""

Scores = Mapping[str, float]
"""A score for each task."""


def mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None


def deviation(values: Sequence[float]) -> float | None:
    """The sample standard deviation, with n - 1."""
    return stdev(values) if len(values) > 1 else None


def quantile(ordered: Sequence[float], share: float) -> float:
    """A quantile, interpolated linearly between the two nearest ranks."""
    position = share * (len(ordered) - 1)
    below, above = ordered[math.floor(position)], ordered[math.ceil(position)]
    return below + (above - below) * (position % 1)


def shared_tasks(tables: Iterable[Scores]) -> list[str]:
    names = [set(table) for table in tables]
    return sorted(names[0].intersection(*names)) if names else []


def bootstrap_interval(values: Sequence[float], seed: int) -> tuple[float, float] | None:
    """The percentile interval of the mean. One value says nothing of spread, so it has none."""
    if len(values) < 2:
        return None
    return _middle(sum(draw(values)) / len(values) for draw in _draws(len(values), seed))


def _middle(resampled: Iterable[float]) -> tuple[float, float]:
    means = sorted(resampled)
    return quantile(means, (1 - CONFIDENCE) / 2), quantile(means, (1 + CONFIDENCE) / 2)


@lru_cache(maxsize=8)
def _draws(size: int, seed: int) -> list[Callable[[Sequence[float]], tuple[float, ...]]]:
    """The bootstrap's random draws. They cost far more than the sums, so pairs with equally many tasks share them."""
    source, places = random.Random(seed), list(range(size))
    return [itemgetter(*source.choices(places, k=size)) for _ in range(RESAMPLES)]


@dataclass(frozen=True)
class Paired:
    """The first minus the second, on the tasks that both have."""

    tasks: int
    difference: float | None
    low: float | None
    high: float | None
    wins: int
    ties: int
    losses: int


def paired(first: Scores, second: Scores, seed: int) -> Paired:
    raw = (first[task] - second[task] for task in shared_tasks([first, second]))
    gaps = [gap if abs(gap) > TIE else 0.0 for gap in raw]
    low, high = bootstrap_interval(gaps, seed) or (None, None)
    wins, losses = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    difference = mean(gaps)
    if difference is not None and abs(difference) <= TIE:
        difference = 0.0  # so that a tie never reads as -0.000
    return Paired(len(gaps), difference, low, high, wins=wins, ties=len(gaps) - wins - losses, losses=losses)


@dataclass(frozen=True)
class Rank:
    rank: int
    lead: Paired | None
    """Its lead over the next one down. None for the last."""


def places(tables: Mapping[T, Scores], seed: int) -> dict[T, Rank]:
    """Ranks the tables, best first, by their mean on the tasks that all have. Empty if they share no task.

    Tied tables share a rank and keep the order given.
    """
    if not (tasks := shared_tasks(tables.values())):
        return {}
    shared = {name: {task: table[task] for task in tasks} for name, table in tables.items()}
    means = {name: fmean(table.values()) for name, table in shared.items()}
    ranks = {name: 1 + sum(other > own + TIE for other in means.values()) for name, own in means.items()}
    order = sorted(ranks, key=ranks.__getitem__)
    leads = {first: paired(shared[first], shared[second], seed) for first, second in pairwise(order)}
    return {name: Rank(ranks[name], leads.get(name)) for name in order}


@dataclass(frozen=True)
class Spread:
    """The spread of several tables' means, each taken on the tasks that all of them have."""

    count: int
    tasks: int
    mean: float
    deviation: float | None
    lowest: float
    highest: float


def spread(tables: Sequence[Scores]) -> Spread | None:
    if not (tasks := shared_tasks(tables)):
        return None
    means = [fmean(table[task] for task in tasks) for table in tables]
    return Spread(len(means), len(tasks), fmean(means), deviation(means), lowest=min(means), highest=max(means))


@dataclass(frozen=True)
class HeldOut:
    """What choosing a harness earns on tasks that played no part in the choice."""

    tasks: int
    folds: int
    one_for_all: float
    one_per_model: float
    gain: float
    low: float
    high: float
    """`low` and `high` are the ends of the gain's interval."""


def folds(tasks: Iterable[str], seed: int) -> list[set[str]]:
    # Shuffle with `random()`, the only method whose sequence Python promises to keep across versions.
    source = random.Random(seed)
    shuffled = sorted(sorted(tasks), key=lambda _: source.random())
    count = min(FOLDS, len(shuffled))
    return [set(shuffled[start::count]) for start in range(count)]


def held_out(scores: Mapping[T, Mapping[str, Scores]], seed: int) -> HeldOut | None:
    """Cross-validates the choice of a harness.

    `scores` is by model, then harness; every model has the same harnesses.
    """
    usable = {model: tasks for model, tables in scores.items() if (tasks := set(shared_tasks(tables.values())))}
    parts = folds(set[str]().union(*usable.values()), seed)
    if len(parts) < 2:
        return None

    def means(keep: Callable[[set[str]], set[str]]) -> dict[T, dict[str, float]]:
        return {
            model: {harness: fmean(table[task] for task in kept) for harness, table in scores[model].items()}
            for model, tasks in usable.items()
            if (kept := keep(tasks))
        }

    common: list[float] = []
    own: list[float] = []
    # Each task's part in the gain, and the weight that the means over folds and models give it.
    gains: defaultdict[str, float] = defaultdict(float)
    weights: defaultdict[str, float] = defaultdict(float)
    for part in parts:
        trained, tested = means(lambda tasks, part=part: tasks - part), means(part.intersection)
        overall = _best(list(trained.values()))
        choices = {model: _best([table]) for model, table in trained.items()}
        common.append(fmean(table[overall] for table in tested.values()))
        own.append(fmean(table[choices.get(model, overall)] for model, table in tested.items()))
        for model in tested:
            tables, tasks = scores[model], part & usable[model]
            for task in tasks:
                weight = 1 / len(tested) / len(tasks)
                gains[task] += weight * (tables[choices.get(model, overall)][task] - tables[overall][task])
                weights[task] += weight
    above, below = ([table[task] for task in sorted(table)] for table in (gains, weights))
    low, high = _middle(sum(draw(above)) / sum(draw(below)) for draw in _draws(len(above), seed))
    earned = {"one_for_all": fmean(common), "one_per_model": fmean(own), "gain": fmean(own) - fmean(common)}
    return HeldOut(len(above), len(parts), low=low, high=high, **earned)


def _best(tables: Sequence[Mapping[str, float]]) -> str:
    """The harness with the highest mean over the tables; a tie goes to the first name."""
    means = {harness: fmean(table[harness] for table in tables) for harness in tables[0]}
    return min(harness for harness, value in means.items() if value > max(means.values()) - TIE)
