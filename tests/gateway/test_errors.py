"""Scripted errors, and the headers of replies, as each provider's SDK sees them."""

import anthropic
import openai
import pytest
from google.genai import errors

from bench.common.replies import ApiError
from bench.records.conversation import Call, Reply
from support.providers import PROTOCOLS, talking

RAISED = {"openai-chat": openai.APIError, "anthropic": anthropic.APIStatusError, "gemini": errors.ServerError}
CONTENTS = pytest.mark.parametrize(
    ("content", "deltas"),
    [({}, ""), ({"say": "abcd"}, "ab"), ({"say": "abcd", "think": "Hm.", "calls": (Call("c1", "read", {}),)}, "abcd")],
    ids=["nothing", "text", "a call"],
)


@CONTENTS
@pytest.mark.parametrize("protocol", RAISED)
async def test_an_error_midway_is_raised_after_what_came_before_it(protocol, content, deltas):
    async with talking(protocol, Reply(error=ApiError(529, "Too busy", midway=True), **content)) as (client, _):
        with pytest.raises(RAISED[protocol], match="Too busy") as raised:
            await client.ask(True)
    assert ("".join(client.seen.deltas), client.seen.finish) == (deltas, None)
    if protocol == "anthropic":
        assert (raised.value.status_code, raised.value.body["error"]["type"]) == (200, "overloaded_error")
    assert not isinstance(raised.value, openai.APIStatusError)


@CONTENTS
@pytest.mark.parametrize(("status", "code"), [(500, "server_error"), (429, "rate_limit_exceeded")])
async def test_an_error_midway_fails_the_response(status, code, content, deltas):
    async with talking("openai-responses", Reply(error=ApiError(status, midway=True), **content)) as (client, _):
        seen = await client.ask(True)
        stored = await client.sdk.responses.retrieve(client.response.id)
    assert ("".join(seen.deltas), seen.finish) == (deltas, "failed")
    assert client.response.error.code == stored.error.code == code


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_with_no_stream_an_error_midway_is_its_status(protocol):
    async with talking(protocol, Reply(say="abcd", error=ApiError(503, midway=True))) as (client, _):
        with pytest.raises(Exception, match="503"):
            await client.ask(False)


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_code_and_headers(protocol):
    headers = {"retry-after": "7", "X-Note": "one\r\nX-Other: two", "Content-Length": "1"}
    async with talking(protocol, Reply(error=ApiError(429, retry_after=1, code="own", headers=headers))) as (client, _):
        with pytest.raises(Exception, match="429") as raised:
            await client.ask(True)
    error = raised.value
    code = (
        error.status if protocol == "gemini" else error.body["error"]["type"] if protocol == "anthropic" else error.code
    )
    assert (code, error.response.headers["retry-after"]) == ("own", "7")
    assert error.response.headers["x-note"] == "one X-Other: two"


@pytest.mark.parametrize("protocol", PROTOCOLS[:3])
async def test_a_header_can_forbid_a_retry(protocol):
    async with talking(protocol, Reply(error=ApiError(500, headers={"x-should-retry": "false"}))) as (client, script):
        client.sdk = client.sdk.with_options(max_retries=2)
        with pytest.raises(Exception, match="500"):
            await client.ask(False)
    assert len(script.requests) == 1


async def test_openai_names_each_request():
    async with talking("openai-chat", Reply(error=ApiError(400))) as (client, _):
        with pytest.raises(openai.BadRequestError) as raised:
            await client.ask(False)
        plain = await client.sdk.chat.completions.create(model="m", messages=client.history)
        async with await client.sdk.responses.create(model="m", input="Hello", stream=True) as stream:
            ids = {raised.value.request_id, plain._request_id, stream.response.headers["x-request-id"]}
    assert [each[:4] for each in ids] == ["req_"] * 3


async def test_anthropic_names_each_request_and_calls_a_409_a_conflict():
    async with talking("anthropic", Reply(error=ApiError(409))) as (client, _):
        with pytest.raises(anthropic.ConflictError) as raised:
            await client.ask(False)
        async with client.sdk.messages.stream(model="m", max_tokens=9, messages=client.history) as stream:
            assert stream.request_id.startswith("req_")
        assert (await client.sdk.models.retrieve("any")).lifecycle == "active"
    assert raised.value.body["error"]["type"] == "conflict_error"
    assert raised.value.request_id == raised.value.body["request_id"]


async def test_anthropic_counts_no_request_over_32_mb():
    async with talking("anthropic") as (client, _):
        with pytest.raises(anthropic.RequestTooLargeError, match="request_too_large"):
            await client.sdk.messages.count_tokens(model="m", messages=[{"role": "user", "content": "x" * 2**25}])
