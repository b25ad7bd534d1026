"""The JSON Schemas of the files that bench reads and writes."""

import json
from functools import cache
from pathlib import Path
from typing import Any


@cache
def load_schema(name: str) -> dict[str, Any]:
    """The schema in `NAME.json`, complete in itself. Callers share it, so none may change it."""
    schema = json.loads(Path(__file__).with_name(f"{name}.json").read_bytes())
    for definition in list(schema.get("definitions", {}).values()):
        other, found, _ = definition.get("$ref", "").partition(".json#")
        if found:  # borrowed from a neighbour, so it brings along the definitions that it refers to
            schema["definitions"].update(load_schema(other)["definitions"])
    return schema
