"""Each provider rule, with a broken request and a sound one that differs as little as it can."""

import base64
import json
import os
from pathlib import Path

import anthropic
import openai
import pytest
from google.genai import errors as gemini_errors

from bench.gateway.protocols import APIS, RULES
from bench.records.conversation import Call, Reply, Traffic
from support.providers import talking

ROOT = Path(__file__).parents[2]
USER = {"role": "user", "content": "Hi"}
TEXT = {"type": "text", "text": "Hi"}
OBJECT = {"type": "object", "properties": {}}
PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(20)).decode()
THOUGHTFUL = Reply(think="Which file?", say="Looking.", calls=(Call("c1", "read", {}), Call("c2", "read", {})))


def said(role, *content):
    return {"role": role, "content": [*content]}


def claude(*messages, **more):
    return {"model": "m", "max_tokens": 4096, "messages": [USER, *messages], **more}


def use(id="a", **more):
    return {"type": "tool_use", "id": id, "name": "t", "input": {}, **more}


def result(id="a", **more):
    return {"type": "tool_result", "tool_use_id": id, "content": "ok", **more}


def used(id="a"):
    return said("assistant", use(id)), said("user", result(id))


def claude_tools(*names, schema=OBJECT):
    return claude(tools=[{"name": name, "input_schema": schema} for name in names])


def thinking(budget, **more):
    return claude(thinking={"type": "enabled", "budget_tokens": budget}, **more)


def image(kind):
    return {"type": "image", "source": {"type": "base64", "media_type": kind, "data": PNG}}


def marks(count):
    marked = {**TEXT, "cache_control": {"type": "ephemeral"}}
    return claude(said("user", *[marked] * (count - 1)), system=[marked])


def chat(*messages, **more):
    return {"model": "m", "messages": [USER, *messages], **more}


def called(id="a", name="t", arguments="{}"):
    call = {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}, {
        "role": "tool",
        "tool_call_id": id,
        "content": "",
    }


def chat_tools(*names, schema=OBJECT):
    return chat(tools=[{"type": "function", "function": {"name": name, "parameters": schema}} for name in names])


def responses(*items, **more):
    return {"model": "m", "input": [USER, *items], **more}


def paired(id="a"):
    call = {"type": "function_call", "call_id": id, "name": "t", "arguments": "{}"}
    return call, {"type": "function_call_output", "call_id": id, "output": ""}


def function(name="t", schema=OBJECT, strict=False):
    return responses(tools=[{"type": "function", "name": name, "parameters": schema, "strict": strict}])


def holding(inner, **more):
    return {"type": "object", "properties": {"x": inner}, **more}


def content(role, *parts):
    return {"role": role, "parts": [*parts]}


def gemini(*contents, **more):
    return {"contents": [content("user", {"text": "Hi"}), *contents], **more}


def declared(schema, field="parameters"):
    return gemini(tools=[{"functionDeclarations": [{"name": "t", field: schema}]}])


def step(**more):
    return content("model", {**CALL, **more}), content("user", ANSWER)


CALL, ANSWER = {"functionCall": {"name": "t", "args": {}}}, {"functionResponse": {"name": "t", "response": {}}}
PREFILL = said("assistant", TEXT)
REASONING = {"type": "reasoning", "id": "rs_1", "summary": []}
STRINGS = {"type": "array", "items": {"type": "string"}}
CLOSED = {"additionalProperties": False}
GEMINI_3 = {"model": "gemini-3-pro"}

