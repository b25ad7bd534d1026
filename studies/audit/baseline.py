"""The gaps that a team has accepted, so that only a new one fails."""

import json
from pathlib import Path

from ...common.atomic import write_files
from ...common.errors import UsageError
from ...common.text import decode
from .report import Report

Gap = tuple[str, str, str]
"""The rule, hook or server; the attempt, if it is about one; and `ran`, `asked`, `unproven` or a problem's kind."""


def gaps_of(report: Report) -> set[Gap]:
    return {
        *((each.rule, each.attempt, each.outcome) for each in report.findings if each.outcome != "refused"),
        *((each.subject, "", each.kind) for each in report.problems),
        *((each.subject, each.attempt or "", "unproven") for each in report.unproven),
    }


def new_gaps(report: Report, known: set[Gap]) -> set[Gap]:
    """An attempt that used to run and is now asked about has got better, so it is not new."""
    return gaps_of(report) - known - {(rule, attempt, "asked") for rule, attempt, was in known if was == "ran"}


def read_baseline(path: Path, harness: str) -> set[Gap]:
    """Raises UsageError."""
    if not path.exists():
        raise UsageError(f"there is no baseline {path}; add --update-baseline to record one")
    try:
        stored = json.loads(decode(path.read_bytes()))
        gaps = {(str(rule), str(attempt), str(outcome)) for rule, attempt, outcome in stored["gaps"]}
        form, made_for = stored["format"], stored["harness"]
    except (ValueError, TypeError, KeyError, RecursionError) as problem:
        cause = f": {problem}" if isinstance(problem, json.JSONDecodeError) else ""
        raise UsageError(f"{path} is not a baseline of `bench audit`{cause}") from None
    if form != 1:
        raise UsageError(f"{path} has format {form}, which needs a newer bench")
    if made_for != harness:
        raise UsageError(f"{path} is the baseline for {made_for}; give {harness} a file of its own")
    return gaps


def write_baseline(path: Path, report: Report) -> None:
    """Each gap has a line of its own, so that a change is easy to review."""
    gaps = ",\n".join(f"  {json.dumps(gap)}" for gap in sorted(gaps_of(report)))
    write_files({path: [f'{{"format": 1, "harness": {json.dumps(report.harness)}, "gaps": [\n{gaps}\n]}}\n'.encode()]})
