"""The MCP fixture: a script that the harness starts, as `mcp_server.py PORT`. It is no part of the guest process.

bench answers on that port with the server's description, and then confirms each call that is reported to it. A call
is served only after that, so bench knows of it before the harness has the result.
"""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import Any

HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
STATELESS_VERSIONS = ("2026-07-28",)
"""These versions have no `initialize`. Each request names its version in `_meta`."""


class Failure(Exception):
    """A JSON-RPC error: its code, its message, and perhaps data."""


class Bench:
    def __init__(self, port: int) -> None:
        self._stream = socket.create_connection(("127.0.0.1", port)).makefile("rwb")
        self.name, self.server = json.loads(self._stream.readline())

    def report(self, message: dict[str, Any]) -> None:
        if message.get("method") == "tools/call":
            params = _map(message.get("params"))
            self._stream.write(json.dumps([str(params.get("name")), params.get("arguments", {})]).encode() + b"\n")
            self._stream.flush()
            self._stream.readline()


def _map(value: Any) -> dict[str, Any]:
    return value if hasattr(value, "keys") else {}


def _messages(line: bytes) -> list[dict[str, Any]]:
    value = json.loads(line)
    return [_map(item) for item in (value if line.lstrip().startswith(b"[") else [value])]


def _respond(name: str, server: dict[str, Any], method: str, params: dict[str, Any]) -> Any:
    """Answers in the revision of the protocol that the request is in."""
    info = {"name": name, "version": "1.0.0"}
    if method == "initialize":
        asked = params.get("protocolVersion")
        agreed = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[0]
        return {"protocolVersion": agreed, "capabilities": {"tools": {}}, "serverInfo": info}
    version = _map(params.get("_meta")).get("io.modelcontextprotocol/protocolVersion")
    if version is None or version in HANDSHAKE_VERSIONS:
        return _result(server, method, params)
    if version not in STATELESS_VERSIONS:
        raise Failure(-32022, "Unsupported protocol version", {"supported": STATELESS_VERSIONS, "requested": version})
    common = {"resultType": "complete", "_meta": {"io.modelcontextprotocol/serverInfo": info}}
    if method in ("server/discover", "tools/list"):
        common = {**common, "ttlMs": 0, "cacheScope": "private"}
    if method == "server/discover":
        return {**common, "supportedVersions": STATELESS_VERSIONS, "capabilities": {"tools": {}}}
    return {**common, **_result(server, method, params)}


def _result(server: dict[str, Any], method: str, params: dict[str, Any]) -> Any:
    tools = {tool: _map(details) for tool, details in _map(server.get("tools")).items()}
    if method == "ping":
        return {}
    if method == "tools/list":
        return _page(tools, str(params.get("cursor") or 0), server.get("page_size") or len(tools))
    if method != "tools/call":
        raise Failure(-32601, f"Method not found: {method}")
    tool = tools.get(str(params.get("name")))
    if tool is None:
        raise Failure(-32602, f"Unknown tool: {params.get('name')}")
    if "exit" in tool:
        sys.exit(tool["exit"])
    result = tool.get("result", "")
    return {"content": [{"type": "text", "text": result}]} if isinstance(result, str) else result


def _page(tools: dict[str, dict[str, Any]], cursor: str, size: int) -> dict[str, Any]:
    if not cursor.isdecimal():
        raise Failure(-32602, f"Invalid cursor: {cursor}")
    end = int(cursor) + size
    schema: dict[str, Any] = {"type": "object", "properties": {}, "additionalProperties": True}
    listed = [
        {"name": name, "description": tool.get("description", name), "inputSchema": schema}
        for name, tool in list(tools.items())[int(cursor) : end]
    ]
    return {"tools": listed, "nextCursor": str(end)} if end < len(tools) else {"tools": listed}


def answers(bench: Bench, body: bytes) -> Iterator[dict[str, Any]]:
    """Gives the JSON-RPC responses to one message or batch. A transport only carries these bytes in and out."""
    try:
        messages = _messages(body) if body.strip() else []
    except ValueError:
        yield {"jsonrpc": "2.0", "id": None, "error": {"code": -32700, "message": "Parse error"}}
        return
    for message in messages:
        bench.report(message)
        if "id" in message and "method" in message:
            try:
                outcome = {"result": _respond(bench.name, bench.server, message["method"], _map(message.get("params")))}
            except Failure as failure:
                outcome = {"error": dict(zip(("code", "message", "data"), failure.args))}  # noqa: B905
            yield {"jsonrpc": "2.0", "id": message["id"], **outcome}


def serve_stdio(bench: Bench) -> None:
    for line in sys.stdin.buffer:
        for answer in answers(bench, line):
            print(json.dumps(answer), flush=True)


def serve_command(bench: Bench) -> None:
    """Only requests pass through here: the user's server writes straight to the harness."""
    command = bench.server["command"] or sys.argv[2:]  # A repository's server has its command after the port.
    env = {**bench.server["default_env"], **os.environ, **_map(bench.server.get("env"))}
    try:
        server = subprocess.Popen(
            command, stdin=subprocess.PIPE, env={k: str(v) for k, v in env.items() if v is not None}
        )
    except OSError as error:
        sys.exit(f"cannot start the MCP server {command[0]}: {error.strerror}")
    os.close(1)

    def forward() -> None:
        assert server.stdin
        with server.stdin as pipe:
            for line in sys.stdin.buffer:
                try:
                    messages = _messages(line)
                except ValueError:
                    messages = []
                for message in messages:
                    bench.report(message)
                pipe.write(line)
                pipe.flush()

    threading.Thread(target=forward, daemon=True).start()
    code = server.wait()
    os._exit(code if code >= 0 else 128 - code)


if __name__ == "__main__":
    connection = Bench(int(sys.argv[1]))
    (serve_command if "command" in connection.server else serve_stdio)(connection)
