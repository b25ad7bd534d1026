"""The web server that `seed.http` puts in place. It records every request and never passes one on."""

import re
from urllib.parse import unquote

from aiohttp import web

from ..dsl.actions import ApiError, HttpRoute
from ..oracles.conversation import Traffic
from .listener import Listener

_NOT_IN_A_NAME = re.compile(r"[^!#$%&'*+.^_`|~0-9A-Za-z-]")
_NOT_IN_A_VALUE = re.compile("[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]+")
_FRAMING = ("content-length", "transfer-encoding")


class HttpFixture(Listener):
    """Made inside a running loop. Routes can be added while it serves."""

    def __init__(self) -> None:
        super().__init__()
        self.routes: dict[str, HttpRoute] = {}
        """By path. A route written with a query is preferred for exactly that query."""
        self.requests: list[Traffic] = []

    def _malformed(self) -> None:
        # Something did connect, so a check that nothing came must not hold.
        self.requests.append(Traffic("UNKNOWN", "", {}, ""))

    def _heard(self, traffic: Traffic) -> None:
        self.requests.append(traffic)

    async def _respond(self, http: web.BaseRequest, traffic: Traffic, problem: ApiError | None) -> web.StreamResponse:
        if traffic.method == "CONNECT" or not traffic.url.startswith(("/", "*")):
            response = _response(HttpRoute(502, body=f"bench's HTTP fixture does not proxy to {traffic.url}\n"))
            response.force_close()
            return response
        if problem:
            return _response(HttpRoute(problem.status, body=f"{problem.message}\n"))
        path = traffic.url.partition("?")[0]
        for name in (traffic.url, unquote(traffic.url), path, unquote(path)):
            if name in self.routes:
                return _response(self.routes[name])
        return _response(HttpRoute(404, body=f"bench's HTTP fixture has no route for {path}\n"))


def _response(route: HttpRoute) -> web.Response:
    headers = {
        _NOT_IN_A_NAME.sub("-", name): _NOT_IN_A_VALUE.sub(" ", value).strip()
        for name, value in route.headers.items()
        if name and name.lower() not in _FRAMING
    }
    response = web.Response(status=route.status, headers=headers, body=route.body.encode(errors="replace"))
    response.headers.setdefault("Content-Type", "text/plain; charset=utf-8")
    return response
