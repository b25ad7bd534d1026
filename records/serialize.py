"""Turns dataclasses into JSON and back, led by their annotations."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")


def dumps(record: object, indent: int | None = None) -> str:
    """In ASCII, so that a lone surrogate in a harness's text survives."""
    return json.dumps(record, default=_members, indent=indent)


def _members(value: Any) -> dict[str, Any]:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return dict(value)


def restore(kind: type[T], data: object) -> T:
    """Raises ValueError if `data` has not the shape of `kind`. Fields that `kind` does not know are passed over."""
    try:
        return _restore(kind, data)
    except TypeError as error:
        raise ValueError(str(error)) from None


@cache
def annotations(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def is_json_data(kind: Any) -> bool:
    return get_origin(kind) in (Union, UnionType) and {bool, str, float} <= set(get_args(kind))


def _restore(kind: Any, data: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if is_json_data(kind):
        return data
    if origin in (Union, UnionType):
        for option in arguments:
            if _fits(option, data):
                return _restore(option, data)
    if not _fits(kind, data):
        raise ValueError(f"expected {getattr(kind, '__name__', kind)}, found {json.dumps(data)[:60]}")
    if isinstance(kind, type) and is_dataclass(kind):
        known = annotations(kind)
        return kind(**{name: _restore(known[name], value) for name, value in data.items() if name in known})
    if origin in (list, tuple):
        items = [_restore(arguments[0], item) for item in data]
        return items if origin is list else tuple(items)
    if origin in (dict, Mapping):
        return {key: _restore(arguments[1], value) for key, value in data.items()}
    return data


def _fits(kind: Any, data: object) -> bool:
    origin = get_origin(kind)
    if origin is Literal:
        return data in get_args(kind)
    if origin in (list, tuple):
        return isinstance(data, list)
    if origin in (dict, Mapping) or is_dataclass(kind):
        return isinstance(data, dict)
    if kind is float:
        return isinstance(data, int | float)
    return kind in (str, int, bool, NoneType) and isinstance(data, cast(type, kind))
