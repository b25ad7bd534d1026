"""The requests that OpenAI's Responses API rejects."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ....records.conversation import Request
from ..data import Object, as_text, mapping, objects, string
from ..openai_rules import bad_name, bad_schema, breach, empty, missing, too_long, wrong_items, wrong_type
from ..rules import Breach, Rule, github, subschemas
from ..signatures import decode_base64, is_signed
from .store import is_reference

CALLS = ("function_call", "custom_tool_call")
RESULTS = ("function_call_output", "custom_tool_call_output")


@dataclass
class Issued:
    """What bench's replies have given out."""

    stored: set[str] = field(default_factory=set[str])
    """The ids of the responses and items that were made without `store: false`."""
    followed: set[str] = field(default_factory=set[str])
    """The ids of the reasoning items that came with a message or a call."""

    def add(self, request: Request, response: Object, whole: bool) -> None:
        """`whole` is false if a fault may keep the end of the reply from the client."""
        output = objects(response.get("output"))
        body = mapping(request.json)
        if body.get("store") is not False:
            self.stored.update(string(each.get("id")) for each in (response, *output, *objects(body.get("input"))))
        if whole:
            self.followed.update(string(item.get("id")) for item in output[:-1] if item.get("type") == "reasoning")


class ResponsesRequest:
    def __init__(self, request: Request, history: list[Object], issued: Issued, *, complete: bool) -> None:
        """`history` has the items of earlier responses too. `complete` is false if some of them are unknown."""
        self.request, self.body, self.issued, self.complete = request, mapping(request.json), issued, complete
        self.items = objects(self.body.get("input"))
        self.paired = [(string(item.get("type")), as_text(item["call_id"])) for item in history if item.get("call_id")]
        self.functions = [
            (f"tools[{index}]", tool)
            for index, tool in enumerate(objects(self.body.get("tools")))
            if tool.get("type") == "function"
        ]


def _call_needs_output(sent: ResponsesRequest) -> Iterator[Breach]:
    answered = {call_id for kind, call_id in sent.paired if kind.endswith("_output")}
    for kind, call_id in sent.paired:
        if kind in CALLS and call_id not in answered:
            yield breach(f"No tool output found for function call {call_id}.", "input")


def _output_needs_call(sent: ResponsesRequest) -> Iterator[Breach]:
    # Built-in tools have item types of their own, and some are answered as functions are.
    called = {call_id for kind, call_id in sent.paired if not kind.endswith("_output")}
    for kind, call_id in sent.paired:
        if kind in RESULTS and call_id not in called and sent.complete:
            yield breach(f"No tool call found for function call output with call_id {call_id}.", "input")


def _required_fields(sent: ResponsesRequest) -> Iterator[Breach]:
    # A stored prompt brings its own model and input, and on Azure the path may name the model.
    if not (sent.body.get("model") or sent.body.get("prompt") or "/deployments/" in sent.request.traffic.url):
        yield missing("model")
    if all(sent.body.get(name) is None for name in ("input", "previous_response_id", "prompt", "conversation")):
        yield missing("input")
    for index, item in enumerate(sent.items):
        if item.get("type") == "function_call":
            yield from (missing(f"input[{index}].{key}") for key in ("call_id", "name", "arguments") if key not in item)
    yield from (missing(f"{place}.name") for place, function in sent.functions if function.get("name") is None)


def _field_types(sent: ResponsesRequest) -> Iterator[Breach]:
    yield from wrong_type(sent.body.get("input"), (str, list), "input")
    yield from wrong_items(sent.body.get("input"), "input")
    for index, item in enumerate(sent.items):
        if item.get("type") == "function_call":
            yield from wrong_type(item.get("arguments"), (str,), f"input[{index}].arguments")
        elif item.get("type") == "function_call_output":
            yield from wrong_type(item.get("output"), (str, list), f"input[{index}].output")


def _call_id_length(sent: ResponsesRequest) -> Iterator[Breach]:
    for index, item in enumerate(sent.items):
        if item.get("type") in (*CALLS, *RESULTS):
            if item.get("call_id") == "":
                yield empty("string", f"input[{index}].call_id")
            yield from too_long(item.get("call_id"), 64, f"input[{index}].call_id")


def _call_name_not_empty(sent: ResponsesRequest) -> Iterator[Breach]:
    for index, item in enumerate(sent.items):
        if item.get("type") == "function_call" and item.get("name") == "":
            yield empty("string", f"input[{index}].name")


def _previous_is_stored(sent: ResponsesRequest) -> Iterator[Breach]:
    previous = string(sent.body.get("previous_response_id"))
    if previous and previous not in sent.issued.stored:
        message = f"Previous response with id '{previous}' not found."
        yield breach(message, "previous_response_id", "previous_response_not_found")


def _item_is_stored(sent: ResponsesRequest) -> Iterator[Breach]:
    for item in filter(is_reference, sent.items):
        yield from _not_found(sent, string(item.get("id")))


def _unstored_reasoning(sent: ResponsesRequest) -> Iterator[Breach]:
    for item in sent.items if sent.body.get("store") is False else ():
        if item.get("type") == "reasoning" and not item.get("encrypted_content"):
            yield from _not_found(sent, string(item.get("id")))


def _not_found(sent: ResponsesRequest, item_id: str) -> Iterator[Breach]:
    if item_id and item_id not in sent.issued.stored:
        advice = (
            " Items are not persisted when `store` is set to false. Try again with `store` set to true, or remove "
            "this item from your input."
        )
        yield breach(f"Item with id '{item_id}' not found.{advice if sent.body.get('store') is False else ''}", "input")


