"""The parts of the published schemas, in the form in which bench checks them.

For editors, the schemas offer `${{ }}` as an alternative to many values. bench takes that alternative out: it passes
over templates when a file is loaded, and checks the filled value against what is left.
"""

from functools import cache
from typing import Any, cast

from ...schemas import load_schema
from ..precheck import Schema

_TEMPLATE = {"$ref": "#/definitions/template"}
# These are checked one by one as they are read, and not as a part of what holds them.
_CHECKED_APART = {
    f"#/definitions/{name}" for name in ("step", "turn", "subagentTurns", "check", "checks", "let", "twin")
}


@cache
def shape(name: str) -> Schema:
    """The schema of a `scenario`, a `pack`, or one of their definitions."""
    definitions = _definitions()
    if name in ("scenario", "pack"):
        found = _strict({key: value for key, value in load_schema(name).items() if key != "definitions"})
    else:
        found = {"text": {"type": "string"}, "anything": {}}.get(name, definitions.get(name))
    assert found is not None, name
    return {**found, "definitions": definitions}


@cache
def _definitions() -> dict[str, Any]:
    return _strict(load_schema("scenario")["definitions"])


def _strict(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    parts = cast("dict[str, Any]", schema)
    if isinstance(parts.get("$ref"), str) and parts["$ref"] in _CHECKED_APART:
        return {"description": parts.get("description")}
    if parts.get("anyOf", [None])[0] == _TEMPLATE:
        parts = {**{key: value for key, value in parts.items() if key != "anyOf"}, **parts["anyOf"][1]}
    return {key: _strict(value) for key, value in parts.items()}
