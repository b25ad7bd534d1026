"""Warns of an answer to a question that cannot come."""

from collections.abc import Iterator

from ..diagnostics import Diagnostic
from ..model import SendStep, StimulusStep
from .outline import Outline, warning


def never_asks(outline: Outline) -> Iterator[Diagnostic]:
    run = None
    for step in outline.scenario.steps:
        if isinstance(step, StimulusStep):
            run = outline.known(step.stimulus)
        elif isinstance(step, SendStep) and run and run.entry != "headless" and outline.is_portable(run):
            send = outline.known(step.send)
            if send and send.kind == "approve" and not (run.mode or run.resume or run.hooks):
                message = "this run may do anything unasked, so there is no question to answer"
                yield warning(step, step.span, "never-asks", message, "give its `stimulus` `mode: ask`")