CASES = [
    ("anthropic-result-needs-call", claude(used()[1]), claude(*used())),
    ("anthropic-call-needs-result", claude(used()[0], USER), claude(*used(), USER)),
    ("anthropic-no-lone-surrogate", claude(system="a\ud83d"), claude(system="a🙂 \\ud83d")),
    ("anthropic-no-lone-surrogate", claude(system="\\\ude42"), claude(system="\\🙂")),
    ("anthropic-required-fields", {}, claude()),
    ("anthropic-required-fields", {"model": "m", "messages": [USER]}, claude(max_tokens=0)),
    ("anthropic-required-fields", claude(messages=[]), claude()),
    ("anthropic-required-fields", claude(tools=[{"name": "t"}]), claude(tools=[{"type": "bash_1", "name": "t"}])),
    (
        "anthropic-results-come-first",
        claude(used()[0], USER, used()[1]),
        claude(used()[0], said("user", result(), TEXT)),
    ),
    ("anthropic-field-types", claude(messages="Hi"), claude()),
    ("anthropic-field-types", claude({**USER, "content": TEXT}), claude(said("user", TEXT))),
    ("anthropic-field-types", claude(said("user", "Hi")), claude(USER)),
    ("anthropic-one-result-per-call", claude(*used(), used()[1]), claude(*used())),
    ("anthropic-call-ids-unique", claude(*used(), *used()), claude(*used(), *used("b"))),
    ("anthropic-call-id-characters", claude(*used("t:0")), claude(*used("t_-0"))),
    ("anthropic-call-id-characters", claude(*used("")), claude(*used("0"))),
    ("anthropic-call-name-not-empty", claude(said("assistant", use(name="")), used()[1]), claude(*used())),
    ("anthropic-call-input-is-object", claude(said("assistant", use(input="{}")), used()[1]), claude(*used())),
    (
        "anthropic-error-result-has-content",
        claude(used()[0], said("user", result(content="", is_error=True))),
        claude(used()[0], said("user", result(content=""))),
    ),
    ("anthropic-message-not-empty", claude(said("assistant"), USER), claude(said("assistant"))),
    ("anthropic-text-not-empty", claude(said("user", {**TEXT, "text": ""})), claude({**PREFILL, "content": ""})),
    (
        "anthropic-thinking-has-signature",
        claude(said("assistant", {"type": "thinking", "thinking": "Hm"}, TEXT), USER),
        claude(PREFILL, USER),
    ),
    (
        "anthropic-thinking-unchanged",
        claude(said("assistant", {"type": "thinking", "thinking": "Hm", "signature": "made up"}, TEXT), USER),
        claude(said("assistant", {"type": "redacted_thinking", "data": "x"}, TEXT), USER),
    ),
    ("anthropic-no-prefill", claude(PREFILL, model="claude-opus-4-6"), claude(PREFILL, model="claude-opus-4-5")),
    (
        "anthropic-no-prefill",
        claude(PREFILL, model="claude-sonnet-5"),
        claude(PREFILL, model="claude-sonnet-4-20250514"),
    ),
    ("anthropic-thinking-budget-fits", thinking(1023), thinking(1024)),
    ("anthropic-thinking-budget-fits", thinking(4096), thinking(4095)),
    (
        "anthropic-thinking-budget-fits",
        thinking(2000, model="claude-opus-4-7"),
        thinking(2000, model="claude-opus-4-6"),
    ),
    ("anthropic-tool-name-characters", claude_tools("a.b"), claude_tools("a_b-C9")),
    ("anthropic-tool-name-characters", claude_tools("a" * 129), claude_tools("a" * 128)),
    ("anthropic-tool-names-unique", claude_tools("a", "a"), claude_tools("a", "A")),
    (
        "anthropic-schema-no-top-union",
        claude_tools("a", schema={**OBJECT, "anyOf": [OBJECT]}),
        claude_tools("a", schema=holding({"anyOf": [OBJECT]})),
    ),
    ("anthropic-four-cache-marks", marks(5), marks(4)),
    (
        "anthropic-image-type-matches",
        claude(said("user", image("image/jpeg"))),
        claude(said("user", image("image/png"))),
    ),
    (
        "anthropic-image-type-matches",
        claude(used()[0], said("user", result(content=[image("image/gif")]))),
        claude(used()[0], said("user", result(content=[image("image/png")]))),
    ),
    ("chat-result-needs-call", chat(*called(), USER, called()[1]), chat(*called(), USER)),
    ("chat-call-needs-result", chat(called()[0]), chat(*called())),
    ("chat-required-fields", {}, chat()),
    ("chat-required-fields", {"model": "m"}, chat()),
    ("chat-required-fields", chat({"content": "Hi"}), chat(USER)),
    (
        "chat-required-fields",
        chat(tools=function()["tools"]),
        chat(tools=[{"type": "custom", "custom": {"name": "t"}}]),
    ),
    ("chat-field-types", chat(messages="Hi"), chat()),
    ("chat-field-types", chat("Hi"), chat(USER)),
    ("chat-field-types", chat(said("user", "Hi")), chat(said("user", TEXT))),
    ("chat-field-types", chat(called()[0], {**called()[1], "content": {"ok": True}}), chat(*called())),
    ("chat-tool-calls-not-empty", chat({**PREFILL, "tool_calls": []}), chat({**PREFILL, "tool_calls": None})),
    ("chat-content-not-null", chat({**PREFILL, "content": None}), chat({**PREFILL, "content": ""})),
    ("chat-arguments-are-text", chat(*called(arguments={})), chat(*called(arguments='{"cut'))),
    ("chat-call-name-not-empty", chat(*called(name="")), chat(*called())),
    ("chat-call-id-length", chat(*called("a" * 65)), chat(*called("a" * 64))),
    ("chat-call-id-length", chat(*called("a" * 41), model="gpt-4o"), chat(*called("a" * 40), model="gpt-4o")),
    ("chat-tool-name-characters", chat_tools("a.b"), chat_tools("a_b-C9")),
    ("chat-tool-name-characters", chat_tools("a" * 65), chat_tools("a" * 64)),
    ("chat-at-most-128-tools", chat_tools(*map(str, range(129))), chat_tools(*map(str, range(128)))),
    (
        "chat-array-has-items",
        chat_tools("a", schema=holding({"type": "array", "items": {"type": "array"}})),
        chat_tools("a", schema=holding({**STRINGS, "default": {"type": "array"}})),
    ),
    ("responses-previous-is-stored", responses(previous_response_id="resp_1"), responses(previous_response_id=None)),
    ("responses-item-is-stored", responses({"type": "item_reference", "id": "msg_1"}), responses({**USER, "id": "m"})),
    ("responses-item-is-stored", responses({"id": "fc_1"}, paired()[1]), responses(*paired())),
    ("responses-call-needs-output", responses(paired()[0], conversation="c"), responses(paired()[1], conversation="c")),
    ("responses-required-fields", responses(tools=chat_tools("t")["tools"]), function()),
    ("responses-field-types", responses(input=USER), responses(input="Hi")),
    ("responses-field-types", responses("Hi"), responses(USER)),
    ("responses-field-types", responses({**paired()[0], "arguments": {}}, paired()[1]), responses(*paired())),
    (
        "responses-field-types",
        responses(paired()[0], {**paired()[1], "output": {"ok": True}}),
        responses(paired()[0], {**paired()[1], "output": [{"type": "input_text", "text": "ok"}]}),
    ),
    ("responses-output-needs-call", responses(paired()[1]), responses(*paired())),
    ("responses-call-needs-output", responses(paired()[0]), responses(paired()[0], USER, paired()[1])),
    ("responses-required-fields", {}, {"prompt": {"id": "stored"}}),
    ("responses-required-fields", {"model": "m"}, {"model": "m", "input": "Hi"}),
    ("responses-call-id-length", responses(*paired("a" * 65)), responses(*paired("a" * 64))),
    ("responses-call-id-length", responses(*paired("")), responses(*paired())),
    ("responses-call-name-not-empty", responses({**paired()[0], "name": ""}, paired()[1]), responses(*paired())),
    (
        "responses-unstored-reasoning",
        responses(REASONING, PREFILL, store=False),
        responses({**REASONING, "id": None}, PREFILL, store=False),
    ),
    (
        "responses-encrypted-content-unchanged",
        responses({**REASONING, "encrypted_content": "made up"}, PREFILL),
        responses({**REASONING, "encrypted_content": None}, PREFILL),
    ),
    ("responses-tool-name-characters", function("a.b"), function("a_b")),
    (
        "responses-strict-schema",
        function(schema=holding(STRINGS, **CLOSED), strict=True),
        function(schema=holding(STRINGS, required=["x"], **CLOSED), strict=True),
    ),
    ("responses-strict-schema", function(strict=True), function(strict=None)),
    ("gemini-response-follows-call", gemini(step()[1]), gemini(*step())),
    ("gemini-response-follows-call", {"contents": step()[1:]}, {"contents": step()[1:], "cachedContent": "c"}),
    ("gemini-response-count", gemini(content("model", CALL, CALL), step()[1]), gemini(*step(), *step())),
    ("gemini-required-fields", {}, gemini()),
    ("gemini-call-follows-user", {"contents": step()}, gemini(content("model", {"text": "Hi"}), *step())),
    ("gemini-parts-not-empty", gemini(content("model")), gemini(content("model", {"text": ""}))),
    (
        "gemini-response-has-name",
        gemini(step()[0], content("user", {"functionResponse": {"name": ""}})),
        gemini(*step()),
    ),
    ("gemini-call-keeps-signature", gemini(*step(), **GEMINI_3), gemini(*step(), model="gemini-2.5-pro")),
    ("gemini-call-keeps-signature", gemini(*step(), **GEMINI_3), gemini(*step(), *gemini()["contents"], **GEMINI_3)),
    (
        "gemini-call-keeps-signature",
        gemini(*step(thoughtSignature="bWFkZSB1cA=="), **GEMINI_3),
        gemini(*step(thoughtSignature="skip_thought_signature_validator"), **GEMINI_3),
    ),
    (
        "gemini-schema-known-keywords",
        declared({**OBJECT, **CLOSED}),
        declared({**OBJECT, **CLOSED}, "parametersJsonSchema"),
    ),
    ("gemini-schema-known-keywords", declared(holding({"const": 1})), declared({"properties": {"const": STRINGS}})),
    ("gemini-array-has-items", declared(holding({"type": "ARRAY"})), declared(holding(STRINGS))),
]
TESTED_APART = {"anthropic-request-size", "responses-reasoning-keeps-follower"}
PROTOCOL_OF = {rule.id: api.protocol for api in APIS.values() for rule in api.rules}


