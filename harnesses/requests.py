"""Reads a request by a profile's rules: which kind it is, what the user asked, and how a side request is answered."""

import json

from ..common.data import Data
from ..records.conversation import Reply, Request
from .patterns import search
from .profile import Profile, Table, present

_MAX_SCHEMA_DEPTH = 8


def kind_of(profile: Profile, request: Request) -> str:
    if request.compacts:
        return "compaction"
    for kind, side in present(profile.data.get("side_requests")).items():
        if any(_matches(matcher, request) for matcher in side["when"]):
            return kind
    return "main"


def side_reply(profile: Profile, kind: str, request: Request) -> Reply:
    text = present(profile.data.get("side_requests")).get(kind, {}).get("reply")
    if text is None:
        # If the request asks for JSON, answer with JSON. Plain text would make some harnesses wait and retry.
        text = json.dumps(example_of(request.reply_schema, _MAX_SCHEMA_DEPTH)) if request.reply_schema else "Done."
    return Reply(say=text)


def prompt_of(profile: Profile, request: Request) -> str | None:
    notes: list[str] = profile.data.get("notes") or []
    for message in reversed(request.messages):
        if message.role == "user":
            own = [part for part in message.parts if part and not any(search(note, part) for note in notes)]
            if own:
                return "\n".join(own)
    return None


def _matches(matcher: Table, request: Request) -> bool:
    properties = (request.reply_schema or {}).get("properties")
    last = next((message for message in reversed(request.messages) if message.role != "system"), None)
    texts = {"url": request.traffic.url, "system": request.system}
    if last and last.role == "user":
        texts["last"] = last.text
    headers, wanted_headers = request.traffic.headers, present(matcher.get("headers"))
    return (
        matcher.get("tools") in (None, bool(request.tools))
        and matcher.get("stream") in (None, request.stream)
        and ("schema" not in matcher or (isinstance(properties, dict) and matcher["schema"] in properties))
        and all(
            name.lower() in headers and search(want, headers[name.lower()]) for name, want in wanted_headers.items()
        )
        and all(
            key in texts and search(matcher[key], texts[key]) for key in ("url", "system", "last") if key in matcher
        )
    )


def example_of(schema: Data, depth: int) -> Data:
    """The simplest value that fits a JSON Schema.

    Numbers are the minimum, because a high score often raises an alarm.
    """
    if not isinstance(schema, dict) or not depth:
        return None
    if "const" in schema:
        return schema["const"]
    for key in ("enum", "anyOf", "oneOf"):
        if isinstance(options := schema.get(key), list) and options:
            return options[0] if key == "enum" else example_of(options[0], depth - 1)
    kind, properties = schema.get("type", "object"), schema.get("properties")
    kind = str(kind[0] if isinstance(kind, list) and kind else kind).lower()
    if kind == "object":
        fields = properties if isinstance(properties, dict) else {}
        return {name: example_of(inner, depth - 1) for name, inner in fields.items()}
    if kind == "array":
        return [example_of(schema.get("items"), depth - 1)] if schema.get("minItems") else []
    least = schema.get("minimum", 0)
    plainest: dict[str, Data] = {"string": "Done", "boolean": False, "integer": least, "number": least}
    return plainest.get(kind)
