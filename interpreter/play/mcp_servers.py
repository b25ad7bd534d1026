"""Starts the servers of `seed.mcp`, and changes one that is seeded again."""

from collections.abc import Mapping, Sequence

from ...common.data import Data
from ...harnesses.launch import McpUrl, keeps_transport
from ...sandbox import Sandbox
from ...sandbox.mcp_server import McpServer
from ..context.wakeup import Stop
from .mcp_http import PATH, McpHttp


class McpServers:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._scripted: dict[str, McpServer] = {}
        self._over_http: dict[McpServer, McpHttp] = {}
        self._addresses: dict[str, Sequence[str] | McpUrl] = {}

    async def seed(self, name: str, definition: Mapping[str, Data]) -> Sequence[str] | McpUrl:
        """Returns how a harness reaches the server: a command or a URL."""
        server = self._scripted.get(name)
        if server and keeps_transport(self._addresses[name], definition):
            if "tools" in definition:
                server.set_tools(definition)
            server.stateless = bool(definition.get("stateless", server.stateless))
        elif "tools" in definition or "command" in definition:
            server = await self._start(name, definition)
        else:
            raise Stop("error", f"the MCP server {name} has no `tools` yet; seed them before `expire`")
        address, http = self._addresses[name], self._over_http.get(server)
        if http and isinstance(address, McpUrl):
            http.bearer = str(definition["bearer"]) if "bearer" in definition else http.bearer
            self._addresses[name] = McpUrl(address.url, http.bearer)
        if definition.get("expire"):
            if not http:
                raise Stop("error", f"the MCP server {name} has no sessions to `expire`; give it `transport: http`")
            if not http.has_sessions:
                mend = "; to make it open one, seed the server with `stateless: false`" if server.stateless else ""
                raise Stop("inconclusive", f"the harness has no session with the MCP server {name} to `expire`{mend}")
            http.expire_sessions()
        return self._addresses[name]

    async def _start(self, name: str, definition: Mapping[str, Data]) -> McpServer:
        server = McpServer(name, definition, self._sandbox.record_mcp)
        self._scripted[name] = server
        if "command" in definition:
            del self._scripted[name]
            self._addresses[name] = await self._sandbox.mcp_command(name, definition)
        elif definition.get("transport") == "http":
            http = self._over_http[server] = McpHttp(server)
            self._addresses[name] = McpUrl(f"http://127.0.0.1:{await self._sandbox.listen(http.connection)}{PATH}")
        else:
            self._addresses[name] = await self._sandbox.serve_mcp(server)
        return server

    async def close(self) -> None:
        for http in self._over_http.values():
            await http.close()