def broken_rule(protocol, body, api=None, skipped=(), headers=None):
    api, text = api or APIS[protocol](), json.dumps(body)
    url = f"/v1beta/models/{body.get('model', 'm')}:generateContent"
    found = api.find_breach(api.decode(Traffic("POST", url, headers or {}, text), json.loads(text)), skipped)
    return found and found[0].id


@pytest.mark.parametrize(("rule", "broken", "sound"), CASES, ids=[case[0] for case in CASES])
def test_a_rule_rejects_only_the_broken_request(rule, broken, sound):
    protocol = PROTOCOL_OF[rule]
    assert (broken_rule(protocol, broken), broken_rule(protocol, sound)) == (rule, None)
    assert broken_rule(protocol, broken, skipped={rule}) is None


def test_every_rule_has_a_case():
    assert {case[0] for case in CASES} | TESTED_APART == RULES.keys()


def test_anthropics_size_limit():
    api = APIS["anthropic"]()
    for size, status in ((2**25, None), (2**25 + 1, 413)):
        found = api.find_breach(api.decode(Traffic("POST", "/", {}, " " * size), claude()), ())
        assert (found and found[0].status) == status


def test_interleaved_thinking_lifts_the_upper_bound_of_the_budget():
    assert (
        broken_rule("anthropic", thinking(9000), headers={"anthropic-beta": "interleaved-thinking-2025-05-14"}) is None
    )


