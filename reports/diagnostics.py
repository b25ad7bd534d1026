"""Lint findings as text, JSON, SARIF and GitHub annotations."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from ..common.text import decode, with_line_feeds
from ..dsl.diagnostics import Diagnostic, Span
from .excerpts import without_keys
from .github import annotation, repository_path
from .style import Painter, json_text, one_line, width

SHOWN_AROUND = 80
_LINK = re.compile(r"\[([^][]*)\](?=\()")


def as_text(
    diagnostics: Sequence[Diagnostic], paint: Painter, source: Callable[[str], list[str]] | None = None
) -> Iterator[str]:
    """Renders diagnostics with their source lines. `source` returns a path's lines; by default the file is read."""
    read = source or lru_cache(maxsize=4)(_source_lines)
    for found in diagnostics:
        colour = "red" if found.severity == "error" else "yellow"
        label = paint(f"{found.severity}[{found.rule}]", colour)
        line = "".join(read(found.span.path)[found.span.line - 1 : found.span.line])
        yield f"{paint(one_line(str(found.span)), 'bold')}: {label}: {one_line(without_keys(found.message, line))}"
        yield from _underlined(found.span, without_keys(line, line), paint, colour)
        yield from (f"  used at {one_line(str(span))}" for span in found.via)
        if found.mend:
            first, *rest = without_keys(found.mend, line).split("\n")
            yield f"  {paint('mend:', 'cyan')} {one_line(first)}"
            yield from (f"      | {one_line(line)}" for line in rest)
        yield ""


def _source_lines(path: str) -> list[str]:
    with suppress(OSError, ValueError):
        if Path(path).is_file() and Path(path).stat().st_size <= 5_000_000:
            return with_line_feeds(decode(Path(path).read_bytes())).split("\n")
    return []


def _underlined(span: Span, line: str, paint: Painter, colour: str) -> Iterator[str]:
    if not line.strip():
        return
    start = span.column - 1
    end = start + min(span.length, 2 * SHOWN_AROUND)
    before = one_line(("..." if start > SHOWN_AROUND else "") + line[max(0, start - SHOWN_AROUND) : start])
    marked = one_line(line[start:end])
    yield f"{span.line:>4} | {before}{marked}{one_line(line[end:], SHOWN_AROUND)}"
    yield f"{'':>{max(4, len(str(span.line)))}} | {' ' * width(before)}{paint('^' * max(1, width(marked)), colour)}"


def as_json(diagnostics: Sequence[Diagnostic]) -> str:
    return json_text({"format": 1, "diagnostics": as_data(diagnostics)})


def as_data(diagnostics: Sequence[Diagnostic]) -> Sequence[Mapping[str, object]]:
    return [
        asdict(found.span)
        | {"severity": found.severity, "rule": found.rule, "message": found.message, "mend": found.mend}
        | {"via": [asdict(span) for span in found.via]}
        for found in diagnostics
    ]


def as_github(diagnostics: Sequence[Diagnostic]) -> Iterator[str]:
    for found in diagnostics:
        yield annotation(found.severity, found.span, found.rule, _with_mend(found))


def as_sarif(diagnostics: Sequence[Diagnostic]) -> str:
    rules = sorted({found.rule for found in diagnostics})
    results = [
        {
            "ruleId": found.rule,
            "ruleIndex": rules.index(found.rule),
            "level": found.severity,
            "message": {"text": _sarif_text(_with_mend(found))},
            "locations": [_sarif_location(found.span)],
            "relatedLocations": [_sarif_location(span) for span in dict.fromkeys(found.via)],
        }
        for found in diagnostics
    ]
    driver = {"name": "bench", "rules": [{"id": rule} for rule in rules]}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json_text({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _sarif_text(text: str) -> str:
    """Escapes a SARIF message, in which `{0}` is a placeholder and `[a](b)` is a link (sections 3.11.5 and 3.11.6)."""
    return _LINK.sub(r"\\[\1\\]", text).replace("{", "{{").replace("}", "}}")


def _sarif_location(span: Span) -> dict[str, object]:
    region = {"startLine": span.line, "startColumn": span.column, "endColumn": span.column + span.length}
    uri = quote(repository_path(span.path), errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def as_line(found: Diagnostic) -> str:
    return one_line(f"{found}; mend: {found.mend}" if found.mend else str(found))


def _with_mend(found: Diagnostic) -> str:
    return f"{found.message}\n{found.mend}" if found.mend else found.message
