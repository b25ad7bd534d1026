"""Refuses checks that cannot be false, where the scenario alone shows it. The evaluator refuses the rest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ...common.data import Data
from ...common.text import quoted
from .. import model
from ..diagnostics import Diagnostic
from ..expressions import Expression, traps, tree
from ..expressions.builtins import FILE
from ..expressions.traps import Notation, Trap
from ..model import Scenario, Step
from ..reading.templates import Template
from ..reading.variants import parts_of, templates_of
from .outline import checks_of
from .readable import is_always_had, sure_type
from .written import Local, Term, Written

_WORTH_A_LOOK = re.compile(r"has|file|matches|lower|http|network|mcp|hooks|sorted|min|max|[<>]|hex|sha256|mode")
_SEARCHERS = {"count": "contains", "findall": "matches", "split": "matches", "replace": "matches"}
_Finding = tuple[str, tree.Node, Trap]


def certain_checks(scenario: Scenario) -> Iterator[Diagnostic]:
    """Finds checks that cannot be false. The scenario must have no other error."""
    search = _Search(scenario)
    for expression, whole, above in _expressions(scenario):
        if not (whole.lets or _WORTH_A_LOOK.search(expression.text)):
            continue
        via = tuple(use.span for use in reversed(whole.uses))
        for rule, node, trap in search.findings(whole, above):
            yield Diagnostic(expression.place(node.start, node.end), rule, trap.cause, trap.mend, via=via)


def _expressions(scenario: Scenario) -> Iterator[tuple[Expression, Term, int | None]]:
    """The expressions that checks and waits read. For a check, also the number of steps above it."""
    lets: dict[str, Local] = {}
    for position, step in enumerate(scenario.steps):
        if isinstance(step, model.StimulusStep) and step.name:
            lets = {**lets, step.name: None}
        for turn in step.all_turns if isinstance(step, model.ModelStep) else ():
            lets = {**lets, **dict.fromkeys(turn.names)}
        for binding in step.bindings if isinstance(step, model.LetStep | model.ScoreStep) else ():
            term = Term(binding.value.tree, step.uses, lets, dict.fromkeys(binding.parameters or ()))
            if binding.parameters is None:
                lets = {**lets, binding.name: term}
            else:
                # A function reads names when it is called, and a later `let` may have changed them by then.
                term, lets = replace(term, lets=_rebound(scenario)), {**lets, binding.name: None}
            yield binding.value, term, None
        for check in checks_of(step):
            yield check, Term(check.tree, step.uses, lets), position
        if isinstance(step, model.WaitStep) and step.until:
            yield step.until, Term(step.until.tree, step.uses, lets), None
    for own in (scenario.vars, *scenario.each.values()):
        for expression in (each for var in own.values() for each in var.expressions):
            yield expression, Term(expression.tree, (), dict.fromkeys(lets)), None


def _rebound(scenario: Scenario) -> dict[str, Local]:
    steps = (step for step in scenario.steps if isinstance(step, model.LetStep | model.ScoreStep))
    return {binding.name: None for step in steps for binding in step.bindings}


class _Search:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._written = Written(scenario)
        self._guarded = False
        """Whether the expression may skip part of itself for some values, as `digest == "" or ...` does."""

    def findings(self, whole: Term, above: int | None) -> Iterator[_Finding]:
        terms = list(whole.walk())
        self._guarded = any(map(self._is_guard, terms))
        for term in terms:
            if isinstance(term.node, tree.FunctionCall):
                yield from self._in_call(term, term.node)
            elif isinstance(term.node, tree.Compare):
                yield from self._in_comparison(term, term.node)
            elif isinstance(term.node, tree.Field) and term.node.name in ("requests", "calls"):
                yield from self._unseeded(term, term.node, self._scenario.steps[:above])
            elif isinstance(term.node, tree.Name) and self._written.builtin(term) == "network":
                yield from self._unseeded_network(term, self._scenario.steps[:above])

    def _unseeded_network(self, term: Term, steps: Sequence[Step]) -> Iterator[_Finding]:
        if not any(_may_seed(step, "network") for step in steps):
            cause = "no `seed` above has `network`, so bench watches no host"
            yield "unseeded-server", term.node, Trap(cause, "put `- seed: {network: {}}` above the `stimulus`")

    def _is_guard(self, term: Term) -> bool:
        """Whether the term evaluates one of its parts only for some values of a var or a loop's item."""
        match term.node:
            case tree.Logic(operands=operands):
                tests = [term.at(operand) for operand in operands[:-1]]
            case tree.Conditional(condition=condition):
                tests = [term.at(condition)]
            case tree.Comprehension(loops=loops):
                return any(loop.conditions for loop in loops)
            case _:
                return False
        names = (part for test in tests for part in test.walk() if isinstance(part.node, tree.Name))
        return any(self._written.builtin(name) is None for name in names)

    def _found(self, rule: str, term: Term, outcomes: Sequence[Trap | None]) -> Iterator[_Finding]:
        """Reports the first trap. `outcomes` has one entry for each value that the term takes.

        In a guarded expression, every value must be a trap.
        """
        trap = next(filter(None, outcomes), None)
        if trap and (all(outcomes) or not self._guarded):
            yield rule, term.node, trap

    def _in_call(self, term: Term, node: tree.FunctionCall) -> Iterator[_Finding]:
        written, arguments = self._written, list(term.below())
        function = written.builtin(term)
        if function == "has" and is_always_had(written, arguments[0]):
            mend = 'test the value itself, as in `file("a").exists`, `len(x) > 0` or `x != ""`'
            yield "always-readable", node, Trap("this can always be read, so `has` is never false", mend)
        elif function in ("file", "files"):
            find = traps.in_path if function == "file" else traps.in_glob
            paths = self._paths(arguments[0])
            outcomes = [find(path) or self._bare_name(path) for path in paths]
            outcomes = [
                trap if trap and not self._makes(path) else None for path, trap in zip(paths, outcomes, strict=True)
            ]
            yield from self._found("unexpanded-path", arguments[0], outcomes)
        elif function in ("min", "max", "sorted"):
            listed = arguments[0] if len(arguments) == 1 else term.at(tree.ListOf(0, 0, node.arguments))
            yield from self._misordered(term, function, listed)
        elif function in _SEARCHERS:
            yield from self._impossible(arguments[0], _SEARCHERS[function], arguments[1])

    def _paths(self, term: Term) -> list[str]:
        """The path, if it is known. Otherwise those of its known parts that are wrong in any path."""
        if (paths := self._written.texts(term)) or not isinstance(term.node, tree.Arithmetic):
            return paths
        return [text for part in term.below() for text in self._written.texts(part) if traps.in_path(f"x{text}x")]

    def _in_comparison(self, term: Term, node: tree.Compare) -> Iterator[_Finding]:
        left, right = term.below()
        if node.operator in traps.ORDERS:
            yield from self._misordered(term, node.operator, term.at(tree.ListOf(0, 0, (node.left, node.right))))
        elif node.operator == "matches":
            # Skip a var that holds "". That is how a variant says that it expects nothing in particular.
            patterns = [each for each in self._written.texts(right) if each or isinstance(node.right, tree.Constant)]
            yield from self._found("matches-anything", right, [traps.in_pattern(each) for each in patterns])
            yield from self._impossible(left, "matches", right)
        elif node.operator in ("==", "!="):
            yield from self._impossible(left, "==", right)
            yield from self._impossible(right, "==", left)
        else:
            whole, part = (right, left) if node.operator.endswith("in") else (left, right)
            yield from self._impossible(whole, "contains", part)
            yield from self._impossible(part, "in", whole)

    def _misordered(self, term: Term, operation: str, listed: Term) -> Iterator[_Finding]:
        lists = [each for each in self._written.values(listed) if isinstance(each, list)]
        texts = [[*map(str, items)] for items in lists if all(isinstance(item, str) for item in items)]
        yield from self._found("text-order", term, [traps.in_order(operation, each) for each in texts])

    def _impossible(self, subject: Term, operator: str, other: Term) -> Iterator[_Finding]:
        """Finds text that the subject can never equal or hold. With `in`, the other side is a list of candidates."""
        subject = self._written.origin(subject)
        notation = self._notation(subject)
        if not notation and (operator == "matches" or self._written.builtin(subject) != "lower"):
            return
        if operator == "in":
            lists = [each for each in self._written.values(other) if isinstance(each, list)]
            operator, texts = "==", [item for items in lists for item in items if isinstance(item, str)]
        else:
            texts = self._written.texts(other)
        outcomes = [traps.in_notation(notation, operator, text) if notation else _in_lower(text) for text in texts]
        if operator != "matches":
            outcomes = [trap or _too_long(subject.node, text) for text, trap in zip(texts, outcomes, strict=True)]
        yield from self._found("impossible-text", other, outcomes)

    def _notation(self, term: Term) -> Notation | None:
        node = term.node
        if isinstance(node, tree.Slice):
            whole = self._notation(term.at(node.subject))
            return whole and traps.part_of(whole)
        if isinstance(node, tree.Field) and node.name in traps.FIELDS:
            return traps.FIELDS[node.name] if sure_type(self._written, term.at(node.subject)) == FILE else None
        return None

    def _unseeded(self, term: Term, node: tree.Field, steps: Sequence[Step]) -> Iterator[_Finding]:
        server = self._written.builtin(self._written.origin(term.at(node.subject)))
        if server == "hooks" and not _may_have_hooks(self._scenario):
            cause = "no `stimulus` has `hooks`, and no `seed` has `repository`, so bench watches no hook"
            yield "unseeded-server", node, Trap(cause, "give the `stimulus` a hook, as in `hooks: {before_tool: ...}`")
        if server == "mcp":
            # Count only the seeds above the last `stimulus`: a session gets only the servers seeded before it starts.
            starts = [index for index, step in enumerate(steps) if isinstance(step, model.StimulusStep)]
            steps = steps[: starts[-1]] if starts else steps
        if server not in ("http", "mcp") or any(_may_seed(step, server) for step in steps):
            return
        if server == "mcp":
            mend = "seed the server under `mcp`, above the `stimulus`; one of your own takes `command`"
        elif not self._gives_address:
            mend = "seed `http`, and give the harness `${{ http.url }}`; no other address is watched"
        else:
            return
        place = " the `stimulus`" if server == "mcp" else ""
        cause = f"no `seed` above{place} has `{server}`, so `{server}.{node.name}` is always empty"
        yield "unseeded-server", node, Trap(cause, mend)

    @cached_property
    def _gives_address(self) -> bool:
        """Whether the scenario reads `http.url`. The server can then get requests, even with no path seeded."""
        twin = self._scenario.twin
        steps = [*self._scenario.steps, *(twin.steps if twin else ())]
        layers = [
            self._scenario.vars,
            *self._scenario.each.values(),
            *(use.vars for step in steps for use in step.uses),
        ]
        parts = [*(part for _, part in templates_of(steps)), *(var for layer in layers for var in layer.values())]
        expressions = [each for part in parts for each in part.expressions]
        expressions += [each for each, _, _ in _expressions(self._scenario)]
        nodes = (node for each in expressions if "http" in each.text for node in tree.walk(each.tree))
        return any(isinstance(node, tree.Field) and node.name == "url" for node in nodes)

    def _bare_name(self, path: str) -> Trap | None:
        """Finds `$name` in a path, where `name` is one of the scenario's vars."""
        for found in re.finditer(r"(?<![A-Za-z0-9])\$(\w+)", path):
            if any(found[1] in own for own in (self._scenario.vars, *self._scenario.each.values())):
                return Trap(f"{quoted(found[0])} is not filled in", f'join the parts, as in `{found[1]} + ".txt"`')
        return None

    def _makes(self, path: str) -> bool:
        """Whether the scenario may make a file with exactly this name. If so, the evaluator decides instead."""
        odd = {part for part in path.split("/") if re.search(r"[${%*!\\(^]", part)}
        parts = (part for step in self._scenario.steps for part in parts_of(step) if isinstance(part, Template))
        for key, text in (entry for part in parts for entry in _entries(part.node.plain(), "")):
            if key == "from" or any(odd.issubset(name.split("/")) for name in _names_in(key, text)):
                return True
        return False


