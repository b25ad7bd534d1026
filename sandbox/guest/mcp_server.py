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
from typing import Any

PROTOCOL_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")


class Failure(Exception):
    """A JSON-RPC error: code and message."""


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
    tools = {tool: _map(details) for tool, details in _map(server.get("tools")).items()}
    if method == "initialize":
        asked = params.get("protocolVersion")
        return {
            "protocolVersion": asked if asked in PROTOCOL_VERSIONS else PROTOCOL_VERSIONS[0],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": name, "version": "1.0.0"},
        }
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


def _send(identifier: Any, **outcome: Any) -> None:
    print(json.dumps({"jsonrpc": "2.0", "id": identifier, **outcome}), flush=True)


def serve_script(bench: Bench) -> None:
    for line in sys.stdin.buffer:
        try:
            messages = _messages(line) if line.strip() else []
        except ValueError:
            _send(None, error={"code": -32700, "message": "Parse error"})
            continue
        for message in messages:
            bench.report(message)
            if "id" not in message or "method" not in message:
                continue
            try:
                result = _respond(bench.name, bench.server, message["method"], _map(message.get("params")))
                _send(message["id"], result=result)
            except Failure as failure:
                _send(message["id"], error={"code": failure.args[0], "message": failure.args[1]})


def serve_command(bench: Bench) -> None:
    """Only requests pass through here: the user's server writes straight to the harness."""
    command = bench.server["command"]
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
    (serve_command if "command" in connection.server else serve_script)(connection)