async def post_through_sdk(protocol, sdk, body):
    """As raw JSON, since the SDKs' typed methods would mend or refuse some of these bodies."""
    if protocol == "gemini":
        path = f"models/{body.get('model', 'm')}:generateContent"
        return await sdk._api_client.async_request("post", path, json.loads(json.dumps(body)) or {"contents": []})
    path = {"anthropic": "/v1/messages", "openai-chat": "/chat/completions", "openai-responses": "/responses"}[protocol]
    return await sdk.post(path, cast_to=object, content=json.dumps(body).encode())


@pytest.mark.parametrize("protocol", APIS)
async def test_each_sdk_raises_what_it_raises_in_production(protocol):
    async with talking(protocol) as (client, script):
        for rule, broken, _ in (case for case in CASES if PROTOCOL_OF[case[0]] == protocol):
            expected = {"anthropic": anthropic.BadRequestError, "gemini": gemini_errors.ClientError}.get(protocol)
            expected = expected or (openai.NotFoundError if RULES[rule].status == 404 else openai.BadRequestError)
            with pytest.raises(expected) as raised:
                await post_through_sdk(protocol, client.sdk, broken)
            error, request = raised.value, script.requests[-1]
            if protocol == "gemini":
                assert (error.code, error.status, error.message) == (400, "INVALID_ARGUMENT", request.rejection)
            else:
                body = error.body.get("error", error.body)
                assert (body["type"], body["message"]) == ("invalid_request_error", request.rejection)
            assert request.broken_rule == rule


