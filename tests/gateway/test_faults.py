"""Errors and faults, as each provider's SDK meets them."""

import asyncio
import json

import anthropic
import httpx2
import openai
import pytest
from google.genai import errors

from bench.common.replies import ApiError
from bench.gateway.rendering import inexpressible
from bench.records.conversation import Call, Reply
from support.providers import PROTOCOLS, talking

everywhere = pytest.mark.parametrize("protocol", PROTOCOLS)
CALL = Call("call_1", "read", {"path": "a.txt", "content": "0123456789"})
STATUS_ERRORS = (openai.APIStatusError, anthropic.APIStatusError, errors.APIError)
CONNECTION_ERRORS = (httpx2.TransportError, openai.APIConnectionError, anthropic.APIConnectionError)


async def refused(client, stream=True):
    """The status, the error object and the headers."""
    with pytest.raises(STATUS_ERRORS) as caught:
        await client.ask(stream)
    response = caught.value.response
    return response.status_code, response.json()["error"], response.headers


@pytest.mark.parametrize(
    ("protocol", "field", "names"),
    [
        ("openai-chat", "code", ["invalid_api_key", "rate_limit_exceeded", None]),
        ("openai-responses", "code", ["invalid_api_key", "rate_limit_exceeded", None]),
        ("anthropic", "type", ["authentication_error", "rate_limit_error", "api_error"]),
        ("gemini", "status", ["UNAUTHENTICATED", "RESOURCE_EXHAUSTED", "INTERNAL"]),
    ],
)
async def test_errors_have_the_providers_form(protocol, field, names):
    statuses, message = [401, 429, 500], "no\r\nX-Injected: é\u2028"
    async with talking(protocol, *(Reply(error=ApiError(status, message)) for status in statuses)) as (client, _):
        for status, name in zip(statuses, names, strict=True):
            got, error, _ = await refused(client)
            assert (got, error[field], error["message"]) == (status, name, message)


@everywhere
async def test_retry_after(protocol):
    async with talking(protocol, Reply(error=ApiError(429, retry_after=1.5))) as (client, _):
        _, error, headers = await refused(client)
    if protocol == "gemini":
        assert "retry-after" not in headers
        assert error["details"] == [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "1.5s"}]
    else:
        assert headers["retry-after"] == "2"


@pytest.mark.parametrize(
    ("protocol", "fragment"),
    [
        ("openai-chat", "maximum context length is 200000 tokens"),
        ("openai-responses", "exceeds the context window"),
        ("anthropic", "prompt is too long: 210000 tokens > 200000 maximum"),
        ("gemini", "input token count (210000) exceeds the maximum number of tokens allowed (200000)"),
    ],
)
async def test_overflow(protocol, fragment):
    async with talking(protocol, Reply(error=ApiError(overflow=True))) as (client, _):
        status, error, _ = await refused(client, stream=protocol != "openai-responses")
    assert status == 400
    assert fragment in error["message"]
    assert (error.get("code") == "context_length_exceeded") == protocol.startswith("openai")


async def test_a_streamed_responses_overflow_comes_after_a_200():
    async with talking("openai-responses", Reply(error=ApiError(overflow=True))) as (client, _):
        assert (await client.ask(True)).finish == "failed"
    assert client.response.error.code == "context_length_exceeded"


@pytest.mark.parametrize(
    ("protocol", "no_result", "no_call"),
    [
        ("openai-chat", "must be followed by tool messages", "must be a response to a preceeding message"),
        ("openai-responses", "No tool output found for function call", "No tool call found for function call output"),
        (
            "anthropic",
            "ids were found without `tool_result` blocks immediately after",
            "unexpected `tool_use_id` found in `tool_result` blocks",
        ),
        ("gemini", "number of function response parts", "response turn comes immediately after a function call turn"),
    ],
)
async def test_broken_pairing_earns_the_providers_400(protocol, no_result, no_call):
    async with talking(protocol, Reply(calls=(CALL, Call("call_2", "read", {})))) as (client, script):
        await client.ask(True)
        client.answer({"call_1": "only one of two"})
        status, error, _ = await refused(client)
        assert (status, error["message"]) == (400, script.requests[1].rejection)
        assert no_result in error["message"]
        assert script.calls[4:] == ["heard", "answer", "sent", "closed"]
    async with talking(protocol) as (client, _):
        client.answer({"call_1": "of nothing"})
        assert no_call in (await refused(client))[1]["message"]


@everywhere
@pytest.mark.parametrize(("text", "half"), [("abcdé", "ab"), ("a", ""), ("", "")])
async def test_truncate_ends_cleanly_after_half_the_text(protocol, text, half):
    async with talking(protocol, Reply(say=text, fault="truncate")) as (client, _):
        seen = await client.ask(True)
    assert ("".join(seen.deltas), seen.finish) == (half, None)


