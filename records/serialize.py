"""Turns dataclasses into JSON and back, using their type annotations."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache, partial
from types import NoneType, UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from ..common.generic import T

Store = Callable[[str, object], int]
"""Puts a value into the named table, and gives its number there."""
Fetch = Callable[[str, Any, object], object]
"""Given a table's name, a type and a number, gives the value."""

# For a field's `metadata`: a receipt keeps the value in this table, and the field holds its number.
IN_TEXTS = {"table": "texts"}
IN_CONVERSATIONS = {"table": "conversations"}


def dumps(record: object, indent: int | None = None, store: Store | None = None) -> str:
    """Serializes a record as ASCII JSON, so that a lone surrogate in a harness's text survives."""
    return json.dumps(record, default=partial(_members, store), indent=indent)


def _members(store: Store | None, value: Any) -> dict[str, Any]:
    if not is_dataclass(value):
        return dict(value)
    members = {field.name: getattr(value, field.name) for field in fields(value)}
    if store:
        members |= {name: store(table, members[name]) for name, table in tables_of(type(value)).items()}
    return members


def restore(kind: type[T], data: object, fetch: Fetch | None = None) -> T:
    """Builds a `kind` from JSON data, ignoring unknown fields. Raises ValueError if the data has the wrong shape."""
    try:
        return _restore(kind, data, fetch)
    except TypeError as error:
        raise ValueError(str(error)) from None


@cache
def tables_of(kind: Any) -> dict[str, str]:
    """The table of each field that has one."""
    return {field.name: field.metadata["table"] for field in fields(kind) if "table" in field.metadata}


@cache
def annotations(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def is_json_data(kind: Any) -> bool:
    return get_origin(kind) in (Union, UnionType) and {bool, str, float} <= set(get_args(kind))


def _restore(kind: Any, data: Any, fetch: Fetch | None) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if is_json_data(kind):
        return data
    if origin in (Union, UnionType):
        for option in arguments:
            if _fits(option, data):
                return _restore(option, data, fetch)
    if not _fits(kind, data):
        raise ValueError(f"expected {getattr(kind, '__name__', kind)}, found {json.dumps(data)[:60]}")
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _field(kind, name, data[name], fetch) for name in annotations(kind) if name in data})
    if origin in (list, tuple):
        items = [_restore(arguments[0], item, fetch) for item in data]
        return items if origin is list else tuple(items)
    if origin in (dict, Mapping):
        return {key: _restore(arguments[1], value, fetch) for key, value in data.items()}
    return data


def _field(owner: type, name: str, data: Any, fetch: Fetch | None) -> Any:
    kind, table = annotations(owner)[name], tables_of(owner).get(name)
    return fetch(table, kind, data) if fetch and table else _restore(kind, data, fetch)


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
