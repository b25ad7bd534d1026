"""The requests that the Gemini API rejects."""

import itertools
import re
from collections.abc import Container, Iterator

from ....records.conversation import Request
from ..data import blocks, mapping, objects, string
from ..rules import Breach, Rule, Subschema, github, subschemas
from ..signatures import decode_base64, is_signed
from .parts import inside, read_field, read_turns

_GENERATION = re.compile(r"gemini-(\d{1,2})(?!\d)")
# Google documents these for a call that Gemini did not make. Clients send them as they are, or in base64.
_PLACEHOLDERS = ("skip_thought_signature_validator", "context_engineering_is_the_way_to_go")
_REFUSED_KEYWORDS = ("$schema", "propertyNames", "const", "exclusiveMinimum", "multipleOf")
_VERTEX_ONLY_KEYWORDS = ("additionalProperties", "$ref")


def needs_signatures(model: str) -> bool | None:
    """True from Gemini 3 on. None if the name does not tell."""
    found = _GENERATION.search(model)
    return int(found[1]) >= 3 if found else None


class GeminiRequest:
    def __init__(self, request: Request, signed_calls: Container[str]) -> None:
        self.request, body = request, mapping(request.json)
        self.signed_calls = signed_calls
        """The ids of the calls that bench sent with a signature."""
        self.has_cached_turns = bool(read_field(body, "cachedContent"))
        """Whether turns that bench cannot see may come before `contents`."""
        self.contents = blocks(body.get("contents"))
        self.turns = read_turns(self.contents)
        self.calls = [len(inside(parts, "functionCall")) for _, parts in self.turns]
        self.responses = [len(inside(parts, "functionResponse")) for _, parts in self.turns]
        """How many of each are in each turn."""
        self.parameters = [
            (f"tools[{index}].function_declarations[{position}].parameters", declaration.get("parameters"))
            for index, tool in enumerate(objects(body.get("tools")))
            for position, declaration in enumerate(objects(read_field(tool, "functionDeclarations")))
        ]


def _response_follows_call(sent: GeminiRequest) -> Iterator[Breach]:
    for called, answered in zip([sent.has_cached_turns, *sent.calls], sent.responses, strict=False):
        if answered and not called:
            yield Breach("Please ensure that function response turn comes immediately after a function call turn.")


def _response_count(sent: GeminiRequest) -> Iterator[Breach]:
    for called, answered in itertools.zip_longest(sent.calls, sent.responses[1:], fillvalue=0):
        if called and answered != called:
            yield Breach(
                "Please ensure that the number of function response parts is equal to the number of function call "
                "parts of the function call turn."
            )


def _required_fields(sent: GeminiRequest) -> Iterator[Breach]:
    if not sent.contents:
        yield Breach("* GenerateContentRequest.contents: contents is not specified\n")


def _call_follows_user(sent: GeminiRequest) -> Iterator[Breach]:
    # Neighbouring model contents are one turn, so only the first turn can lack a user's turn before it.
    if sent.calls and sent.calls[0] and not sent.has_cached_turns:
        yield Breach(
            "Please ensure that function call turn comes immediately after a user turn or after a function response "
            "turn."
        )


def _parts_not_empty(sent: GeminiRequest) -> Iterator[Breach]:
    for index, content in enumerate(sent.contents):
        if content.keys() <= {"role", "parts"} and not content.get("parts"):
            yield Breach(f"* GenerateContentRequest.contents[{index}].parts: contents.parts must not be empty.\n")


def _response_has_name(sent: GeminiRequest) -> Iterator[Breach]:
    for index, content in enumerate(sent.contents):
        for position, part in enumerate(objects(content.get("parts"))):
            if any(not response.get("name") for response in inside([part], "functionResponse")):
                place = f"contents[{index}].parts[{position}].function_response.name"
                yield Breach(f"* GenerateContentRequest.{place}: Name cannot be empty.\n")


