"""A seeded MCP server: records each message and answers it. A transport only carries the messages in and out."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import TypeAlias

from ..common.data import Data
from ..records.evidence import McpRequest

Message: TypeAlias = dict[str, Data]

HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
STATELESS_VERSIONS = ("2026-07-28",)
"""These versions have no `initialize`. Each request names its version in `_meta`."""
PARSE_ERROR, NO_SUCH_METHOD, BAD_PARAMS, BAD_VERSION = -32700, -32601, -32602, -32022

_CAPABILITIES: Data = {"tools": {"listChanged": True}}
_ANY_ARGUMENTS: Data = {"type": "object", "properties": {}, "additionalProperties": True}
_LIST_CHANGED: Message = {"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}


class Client(ABC):
    """Where a message came from, and where its answer goes."""

    def __init__(self, delayed: dict[str, Callable[[], None]] | None = None) -> None:
        self.delayed = {} if delayed is None else delayed
        """For the id of each request that is still open, a function that cancels it. A session's clients share this."""
        self.open_requests = 0

    @abstractmethod
    def send(self, message: Message) -> None: ...

    @abstractmethod
    def exit(self, code: int) -> None:
        """Shows the client that the server has died."""

    def end_request(self) -> None:
        self.open_requests -= 1


class _Refusal(Exception):
    def __init__(self, code: int, message: str, **more: Data) -> None:
        self.error: Message = {"code": code, "message": message, **more}


def read_messages(body: str | bytes | bytearray) -> list[Message] | None:
    """The messages in one line or body, which may be a batch. None if it is not JSON."""
    try:
        value: Data = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return [*map(_map, value if isinstance(value, list) else [value])]


def error_message(code: int, text: str) -> Message:
    """An error that answers no request in particular."""
    return {"jsonrpc": "2.0", "id": None, "error": {"code": code, "message": text}}


def version_of(message: Message) -> Data:
    """The revision that a message names. None if it relies on a handshake."""
    version = _map(_map(message.get("params")).get("_meta")).get("io.modelcontextprotocol/protocolVersion")
    return None if version in HANDSHAKE_VERSIONS else version


