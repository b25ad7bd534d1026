"""Statistics across harnesses, models, repeats and builds."""

from .charting import charts, charts_for
from .comparison import Comparison, Entrant, compare

__all__ = ["Comparison", "Entrant", "charts", "charts_for", "compare"]
