import json

import pytest
from mcp import Client, ClientSession, StdioServerParameters, stdio_client
from mcp.types import PaginatedRequestParams

from bench.records.evidence import McpCall
from bench.sandbox import Spec
from support.sandboxes import finished, get_backend, until

SERVER = {
    "page_size": 2,
    "tools": {
        "echo": {"description": "Says hello.", "result": "héllo"},
        "raw": {"result": {"content": [{"type": "text", "text": "no"}], "isError": True}},
        "crash": {"exit": 7},
    },
}


@pytest.mark.parametrize("relayed", [False, True])
async def test_the_sdk_is_served(relayed):
    """Unisolated, so that the SDK can start the command itself."""
    async with (await get_backend("none")).open(Spec()) as sandbox:
        command = await sandbox.mcp_command("demo", SERVER)
        if relayed:
            command = await sandbox.mcp_command("own", {"command": command})
        parameters = StdioServerParameters(command=command[0], args=command[1:])
        async with stdio_client(parameters) as streams, ClientSession(*streams) as session:
            await session.initialize()
            first = await session.list_tools()
            second = await session.list_tools(params=PaginatedRequestParams(cursor=first.next_cursor))
            assert [[tool.name for tool in page.tools] for page in (first, second)] == [["echo", "raw"], ["crash"]]
            assert (first.tools[0].description, second.next_cursor) == ("Says hello.", None)
            result = await session.call_tool("echo", {"any": [1, None]})
            assert sandbox.mcp_calls[0] == McpCall("own" if relayed else "demo", "echo", {"any": [1, None]})
            assert (result.content[0].text, result.is_error) == ("héllo", False)
            assert (await session.call_tool("raw")).is_error


@pytest.mark.parametrize("mode", ["auto", "2026-07-28"])
@pytest.mark.parametrize("relayed", [False, True])
async def test_the_sdk_is_served_without_a_handshake(relayed, mode):
    async with (await get_backend("none")).open(Spec()) as sandbox:
        command = await sandbox.mcp_command("demo", SERVER)
        if relayed:
            command = await sandbox.mcp_command("own", {"command": command})
        async with Client(
            stdio_client(StdioServerParameters(command=command[0], args=command[1:])), mode=mode
        ) as client:
            assert client.protocol_version == "2026-07-28"
            assert [tool.name for tool in (await client.list_tools()).tools] == ["echo", "raw"]
            assert (await client.call_tool("echo", {"a": 1})).content[0].text == "héllo"
            assert (await client.call_tool("raw")).is_error
        assert sandbox.mcp_calls[0] == McpCall("own" if relayed else "demo", "echo", {"a": 1})


async def test_an_unknown_revision_is_refused_with_the_known_one(sandbox):
    process = await sandbox.start(await sandbox.mcp_command("demo", SERVER), {}, "/", io="lines")
    await process.write(request("tools/list", _meta={"io.modelcontextprotocol/protocolVersion": "2099-01-01"}))
    await until(sandbox, lambda: process.answers)
    error = process.answers[0]["error"]
    assert (error["code"], error["data"]) == (-32022, {"supported": ["2026-07-28"], "requested": "2099-01-01"})


def request(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"


async def test_errors_and_exit_with_an_empty_environment(sandbox):
    process = await sandbox.start(await sandbox.mcp_command("demo", SERVER), {}, "/", io="lines")
    await process.write(request("resources/list") + b"{oops\n" + request("tools/call", name="nope"))
    await process.write(b'{"jsonrpc": "2.0", "method": "notifications/x"}\n' + request("tools/call", name="crash"))
    await finished(sandbox, process)
    assert [answer["error"]["code"] for answer in process.answers] == [-32601, -32700, -32602]
    assert (process.exit, [call.tool for call in sandbox.mcp_calls]) == (7, ["nope", "crash"])


async def test_the_users_own_server_gets_its_env_and_gives_its_exit(sandbox):
    server = {"command": ["sh", "-c", "read line; echo $WORD; cat; exit 4"], "env": {"WORD": "42"}}
    process = await sandbox.start(await sandbox.mcp_command("own", server), {}, "/", io="lines")
    await process.write(request("tools/call", name="t", arguments={"a": 1}))
    await until(sandbox, lambda: process.answers)
    assert (process.answers, sandbox.mcp_calls) == ([42], [McpCall("own", "t", {"a": 1})])
    await process.close_stdin()
    await finished(sandbox, process)
    assert process.exit == 4
