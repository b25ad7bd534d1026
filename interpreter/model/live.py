"""The live model: has each request forwarded to an endpoint, and records its reply and its cost."""

from ...gateway import Forward
from ...oracles.conversation import Reply, Request, Traffic
from ...oracles.evidence import CallRecord, Exchange
from ...oracles.tokens import Tokens
from ..live import LiveModel as Endpoint
from ..pulse import Stop
from ..stage import Stage
from .recorder import Recorder
from .scripted import ENDED


class LiveModel:
    def __init__(self, stage: Stage, recorder: Recorder, max_requests: int, endpoint: Endpoint) -> None:
        self._stage, self._recorder, self._max_requests, self._endpoint = stage, recorder, max_requests, endpoint
        self._unpriced: set[Request] = set()
        """Requests whose replies reported no tokens, although there is a cap to keep."""
        self.outages: dict[int, str] = {}
        """By run, the endpoint's failure if it was the last thing that the run heard from it."""

    def heard(self, traffic: Traffic) -> None:
        self._recorder.add_traffic(traffic)

    async def answer(self, request: Request) -> Reply | Forward:
        try:
            exchange = self._recorder.add_request(request)
            if sum(len(run.exchanges) for run in self._stage.evidence.runs) > self._max_requests:
                raise Stop("fail", f"the harness sent more than {self._max_requests} requests (`max_requests`)")
            self._stage.pulse.beat()
            return ENDED if self._stage.pulse.failed else self._forward(exchange)
        except Exception as failure:
            self._stage.pulse.fail(failure)
            return ENDED

    def sent(self, request: Request) -> None:
        # Only a whole reply is held to this, since tokens are reported at the end.
        if request in self._unpriced:
            self._stage.pulse.fail(Stop("error", "the endpoint reports no tokens, so --max-cost cannot be kept"))

    def closed(self, request: Request) -> None:
        self._recorder.close(request)
        self._stage.pulse.beat()

    def overrun(self, reason: str) -> None:
        self._stage.pulse.fail(Stop("fail", reason))

    def _forward(self, exchange: Exchange) -> Forward:
        live, runs = self._endpoint, self._stage.evidence.runs
        if refusal := live.budget.refusal:
            raise Stop("error", refusal)
        run, run_number = runs[-1], len(runs)
        offered = {tool.name for tool in exchange.request.tools}

        def done(reply: Reply, tokens: Tokens, problem: str | None) -> None:
            exchange.reply, exchange.tokens = reply, tokens
            run.calls.extend(CallRecord(call, None, call.name in offered) for call in reply.calls if call.id)
            cost = live.cost(tokens)
            live.budget.spent += cost or 0.0
            if cost is None and live.budget.most is not None and not (reply.error or problem):
                self._unpriced.add(exchange.request)
            if reply.error and (reply.error.status in (402, 404, 408, 429) or reply.error.status >= 500):
                problem = problem or f"it answered {reply.error.status}: {reply.error.message}"
            if exchange.kind == "main":
                self.outages.pop(run_number, None)
                self.outages |= {run_number: problem} if problem else {}

        return Forward(live.upstream, done)
