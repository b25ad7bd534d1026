"""What stored runs have spent on live models."""

from ..records.spending import Spending, charges_of_run, total
from .runs import Runs


def spending_of(runs: Runs) -> Spending:
    """The total spent. It includes jobs that were cut off or run again, so it can exceed the results' costs."""
    return total(charge for run in runs.stored for charge in charges_of_run(run.folder.path, run.results))
