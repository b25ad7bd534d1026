"""Counts and scores over results, and the JSON document that holds them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import asdict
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


def cases(results: Iterable[Result]) -> Tally:
    return Tally.of(result.verdict for result in results if result.role == "case")


def _summary(results: Sequence[Result]) -> dict[str, object]:
    tally = cases(results)
    mixed = len(groups(results)) > 1
    scores = {"score": tally.score, "strict_score": tally.strict_score}
    return {**{verdict: tally.counts[verdict] for verdict in COLUMNS}, **(dict.fromkeys(scores) if mixed else scores)}


def as_data(results: Sequence[Result]) -> dict[str, object]:
    shown = ("family", "role", "verdict", "reason", "score", "usage", "cost", "duration", "harness_version")
    return {
        "format": 1,
        "results": [
            asdict(result.key)
            | {name: getattr(result, name) for name in shown}
            | {"variants": [asdict(variant) for variant in result.variants]}
            for result in results
        ],
        "groups": [
            {"harness": harness, "model": model} | _summary(members)
            for (harness, model), members in groups(results).items()
        ],
        "summary": _summary(results),
    }
