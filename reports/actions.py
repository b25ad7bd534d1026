"""A report for GitHub Actions: annotations, and the step's summary."""

import os
from collections.abc import Iterator

from ..common.errors import StoreError
from ..dsl.diagnostics import Span
from ..records.receipt import Receipt
from . import diagnostics, markdown, text
from .failure import describe
from .github import annotation
from .outcomes import Outcomes, Report
from .style import Painter
from .summary import name_of

MOST_ANNOTATIONS = 10
"""GitHub shows only this many errors, and this many warnings, for a step."""


def render(report: Report) -> Iterator[str]:
    yield from text.render(report)
    yield from as_annotations(report.outcomes)
    append_step_summary(report.outcomes)


def as_annotations(outcomes: Outcomes) -> Iterator[str]:
    runs = outcomes.runs
    yield from (annotation("error", None, "incomplete run", gap) for gap in runs.gaps)
    errors = [result for result in runs.results if outcomes.of(result) in ("failure", "error")]
    warnings = [result for result in runs.results if outcomes.of(result) == "fine" and result.verdict == "inconclusive"]
    for level, results in (("error", errors), ("warning", warnings)):
        for number, result in enumerate(results):
            receipt = runs.outline(result.key) if number < MOST_ANNOTATIONS else Receipt(result)
            story = list(describe(receipt, Painter()))[1:40] if receipt.plays and result.verdict != "pass" else []
            message = "\n".join([outcomes.headline(result)[:1000], *story]).rstrip()
            yield annotation(level, _place(receipt), name_of(result.key), message)
    yield from diagnostics.as_github(outcomes.warnings)


def _place(receipt: Receipt) -> Span | None:
    result = receipt.result
    return next((play.span for play in receipt.plays if play.span and play.verdict == result.verdict), result.span)


def append_step_summary(outcomes: Outcomes) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(path, "a", encoding="utf-8") as page:
                page.write(markdown.step_summary(outcomes))
        except OSError as error:
            raise StoreError(f"cannot write {path}, which GITHUB_STEP_SUMMARY names: {error.strerror}") from None