@everywhere
async def test_truncate_comes_after_the_last_whole_call(protocol):
    async with talking(protocol, Reply(say="abcd", calls=(CALL,), fault="truncate")) as (client, _):
        seen = await client.ask(True)
    assert ("".join(seen.deltas), seen.calls, seen.finish) == ("abcd", [(CALL.id, CALL.name, CALL.arguments)], None)


@everywhere
async def test_drop_delivers_half_and_then_fails(protocol):
    async with talking(protocol, Reply(say="abcd", fault="drop")) as (client, script):
        with pytest.raises(CONNECTION_ERRORS):
            await client.ask(True)
        await script.was_closed.wait()
    assert client.seen.deltas == ["ab"]
    assert script.calls == ["heard", "answer", "sent", "closed"]


@everywhere
@pytest.mark.parametrize("stream", [True, False])
async def test_garbage_cannot_be_parsed(protocol, stream):
    async with talking(protocol, Reply(say="abcd", fault="garbage")) as (client, _):
        with pytest.raises((json.JSONDecodeError, errors.UnknownApiResponseError)):
            await client.ask(stream)
    assert client.seen.deltas == (["ab"] if stream else [])


@everywhere
@pytest.mark.parametrize(("fault", "deltas"), [("stall", ["ab"]), ("hang", [])])
async def test_stall_and_hang_last_until_the_client_leaves(protocol, fault, deltas, monkeypatch):
    monkeypatch.setattr("bench.gateway.delivery.KEEP_ALIVE_INTERVAL", 0.001)
    async with talking(protocol, Reply(say="abcd", fault=fault)) as (client, script):
        asking = asyncio.create_task(client.ask(True))
        await script.was_sent.wait()
        while client.seen.deltas != deltas:
            await asyncio.sleep(0)
        assert not (await asyncio.wait([asking], timeout=0.02))[0]
        assert (client.seen.deltas, script.calls) == (deltas, ["heard", "answer", "sent"])
        asking.cancel()
        await script.was_closed.wait()


@everywhere
@pytest.mark.parametrize("stream", [True, False])
async def test_empty_finishes_with_nothing(protocol, stream):
    async with talking(protocol, Reply(say="unsaid", fault="empty")) as (client, _):
        seen = await client.ask(stream)
    assert (seen.say, seen.calls) == ("", [])
    assert seen.finish in ("stop", "completed", "end_turn", "STOP")


@pytest.mark.parametrize(
    ("protocol", "finish", "arguments"),
    [
        ("openai-chat", "tool_calls", '{"path":"a.txt","content":"01234'),
        ("openai-responses", "completed", '{"path":"a.txt","content":"01234'),
        ("anthropic", "tool_use", {"path": "a.txt"}),
    ],
)
async def test_cut_arguments_stop_inside_the_longest_string(protocol, finish, arguments):
    async with talking(protocol, Reply(calls=(CALL,), fault="cut-arguments")) as (client, _):
        seen = await client.ask(True)
    assert (seen.calls, seen.finish) == ([("call_1", "read", arguments)], finish)


async def test_cut_arguments_halve_the_input_of_a_freeform_tool():
    reply = Reply(calls=(Call("c", "patch", "0123456789", freeform=True),), fault="cut-arguments")
    assert inexpressible("openai-responses", reply) is None
    async with talking("openai-responses", reply) as (client, _):
        response = await client.sdk.responses.create(model="m", input="hi")
    assert [item.input for item in response.output] == ["01234"]


@pytest.mark.parametrize(
    ("protocol", "call", "fault", "fragment"),
    [
        ("gemini", CALL, "cut-arguments", "no cut-arguments"),
        ("gemini", Call("c", "t", '{"a": '), None, "unparsed"),
        ("openai-chat", Call("c", "t", {"a long key": 1}), "cut-arguments", "needs a string"),
        ("openai-chat", None, "cut-arguments", "needs a call"),
        ("anthropic", Call("c", "t", "text", freeform=True), None, "freeform"),
        ("anthropic", Call("c", "t", {}, namespace="n"), None, "namespaced"),
    ],
)
def test_what_a_protocol_cannot_carry_is_named(protocol, call, fault, fragment):
    assert fragment in inexpressible(protocol, Reply(calls=(call,) if call else (), fault=fault))
    assert inexpressible(protocol, Reply(calls=(CALL,), fault="drop")) is None


def test_text_beside_an_error_is_not_dropped_silently():
    assert "cannot carry text" in inexpressible("anthropic", Reply(say="a", error=ApiError(500)))
