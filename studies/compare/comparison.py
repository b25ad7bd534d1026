"""Results, compared by harness and model. Controls take no part. No I/O."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from ...records.receipt import Result
from ...reports.style import counted, listed
from ...reports.summary import Group, group_name, grouped, groups
from .figures import OBJECTIVES, Figures, by_task, figures, task_of
from .statistics import HeldOut, Paired, Rank, Scores, Spread, held_out, paired, places, shared_tasks, spread


@dataclass(frozen=True)
class Entrant:
    harness: str
    model: str | None
    figures: Figures
    families: dict[str, Figures]
    repeats: Spread | None
    """The spread over its attempts, which are repeats or builds. None unless there are several."""
    place: Rank | None = None
    shared: Figures | None = None
    """Its figures on the tasks used for ranking. Like `place`, None if it is not ranked."""
    shared_families: dict[str, Figures] = field(default_factory=dict[str, Figures])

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
    """Sorted by rank, and then by name."""
    shared_tasks: int
    """How many tasks the ranks rest on."""
    pairs: list[tuple[Entrant, Entrant, Paired]]
    """The differences between entrants that share their model or their harness."""
    spreads: list[tuple[str | None, str, Spread]]
    """The spread across harnesses, for each model and objective."""
    held_out: dict[str, HeldOut]
    """What choosing a harness gains, for each objective."""
    notes: list[str]

    @property
    def scripted(self) -> bool:
        return not any(entrant.model for entrant in self.entrants)


def compare(results: Sequence[Result], seed: int = 0, silent: Container[Group] = ()) -> Comparison:
    """Compares the results. The `silent` groups never reached the model, and get no figures."""
    members = groups(result for result in results if result.role == "case")
    entrants = sorted((_entrant(g, part, g in silent) for g, part in members.items()), key=lambda e: e.name)
    rivals = _rivals(entrants)
    own_tasks = {entrant.group: by_task(members[entrant.group]) for entrant in rivals}
    ranked, shared = places(own_tasks, seed), set(shared_tasks(own_tasks.values()))
    entrants = [_placed(e, ranked[e.group], members[e.group], shared) if e.group in ranked else e for e in entrants]
    entrants.sort(key=lambda e: (e.place is None, e.place.rank if e.place else 0, not e.figures.tasks))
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
        for model, same in sorted(grouped(means, lambda group: group[1]).items(), key=lambda pair: pair[0] or "")
        for name, table in tables.items()
        if len(same) > 1 and (found := spread([table[group] for group in same]))
    ]
    choices = {name: found for name, table in tables.items() if (found := held_out(_grid(table), seed))}
    notes = [*_left_out(entrants), *_rank_notes(entrants, rivals, len(shared)), *_script_notes(entrants)]
    return Comparison(
        seed, entrants, shared_tasks=len(shared), pairs=pairs, spreads=spreads, held_out=choices, notes=notes
    )


def _entrant(group: Group, results: Sequence[Result], silent: bool) -> Entrant:
    attempts = [table for part in grouped(results, lambda r: r.key.attempt).values() if (table := by_task(part))]
    repeats = spread(attempts) if len(attempts) > 1 and not silent else None
    return Entrant(*group, figures(results, silent), _families(results, silent), repeats=repeats)


def _families(results: Sequence[Result], silent: bool = False) -> dict[str, Figures]:
    return {name: figures(part, silent) for name, part in sorted(grouped(results, lambda r: r.family).items())}


def _rivals(entrants: Sequence[Entrant]) -> list[Entrant]:
    """The entrants that can be ranked. Scripts are not ranked beside live models.

    If several entered and only one has a score, none is ranked.
    """
    entered = [entrant for entrant in entrants if entrant.model] or entrants
    scored = [entrant for entrant in entered if entrant.figures.tasks]
    return scored if len(scored) > 1 or len(entered) == 1 else []


def _placed(entrant: Entrant, place: Rank, results: Sequence[Result], shared: Container[str]) -> Entrant:
    kept = [result for result in results if task_of(result) in shared]
    return replace(entrant, place=place, shared=figures(kept), shared_families=_families(kept))


def _grid(table: Mapping[Group, Scores]) -> dict[str | None, dict[str, Scores]]:
    """For each model, the scores of the harnesses that every model ran on, if there are at least two.

    Scripts are left out if there are live models.
    """
    models = {model for _, model in table if model} or {None}
    harnesses = {harness for harness, _ in table if all((harness, model) in table for model in models)}
    return {model: {name: table[name, model] for name in harnesses} for model in models if len(harnesses) > 1}


def _rank_notes(entrants: Sequence[Entrant], rivals: Sequence[Entrant], shared: int) -> Iterator[str]:
    if not shared:
        yield "there are no ranks, since no task was scored by all groups"
        return
    if any(entrant.figures.tasks > shared for entrant in rivals):
        yield f"ranks rest on the {counted(shared, 'task')} that all scored; from `own mean` on, each has its own tasks"
    if absent := [entrant.name for entrant in entrants if not entrant.figures.tasks]:
        yield f"not ranked, with no task scored: {listed(absent)}"
    first = entrants[0].place
    if first and (lead := first.lead) and lead.difference and (lead.low is None or lead.low <= 0):
        yield f"the lead of {entrants[0].name} may be due to the choice of tasks"


def _script_notes(entrants: Sequence[Entrant]) -> Iterator[str]:
    scripted = [entrant.name for entrant in entrants if not entrant.model]
    if scripted and len(scripted) == len(entrants):
        yield "no model ran: the replies were scripted, so this does not show how well a harness solves tasks"
    elif scripted:
        yield f"no model ran for {listed(scripted)}, and scripted results are not ranked beside live ones"


def _left_out(entrants: Sequence[Entrant]) -> Iterator[str]:
    left_out = {
        "skipped": sum(entrant.figures.skipped for entrant in entrants),
        "inconclusive": sum(entrant.figures.inconclusive for entrant in entrants),
    }
    if told := " and ".join(f"{count:,} {verdict}" for verdict, count in left_out.items() if count):
        yield f"left out of the mean, and 0 in the strict mean: {told}"
    if errors := sum(entrant.figures.error for entrant in entrants):
        yield f"left out of every figure: {errors:,} with an error"
