"""Sends requests on to a live model, in their own protocol, and streams the replies back. No redirect is followed."""

import asyncio
import urllib.request
from collections.abc import AsyncIterator, Callable
from urllib.parse import urlsplit

import aiohttp
from aiohttp import web
from aiohttp.http import HttpProcessingError

from ..dsl.actions import ApiError
from ..oracles.conversation import Protocol, Reply, Request, Traffic
from ..oracles.tokens import Tokens
from .addresses import shown_url, without_url_secrets
from .certificates import trust
from .codecs import CODECS
from .codecs.base import Codec
from .codecs.data import Object, dumps
from .codecs.responses import Responses
from .delivery import deliver, reset
from .listener import MB, REQUEST_LIMIT
from .model import CHECK_PROMPT, Done, Forward, Upstream, ignore
from .passage import Passage, outgoing_body, outgoing_headers, outgoing_url
from .wire import refusal

_TIMEOUT = aiohttp.ClientTimeout(total=None, connect=20, sock_read=600)
_CHECK_SECONDS = 120

_CHECKS: dict[Protocol, Object] = {
    "openai-chat": {"messages": [{"role": "user", "content": CHECK_PROMPT}], "max_completion_tokens": 16},
    "openai-responses": {"input": CHECK_PROMPT, "max_output_tokens": 16, "store": False},
    "anthropic": {"messages": [{"role": "user", "content": CHECK_PROMPT}], "max_tokens": 16},
    "gemini": {
        "contents": [{"role": "user", "parts": [{"text": CHECK_PROMPT}]}],
        "generationConfig": {"maxOutputTokens": 16},
    },
}


class _EndpointFailed(Exception):
    """Its message goes on from "the model endpoint"."""


class Forwarder:
    """Holds the one client session that a gateway's forwarded requests share."""

    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def relay(
        self, http: web.BaseRequest, codec: Codec, request: Request, forward: Forward, sent: Callable[[], None]
    ) -> web.StreamResponse:
        passage = Passage(request, forward.upstream)
        try:
            source = await self.post(request, forward.upstream)
        except _EndpointFailed as failure:
            # The harness is told no more than this, since an address can hold a secret too.
            error = ApiError(502, "bench got no reply from the model endpoint")
            forward.done(Reply(error=error), Tokens(), _describe(forward.upstream, passage, str(failure)))
            return await deliver(http, refusal(codec, error), sent)
        except asyncio.CancelledError:
            forward.done(Reply(), Tokens(), None)
            raise

        response = web.StreamResponse(status=source.status, headers=passage.begin(source.status, source.headers))
        broke, client_left = None, True
        try:
            await response.prepare(http)
            async for data in _passing(source, passage, forward.progress):
                await response.write(data)
            client_left = False
        except _EndpointFailed as failure:
            broke, client_left = str(failure), False
        finally:
            source.release()
            reading, reply, problem = passage.outcome()
            if isinstance(codec, Responses) and reading.finished:
                codec.remember(request, reading.response)
            # A reply that the client cut short is no fault of the endpoint's.
            problem = broke or (None if client_left and not reply.error else problem)
            forward.done(reply, reading.tokens, problem and _describe(forward.upstream, passage, problem))
            # A client may leave as soon as it has seen the finish.
            if not client_left or reading.finished:
                sent()
        await (reset(http) if broke else response.write_eof())
        return response

    async def post(self, request: Request, upstream: Upstream) -> aiohttp.ClientResponse:
        if self._session is None:
            connector, jar = aiohttp.TCPConnector(ssl=trust()), aiohttp.DummyCookieJar()
            self._session = aiohttp.ClientSession(connector=connector, timeout=_TIMEOUT, cookie_jar=jar)
        try:
            url = outgoing_url(request, upstream)
            if not url.startswith(("http://", "https://")):
                raise ValueError("its address must start with http:// or https://")
            source = await self._session.post(
                url,
                data=outgoing_body(request, upstream),
                headers=outgoing_headers(request, upstream),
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
    """Why the endpoint is unusable, found with one tiny real request; None if it is usable."""
    body = _CHECKS[protocol]
    request = CODECS[protocol]().decode(Traffic("POST", "/", {}, dumps(body)), body)
    passage, forwarder = Passage(request, upstream), Forwarder()
    try:
        async with asyncio.timeout(_CHECK_SECONDS), await forwarder.post(request, upstream) as source:
            passage.begin(source.status, source.headers)
            async for _ in _passing(source, passage):
                pass
        reading, reply, problem = passage.outcome()
        done(reply, reading.tokens, problem)
        if reply.error and (not problem or reply.error.status == 404):
            asked = f"a request for {upstream.model} in the {protocol} protocol"
            problem = f"answered {asked} with HTTP {reply.error.status}: {reply.error.message}"
    except _EndpointFailed as failure:
        problem = str(failure)
    except TimeoutError:
        problem = f"did not answer within {_CHECK_SECONDS} s"
    finally:
        await forwarder.close()
    return problem and _describe(upstream, passage, problem)


async def _passing(
    source: aiohttp.ClientResponse, passage: Passage, progress: Callable[[], None] = ignore
) -> AsyncIterator[bytes]:
    size = 0
    try:
        async for data in source.content.iter_any():
            size += len(data)
            if size > REQUEST_LIMIT:
                raise _EndpointFailed(f"sent a reply larger than {REQUEST_LIMIT // MB} MB")
            pieces, passed = passage.pieces, passage.feed(data)
            if passage.pieces > pieces:
                progress()
            if passed:
                yield passed
    except (aiohttp.ClientError, HttpProcessingError, OSError) as error:
        raise _EndpointFailed(f"broke off its reply: {_cause(error)}") from None
    if passed := passage.end():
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


def _describe(upstream: Upstream, passage: Passage, problem: str) -> str:
    url, key = upstream.url, upstream.key.strip()
    return passage.blank(f"the model endpoint {shown_url(url, key)} {without_url_secrets(problem, url, key)}", False)
