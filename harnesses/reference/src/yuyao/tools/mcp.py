"""A client for MCP servers on stdio. A server that has died is started again by the next call that needs it."""

import json
import os
import re
import select
import signal
import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..data import Object, as_list, as_object, as_text, parse_object, shorten
from ..errors import Failure, warn
from ..processes import TIME_TO_QUIT, child_environment
from .base import LONGEST_RESULT, Result, Tool, Workspace

TIMEOUT = 60
HELLO: Object = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "yuyao", "version": "1"}}


class Server:
    def __init__(self, name: str, definition: Object, cwd: Path) -> None:
        self._name = name
        self._definition = definition
        self._cwd = cwd
        self._process: subprocess.Popen[bytes] | None = None
        self._unread = b""
        self._last_id = 0

    def tools(self) -> list[Tool]:
        listed: list[Object] = []
        cursors: list[object] = [None]
        try:
            while True:
                page = self._request("tools/list", {"cursor": cursors[-1]} if cursors[-1] else {})
                listed += map(as_object, as_list(page.get("tools")))
                if page.get("nextCursor") in cursors:
                    return [self._as_tool(entry) for entry in listed]
                cursors.append(page["nextCursor"])
        except Failure as problem:
            warn(f"{problem}; going on without its tools")
            return []

    def close(self) -> None:
        process, self._process, self._unread = self._process, None, b""
        if process:
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=TIME_TO_QUIT)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _as_tool(self, entry: Object) -> Tool:
        name = re.sub(r"[^A-Za-z0-9_-]", "_", f"mcp__{self._name}__{entry.get('name')}")
        parameters = as_object(entry.get("inputSchema")) or {"type": "object"}
        return Tool(name, as_text(entry.get("description")), parameters, partial(self._call, entry))

    def _call(self, entry: Object, session: Workspace, arguments: Object) -> Result:
        if as_object(entry.get("annotations")).get("readOnlyHint") is not True:
            session.permissions.check_change(f"call {entry.get('name')} on {self._name}")
        answer = self._request("tools/call", {"name": entry.get("name"), "arguments": arguments})
        items = [as_object(item) for item in as_list(answer.get("content"))]
        text = "\n".join(map(_describe, items)) or json.dumps(answer.get("structuredContent", "(no content)"))
        text = shorten(text, LONGEST_RESULT)
        if answer.get("isError"):
            raise Failure(text)
        images = [item for item in items if item.get("type") == "image"]
        return Result(text, tuple(f"data:{item.get('mimeType')};base64,{item.get('data')}" for item in images))

    def _request(self, method: str, parameters: Object) -> Object:
        try:
            if self._process is None or self._process.poll() is not None:
                self._start()
            return self._exchange(method, parameters)
        except OSError as error:
            self.close()
            raise Failure(f"the MCP server {self._name} failed: {error}") from error

    def _start(self) -> None:
        self.close()
        self._process = subprocess.Popen(
            [as_text(self._definition.get("command")), *map(str, as_list(self._definition.get("args")))],
            cwd=self._cwd,
            env=child_environment() | {key: str(text) for key, text in as_object(self._definition.get("env")).items()},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._exchange("initialize", HELLO)
        self._send({"method": "notifications/initialized"})

    def _exchange(self, method: str, parameters: Object) -> Object:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": parameters})
        deadline = time.monotonic() + TIMEOUT
        while True:
            message = self._receive(deadline)
            if message.get("method") == "ping":
                self._send({"id": message.get("id"), "result": {}})
            elif "method" in message and "id" in message:
                self._send({"id": message["id"], "error": {"code": -32601, "message": "Method not found"}})
            elif message.get("id") == self._last_id:
                if "error" in message:
                    raise Failure(f"the MCP server {self._name} answered: {as_object(message['error']).get('message')}")
                return as_object(message.get("result"))

    def _send(self, message: Object) -> None:
        assert self._process and self._process.stdin
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
        self._process.stdin.flush()

    def _receive(self, deadline: float) -> Object:
        assert self._process and self._process.stdout
        while b"\n" not in self._unread:
            left = deadline - time.monotonic()
            if left <= 0 or not select.select([self._process.stdout], [], [], left)[0]:
                raise TimeoutError(f"no answer within {TIMEOUT} s")
            data = os.read(self._process.stdout.fileno(), 65536)
            if not data:
                raise ConnectionError("it exited")
            self._unread += data
        line, _, self._unread = self._unread.partition(b"\n")
        return parse_object(line) or {}


def _describe(item: Object) -> str:
    resource = as_object(item.get("resource")) or item
    return as_text(resource.get("text")) or f"[{item.get('type')} {resource.get('uri') or resource.get('mimeType')}]"
