"""What an editor would show of an ACP session."""

import json
from collections.abc import Iterator
from itertools import groupby

from ...common.data import Data
from ...records.evidence import SessionEvidence


def editor_entries(run: SessionEvidence) -> Iterator[tuple[str, str]]:
    """Each update's kind and text, with neighbouring pieces of text joined. Then how the last prompt ended."""
    for kind, updates in groupby(map(_entry, run.updates or ()), key=lambda entry: entry[0]):
        texts = [text for _, text in updates]
        yield kind, ("" if kind.endswith("_chunk") else "\n").join(texts)
    if run.stop_reason:
        yield "stop reason", run.stop_reason if run.answered else f"{run.stop_reason}: {run.answer}"


def _entry(update: Data) -> tuple[str, str]:
    fields = dict(update) if isinstance(update, dict) else {}
    kind, content = str(fields.pop("sessionUpdate", "")), fields.get("content")
    text = content.get("text") if isinstance(content, dict) else None
    return kind, text if isinstance(text, str) else json.dumps(fields, ensure_ascii=False)
