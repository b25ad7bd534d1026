"""Token counts: those that a turn scripts, those that bench estimates, and those that a live endpoint reports."""

import base64
import json

import pytest

from bench.common.replies import Usage
from bench.gateway.model import Upstream
from bench.gateway.protocols import APIS
from bench.gateway.upstream_reply import UpstreamReply
from bench.interpreter.model.endpoint import Endpoint
from bench.records.conversation import Reply, Traffic
from bench.records.spending import Budget
from bench.records.tokens import Tokens
from support.providers import PROMPT, PROTOCOLS, talking

SCRIPTED = Reply(say="a", usage=Usage(input=100, cached_input=2000, cache_write=300, output=50, reasoning=40))
MESSAGES = [{"role": "user", "content": PROMPT}]
PICTURE = base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(900_000)).decode()


async def test_chat_reports_each_kind():
    async with talking("openai-chat", SCRIPTED) as (client, _):
        usage = (await client.sdk.chat.completions.create(model="m", messages=MESSAGES)).usage
    assert (usage.prompt_tokens, usage.completion_tokens, usage.total_tokens) == (2400, 50, 2450)
    assert (usage.prompt_tokens_details.cached_tokens, usage.prompt_tokens_details.cache_write_tokens) == (2000, 300)
    assert usage.completion_tokens_details.reasoning_tokens == 40


async def test_responses_reports_each_kind():
    async with talking("openai-responses", SCRIPTED) as (client, _):
        await client.ask(True)
    usage = client.response.usage
    assert (usage.input_tokens, usage.output_tokens, usage.output_tokens_details.reasoning_tokens) == (2400, 50, 40)
    assert (usage.input_tokens_details.cached_tokens, usage.input_tokens_details.cache_write_tokens) == (2000, 300)


async def test_anthropic_reports_each_kind():
    async with talking("anthropic", SCRIPTED) as (client, _):
        streaming = client.sdk.messages.stream(model="m", max_tokens=9, messages=MESSAGES)
        async with streaming as stream:
            usage = (await stream.get_final_message()).usage
    assert (usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens) == (100, 2000, 300)
    assert (usage.output_tokens, usage.output_tokens_details.thinking_tokens) == (50, 40)


async def test_gemini_reports_each_kind():
    async with talking("gemini", SCRIPTED) as (client, _):
        usage = (await client.sdk.models.generate_content(model="m", contents=PROMPT)).usage_metadata
    assert (usage.prompt_token_count, usage.cached_content_token_count, usage.total_token_count) == (2400, 2000, 2450)
    assert (usage.candidates_token_count, usage.thoughts_token_count) == (10, 40)


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_default_counts_follow_the_size(protocol):
    async with talking(protocol, Reply(say="word" * 1000)) as (client, _):
        first, second = (await client.ask(True)).usage, (await client.ask(False)).usage
    assert (first[1], second[0] - first[0]) == (1000, 1003)


async def test_anthropic_counts_tools_but_not_deferred_ones_nor_an_images_bytes():
    tool = {"name": "big", "description": "word" * 6250, "input_schema": {"type": "object"}}
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PICTURE}}
    async with talking("anthropic") as (client, _):

        async def count(**options):
            return (
                await client.sdk.messages.count_tokens(**{"model": "m", "messages": MESSAGES, **options})
            ).input_tokens

        reply = await client.sdk.messages.create(model="m", max_tokens=9, messages=MESSAGES, tools=[tool])
        assert 6250 < await count(tools=[tool]) == reply.usage.input_tokens < 6300
        assert await count(tools=[{**tool, "defer_loading": True}]) == await count()
        assert 200 < await count(messages=[{"role": "user", "content": [image]}]) < 300


async def test_responses_counts_tools_but_not_an_images_bytes():
    tool = {"type": "function", "name": "big", "parameters": {"type": "object", "description": "word" * 6250}}
    image = {"type": "input_image", "image_url": f"data:image/png;base64,{PICTURE}"}
    async with talking("openai-responses") as (client, _):
        content = [{"role": "user", "content": [image]}]
        assert (
            6500
            < (await client.sdk.responses.input_tokens.count(model="m", input=content, tools=[tool])).input_tokens
            < 6600
        )


async def test_gemini_does_not_count_an_images_bytes():
    async with talking("gemini") as (client, _):
        image = {"inline_data": {"mime_type": "image/png", "data": base64.b64decode(PICTURE)}}
        assert 200 < (await client.sdk.models.count_tokens(model="m", contents=[{"parts": [image]}])).total_tokens < 300


