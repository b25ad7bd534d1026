"""Hands a comparison down to the HTML report, in that report's own records."""

from collections.abc import Sequence

from ...interpreter.receipt import Result
from ...reports.html.charts import Charts, Standing
from .comparison import Comparison, Entrant, compare
from .listings import listings


def charts_for(results: Sequence[Result]) -> Charts | None:
    """None unless some result has a score of its own."""
    return charts(compare(results)) if any(result.score is not None for result in results) else None


def charts(comparison: Comparison) -> Charts:
    leaderboard, *others = listings(comparison)
    return Charts([_standing(entrant) for entrant in comparison.entrants], leaderboard, others, comparison.notes)


def _standing(entrant: Entrant) -> Standing:
    whole = entrant.figures
    families = {name: part.mean for name, part in entrant.families.items()}
    return Standing(
        entrant.harness, entrant.model, whole.mean, whole.each(whole.cost), whole.each(whole.tokens), families
    )
