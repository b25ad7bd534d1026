"""Each provider's own SDK must rebuild what was scripted, and what it sends next must decode to the neutral form."""

import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.common.replies import Usage
from bench.records.conversation import Call, Message, Reply, Tool, ToolResult
from support.providers import PROMPT, PROTOCOLS, SCHEMA, SYSTEM, talking

everywhere = pytest.mark.parametrize("protocol", PROTOCOLS)
both_ways = pytest.mark.parametrize("stream", [True, False], ids=["streamed", "plain"])
CALLS = (Call("call_1", "read", {"path": "é.txt"}), Call("call_2", "read", {}))
FINISHES = {
    "openai-chat": ["stop", "tool_calls", "length", "content_filter"],
    "openai-responses": ["completed", "completed", "max_output_tokens", "content_filter"],
    "anthropic": ["end_turn", "tool_use", "max_tokens", "refusal"],
    "gemini": ["STOP", "STOP", "MAX_TOKENS", "SAFETY"],
}


@everywhere
@both_ways
async def test_two_turns(protocol, stream):
    reply = Reply(say="Let me look.", think="Which file?", calls=CALLS, usage=Usage(123, 45))
    async with talking(protocol, reply) as (client, script):
        seen = await client.ask(stream)
        client.answer({"call_1": "one\n", "call_2": '{"two": 2}'})
        closing = await client.ask(stream)

    assert (seen.say, seen.think, seen.usage) == ("Let me look.", "Which file?", (123, 45))
    assert seen.calls == [(call.id, call.name, call.arguments) for call in CALLS]
    assert (closing.say, closing.usage) == ("Done.", (47, 2))
    request = script.requests[1]
    failed = None if protocol.startswith("openai") else False
    assert (request.protocol, request.model, request.stream, request.system) == (protocol, "m", stream, SYSTEM)
    assert (request.tools, request.rejection) == ((Tool("read", SCHEMA),), None)
    assert request.messages == (
        Message("system", (SYSTEM,)),
        Message("user", (PROMPT,)),
        Message("assistant", ("Let me look.",), CALLS, reasoning="Which file?"),
        Message("tool", result=ToolResult("call_1", "one\n", failed)),
        Message("tool", result=ToolResult("call_2", '{"two": 2}', failed)),
    )
    assert script.calls == ["heard", "answer", "sent", "closed"] * 2


awkward = st.sampled_from(["\u2028", "\u2029", "\x85", "\r\n", "\n\ndata: [DONE]\n\n", "\\", '"', "\0", "🙂", "\ufeff"])
texts = st.lists(st.text(max_size=8) | awkward, max_size=4).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)


@everywhere
@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(say=texts, think=texts, arguments=st.lists(st.dictionaries(texts, values, max_size=3), max_size=3))
def test_any_text_and_arguments_arrive_exactly_once_in_either_form(protocol, say, think, arguments):
    """Faults reported in other mocks: a stream that the SDK cannot read, JSON sent to a client that asked for events,
    and deltas that each repeat the whole text."""
    calls = tuple(Call(f"call_{index}", "read", each) for index, each in enumerate(arguments))
    reply = Reply(say=say, think=think, calls=calls)

    async def ask(stream):
        async with talking(protocol, reply) as (client, _):
            return await client.ask(stream)

    streamed, plain = asyncio.run(ask(True)), asyncio.run(ask(False))
    assert "".join(streamed.deltas) == say
    for seen in (streamed, plain):
        assert (seen.say, seen.think) == (say, think)
        assert seen.calls == [(call.id, call.name, call.arguments) for call in calls]


@everywhere
@both_ways
async def test_lone_surrogates_arrive(protocol, stream):
    async with talking(protocol, Reply(say="a\ud83d b\\\udc00")) as (client, _):
        assert (await client.ask(stream)).say == "a\ud83d b\\\udc00"


@everywhere
@both_ways
async def test_finishes(protocol, stream):
    replies = [Reply(say="a"), Reply(calls=CALLS), Reply(say="a", finish="length"), Reply(say="a", finish="filtered")]
    for reply, expected in zip(replies, FINISHES[protocol], strict=True):
        async with talking(protocol, reply) as (client, _):
            assert (await client.ask(stream)).finish == expected


@everywhere
async def test_small_chunks_change_nothing(protocol):
    async with talking(protocol, Reply(say="é🙂漢字", chunk=29)) as (client, _):
        assert (await client.ask(True)).say == "é🙂漢字"


@pytest.mark.parametrize("by", ["previous_response_id", "item_reference"])
async def test_responses_joins_history_that_is_named_by_id(by):
    async with talking("openai-responses", Reply(say="One.", calls=CALLS[:1]), Reply(say="Two.")) as (client, script):
        await client.ask(True)
        result = {"type": "function_call_output", "call_id": "call_1", "output": "text"}
        if by == "item_reference":
            references = [{"type": by, "id": item.id} for item in client.response.output]
            options = {"input": [{"role": "user", "content": PROMPT}, *references, result]}
        else:
            options = {"input": [result], by: client.response.id}
        second = await client.sdk.responses.create(model="m", **options)

    assert second.output_text == "Two."
    assert script.requests[1].messages == (
        Message("user", (PROMPT,)),
        Message("assistant", ("One.",), CALLS[:1]),
        Message("tool", result=ToolResult("call_1", "text")),
    )


async def test_responses_events_are_complete_for_every_kind_of_item():
    calls = (Call("c1", "patch", "*** Begin", freeform=True), Call("c2", "echo", {"a": 1}, namespace="mcp__demo"))
    async with talking("openai-responses", Reply(say="Hi", think="Hm", calls=calls)) as (client, script):
        events = [event async for event in await client.sdk.responses.create(model="m", input="x", stream=True)]
        results = [
            {"type": "custom_tool_call_output", "call_id": "c1", "output": [{"type": "input_text", "text": "ok"}]},
            {"type": "function_call_output", "call_id": "c2", "output": "1"},
        ]
        await client.sdk.responses.create(model="m", input=[*events[-1].response.output, *results])

    for event in events:
        type(event).model_validate(event.to_dict())
    assert [event.sequence_number for event in events] == list(range(len(events)))
    output = events[-1].response.output
    assert all(event.item_id == output[event.output_index].id for event in events if hasattr(event, "item_id"))
    assert (output[2].input, output[3].namespace, json.loads(output[3].arguments)) == (
        "*** Begin",
        "mcp__demo",
        {"a": 1},
    )
    assert script.requests[1].messages[0].calls == calls
    assert [message.text for message in script.requests[1].messages[1:]] == ["ok", "1"]


async def test_token_counts_and_model_lists():
    text = "x" * 400
    async with talking("openai-responses") as (client, script):
        assert (await client.sdk.responses.input_tokens.count(model="m", input=text)).input_tokens == 103
        assert [model.id async for model in client.sdk.models.list()] == ["mock-model"]
        assert (await client.sdk.models.retrieve("org/any")).id == "org/any"
        assert script.calls == ["heard"] * 3
    async with talking("anthropic") as (client, _):
        count = await client.sdk.messages.count_tokens(model="m", messages=[{"role": "user", "content": text}])
        assert count.input_tokens == 103
        assert [model.display_name async for model in client.sdk.models.list()] == ["mock-model"]
    async with talking("gemini") as (client, _):
        assert (await client.sdk.models.count_tokens(model="m", contents=text)).total_tokens == 103
        assert [model.name async for model in await client.sdk.models.list()] == ["models/mock-model"]
