"""`# bench: ignore[rule-id]` silences a warning. Errors cannot be silenced."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..diagnostics import Diagnostic, LoadError, Span
from ..loader import read_source

_COMMENT = re.compile(r"(?:^|\s)# *bench: *ignore\[([^\]]*)\]")


def unsilenced(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Drops the silenced warnings.

    The comment may be on the warning's line or alone on the line above. The same goes for a `use` that led there.
    """
    files: dict[str, list[str]] = {}

    def silences(span: Span, rule: str) -> bool:
        if span.path not in files:
            files[span.path] = _lines(span.path)
        lines = files[span.path][span.line - 1 : span.line + 1]
        comments = [line for index, line in enumerate(lines) if index or line.lstrip().startswith("#")]
        return any(rule in re.findall(r"[\w-]+", ids) for line in comments for ids in _COMMENT.findall(line))

    return [
        found
        for found in diagnostics
        if found.severity == "error" or not any(silences(span, found.rule) for span in (found.span, *found.via))
    ]


def _lines(path: str) -> list[str]:
    """The file's lines, after an empty one so that they count from 1."""
    try:
        return ["", *read_source(Path(path)).text.split("\n")]
    except LoadError:
        return []
