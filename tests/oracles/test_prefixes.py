"""`extends_previous`: which differences between two requests a prompt cache minds."""

import json

import pytest

from bench.gateway.protocols import APIS
from bench.oracles.prefixes import first_difference
from bench.records.conversation import Reply, Traffic

MARK = {"cache_control": {"type": "ephemeral"}}
TOOL = {"name": "read", "description": "Reads.", "input_schema": {"properties": {"a": {}, "cache_control": {}}}}
USER = {"role": "user", "content": "Hello"}
BODY = {"tools": [TOOL], "system": "Be brief.", "messages": [USER]}


def request(body, api=None):
    return (api or APIS["anthropic"]()).decode(Traffic("POST", "/", {}, json.dumps(body)), body)


def user(*blocks):
    return {
        "content": [{"type": "text", "text": each} if isinstance(each, str) else each for each in blocks],
        "role": "user",
    }


@pytest.mark.parametrize(
    "change",
    [
        {"max_tokens": 5, "metadata": {"user_id": "other"}},
        {"messages": [USER, {"role": "assistant", "content": "Hi"}, USER]},
        {"messages": [user("Hello", "More")]},
        {"messages": [user({"type": "text", "text": "Hello", **MARK})], "tools": [{**MARK, **TOOL}]},
        {"system": [{"type": "text", "text": "x-anthropic-billing-header: a=1"}, {"text": "Be brief.", **MARK}]},
        {"tools": [TOOL, {"name": "rare", "defer_loading": True}]},
    ],
)
def test_what_a_cache_does_not_mind(change):
    assert first_difference(request(BODY), request(BODY | change)) is None


def test_a_cache_does_not_mind_a_clients_private_note():
    plain, noted = (request({"messages": [USER | note]}, APIS["openai-chat"]()) for note in ({}, {"__source": "cli"}))
    assert first_difference(plain, noted) is None


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"tools": [{**TOOL, "description": "Reads more."}]}, "tools[0]"),
        ({"tools": [{**TOOL, "input_schema": {"properties": {"cache_control": {}, "a": {}}}}]}, "tools[0]"),
        ({"tools": [{**TOOL, "input_schema": {"properties": {"a": {}}}}]}, "tools[0]"),
        ({"tools": [TOOL, {"name": "write"}]}, "system[0]"),
        ({"system": "Be brief. It is 12:01."}, "system[0]"),
        ({"messages": [user("Hello again")]}, "messages[0]"),
        ({"messages": [{**USER, "role": "assistant"}]}, "messages[0]"),
        ({"messages": [user({"type": "document", "source": {"data": "AAAA"}}, "Hello")]}, "messages[0]"),
        ({"messages": []}, "messages[0]"),
    ],
)
def test_what_a_cache_minds(change, place):
    assert first_difference(request(BODY), request(BODY | change)).diff().split("\n")[0].endswith(place)


@pytest.mark.parametrize(
    ("protocol", "key", "message"),
    [
        ("openai-chat", "messages", lambda text: {"role": "user", "content": text}),
        ("openai-responses", "input", lambda text: {"role": "user", "content": [{"type": "input_text", "text": text}]}),
        ("gemini", "contents", lambda text: {"role": "user", "parts": [{"text": text}]}),
    ],
)
def test_each_protocol(protocol, key, message):
    def asked(*texts):
        return request({key: [*map(message, texts)]}, APIS[protocol]())

    assert first_difference(asked("a", "b"), asked("a", "b", "c")) is None
    diff = first_difference(asked("a", "old"), asked("a", "new", "c")).diff()
    assert f"+++ this request, {key}[1]" in diff and '-   "text": "old"\n+   "text": "new"' in diff


def test_history_that_is_named_by_id_counts():
    api = APIS["openai-responses"]()
    first = request({"input": "one", "instructions": "Be brief."}, api)
    chained = {"input": "two", "previous_response_id": api.reply_body(first, Reply(say="Hi"))["id"]}
    assert first_difference(first, request({**chained, "instructions": "Be brief."}, api)) is None
    assert first_difference(first, request(chained, api))
