"""Decoding and rendering, with no I/O."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.gateway.protocols import APIS
from bench.gateway.protocols.data import loads
from bench.gateway.protocols.live import read_error
from bench.gateway.rendering import render
from bench.records.conversation import Call, Reply, Tool, ToolResult, Traffic

everywhere = pytest.mark.parametrize("protocol", APIS)
GEMINI = "/v1beta/models/m:streamGenerateContent?alt=sse"
PNG = "data:image/png;base64,A+/A"


def decode(protocol, body, url=GEMINI, api=None):
    return (api or APIS[protocol]()).decode(Traffic("POST", url, {}, ""), body)


def test_the_package_loads_without_aiohttp():
    code = "import sys; import bench.gateway.rendering, bench.gateway.model; sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


RICH = {
    "messages": [
        {"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "t", "arguments": "{}"}}]},
        {"role": "tool", "tool_call_id": "a", "content": [{"type": "image_url", "image_url": {"url": "u"}}]},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "input": {}}, {"type": "thinking"}]},
        {"content": [{"type": "tool_result", "tool_use_id": "a", "content": [{"type": "image", "source": {}}]}]},
    ],
    "input": [{"type": "function_call", "call_id": "a"}, {"type": "item_reference", "id": "a"}, {"role": "user"}],
    "contents": [
        {"role": "model", "parts": [{"functionCall": {"id": "a", "name": "t", "args": {}}}]},
        {"parts": [{"functionResponse": {"name": "t", "response": {"error": "e"}}}, {"inlineData": {"mimeType": ""}}]},
    ],
    "tools": [{"type": "namespace", "tools": [{}], "function": {}, "functionDeclarations": [{"parameters": {}}]}],
    "system": [{"text": "s"}],
    "systemInstruction": {"parts": [{"text": "s"}]},
    "previous_response_id": "r",
    "choices": [{"finish_reason": "stop", "delta": {"tool_calls": [{"index": 0, "id": "a", "function": {}}]}}],
    "candidates": [{"content": {"parts": [{"text": "t"}]}, "finishReason": "STOP"}],
    "usage": {"prompt_tokens": 1, "input_tokens_details": {"cached_tokens": 1}},
    "type": "content_block_start",
    "content_block": {"type": "text"},
    "output": [{"type": "message", "content": [{"text": "t"}]}],
    "error": {"message": "m"},
}


def each_value_replaced(value, odd):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            for other in (odd, *each_value_replaced(value[key], odd)):
                changed = value.copy()
                changed[key] = other
                yield changed


@everywhere
def test_no_shape_of_json_crashes_a_reader(protocol):
    for odd in (None, True, 1.5, "", "text", [], [None, 1, ["x"]], {}, {"type": ["x"], "role": {}}):
        for body in each_value_replaced(RICH, odd):
            request = decode(protocol, body)
            assert all(isinstance(message.text, str) for message in request.messages)
            assert all(isinstance(tool.name, str) for tool in request.tools)
            sent = APIS[protocol]().rule_input(request)
            assert all(breach.message for rule in APIS[protocol].rules for breach in rule.check(sent))
            assert isinstance(APIS[protocol]().read_reply([body, body]).reply.say or "", str)
            assert read_error(400, [body]).status == 400


@pytest.mark.parametrize(
    ("protocol", "body"),
    [
        (
            "openai-chat",
            {"messages": [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": PNG}}]}]},
        ),
        ("openai-responses", {"input": [{"role": "user", "content": [{"type": "input_image", "image_url": PNG}]}]}),
        (
            "anthropic",
            {"messages": [{"content": [{"type": "image", "source": {"media_type": "image/png", "data": "A+/A"}}]}]},
        ),
        ("gemini", {"contents": {"parts": {"inline_data": {"mime_type": "image/png", "data": "A-_A"}}}}),
    ],
)
def test_images(protocol, body):
    assert decode(protocol, body).messages[0].images == (PNG,)


@pytest.mark.parametrize(
    ("protocol", "body"),
    [
        ("openai-chat", {"response_format": {"json_schema": {"schema": {"type": "object"}}}}),
        ("openai-responses", {"text": {"format": {"schema": {"type": "object"}}}}),
        ("anthropic", {"output_config": {"format": {"schema": {"type": "object"}}}}),
        ("gemini", {"generationConfig": {"responseJsonSchema": {"type": "object"}}}),
        ("gemini", {"generationConfig": {"responseSchema": {"type": "OBJECT"}}}),
    ],
)
def test_reply_schema(protocol, body):
    assert decode(protocol, body).reply_schema == {"type": "object"}


def test_responses_tools_come_from_namespaces_and_additional_tools():
    namespace = {"type": "namespace", "name": "fs", "tools": [{"type": "custom", "name": "patch"}]}
    body = {"tools": [{"type": "web_search"}], "input": [{"type": "additional_tools", "tools": [namespace]}]}
    request = decode("openai-responses", body)
    assert (request.tools, request.messages) == ((Tool("web_search"), Tool("patch", namespace="fs")), ())


@pytest.mark.parametrize(
    "body",
    [
        {"input": [{"type": "local_shell_call", "call_id": "a"}, {"type": "function_call_output", "call_id": "a"}]},
        {"previous_response_id": "unseen", "input": [{"type": "function_call_output", "call_id": "a"}]},
        {"input": [{"id": "unseen"}, {"type": "function_call_output", "call_id": "a"}]},
    ],
)
def test_responses_does_not_reject_what_may_be_sound(body):
    request = decode("openai-responses", {"model": "m", **body})
    stored_elsewhere = {"responses-previous-is-stored", "responses-item-is-stored"}
    assert APIS["openai-responses"]().find_breach(request, stored_elsewhere) is None


def test_anthropic_joins_neighbouring_turns_and_passes_over_system_entries():
    messages = [
        {"role": "assistant", "content": [{"type": "tool_use", "id": "a"}]},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "b"}, {"type": "server_tool_use", "id": "c"}]},
        {"role": "system", "content": "A note."},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "b", "is_error": True, "content": "no"}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a"}, {"type": "text", "text": "Go on."}]},
    ]
    request = decode("anthropic", {"system": "Top.", "messages": messages})
    others = {rule.id for rule in APIS["anthropic"].rules if not rule.pairing}
    assert APIS["anthropic"]().find_breach(request, skipped=others) is None
    assert (request.system, request.messages[-1].text) == ("Top.\nA note.", "Go on.")
    assert [m.result for m in request.messages if m.result] == [ToolResult("b", "no", True), ToolResult("a", "", False)]


@pytest.mark.parametrize(
    ("response", "text", "failed"),
    [
        ({"output": "a\nb"}, "a\nb", False),
        ({"error": "no"}, "no", True),
        ({"output": "a", "error": None}, "a", False),
        ({"result": "a"}, "a", False),
        ({"stdout": "a", "code": 1}, '{"stdout":"a","code":1}', False),
    ],
)
def test_gemini_results(response, text, failed):
    request = decode("gemini", {"contents": [{"parts": [{"functionResponse": {"id": "a", "response": response}}]}]})
    assert request.messages[0].result == ToolResult("a", text, failed)


@pytest.mark.parametrize("ids", [({}, {}), ({"id": "own-1"}, {"id": "own-2"})], ids=["dropped", "replaced"])
def test_gemini_results_are_found_when_the_client_does_not_keep_our_ids(ids):
    api = APIS["gemini"]()
    render(api, decode("gemini", {}), Reply(calls=(Call("first", "read", {}), Call("second", "list", {}))))
    named = [{"name": "read", **ids[0]}, {"name": "list", **ids[1]}]
    contents = [
        {"role": "model", "parts": [{"functionCall": each} for each in named]},
        {"role": "user", "parts": [{"functionResponse": {**each, "response": each["name"]}} for each in named[::-1]]},
    ]
    results = [message.result for message in decode("gemini", {"contents": contents}, api=api).messages[1:]]
    assert results == [ToolResult("second", "list", False), ToolResult("first", "read", False)]


def test_gemini_streams_a_json_array_without_alt_sse():
    request = decode("gemini", {}, "/models/org/m%20x:streamGenerateContent?key=k")
    wire = render(APIS["gemini"](), request, Reply(say="abcd"))
    assert (request.model, wire.headers["Content-Type"]) == ("org/m x", "application/json; charset=utf-8")
    assert [each["candidates"][0]["content"]["parts"][0]["text"] for each in json.loads(wire.body)] == ["ab", "cd"]


@everywhere
@pytest.mark.parametrize("reply", [{"say": "abcd"}, {"say": "a"}, {}, {"calls": (Call("c", "t", {"a": 1}),)}])
def test_garbage_is_one_bad_event_and_then_the_rest(protocol, reply):
    wire = render(APIS[protocol](), decode(protocol, {"stream": True}), Reply(fault="garbage", **reply))
    data = [line[6:] for line in wire.body.decode().splitlines() if line.startswith("data: {")]
    (bad,) = [index for index, line in enumerate(data) if "<garbage>" in line]
    events = [json.loads(line) for line in data[:bad] + data[bad + 1 :]]
    assert not APIS[protocol]().read_reply(events[:bad]).finished
    whole = APIS[protocol]().read_reply(events)
    assert (whole.finished, whole.reply.say, whole.reply.calls) == (True, reply.get("say"), reply.get("calls", ()))


@everywhere
@pytest.mark.parametrize(("fault", "ending"), [("drop", "drop"), ("stall", "stall"), ("truncate", "end")])
def test_a_plain_reply_breaks_after_half_its_body(protocol, fault, ending):
    api, request = APIS[protocol](), decode(protocol, {}, "/models/m:generateContent")
    whole, broken = (render(api, request, Reply(say="abcd", fault=each)) for each in (None, fault))
    assert (len(broken.body), broken.ending, broken.keep_alive) == (len(whole.body) // 2, ending, b"")


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.text(min_size=2), st.text(max_size=1))
def test_cut_arguments_keep_exactly_half_of_the_longest_string(longest, short):
    call = Call("c", "t", {"a key that is longer than both " * 9: short, "nested": [{"x": longest}], "after": 1})
    wire = render(APIS["openai-chat"](), decode("openai-chat", {}), Reply(calls=(call,), fault="cut-arguments"))
    cut = json.loads(wire.body)["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"]
    assert json.loads(cut + '"}]}')["nested"] == [{"x": longest[: len(longest) // 2]}]


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


@settings(derandomize=True, deadline=None)
@given(ANY_JSON, st.booleans())
def test_json_is_read_as_the_standard_library_reads_it(value, escaped):
    text = json.dumps([value, 10**30, "\ud800"][: 3 if escaped else 2], ensure_ascii=escaped)
    for source in (text, json.dumps(value), "[" * 300 + text + "]" * 300):
        assert repr(loads(source)) == repr(json.loads(source))
