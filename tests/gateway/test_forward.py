"""Forwarding, from an SDK through one gateway to a second that stands for the live endpoint."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import pytest

from bench.common.replies import ApiError, Usage
from bench.common.seeds import HttpRoute
from bench.gateway.fixtures.http import HttpFixture
from bench.gateway.model import Forward, Upstream
from bench.gateway.protocols import APIS
from bench.gateway.server import Gateway
from bench.gateway.upstream import check_upstream, outgoing_url
from bench.gateway.upstream_reply import UpstreamReply
from bench.records.conversation import Call, Reply, Traffic
from bench.records.tokens import Tokens
from support.providers import PROTOCOLS, Script, listening, talking

everywhere = pytest.mark.parametrize("protocol", PROTOCOLS)
KEY = "sk-real/0123456789"
CALLS = (Call("call_1", "read", {"path": "é"}), Call("call_2", "read", {}))


@asynccontextmanager
async def forwarding(protocol, endpoint):
    """A client, the script of its gateway, and what `done` was given."""
    outcomes = []
    async with listening(endpoint) as url, talking(protocol, live=True) as (client, script):

        def done(*outcome):
            script.calls.append("done")
            outcomes.append(outcome)

        script.answers = [Forward(Upstream(url, KEY, "live-model"), done)] * 2
        yield client, script, outcomes


@everywhere
@pytest.mark.parametrize("stream", [True, False])
async def test_a_conversation_passes_through(protocol, stream):
    reply = Reply(say="Héllo 🙂", think="Hm.", calls=CALLS, usage=Usage(123, 45))
    live = Script(replace(reply, chunk=211), Reply(say="Cut", finish="length"))
    async with forwarding(protocol, Gateway(live)) as (client, script, outcomes):
        seen = await client.ask(stream)
        await script.was_closed.wait()
        client.answer({"call_1": "one", "call_2": "two"})
        await client.ask(stream)

    assert (seen.say, seen.think, seen.usage) == ("Héllo 🙂", "Hm.", (123, 45))
    assert seen.calls == [(call.id, call.name, call.arguments) for call in CALLS]
    (first, tokens, problem), (second, _, _) = outcomes
    assert (first, tokens.input, tokens.output, problem, second.finish) == (reply, 123, 45, None, "length")
    assert script.calls == ["heard", "answer", "done", "sent", "closed"] * 2
    arrived = live.requests[1]
    assert (arrived.model, arrived.stream, arrived.messages) == ("live-model", stream, script.requests[1].messages)
    assert KEY in str(arrived.traffic.headers)
    assert "fake-key" not in str(arrived.traffic)
    assert protocol != "anthropic" or arrived.traffic.headers["anthropic-beta"] == "some-feature"


async def test_chat_usage_is_recorded_but_kept_from_a_client_that_did_not_ask():
    async with forwarding("openai-chat", Gateway(Script(Reply(say="ab", usage=Usage(7, 3))))) as (client, _, outcomes):
        chunks = await client.sdk.chat.completions.create(model="m", messages=client.history, stream=True)
        assert "".join([chunk.choices[0].delta.content or "" async for chunk in chunks]) == "ab"
    assert outcomes[0][1] == Tokens(input=7, output=3)


async def test_a_live_responses_reply_can_be_named_by_id():
    async with forwarding("openai-responses", Gateway(Script(Reply(calls=CALLS[:1])))) as (client, script, _):
        await client.ask(True)
        result = {"type": "function_call_output", "call_id": "call_1", "output": "x"}
        await client.sdk.responses.create(model="m", input=[result], previous_response_id=client.response.id)
    assert [message.role for message in script.requests[1].messages] == ["user", "assistant", "tool"]


@everywhere
async def test_bytes_pass_as_they_come_and_a_client_may_leave(protocol):
    live = Script(Reply(say="abcd", fault="stall"))
    async with forwarding(protocol, Gateway(live)) as (client, script, outcomes):
        asking = asyncio.create_task(client.ask(True))
        await live.was_sent.wait()
        while not client.seen.deltas:
            await asyncio.sleep(0)
        asking.cancel()
        await live.was_closed.wait()
    assert (outcomes[0][0].say, outcomes[0][2]) == ("ab", None)
    assert script.calls == ["heard", "answer", "done", "closed"]


@everywhere
@pytest.mark.parametrize(
    ("fault", "problem"), [("drop", "broke off"), ("truncate", "without the"), ("garbage", "is not in the")]
)
async def test_a_broken_stream_is_a_problem(protocol, fault, problem):
    async with forwarding(protocol, Gateway(Script(Reply(say="abcd", fault=fault)))) as (client, script, outcomes):
        raised = True
        with suppress(Exception):
            await client.ask(True)
            raised = False
        await script.was_closed.wait()
    assert (raised, client.seen.deltas) == (fault != "truncate", ["ab"])
    assert problem in outcomes[0][2]


@everywhere
async def test_a_refused_key_is_a_problem_and_its_echo_is_blanked(protocol):
    live = Script(Reply(error=ApiError(401, f"Bad key {KEY}."), chunk=7), Reply(error=ApiError(429, retry_after=2)))
    async with forwarding(protocol, Gateway(live)) as (client, _, outcomes):
        with pytest.raises(Exception, match=r"Bad key \[redacted\]"):
            await client.ask(True)
        with pytest.raises(Exception, match="429") as limited:
            await client.ask(True)
    assert protocol == "gemini" or limited.value.response.headers["retry-after"] == "2"
    assert "refused the key" in outcomes[0][2]
    assert KEY not in str(outcomes)
    assert outcomes[1][0].error.status == 429 and "answered with HTTP 429" in outcomes[1][2]


async def test_a_redirect_is_not_followed():
    endpoint = HttpFixture()
    endpoint.routes.seed({"/v1/messages": [HttpRoute(307, {"Location": "/elsewhere"})]})
    async with forwarding("anthropic", endpoint) as (client, _, outcomes):
        with pytest.raises(Exception, match="502"):
            await client.ask(False)
    assert len(endpoint.requests) == 1
    assert "redirects to /elsewhere" in outcomes[0][2]


@everywhere
async def test_check_upstream(protocol):
    live = Script(Reply(say="OK"), Reply(error=ApiError(403, KEY)), Reply(error=ApiError(404, "No such model")))
    async with listening(Gateway(live)) as url:
        upstream = Upstream(f"{url}/v1/", KEY + "\n", "live-model")
        assert await check_upstream(upstream, protocol) is None
        assert (await check_upstream(upstream, protocol)).endswith("refused the key (HTTP 403): [redacted]")
        assert (await check_upstream(upstream, protocol)).endswith("HTTP 404: No such model")
        assert "must start with http" in await check_upstream(replace(upstream, url=url[7:]), protocol)
    assert (live.requests[0].protocol, live.requests[0].model) == (protocol, "live-model")
    assert "cannot be reached" in await check_upstream(upstream, protocol)
    assert KEY not in repr(upstream)


def request_for(protocol, url="/"):
    return APIS[protocol]().decode(Traffic("POST", url, {}, ""), {"stream": True})


@pytest.mark.parametrize(
    ("protocol", "base", "asked", "expected"),
    [
        ("openai-chat", "", "/chat/completions", "/v1/chat/completions"),
        ("openai-chat", "/v1beta/openai/", "/v1/chat/completions", "/v1beta/openai/chat/completions"),
        ("openai-responses", "/v1?api-version=1", "/v1/responses", "/v1/responses?api-version=1"),
        ("anthropic", "/v1/team/anthropic", "/v1/messages?beta=true", "/v1/team/anthropic/v1/messages?beta=true"),
        ("gemini", "/v1", "/v1beta/models/m:generateContent?key=fake", "/v1beta/models/live:generateContent"),
    ],
)
def test_addresses(protocol, base, asked, expected):
    upstream = Upstream(f"https://host.invalid{base}", KEY, "live")
    assert outgoing_url(APIS[protocol](), request_for(protocol, asked), upstream) == f"https://host.invalid{expected}"


@pytest.mark.parametrize(("key", "said"), [(KEY, "[redacted] none"), ("none", f"{KEY} none"), ("", f"{KEY} none")])
def test_a_key_is_blanked_across_reads_but_a_placeholder_leaves_text_alone(key, said):
    incoming = UpstreamReply(APIS["openai-chat"](), request_for("openai-chat"), Upstream("", key, "m"))
    incoming.begin(200, {"Content-Type": "text/event-stream"})
    event = json.dumps({"choices": [{"delta": {"content": f"{KEY} none"}}]}).replace("/", "\\/")
    passed = b"".join(incoming.feed(bytes([byte])) for byte in f"data: {event}\r\n\r\n".encode())
    assert json.loads(passed[6:])["choices"][0]["delta"]["content"] == incoming.outcome()[1].say == said


@pytest.mark.parametrize(
    ("protocol", "usage", "tokens"),
    [
        ("openai-chat", {}, Tokens()),
        (
            "openai-chat",
            {
                "prompt_tokens": 100,
                "prompt_tokens_details": {"cached_tokens": 60},
                "completion_tokens": 30,
                "completion_tokens_details": {"reasoning_tokens": 20},
            },
            Tokens(40, 60, None, 30, 20),
        ),
        (
            "openai-responses",
            {"input_tokens": 100, "input_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 5}},
            Tokens(35, 60, 5, None, None),
        ),
        (
            "anthropic",
            {"input_tokens": 40, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 5, "output_tokens": 30},
            Tokens(40, 60, 5, 30, None),
        ),
        (
            "gemini",
            {
                "promptTokenCount": 100,
                "cachedContentTokenCount": 60,
                "candidatesTokenCount": 9,
                "thoughtsTokenCount": 2,
            },
            Tokens(40, 60, None, 11, 2),
        ),
    ],
)
def test_token_classes_mean_the_same_on_every_protocol(protocol, usage, tokens):
    assert APIS[protocol]().read_reply([{"output": [], "usage": usage, "usageMetadata": usage}]).tokens == tokens
