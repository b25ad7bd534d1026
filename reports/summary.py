"""Counts and scores over results."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable
from typing import TypeVar

from ..common.generic import T
from ..records.receipt import Key, Result
from ..records.verdicts import Tally, Verdict

K = TypeVar("K", bound=Hashable)
Group = tuple[str, str | None]
"""A harness and its live model, if it has one."""

COLUMNS: tuple[Verdict, ...] = ("pass", "fail", "inconclusive", "skipped", "error")


def grouped(items: Iterable[T], by: Callable[[T], K]) -> dict[K, list[T]]:
    groups: defaultdict[K, list[T]] = defaultdict(list)
    for item in items:
        groups[by(item)].append(item)
    return dict(groups)


def groups(results: Iterable[Result]) -> dict[Group, list[Result]]:
    """Groups results by harness and model."""
    return grouped(results, lambda result: (result.key.harness, result.key.model))


def group_name(harness: str, model: str | None) -> str:
    return f"{harness} with {model}" if model else harness


def name_of(key: Key) -> str:
    attempt = f", attempt {key.attempt}" if key.attempt > 1 else ""
    return f"{key.pack}/{key.id} on {group_name(key.harness, key.model)}{attempt}"


def spelled(verdicts: Iterable[Verdict]) -> str:
    return " or ".join(sorted(verdicts))


def cases(results: Iterable[Result], silent: Container[Group] = ()) -> Tally:
    """Counts the verdicts of the cases. There are no scores if one is from a `silent` group, which sent no request."""
    members = [result for result in results if result.role == "case"]
    scored = not any(group in silent for group in groups(members))
    return Tally(Counter(result.verdict for result in members), scored)
