"""Carries an MCP server's stdio. The harness starts guest/mcp_relay.py, which connects to this."""

import asyncio
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import cast

from ..common.data import Data
from .mcp_server import PARSE_ERROR, Client, McpServer, Message, error_message, read_messages

_MOST_BYTES = 64 * 10**6
_COST_OF_A_MESSAGE = 256


def script() -> bytes:
    return (Path(__file__).parent / "guest" / "mcp_relay.py").read_bytes()


class McpStdio:
    """Serves one seeded MCP server, however often the harness starts it."""

    def __init__(self, server: McpServer, own: Mapping[str, Data] | None, lose: Callable[[str], None]) -> None:
        """`own` says how to start the user's own server. bench then only records the messages."""
        self.server, self.own = server, own
        self._lose = lose
        self._room = _MOST_BYTES

    def admit(self, data: bytes) -> bool:
        self._room -= len(data) + _COST_OF_A_MESSAGE * data.count(b"\n")
        if self._room < 0:
            self._lose(f"the harness passed the limit of 64 MB of calls to the MCP server {self.server.name}")
        return self._room >= 0

    def connection(self) -> asyncio.Protocol:
        return _Connection(self)


class _Connection(Client, asyncio.Protocol):
    def __init__(self, stdio: McpStdio) -> None:
        super().__init__()
        self._stdio, self._server = stdio, stdio.server
        self._line = bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._write(dict(self._stdio.own) if self._stdio.own else None)

    def data_received(self, data: bytes) -> None:
        if not self._stdio.admit(data):
            self._transport.abort()
            return
        self._line += data
        if b"\n" in data:
            *lines, self._line = self._line.split(b"\n")
            for line in lines:
                self._receive(line)

    def _receive(self, line: bytearray) -> None:
        messages = read_messages(line) if line.strip() else []
        for message in messages or ():
            if self._transport.is_closing():
                return
            self._server.record(message, None, let_in=True)
            if not self._stdio.own:
                self._server.answer(message, self, session=self)
        if self._stdio.own:
            self._write(None)  # Only now does the relay pass the line on, so bench knows of a call before its result.
        elif messages is None:
            self.send(error_message(PARSE_ERROR, "Parse error"))

    def eof_received(self) -> None:
        self._receive(self._line)

    def connection_lost(self, exc: Exception | None) -> None:
        self._server.forget(self)
        for cancel in [*self.delayed.values()]:
            cancel()

    def pause_writing(self) -> None:
        self._transport.pause_reading()

    def resume_writing(self) -> None:
        self._transport.resume_reading()

    def send(self, message: Message) -> None:
        self._write(message)

    def exit(self, code: int) -> None:
        self._write(code)
        self._transport.close()

    def _write(self, value: Data) -> None:
        self._transport.write(json.dumps(value).encode() + b"\n")
