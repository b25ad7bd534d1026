"""A run as text: a line for each result, the failures, and the table of scores."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path

from ..records.receipt import Key, Receipt, Result
from ..records.verdicts import Tally
from .style import VERDICT_COLOURS, Painter, counted, one_line, percent, width, without_command
from .summary import COLUMNS, Group, cases, group_name, grouped, groups, name_of

Styled = tuple[str, str | None]
"""A table's cell with its style."""


def result_line(result: Result, paint: Painter) -> str:
    notes = ["control"] if result.role == "control" else []
    notes += [f"score {result.score:g}"] if result.score is not None else []
    notes += [f"{result.duration:.1f}s"] if result.duration else []
    line = f"{paint(f'{result.verdict:<12}', VERDICT_COLOURS[result.verdict])} {one_line(name_of(result.key))}"
    line += paint(f" ({', '.join(notes)})", "dim") if notes else ""
    return line + (f": {one_line(result.reason, 200)}" if result.verdict == "skipped" and result.reason else "")


def failures(
    results: Sequence[Result], load: Callable[[Key], Receipt], paint: Painter, folder: Path | None = None
) -> Iterator[str]:
    """Describes each failure. Results that never ran for the same reason, such as a missing harness, are shown once."""
    wrong = [result for result in results if result.verdict not in ("pass", "skipped")]
    for first, *same in grouped(wrong, lambda r: r.key if r.variants else (r.key.harness, r.reason)).values():
        from .failure import describe  # imported late, since a run that passes does not need it

        yield from describe(load(first.key), paint, folder)
        if same:
            yield f"  The same holds for {counted(len(same), 'more result')}."
            yield ""


def score_table(results: Sequence[Result], paint: Painter, silent: Container[Group]) -> str:
    rows: list[list[Styled | str]] = []
    for (harness, model), members in groups(results).items():
        families = grouped((result for result in members if result.role == "case"), lambda result: result.family)
        rows.append([(group_name(harness, model), "bold"), *_figures(cases(members, silent))])
        if len(families) > 1:
            rows += [[f"  {family}", *_figures(cases(part, silent))] for family, part in sorted(families.items())]
    return table(["cases", *COLUMNS, "score", "strict score"], rows, paint)


def _figures(tally: Tally) -> list[Styled | str]:
    counts = [(str(tally.counts[v]), VERDICT_COLOURS[v] if tally.counts[v] else "dim") for v in COLUMNS]
    return [*counts, percent(tally.score), percent(tally.strict_score)]


def table(
    headings: Sequence[str], rows: Sequence[Sequence[Styled | str]], paint: Painter, numbers_from: int = 1
) -> str:
    """Columns from `numbers_from` on are aligned to the right. No cell can act as an escape or a workflow command."""
    styled = [[(cell, None) if isinstance(cell, str) else cell for cell in row] for row in rows]
    grid = [[(one_line(text), style) for text, style in row] for row in ([(h, "bold") for h in headings], *styled)]
    widths = [max(width(text) for text, _ in column) for column in zip(*grid, strict=True)]

    def padded(column: int, text: str, style: str | None) -> str:
        shown, gap = paint(text, style) if style else text, " " * (widths[column] - width(text))
        return gap + shown if column >= numbers_from else shown + gap

    lines = ("  ".join(padded(column, *cell) for column, cell in enumerate(row)).rstrip() for row in grid)
    return "\n".join(map(without_command, lines))


def closing_line(results: Sequence[Result], seconds: float | None = None) -> str:
    parts: list[str] = []
    for role, members in sorted(grouped(results, lambda result: result.role).items()):
        counts = Counter(result.verdict for result in members)
        verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in COLUMNS if counts[verdict])
        parts.append(f"{counted(len(members), role)}: {verdicts}")
    return ("; ".join(parts) or "no results") + ("" if seconds is None else f"; {seconds:.1f} s")
