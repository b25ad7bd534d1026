"""Renders a profile's templates, in Jinja2's sandbox.

Only a profile's own text is a template: a value is never rendered again. A template that is one `{{ }}` keeps the
value's type. Text with a null in it is null, and a null is left out of the map or list that holds it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, cast

from jinja2 import StrictUndefined, Template, Undefined, meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ..dsl.actions import Data
from ..dsl.nodes import as_text
from ..dsl.text import quoted
from .errors import HarnessError, Unsupported
from .filters import FILTERS, FUNCTIONS, TESTS


class _Null(Exception):
    """A null was about to become part of some text."""


def _plain(value: Any) -> Data:
    if isinstance(value, Undefined):
        return str(value)  # raises, naming what is missing; the absent `else` of an inline `if` is empty text
    if value is None or isinstance(value, str | bool | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in cast("Mapping[Any, Any]", value).items()}
    return [_plain(item) for item in value]


def _as_part_of_text(value: Any) -> str:
    if value is None:
        raise _Null
    return as_text(_plain(value))


def _make_environment() -> ImmutableSandboxedEnvironment:
    environment = ImmutableSandboxedEnvironment(
        undefined=StrictUndefined,
        finalize=_as_part_of_text,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
        # YAML has comments of its own, and `${#name}` is common in shell commands.
        comment_start_string="\0#",
        comment_end_string="#\0",
    )
    tables: Any = environment
    tables.filters.update(FILTERS)
    tables.globals.update(FUNCTIONS)
    tables.tests.update(TESTS)
    return environment


ENVIRONMENT = _make_environment()


def is_template(text: str) -> bool:
    return "{{" in text or "{%" in text


@dataclass(frozen=True)
class Compiled:
    template: Template
    names: frozenset[str]
    """The variables that it reads."""
    keeps_type: bool


@cache
def compiled(source: str) -> Compiled:
    """Raises jinja2's TemplateSyntaxError."""
    tree = ENVIRONMENT.parse(source)
    names = frozenset(meta.find_undeclared_variables(tree))
    parts = tree.body[0].nodes if len(tree.body) == 1 and isinstance(tree.body[0], nodes.Output) else []
    keeps_type = len(parts) == 1 and not isinstance(parts[0], nodes.TemplateData)
    if keeps_type:
        tree = nodes.Template([nodes.Assign(nodes.Name("result", "store"), parts[0], lineno=1)], lineno=1)
    return Compiled(ENVIRONMENT.from_string(tree), names, keeps_type)


def names_in(data: Data) -> set[str]:
    """The variables that any template in this data reads."""
    if isinstance(data, str):
        return set(compiled(data).names) if is_template(data) else set()
    parts = [*data, *data.values()] if isinstance(data, dict) else data if isinstance(data, list) else []
    return {name for part in parts for name in names_in(part)}


@dataclass(frozen=True)
class Scope:
    variables: Mapping[str, Any]
    read: set[str] = field(default_factory=set[str])
    """The names that templates rendered here, or in a scope made from here, have mentioned."""

    def having(self, variables: Mapping[str, Any]) -> "Scope":
        return Scope({**self.variables, **variables}, self.read)

    def render(self, data: Data) -> Data:
        """Raises Unsupported if a template says so, and HarnessError if one is faulty."""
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
        """Arguments. A list is spliced in; one written in the profile goes only if none of its items is null."""
        words: list[str] = []
        for source in sources or ():
            group = [self.render(item) for item in (source if isinstance(source, list) else [source])]
            if None not in group:
                words += [as_text(word) for item in group for word in (item if isinstance(item, list) else [item])]
        return words

    def _evaluate(self, source: str) -> Data:
        try:
            found = compiled(source)
            self.read.update(found.names)
            if found.keeps_type:
                return _plain(vars(found.template.make_module(dict(self.variables)))["result"])
            return found.template.render(self.variables)
        except _Null:
            return None
        except Unsupported:
            raise
        except Exception as error:  # a template can call any method of text, and so raise anything
            raise HarnessError(f"the profile's template {quoted(source)} cannot be rendered: {error}") from None
