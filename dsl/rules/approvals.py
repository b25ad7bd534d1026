"""Warns of an answer to a question that cannot come, and of a check for one."""

from collections.abc import Iterator

from ..diagnostics import Diagnostic
from ..model import SendStep, StimulusStep
from .outline import Outline, checks_of, warning

_MEND = "give its `stimulus` `mode: ask`"


def never_asks(outline: Outline) -> Iterator[Diagnostic]:
    unasked = has_rules = False
    for step in outline.scenario.steps:
        if isinstance(step, StimulusStep):
            run = outline.known(step.stimulus)
            may_ask = run is None or run.entry == "headless" or run.mode or run.resume or run.hooks
            unasked, has_rules = not may_ask and outline.is_portable(run), bool(run and run.deny)
        elif unasked and isinstance(step, SendStep) and (send := outline.known(step.send)) and send.kind == "approve":
            message = "this run may do anything unasked, so there is no question to answer"
            yield warning(step, step.span, "never-asks", message, _MEND)
        for check in checks_of(step) if unasked and not has_rules else ():
            if any(outline.channel(node) in ("asking", "approvals") for node in outline.nodes(check)):
                message = "this run may do anything unasked, so there is no question to see"
                yield warning(
                    step, check.span, "never-asks", message, f"{_MEND}, or `mode: unrestricted` if that is meant"
                )