def _encrypted_content_unchanged(sent: ResponsesRequest) -> Iterator[Breach]:
    for item in sent.items:
        token = string(item.get("encrypted_content"))
        if item.get("type") == "reasoning" and token and not is_signed(decode_base64(token)):
            message = f"The encrypted content {token[:4]}...{token[-4:]} could not be verified."
            yield breach(message, None, "invalid_encrypted_content")


def _reasoning_keeps_follower(sent: ResponsesRequest) -> Iterator[Breach]:
    for item, after in zip(sent.items, [*sent.items[1:], {}], strict=False):
        item_id = string(item.get("id"))
        if item_id in sent.issued.followed and not _may_be_from_the_model(after):
            message = f"Item '{item_id}' of type 'reasoning' was provided without its required following item."
            yield breach(message, "input")


def _may_be_from_the_model(item: Object) -> bool:
    """Ids are not compared, since some clients strip them."""
    if "role" in item:
        return item["role"] == "assistant"
    return string(item.get("type")).endswith("_call") or is_reference(item)


def _tool_name_characters(sent: ResponsesRequest) -> Iterator[Breach]:
    for place, function in sent.functions:
        yield from bad_name(function.get("name"), f"{place}.name")


def _strict_schema(sent: ResponsesRequest) -> Iterator[Breach]:
    for place, function in sent.functions:
        for inner in subschemas(function.get("parameters")) if function.get("strict") is True else ():
            if inner.schema.get("type") == "object" and (problem := _not_strict(inner.schema)):
                yield bad_schema(function.get("name"), inner, problem, f"{place}.parameters")


def _not_strict(schema: Object) -> str | None:
    if schema.get("additionalProperties") is not False:
        return "'additionalProperties' is required to be supplied and to be false."
    listed = schema.get("required")
    required = set(map(string, listed if isinstance(listed, list) else ()))
    for name in mapping(schema.get("properties")):
        if name not in required:
            rule = "'required' is required to be supplied and to be an array including every key in properties."
            return f"{rule} Missing '{name}'."
    return None


RULES: tuple[Rule[ResponsesRequest], ...] = (
    Rule(
        id="responses-previous-is-stored",
        summary="`previous_response_id` names a response that was made without `store: false`.",
        source=github("bigduu/Bamboo-agent/pull/513"),
        check=_previous_is_stored,
        scripted_only=True,
    ),
    Rule(
        id="responses-item-is-stored",
        summary="An `item_reference` names an item that was made without `store: false`.",
        source=github("vercel/ai/issues/10290"),
        check=_item_is_stored,
        scripted_only=True,
        status=404,
    ),
    Rule(
        id="responses-output-needs-call",
        summary="Each call's output has its call, in `input` or in an earlier response.",
        source=github("microsoft/vscode/issues/320060"),
        check=_output_needs_call,
        pairing=True,
    ),
    Rule(
        id="responses-call-needs-output",
        summary="Each call has an output with its `call_id`.",
        source=github("bytedance/trae-agent/issues/358"),
        check=_call_needs_output,
        pairing=True,
    ),
    Rule(
        id="responses-required-fields",
        summary="There is a `model` and an `input`, unless something stored supplies them. A `function_call` has a "
        "`call_id`, a `name` and `arguments`, and a function has a `name`.",
        source=github("openai/openai-python/blob/main/src/openai/types/responses/response_function_tool_call_param.py"),
        check=_required_fields,
    ),
    Rule(
        id="responses-field-types",
        summary="`input` is a string or a list of objects. A function call's `arguments` are a string, and its "
        "`output` is a string or a list.",
        source=github("openai/openai-python/blob/main/src/openai/types/responses/response_input_item_param.py"),
        check=_field_types,
    ),
    Rule(
        id="responses-call-id-length",
        summary="A `call_id` has 1 to 64 characters.",
        source=github("openai/codex/issues/14355"),
        check=_call_id_length,
        scripted_only=True,
    ),
    Rule(
        id="responses-call-name-not-empty",
        summary="A `function_call`'s name is not empty.",
        source=github("diegosouzapw/OmniRoute/issues/346"),
        check=_call_name_not_empty,
        scripted_only=True,
    ),
    Rule(
        id="responses-unstored-reasoning",
        summary="With `store: false`, a reasoning item that goes back with its id also has its `encrypted_content`.",
        source=github("can1357/oh-my-pi/issues/41"),
        check=_unstored_reasoning,
        scripted_only=True,
        status=404,
    ),
    Rule(
        id="responses-encrypted-content-unchanged",
        summary="A reasoning item's `encrypted_content` goes back as it came.",
        source=github("openai/codex/issues/8145"),
        check=_encrypted_content_unchanged,
        scripted_only=True,
    ),
    Rule(
        id="responses-reasoning-keeps-follower",
        summary="A reasoning item that came with a message or a call, and goes back with its id, is followed by one.",
        source=github("openai/codex/issues/1227"),
        check=_reasoning_keeps_follower,
        scripted_only=True,
    ),
    Rule(
        id="responses-tool-name-characters",
        summary="A function's name holds only ASCII letters, digits, `_` or `-`.",
        source=github("openai/codex/issues/8174"),
        check=_tool_name_characters,
    ),
    Rule(
        id="responses-strict-schema",
        summary="With `strict: true`, each object has `additionalProperties: false` and requires all of its "
        "properties.",
        source=github("kevinwatt/mysql-mcp/issues/5"),
        check=_strict_schema,
    ),
)