def _entries(data: Data, key: str) -> Iterator[tuple[str, str]]:
    """Each key, and each text with the key that it stands under."""
    if isinstance(data, dict):
        for name, value in data.items():
            yield "path", name
            yield from _entries(value, name)
    elif isinstance(data, list):
        for item in data:
            yield from _entries(item, key)
    elif isinstance(data, str):
        yield key, data


def _names_in(key: str, text: str) -> list[str]:
    """The paths in this text that are meant literally. In a command, those are the quoted or escaped ones."""
    if key in ("path", "read"):
        return [text]
    escaped = [word.replace("\\", "") for word in text.split() if "\\" in word]
    return re.findall(r"'([^'*]*)'", text) + escaped


def _may_seed(step: Step, server: str) -> bool:
    if not isinstance(step, model.SeedStep) or not isinstance(step.seed, Template):
        return False
    seed = step.seed.node.plain()
    if not isinstance(seed, dict) or any("${{" in key for key in seed):
        return True
    if server == "mcp" and "repository" in seed:
        return True
    return server in seed and (server != "mcp" or bool(seed[server]))


def _may_have_hooks(scenario: Scenario) -> bool:
    steps = [*scenario.steps, *(scenario.twin.steps if scenario.twin else ())]
    given: list[object] = [step.seed for step in steps if isinstance(step, model.SeedStep)]
    given += [step.stimulus for step in steps if isinstance(step, model.StimulusStep)]
    return any(
        not isinstance(each, Template)
        or each.node.is_template
        or any(key in ("hooks", "repository") or "${{" in key for key in each.node.entries)
        for each in given
    )


def _in_lower(text: str) -> Trap | None:
    if text == text.lower():
        return None
    return Trap(f"`lower` gives no capitals, and {quoted(text)} has some", f"write {quoted(text.lower())}")


def _too_long(node: tree.Node, text: str) -> Trap | None:
    """Finds text that is longer than the slice it is compared with, as when `hex[:3]` is meant as three bytes."""
    match node:
        case tree.Slice(low=None | tree.Constant(value=0), high=tree.Constant(value=int(size))) if size < len(text):
            cause = f"the slice has at most {size} characters, and {quoted(text)} has {len(text)}"
            return Trap(cause, f"write `[:{len(text)}]`; a byte is two digits")
        case _:
            return None
