"""The wording that OpenAI's two protocols share for a rejected request."""

import re
from collections.abc import Iterator

from ...common.data import Data
from .rules import Breach, Subschema

_NAME = re.compile("[a-zA-Z0-9_-]+")
_TYPE_NAMES: dict[type, str] = {
    str: "a string",
    dict: "an object",
    list: "an array",
    bool: "a boolean",
    int: "an integer",
    float: "a decimal",
}


def breach(message: str, param: str | None, code: str | None = None) -> Breach:
    return Breach(message, {"param": param, "code": code})


def missing(param: str) -> Breach:
    return breach(f"Missing required parameter: '{param}'.", param, "missing_required_parameter")


def wrong_type(value: Data, allowed: tuple[type, ...], param: str) -> Iterator[Breach]:
    """Null passes, since another rule says whether the field is required."""
    if value is not None and type(value) not in allowed:
        expected, found = " or ".join(_TYPE_NAMES[kind] for kind in allowed), _TYPE_NAMES[type(value)]
        yield breach(
            f"Invalid type for '{param}': expected {expected}, but got {found} instead.", param, "invalid_type"
        )


def wrong_items(value: Data, param: str) -> Iterator[Breach]:
    """If the value is a list, its items must be objects."""
    for index, item in enumerate(value if isinstance(value, list) else ()):
        if not isinstance(item, dict):
            yield from wrong_type(item, (dict,), f"{param}[{index}]")


def empty(kind: str, param: str) -> Breach:
    """`kind` is `array` or `string`."""
    expected = f"Expected {'an' if kind == 'array' else 'a'} {kind} with minimum length 1"
    message = f"Invalid '{param}': empty {kind}. {expected}, but got an empty {kind} instead."
    return breach(message, param, f"empty_{kind}")


def too_long(value: Data, limit: int, param: str) -> Iterator[Breach]:
    if isinstance(value, str | list) and len(value) > limit:
        kind, one = ("string", "a string") if isinstance(value, str) else ("array", "an array")
        sizes = f"Expected {one} with maximum length {limit}, but got {one} with length {len(value)} instead."
        yield breach(f"Invalid '{param}': {kind} too long. {sizes}", param, f"{kind}_above_max_length")


def bad_name(name: Data, param: str) -> Iterator[Breach]:
    if name == "":
        yield empty("string", param)
    elif isinstance(name, str) and not _NAME.fullmatch(name):
        expected = f"Expected a string that matches the pattern '^{_NAME.pattern}$'."
        yield breach(f"Invalid '{param}': string does not match pattern. {expected}", param, "invalid_value")


def bad_schema(name: Data, place: Subschema, problem: str, param: str) -> Breach:
    context = tuple(key for keys in place.steps() for key in keys)
    message = f"Invalid schema for function '{name}': In context={context}, {problem}"
    return breach(message, param, "invalid_function_parameters")
