"""What a scenario's vars and variants have in common."""

from collections.abc import Iterable

from ...common.data import Data
from ..diagnostics import LoadError
from ..expressions.types import ANY, Type, common, type_of
from ..model import Pending, Scenario, Vars
from .places import loosened


def var_types(layers: Iterable[Vars]) -> dict[str, Type]:
    """A var has a type of its own only if it is a literal of that type wherever it is set."""
    seen: dict[str, list[Type]] = {}
    for layer in layers:
        for name, value in layer.items():
            seen.setdefault(name, []).append(_literal_type(value))
    return {name: common(types) for name, types in seen.items()}


def _literal_type(value: Pending[Data]) -> Type:
    try:
        return ANY if value.expressions else loosened(type_of(value.fill(lambda _: None)))
    except LoadError:
        return ANY


def gaps_of(scenario: Scenario) -> dict[str, str]:
    """For each var that only some variants set, the first variant that does not."""
    names = {name for variant in scenario.each.values() for name in variant} - scenario.vars.keys()
    lacking = {name: next((label for label, own in scenario.each.items() if name not in own), None) for name in names}
    return {name: label for name, label in lacking.items() if label is not None}


def distinct(variants: Iterable[Vars]) -> list[Vars]:
    """One of each group of variants that differ only in their literals."""
    groups: dict[object, Vars] = {}
    for variant in variants:
        shape = frozenset((name, tuple(each.span for each in value.expressions)) for name, value in variant.items())
        groups.setdefault(shape, variant)
    return list(groups.values()) or [{}]
