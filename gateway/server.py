"""The mock provider: reads each request, asks the model, and sends what it answers. Any key is accepted."""

from collections.abc import Callable

from aiohttp import web

from ..dsl.actions import ApiError
from ..oracles.conversation import Request, Traffic
from .codecs import CODECS
from .codecs.base import Codec
from .codecs.data import loads
from .delivery import deliver
from .forward import Forwarder
from .listener import Listener
from .model import Forward, Model
from .routes import find_route
from .wire import document, refusal, render

_CHARACTERS_PER_TOKEN = 4


class Gateway(Listener):
    """Serves all four protocols, told apart by route. Made inside a running loop."""

    def __init__(self, model: Model, on_failure: Callable[[Exception], None] | None = None) -> None:
        """`on_failure` is told when a reply could not be made, and a 500 went out in its place."""
        super().__init__()
        self._model, self._on_failure = model, on_failure
        self._codecs = {protocol: codec() for protocol, codec in CODECS.items()}
        self._forwarder = Forwarder()

    async def close(self) -> None:
        await super().close()
        await self._forwarder.close()

    def _heard(self, traffic: Traffic) -> None:
        self._model.heard(traffic)

    def _malformed(self) -> None:
        self._model.overrun("a request to the gateway is not valid HTTP")

    async def _respond(self, http: web.BaseRequest, traffic: Traffic, problem: ApiError | None) -> web.StreamResponse:
        route = find_route(traffic)
        codec = self._codecs[route.protocol]
        if problem:
            return await self._give_up(http, codec, problem)
        if route.action == "unknown":
            message = f"bench's mock provider has no route for {traffic.method} {traffic.url.partition('?')[0]}"
            return await deliver(http, refusal(codec, ApiError(404, message)))
        if route.action in ("models", "model"):
            return await deliver(http, document(codec.model(route.model) if route.model else codec.models()))
        try:
            request = _decode(codec, traffic)
        except (ValueError, RecursionError) as error:
            message = f"the body of a request to {traffic.url.partition('?')[0]} is not a JSON object: {error}"
            return await self._give_up(http, codec, ApiError(400, message))
        if route.action == "count":
            characters = sum(len(message.text) for message in request.messages)
            return await deliver(http, document(codec.token_count(characters // _CHARACTERS_PER_TOKEN + 1)))
        try:
            return await self._reply(http, codec, request)
        finally:
            self._model.closed(request)

    async def _give_up(self, http: web.BaseRequest, codec: Codec, problem: ApiError) -> web.StreamResponse:
        self._model.overrun(codec.error_message(problem))
        return await deliver(http, refusal(codec, problem))

    async def _reply(self, http: web.BaseRequest, codec: Codec, request: Request) -> web.StreamResponse:
        try:
            answer = await self._model.answer(request)
            if request.rejection:
                outcome = refusal(codec, ApiError(400, request.rejection))
            else:
                outcome = answer if isinstance(answer, Forward) else render(codec, request, answer)
        except Exception as error:
            if self._on_failure:
                self._on_failure(error)
            # Only the kind is told: the message could quote the scenario, which the harness must not see.
            return await deliver(http, refusal(codec, ApiError(500, f"bench failed to reply: {type(error).__name__}")))
        if isinstance(outcome, Forward):
            return await self._forwarder.relay(http, codec, request, outcome, lambda: self._model.sent(request))
        return await deliver(http, outcome, lambda: self._model.sent(request))


def _decode(codec: Codec, traffic: Traffic) -> Request:
    body = loads(traffic.body.removeprefix("\ufeff"))
    if not isinstance(body, dict):
        raise ValueError("it is another kind of value")
    return codec.decode(traffic, body)
