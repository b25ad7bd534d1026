"""The requests that OpenAI's Chat Completions rejects."""

from collections.abc import Iterator

from ....records.conversation import Request
from ..data import Object, as_text, dig, mapping, objects
from ..openai_rules import bad_name, bad_schema, breach, empty, missing, too_long, wrong_items, wrong_type
from ..rules import Breach, Rule, github, subschemas


class ChatRequest:
    def __init__(self, request: Request) -> None:
        self.request, self.body = request, mapping(request.json)
        self.messages = objects(self.body.get("messages"))
        self.calls = [
            (f"messages[{index}].tool_calls[{position}]", call)
            for index, message in enumerate(self.messages)
            if "tool_calls" in message
            for position, call in enumerate(objects(message["tool_calls"]))
        ]
        self.functions = [
            (f"tools[{index}].function", mapping(tool.get("function")))
            for index, tool in enumerate(objects(self.body.get("tools")))
        ]


def _call_ids(message: Object) -> dict[str, None]:
    """An ordered set."""
    return dict.fromkeys(as_text(call.get("id")) for call in objects(message.get("tool_calls")))


def _call_needs_result(sent: ChatRequest) -> Iterator[Breach]:
    waiting: dict[str, None] = {}
    for index, message in enumerate([*sent.messages, {}] if sent.calls else ()):
        if message.get("role") == "tool":
            waiting.pop(as_text(message.get("tool_call_id")), None)
        elif waiting:
            yield breach(
                "An assistant message with 'tool_calls' must be followed by tool messages responding to each "
                f"'tool_call_id'. The following tool_call_ids did not have response messages: {', '.join(waiting)}",
                f"messages.[{index}].role",
            )
        elif "tool_calls" in message:
            waiting = _call_ids(message)


def _result_needs_call(sent: ChatRequest) -> Iterator[Breach]:
    called: dict[str, None] = {}
    for index, message in enumerate(sent.messages):
        if message.get("role") != "tool":
            called = _call_ids(message) if "tool_calls" in message else {}
        elif (call_id := as_text(message.get("tool_call_id"))) not in called:
            yield breach(
                "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with "
                f"'tool_calls'. No call has the id '{call_id}'.",
                f"messages.[{index}].role",
            )


def _required_fields(sent: ChatRequest) -> Iterator[Breach]:
    # On Azure the path names the model.
    if not sent.body.get("model") and "/deployments/" not in sent.request.traffic.url:
        yield breach("you must provide a model parameter", None)
    if sent.body.get("messages") is None:
        yield missing("messages")
    if sent.body.get("messages") == []:
        yield empty("array", "messages")
    for index, message in enumerate(sent.messages):
        if "role" not in message:
            yield missing(f"messages[{index}].role")
    for index, tool in enumerate(objects(sent.body.get("tools"))):
        if tool.get("type") == "function" and dig(tool, "function", "name") is None:
            yield missing(f"tools[{index}].function{'.name' if 'function' in tool else ''}")


def _field_types(sent: ChatRequest) -> Iterator[Breach]:
    yield from wrong_type(sent.body.get("messages"), (list,), "messages")
    yield from wrong_items(sent.body.get("messages"), "messages")
    for index, message in enumerate(sent.messages):
        if not isinstance(content := message.get("content"), str):
            yield from wrong_type(content, (str, list), f"messages[{index}].content")
            yield from wrong_items(content, f"messages[{index}].content")


def _tool_calls_not_empty(sent: ChatRequest) -> Iterator[Breach]:
    for index, message in enumerate(sent.messages):
        if message.get("tool_calls") == []:
            yield empty("array", f"messages[{index}].tool_calls")


def _content_not_null(sent: ChatRequest) -> Iterator[Breach]:
    for index, message in enumerate(sent.messages):
        if message.get("content") is None and message.get("role") != "function":
            in_its_place = any(map(message.get, ("tool_calls", "function_call", "refusal", "audio")))
            if not in_its_place:
                yield breach("Invalid value for 'content': expected a string, got null.", f"messages.[{index}].content")


def _arguments_are_text(sent: ChatRequest) -> Iterator[Breach]:
    for place, call in sent.calls:
        yield from wrong_type(dig(call, "function", "arguments"), (str,), f"{place}.function.arguments")


