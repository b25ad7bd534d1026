"""Connects a container's stdin and stdout to the control stream.

It uses two threads, because the SDK's connection may be a Unix socket, TLS or an SSH channel, and only blocking calls
work on all three.
"""

import asyncio
import socket
import struct
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from ..common.generic import T
from .guest.loop import CHUNK

_STDOUT = 1


async def in_thread(call: Callable[[], T]) -> T:
    """Runs the call in a thread of its own. The shared pool is small, and a Docker call can take seconds."""
    pool = ThreadPoolExecutor(1)
    try:
        return await asyncio.wrap_future(pool.submit(call))
    finally:
        pool.shutdown(wait=False)


class Attachment:
    def __init__(self, connection: Any, stream: socket.socket) -> None:
        self.errors = b""
        """The end of what the container wrote to stderr."""
        self._connection = connection
        self._engine: socket.socket = getattr(connection, "_sock", connection)
        self._engine.settimeout(None)
        self._stream = stream.dup()
        self._threads = [threading.Thread(target=pump, daemon=True) for pump in (self._send, self._receive)]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        for end in (self._engine, self._stream):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        for thread in self._threads:
            thread.join()
        # Close the response first, or it would later try to flush a closed connection.
        for part in (getattr(self._connection, "_response", None), self._connection, self._engine, self._stream):
            if part is not None:
                part.close()

    def _send(self) -> None:
        with suppress(OSError):
            while data := self._stream.recv(CHUNK):
                self._engine.sendall(data)

    def _receive(self) -> None:
        with suppress(OSError, EOFError):
            while True:
                kind, size = struct.unpack(">BxxxI", self._read(8))
                if kind == _STDOUT:
                    self._stream.sendall(self._read(size))
                else:
                    self.errors = (self.errors + self._read(size))[-4096:]
        with suppress(OSError):
            self._stream.shutdown(socket.SHUT_RDWR)

    def _read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            part = self._engine.recv(size - len(data))
            if not part:
                raise EOFError
            data += part
        return data
