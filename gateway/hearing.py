"""Lets a server read what a harness sent just before it hung up.

aiohttp drops a request whose connection ends before its handler has begun, and the sandbox can deliver both at once.
Such a request must still be in `sent` and `http.requests`.
"""

import asyncio

_TURNS = 4
"""Of the event loop, from bytes to a running handler: aiohttp needs two."""


class HeardOut(asyncio.Protocol):
    def __init__(self, server: asyncio.Protocol) -> None:
        self._server = server

    def data_received(self, data: bytes) -> None:
        self._server.data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._tell_of_loss(exc, _TURNS)

    def _tell_of_loss(self, exc: Exception | None, turns: int) -> None:
        if turns:
            asyncio.get_running_loop().call_soon(self._tell_of_loss, exc, turns - 1)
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
