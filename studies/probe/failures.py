"""Learns a profile's `failure` pattern from the results of calls that were meant to fail. No I/O.

A pattern that misses a failure would let `not call.failed` hold, while no pattern only skips the scenario. So there is
no pattern unless it fits every failure that was seen.
"""

import re
from collections.abc import Mapping, Sequence

from ...common.data import Data

_MISSING = "no-such-file.txt"
_FAILING: dict[str, Data] = {
    "shell": "sh -c 'exit 37'",
    "read": _MISSING,
    "write": {"path": "/dev/null/file.txt", "content": "text\n"},
    "edit": {"path": _MISSING, "old": "old\n", "new": "new\n"},
}
_FRAMEWORK_MARKS = (
    r"^An error occurred while (running the tool|parsing tool arguments)",  # OpenAI Agents SDK
    r"Fix the errors and try again\.$",  # Pydantic AI
)
"""What a framework puts in the result of any tool that fails."""
_MARKS = (
    *_FRAMEWORK_MARKS,
    r"(?i:\b(exit|exited with|return)[ _]?(code|status)?\W{1,3}[1-9])",
    r"(?i:^\W{0,3}(\w*error|failed)\b)",
)


def trial_turns(tools: Mapping[str, Data]) -> tuple[list[dict[str, Data]], list[dict[str, Data]]]:
    """Calls that should work, and calls that should fail."""
    working: list[dict[str, Data]] = [{"shell": "echo fine"}] if "shell" in tools else []
    failing: list[dict[str, Data]] = [{call: value} for call, value in _FAILING.items() if call in tools]
    if isinstance(harmless := tools.get("harmless"), dict):
        failing.append({"tool": {"name": harmless["name"], "arguments": "[]"}})
    return working, failing


def failure_pattern(worked: Sequence[str], failed: Sequence[str]) -> str | None:
    """A pattern that fits all of `failed` and none of `worked`."""
    # With no working call to compare, the failures come from bad arguments, and a tool's own may look different.
    marks = [mark for mark in (_MARKS if worked else _FRAMEWORK_MARKS) if not any(re.search(mark, t) for t in worked)]
    found = [next((mark for mark in marks if re.search(mark, text)), "") for text in failed]
    return "|".join(dict.fromkeys(found)) if found and all(found) else None
