"""What a provider's rule is, and helpers that the four tables of rules share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple

from ...common.data import Data
from ...common.generic import T
from .data import Object, mapping, objects


class Breach(NamedTuple):
    """How one request breaks a rule, in the provider's words."""

    message: str
    fields: Object | None = None
    """More fields for the error's body, such as OpenAI's `param` and `code`."""


@dataclass(frozen=True, kw_only=True)
class Rule(Generic[T]):
    id: str
    summary: str
    source: str
    """A public report of the provider's answer."""
    check: Callable[[T], Iterator[Breach]]
    """Takes what the protocol's `rule_input` gives. Only the first breach is read. It must take linear time."""
    status: int = 400
    pairing: bool = False
    """Whether it pairs calls with results. Breaking such a rule fails a scripted scenario at once."""
    scripted_only: bool = False
    """Whether a live endpoint judges this itself, because it depends on the model or on what the endpoint issued."""


class Subschema(NamedTuple):
    """A schema within a tool's parameters. It links to its parent, so that no path is built until one is needed."""

    schema: Object
    keys: tuple[str, ...] = ()
    parent: "Subschema | None" = None

    def steps(self) -> list[tuple[str, ...]]:
        """The way from the top, such as `[("properties", "paths"), ("items",)]`."""
        steps: list[tuple[str, ...]] = []
        place = self
        while place.parent:
            steps.append(place.keys)
            place = place.parent
        return steps[::-1]


def subschemas(parameters: Data) -> Iterator[Subschema]:
    """Walks only keywords that hold schemas, so a property that is named `type` or `const` is not misread."""
    waiting = [Subschema(mapping(parameters))]
    while waiting:
        yield (place := waiting.pop())
        schema = place.schema
        inner = [(("properties", name), each) for name, each in mapping(schema.get("properties")).items()]
        inner += [(("anyOf", str(index)), each) for index, each in enumerate(objects(schema.get("anyOf")))]
        for keys, each in reversed([*inner, (("items",), schema.get("items"))]):
            if isinstance(each, dict):
                waiting.append(Subschema(each, keys, place))


def github(place: str) -> str:
    return f"https://github.com/{place}"
