"""Stored responses, and compaction by the provider, with OpenAI's SDK as the client."""

import openai
import pytest

from bench.common.replies import ApiError
from bench.gateway.model import Forward, Upstream
from bench.gateway.server import Gateway
from bench.records.conversation import Call, Reply
from support.providers import Script, listening, talking

HISTORY = [
    {"role": "user", "content": "First."},
    {"role": "assistant", "content": "A long answer."},
    {"role": "user", "content": "Second."},
]


async def test_a_response_can_be_fetched_unless_it_was_not_stored():
    async with talking("openai-responses", Reply(say="Kept.")) as (client, script):
        kept = await client.sdk.responses.create(model="m", input="Hello")
        assert await client.sdk.responses.retrieve(kept.id) == kept
        for missing in ((await client.sdk.responses.create(model="m", input="Hello", store=False)).id, "resp_unknown"):
            with pytest.raises(openai.NotFoundError, match=missing):
                await client.sdk.responses.retrieve(missing)
    assert len(script.requests) == 2


async def test_only_a_streamed_background_response_can_be_streamed_again():
    async with talking("openai-responses") as (client, _):
        for background, lacking in ((False, "background=true"), (True, "stream=true")):
            made = await client.sdk.responses.create(model="m", input="Hello", background=background)
            with pytest.raises(openai.BadRequestError, match=lacking):
                await client.sdk.responses.retrieve(made.id, stream=True)


@pytest.mark.parametrize(
    ("reply", "ending"),
    [
        (Reply(say="All of it.", fault="truncate"), "response.completed"),
        (Reply(say="All of it.", error=ApiError(500, midway=True)), "response.failed"),
    ],
)
async def test_a_background_stream_goes_on_from_where_it_was_left(reply, ending):
    async with talking("openai-responses", reply) as (client, _):
        stream = await client.sdk.responses.create(model="m", input="Hello", background=True, stream=True)
        first = [event async for event in stream][:3]
        stream = await client.sdk.responses.retrieve(first[0].response.id, stream=True, starting_after=2)
        events = first + [event async for event in stream]
    assert [event.sequence_number for event in events] == [*range(len(events))]
    assert events[-1].type == ending


async def test_a_conversation_keeps_its_whole_replies_and_their_calls_need_outputs():
    broken, call = Reply(calls=(Call("c0", "read", {}),), fault="truncate"), Reply(calls=(Call("c1", "read", {}),))
    async with talking("openai-responses", broken, call) as (client, script):
        create = client.sdk.responses.create
        assert [event async for event in await create(model="m", input="First.", conversation="one", stream=True)]
        await create(model="m", input="First.", conversation={"id": "one"})
        await create(model="m", input="Elsewhere.", conversation="two")
        with pytest.raises(openai.BadRequestError, match="No tool output found for function call c1"):
            await create(model="m", input="Second.", conversation="one")
        output = {"type": "function_call_output", "call_id": "c1", "output": "ok"}
        await create(model="m", input=[output], conversation="one")
    assert [message.role for message in script.requests[-1].messages] == ["user", "assistant", "tool"]


async def test_compacted_history_holds_the_users_messages_and_the_summary():
    async with talking("openai-responses", Reply(say="In shört.")) as (client, script):
        compacted = await client.sdk.responses.compact(model="m", input=HISTORY)
        output = [item.model_dump(exclude_none=True, warnings=False) for item in compacted.output]
        await client.sdk.responses.create(
            model="m", input=[*output, {"role": "user", "content": "Third."}], store=False
        )
    assert (compacted.object, compacted.output[-1].type) == ("response.compaction", "compaction")
    assert [request.compacts for request in script.requests] == [True, False]
    assert [message.text for message in script.requests[1].messages] == ["First.", "Second.", "In shört.", "Third."]


async def test_a_trigger_gets_exactly_one_compaction_item():
    async with talking("openai-responses", Reply(say="In short.")) as (client, script):
        asked = [*HISTORY, {"type": "compaction_trigger"}]
        async with client.sdk.responses.stream(model="m", input=asked) as events:
            done = [event.item.type async for event in events if event.type == "response.output_item.done"]
    assert (done, script.requests[0].compacts) == (["compaction"], True)


async def test_a_compaction_is_forwarded_to_its_own_route_and_counted():
    live, outcomes = Script(Reply(say="In short.")), []
    async with listening(Gateway(live)) as url, talking("openai-responses") as (client, script):
        script.answers = [Forward(Upstream(url, "", "live"), lambda *outcome: outcomes.append(outcome))]
        compacted = await client.sdk.responses.compact(model="m", input=HISTORY)
    ((reply, tokens, problem),) = outcomes
    assert (live.traffic[0].url, reply.say, problem) == ("/v1/responses/compact", "In short.", None)
    assert tokens.input == compacted.usage.input_tokens
