"""The figures of one set of results.

Only a pass or a failure has a value. Any other verdict is counted and left out, and what is unknown stays None.
Attempts of a task are averaged first, so that every task weighs the same.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from statistics import fmean

from ...records.receipt import Result
from ...records.tokens import Tokens
from ...reports.summary import grouped
from .statistics import mean

Objective = Callable[[float], float]
OBJECTIVES: dict[str, Objective] = {
    "mean": lambda value: value,
    "at_0_8": lambda value: float(value >= 0.8),
    "at_1": lambda value: float(value >= 1),
}
USAGE = ("requests", *(field.name for field in fields(Tokens)))


@dataclass(frozen=True)
class Figures:
    tasks: int
    scored: int
    """Results that have a value. Usage and cost are totals over these, and None unless all of them report it."""
    skipped: int
    inconclusive: int
    error: int
    mean: float | None
    strict_mean: float | None
    """The mean, with skipped and inconclusive results counted as 0."""
    at_0_8: float | None
    at_1: float | None
    usage: dict[str, int | None]
    tokens: int | None
    cost: float | None

    def each(self, total: float | None) -> float | None:
        """A total, divided by the number of scored results."""
        return None if total is None else total / self.scored


def value_of(result: Result) -> float | None:
    if result.verdict not in ("pass", "fail"):
        return None
    return float(result.verdict == "pass") if result.score is None else result.score


def by_task(results: Iterable[Result], objective: Objective = OBJECTIVES["mean"]) -> dict[str, float]:
    return _task_means((result, objective(value)) for result in results if (value := value_of(result)) is not None)


def task_of(result: Result) -> str:
    return f"{result.key.pack}/{result.key.id}"


def _task_means(values: Iterable[tuple[Result, float]]) -> dict[str, float]:
    tasks = grouped(values, lambda pair: task_of(pair[0]))
    return {task: fmean(value for _, value in pairs) for task, pairs in tasks.items()}


def figures(results: Sequence[Result], silent: bool = False) -> Figures:
    """Works out the figures. No result has a value if the harness is `silent`, that is, never reached the model."""
    scored = [result for result in results if value_of(result) is not None and not silent]
    verdicts = Counter(result.verdict for result in results)
    means = {name: mean(by_task(scored, objective).values()) for name, objective in OBJECTIVES.items()}
    strict = _task_means((result, value_of(result) or 0.0) for result in results if result.verdict != "error")
    costs = [result.cost for result in scored if result.cost is not None]
    return Figures(
        tasks=len(by_task(scored)),
        scored=len(scored),
        skipped=verdicts["skipped"],
        inconclusive=verdicts["inconclusive"],
        error=verdicts["error"],
        strict_mean=mean(strict.values()) if scored else None,
        usage={name: _total([_used(result, name) for result in scored]) for name in USAGE},
        tokens=_total([_tokens(result) for result in scored]),
        cost=round(math.fsum(costs), 8) if scored and len(costs) == len(scored) else None,
        **means,
    )


def _used(result: Result, name: str) -> int | None:
    usage = result.usage or {}
    if name != "requests" and usage.get("unreported"):
        return None
    return 0 if usage.get("requests") == 0 else usage.get(name)


def _tokens(result: Result) -> int | None:
    """All of a result's tokens. Cache counts may be missing, as input then includes them. Output includes reasoning."""
    plain = _total([_used(result, "input"), _used(result, "output")])
    return None if plain is None else plain + (_used(result, "cached_input") or 0) + (_used(result, "cache_write") or 0)


def _total(counts: Sequence[int | None]) -> int | None:
    return sum(count or 0 for count in counts) if counts and None not in counts else None
