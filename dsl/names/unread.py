"""Finds vars that are set to change a scenario but that nothing reads, so that they change nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...common.text import closest, quoted
from ..diagnostics import Diagnostic, Span
from ..model import Pending, Scenario, Use, Vars

_LIKENESS = 0.8


@dataclass
class Reads:
    """The vars that the steps read, directly or through other vars and functions."""

    anywhere: set[str] = field(default_factory=set[str])
    in_twin: set[str] = field(default_factory=set[str])
    at_use: set[tuple[Span, str]] = field(default_factory=set[tuple[Span, str]])
    """The place of a `use`, and the name of one of its own vars."""


def unread_vars(scenario: Scenario, reads: Reads) -> Iterator[Diagnostic]:
    for label, variant in scenario.each.items():
        for name in variant.keys() - reads.anywhere:
            yield _unread(name, variant[name], f"the variant {quoted(label)}", reads)
    twin_vars: Vars = scenario.twin.vars if scenario.twin else {}
    for name in twin_vars.keys() - reads.in_twin:
        yield _unread(name, twin_vars[name], "the twin", reads)
    uses: dict[Span, Use] = {use.span: use for step in scenario.steps for use in step.uses}
    for use in uses.values():
        for name in (name for name in use.vars if (use.span, name) not in reads.at_use):
            yield _unread(name, use.vars[name], "this `use`", reads)
    # An unread var of the scenario's own does no harm, unless it is a typo for one of the pack's.
    own = {name: var for name, var in scenario.vars.items() if var.span.path == scenario.span.path}
    inherited = (reads.anywhere & scenario.vars.keys()) - own.keys()
    for name in own.keys() - reads.anywhere if inherited else ():
        if closest(name, inherited, _LIKENESS):
            yield _unread(name, own[name], "this scenario", reads)


def _unread(name: str, var: Pending[object], setter: str, reads: Reads) -> Diagnostic:
    known = reads.anywhere | {other for _, other in reads.at_use}
    mend = f"read it in a step, as `${{{{ {name} }}}}`, or remove it"
    if name in known:
        mend = (
            "a step reads another var of that name, which a `use` or the scenario gives; set that one, or remove this"
        )
    elif meant := closest(name, sorted(known)):
        mend = f"did you mean {quoted(meant)}?"
    return Diagnostic(var.span, "unread-var", f"{setter} sets {quoted(name)}, but nothing reads it", mend)
