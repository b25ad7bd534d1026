"""A difference as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import get_args

from ...reports.style import Painter, counted, json_text, listed, one_line, without_command
from ...reports.summary import grouped
from .changes import Change, Difference
from .facts import Kind
from .lines import diff, lines_of

_TITLES: dict[Kind, str] = {
    "verdict": "verdicts",
    "model": "models",
    "tool": "tools",
    "setting": "request settings",
    "host": "hosts",
    "file": "files",
    "system": "prompts",
}
_COLOURS = {"-": "red", "+": "green", " ": "dim", "@": "dim"}


def as_json(difference: Difference) -> str:
    return json_text(
        {
            "format": 1,
            "before": difference.titles[0],
            "after": difference.titles[1],
            "changes": [asdict(change) for change in difference.changes],
            "compared": [kind for kind in get_args(Kind) if kind in difference.compared],
            "not_compared": [asdict(gap) for gap in difference.gaps],
            "unsteady": difference.unsteady,
            "edited_scenarios": difference.edited,
        }
    )


def as_text(difference: Difference, paint: Painter) -> Iterator[str]:
    """The details first, and the summary last, where a terminal leaves it in view."""
    by_kind = grouped(difference.changes, lambda change: change.kind)
    for change in reversed(difference.changes):
        if not _fits_the_summary(change):
            yield paint(one_line(f"{change.kind}: {change.name}  (in {listed(change.scenarios, 3)})"), "bold")
            for mark, line in diff(change.before, change.after):
                yield paint(without_command("  ..." if mark == "@" else f"{mark} {one_line(line)}"), _COLOURS[mark])
            yield ""
    before, after = difference.titles
    yield paint(one_line(f"From {before} to {after}: {counted(len(difference.changes), 'change')}"), "bold")
    for kind, title in _TITLES.items():
        lines = list(dict.fromkeys(_summary(by_kind.get(kind, []))))
        same = "no change" if kind in difference.compared else "not compared"
        partly = kind in difference.compared and any(gap.unexpected and kind in gap.kinds for gap in difference.gaps)
        for number, line in enumerate(lines or ["compared only in part" if partly else same]):
            yield without_command(f"  {'' if number else title:<18}{one_line(line)}")
    for gap in difference.gaps:
        if gap.unexpected or not difference.compared.issuperset(gap.kinds) or len(gap.kinds) > 1:
            what = f"{', '.join(_TITLES[kind] for kind in gap.kinds)} in {listed(gap.scenarios)}: " if gap.kinds else ""
            yield one_line(f"not compared: {what}{gap.reason}", 600)
    if difference.unsteady:
        yield one_line(f"not the same in each attempt, so only what is steady counts: {listed(difference.unsteady)}")
    if difference.edited:
        yield one_line(f"these scenarios were edited between the runs: {listed(difference.edited)}")


def _fits_the_summary(change: Change) -> bool:
    if change.kind in ("tool", "host"):
        return change.before is None or change.after is None
    values = [lines_of(change.before), lines_of(change.after)]
    return change.kind not in ("system", "file") and all(len(it) <= 1 and len("".join(it)) <= 60 for it in values)


def _summary(changes: Sequence[Change]) -> Iterator[str]:
    named: dict[str, list[str]] = {"gone": [], "new": [], "changed": []}
    for change in changes:
        if change.kind not in ("tool", "host") and _fits_the_summary(change):
            before, after = ("".join(lines_of(value) or ["(none)"]) for value in (change.before, change.after))
            yield f"{change.name}: {before} -> {after}"
        else:
            named["gone" if change.after is None else "new" if change.before is None else "changed"].append(change.name)
    yield from (f"{word}: {', '.join(dict.fromkeys(names))}" for word, names in named.items() if names)
