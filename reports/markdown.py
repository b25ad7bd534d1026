"""A report in GitHub's Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from .diagnostics import as_line
from .matrix import SIGNS, Column, Matrix
from .outcomes import Outcomes, Report
from .style import one_line, percent
from .summary import COLUMNS, name_of
from .terminal import closing_line
from .variation import Cell, flaky, upgrades

STEP_SUMMARY_BYTES = 900_000
"""GitHub drops a summary of more than 1 MiB."""


def render(report: Report) -> Iterator[str]:
    return as_markdown(report.outcomes)


def escaped(text: str, most: int | None = None) -> str:
    """Escapes text for a line or a table's cell, so that GitHub makes no markup, link, mention or emoji of it."""
    text = re.sub(r"[\\`*_\[\]|~$!#]", r"\\\g<0>", one_line(text, most))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"(?i)@(?=[a-z])|:(?=[\w/+-])|(?<=www)\.", r"\g<0><!-- -->", text)


def as_markdown(outcomes: Outcomes) -> Iterator[str]:
    runs, matrix = outcomes.runs, Matrix(outcomes.runs.results, outcomes.runs.silent)
    yield from (f"## bench: {'INCOMPLETE: ' if runs.gaps else ''}{closing_line(runs.results)}", "")
    for label, texts in (("Missing", runs.gaps), ("Note", outcomes.notes)):
        for text in texts:
            yield from (f"> **{label}:** {escaped(text)}", "")
    scores = (_scores(column) for column in matrix.columns)
    yield from _table(["harness", "version", *COLUMNS, "score", "strict score"], scores, "--:", 2)
    if outcomes.baseline:
        yield from (f"{outcomes.against_baseline.capitalize()}.", "")
    if wrong := [result for result in runs.results if outcomes.of(result) in ("failure", "error")]:
        yield from ("### Failures and errors", "")
        yield from _table(
            ["result", "why"], ([escaped(name_of(r.key)), escaped(outcomes.headline(r), 300)] for r in wrong)
        )
    if outcomes.warnings:
        yield from ("### Warnings", "", *(f"- {escaped(as_line(found))}" for found in outcomes.warnings), "")
    for upgrade in upgrades(runs):
        yield from (f"### F{escaped(upgrade.title[1:])}", "")
        if rows := [[escaped(new.name), old.told, new.told] for old, new in upgrade.changes]:
            yield from _table(["result", "before", "after"], rows)
    if unsteady := flaky(runs.results):
        yield from ("### Flaky", "")
        yield from _table(["result", "verdicts"], ([escaped(cell.name), cell.told] for cell in unsteady))
    for family in matrix.families:
        yield from (f"### {escaped(family.name)}", "")
        yield from _table(
            ["scenario", *(escaped(column.name) for column in matrix.columns)],
            (
                [escaped(row.name) + (" (control)" if row.sample.role == "control" else ""), *map(_cell, row.cells)]
                for row in family.rows
            ),
            ":-:",
        )
    yield " · ".join(f"{SIGNS[verdict]} {verdict}" for verdict in COLUMNS)


def _scores(column: Column) -> list[str]:
    tally = column.tally
    counts = (str(tally.counts[verdict]) for verdict in COLUMNS)
    return [escaped(column.name), escaped(column.version), *counts, percent(tally.score), percent(tally.strict_score)]


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return ""
    return cell.told if len(set(cell.verdicts)) > 1 else "**✕**" if cell.worst == "fail" else SIGNS[cell.worst]


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], align: str = "---", start: int = 1) -> Iterator[str]:
    rule = ["---"] * start + [align] * (len(headings) - start)
    yield from (f"| {' | '.join(row)} |" for row in (headings, rule, *rows))
    yield ""


def step_summary(outcomes: Outcomes) -> str:
    page = ("\n".join(as_markdown(outcomes)) + "\n\n").encode()
    if len(page) > STEP_SUMMARY_BYTES:
        page = page[: page.rindex(b"\n", 0, STEP_SUMMARY_BYTES)] + b"\n\nCut short; `bench report` has the rest.\n\n"
    return page.decode()
