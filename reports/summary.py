"""Counts and scores over results."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from ..interpreter.receipt import Key, Result
from ..oracles.verdicts import Tally, Verdict

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

COLUMNS: tuple[Verdict, ...] = ("pass", "fail", "inconclusive", "skipped", "error")


def grouped(items: Iterable[T], by: Callable[[T], K]) -> dict[K, list[T]]:
    groups: defaultdict[K, list[T]] = defaultdict(list)
    for item in items:
        groups[by(item)].append(item)
    return dict(groups)


def groups(results: Iterable[Result]) -> dict[tuple[str, str | None], list[Result]]:
    """By harness and model."""
    return grouped(results, lambda result: (result.key.harness, result.key.model))


def group_name(harness: str, model: str | None) -> str:
    return f"{harness} with {model}" if model else harness


def name_of(key: Key) -> str:
    attempt = f", attempt {key.attempt}" if key.attempt > 1 else ""
    return f"{key.pack}/{key.id} on {group_name(key.harness, key.model)}{attempt}"


def spelled(verdicts: Iterable[Verdict]) -> str:
    return " or ".join(sorted(verdicts))


def cases(results: Iterable[Result]) -> Tally:
    return Tally.of(result.verdict for result in results if result.role == "case")
