"""What a name means, and whether it may be read, at one place in a scenario's steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from ...common.text import likeliest, quoted
from .. import model
from ..diagnostics import Diagnostic, Span
from ..expressions import Expression, limits, tree
from ..expressions.builtins import CALL, CHANNELS, FUNCTIONS, RECORDS, RUN, RUN_FIELDS, SANDBOX_READERS, Function
from ..expressions.checker import Checker, Site
from ..expressions.operators import conversion
from ..expressions.types import ANY, BOOLEAN, NULL, Type, spoken
from ..model import Pending, Use


class Findings(dict[tuple[Span, str], Diagnostic]):
    """The diagnostics so far: one for each place and rule, however many variants and `use` steps lead there."""

    def add(self, diagnostic: Diagnostic, uses: tuple[Use, ...]) -> None:
        via = tuple(use.span for use in reversed(uses))
        self.setdefault((diagnostic.span, diagnostic.rule), replace(diagnostic, via=via))


@dataclass(eq=False)
class Lazy:
    """A var or a `let` function. Both are evaluated only when they are read."""

    expressions: tuple[Expression, ...]
    uses: tuple[Use, ...]
    type: Type = ANY
    parameters: tuple[str, ...] | None = None
    checked: bool = False


Meaning: TypeAlias = Type | Lazy


@dataclass
class Known:
    """What is named so far in one variant."""

    gaps: Mapping[str, str]
    findings: Findings
    started: bool = False
    kept: dict[str, Meaning] = field(default_factory=dict[str, Meaning])
    declared: dict[str, Meaning] = field(default_factory=dict[str, Meaning])
    fragments: dict[int, dict[str, Meaning]] = field(default_factory=dict[int, dict[str, Meaning]])
    """The id of a Use -> its vars."""
    ahead: dict[str, Span] = field(default_factory=dict[str, Span])
    """Where each `let` and `as` name is first given."""
    results: dict[tuple[Lazy, bool, bool, bool], Type] = field(default_factory=dict[Any, Type])
    """The type of each Lazy that has been checked. Cleared whenever a name changes."""


@dataclass(frozen=True, slots=True)
class Place:
    """What an expression can see from where it stands."""

    known: Known
    uses: tuple[Use, ...] = ()
    in_turn: bool = False
    choosing: bool = False
    """Whether this is in a turn's `when`."""
    live: bool = False
    """Whether this step is also played with a live model, when there are no scripted turns to read."""
    reading: tuple[Lazy, ...] = ()
    """The vars and functions through which this place was reached."""

    def report(self, diagnostic: Diagnostic) -> None:
        self.known.findings.add(diagnostic, self.uses)

    def infer(self, expression: Expression) -> Type:
        return Checker(expression, self).infer(expression.tree, {})

    def condition(self, expression: Expression, subject: str) -> None:
        Checker(expression, self).expect(expression.tree, BOOLEAN, subject, {})

    def checks(self, checks: tuple[model.Check, ...]) -> None:
        for check in checks:
            self.condition(check.that, "a check")
            if check.message:
                self.fills(check.message)

    def fills(self, pending: Pending[object]) -> None:
        for expression in pending.expressions:
            self._require_data(expression, self.infer(expression))

    def fragment_vars(self) -> list[dict[str, Meaning]]:
        return [self.known.fragments[id(use)] for use in reversed(self.uses)]

    def resolve(self, site: Site) -> Type | Function | None:
        name, known = site.node.name, self.known
        owner = next((names for names in self._tables() if name in names), None)
        meaning = None if owner is None else owner[name]
        if self.choosing and self._out_of_reach(name, meaning):
            mend = "a turn is chosen from `request` and vars alone"
            return self._refuse(site, "unknown-name", f"`when` cannot read {quoted(name)}", mend)
        if self.live and (scripted := _scripted(site, meaning)):
            message = f"`{scripted}` comes from a scripted turn, and a live model plays none"
            return self._refuse(site, "task-reads-script", message, "check what the run left, such as a file")
        if isinstance(meaning, Lazy):
            return self._read(meaning, site)
        if meaning:
            return meaning
        if name in known.gaps:
            message = f"the var {quoted(name)} is missing from the variant {quoted(known.gaps[name])}"
            return self._refuse(site, "unknown-name", message, "set it in every variant, or give a default in `vars`")
        if name in RUN_FIELDS and not known.started:
            message = f"`{name}` is read before any `stimulus`"
            return self._refuse(site, "name-before-step", message, "move this below the `stimulus`")
        if name == "request" and not self.in_turn:
            mend = "write `requests[-1]` for the latest one"
            return self._refuse(site, "unknown-name", "`request` can only be read in a turn", mend)
        if name in CHANNELS:
            return CHANNELS[name].type
        return FUNCTIONS.get(name) or self._unknown(site)

    def look_into(self, lazy: Lazy, depth: int) -> Type:
        key = (lazy, self.in_turn, self.choosing, self.live)
        if key not in self.known.results:
            lazy.checked = True
            inside, result = replace(self, uses=lazy.uses, reading=(*self.reading, lazy)), lazy.type
            for expression in lazy.expressions:
                parameters = dict.fromkeys(lazy.parameters or (), ANY)
                found = Checker(expression, inside, depth).infer(expression.tree, parameters)
                if lazy.parameters is None:
                    inside._require_data(expression, found)
                else:
                    result = loosened(found)
            self.known.results[key] = result
        return self.known.results[key]

    def _tables(self) -> list[dict[str, Meaning]]:
        return [*self.fragment_vars(), self.known.kept, self.known.declared]

    def _out_of_reach(self, name: str, meaning: Meaning | None) -> bool:
        """Whether `when` may not read this name. A var that it reads may read more, but not the sandbox.

        Choosing a turn does no I/O.
        """
        if meaning is None:
            return name in SANDBOX_READERS or (not self.reading and name in CHANNELS and name != "request")
        return not self.reading and not (isinstance(meaning, Lazy) and meaning.parameters is None)

    def _read(self, lazy: Lazy, site: Site) -> Type | Function | None:
        name = quoted(site.node.name)
        if lazy in self.reading:
            mend = "a var cannot read itself, nor a function call itself, even through others"
            return self._refuse(site, "name-before-step", f"{name} is defined in terms of itself", mend)
        if self.reading and site.depth > limits.NESTING:
            message = f"{name} lies more than {limits.NESTING} deep in other vars and functions"
            return self._refuse(site, "limit", message, "keep a value on the way with `let`")
        result = self.look_into(lazy, site.depth)
        return result if lazy.parameters is None else Function(dict.fromkeys(lazy.parameters, (ANY,)), result, "")

    def _unknown(self, site: Site) -> None:
        name = site.node.name
        if name in self.known.ahead:
            message = f"{quoted(name)} is read before it is given, at {self.known.ahead[name]}"
            return self._refuse(site, "name-before-step", message, "move this below that place")
        own = [*site.locals, *(each for names in self._tables() for each in names)]
        guess = likeliest(name, [*own, *(FUNCTIONS if site.called else [*CHANNELS, "true", "false", "null"])])
        if site.called:
            mend = f"did you mean `{guess}`?" if guess else f"the functions are {', '.join(FUNCTIONS)}"
            if name in RECORDS["file"]:
                mend = f"write `file(path).{name}`"
            return self._refuse(site, "unknown-function", f"unknown function {quoted(name)}", mend)
        mend = f"did you mean {quoted(guess)}?" if guess else "put text in quotes, or give the name in `vars` or `let`"
        return self._refuse(site, "unknown-name", f"unknown name {quoted(name)}", mend)

    def _require_data(self, expression: Expression, found: Type) -> None:
        while found.inner:
            found = found.inner
        if found.kind in RECORDS:
            message = f"{spoken(found)} cannot be filled in as a whole"
            self.report(Diagnostic(expression.span, "type-mismatch", message, conversion(found, ANY)))

    def _refuse(self, site: Site, rule: str, message: str, mend: str) -> None:
        self.report(Diagnostic(site.expression.place(site.node.start, site.node.end), rule, message, mend))


def _scripted(site: Site, meaning: Meaning | None) -> str | None:
    """The name that is read here, if only a `model` step can give it a value."""
    name = site.node.name
    if meaning == CALL or (meaning is None and name == "results"):
        return name
    if meaning == RUN:
        for node in tree.walk(site.expression.tree):
            if isinstance(node, tree.Field) and node.subject is site.node and node.name == "results":
                return f"{name}.results"
    return None


def loosened(found: Type) -> Type:
    """Turns the type null into `any`. A name that holds null is optional, so it may be compared with anything."""
    return ANY if found == NULL else found
