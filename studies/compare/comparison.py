"""Results, compared by harness and model. Controls take no part. No I/O."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from ...interpreter.receipt import Result
from ...reports.summary import group_name, grouped, groups
from .figures import OBJECTIVES, Figures, by_task, figures
from .statistics import HeldOut, Paired, Scores, Spread, held_out, paired, spread

Group = tuple[str, str | None]


@dataclass(frozen=True)
class Entrant:
    harness: str
    model: str | None
    figures: Figures
    families: dict[str, Figures]
    repeats: Spread | None
    """Over its attempts, which are repeats or builds; None unless there are several."""

    @property
    def group(self) -> Group:
        return self.harness, self.model

    @property
    def name(self) -> str:
        return group_name(self.harness, self.model)


@dataclass(frozen=True)
class Comparison:
    seed: int
    entrants: list[Entrant]
    """The highest mean first."""
    pairs: list[tuple[Entrant, Entrant, Paired]]
    """Those that share their model or their harness."""
    spreads: list[tuple[str | None, str, Spread]]
    """Across harnesses, by model and objective."""
    held_out: dict[str, HeldOut]
    """By objective."""
    notes: list[str]


def compare(results: Sequence[Result], seed: int = 0) -> Comparison:
    members = groups(result for result in results if result.role == "case")
    entrants = sorted((_entrant(group, part) for group, part in members.items()), key=_rank)
    scored = [entrant for entrant in entrants if entrant.figures.tasks]
    tables = {
        name: {entrant.group: by_task(members[entrant.group], objective) for entrant in scored}
        for name, objective in OBJECTIVES.items()
    }
    means = tables["mean"]
    pairs = [
        (a, b, paired(means[a.group], means[b.group], seed))
        for a, b in combinations(scored, 2)
        if a.model == b.model or (a.harness == b.harness and a.model and b.model)
    ]
    spreads = [
        (model, name, found)
        for model, rivals in sorted(grouped(means, lambda group: group[1]).items(), key=lambda pair: pair[0] or "")
        for name, table in tables.items()
        if len(rivals) > 1 and (found := spread([table[group] for group in rivals]))
    ]
    choices = {name: found for name, table in tables.items() if (found := held_out(_grid(table), seed))}
    return Comparison(seed, entrants, pairs, spreads, choices, list(_notes(entrants, means)))


def _entrant(group: Group, results: Sequence[Result]) -> Entrant:
    families = {name: figures(part) for name, part in sorted(grouped(results, lambda r: r.family).items())}
    attempts = [table for part in grouped(results, lambda r: r.key.attempt).values() if (table := by_task(part))]
    return Entrant(*group, figures(results), families, spread(attempts) if len(attempts) > 1 else None)


def _rank(entrant: Entrant) -> tuple[bool, float, str]:
    return entrant.figures.mean is None, -round(entrant.figures.mean or 0, 9), entrant.name


def _grid(table: Mapping[Group, Scores]) -> dict[str | None, dict[str, Scores]]:
    """By model, the harnesses that every model has, if they give a choice. Scripts take no part beside live models."""
    models = {model for _, model in table if model} or {None}
    harnesses = {harness for harness, _ in table if all((harness, model) in table for model in models)}
    return {model: {name: table[name, model] for name in harnesses} for model in models if len(harnesses) > 1}


def _notes(entrants: Sequence[Entrant], means: Mapping[Group, Scores]) -> Iterator[str]:
    if len({frozenset(tasks) for tasks in means.values()}) > 1:
        yield "the means are not all over the same tasks; the paired differences are"
    left_out = {
        "skipped": sum(entrant.figures.skipped for entrant in entrants),
        "inconclusive": sum(entrant.figures.inconclusive for entrant in entrants),
    }
    if told := " and ".join(f"{count:,} {verdict}" for verdict, count in left_out.items() if count):
        yield f"left out of the mean, and 0 in the strict mean: {told}"
    if errors := sum(entrant.figures.error for entrant in entrants):
        yield f"left out of every figure: {errors:,} with an error"
