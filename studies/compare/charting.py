"""Converts a comparison to the records that the HTML report charts."""

from collections.abc import Container, Sequence
from dataclasses import replace

from ...records.receipt import Result
from ...reports.html.charts import Charts, Standing
from ...reports.summary import Group
from .comparison import Comparison, Entrant, compare
from .listings import listings


def charts_for(results: Sequence[Result], silent: Container[Group] = ()) -> Charts | None:
    """Charts for these results. None unless some result has a score."""
    return charts(compare(results, silent=silent)) if any(result.score is not None for result in results) else None


def charts(comparison: Comparison) -> Charts:
    leaderboard, *others = listings(comparison)
    return Charts([_standing(entrant) for entrant in comparison.entrants], leaderboard, others, comparison.notes)


def _standing(entrant: Entrant) -> Standing:
    """An entrant's figures for the charts. They cover only the shared tasks, since charts set groups side by side."""
    standing = Standing(entrant.harness, entrant.model)
    if not (entrant.place and (shared := entrant.shared)):
        return standing
    return replace(
        standing,
        rank=entrant.place.rank,
        mean=shared.mean,
        cost=shared.each(shared.cost),
        tokens=shared.each(shared.tokens),
        families={name: part.mean for name, part in entrant.shared_families.items()},
    )
