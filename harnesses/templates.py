"""Renders a profile's templates.

Only a profile's own text is a template: a value is never rendered again. A template that is one `{{ }}` keeps the
value's type. Text with a null in it is null, and a null is left out of the map or list that holds it.

Most templates only name variables. Those are filled in here, since importing Jinja2 costs more than a short scenario.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, reduce
from operator import getitem
from typing import Any

from ..common.data import Data
from ..common.text import quoted
from ..dsl.nodes import as_text
from .errors import HarnessError, Unsupported

_VARIABLE = re.compile(r"(?<!\{)\{\{ ((?!(?:true|false|none|not|self)\b)[a-z]+(?:\.[a-z]+)?) \}\}")


def is_template(text: str) -> bool:
    return "{{" in text or "{%" in text


@cache
def _pieces(source: str) -> list[str] | None:
    """Text and variables by turns, or None if Jinja2 would see more than that in the template."""
    pieces = _VARIABLE.split(source)
    return None if any(is_template(text) or "\r" in text or "\0" in text for text in pieces[::2]) else pieces


@cache
def _names(source: str) -> frozenset[str]:
    if pieces := _pieces(source):
        return frozenset(variable.partition(".")[0] for variable in pieces[1::2])
    from .jinja import compiled

    return compiled(source).names


def names_in(data: Data) -> set[str]:
    """The variables that any template in this data reads."""
    if isinstance(data, str):
        return set(_names(data)) if is_template(data) else set()
    parts = [*data, *data.values()] if isinstance(data, dict) else data if isinstance(data, list) else []
    return {name for part in parts for name in names_in(part)}


@dataclass(frozen=True)
class Scope:
    variables: Mapping[str, Any]
    read: set[str] = field(default_factory=set[str])
    """The variable names that templates have read, in this scope or in one derived from it."""

    def having(self, variables: Mapping[str, Any]) -> "Scope":
        return Scope({**self.variables, **variables}, self.read)

    def render(self, data: Data) -> Data:
        """Renders each template in the data.

        Raises Unsupported if one calls `unsupported`, and HarnessError if one is faulty.
        """
        if isinstance(data, dict):
            pairs = ((self.text(key), self.render(value)) for key, value in data.items())
            return {key: value for key, value in pairs if key is not None and value is not None}
        if isinstance(data, list):
            return [item for item in map(self.render, data) if item is not None]
        return self._evaluate(data) if isinstance(data, str) and is_template(data) else data

    def text(self, source: str | None) -> str | None:
        value = self.render(source)
        return None if value is None else as_text(value)

    def words(self, sources: list[Data] | None) -> list[str]:
        """Renders a command's arguments, and flattens lists. A list in the profile is dropped if any item is null."""
        words: list[str] = []
        for source in sources or ():
            group = [self.render(item) for item in (source if isinstance(source, list) else [source])]
            if None not in group:
                words += [as_text(word) for item in group for word in (item if isinstance(item, list) else [item])]
        return words

    def _evaluate(self, source: str) -> Data:
        try:
            self.read.update(_names(source))
            if pieces := _pieces(source):
                with suppress(KeyError, TypeError):  # Jinja2 says what is missing
                    return self._fill(pieces)
            from .jinja import compiled

            return compiled(source).evaluate(self.variables)
        except Unsupported:
            raise
        except Exception as error:  # a template can call any method of text, and so raise anything
            raise HarnessError(f"the profile's template {quoted(source)} cannot be rendered: {error}") from None

    def _fill(self, pieces: list[str]) -> Data:
        values: list[Any] = [*pieces]
        values[1::2] = [reduce(getitem, variable.split("."), self.variables) for variable in pieces[1::2]]
        if pieces[::2] == ["", ""]:
            return values[1]
        return None if None in values else "".join(map(as_text, values))
