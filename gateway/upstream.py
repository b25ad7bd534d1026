"""Sends requests on to a live model, in their own protocol, and streams the replies back. No redirect is followed."""

import asyncio
import urllib.request
from collections.abc import AsyncIterator, Callable
from urllib.parse import unquote, urlsplit, urlunsplit

import aiohttp
from aiohttp import web
from aiohttp.http import HttpProcessingError

from ..common.generic import ignore
from ..common.protocols import Protocol
from ..common.replies import ApiError
from ..records.conversation import Reply, Request, Traffic
from ..records.tokens import Tokens
from .delivery import deliver, reset
from .http import MB, REQUEST_LIMIT
from .model import Done, Forward, Upstream
from .params import with_params
from .protocols import APIS
from .protocols.base import Api
from .protocols.data import dumps
from .redaction import shown_url, without_url_secrets
from .rendering import error_reply
from .upstream_reply import UpstreamReply

_TIMEOUT = aiohttp.ClientTimeout(total=None, connect=20, sock_read=600)
_CHECK_SECONDS = 120
_SENT_ON = ("anthropic-", "openai-beta", "x-openai-", "x-codex-", "x-goog-api-client", "originator", "user-agent")


class _EndpointFailed(Exception):
    """Its message completes a sentence that begins "the model endpoint"."""


class Forwarder:
    """Holds the one client session that a gateway's forwarded requests share."""

    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def relay(
        self, http: web.BaseRequest, api: Api, request: Request, forward: Forward, sent: Callable[[], None]
    ) -> web.StreamResponse:
        incoming = UpstreamReply(api, request, forward.upstream)
        try:
            source = await self.post(api, request, forward.upstream)
        except _EndpointFailed as failure:
            # The harness is told no more than this, since an address can hold a secret too.
            error = ApiError(502, "bench got no reply from the model endpoint")
            forward.done(Reply(error=error), Tokens(), _describe(forward.upstream, incoming, str(failure)))
            return await deliver(http, error_reply(api, error), sent)
        except asyncio.CancelledError:
            forward.done(Reply(), Tokens(), None)
            raise

        response = web.StreamResponse(status=source.status, headers=incoming.begin(source.status, source.headers))
        broke, client_left = None, True
        try:
            await response.prepare(http)
            async for data in _relay_body(source, incoming, forward.progress):
                await response.write(data)
            client_left = False
        except _EndpointFailed as failure:
            broke, client_left = str(failure), False
        finally:
            source.release()
            live, reply, problem = incoming.outcome()
            if live.finished:
                api.remember(request, live.response)
            # A reply that the client cut short is no fault of the endpoint's.
            problem = broke or (None if client_left and not reply.error else problem)
            forward.done(reply, live.tokens, problem and _describe(forward.upstream, incoming, problem))
            # A client may leave as soon as it has seen the finish.
            if not client_left or live.finished:
                sent()
        await (reset(http) if broke else response.write_eof())
        return response

    async def post(self, api: Api, request: Request, upstream: Upstream) -> aiohttp.ClientResponse:
        if self._session is None:
            self._session = aiohttp.ClientSession(timeout=_TIMEOUT, cookie_jar=aiohttp.DummyCookieJar())
        try:
            url = outgoing_url(api, request, upstream)
            if not url.startswith(("http://", "https://")):
                raise ValueError("its address must start with http:// or https://")
            body = with_params(api.upstream_body(request, upstream), upstream.params, api.param_places)
            source = await self._session.post(
                url,
                data=dumps(body).encode(),
                headers=_outgoing_headers(api, request, upstream),
                allow_redirects=False,
                proxy=_proxy(url),
            )
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _EndpointFailed(f"cannot be reached: {_cause(error)}") from None
        if 300 <= source.status < 400:
            source.release()
            target = source.headers.get("Location", "another address")
            raise _EndpointFailed(f"redirects to {target} (HTTP {source.status}); give that address instead")
        return source


async def check_upstream(upstream: Upstream, protocol: Protocol, done: Done = ignore) -> str | None:
    """Sends one tiny real request. Returns why the endpoint is unusable, or None if it works."""
    api = APIS[protocol]()
    request = api.decode(Traffic("POST", "/", {}, dumps(api.check_body)), api.check_body)
    incoming, forwarder = UpstreamReply(api, request, upstream), Forwarder()
    try:
        async with asyncio.timeout(_CHECK_SECONDS), await forwarder.post(api, request, upstream) as source:
            incoming.begin(source.status, source.headers)
            async for _ in _relay_body(source, incoming):
                pass
        live, reply, problem = incoming.outcome()
        done(reply, live.tokens, problem)
        if reply.error and (not problem or reply.error.status == 404):
            asked = f"a request for {upstream.model} in the {protocol} protocol"
            problem = f"answered {asked} with HTTP {reply.error.status}: {reply.error.message}"
    except _EndpointFailed as failure:
        problem = str(failure)
    except TimeoutError:
        problem = f"did not answer within {_CHECK_SECONDS} s"
    finally:
        await forwarder.close()
    return problem and _describe(upstream, incoming, problem)


def outgoing_url(api: Api, request: Request, upstream: Upstream) -> str:
    base = urlsplit(upstream.url.strip())
    path = api.upstream_path(request, upstream)
    query = request.traffic.url.partition("?")[2]
    kept = [pair for pair in query.split("&") if unquote(pair).partition("=")[0] in ("alt", "$alt", "beta")]
    return urlunsplit((base.scheme, base.netloc, path, "&".join(filter(None, [base.query, *kept])), ""))


def _outgoing_headers(api: Api, request: Request, upstream: Upstream) -> dict[str, str]:
    """The real key goes into one header and nowhere else. A client may choose the API's version, but not the key."""
    chosen = {name: value for name, value in request.traffic.headers.items() if name.startswith(_SENT_ON)}
    fixed = {"content-type": "application/json", "accept-encoding": "identity"}
    return api.upstream_headers(upstream) | chosen | fixed


async def _relay_body(
    source: aiohttp.ClientResponse, incoming: UpstreamReply, progress: Callable[[], None] = ignore
) -> AsyncIterator[bytes]:
    size = 0
    try:
        async for data in source.content.iter_any():
            size += len(data)
            if size > REQUEST_LIMIT:
                raise _EndpointFailed(f"sent a reply larger than {REQUEST_LIMIT // MB} MB")
            pieces, passed = incoming.pieces, incoming.feed(data)
            if incoming.pieces > pieces:
                progress()
            if passed:
                yield passed
    except (aiohttp.ClientError, HttpProcessingError, OSError) as error:
        raise _EndpointFailed(f"broke off its reply: {_cause(error)}") from None
    if passed := incoming.end():
        yield passed


def _proxy(url: str) -> str | None:
    """The environment's proxy. aiohttp's own `trust_env` would also send credentials from ~/.netrc."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(host):
        return None
    return urllib.request.getproxies().get(parts.scheme)


def _cause(error: Exception) -> str:
    return str(error) or type(error).__name__


def _describe(upstream: Upstream, incoming: UpstreamReply, problem: str) -> str:
    url, key = upstream.url, upstream.key.strip()
    return incoming.redact(f"the model endpoint {shown_url(url, key)} {without_url_secrets(problem, url, key)}", False)
