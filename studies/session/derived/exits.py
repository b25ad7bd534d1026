"""How a shell command ended, read from its result. Each harness words that in its own way."""

import json
import re
from contextlib import suppress

from ..words import call_sounds_failed

_EXIT = re.compile(r"""(?:exit(?:ed with)?[ _]code|returncode)"?:? (-?\d{1,9})""", re.IGNORECASE)


def stated_exits(output: str) -> set[int]:
    """The exit codes that a result mentions. There may be several, since it includes the command's own output."""
    return {int(code) for code in _EXIT.findall(output)}


def seems_failed(output: str) -> bool:
    """Guesses whether a call failed, for when neither the protocol nor the profile tells."""
    exits = stated_exits(output)
    return any(exits) if exits else call_sounds_failed(output)


def opencode_exits(stdout: str) -> dict[str, int | None]:
    """Exit codes by call id. OpenCode does not tell them to its model, and prints them only in its JSON events."""
    exits: dict[str, int | None] = {}
    for line in stdout.split("\n"):
        with suppress(ValueError, RecursionError, LookupError, TypeError):
            part = json.loads(line)["part"]
            exits[part["callID"]] = part["state"]["metadata"]["exit"]
    return exits
