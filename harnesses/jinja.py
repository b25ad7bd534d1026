"""Compiles and evaluates a template in Jinja2's sandbox. The rules for templates are in `templates.py`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

from jinja2 import StrictUndefined, Template, Undefined, meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ..common.data import Data
from ..dsl.nodes import as_text
from .filters import FILTERS, FUNCTIONS, TESTS


class _Null(Exception):
    """A null was about to become part of some text."""


def _plain(value: Any) -> Data:
    if isinstance(value, Undefined):
        # Raises an error that names what is missing. For an inline `if` without `else`, it gives empty text.
        return str(value)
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
        # Turn off Jinja2's `{# #}` comments: YAML has its own, and `${#name}` is common in shell commands.
        comment_start_string="\0#",
        comment_end_string="#\0",
    )
    tables: Any = environment
    tables.filters.update(FILTERS)
    tables.globals.update(FUNCTIONS)
    tables.tests.update(TESTS)
    return environment


ENVIRONMENT = _make_environment()


@dataclass(frozen=True)
class Compiled:
    template: Template
    names: frozenset[str]
    """The variables that it reads."""
    keeps_type: bool

    def evaluate(self, variables: Mapping[str, Any]) -> Data:
        try:
            if self.keeps_type:
                return _plain(vars(self.template.make_module(dict(variables)))["result"])
            return self.template.render(variables)
        except _Null:
            return None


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
