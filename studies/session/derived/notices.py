"""Claude Code tells how a background command ended in a later notice, not in the call's result."""

import re
from collections.abc import Iterable, Mapping

from .turns import Action

_FAILED = re.compile(
    r"<tool-use-id>([^<]+)</tool-use-id>\s*(?:<output-file>[^<]*</output-file>\s*)?<status>failed</status>"
    r"(?:\s*<summary>.{0,10000}? exit code (\d{1,9})</summary>)?"
)


def mark_failed(actions: Mapping[str, Action], texts: Iterable[str]) -> None:
    """Marks each call, given by its id, that a notice in these texts reports as failed."""
    for text in texts:
        for call_id, code in _FAILED.findall(text):
            if action := actions.get(call_id):
                action.failed, action.exit = True, int(code) if code else None
