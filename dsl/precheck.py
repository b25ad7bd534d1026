"""A quick check that a value fits a schema, so that a valid file needs no import or run of jsonschema.

True means that it fits. False only means that jsonschema must decide, as it must for any keyword not known here.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from .nodes import Node

Schema: TypeAlias = Mapping[str, Any]

TYPE_NAMES: dict[type, tuple[str, ...]] = {
    str: ("string",),
    bool: ("boolean",),
    int: ("integer", "number"),
    float: ("number",),
    list: ("array",),
    dict: ("object",),
    type(None): ("null",),
}
_NOTES = {"$schema", "$id", "$comment", "title", "description", "default", "examples", "definitions"}
_KNOWN = _NOTES | {
    *("type", "enum", "anyOf", "pattern", "patternErrorMessage", "minLength", "minimum", "maximum", "exclusiveMinimum"),
    *("items", "minItems", "maxItems", "required", "minProperties", "maxProperties", "propertyNames"),
    *("properties", "patternProperties", "additionalProperties"),
}


def resolve(schema: Schema | bool, root: Schema) -> Schema:
    """Follows `$ref`s within `root`."""
    while not isinstance(schema, bool) and "$ref" in schema:
        target: Any = root
        for part in schema["$ref"].split("/")[1:]:
            target = target[part]
        schema = target
    if isinstance(schema, bool):
        return {} if schema else {"not": {}}
    return schema


def schemas_for_key(schema: Schema, key: str) -> list[Schema | bool]:
    found = [schema["properties"][key]] if key in schema.get("properties", ()) else []
    if "patternProperties" in schema:
        found += [inner for pattern, inner in schema["patternProperties"].items() if re.search(pattern, key)]
    return found or [schema.get("additionalProperties", True)]


def has_type(node: Node, wanted: str | Sequence[str]) -> bool:
    names = TYPE_NAMES[type(node.value)]
    return wanted in names if isinstance(wanted, str) else names[0] in wanted or names[-1] in wanted


def fits(node: Node, schema: Schema | bool, root: Schema) -> bool:
    if isinstance(schema, bool) or "$ref" in schema:
        schema = resolve(schema, root)
    if not schema:
        return True
    if not _KNOWN.issuperset(schema):
        return False
    value = node.value
    if "type" in schema and not has_type(node, schema["type"]):
        return False
    if "enum" in schema and not any(type(option) is type(value) and option == value for option in schema["enum"]):
        return False
    if "anyOf" in schema and not any(fits(node, option, root) for option in schema["anyOf"]):
        return False
    if isinstance(value, str):
        return len(value) >= schema.get("minLength", 0) and (
            "pattern" not in schema or re.search(schema["pattern"], value) is not None
        )
    if isinstance(value, dict):
        return _map_fits(node, value, schema, root)
    if isinstance(value, list):
        return (
            schema.get("minItems", 0) <= len(value) <= schema.get("maxItems", len(value))
            and not isinstance(schema.get("items"), list)
            and ("items" not in schema or all(fits(item, schema["items"], root) for item in value))
        )
    return value is None or (
        schema.get("minimum", value) <= value <= schema.get("maximum", value)
        and ("exclusiveMinimum" not in schema or value > schema["exclusiveMinimum"])
    )


def _map_fits(node: Node, entries: dict[str, Node], schema: Schema, root: Schema) -> bool:
    if not schema.get("minProperties", 0) <= len(entries) <= schema.get("maxProperties", len(entries)):
        return False
    if "required" in schema and not all(key in entries for key in schema["required"]):
        return False
    if "propertyNames" in schema and not all(fits(node.holding(key), schema["propertyNames"], root) for key in entries):
        return False
    for key, child in entries.items():
        for inner in schemas_for_key(schema, key):
            if not fits(child, inner, root):
                return False
    return True