def _call_keeps_signature(sent: GeminiRequest) -> Iterator[Breach]:
    required = needs_signatures(sent.request.model)
    # The current turn begins where the user last sent anything other than results.
    spoke = [n for n, (role, parts) in enumerate(sent.turns) if role != "model" and len(parts) > sent.responses[n]]
    steps = [index for index, count in enumerate(sent.calls) if count]
    # The parsed messages have the ids that bench issued, even if the client dropped them.
    first_calls = [message.calls[0] for message in sent.request.messages if message.calls]
    for index, call in zip(steps, first_calls, strict=False):
        if spoke and index < spoke[-1]:
            continue
        part = next(part for part in sent.turns[index][1] if inside([part], "functionCall"))
        signature, signed = string(read_field(part, "thoughtSignature")), call.id in sent.signed_calls
        if signature and (required or signed) and not _is_valid(signature):
            yield Breach("Corrupted thought signature.")
        if not signature and (signed if required is None else required):
            yield Breach(
                "Function call is missing a thought_signature in functionCall parts. This is required for tools to "
                "work correctly, and missing thought_signature may lead to degraded model performance. Additional "
                f"data, function call `default_api:{call.name}` , position {index + 1}. Please refer to "
                "https://ai.google.dev/gemini-api/docs/thought-signatures for more details."
            )


def _is_valid(signature: str) -> bool:
    token = decode_base64(signature)
    return is_signed(token) or signature in _PLACEHOLDERS or token.decode(errors="replace") in _PLACEHOLDERS


def _schema_known_keywords(sent: GeminiRequest) -> Iterator[Breach]:
    on_vertex = "/publishers/" in sent.request.traffic.url
    refused = _REFUSED_KEYWORDS if on_vertex else _REFUSED_KEYWORDS + _VERTEX_ONLY_KEYWORDS
    for place, parameters in sent.parameters:
        for inner in subschemas(parameters):
            for keyword in filter(inner.schema.__contains__, refused):
                where = place + _path(inner)
                yield Breach(
                    f"Invalid JSON payload received. Unknown name \"{keyword}\" at '{where}': Cannot find field."
                )


def _array_has_items(sent: GeminiRequest) -> Iterator[Breach]:
    for place, parameters in sent.parameters:
        for inner in subschemas(parameters):
            if inner.schema.get("type") in ("array", "ARRAY") and inner.schema.get("items") is None:
                yield Breach(f"* GenerateContentRequest.{place}{_path(inner)}.items: missing field.\n")


def _path(place: Subschema) -> str:
    steps = (f".{keyword}[{key[0]}]" if key else f".{keyword}" for keyword, *key in place.steps())
    return "".join(step.replace(".anyOf[", ".any_of[") for step in steps)


RULES: tuple[Rule[GeminiRequest], ...] = (
    Rule(
        id="gemini-response-follows-call",
        summary="A turn of `functionResponse` parts comes straight after a turn of calls.",
        source=github("GoogleCloudPlatform/generative-ai/pull/368"),
        check=_response_follows_call,
        pairing=True,
    ),
    Rule(
        id="gemini-response-count",
        summary="The turn after a turn of calls has as many responses as there were calls.",
        source=github("diegosouzapw/OmniRoute/issues/1412"),
        check=_response_count,
        pairing=True,
    ),
    Rule(
        id="gemini-required-fields",
        summary="`contents` is not missing or empty.",
        source=github("googleapis/js-genai/issues/912"),
        check=_required_fields,
    ),
    Rule(
        id="gemini-call-follows-user",
        summary="The history does not open with a turn of calls.",
        source=github("diegosouzapw/OmniRoute/pull/13573"),
        check=_call_follows_user,
    ),
    Rule(
        id="gemini-parts-not-empty",
        summary="Each entry of `contents` has a part.",
        source=github("vercel/ai/issues/3775"),
        check=_parts_not_empty,
        scripted_only=True,
    ),
    Rule(
        id="gemini-response-has-name",
        summary="A `functionResponse` has a name.",
        source=github("langflow-ai/langflow/issues/9437"),
        check=_response_has_name,
        scripted_only=True,
    ),
    Rule(
        id="gemini-call-keeps-signature",
        summary="Since the user last spoke, the first call of each reply goes back with its `thoughtSignature`, or "
        "with one of Google's placeholders. Gemini 1 and 2 let it be dropped.",
        source=github("octos-org/octos/pull/1897"),
        check=_call_keeps_signature,
        scripted_only=True,
    ),
    Rule(
        id="gemini-schema-known-keywords",
        summary="`parameters` has no `$schema`, `propertyNames`, `const`, `exclusiveMinimum` or `multipleOf`, and "
        "outside Vertex no `additionalProperties` or `$ref`. `parametersJsonSchema` may.",
        source=github("openswarm-ai/openswarm/issues/24"),
        check=_schema_known_keywords,
    ),
    Rule(
        id="gemini-array-has-items",
        summary="Each array in `parameters` has `items`.",
        source=github("cline/cline/issues/7339"),
        check=_array_has_items,
    ),
)