class McpServer:
    def __init__(self, name: str, definition: Mapping[str, Data], record: Callable[[McpRequest, bool], None]) -> None:
        """`record` gets each request or notification, and whether it was let in."""
        self.name, self._record = name, record
        self._listeners: list[tuple[Client, Message]] = []
        """Who is told when the tools change, and with which message."""
        self.stateless = definition.get("stateless") is not False
        """Whether it also speaks the revisions that have no handshake."""
        self.set_tools(definition)

    def set_tools(self, definition: Mapping[str, Data]) -> None:
        self._tools = {name: _map(tool) for name, tool in _map(definition.get("tools")).items()}
        size = definition.get("page_size")
        self._page_size = int(size) if isinstance(size, int | float) else len(self._tools)
        for client, notice in self._listeners:
            client.send(notice)

    def forget(self, client: Client) -> None:
        self._listeners = [each for each in self._listeners if each[0] is not client]

    def record(self, message: Message, headers: Mapping[str, str] | None, let_in: bool) -> None:
        if "method" in message:
            self._record(McpRequest(self.name, str(message["method"]), _map(message.get("params")), headers), let_in)

    def answer(self, message: Message, client: Client, session: Client) -> None:
        """Answers `client`, now or later. After a handshake, news of changed tools goes to `session`."""
        method, params = message.get("method"), _map(message.get("params"))
        if method == "notifications/cancelled":
            if cancel := client.delayed.get(json.dumps(params.get("requestId"))):
                cancel()
        elif method is not None and "id" in message:
            try:
                self._answer_request(message, params, client, session)
            except _Refusal as refusal:
                client.send({"jsonrpc": "2.0", "id": message["id"], "error": refusal.error})

    def _answer_request(self, request: Message, params: Message, client: Client, session: Client) -> None:
        method, version = request["method"], version_of(request)
        info: Data = {"name": self.name, "version": "1.0.0"}
        common: Message = {}
        if self.stateless and version is not None and method != "initialize":
            if version not in STATELESS_VERSIONS:
                data: Data = {"supported": [*STATELESS_VERSIONS], "requested": version}
                raise _Refusal(BAD_VERSION, "Unsupported protocol version", data=data)
            common = {"resultType": "complete", "_meta": {"io.modelcontextprotocol/serverInfo": info}}
            if method in ("server/discover", "tools/list"):
                common |= {"ttlMs": 0, "cacheScope": "private"}

        def reply(result: Message) -> None:
            client.send({"jsonrpc": "2.0", "id": request["id"], "result": common | result})

        if method == "initialize":
            asked = params.get("protocolVersion")
            agreed = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[0]
            self.forget(session)
            self._listeners.append((session, _LIST_CHANGED))
            reply({"protocolVersion": agreed, "capabilities": _CAPABILITIES, "serverInfo": info})
        elif method == "server/discover" and common:
            reply({"supportedVersions": [*STATELESS_VERSIONS], "capabilities": _CAPABILITIES})
        elif method == "subscriptions/listen" and common:
            self._subscribe(request["id"], params, client)
        elif method == "ping":
            reply({})
        elif method == "tools/list":
            reply(self._page(str(params.get("cursor") or 0)))
        elif method == "tools/call":
            self._call(request["id"], str(params.get("name")), client, reply)
        else:
            raise _Refusal(NO_SUCH_METHOD, f"Method not found: {method}")

    def _page(self, cursor: str) -> Message:
        if not cursor.isdecimal() or len(cursor) > 9:
            raise _Refusal(BAD_PARAMS, f"Invalid cursor: {cursor}")
        end = int(cursor) + self._page_size
        listed: Data = [
            {
                "name": name,
                "description": tool.get("description", name),
                "inputSchema": tool.get("input_schema", _ANY_ARGUMENTS),
            }
            for name, tool in list(self._tools.items())[int(cursor) : end]
        ]
        return {"tools": listed, "nextCursor": str(end)} if end < len(self._tools) else {"tools": listed}

    def _call(self, request_id: Data, name: str, client: Client, reply: Callable[[Message], None]) -> None:
        tool = self._tools.get(name)
        if tool is None:
            raise _Refusal(BAD_PARAMS, f"Unknown tool: {name}")

        def finish() -> None:
            code, result = tool.get("exit"), tool.get("result", "")
            if isinstance(code, int | float):
                client.exit(int(code))
            else:
                reply(result if isinstance(result, dict) else {"content": [{"type": "text", "text": result}]})

        def finish_late() -> None:
            finish()
            close()

        delay = tool.get("delay")
        if isinstance(delay, int | float) and delay:
            timer = asyncio.get_running_loop().call_later(delay, finish_late)
            close = _keep_open(client, request_id, timer.cancel)
        else:
            finish()

    def _subscribe(self, request_id: Data, params: Message, client: Client) -> None:
        meta: Message = {"_meta": {"io.modelcontextprotocol/subscriptionId": request_id}}
        wanted = _map(params.get("notifications")).get("toolsListChanged") is True
        agreed: Message = {**meta, "notifications": {"toolsListChanged": True} if wanted else {}}
        client.send({"jsonrpc": "2.0", "method": "notifications/subscriptions/acknowledged", "params": agreed})
        notice: Message = {**_LIST_CHANGED, "params": meta}
        listener = client, notice

        def unsubscribe() -> None:
            self._listeners = [each for each in self._listeners if each is not listener]

        if wanted:
            self._listeners.append(listener)
        _keep_open(client, request_id, unsubscribe)


def _keep_open(client: Client, request_id: Data, stop: Callable[[], None]) -> Callable[[], None]:
    """Notes that a request has no answer yet. Returns the function that ends it, which a cancellation calls too."""
    key = json.dumps(request_id)

    def close() -> None:
        stop()
        client.delayed.pop(key, None)
        client.end_request()

    client.open_requests += 1
    client.delayed[key] = close
    return close


def _map(value: Data) -> Message:
    return value if isinstance(value, dict) else {}
