"""A whole report as one JSON document. A field may be added, never removed."""

from collections.abc import Container, Sequence
from dataclasses import asdict

from ..records.receipt import Result
from . import diagnostics
from .outcomes import Outcomes, Report
from .spending import spending_of
from .style import json_text
from .summary import COLUMNS, Group, cases, groups
from .variation import flaky, upgrades

RESULT_FIELDS = ("family", "role", "verdict", "reason", "score", "usage", "cost", "duration", "harness_version")


def render(report: Report) -> list[str]:
    return [as_json(report.outcomes)]


def as_json(outcomes: Outcomes) -> str:
    runs = outcomes.runs
    document = {
        "format": 1,
        "results": [
            asdict(result.key)
            | {name: getattr(result, name) for name in RESULT_FIELDS}
            | {"variants": [asdict(variant) for variant in result.variants]}
            | {"warnings": diagnostics.as_data(result.warnings)}
            for result in runs.results
        ],
        "groups": [
            {"harness": harness, "model": model} | _summary(members, runs.silent)
            for (harness, model), members in groups(runs.results).items()
        ],
        "summary": _summary(runs.results, runs.silent),
        "spending": asdict(spending_of(runs)),
        "complete": not runs.gaps,
        "missing": runs.gaps,
        "notes": outcomes.notes,
        "flaky": [asdict(cell) for cell in flaky(runs.results)],
        "upgrades": [
            {
                "from": upgrade.old,
                "to": upgrade.new,
                "changes": [
                    {"pack": new.pack, "id": new.id, "model": new.model, "from": old.verdicts, "to": new.verdicts}
                    for old, new in upgrade.changes
                ],
            }
            for upgrade in upgrades(runs)
        ],
        "baseline": _against_baseline(outcomes) if outcomes.baseline else None,
    }
    return json_text(document)


def _against_baseline(outcomes: Outcomes) -> dict[str, object]:
    def entry(result: Result) -> dict[str, object]:
        return {**asdict(result.key), "verdict": result.verdict, "expected": sorted(outcomes.expected(result) or ())}

    lists = {"changed": outcomes.changed, "new": outcomes.new, "known": outcomes.known}
    return {name: [entry(result) for result in results] for name, results in lists.items()}


def _summary(results: Sequence[Result], silent: Container[Group]) -> dict[str, object]:
    tally = cases(results, silent)
    mixed = len(groups(results)) > 1
    scores = {"score": tally.score, "strict_score": tally.strict_score}
    return {**{verdict: tally.counts[verdict] for verdict in COLUMNS}, **(dict.fromkeys(scores) if mixed else scores)}