def _call_name_not_empty(sent: ChatRequest) -> Iterator[Breach]:
    for place, call in sent.calls:
        if dig(call, "function", "name") == "":
            yield empty("string", f"{place}.function.name")


def _call_id_length(sent: ChatRequest) -> Iterator[Breach]:
    limit = 40 if "gpt-4o" in sent.request.model else 64
    for place, call in sent.calls:
        yield from too_long(call.get("id"), limit, f"{place}.id")


def _tool_name_characters(sent: ChatRequest) -> Iterator[Breach]:
    for place, function in sent.functions:
        yield from bad_name(function.get("name"), f"{place}.name")
        yield from too_long(function.get("name"), 64, f"{place}.name")


def _at_most_128_tools(sent: ChatRequest) -> Iterator[Breach]:
    return too_long(sent.body.get("tools"), 128, "tools")


def _array_has_items(sent: ChatRequest) -> Iterator[Breach]:
    for place, function in sent.functions:
        for inner in subschemas(function.get("parameters")):
            if inner.schema.get("type") == "array" and "items" not in inner.schema:
                yield bad_schema(function.get("name"), inner, "array schema missing items.", f"{place}.parameters")


RULES: tuple[Rule[ChatRequest], ...] = (
    Rule(
        id="chat-result-needs-call",
        summary="Each `tool` message answers a call of the assistant message before it.",
        source=github("FoundationAgents/OpenManus/issues/744"),
        check=_result_needs_call,
        pairing=True,
    ),
    Rule(
        id="chat-call-needs-result",
        summary="A message with `tool_calls` is followed at once by a `tool` message for each call.",
        source=github("BerriAI/litellm/issues/10083"),
        check=_call_needs_result,
        pairing=True,
    ),
    Rule(
        id="chat-required-fields",
        summary="There is a `model` and at least one message. A message has a `role`, and a function a `name`.",
        source=github("SilasMarvin/lsp-ai/issues/108"),
        check=_required_fields,
    ),
    Rule(
        id="chat-field-types",
        summary="`messages` is a list of objects, and `content` is a string or a list of objects.",
        source=github("openai/openai-python/blob/main/src/openai/types/chat/chat_completion_tool_message_param.py"),
        check=_field_types,
    ),
    Rule(
        id="chat-tool-calls-not-empty",
        summary="`tool_calls` is not an empty list.",
        source=github("home-assistant/core/pull/118577"),
        check=_tool_calls_not_empty,
        scripted_only=True,
    ),
    Rule(
        id="chat-content-not-null",
        summary="`content` is null or absent only in a message that has calls, a refusal or audio.",
        source=github("run-llama/llama_index/pull/17921"),
        check=_content_not_null,
        scripted_only=True,
    ),
    Rule(
        id="chat-arguments-are-text",
        summary="A call's `arguments` are a string, and not the parsed object.",
        source=github("aaif-goose/goose-mobile/pull/20"),
        check=_arguments_are_text,
        scripted_only=True,
    ),
    Rule(
        id="chat-call-name-not-empty",
        summary="A call's name is not empty.",
        source=github("continuedev/continue/issues/11645"),
        check=_call_name_not_empty,
        scripted_only=True,
    ),
    Rule(
        id="chat-call-id-length",
        summary="A call's id has at most 64 characters, or 40 on GPT-4o.",
        source=github("openclaw/openclaw/pull/875"),
        check=_call_id_length,
        scripted_only=True,
    ),
    Rule(
        id="chat-tool-name-characters",
        summary="A function's name is 1 to 64 ASCII letters, digits, `_` or `-`.",
        source=github("hackers365/xiaozhi-esp32-server-golang/issues/268"),
        check=_tool_name_characters,
    ),
    Rule(
        id="chat-at-most-128-tools",
        summary="There are at most 128 tools.",
        source=github("musistudio/claude-code-router/issues/686"),
        check=_at_most_128_tools,
    ),
    Rule(
        id="chat-array-has-items",
        summary="Each array in a function's parameters has `items`.",
        source=github("streamnative/streamnative-mcp-server/issues/26"),
        check=_array_has_items,
    ),
)