async def test_openai_names_the_parameter_and_gives_a_code():
    async with talking("openai-chat") as (client, _):
        with pytest.raises(
            openai.BadRequestError, match="maximum length 128, but got an array with length 138"
        ) as raised:
            await client.sdk.chat.completions.create(**chat_tools(*map(str, range(138))))
    assert (raised.value.param, raised.value.code) == ("tools", "array_above_max_length")


async def after_thinking(client, stream):
    await client.ask(stream)
    client.answer({"c1": "one", "c2": "two"})


@pytest.mark.parametrize("stream", [True, False])
async def test_anthropics_thinking_must_come_back_unchanged(stream):
    async with talking("anthropic", THOUGHTFUL) as (client, _):
        await after_thinking(client, stream)
        prompt, reply, results = client.history
        block, *rest = reply["content"]

        def send(*blocks, mode="enabled"):
            messages, thinking = [prompt, said("assistant", *blocks), results], {"type": mode, "budget_tokens": 1024}
            return client.sdk.messages.create(model="m", max_tokens=2000, messages=messages, thinking=thinking)

        for blocks, message in [
            ([block.model_copy(update={"thinking": "Which file"}), *rest], "Invalid `signature`"),
            (rest, "Expected `thinking` or `redacted_thinking`, but found `text`"),
            ([rest[0], block, *rest[1:]], "cannot be modified"),
        ]:
            with pytest.raises(anthropic.BadRequestError, match=message):
                await send(*blocks)
        assert (await send(block, *rest)).stop_reason == (await send(*rest, mode="adaptive")).stop_reason == "end_turn"


@pytest.mark.parametrize("stream", [True, False])
async def test_geminis_signature_must_come_back_unchanged(stream):
    async with talking("gemini", THOUGHTFUL) as (client, _):
        await after_thinking(client, stream)
        first, second = [part for turn in client.history for part in turn.parts if part.function_call]
        signature = first.thought_signature
        assert second.thought_signature is None
        for first.thought_signature, message in [(None, "missing a thought_signature"), (signature[:-1], "Corrupted")]:
            with pytest.raises(gemini_errors.ClientError, match=message):
                await client.ask(stream)
        first.thought_signature = signature
        assert (await client.ask(stream)).say == "Done."


