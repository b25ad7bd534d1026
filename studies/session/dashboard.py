"""The dashboard's server. It listens only on loopback, and refuses requests with another site's Host or Origin."""

import asyncio
import socket
from collections.abc import AsyncGenerator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from .formula import score
from .library import LogLibrary, UnknownSession, contents
from .model import WorkLogError
from .peers import is_another_user

_STATIC = Path(__file__).with_name("static")
_FILES = {
    "/": (_STATIC / "index.html", "text/html"),
    "/static/app.js": (_STATIC / "app.js", "text/javascript"),
    "/static/patch.js": (_STATIC / "patch.js", "text/javascript"),
    "/static/dashboard.css": (_STATIC / "dashboard.css", "text/css"),
    "/static/theme.css": (Path(__file__).parents[2] / "reports" / "html" / "theme.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@asynccontextmanager
async def dashboard(library: LogLibrary, port: int) -> AsyncGenerator[str]:
    """Serves the dashboard and yields its URL. If `port` is taken, it uses a free one."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError:
        listener = socket.create_server(("127.0.0.1", 0))
    with listener:
        port = listener.getsockname()[1]
        runner = web.AppRunner(_application(library, port), access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            yield f"http://127.0.0.1:{port}"
        finally:
            await runner.cleanup()


def _application(library: LogLibrary, port: int) -> web.Application:
    hosts = [name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")]

    @web.middleware
    async def only_local(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        client = request.transport and request.transport.get_extra_info("peername")
        if not client or await asyncio.to_thread(is_another_user, client, ("127.0.0.1", port)):
            response = web.json_response({"detail": "only the user who started the dashboard can open it"}, status=403)
        elif host in hosts and request.headers.get("Origin") in (None, f"http://{host}"):
            response = await handler(request)
        else:
            response = web.json_response({"detail": f"open the dashboard at http://{hosts[0]}"}, status=403)
        response.headers.update(_HEADERS)
        return response

    def whole(session_id: str) -> object:
        log = library.load(session_id)
        scored = score(log)
        weights = {metric.name: metric.weight for metric in scored.metrics}
        return {"session": library.summary(session_id), "score": scored.as_json(), "weights": weights, **contents(log)}

    def only_score(session_id: str) -> object:
        return score(library.load(session_id)).as_json()

    application = web.Application(middlewares=[only_local])
    application.add_routes(
        [
            *(web.get(route, _file) for route in _FILES),
            web.get("/api/status", _api(lambda: {"mcp_connected": library.mcp_connected, "root": str(library.root)})),
            web.get("/api/sessions", _api(library.listing)),
            web.get("/api/sessions/{session_id:[^/]+}", _api(whole)),
            web.get("/api/sessions/{session_id:[^/]+}/score", _api(only_score)),
            web.post("/api/refresh", _api(library.refresh)),
        ]
    )
    return application


async def _file(request: web.Request) -> web.Response:
    path, kind = _FILES[request.path]
    return web.Response(body=path.read_bytes(), content_type=kind, charset="utf-8")


def _api(answer: Callable[..., object]) -> Handler:
    async def handler(request: web.Request) -> web.Response:
        try:
            return web.json_response(await asyncio.to_thread(answer, **request.match_info))
        except WorkLogError as error:
            return web.json_response({"detail": str(error)}, status=404 if isinstance(error, UnknownSession) else 500)

    return handler
