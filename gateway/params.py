"""Puts the user's model parameters into the body of a forwarded request."""

from collections.abc import Mapping

from ..common.data import Data
from .protocols.data import Object, mapping


def with_params(body: Object, params: Mapping[str, Data], places: Mapping[str, str]) -> Object:
    """A copy of the body. `places` has the dotted path of each key that this protocol keeps elsewhere."""
    for key, value in params.items():
        body = _with_field(body, places.get(key, key).split("."), value)
    return body


def _with_field(body: Object, path: list[str], value: Data) -> Object:
    name, *rest = path
    if value is None and (not rest or name not in body):
        return {key: each for key, each in body.items() if key != name}
    return {**body, name: _with_field(mapping(body.get(name)), rest, value) if rest else value}
