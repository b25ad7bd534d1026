"""A whole report as text, as JSON, and as text with GitHub's annotations."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict

from ..dsl.diagnostics import Span
from ..interpreter.errors import StoreError
from ..interpreter.receipt import Receipt, Result
from . import markdown, summary, terminal
from .failure import describe
from .github import annotation
from .rulings import Rulings
from .style import Painter, one_line, without_command
from .summary import name_of
from .variation import flaky, upgrades

MOST_ANNOTATIONS = 10
"""GitHub shows no more of each level for a step."""


def as_text(rulings: Rulings, paint: Painter, seconds: float | None = None) -> Iterator[str]:
    return map(without_command, _text(rulings, paint, seconds))


def _text(rulings: Rulings, paint: Painter, seconds: float | None) -> Iterator[str]:
    runs = rulings.runs
    news = [result for result in runs.results if rulings.of(result) != "known"]
    for folder, results in summary.grouped(news, lambda result: runs.folder_of(result.key)).items():
        yield from terminal.failures(results, runs.receipt, paint, folder)
    if runs.results:
        yield from terminal.score_table(runs.results, paint).split("\n")
        yield ""
    for upgrade in upgrades(runs):
        rows = [f"{new.scenario}{_with(new.model)}: {old.told} -> {new.told}" for old, new in upgrade.changes]
        yield from _section(upgrade.title, rows, paint)
    if unsteady := flaky(runs.results):
        yield from _section("flaky", [f"{cell.name}: {cell.told}" for cell in unsteady], paint)
    if rulings.baseline:
        told = rulings.changed + [result for result in rulings.new if result.verdict != "pass"]
        rows = [f"{name_of(result.key)}: {result.verdict} ({rulings.remark(result)})" for result in told]
        rows += ["if this is as it should be, run again with --update-baseline"] * bool(rows or rulings.new)
        yield from _section(rulings.against_baseline, rows, paint)
    yield from (f"{paint('note:', 'yellow')} {one_line(note)}" for note in rulings.notes)
    yield from (f"{paint('missing:', 'red')} {one_line(gap)}" for gap in runs.gaps)
    yield paint("INCOMPLETE: " * bool(runs.gaps), "red") + terminal.closing_line(runs.results, seconds)


def _with(model: str | None) -> str:
    return f" with {model}" if model else ""


def _section(title: str, rows: list[str], paint: Painter) -> Iterator[str]:
    yield paint(one_line(title), "bold")
    yield from (f"  {one_line(row)}" for row in rows)
    yield ""


def as_json(rulings: Rulings) -> str:
    runs = rulings.runs
    document = summary.as_data(runs.results) | {
        "complete": not runs.gaps,
        "missing": runs.gaps,
        "notes": rulings.notes,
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
        "baseline": _against_baseline(rulings) if rulings.baseline else None,
    }
    return json.dumps(document, indent=1)


def _against_baseline(rulings: Rulings) -> dict[str, object]:
    def entry(result: Result) -> dict[str, object]:
        return {**asdict(result.key), "verdict": result.verdict, "expected": sorted(rulings.expected(result) or ())}

    lists = {"changed": rulings.changed, "new": rulings.new, "known": rulings.known}
    return {name: [entry(result) for result in results] for name, results in lists.items()}


def as_annotations(rulings: Rulings) -> Iterator[str]:
    runs = rulings.runs
    yield from (annotation("error", None, "incomplete run", gap) for gap in runs.gaps)
    errors = [result for result in runs.results if rulings.of(result) in ("failure", "error")]
    warnings = [result for result in runs.results if rulings.of(result) == "fine" and result.verdict == "inconclusive"]
    for level, results in (("error", errors), ("warning", warnings)):
        for number, result in enumerate(results):
            receipt = runs.receipt(result.key) if number < MOST_ANNOTATIONS else Receipt(result)
            story = list(describe(receipt, Painter()))[1:40] if receipt.plays and result.verdict != "pass" else []
            message = "\n".join([rulings.headline(result)[:1000], *story]).rstrip()
            yield annotation(level, _place(receipt), name_of(result.key), message)


def _place(receipt: Receipt) -> Span | None:
    result = receipt.result
    return next((play.span for play in receipt.plays if play.span and play.verdict == result.verdict), result.span)


def append_step_summary(rulings: Rulings) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(path, "a", encoding="utf-8") as page:
                page.write(markdown.step_summary(rulings))
        except OSError as error:
            raise StoreError(f"cannot write {path}, which GITHUB_STEP_SUMMARY names: {error.strerror}") from None
