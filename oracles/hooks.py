"""Reads the calls of hooks. What bench could not watch is undecided, so that it never looks like no call."""

import json
from collections.abc import Callable, Mapping

from ..records.evidence import Evidence, HookCall, Unreadable
from .values import Undecided, Value, from_data, stream


def watched_calls(evidence: Evidence) -> list[HookCall]:
    if not evidence.runs:
        raise Unreadable("no run has started")
    if evidence.unwatched_hooks:
        raise Undecided(f"some calls may be missing: {evidence.unwatched_hooks}; check what the hook does instead")
    if not evidence.watches_hooks:
        raise Undecided("bench watches no hook: no `stimulus` has had `hooks`, and no `seed.repository` declares one")
    return evidence.hook_calls


def _input(call: HookCall) -> Value:
    try:
        return from_data(json.loads(call.input))
    except (ValueError, RecursionError):
        raise Unreadable("the harness gave this hook no JSON on stdin") from None


def _ended(call: HookCall) -> HookCall:
    if call.exit is None:
        raise Unreadable("this hook has not ended, or the harness killed it")
    return call


HOOK_READERS: Mapping[str, Callable[[HookCall], Value]] = {
    "event": lambda call: call.event,
    "command": lambda call: call.command,
    "input": _input,
    "exit": lambda call: _ended(call).exit,
    "stdout": lambda call: stream(_ended(call).stdout),
    "stderr": lambda call: stream(_ended(call).stderr),
}