MESSAGE = {"type": "message", "input_tokens": 100, "output_tokens": 10}
TOP = {"input_tokens": 100, "output_tokens": 10}
CHAT = {"prompt_tokens": 100, "completion_tokens": 30}


@pytest.mark.parametrize(
    ("protocol", "usage", "tokens"),
    [
        ("anthropic", {**TOP, "iterations": [MESSAGE]}, Tokens(input=100, output=10)),
        (
            "anthropic",
            {**TOP, "iterations": [{"type": "compaction", "input_tokens": 180_000, "output_tokens": 3000}, MESSAGE]},
            Tokens(input=180_100, output=3010),
        ),
        (
            "anthropic",
            {**TOP, "iterations": [{**MESSAGE, "type": "advisor_message"}, MESSAGE]},
            Tokens(input=200, output=20),
        ),
        (
            "anthropic",
            {**TOP, "cache_creation_input_tokens": 50, "cache_creation": {"ephemeral_1h_input_tokens": 30}},
            Tokens(input=100, output=10, cache_write=50, cache_write_1h=30),
        ),
        ("gemini", {"promptTokenCount": 100, "toolUsePromptTokenCount": 900}, Tokens(input=1000)),
        ("openai-chat", {**CHAT, "total_tokens": 130}, Tokens(input=100, output=30)),
        ("openai-chat", {**CHAT, "total_tokens": 630}, Tokens(input=100, output=530)),
        (
            "openai-chat",
            {**CHAT, "total_tokens": 150, "completion_tokens_details": {"reasoning_tokens": 20}},
            Tokens(input=100, output=50, reasoning=20),
        ),
        (
            "openai-chat",
            {**CHAT, "completion_tokens_details": {"reasoning_tokens": 500}},
            Tokens(input=100, output=530, reasoning=500),
        ),
    ],
)
def test_all_that_a_live_endpoint_bills_is_counted(protocol, usage, tokens):
    assert APIS[protocol]().read_reply([{"usage": usage, "usageMetadata": usage}]).tokens == tokens


@pytest.mark.parametrize(("more", "cost"), [({}, 3.75 + 2 * 6), ({"cache_write_1h": 7}, 3.75 + 2 * 7)])
def test_a_write_to_the_one_hour_cache_costs_more(more, cost):
    model = Endpoint(Upstream("", "", "m"), {"input": 3, "cache_write": 3.75, "output": 15, **more}, Budget())
    assert model.cost(Tokens(input=0, output=0, cache_write=3_000_000, cache_write_1h=2_000_000)) == cost


@pytest.mark.parametrize(
    ("protocol", "document", "finish"),
    [
        ("gemini", {"candidates": [{"finishReason": "PROHIBITED_CONTENT"}]}, "filtered"),
        ("gemini", {"candidates": [{"finishReason": "RECITATION"}]}, "filtered"),
        ("gemini", {"candidates": [{"finishReason": "STOP"}]}, None),
        ("anthropic", {"stop_reason": "model_context_window_exceeded"}, "length"),
        ("openai-chat", {"choices": [{"finish_reason": "model_length"}]}, "length"),
        ("openai-responses", {"output": [], "incomplete_details": {"reason": "max_messages"}}, "length"),
    ],
)
def test_a_live_reply_that_was_cut_short_says_so(protocol, document, finish):
    assert APIS[protocol]().read_reply([document]).finish == finish


@pytest.mark.parametrize(
    ("protocol", "opening"),
    [
        ("anthropic", {"type": "message_start", "message": {"usage": {"input_tokens": 70, "output_tokens": 1}}}),
        ("gemini", {"usageMetadata": {"promptTokenCount": 70, "candidatesTokenCount": 1}}),
    ],
)
def test_a_stream_that_was_left_before_its_end_has_no_output_count(protocol, opening):
    api = APIS[protocol]()
    request = api.decode(Traffic("POST", "/", {}, "{}"), api.check_body)
    incoming = UpstreamReply(api, request, Upstream("http://127.0.0.1", "", "m"))
    incoming.begin(200, {"content-type": "text/event-stream"})
    incoming.feed(f"data: {json.dumps(opening)}\n\n".encode())
    assert incoming.outcome()[0].tokens == Tokens(input=70)
