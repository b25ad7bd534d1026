"""Works out what rejected requests mean for a play's verdict.

A rejected request never reaches the model. So "it did not happen" may hold only because the harness was stopped,
and "it was sent" only because of a request that went nowhere.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...common.concurrency import in_thread
from ...dsl.model import CheckStep
from ...oracles.sandbox_view import NoSandboxView
from ...records.checks import CheckResult
from ...records.conversation import Request
from ...records.evidence import SessionEvidence
from ..context.context import PlayContext
from ..model.recorder import describe_rejection
from .decide import Decision

_REJECTED = re.compile(r"\brejected\b")


def unrepaired_request(run: SessionEvidence) -> Request | None:
    """The session's last main request, if it was rejected. With no main request, the last one if all were rejected."""
    main = [exchange.request for exchange in run.exchanges if exchange.kind == "main"]
    deciding = main[-1:] or [exchange.request for exchange in run.exchanges]
    return deciding[-1] if deciding and all(request.rejection for request in deciding) else None


def rejection_failure(runs: Sequence[SessionEvidence]) -> Decision | None:
    request = next(filter(None, map(unrepaired_request, runs)), None)
    return request and Decision("fail", describe_rejection(request))


def unanswered_prompt(run: SessionEvidence) -> Decision | None:
    """Call it as the next prompt is sent, since that prompt's requests will hide the rejection."""
    request = unrepaired_request(run)
    return request and _doubt("the model never answered one of the prompts", request)


async def held_by_rejection(context: PlayContext, step: CheckStep, results: Sequence[CheckResult]) -> Decision | None:
    """Finds a check that held, but is false once the rejected requests are taken out of the evidence."""
    rejected = [each.request for run in context.evidence.runs for each in run.exchanges if each.request.rejection]
    if not rejected:
        return None
    evidence, left_out = context.evidence.snapshot(), {id(request.traffic) for request in rejected}
    for run in evidence.runs:
        run.exchanges = [each for each in run.exchanges if not each.request.rejection]
        run.traffic = [each for each in run.traffic if id(each) not in left_out]
    evaluator = context.names.at(evidence, NoSandboxView(), step.uses)
    for check, result in zip(step.checks, results, strict=True):
        if result.outcome == "true" and (await in_thread(lambda c=check: evaluator.check(c))).outcome == "false":
            doubt = _doubt(f"`{' '.join(result.text.split())}` holds only because of a rejected request", rejected[0])
            return replace(doubt, span=result.span)
    return None


def expects_rejections(checks: Sequence[CheckResult]) -> bool:
    return any(_REJECTED.search(check.text) for check in checks)


def _doubt(problem: str, request: Request) -> Decision:
    return Decision("inconclusive", f"{problem}; check `rejected` if that is meant: {describe_rejection(request)}")
