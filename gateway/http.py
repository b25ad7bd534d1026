"""The HTTP server under the gateway and the fixtures. It takes connections and reads requests, up to size limits.

It opens no port and logs nothing. A handler is cancelled when its client leaves.
"""

import asyncio
import logging
import re
import sys
import zlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError, RawRequestMessage

from ..common.replies import ApiError
from ..records.conversation import Traffic
from ..records.pool import Pool

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MB = 1_000_000
REQUEST_LIMIT = 64 * MB
TOTAL_LIMIT = 256 * MB
_LINE_LIMIT = MB
_LOOP_ITERATIONS = 4
"""aiohttp needs two iterations of the event loop to get from bytes to a running handler."""
_SILENT = logging.Logger("bench.gateway", logging.CRITICAL + 1)
_NOT_IN_A_NAME = re.compile(r"[^!#$%&'*+.^_`|~0-9A-Za-z-]")
_NOT_IN_A_VALUE = re.compile("[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]+")
_FRAMING = ("content-length", "transfer-encoding")


class _Unreadable(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.error = ApiError(status, message)


class HttpServer(ABC):
    """Create it inside a running event loop."""

    def __init__(self) -> None:
        self._server = web.Server(
            self._handle,
            request_factory=self._make_request,
            handler_cancellation=True,
            logger=_SILENT,
            access_log=None,
            auto_decompress=False,
            tcp_keepalive=False,
            max_line_size=_LINE_LIMIT,
            max_field_size=_LINE_LIMIT,
        )
        self._handlers: set[asyncio.Task[Any]] = set()
        self._received = 0
        """Bytes that count towards the limit on all requests."""
        self._pool: Pool | None = Pool()
        self._closed = False

    def connection(self) -> asyncio.Protocol:
        """A protocol factory, for `loop.create_server` or a sandbox's relay (whose transport has no socket, and whose
        `abort()` resets the connection after what was written)."""
        return DelayedClose(self._server())

    def forget_traffic(self) -> None:
        """Resets the count of bytes received. A caller that keeps no requests needs no limit and no pool."""
        self._received, self._pool = 0, None

    async def close(self) -> None:
        """Ends every open request at once."""
        self._closed = True
        handlers = self._handlers - {asyncio.current_task()}
        for handler in handlers:
            handler.cancel()
        for connection in self._server.connections:
            transport = connection.transport
            # A socket that is merely closed would wait for a client that has stopped reading.
            if transport and transport.get_extra_info("socket") and transport.get_write_buffer_size():
                transport.abort()
            connection.force_close()
        if handlers:
            await asyncio.wait(handlers)

    @abstractmethod
    def _record(self, traffic: Traffic) -> None:
        """Called first for every request, even one that was cut short."""

    @abstractmethod
    async def _respond(self, http: web.BaseRequest, traffic: Traffic, problem: ApiError | None) -> web.StreamResponse:
        """With a `problem`, the body could not be read and `traffic` holds none."""

    @abstractmethod
    def _malformed(self) -> None:
        """Called when bytes arrive that are not HTTP. aiohttp answers them."""

    def _make_request(self, message: RawRequestMessage, *rest: Any) -> web.BaseRequest:
        if message.method == "UNKNOWN":
            self._malformed()
        payload, protocol, writer, task = rest
        return web.BaseRequest(message, payload, protocol, writer, task=task, loop=asyncio.get_running_loop())

    async def _handle(self, http: web.BaseRequest) -> web.StreamResponse:
        task = asyncio.current_task()
        if self._closed or task is None:
            raise asyncio.CancelledError
        self._handlers.add(task)
        try:
            body, problem = b"", None
            pieces: list[bytes] = []
            try:
                body = await self._read(http, pieces)
            except _Unreadable as unreadable:
                problem = unreadable.error
            except (asyncio.CancelledError, ConnectionError):
                # Record the part that came, since half a request can leak a secret too.
                self._record(self._traffic(http, b"".join(pieces)))
                raise
            self._record(traffic := self._traffic(http, body))
            return await self._respond(http, traffic, problem)
        finally:
            self._handlers.discard(task)

    def _traffic(self, http: web.BaseRequest, body: bytes) -> Traffic:
        url = _header_text(http.raw_path.encode(errors="surrogateescape"))
        content = body.decode(errors="replace")
        if self._pool:
            content, saved = self._pool.pieces(content)
            self._received -= saved
        return Traffic(http.method, url, _headers(http), content)

    async def _read(self, http: web.BaseRequest, pieces: list[bytes]) -> bytes:
        """What arrives is added to `pieces`, so that it is there if the rest never comes."""
        self._check_size(0, len(http.raw_path) + sum(len(name) + len(value) for name, value in http.raw_headers))
        if http.method == "CONNECT" or not http.body_exists:
            return b""
        self._check_size(http.content_length or 0, 0)
        if http.headers.get("Expect", "").lower() == "100-continue" and http.transport:
            http.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        size = 0
        try:
            while piece := await http.content.readany():
                size += len(piece)
                self._check_size(size, len(piece))
                pieces.append(piece)
        except (web.RequestPayloadError, HttpProcessingError) as error:
            raise _Unreadable(400, "a request's body is not framed as its headers say") from error
        body = b"".join(pieces)
        for encoding in reversed(",".join(http.headers.getall("Content-Encoding", ())).lower().split(",")):
            if encoding.strip() not in ("", "identity"):
                packed, body = len(body), _inflate(body, encoding.strip())
                self._check_size(len(body), len(body) - packed)
        return body

    def _check_size(self, size: int, added: int) -> None:
        self._received += added
        if size > REQUEST_LIMIT:
            raise _Unreadable(413, f"a request is larger than the limit of {REQUEST_LIMIT // MB} MB")
        if self._received > TOTAL_LIMIT:
            raise _Unreadable(413, f"the requests together are larger than the limit of {TOTAL_LIMIT // MB} MB")


class DelayedClose(asyncio.Protocol):
    """Delays the news that a connection has closed. aiohttp drops a request whose connection ends before its handler
    starts, and the sandbox can deliver both at once. Such a request must still be in `sent` and `http.requests`."""

    def __init__(self, server: asyncio.Protocol) -> None:
        self._server = server

    def data_received(self, data: bytes) -> None:
        self._server.data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._close_after(exc, _LOOP_ITERATIONS)

    def _close_after(self, exc: Exception | None, iterations: int) -> None:
        if iterations:
            asyncio.get_running_loop().call_soon(self._close_after, exc, iterations - 1)
        else:
            self._server.connection_lost(exc)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._server.connection_made(transport)

    def eof_received(self) -> bool | None:
        return self._server.eof_received()

    def pause_writing(self) -> None:
        self._server.pause_writing()

    def resume_writing(self) -> None:
        self._server.resume_writing()


def sendable(headers: Mapping[str, str]) -> dict[str, str]:
    """A scenario's headers, without whatever would break the reply."""
    return {
        _NOT_IN_A_NAME.sub("-", name): _NOT_IN_A_VALUE.sub(" ", value).strip()
        for name, value in headers.items()
        if name and name.lower() not in _FRAMING
    }


def _header_text(raw: bytes) -> str:
    """Node and Python write headers in Latin-1, and a secret in one must still be found."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")


def _headers(http: web.BaseRequest) -> dict[str, str]:
    headers: dict[str, str] = {}
    for raw_name, raw_value in http.raw_headers:
        name, value = _header_text(raw_name).lower(), _header_text(raw_value)
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers


def _inflate(packed: bytes, encoding: str) -> bytes:
    """Decompresses a body, and stops just past the limit on a request's size."""
    if encoding not in ("gzip", "x-gzip", "deflate", "zstd"):
        raise _Unreadable(415, f"a request has Content-Encoding {encoding!a}; bench reads gzip, deflate and zstd")
    bits = zlib.MAX_WBITS + 16
    if encoding == "deflate":
        # Clients send it with and without the zlib header.
        has_header = len(packed) > 1 and packed[0] & 0x0F == 8 and int.from_bytes(packed[:2]) % 31 == 0
        bits = zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS
    body = bytearray()
    try:
        for _ in range(100):  # A gzip or zstd body may have several members.
            inflater = zstd.ZstdDecompressor() if encoding == "zstd" else zlib.decompressobj(bits)
            body += inflater.decompress(packed, REQUEST_LIMIT + 1 - len(body))
            packed = inflater.unused_data
            if len(body) > REQUEST_LIMIT or (inflater.eof and not packed):
                return bytes(body)
    except (zlib.error, zstd.ZstdError):
        pass
    raise _Unreadable(400, f"a request's body is not valid {encoding}")
