"""Carries an MCP server's messages over Streamable HTTP: its sessions, its event streams and its bearer token."""

import asyncio
import json
from collections.abc import Callable
from itertools import count

from aiohttp import web

from ...common.replies import ApiError
from ...gateway.http import HttpServer
from ...records.conversation import Traffic
from ...sandbox.mcp_server import (
    BAD_VERSION,
    NO_SUCH_METHOD,
    PARSE_ERROR,
    STATELESS_VERSIONS,
    Client,
    McpServer,
    Message,
    error_message,
    read_messages,
    version_of,
)

PATH = "/mcp"
_SESSION = "mcp-session-id"
_REFUSED = -32000


class _Outbox(Client):
    """The messages for one response, or for a session's own stream."""

    def __init__(self, restart: Callable[[], None], session: Client | None = None) -> None:
        super().__init__(session and session.delayed)
        self._restart = restart
        self.messages: list[Message] = []
        self.changed = asyncio.Event()
        self.died = False

    def send(self, message: Message) -> None:
        self.messages.append(message)
        self.changed.set()

    def exit(self, code: int) -> None:
        self.died = True
        self._restart()

    def end_request(self) -> None:
        super().end_request()
        self.changed.set()


class McpHttp(HttpServer):
    def __init__(self, server: McpServer) -> None:
        super().__init__()
        self.server = server
        self.bearer: str | None = None
        self._sessions: dict[str, _Outbox] = {}
        self._numbers = count(1)

    @property
    def has_sessions(self) -> bool:
        return bool(self._sessions)

    def expire_sessions(self) -> None:
        for session_id in [*self._sessions]:
            self._end_session(session_id)

    def _end_session(self, session_id: str) -> None:
        session = self._sessions.pop(session_id)
        self.server.forget(session)
        session.end_request()

    def _malformed(self) -> None:
        pass  # It holds no message to record.

    def _record(self, traffic: Traffic) -> None:
        pass  # `_respond` records the messages, once it knows whether they are let in.

    async def _respond(self, http: web.BaseRequest, traffic: Traffic, problem: ApiError | None) -> web.StreamResponse:
        messages = read_messages(traffic.body) if traffic.method == "POST" else []
        refusal = _error(problem.status, problem.message or "") if problem else self._refusal(traffic, messages)
        for message in messages or ():
            self.server.record(message, traffic.headers, let_in=refusal is None)
        if refusal is not None:
            return refusal
        session_id = traffic.headers.get(_SESSION, "")
        if traffic.method == "GET":
            return await _stream(http, self._sessions[session_id])
        if traffic.method == "DELETE":
            self._end_session(session_id)
            return web.Response()
        return await self._post(http, traffic, messages or [])

    def _refusal(self, traffic: Traffic, messages: list[Message] | None) -> web.Response | None:
        session_id = traffic.headers.get(_SESSION)
        if traffic.url.partition("?")[0].rstrip("/") != PATH:
            return _error(404, "Not found")
        scheme, _, token = traffic.headers.get("authorization", "").partition(" ")
        if self.bearer is not None and (scheme.lower(), token) != ("bearer", self.bearer):
            refusal = _error(401, "The bearer token is missing or wrong")
            refusal.headers["WWW-Authenticate"] = 'Bearer error="invalid_token"'
            return refusal
        if messages is None:
            return _error(400, "Parse error", PARSE_ERROR)
        if traffic.method != "POST" and (traffic.method not in ("GET", "DELETE") or session_id is None):
            return _error(405, "Method not allowed")
        if messages and (_is_handshake(messages) or self._is_stateless(traffic, messages)):
            return None
        if session_id is None:
            return _error(400, "The Mcp-Session-Id header is missing")
        return None if session_id in self._sessions else _error(404, "Session not found", -32001)

    def _is_stateless(self, traffic: Traffic, messages: list[Message]) -> bool:
        asked = traffic.headers.get("mcp-protocol-version") in STATELESS_VERSIONS or any(map(version_of, messages))
        return asked and self.server.stateless

    async def _post(self, http: web.BaseRequest, traffic: Traffic, messages: list[Message]) -> web.StreamResponse:
        session_id, headers = traffic.headers.get(_SESSION, ""), dict[str, str]()
        if _is_handshake(messages):
            session_id = headers[_SESSION] = f"session-{next(self._numbers)}"
            self._sessions[session_id] = _Outbox(self.expire_sessions)
            self._sessions[session_id].open_requests = 1  # Its stream stays open until the session ends.
        session = self._sessions.get(session_id)
        outbox = _Outbox(self.expire_sessions, session)
        for message in messages:
            self.server.answer(message, outbox, session or outbox)
        if outbox.open_requests or outbox.died:
            try:
                return await _stream(http, outbox)
            finally:
                # With no session, a client cancels a request by hanging up.
                for cancel in [] if session else [*outbox.delayed.values()]:
                    cancel()
        if not outbox.messages:
            return web.Response(status=202)
        if traffic.body.lstrip().startswith("["):
            return web.json_response(outbox.messages, headers=headers)
        status = _stateless_status(outbox.messages[0]) if self._is_stateless(traffic, messages) else 200
        return web.json_response(outbox.messages[0], status=status, headers=headers)


async def _stream(http: web.BaseRequest, outbox: _Outbox) -> web.StreamResponse:
    """Sends each message as an event, until no request is open."""
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "Cache-Control": "no-cache"})
    await response.prepare(http)
    while not outbox.died and (outbox.messages or outbox.open_requests):
        if outbox.messages:
            await response.write(f"event: message\ndata: {json.dumps(outbox.messages.pop(0))}\n\n".encode())
        else:
            outbox.changed.clear()
            await outbox.changed.wait()
    if outbox.died and http.transport:
        http.transport.abort()
    return response


def _is_handshake(messages: list[Message]) -> bool:
    return any(message.get("method") == "initialize" for message in messages)


def _stateless_status(answer: Message) -> int:
    """With no session, some errors have an HTTP status of their own."""
    error = answer.get("error")
    code = error.get("code") if isinstance(error, dict) else None
    return 400 if code == BAD_VERSION else 404 if code == NO_SUCH_METHOD else 200


def _error(status: int, text: str, code: int = _REFUSED) -> web.Response:
    return web.json_response(error_message(code, text), status=status)