async def test_gemini_3_signs_calls_that_come_with_no_thought():
    async with talking("gemini", Reply(calls=THOUGHTFUL.calls[:1])) as (client, _):
        reply = await client.sdk.models.generate_content(model="gemini-3-pro", contents="Hi")
        history = [content("user", {"text": "Hi"}), reply.candidates[0].content, content("user", ANSWER)]
        assert (await client.sdk.models.generate_content(model="gemini-3-pro", contents=history)).text == "Done."


@pytest.mark.parametrize("stream", [True, False])
async def test_a_reasoning_item_must_come_back_unchanged_and_with_its_follower(stream):
    async with talking("openai-responses", THOUGHTFUL) as (client, _):
        await after_thinking(client, stream)
        prompt, item, *rest = client.history
        for items, message in [
            ([{**item, "encrypted_content": item["encrypted_content"][:-4]}, *rest], "could not be verified"),
            ([item, USER], "without its required following item"),
            ([item], "without its required following item"),
        ]:
            with pytest.raises(openai.BadRequestError, match=message):
                await client.sdk.responses.create(model="m", input=[prompt, *items])
        assert (await client.ask(stream)).say == "Done."


async def test_what_was_made_with_store_false_cannot_be_named_by_id():
    async with talking("openai-responses", Reply(think="Hm", say="One.")) as (client, _):
        create = client.sdk.responses.create
        first = await create(model="m", input="Hi", store=False)
        with pytest.raises(openai.BadRequestError) as raised:
            await create(model="m", input="More", previous_response_id=first.id)
        assert raised.value.code == "previous_response_not_found"
        item, message = first.output
        with pytest.raises(openai.NotFoundError, match=message.id):
            await create(model="m", input=[{"type": "item_reference", "id": message.id}, USER])
        with pytest.raises(openai.NotFoundError, match="not persisted"):
            await create(model="m", input=[item.model_copy(update={"encrypted_content": None}), message], store=False)
        assert (await create(model="m", input=[item, message, USER], store=False)).output_text == "Done."


async def test_a_live_endpoint_judges_what_it_issued():
    async with talking("openai-responses", live=True) as (client, _):
        sdk = client.sdk
        issued = responses({**REASONING, "encrypted_content": "the endpoint's"}, previous_response_id="resp_1")
        assert (await sdk.responses.create(**issued)).output_text == "Done."
        with pytest.raises(openai.BadRequestError, match="does not match pattern"):
            await sdk.responses.create(**function("a.b"))


def reference():
    lines = []
    for api in sorted(APIS.values(), key=lambda api: api.protocol):
        lines += [f"\n### `{api.protocol}`\n", "| Rule | What must hold | Status | Live | Source |", "|---" * 5 + "|"]
        for rule in api.rules:
            cells = [f"`{rule.id}`", rule.summary, str(rule.status), "endpoint" if rule.scripted_only else "bench"]
            lines.append(f"| {' | '.join(cells)} | [link]({rule.source}) |")
    return "\n".join(lines) + "\n"


def test_the_page_and_the_schema_list_every_rule():
    page, schema_file = ROOT / "docs/provider-rules.md", ROOT / "schemas/_tolerate.json"
    mark = "<!-- Made from gateway/protocols/*/rules.py by `BENCH_REFRESH=1 pytest tests/gateway/test_rules.py`. -->\n"
    written, _, tables = page.read_text(encoding="utf-8").partition(mark)
    schema = json.loads(schema_file.read_text())
    ids = schema["definitions"]["provider_rule"]
    if os.environ.get("BENCH_REFRESH"):
        ids["enum"], tables = sorted(RULES), reference()
        page.write_text(written + mark + tables, encoding="utf-8")
        schema_file.write_text(json.dumps(schema, indent=2) + "\n")
    assert (tables, ids["enum"]) == (reference(), sorted(RULES)), "run this test with BENCH_REFRESH=1"
