"""Reads the fields, parts and turns of a Gemini request."""

import re

from ....common.data import Data
from ..data import Object, blocks, string

# The API takes each field under either spelling.
SNAKE_CASE = {
    name: re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)
    for name in (
        *("systemInstruction", "generationConfig", "responseJsonSchema", "responseSchema", "generateContentRequest"),
        *("functionDeclarations", "parametersJsonSchema", "functionCall", "functionResponse"),
        *("inlineData", "mimeType", "fileData", "fileUri", "thoughtSignature", "cachedContent"),
    )
}


def read_field(value: Object, name: str) -> Data:
    return value.get(name, value.get(SNAKE_CASE[name]))


def inside(parts: list[Object], name: str) -> list[Object]:
    return [found for part in parts if isinstance(found := read_field(part, name), dict)]


def read_parts(content: Object) -> list[Object]:
    return blocks(content["parts"]) if "parts" in content else [content]


def read_turns(contents: list[Object]) -> list[tuple[str, list[Object]]]:
    """Neighbouring model contents are one turn: Google's own SDK keeps each streamed event as one."""
    turns: list[tuple[str, list[Object]]] = []
    for content in contents:
        role = string(content.get("role"))
        if turns and turns[-1][0] == role == "model":
            turns[-1][1].extend(read_parts(content))
        else:
            turns.append((role, read_parts(content)))
    return turns
