"""The seeded MCP servers behave alike over stdio and HTTP, with the protocol's own SDK as the client."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared._httpx_utils import create_mcp_http_client

from bench.harnesses.launch import McpUrl
from bench.interpreter.context.wakeup import Stop
from bench.interpreter.play.mcp_servers import McpServers
from bench.sandbox import Spec
from support.sandboxes import get_backend, until

SCHEMA = {"type": "object", "properties": {"box": {"$ref": "#/$defs/Box"}}, "$defs": {"Box": {"type": "array"}}}
TOOLS = {
    "echo": {"result": "héllo", "input_schema": SCHEMA},
    "slow": {"result": "late", "delay": 0.05},
    "stuck": {"delay": 600},
    "crash": {"exit": 3},
}
transports = pytest.mark.parametrize("transport", ["stdio", "http"])
revisions = pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])


@pytest.fixture
async def sandbox():
    """Unisolated, so that the SDK can reach the servers."""
    async with (await get_backend("none")).open(Spec()) as opened:
        yield opened


@pytest.fixture
async def servers(sandbox):
    yield (started := McpServers(sandbox))
    await started.close()


@asynccontextmanager
async def connect(address, mode="legacy", **options):
    headers = {"Authorization": f"Bearer {address.bearer}"} if getattr(address, "bearer", None) else {}
    async with asyncio.timeout(30), create_mcp_http_client(headers) as http:
        if isinstance(address, McpUrl):
            transport = streamable_http_client(address.url, http_client=http)
        else:
            transport = stdio_client(StdioServerParameters(command=address[0], args=address[1:]))
        async with Client(transport, mode=mode, **options) as client:
            yield client


@transports
@revisions
async def test_tools_are_listed_and_called(sandbox, servers, transport, mode):
    async with connect(await servers.seed("demo", {"transport": transport, "tools": TOOLS}), mode) as client:
        assert (await client.list_tools()).tools[0].input_schema == SCHEMA
        stuck = asyncio.create_task(client.call_tool("stuck"))
        await until(sandbox, lambda: sandbox.mcp_calls)
        assert (await client.call_tool("slow")).content[0].text == "late"
        assert (await client.call_tool("echo", {"box": [1]})).content[0].text == "héllo"
        assert not stuck.done()
        stuck.cancel()
        if (transport, mode) != ("http", "2026-07-28"):  # There a client cancels by hanging up.
            await until(sandbox, lambda: any(r.method == "notifications/cancelled" for r in sandbox.mcp_requests))
        with pytest.raises(MCPError):
            await client.call_tool("crash")
    assert [call.tool for call in sandbox.mcp_calls] == ["stuck", "slow", "echo", "crash"]
    assert sandbox.mcp_calls[2].arguments == {"box": [1]}
    assert {request.headers is None for request in sandbox.mcp_requests} == {transport == "stdio"}


@transports
async def test_seeding_again_tells_a_session(servers, transport):
    heard = asyncio.Queue()
    address = await servers.seed("demo", {"transport": transport, "tools": TOOLS})
    async with connect(address, message_handler=heard.put) as client:
        assert await servers.seed("demo", {"tools": {"new": {}}}) == address
        assert (await heard.get()).method == "notifications/tools/list_changed"
        assert [tool.name for tool in (await client.list_tools()).tools] == ["new"]


@transports
async def test_seeding_again_tells_a_subscription(servers, transport):
    address = await servers.seed("demo", {"transport": transport, "tools": TOOLS})
    async with connect(address, "2026-07-28") as client, client.listen(tools_list_changed=True) as changes:
        await servers.seed("demo", {"tools": {"new": {}}})
        assert type(await anext(changes)).__name__ == "ToolsListChanged"
        assert [tool.name for tool in (await client.list_tools()).tools] == ["new"]


async def test_an_expired_session_is_refused_and_a_new_one_works(sandbox, servers):
    address = await servers.seed("demo", {"transport": "http", "tools": TOOLS})
    async with connect(address) as client:
        await servers.seed("demo", {"expire": True})
        with pytest.raises(MCPError, match="Session"):
            await client.call_tool("echo")
    assert (sandbox.mcp_calls, sandbox.mcp_requests[-1].method) == ([], "tools/call")
    async with connect(address) as client:
        assert (await client.call_tool("echo")).content[0].text == "héllo"


async def test_only_the_bearer_is_let_in(sandbox, servers):
    address = await servers.seed("demo", {"transport": "http", "bearer": "right", "tools": TOOLS})
    async with create_mcp_http_client() as http:
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "echo"}}
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "right"}):
            assert (await http.post(address.url, json=call, headers=headers)).status_code == 401
        for body in (b"{oops", b"[]", b"3"):
            reply = await http.post(address.url, content=body, headers={"Authorization": "Bearer right"})
            assert reply.status_code == 400
    assert (len(sandbox.mcp_requests), sandbox.mcp_calls) == (3, [])
    async with connect(await servers.seed("demo", {"tools": TOOLS})) as client:
        assert (await client.call_tool("echo")).content[0].text == "héllo"


async def test_only_an_http_server_can_expire(servers):
    with pytest.raises(Stop, match="no `tools` yet"):
        await servers.seed("demo", {"expire": True})
    await servers.seed("demo", {"tools": TOOLS})
    with pytest.raises(Stop, match="transport: http"):
        await servers.seed("demo", {"expire": True})


@transports
async def test_a_server_that_is_not_stateless_makes_a_new_client_shake_hands(sandbox, servers, transport):
    address = await servers.seed("demo", {"transport": transport, "stateless": False, "tools": TOOLS})
    async with connect(address, "auto") as client:
        assert (await client.call_tool("echo")).content[0].text == "héllo"
    assert [request.method for request in sandbox.mcp_requests[:2]] == ["server/discover", "initialize"]


async def test_expiring_no_session_shows_nothing(servers):
    async with connect(await servers.seed("demo", {"transport": "http", "tools": TOOLS}), "auto") as client:
        await client.call_tool("echo")
        with pytest.raises(Stop, match="stateless: false") as stopped:
            await servers.seed("demo", {"expire": True})
    assert stopped.value.verdict == "inconclusive"
