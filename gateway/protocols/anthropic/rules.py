"""The requests that Anthropic's Messages API rejects."""

import itertools
import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from ....records.conversation import Request
from ..data import Object, as_text, blocks, integer, mapping, objects, string
from ..rules import Breach, Rule, github
from ..signatures import decode_base64, sign

_SIZE_LIMIT = 32 * 2**20
_CALL_ID = re.compile("[a-zA-Z0-9_-]+")
_TOOL_NAME = re.compile("[a-zA-Z0-9_-]{1,128}")
_MODEL = re.compile(r"claude-(opus|sonnet)-(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# An escaped backslash and a whole pair are matched only to step over them.
_LONE_SURROGATE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|\\ud(?:(?P<high>[89ab])|(?P<low>[c-f]))", re.IGNORECASE)
_IMAGE_STARTS = {
    "image/png": re.compile(rb"\x89PNG"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
_THINKING_DOCS = (
    "Please consult our documentation at https://docs.claude.com/en/docs/build-with-claude/extended-thinking"
)


class Block(NamedTuple):
    message: int
    position: int
    data: Object

    @property
    def place(self) -> str:
        return f"messages.{self.message}.content.{self.position}"


class AnthropicRequest:
    def __init__(self, request: Request, calls_with_thinking: Container[str]) -> None:
        self.request, self.body = request, mapping(request.json)
        self.calls_with_thinking = calls_with_thinking
        """The ids of the calls that bench sent after a thinking block."""
        self.messages = objects(self.body.get("messages"))
        spoken = (each for each in enumerate(self.messages) if each[1].get("role") != "system")
        self.turns = [
            [Block(index, *each) for index, message in group for each in enumerate(blocks(message.get("content")))]
            for _, group in itertools.groupby(spoken, lambda each: each[1].get("role"))
        ]
        """The API joins neighbouring messages of one role before it checks them."""
        self.blocks = [block for turn in self.turns for block in turn]
        self.tools = objects(self.body.get("tools"))
        self.custom_tools = [
            (f"tools.{index}.custom", tool)
            for index, tool in enumerate(self.tools)
            if tool.get("type") in (None, "custom")
        ]

    def model_is(self, families: tuple[str, ...], since: tuple[int, int]) -> bool:
        found = _MODEL.search(self.request.model)
        return bool(found and found[1] in families and (int(found[2]), int(found[3] or 0)) >= since)


def _of_type(turn: list[Block], kind: str) -> list[Block]:
    return [block for block in turn if block.data.get("type") == kind]


def _call_id(block: Block) -> str:
    return as_text(block.data.get("id" if block.data.get("type") == "tool_use" else "tool_use_id"))


def _repeats(found: list[Block]) -> Iterator[Block]:
    seen: set[str] = set()
    for block in found:
        if _call_id(block) in seen:
            yield block
        seen.add(_call_id(block))


def _request_size(sent: AnthropicRequest) -> Iterator[Breach]:
    if len(sent.request.traffic.body.encode()) > _SIZE_LIMIT:
        yield Breach("Request exceeds the maximum size")


def _result_needs_call(sent: AnthropicRequest) -> Iterator[Breach]:
    for before, turn in itertools.pairwise([list[Block](), *sent.turns]):
        called = set(map(_call_id, _of_type(before, "tool_use")))
        for result in _of_type(turn, "tool_result"):
            if _call_id(result) not in called:
                yield Breach(
                    f"{result.place}: unexpected `tool_use_id` found in `tool_result` blocks: {_call_id(result)}. Each "
                    "`tool_result` block must have a corresponding `tool_use` block in the previous message."
                )


def _call_needs_result(sent: AnthropicRequest) -> Iterator[Breach]:
    for turn, after in itertools.pairwise([*sent.turns, list[Block]()]):
        answered = set(map(_call_id, _of_type(after, "tool_result")))
        if waiting := [call for call in _of_type(turn, "tool_use") if _call_id(call) not in answered]:
            yield Breach(
                f"messages.{waiting[0].message}: `tool_use` ids were found without `tool_result` blocks immediately "
                f"after: {', '.join(map(_call_id, waiting))}. Each `tool_use` block must have a corresponding "
                "`tool_result` block in the next message."
            )


def _no_lone_surrogate(sent: AnthropicRequest) -> Iterator[Breach]:
    text = sent.request.traffic.body
    for found in _LONE_SURROGATE.finditer(text) if _SURROGATE.search(text) else ():
        if found.lastgroup:
            at, lacking = found.start(), "low" if found["high"] else "high"
            line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
            where = f"line {line} column {column} (char {at})"
            yield Breach(f"The request body is not valid JSON: no {lacking} surrogate in string: {where}")


def _required_fields(sent: AnthropicRequest) -> Iterator[Breach]:
    needed = [("", sent.body, ("model", "max_tokens", "messages"))]
    needed += [(f"messages.{index}.", message, ("role", "content")) for index, message in enumerate(sent.messages)]
    needed += [(f"{place}.", tool, ("name", "input_schema")) for place, tool in sent.custom_tools]
    for place, owner, names in needed:
        yield from (Breach(f"{place}{name}: Field required") for name in names if owner.get(name) is None)
    if sent.body.get("messages") == []:
        yield Breach("messages: at least one message is required")


def _field_types(sent: AnthropicRequest) -> Iterator[Breach]:
    contents = {f"messages.{index}.content": each.get("content") for index, each in enumerate(sent.messages)}
    lists = {place: content for place, content in contents.items() if not isinstance(content, str)}
    for place, value in {"messages": sent.body.get("messages"), **lists}.items():
        if isinstance(value, list):
            odd = (index for index, item in enumerate(value) if not isinstance(item, dict))
            yield from (Breach(f"{place}.{index}: Input should be a valid dictionary") for index in odd)
        elif value is not None:
            yield Breach(f"{place}: Input should be a valid list")


def _results_come_first(sent: AnthropicRequest) -> Iterator[Breach]:
    for before, turn in itertools.pairwise(sent.turns):
        results, texts = _of_type(turn, "tool_result"), _of_type(turn, "text")
        if _of_type(before, "tool_use") and results and texts and texts[0][:2] < results[-1][:2]:
            yield Breach(
                f"messages.{turn[0].message}: Did not find {len(results)} `tool_result` block(s) at the beginning of "
                "this message. Messages following `tool_use` blocks must begin with a matching number of "
                "`tool_result` blocks."
            )


def _one_result_per_call(sent: AnthropicRequest) -> Iterator[Breach]:
    for turn in sent.turns:
        for result in _repeats(_of_type(turn, "tool_result")):
            found = f"Found multiple `tool_result` blocks with id: {_call_id(result)}"
            yield Breach(f"{result.place}: each tool_use must have a single result. {found}")


def _call_ids_unique(sent: AnthropicRequest) -> Iterator[Breach]:
    for call in _repeats(_of_type(sent.blocks, "tool_use")):
        yield Breach(f"{call.place}: `tool_use` ids must be unique")


def _call_id_characters(sent: AnthropicRequest) -> Iterator[Breach]:
    for kind, field in (("tool_use", "id"), ("tool_result", "tool_use_id")):
        for block in _of_type(sent.blocks, kind):
            if not _CALL_ID.fullmatch(_call_id(block)):
                yield Breach(f"{block.place}.{kind}.{field}: String should match pattern '^{_CALL_ID.pattern}$'")


def _call_name_not_empty(sent: AnthropicRequest) -> Iterator[Breach]:
    for call in _of_type(sent.blocks, "tool_use"):
        if call.data.get("name") == "":
            yield Breach(f"{call.place}.tool_use.name: String should have at least 1 character")


def _call_input_is_object(sent: AnthropicRequest) -> Iterator[Breach]:
    for call in _of_type(sent.blocks, "tool_use"):
        if not isinstance(call.data.get("input"), dict):
            problem = "Input should be a valid dictionary" if "input" in call.data else "Field required"
            yield Breach(f"{call.place}.tool_use.input: {problem}")


def _error_result_has_content(sent: AnthropicRequest) -> Iterator[Breach]:
    for result in _of_type(sent.blocks, "tool_result"):
        if result.data.get("is_error") is True and not result.data.get("content"):
            yield Breach(f"{result.place}.tool_result: content cannot be empty if `is_error` is true")


def _message_not_empty(sent: AnthropicRequest) -> Iterator[Breach]:
    for index, message in enumerate(sent.messages):
        if message.get("content") in ("", []) and not _may_be_empty(sent, index):
            rule = "all messages must have non-empty content except for the optional final assistant message"
            yield Breach(f"messages.{index}: {rule}")


def _may_be_empty(sent: AnthropicRequest, index: int) -> bool:
    role = sent.messages[index].get("role")
    return role == "system" or (role == "assistant" and index == len(sent.messages) - 1)


def _text_not_empty(sent: AnthropicRequest) -> Iterator[Breach]:
    for block in _of_type(sent.blocks, "text"):
        if block.data.get("text") == "" and isinstance(sent.messages[block.message].get("content"), list):
            yield Breach("messages: text content blocks must be non-empty")


def _thinking_has_signature(sent: AnthropicRequest) -> Iterator[Breach]:
    for block in _of_type(sent.blocks, "thinking"):
        if block.data.get("signature") is None:
            yield Breach(f"{block.place}.thinking.signature: Field required")


def _thinking_unchanged(sent: AnthropicRequest) -> Iterator[Breach]:
    for block in _of_type(sent.blocks, "thinking"):
        if block.data.get("signature") not in (None, sign(string(block.data.get("thinking")))):
            yield Breach(f"{block.place}: Invalid `signature` in `thinking` block")
    # Only this mode insists on the block. With adaptive thinking, or none, a client may leave it out.
    if mapping(sent.body.get("thinking")).get("type") != "enabled" or len(sent.turns) < 2:
        return
    turn = sent.turns[-2]
    issued = any(_call_id(call) in sent.calls_with_thinking for call in _of_type(turn, "tool_use"))
    if issued and not _of_type(sent.turns[-1], "text") and not _of_type(turn, "thinking"):
        found = turn[0].data.get("type")
        yield Breach(
            f"{turn[0].place}.type: Expected `thinking` or `redacted_thinking`, but found `{found}`. "
            "When `thinking` is enabled, a final `assistant` message must start with a thinking block (preceeding the "
            "lastmost set of `tool_use` and `tool_result` blocks). We recommend you include thinking blocks from "
            f"previous turns. To avoid this requirement, disable `thinking`. {_THINKING_DOCS}"
        )
    elif issued and _of_type(turn, "thinking") and (first := _of_type(turn, "thinking")[0]).position:
        yield Breach(
            f"{first.place}: `thinking` or `redacted_thinking` blocks in the latest assistant message cannot be "
            "modified. These blocks must remain as they were in the original response."
        )


def _no_prefill(sent: AnthropicRequest) -> Iterator[Breach]:
    if sent.messages and sent.messages[-1].get("role") == "assistant" and sent.model_is(("opus", "sonnet"), (4, 6)):
        yield Breach(
            "This model does not support assistant message prefill. The conversation must end with a user message."
        )


def _thinking_budget_fits(sent: AnthropicRequest) -> Iterator[Breach]:
    thinking = mapping(sent.body.get("thinking"))
    if thinking.get("type") != "enabled":
        return
    if sent.model_is(("opus",), (4, 7)):
        yield Breach(
            '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive" and '
            '"output_config.effort" to control thinking behavior.'
        )
    budget, most = integer(thinking.get("budget_tokens")), integer(sent.body.get("max_tokens"))
    if budget is not None and budget < 1024:
        yield Breach("thinking.enabled.budget_tokens: Input should be greater than or equal to 1024")
    interleaved = "interleaved-thinking" in sent.request.traffic.headers.get("anthropic-beta", "")
    if budget and most and budget >= most and not interleaved:
        yield Breach(f"`max_tokens` must be greater than `thinking.budget_tokens`. {_THINKING_DOCS}")


def _tool_name_characters(sent: AnthropicRequest) -> Iterator[Breach]:
    for place, tool in sent.custom_tools:
        if isinstance(name := tool.get("name"), str) and not _TOOL_NAME.fullmatch(name):
            yield Breach(f"{place}.name: String should match pattern '^{_TOOL_NAME.pattern}$'")


def _tool_names_unique(sent: AnthropicRequest) -> Iterator[Breach]:
    names = [name for tool in sent.tools if (name := string(tool.get("name")))]
    if len(set(names)) < len(names):
        yield Breach("tools: Tool names must be unique.")


def _schema_no_top_union(sent: AnthropicRequest) -> Iterator[Breach]:
    for place, tool in sent.custom_tools:
        if mapping(tool.get("input_schema")).keys() & {"oneOf", "allOf", "anyOf"}:
            yield Breach(f"{place}.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level")


def _four_cache_marks(sent: AnthropicRequest) -> Iterator[Breach]:
    contents = [sent.body.get("system"), *(message.get("content") for message in sent.messages)]
    markable = [*sent.tools, *(block for content in contents for block in objects(content))]
    if (count := sum(bool(each.get("cache_control")) for each in markable)) > 4:
        yield Breach(f"A maximum of 4 blocks with cache_control may be provided. Found {count}.")


def _image_type_matches(sent: AnthropicRequest) -> Iterator[Breach]:
    images = [(block.place, block.data) for block in _of_type(sent.blocks, "image")]
    for result in _of_type(sent.blocks, "tool_result"):
        for index, inner in enumerate(objects(result.data.get("content"))):
            if inner.get("type") == "image":
                images.append((f"{result.place}.tool_result.content.{index}", inner))
    for place, image in images:
        source = mapping(image.get("source"))
        start, given = decode_base64(string(source.get("data"))[:16]), source.get("media_type")
        # Bytes in no known format pass, since a scenario may seed a stand-in for a picture.
        if any(pattern.match(start) and real != given for real, pattern in _IMAGE_STARTS.items()):
            yield Breach(f"{place}.image.source.base64.data: Image does not match the provided media type {given}")


RULES: tuple[Rule[AnthropicRequest], ...] = (
    Rule(
        id="anthropic-request-size",
        summary="The body is at most 32 MiB.",
        source="https://platform.claude.com/docs/en/api/errors",
        check=_request_size,
        status=413,
    ),
    Rule(
        id="anthropic-result-needs-call",
        summary="Each `tool_result` answers a `tool_use` of the assistant message before it.",
        source=github("anthropics/claude-code/issues/13460"),
        check=_result_needs_call,
        pairing=True,
    ),
    Rule(
        id="anthropic-call-needs-result",
        summary="Each `tool_use` has a `tool_result` in the next user message.",
        source=github("anthropics/claude-code/issues/4638"),
        check=_call_needs_result,
        pairing=True,
    ),
    Rule(
        id="anthropic-no-lone-surrogate",
        summary="No string holds half of a UTF-16 surrogate pair, as when output is cut inside an emoji.",
        source=github("anthropics/claude-code/issues/3277"),
        check=_no_lone_surrogate,
    ),
    Rule(
        id="anthropic-required-fields",
        summary="There is a `model`, a `max_tokens` and at least one message. A message has a `role` and `content`, "
        "and a custom tool a `name` and an `input_schema`.",
        source=github("anthropics/anthropic-sdk-python/blob/main/src/anthropic/types/message_create_params.py"),
        check=_required_fields,
    ),
    Rule(
        id="anthropic-field-types",
        summary="`messages` is a list of objects, and a message's `content` is a string or a list of objects.",
        source=github("anthropics/anthropic-sdk-python/blob/main/src/anthropic/types/message_param.py"),
        check=_field_types,
    ),
    Rule(
        id="anthropic-results-come-first",
        summary="In a user message, all results come before any text.",
        source=github("anthropics/anthropic-sdk-typescript/issues/653"),
        check=_results_come_first,
    ),
    Rule(
        id="anthropic-one-result-per-call",
        summary="A call is answered only once.",
        source=github("QwenLM/qwen-code/pull/8163"),
        check=_one_result_per_call,
    ),
    Rule(
        id="anthropic-call-ids-unique",
        summary="No two `tool_use` blocks share an id, even in different messages.",
        source=github("openclaw/openclaw/pull/4700"),
        check=_call_ids_unique,
        scripted_only=True,
    ),
    Rule(
        id="anthropic-call-id-characters",
        summary="A call's id is one or more ASCII letters, digits, `_` or `-`.",
        source=github("QwenLM/qwen-code/pull/8164"),
        check=_call_id_characters,
        scripted_only=True,
    ),
    Rule(
        id="anthropic-call-name-not-empty",
        summary="A call's name is not empty.",
        source=github("sipeed/picoclaw/issues/1658"),
        check=_call_name_not_empty,
        scripted_only=True,
    ),
    Rule(
        id="anthropic-call-input-is-object",
        summary="A call's `input` is an object, and not unparsed text.",
        source=github("anthropics/anthropic-sdk-typescript/issues/648"),
        check=_call_input_is_object,
        scripted_only=True,
    ),
    Rule(
        id="anthropic-error-result-has-content",
        summary="A result with `is_error` has content.",
        source=github("bytedance/trae-agent/issues/230"),
        check=_error_result_has_content,
    ),
    Rule(
        id="anthropic-message-not-empty",
        summary="No message is empty, except an assistant message in last place.",
        source=github("tidyverse/ellmer/issues/709"),
        check=_message_not_empty,
        scripted_only=True,
    ),
    Rule(
        id="anthropic-text-not-empty",
        summary="No text block is empty.",
        source=github("anthropics/anthropic-sdk-python/issues/461"),
        check=_text_not_empty,
        scripted_only=True,
    ),
    Rule(
        id="anthropic-thinking-has-signature",
        summary="A thinking block has a `signature`.",
        source=github("justlovemaki/AIClient2API/issues/437"),
        check=_thinking_has_signature,
        scripted_only=True,
    ),
    Rule(
        id="anthropic-thinking-unchanged",
        summary="A thinking block goes back with the text and signature that it came with. With `thinking.type: "
        "enabled`, it may not be dropped from the message whose calls are being answered.",
        source=github("anthropics/anthropic-sdk-python/issues/1598"),
        check=_thinking_unchanged,
        scripted_only=True,
    ),
    Rule(
        id="anthropic-no-prefill",
        summary="On Opus and Sonnet 4.6 and later, the last message is not the assistant's.",
        source=github("agno-agi/docs/issues/570"),
        check=_no_prefill,
        scripted_only=True,
    ),
    Rule(
        id="anthropic-thinking-budget-fits",
        summary="`budget_tokens` is at least 1024, and below `max_tokens` unless thinking is interleaved. Opus 4.7 "
        "and later take no budget.",
        source=github("vybestack/llxprt-code/issues/1307"),
        check=_thinking_budget_fits,
        scripted_only=True,
    ),
    Rule(
        id="anthropic-tool-name-characters",
        summary="A tool's name is 1 to 128 ASCII letters, digits, `_` or `-`. MCP allows a dot, so a harness must "
        "replace it.",
        source=github("github/copilot-cli/issues/2581"),
        check=_tool_name_characters,
    ),
    Rule(
        id="anthropic-tool-names-unique",
        summary="No two tools share a name.",
        source=github("eclipse-theia/theia/issues/16122"),
        check=_tool_names_unique,
    ),
    Rule(
        id="anthropic-schema-no-top-union",
        summary="An `input_schema` has no `oneOf`, `anyOf` or `allOf` at its top level.",
        source=github("anthropics/claude-code/issues/4886"),
        check=_schema_no_top_union,
    ),
    Rule(
        id="anthropic-four-cache-marks",
        summary="At most four tools and blocks have `cache_control`.",
        source=github("continuedev/continue/pull/6937"),
        check=_four_cache_marks,
    ),
    Rule(
        id="anthropic-image-type-matches",
        summary="A PNG, JPEG, GIF or WebP image has the `media_type` of its real format.",
        source=github("anthropics/claude-code/issues/13131"),
        check=_image_type_matches,
    ),
)
