"""A comparison as tables of text, which the terminal and the HTML report both show. Unknown figures read as `-`."""

from ...reports.html.charts import Listing
from ...reports.style import counted, percent
from .comparison import Comparison, Entrant
from .figures import Figures
from .statistics import CONFIDENCE, HeldOut, Paired

OBJECTIVE_NAMES = {"mean": "mean", "at_0_8": "at 0.8", "at_1": "at 1"}
_INTERVAL = f"{CONFIDENCE:.0%} interval"
_SCORES = ["own mean", "strict mean", "at 0.8", "at 1", "tasks", "skipped", "inconclusive", "error"]
_FIGURES = [*_SCORES, "requests/task", "tokens/task", "cost/task"]
_LEGEND = {
    "shared mean": "the mean score on the tasks that all ranked rows scored",
    "lead": "how far that is above the next row's",
    "own mean": "the mean score on all tasks that this row scored",
    "strict mean": "the own mean with skipped and inconclusive tasks as 0; a strict score counts passes instead",
    "at 0.8, at 1": "the share of tasks that scored at least 0.8, and the share that scored 1",
}


def listings(comparison: Comparison) -> list[Listing]:
    """The leaderboard, then each other table that has rows."""
    entrants = comparison.entrants
    shared = f"ranked on {counted(comparison.shared_tasks, 'shared task')}" if comparison.shared_tasks else "no ranks"
    leaderboard = Listing(
        f"leaderboard, {shared}",
        ["rank", "harness", "shared mean", "lead", _INTERVAL, *_FIGURES],
        [[*_standing(entrant), *_figures(entrant.figures)] for entrant in entrants],
        numbers_from=2,
        legend=_LEGEND,
    )
    families = sorted({name for entrant in entrants for name in entrant.families})
    others = [
        Listing(
            "by family",
            ["family", "harness", *_FIGURES],
            [
                [name, entrant.name, *_figures(entrant.families[name])]
                for name in families
                for entrant in entrants
                if len(families) > 1 and name in entrant.families
            ],
            numbers_from=2,
        ),
        Listing(
            "over repeats or builds",
            ["harness", "n", "shared tasks", "mean", "SD", "lowest", "highest"],
            [
                [entrant.name, str(over.count), str(over.tasks)]
                + [number(figure) for figure in (over.mean, over.deviation, over.lowest, over.highest)]
                for entrant in entrants
                if (over := entrant.repeats)
            ],
        ),
        Listing(
            "paired differences",
            ["this", "minus this", "shared tasks", "difference", _INTERVAL, "wins", "ties", "losses"],
            [[first.name, second.name, *_paired(found)] for first, second, found in comparison.pairs],
            numbers_from=2,
        ),
        Listing(
            "spread across harnesses",
            ["model", "of", "harnesses", "shared tasks", "lowest", "highest", "range", "SD"],
            [
                [model or "(scripted)", OBJECTIVE_NAMES[objective], str(over.count), str(over.tasks)]
                + [number(f) for f in (over.lowest, over.highest, over.highest - over.lowest, over.deviation)]
                for model, objective, over in comparison.spreads
            ],
            numbers_from=2,
        ),
        Listing(
            "choosing a harness, scored on held-out tasks",
            ["for", "tasks", "folds", "one for all models", "one per model", "gain", _INTERVAL],
            [
                [OBJECTIVE_NAMES[objective], str(held.tasks), str(held.folds), *_earned(held)]
                for objective, held in comparison.held_out.items()
            ],
        ),
    ]
    return [leaderboard, *(listing for listing in others if listing.rows)]


def _standing(entrant: Entrant) -> list[str]:
    if not (entrant.place and entrant.shared):
        return ["-", entrant.name, "-", "-", "-"]
    lead = entrant.place.lead
    ahead = [number(lead.difference, "+.3f"), interval(lead.low, lead.high)] if lead else ["-", "-"]
    return [str(entrant.place.rank), entrant.name, number(entrant.shared.mean), *ahead]


def interval(low: float | None, high: float | None) -> str:
    return "-" if low is None else f"{low:+.3f} to {high:+.3f}"


def _figures(found: Figures) -> list[str]:
    counts = (found.tasks, found.skipped, found.inconclusive, found.error)
    return [
        number(found.mean),
        number(found.strict_mean),
        percent(found.at_0_8),
        percent(found.at_1),
        *map(str, counts),
        number(found.each(found.usage["requests"]), ",.1f"),
        number(found.each(found.tokens), ",.0f"),
        _cost(found.each(found.cost)),
    ]


def _paired(found: Paired) -> list[str]:
    return [
        str(found.tasks),
        number(found.difference, "+.3f"),
        interval(found.low, found.high),
        *map(str, (found.wins, found.ties, found.losses)),
    ]


def _earned(held: HeldOut) -> list[str]:
    return [
        number(held.one_for_all),
        number(held.one_per_model),
        number(held.gain, "+.3f"),
        interval(held.low, held.high),
    ]


def _cost(value: float | None) -> str:
    """Formats a cost, so that a small one never shows as 0."""
    return number(value, ".1e" if value and value < 0.0001 else ",.4f")


def number(value: float | None, form: str = ".3f") -> str:
    return "-" if value is None else format(value, form)
