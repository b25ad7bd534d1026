"""The mock provider: reads each request, asks the model, and sends what it answers. Any key is accepted."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import assert_never

from aiohttp import web

from ..common.replies import ApiError
from ..records.conversation import Request, Traffic
from ..records.pool import Pool
from .delivery import deliver
from .http import HttpServer
from .model import Forward, Model
from .protocols import APIS, RULES, find_route
from .protocols.base import Api
from .protocols.counting import input_tokens
from .protocols.data import loads
from .rendering import HttpReply, error_reply, json_reply, rejection_reply, render, stored_reply
from .upstream import Forwarder


class Gateway(HttpServer):
    """Serves all four protocols, told apart by route. Made inside a running loop."""

    def __init__(
        self,
        model: Model,
        on_failure: Callable[[Exception], None] | None = None,
        *,
        tolerate: Iterable[str] = (),
        live: bool = False,
    ) -> None:
        """`on_failure` is called when bench could not make a reply, and sent a 500 instead.

        `tolerate` has the ids of rules to switch off. With `live`, so are the rules that only the endpoint can judge.
        """
        super().__init__()
        self._model, self._on_failure = model, on_failure
        self._apis = {protocol: api() for protocol, api in APIS.items()}
        self._skipped_rules = {*tolerate, *(rule.id for rule in RULES.values() if live and rule.scripted_only)}
        self._forwarder = Forwarder()

    async def close(self) -> None:
        await super().close()
        await self._forwarder.close()

    def _record(self, traffic: Traffic) -> None:
        self._model.heard(traffic)

    def _malformed(self) -> None:
        self._model.overrun("a request to the gateway is not valid HTTP")

    async def _respond(self, http: web.BaseRequest, traffic: Traffic, problem: ApiError | None) -> web.StreamResponse:
        route = find_route(traffic)
        api = self._apis[route.protocol]
        if problem:
            return await self._give_up(http, api, problem)
        if route.action == "unknown":
            message = f"bench's mock provider has no route for {traffic.method} {traffic.url.partition('?')[0]}"
            return await deliver(http, error_reply(api, ApiError(404, message)))
        if route.action in ("models", "model"):
            return await deliver(http, json_reply(api, api.model(route.name) if route.name else api.models()))
        if route.action == "stored":
            return await deliver(http, stored_reply(api, route.name, http.query))
        try:
            request = _decode(api, traffic, self._pool)
        except (ValueError, RecursionError) as error:
            message = f"the body of a request to {traffic.url.partition('?')[0]} is not a JSON object: {error}"
            return await self._give_up(http, api, ApiError(400, message))
        if route.action == "count":
            return await deliver(http, self._count(api, request))
        if route.action != "reply":
            assert_never(route.action)
        rejection = None
        if found := api.find_breach(request, self._skipped_rules):
            rule, breach = found
            request = replace(request, rejection=breach.message, broken_rule=rule.id)
            rejection = rejection_reply(api, rule.status, breach)
        try:
            return await self._reply(http, api, request, rejection)
        finally:
            self._model.closed(request)

    def _count(self, api: Api, request: Request) -> HttpReply:
        """Of the provider's rules, only its limit on size is known to hold on a counting route."""
        others = {rule.id for rule in api.rules if rule.status != 413}
        if found := api.find_breach(request, self._skipped_rules | others):
            return rejection_reply(api, found[0].status, found[1])
        return json_reply(api, api.token_count(input_tokens(request)))

    async def _give_up(self, http: web.BaseRequest, api: Api, problem: ApiError) -> web.StreamResponse:
        self._model.overrun(api.error_message(problem))
        return await deliver(http, error_reply(api, problem))

    async def _reply(
        self, http: web.BaseRequest, api: Api, request: Request, rejection: HttpReply | None
    ) -> web.StreamResponse:
        try:
            answer = await self._model.answer(request)
            outcome = rejection or (answer if isinstance(answer, Forward) else render(api, request, answer))
        except Exception as error:
            if self._on_failure:
                self._on_failure(error)
            # Only the exception's type is sent: its message could quote the scenario, which the harness must not see.
            outcome = error_reply(api, ApiError(500, f"bench failed to reply: {type(error).__name__}"))
            return await deliver(http, outcome)
        if isinstance(outcome, Forward):
            return await self._forwarder.relay(http, api, request, outcome, lambda: self._model.sent(request))
        return await deliver(http, outcome, lambda: self._model.sent(request))


def _decode(api: Api, traffic: Traffic, pool: Pool | None) -> Request:
    body = loads(traffic.body.removeprefix("\ufeff"))
    if not isinstance(body, dict):
        raise ValueError("it is another kind of value")
    return pool.request(api.decode(traffic, pool.json(body))) if pool else api.decode(traffic, body)
