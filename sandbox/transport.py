"""A connection made inside the sandbox, as an asyncio transport. `abort` resets it, after what was written."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from .channel import Channel, expect
from .errors import SandboxLost
from .guest.loop import CHUNK
from .guest.relay import MOST_CONNECTIONS, RECEIPT

_HIGH_WATER, _LOW_WATER = 8 * RECEIPT, 2 * RECEIPT
_MOST_HELD = 256 * 10**6


class Connections:
    """The listeners and open connections of one sandbox."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.open: dict[int, RelayedTransport] = {}
        self.held = 0
        self._listeners: list[Callable[[], asyncio.Protocol]] = []
        self._ports: dict[int, int] = {}
        channel.events.update(connected=self._connected)
        self._route("data", lambda transport, _, body: transport.received(body))
        self._route("eof", lambda transport, _, __: transport.received(b""))
        self._route("written", lambda transport, count, _: transport.written(expect(count, int)))
        self._route("closed", lambda transport, _, __: transport.finish(ConnectionResetError("the harness hung up")))

    async def listen(self, connection: Callable[[], asyncio.Protocol], port: int = 0) -> int:
        number = len(self._listeners)
        self._listeners.append(connection)
        self._ports[number] = await self.channel.ask("listen", number, port, parse=lambda got: expect(got, int))
        return self._ports[number]

    def drop_all(self) -> None:
        for transport in list(self.open.values()):
            transport.finish(ConnectionResetError("the sandbox has gone"))

    def _route(self, kind: str, handle: Callable[["RelayedTransport", Any, bytes], None]) -> None:
        def on_event(number: int, value: Any, body: bytes) -> None:
            if number in self.open:
                handle(self.open[number], value, body)

        self.channel.events[kind] = on_event

    def _connected(self, number: int, listener: Any, address: bytes) -> None:
        if number in self.open or len(self.open) >= MOST_CONNECTIONS:
            raise ValueError("a connection too many")
        protocol = self._listeners[expect(listener, int)]()
        reached = address.decode(), self._ports.get(listener, 0)
        self.open[number] = RelayedTransport(self, number, reached, protocol)
        protocol.connection_made(self.open[number])


class RelayedTransport(asyncio.Transport):
    def __init__(
        self, connections: Connections, number: int, reached: tuple[str, int], protocol: asyncio.Protocol
    ) -> None:
        super().__init__({"sockname": reached, "peername": ("127.0.0.1", 0)})
        self._connections = connections
        self._number = number
        self._protocol: Any = protocol
        self._loop = asyncio.get_running_loop()
        self._held: deque[bytes] = deque()
        self._unconfirmed = 0
        self._reading = True
        self._writing = True
        self._closing = False

    def received(self, data: bytes) -> None:
        """Takes data from the guest. Empty data is the end of the stream."""
        self._held.append(data)
        self._connections.held += len(data) + 1
        if self._connections.held > _MOST_HELD:
            raise SandboxLost("the harness passed the limit of 256 MB of requests")
        self._deliver()

    def _deliver(self) -> None:
        while self._held and self.is_reading():
            data = self._held.popleft()
            self._connections.held -= len(data) + 1
            try:
                if data:
                    self._protocol.data_received(data)
                elif not self._protocol.eof_received():
                    self.close()
            except Exception as error:
                self._loop.call_exception_handler({"message": "a relayed connection failed", "exception": error})
                self.abort()

    def written(self, count: int) -> None:
        self._unconfirmed -= count
        if not self._writing and self._unconfirmed <= _LOW_WATER:
            self._writing = True
            self._protocol.resume_writing()

    def finish(self, error: Exception | None) -> None:
        if not self._closing:
            self._closing = True
            self._connections.held -= sum(len(data) + 1 for data in self._held)
            self._held.clear()
            del self._connections.open[self._number]
            self._loop.call_soon(self._protocol.connection_lost, error)

    def _tell(self, method: str, *arguments: object) -> None:
        if not self._closing:
            self._connections.channel.tell("connection", self._number, method, *arguments)

    def write(self, data: "bytes | bytearray | memoryview[Any]") -> None:
        data = bytes(data)
        for start in range(0, len(data), CHUNK):
            self._tell("write", data[start : start + CHUNK])
        self._unconfirmed += len(data)
        if self._writing and not self._closing and self._unconfirmed > _HIGH_WATER:
            self._writing = False
            self._protocol.pause_writing()

    def close(self) -> None:
        self._tell("end", "close")
        self.finish(None)

    def abort(self) -> None:
        self._tell("end", "reset")
        self.finish(None)

    def pause_reading(self) -> None:
        if self._reading:
            self._reading = False
            self._tell("pause")

    def resume_reading(self) -> None:
        if not self._reading:
            self._reading = True
            self._tell("resume")
            self._loop.call_soon(self._deliver)

    def is_reading(self) -> bool:
        return self._reading and not self._closing

    def is_closing(self) -> bool:
        return self._closing

    def can_write_eof(self) -> bool:
        return False

    def get_write_buffer_size(self) -> int:
        # The guest confirms only every RECEIPT bytes, so a smaller remainder has almost certainly been written.
        return self._unconfirmed if self._unconfirmed >= RECEIPT else 0

    def get_protocol(self) -> asyncio.BaseProtocol:
        return self._protocol

    def set_protocol(self, protocol: asyncio.BaseProtocol) -> None:
        self._protocol = protocol
