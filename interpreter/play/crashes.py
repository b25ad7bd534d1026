"""Finds a session that crashed without any check noticing. Checks that nothing leaked or changed hold on one."""

import re
import signal
from collections.abc import Sequence

from ...dsl.model import Scenario, Step
from ...dsl.rules.outline import Outline
from ...dsl.rules.runs import looks_at_ending, may_not_ask, steps_by_run, text_about
from ..sessions import Session
from .decide import Decision

_FAULTS = {128 + each: each.name for each in (signal.SIGSEGV, signal.SIGABRT, signal.SIGILL, signal.SIGFPE)}
_COUNTS_REQUESTS = re.compile(r"\blen\((\w+\.)?requests\)|(?<!http\.)\brequests *==")


def unnoticed_crash(scenario: Scenario, sessions: Sequence[Session]) -> Decision | None:
    for session, steps in zip(sessions, steps_by_run(scenario.steps), strict=False):
        if session.run.exit and not session.told_to_stop and (what := _crash(scenario, session, steps)):
            reason = f"the harness {what}, so the checks may hold only because it broke down; if that is expected"
            return Decision("inconclusive", f"{reason}, check `exit == {session.run.exit}`", steps[0].span)
    return None


def _crash(scenario: Scenario, session: Session, steps: Sequence[Step]) -> str | None:
    code, checks = session.run.exit, text_about(scenario, steps)
    if code in _FAULTS:
        return None if re.search(rf"\b{code}\b", checks) else f"died of {_FAULTS[code]}"
    if looks_at_ending(checks):
        return None
    if not any(exchange.kind == "main" for exchange in session.run.exchanges):
        foreseen = _COUNTS_REQUESTS.search(checks) or may_not_ask(Outline(scenario), steps)
        return None if foreseen else f"exited with {code} before it asked the model anything"
    # A call with no result is left to `untried_call`. But that expects none for a call that the user was asked about.
    if session.launch.io != "once" and (session.run.approvals or all(call.result for call in session.run.calls)):
        return f"exited with {code} in the middle of its session"
    return None
