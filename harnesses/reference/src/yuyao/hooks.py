"""The user's own commands that run at set points. Most can veto a step, and a guard that cannot run is a veto."""

import json

from .data import Object, as_list, as_object, as_text, parse_object
from .errors import Refused, warn
from .processes import Jobs

FINISH_EVENTS = ("qualityGate", "beforeFinish", "beforeSubmit", "beforeCompletion")
BLOCK = 2
CANNOT_START = (126, 127)
HOOK_TIMEOUT = 60
GATE_TIMEOUT = 600


class Hooks:
    def __init__(self, tables: list[Object], jobs: Jobs) -> None:
        self._tables = tables
        self._jobs = jobs

    def before_shell(self, line: str) -> None:
        event = json.dumps({"event": "beforeShellExecution", "command": line}).encode()
        for hook in self._entries("beforeShellExecution"):
            matcher = as_text(hook.get("matcher") or hook.get("match"))
            if matcher != "*" and matcher not in line:
                continue
            code, output = self._jobs.run(hook["command"], HOOK_TIMEOUT, event)
            if code is None or code in CANNOT_START:
                raise Refused(f"a hook could not run: {output.strip() or 'it timed out'}")
            verdicts = [as_object(parse_object(text)) for text in (output, *output.splitlines())]
            if code == BLOCK or any(verdict.get("decision") == "deny" for verdict in verdicts):
                raise Refused(f"a hook blocked this command: {output.strip()}")

    def objection(self, event: str, **facts: object) -> str | None:
        """Runs every hook of an event, and returns what those said that exited with 2."""
        given = json.dumps({"event": event, **facts}).encode()
        reasons: list[str] = []
        for hook in self._entries(event):
            code, output = self._jobs.run(hook["command"], HOOK_TIMEOUT, given)
            if code == BLOCK or (event == "beforeTool" and code in (None, *CANNOT_START)):
                reasons.append(output.strip() or "it gave no reason")
            elif code != 0:
                warn(f"a hook for {event} failed: {output.strip()}")
        return "\n".join(reasons) or None

    def objection_to_finishing(self) -> str | None:
        for command in dict.fromkeys(hook["command"] for event in FINISH_EVENTS for hook in self._entries(event)):
            code, output = self._jobs.run(command, GATE_TIMEOUT)
            if code != 0:
                return f"the finish gate `{command}` failed:\n{output}"
        return None

    def _entries(self, event: str) -> list[Object]:
        entries = [as_object(entry) for table in self._tables for entry in as_list(table.get(event))]
        return [entry for entry in entries if as_text(entry.get("command"))]
