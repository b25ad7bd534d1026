"""Carries loopback connections to the host. Each write of the host is one write here, and a reset follows the data."""

from __future__ import annotations

import _socket
import os
import sys

from .loop import read_some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .loop import EventLoop
    from .network import Network

MOST_CONNECTIONS = 512
RECEIPT = 32 * 1024
_LAST_READS = 64
# Wait this long before a reset, because some clients then throw away data that they have not yet handled.
_RESET_DELAY = 0.05


class Relay:
    def __init__(self, loop: EventLoop, network: Network | None) -> None:
        self._loop = loop
        self._network = network
        self._listeners: dict[int, _socket.socket] = {}
        self._connections: dict[int, Connection] = {}
        self._count = 0

    def listen(self, number: int, port: int) -> int:
        """Listens on a free port of 127.0.0.1 or, given a port, on every address."""
        listener = self._network.listeners.pop(port, None) if self._network else None
        if listener is None:
            listener = _socket.socket()
            listener.bind(("0.0.0.0" if port else "127.0.0.1", port))
        self._listeners[number] = listener
        listener.listen(MOST_CONNECTIONS)
        listener.setblocking(False)
        self._loop.sources[listener.fileno()] = lambda: self._accept(number)
        return listener.getsockname()[1]

    def tell(self, number: int, method: str, *arguments: Any) -> None:
        if number in self._connections:
            getattr(self._connections[number], method)(*arguments)

    def drain(self) -> None:
        """Passes on what has arrived, so that the host sees a process's last request before its exit."""
        if self._network:
            self._network.drain()
        for number in self._listeners:
            self._accept(number)
        for connection in list(self._connections.values()):
            for _ in range(_LAST_READS):
                if not connection.read():
                    break

    def _accept(self, listener: int) -> None:
        for _ in range(MOST_CONNECTIONS):
            socket: Any = self._listeners[listener]  # the stubs lack the plain accept
            try:
                fd, _ = socket._accept()
            except OSError:
                return
            if len(self._connections) >= MOST_CONNECTIONS:
                os.close(fd)
                continue
            self._count += 1
            connection = self._connections[self._count] = Connection(self._loop, self._count, fd, self._connections)
            if self._network:
                self._network.drain()  # so that the host sees the connection's first packet before the connection
            self._loop.send("connected", self._count, listener, connection.address.encode())


class Connection:
    def __init__(self, loop: EventLoop, number: int, fd: int, registry: dict[int, Connection]) -> None:
        self._loop = loop
        self._number = number
        self._fd = fd
        self._registry = registry
        self._socket = _socket.socket(fileno=fd)
        self.address: str = self._socket.getsockname()[0]
        self._socket.setblocking(False)
        self._socket.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
        self._writes: list[bytes] = []
        self._written = 0
        self._ending: str | None = None
        self._at_end = False
        self._open = True
        self.resume()

    def pause(self) -> None:
        self._loop.sources.pop(self._fd, None)

    def resume(self) -> None:
        if not self._at_end:
            self._loop.sources[self._fd] = self.read

    def read(self) -> bool:
        data = None if self._at_end else read_some(self._fd)
        if data == b"":
            self._at_end = True
            self.pause()
            self._loop.send("eof", self._number)
        elif data and self._ending is None:
            self._loop.send("data", self._number, None, data)
        return bool(data)

    def write(self, data: bytes) -> None:
        self._writes.append(data)
        self._flush()

    def end(self, how: str) -> None:
        self._ending = how
        self.resume()  # unread data would turn a clean close into a reset
        self._flush()

    def _flush(self) -> None:
        try:
            while self._writes:
                count = self._socket.send(self._writes[0])
                self._writes[:1] = [self._writes[0][count:]] if count < len(self._writes[0]) else []
                self._written += count
                if self._written >= RECEIPT:
                    self._loop.send("written", self._number, self._written)
                    self._written = 0
        except BlockingIOError:
            self._loop.writers[self._fd] = self._flush
            return
        except OSError:
            self._close()
            return
        self._loop.writers.pop(self._fd, None)
        if self._ending == "reset":
            self._loop.later(_RESET_DELAY, self._reset)
        elif self._ending:
            self._close()

    def _reset(self) -> None:
        import fcntl
        import termios

        if not self._open:
            return
        if any(fcntl.ioctl(self._fd, termios.TIOCOUTQ, bytes(4))) and not self._at_end:
            self._loop.later(_RESET_DELAY, self._reset)
            return
        self._socket.setsockopt(_socket.SOL_SOCKET, _socket.SO_LINGER, (1).to_bytes(4, sys.byteorder) + bytes(4))
        self._close()

    def _close(self) -> None:
        self._open = False
        del self._registry[self._number]
        self._loop.close(self._socket.detach())
        self._loop.send("closed", self._number)
