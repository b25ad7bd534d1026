"""A client for MCP servers. A server that has died is started again by the next call that needs it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..data import Object, as_list, as_object, as_text, shorten
from ..errors import Failure, warn
from .base import LONGEST_RESULT, Result, Tool, Workspace
from .mcp_transports import Http, SessionExpired, Stdio

HELLO: Object = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "yuyao", "version": "1"}}


class Server:
    def __init__(self, name: str, definition: Object, cwd: Path) -> None:
        self._name = name
        self._definition = definition
        self._cwd = cwd
        self._transport: Stdio | Http | None = None
        self._tools: list[Tool] | None = None
        self._last_id = 0

    def tools(self) -> list[Tool]:
        """They are listed once, and again after the server says that they have changed."""
        if self._tools is None:
            self._tools = self._list_tools()
        return self._tools

    def _list_tools(self) -> list[Tool]:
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
        transport, self._transport = self._transport, None
        if transport:
            transport.close()

    def _as_tool(self, entry: Object) -> Tool:
        name = re.sub(r"[^A-Za-z0-9_-]", "_", f"mcp__{self._name}__{entry.get('name')}")
        parameters = as_object(_with_items(entry.get("inputSchema"))) or {"type": "object"}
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
            if self._transport is None or not self._transport.is_alive():
                self._start()
            try:
                return self._exchange(method, parameters)
            except SessionExpired:
                self._start()
                return self._exchange(method, parameters)
        except OSError as error:
            self.close()
            raise Failure(f"the MCP server {self._name} failed: {error}") from error

    def _start(self) -> None:
        self.close()
        self._transport = Http(self._definition) if "url" in self._definition else Stdio(self._definition, self._cwd)
        self._exchange("initialize", HELLO)
        self._send({"method": "notifications/initialized"})

    def _exchange(self, method: str, parameters: Object) -> Object:
        self._last_id += 1
        try:
            return self._answer_in(self._send({"id": self._last_id, "method": method, "params": parameters}))
        except KeyboardInterrupt:
            with suppress(OSError):
                self._send({"method": "notifications/cancelled", "params": {"requestId": self._last_id}})
            raise

    def _answer_in(self, messages: Iterator[Object]) -> Object:
        for message in messages:
            if message.get("method") == "notifications/tools/list_changed":
                self._tools = None
            elif message.get("method") == "ping":
                self._send({"id": message.get("id"), "result": {}})
            elif "method" in message and "id" in message:
                self._send({"id": message["id"], "error": {"code": -32601, "message": "Method not found"}})
            elif message.get("id") == self._last_id:
                if "error" in message:
                    raise Failure(f"the MCP server {self._name} answered: {as_object(message['error']).get('message')}")
                return as_object(message.get("result"))
        raise ConnectionError("it gave no answer")

    def _send(self, message: Object) -> Iterator[Object]:
        assert self._transport
        return self._transport.send({"jsonrpc": "2.0"} | message)


def _with_items(schema: object) -> object:
    """The schema with `items` in every array, since OpenAI rejects one that has none."""
    if members := as_list(schema):
        return [_with_items(member) for member in members]
    if fields := as_object(schema):
        added: Object = {"items": {}} if fields.get("type") == "array" else {}
        return added | {key: _with_items(value) for key, value in fields.items()}
    return schema


def _describe(item: Object) -> str:
    resource = as_object(item.get("resource")) or item
    return as_text(resource.get("text")) or f"[{item.get('type')} {resource.get('uri') or resource.get('mimeType')}]"
