"""`harness_score.md`. Text from a log stays text: it can open no tag, link, cell or heading."""

import re

from ...reports.style import one_line
from .formula import Score

_BAR = 20


def markdown(score: Score) -> str:
    log, meta = score.log, score.log.meta
    basis = "derived by bench from what happened" if log.derived else "the agent's own logs"
    lines = [
        f"# Harness score: {score.value:.3f} ({score.grade})",
        "",
        f"- Project: {_plain(meta.project)}",
        f"- Model: {_plain(meta.model)}",
        f"- Date: {_plain(meta.date) or 'unknown'}",
        f"- Source: {_plain(log.source)} ({basis})",
        *(f"- **Warning:** {_plain(warning, 1000)}" for warning in log.warnings),
        "",
        "| Metric | Weight | Value | | Detail |",
        "|---|--:|--:|---|---|",
    ]
    for metric in score.metrics:
        bar = ("█" * round(metric.value * _BAR)).ljust(_BAR, "░")
        lines.append(f"| {_title(metric.name)} | {metric.weight:.2f} | {metric.value:.3f} | {bar} | {metric.detail} |")
    lines += ["", "| Count | |", "|---|--:|"]
    lines += [f"| {_title(name)} | {number} |" for name, number in score.counts.items()]
    if failed := [call for call in log.calls if not call.success]:
        lines += ["", "## Failed calls", "", "| Step | Tool | Input | Output |", "|--:|---|---|---|"]
        lines += [f"| {c.step} | {' | '.join(map(_plain, (c.tool, c.input, c.output_summary)))} |" for c in failed]
    if wasted := [diff for diff in log.diffs if diff.is_wasted]:
        lines += ["", "## Wasted changes", "", "| Step | Files | Added | Removed |", "|--:|---|--:|--:|"]
        lines += [
            f"| {d.step} | {_plain(', '.join(d.files_changed))} | {d.lines_added} | {d.lines_removed} |" for d in wasted
        ]
    return "\n".join(lines) + "\n"


def ungraded(reason: str) -> str:
    return f"# Not graded\n\nNo score for {_plain(reason)}.\n"


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _plain(text: str, most: int = 200) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", one_line(" ".join(text.split()), most))
