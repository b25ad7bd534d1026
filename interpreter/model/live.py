"""The live model: has each request forwarded to an endpoint, and records its reply and its cost."""

from ...gateway.model import Forward
from ...records.conversation import Reply, Request, Traffic
from ...records.evidence import CallRecord, Exchange
from ...records.tokens import Tokens
from ..context.context import PlayContext
from ..context.wakeup import Stop
from .endpoint import Endpoint, reported
from .outages import MOST_REFUSALS, Outages, Trip
from .recorder import Recorder
from .replies import ENDED


class LiveModel:
    def __init__(self, context: PlayContext, recorder: Recorder, max_requests: int, endpoint: Endpoint) -> None:
        self._context, self._recorder, self._max_requests, self._endpoint = context, recorder, max_requests, endpoint
        self._unpriced: set[Request] = set()
        """The requests whose replies reported no tokens, although --max-cost needs them."""
        self._outages = Outages()
        self._trips: dict[Request, Trip] = {}

    async def outage(self, stopped: bool, passed_limit: float | None) -> str | None:
        """Says how the endpoint spoilt the play, if it did.

        `passed_limit` is the time limit, if the play ran out of time.
        """
        runs = self._context.evidence.runs
        failed = {n for n, run in enumerate(runs, 1) if run.exit or (stopped and n == len(runs))}
        if problem := self._outages.last_failure(failed):
            return problem
        if passed_limit and (problem := self._outages.waste(passed_limit)):
            return problem
        for run in runs:
            reply = next((exchange.reply for exchange in reversed(run.exchanges) if exchange.kind == "main"), None)
            if reply and reply.error and not reply.error.overflow:
                # Providers word "no credit" in too many ways to list. A plain request shows whether the endpoint is at
                # fault.
                return self._endpoint.budget.refusal() or await self._endpoint.check(self._context.harness.protocol)
        return None

    def heard(self, traffic: Traffic) -> None:
        self._recorder.add_traffic(traffic)

    async def answer(self, request: Request) -> Reply | Forward:
        try:
            exchange = self._recorder.add_request(request)
            if self._outages.refused_in_a_row >= MOST_REFUSALS:
                raise Stop("error", f"the model's endpoint refused {MOST_REFUSALS} requests in a row")
            sent = sum(len(run.exchanges) for run in self._context.evidence.runs)
            if sent - self._outages.refused > self._max_requests:
                raise Stop("fail", f"the harness sent more than {self._max_requests} requests (`max_requests`)")
            self._context.wakeup.wake()
            return ENDED if request.rejection or self._context.wakeup.failed else self._forward(exchange)
        except Exception as failure:
            self._context.wakeup.fail(failure)
            return ENDED

    def sent(self, request: Request) -> None:
        if trip := self._trips.get(request):
            trip.whole = True
        # Check this only once the reply is whole, because tokens are reported at its end.
        if request in self._unpriced:
            self._context.wakeup.fail(Stop("error", "the endpoint reports no tokens, so --max-cost cannot be kept"))

    def closed(self, request: Request) -> None:
        self._trips.pop(request, None)
        self._recorder.close(request)
        self._context.wakeup.wake()

    def overrun(self, reason: str) -> None:
        self._context.wakeup.fail(Stop("fail", reason))

    def _forward(self, exchange: Exchange) -> Forward:
        live, runs = self._endpoint, self._context.evidence.runs
        if refusal := live.budget.refusal():
            raise Stop("error", refusal)
        run = runs[-1]
        trip = self._trips[exchange.request] = self._outages.begin(len(runs), exchange.kind == "main")
        offered = {tool.name for tool in exchange.request.tools}

        def done(reply: Reply, tokens: Tokens, problem: str | None) -> None:
            exchange.reply, exchange.tokens = reply, tokens
            run.calls.extend(CallRecord(call, None, call.name in offered) for call in reply.calls if call.id)
            for call in reply.calls:
                self._recorder.subagents.add_call(exchange.request, call, self._context.harness.delegation_in(call))
            self._outages.end(trip, problem)
            live.charge(reply, tokens)
            if live.budget.most is not None and not (reported(tokens) or reply.error or problem):
                self._unpriced.add(exchange.request)

        return Forward(live.upstream, done, progress=lambda: self._outages.hear(trip))
