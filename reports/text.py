"""A whole report as text."""

from collections.abc import Iterator

from . import summary, terminal
from .outcomes import Outcomes, Report
from .spending import spending_of
from .style import Painter, counted, one_line, without_command
from .summary import group_name, name_of
from .variation import flaky, upgrades


def render(report: Report) -> Iterator[str]:
    return as_text(report.outcomes, report.paint, report.seconds)


def as_text(outcomes: Outcomes, paint: Painter, seconds: float | None = None) -> Iterator[str]:
    return map(without_command, _text(outcomes, paint, seconds))


def _text(outcomes: Outcomes, paint: Painter, seconds: float | None) -> Iterator[str]:
    runs = outcomes.runs
    news = [result for result in runs.results if outcomes.of(result) != "known"]
    for folder, results in summary.grouped(news, lambda result: runs.folder_of(result.key)).items():
        yield from terminal.failures(results, runs.outline, paint, folder)
    if outcomes.warnings:
        from . import diagnostics  # imported late, since most runs have no warning

        # No source line is shown, since the file may have changed since the run.
        yield from diagnostics.as_text(outcomes.warnings, paint, source=lambda path: [])
    if runs.results:
        yield from terminal.score_table(runs.results, paint, runs.silent).split("\n")
        yield ""
    for upgrade in upgrades(runs):
        rows = [f"{group_name(new.scenario, new.model)}: {old.told} -> {new.told}" for old, new in upgrade.changes]
        yield from _section(upgrade.title, rows, paint)
    if unsteady := flaky(runs.results):
        yield from _section("flaky", [f"{cell.name}: {cell.told}" for cell in unsteady], paint)
    if outcomes.baseline:
        told = outcomes.changed + [result for result in outcomes.new if result.verdict != "pass"]
        rows = [f"{name_of(result.key)}: {result.verdict} ({outcomes.remark(result)})" for result in told]
        if (rows or outcomes.new) and not runs.silent:
            rows.append("if this is as it should be, run again with --update-baseline")
        yield from _section(outcomes.against_baseline, rows, paint)
    yield from (f"{paint('note:', 'yellow')} {one_line(note)}" for note in outcomes.notes)
    yield from (f"{paint('missing:', 'red')} {one_line(gap)}" for gap in runs.gaps)
    if outcomes.strict and outcomes.warnings:
        yield paint(f"--strict fails on {counted(len(outcomes.warnings), 'warning')}", "red")
    if (spending := spending_of(runs)).requests:
        yield str(spending)
    yield paint("INCOMPLETE: " if runs.gaps else "", "red") + terminal.closing_line(runs.results, seconds)


def _section(title: str, rows: list[str], paint: Painter) -> Iterator[str]:
    yield paint(one_line(title), "bold")
    yield from (f"  {one_line(row)}" for row in rows)
    yield ""
