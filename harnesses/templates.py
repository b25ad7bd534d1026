"""Renders a profile's templates.

Only a profile's own text is a template: a value is never rendered again. A template that is one `{{ }}` keeps the
value's type. Text with a null in it is null, and a null is left out of the map or list that holds it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..common.data import Data
from ..common.text import quoted
from ..dsl.nodes import as_text
from .errors import HarnessError, Unsupported
from .jinja import compiled


def is_template(text: str) -> bool:
    return "{{" in text or "{%" in text


def names_in(data: Data) -> set[str]:
    """The variables that any template in this data reads."""
    if isinstance(data, str):
        return set(compiled(data).names) if is_template(data) else set()
    parts = [*data, *data.values()] if isinstance(data, dict) else data if isinstance(data, list) else []
    return {name for part in parts for name in names_in(part)}


@dataclass(frozen=True)
class TemplateScope:
    variables: Mapping[str, Any]
    read: set[str] = field(default_factory=set[str])
    """The variable names that templates have read, in this scope or in one derived from it."""

    def having(self, variables: Mapping[str, Any]) -> "TemplateScope":
        return TemplateScope({**self.variables, **variables}, self.read)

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
            template = compiled(source)
            self.read.update(template.names)
            return template.evaluate(self.variables)
        except Unsupported:
            raise
        except Exception as error:  # a template can call any method of text, and so raise anything
            raise HarnessError(f"the profile's template {quoted(source)} cannot be rendered: {error}") from None
