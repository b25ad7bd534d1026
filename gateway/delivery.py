"""Writes a rendered reply to a connection: at once, in flushed pieces, or up to a reset or a stall."""

import asyncio
import fcntl
import socket
import struct
import termios
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web

from .http import sendable
from .rendering import HttpReply

KEEP_ALIVE_INTERVAL = 0.5
# Some clients throw away what they have buffered but not yet handed on when a reset comes.
_RESET_GRACE = 0.05
_PAUSE = 0.001
_MOST_PAUSES = 300


async def deliver(
    http: web.BaseRequest, rendered: HttpReply, sent: Callable[[], None] = lambda: None
) -> web.StreamResponse:
    """Calls `sent` after the last byte of the reply is written. A stall or a hang then lasts until it is cancelled."""
    if rendered.ending == "hang":
        sent()
        await asyncio.Event().wait()
    headers = sendable(rendered.headers)
    if rendered.ending == "end" and not rendered.chunk:
        response = web.Response(status=rendered.status, headers=headers, body=rendered.body)
        await response.prepare(http)
    else:
        response = web.StreamResponse(status=rendered.status, headers=headers)
        await response.prepare(http)
        await _write(response, rendered.body, rendered.chunk)

    if rendered.ending == "drop":
        try:
            await reset(http)
        finally:
            sent()
    elif rendered.ending == "stall":
        sent()
        while True:
            await asyncio.sleep(KEEP_ALIVE_INTERVAL)
            if rendered.keep_alive:
                await response.write(rendered.keep_alive)
    else:
        await response.write_eof()
        sent()
    return response


async def _write(response: web.StreamResponse, body: bytes, chunk: int | None) -> None:
    if not chunk:
        await response.write(body)
        return
    # Without a real pause a client reads many writes as one. Pauses are rationed so that a long reply stays quick:
    # some are spread evenly, and as many again are kept for writes that split a character.
    starts = range(0, len(body), chunk)
    stride, spare = len(starts) // _MOST_PAUSES + 1, _MOST_PAUSES
    for index, start in enumerate(starts):
        splits = spare > 0 and body[start] & 0xC0 == 0x80
        spare -= splits
        await asyncio.sleep(_PAUSE if splits or index % stride == 0 else 0)
        await response.write(body[start : start + chunk])


async def reset(http: web.BaseRequest) -> None:
    """Resets the connection once what was written has arrived."""
    transport = http.transport
    if transport is None:
        return
    connected: socket.socket | None = transport.get_extra_info("socket")
    try:
        while connected and (transport.get_write_buffer_size() or _unsent(connected)):
            await asyncio.sleep(_PAUSE * 5)
        await asyncio.sleep(_RESET_GRACE)
    finally:
        if connected:
            with suppress(OSError):
                connected.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        transport.abort()


def _unsent(connected: socket.socket) -> int:
    """Bytes that the kernel still holds, and that a reset would discard."""
    try:
        return struct.unpack("i", fcntl.ioctl(connected.fileno(), termios.TIOCOUTQ, bytes(4)))[0]
    except (OSError, ValueError):
        return 0
