"""A comparison as text, JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import asdict

from ...reports.runs import Runs
from ...reports.style import Painter, one_line, without_command
from ...reports.terminal import table
from .comparison import Comparison, Entrant
from .figures import Figures
from .listings import listings
from .statistics import CONFIDENCE, RESAMPLES

Row = dict[str, object]


def as_text(comparison: Comparison, runs: Runs, paint: Painter) -> Iterator[str]:
    for listing in listings(comparison):
        yield paint(listing.title, "bold")
        yield from map(without_command, table(listing.headings, listing.rows, paint, listing.numbers_from).split("\n"))
        yield from (paint(f"  {name}: {meaning}", "dim") for name, meaning in listing.legend.items())
        yield ""
    yield from (f"{paint('note:', 'yellow')} {one_line(note)}" for note in (*comparison.notes, *runs.notes))
    yield from (f"{paint('INCOMPLETE:', 'red')} {one_line(gap)}" for gap in runs.gaps)


def as_json(comparison: Comparison, runs: Runs) -> str:
    head = {"format": 1, "complete": not runs.gaps, "missing": runs.gaps, "notes": [*comparison.notes, *runs.notes]}
    method = {"seed": comparison.seed, "resamples": RESAMPLES, "confidence": CONFIDENCE}
    basis = {"shared_tasks": comparison.shared_tasks, "scripted": comparison.scripted}
    return json.dumps(head | method | basis | _tables(comparison), indent=1)


def as_csv(comparison: Comparison, runs: Runs) -> str:
    """All tables in one CSV. The first column says which table a row is from."""
    messages = {"missing": runs.gaps, "notes": [*comparison.notes, *runs.notes]}
    tables = _tables(comparison) | {name: [{"message": text} for text in texts] for name, texts in messages.items()}
    rows = [{"table": name, **row} for name, members in tables.items() for row in members]
    page = io.StringIO()
    columns = dict.fromkeys(["table", *(name for row in rows for name in row)])
    writer = csv.DictWriter(page, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    return page.getvalue().removesuffix("\n")


def _inert(value: object) -> object:
    """Puts an apostrophe before what a spreadsheet would take for a formula. In some locales `;` starts a cell, too."""
    if not isinstance(value, str):
        return value
    parts = one_line(value).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(("=", "+", "-", "@")) else part for part in parts)


def _tables(comparison: Comparison) -> dict[str, list[Row]]:
    entrants = comparison.entrants
    return {
        "groups": [_named(entrant) | _figures(entrant.figures) | _place(entrant) for entrant in entrants],
        "families": [
            _named(entrant) | {"family": family} | _figures(part)
            for entrant in entrants
            for family, part in entrant.families.items()
        ],
        "repeats": [_named(entrant) | asdict(entrant.repeats) for entrant in entrants if entrant.repeats],
        "pairs": [_named(a) | _named(b, "other_") | asdict(found) for a, b, found in comparison.pairs],
        "spread": [
            {"model": model, "objective": objective, **asdict(found), "range": found.highest - found.lowest}
            for model, objective, found in comparison.spreads
        ],
        "held_out": [{"objective": objective, **asdict(found)} for objective, found in comparison.held_out.items()],
    }


def _named(entrant: Entrant, prefix: str = "") -> Row:
    return {f"{prefix}harness": entrant.harness, f"{prefix}model": entrant.model}


def _place(entrant: Entrant) -> Row:
    place, shared = entrant.place, entrant.shared
    lead = place and place.lead
    return {
        "rank": place and place.rank,
        "shared_tasks": shared.tasks if shared else 0,
        "shared_mean": shared and shared.mean,
        "lead": lead and lead.difference,
        "lead_low": lead and lead.low,
        "lead_high": lead and lead.high,
    }


def _figures(found: Figures) -> Row:
    row = asdict(found)
    usage = row.pop("usage")
    return row | usage
