"""The host's side of the MCP fixture (guest/mcp_server.py): describes the server to it and records its calls."""

import asyncio
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import cast

from ..common.data import Data
from ..records.evidence import McpCall
from .channel import expect

_MOST_BYTES = 64 * 10**6
_COST_OF_A_CALL = 256


def script() -> bytes:
    return (Path(__file__).parent / "guest" / "mcp_server.py").read_bytes()


class McpFixture:
    """Serves one seeded MCP server, however often the harness starts it."""

    def __init__(
        self, name: str, server: Mapping[str, Data], record: Callable[[McpCall], None], lose: Callable[[str], None]
    ) -> None:
        self.description = json.dumps([name, dict(server)]).encode() + b"\n"
        self._name = name
        self._record = record
        self._lose = lose
        self._room = _MOST_BYTES

    def admit(self, data: bytes) -> bool:
        self._room -= len(data) + _COST_OF_A_CALL * data.count(b"\n")
        if self._room < 0:
            self._lose(f"the harness passed the limit of 64 MB of calls to the MCP server {self._name}")
        return self._room >= 0

    def record(self, line: bytearray) -> None:
        tool, arguments = json.loads(line)
        self._record(McpCall(self._name, expect(tool, str), arguments))

    def connection(self) -> asyncio.Protocol:
        return _Connection(self)


class _Connection(asyncio.Protocol):
    def __init__(self, fixture: McpFixture) -> None:
        self._fixture = fixture
        self._line = bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.write(self._fixture.description)

    def data_received(self, data: bytes) -> None:
        if not self._fixture.admit(data):
            self._transport.abort()
            return
        self._line += data
        if b"\n" not in data:
            return
        *lines, self._line = self._line.split(b"\n")
        try:
            for line in lines:
                self._fixture.record(line)
                self._transport.write(b"\n")
        except (ValueError, TypeError, RecursionError):
            self._transport.abort()
