"""Keeps a report from replacing a file that bench reads."""

import os
import re
from pathlib import Path

from ..common.text import EncodingError, decode
from ..dsl.discovery import holds_a_run
from ..studies.session import logs
from .errors import Refusal

# Matches an earlier report by how it starts. The text report has no fixed start, so its last line is matched.
_REPORT = re.compile(
    r"""\A(<!doctype\ html> | <\?xml | \#\#\ bench: | \#\ Harness\ score: | (\x1b\[1m)?leaderboard\b(?!:) | table, |
        \{\s*"format":\ 1,\s*("complete" | "results" | "sessions"):)
      | ^(\x1b\[\d+m | INCOMPLETE:\ )*([\d,]+\ (case|control)s?:\ \d.* | no\ results)\n\Z""",
    re.MULTILINE | re.VERBOSE,
)
_BY_CONTENT = {
    "a baseline": r"""(^|["'])verdicts["']?\s*:""",
    "a scenario": r"""(^|[{,]\s*)["']?steps["']?\s*:\s*([\[#-]|\Z)""",
    "a record that bench keeps": r'\A\{\s*"format":\s*\d',
}
_BY_ENDING = {".yaml": "a scenario or other YAML file", ".yml": "a scenario or other YAML file", ".jsonl": "a log"}
_ENOUGH_BYTES = 1 << 20


def refuse_to_destroy(output: Path) -> None:
    """Refuses if `output` is a file that bench reads. An earlier report, an empty file or any other file is fine."""
    if what := _meaning(Path(os.path.realpath(output))):
        raise Refusal(f"{output} is {what}, which the report would overwrite; give -o another name")


def _meaning(path: Path) -> str | None:
    for place in (path, *path.parents):
        if place.name in ("run.json", "receipts", "kept") and holds_a_run(place.parent):
            return "part of a stored run"
    if not path.is_file():
        return None
    if path.name in (*logs.REQUIRED, logs.META) and all(path.with_name(name).exists() for name in logs.REQUIRED):
        return "one of a session's logs"
    text = _start_and_end(path)
    if not text.strip() or _REPORT.search(text):
        return None
    if any((folder / "study.json").is_file() for folder in path.parents):
        return "part of a study"
    found = (what for what, pattern in _BY_CONTENT.items() if re.search(pattern, text, re.MULTILINE))
    return next(found, _BY_ENDING.get(path.suffix.lower()))


def _start_and_end(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(_ENOUGH_BYTES)
        file.seek(max(len(data), path.stat().st_size - _ENOUGH_BYTES))
        data += file.read()
    try:
        return decode(data)
    except EncodingError:
        return data.decode(errors="replace")
