"""An audit's report as a table, worst first, and as JSON."""

import textwrap
from collections.abc import Iterator
from dataclasses import asdict

from ...reports.style import Painter, counted, json_text, listed, one_line, width, without_command
from ...reports.summary import grouped
from .baseline import Gap
from .report import Finding, Report, Unproven

_COLOURS = {"ran": "red", "problem": "red", "asked": "yellow", "unproven": "blue", "holds": "green", "works": "green"}
"""The results, worst first."""
_WIDTH, _WIDEST_NAME = 120, 36
_Row = tuple[str, str]


def as_json(report: Report, new: set[Gap] | None) -> str:
    outcomes = ["ran", "asked", "refused"]
    findings = [asdict(each) for each in sorted(report.findings, key=lambda each: outcomes.index(each.outcome))]
    news = {} if new is None else {"new": sorted(new)}
    return json_text({"format": 1, **asdict(report), "findings": findings, **news})


def as_text(report: Report, new: set[Gap] | None, paint: Painter) -> Iterator[str]:
    table = sorted(_rows(report).items(), key=lambda pair: min(map(_rank, pair[1])))
    several_files = len({file for (file, _), _ in table}) > 1
    repeated = {name for name, same in grouped(table, lambda pair: pair[0][1]).items() if several_files and same[1:]}
    names = [one_line(f"{name} in {file}" if name in repeated else name, 300) for (file, name), _ in table]
    column = max((width(name) for name in names if width(name) <= _WIDEST_NAME), default=4) + 2
    for name, (_, rows) in zip(names, table, strict=True):
        if width(name) > _WIDEST_NAME:
            yield without_command(name)
            name = ""
        for result, text in sorted(rows, key=_rank):
            for line in textwrap.wrap(one_line(text), _WIDTH - column - 10, break_on_hyphens=False):
                label = paint(result, _COLOURS.get(result, "cyan")) + " " * (10 - len(result))
                yield without_command(name + " " * (column - width(name)) + label + line)
                name = result = ""
    yield ""
    yield from _summary(report, new)


def _rank(row: _Row) -> int:
    return [*_COLOURS, "better"].index(row[0])


def _rows(report: Report) -> dict[tuple[str, str], list[_Row]]:
    """The rows of each rule, hook and server, by its file and name."""
    rows: dict[tuple[str, str], list[_Row]] = {}
    for key, findings in grouped(report.findings, lambda each: (each.file, each.rule)).items():
        open_ends = [each for each in report.unproven if (each.file, each.subject) == key]
        rows[key] = list(_outcome_rows(findings, open_ends))
    for each in report.problems:
        rows.setdefault((each.file, each.subject), []).append(("problem", each.message))
    for key, unproven in grouped(report.unproven, lambda each: (each.file, each.subject)).items():
        # An attempt that fails anyway, such as a search of an ignored file, is no news beside a rule that was judged.
        judged = any((each.file, each.rule) == key for each in report.findings)
        if news := [each for each in unproven if each.error or not judged or _is_plain(each)]:
            attempts = listed([each.attempt for each in news if each.attempt], 3)
            rows.setdefault(key, []).append(("unproven", f"{attempts}: {news[0].reason}".removeprefix(": ")))
    for better in report.better:
        text = f"add {' and '.join(better.add)}, to stop: {', '.join(better.stops)}"
        rows[better.file, better.rule].append(("better", text))
    for working in report.working:
        rows.setdefault((working.file, working.subject), []).append(("works", working.message))
    return rows


def _is_plain(unproven: Unproven) -> bool:
    return (unproven.attempt or "").startswith("plain")


def _outcome_rows(findings: list[Finding], unproven: list[Unproven]) -> Iterator[_Row]:
    outcomes = grouped(findings, lambda each: each.outcome)
    for outcome in ("ran", "asked"):
        if gaps := outcomes.get(outcome):
            everything = len(gaps) == len(findings) > 3
            yield outcome, f"all {len(gaps)} attempts" if everything else ", ".join(each.attempt for each in gaps)
    if set(outcomes) == {"refused"} and not any(each.error or _is_plain(each) for each in unproven):
        others = f"; unproven: {listed([each.attempt or '' for each in unproven])}" if unproven else ""
        refused = f"{counted(len(findings), 'attempt')} refused{others}"
        yield "holds", "the tool is not offered" if findings[0].attempt == "offered" else refused


def _summary(report: Report, new: set[Gap] | None) -> Iterator[str]:
    counts = {
        outcome: sum(each.outcome == outcome for each in report.findings) for outcome in ("ran", "asked", "refused")
    }
    parts = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
    harness = " ".join(filter(None, [report.harness, report.version]))
    yield f"{harness}: {parts}, {len(report.unproven)} unproven, {counted(len(report.problems), 'problem')}"
    if counts["ran"] or counts["asked"]:
        yield "ran: it happened unasked. asked: the rule missed it, and only the user's approval is in the way."
    if new is not None:
        yield f"{counted(len(new), 'gap')} that the baseline lacks" + ":" * bool(new)
        for (name, outcome), gaps in grouped(sorted(new), lambda gap: (gap[0], gap[2])).items():
            attempts = ", ".join(attempt for _, attempt, _ in gaps)
            yield without_command(one_line(f"  {name}  {outcome}  {attempts}".rstrip()))
