"""Reads the steps that are made of expressions: `wait`, `let`, `assume`, `assert` and `score`."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from ..actions import Patience
from ..diagnostics import Diagnostic
from ..expressions import Expression, broken_expression
from ..expressions.builtins import CHANNELS
from ..model import Binding, Check, Module, ScoreStep, WaitStep
from ..nodes import Node
from ..slips import in_quotes
from .fixtures import Fixtures
from .parsing import is_unbalanced
from .reader import Reader, respelt, without
from .seeds import HIDDEN
from .templates import TEXT, Form, one_of
from .units import seconds


def read_checks(reader: Reader, node: Node, label: str) -> tuple[Check, ...]:
    if node.value == []:
        reader.error(node, "no-checks", f"`{label}` lists no check", "add one, such as `exit == 0`")
    for item, following in zip(node.items, node.items[1:], strict=False):
        if item.in_flow and not item.style and is_unbalanced(item.text):
            span = node.source.span(item.start, following.end)
            mend = "put the check in quotes, or write each check on its own line after `- `"
            reader.add(
                [Diagnostic(span, "needs-quotes", "inside `[ ]` a comma ends the item, which splits this check", mend)]
            )
            return (Check(broken_expression(item.text, span)),)
    return tuple(_check(reader, item, label) for item in (node.value if isinstance(node.value, list) else [node]))


def _check(reader: Reader, node: Node, label: str) -> Check:
    if len(node.entries) == 1 and re.search(r"[ (\"'{]", next(iter(node.entries))):
        end = next(iter(node.entries.values())).end
        written = node.written if node.style == "{" and node.written[0] == "{" else node.source.text[node.start : end]
        message = "this check holds `: `, so YAML reads it as a map"
        reader.error(node, "needs-quotes", message, in_quotes(written))
        return Check(broken_expression(written, node.span))
    if len(node.entries) == 1 and (name := next(iter(node.entries))) in CHANNELS:
        example = f'{name} contains "..."' if CHANNELS[name].type.kind == "text" else "exit == 0"
        reader.error(
            node, "wrong-type", "a check is an expression, not a key and a value", f"write one like `{example}`"
        )
        return Check(broken_expression(node.written, node.span))
    node, _ = reader.check(node, "check", label=label)
    _fix_keys(reader, node)
    message = node.get("message")
    return Check(reader.expression(node.at("that")), reader.template(message, TEXT) if message else None)


def _fix_keys(reader: Reader, node: Node) -> list[str]:
    return [name for name in node.entries if reader.is_fixed(node.key(name), "this key")]


def read_bindings(reader: Reader, node: Node) -> tuple[Binding, ...]:
    if not reader.is_fixed(node, "`let`"):
        return ()
    node, _ = reader.check(node, "let")
    reader.incomplete |= not node.entries
    bindings: list[Binding] = []
    for key in _fix_keys(reader, node):
        name, bracket, rest = key.partition("(")
        parameters = tuple(re.findall(r"\w+", rest)) if bracket else None
        bindings.append(Binding(name.strip(), parameters, reader.expression(node.entries[key]), node.key(key).span))
    return tuple(bindings)


def read_wait(reader: Reader, key: Node, node: Node) -> WaitStep:
    node, valid = reader.check(node, "wait")
    _fix_keys(reader, node)
    until: Expression | None = None
    if re.fullmatch(r"[\d.]+ ?(ms|s|m|h)?", node.text):
        mend = f"to pause, write `wait: {{at_most: {node.text}}}`"
        reader.error(node, "wrong-type", "`wait` takes a condition, not a duration", mend)
    elif "until" in node.entries or not isinstance(node.value, dict):
        until = reader.expression(node.at("until"))
    elif valid and "at_most" not in node.entries:
        reader.error(node, "missing-key", "`wait` has no `until`", "add `until`; to pause, write `at_most` alone")
    times = without(node, ("until",)) if isinstance(node.value, dict) else node.having({})
    return WaitStep(until, reader.template(times, _PATIENCE), span=key.span, uses=reader.uses)


def _patience(node: Node, fixtures: Fixtures) -> Patience:
    return Patience(*(seconds(time) if (time := node.get(key)) else None for key in ("timeout", "at_most")))


def _patience_faults(node: Node, fixtures: Fixtures) -> Iterator[Diagnostic]:
    if "timeout" in node.entries:
        yield from one_of(node, ("timeout", "at_most"), "a `wait`", "keep `timeout` to fail, or `at_most` to go on")


def read_score(reader: Reader, key: Node, node: Node) -> ScoreStep:
    reader.is_fixed(node, "`score`")
    node, valid = reader.check(node, "score")
    _fix_keys(reader, node)
    modules, gates = (_modules(reader, node.get(part)) for part in ("modules", "gates"))
    total = math.fsum(module.weight for module in modules)
    if valid and modules and all(module.weight for module in modules) and abs(total - 1) > 1e-6:
        reader.error(node.key("modules"), "bad-weights", f"the weights total {total:.7g}, not 1", "make them total 1")
    let = node.get("let")
    hidden = reader.template(node.get("hidden") or node.having({}), HIDDEN, valid=valid)
    step = ScoreStep(hidden, read_bindings(reader, let) if let else (), modules, gates, span=key.span, uses=reader.uses)
    if require := node.get("require"):
        step = replace(step, require=read_checks(reader, require, "require"))
    timeout = node.get("timeout")
    if timeout and reader.is_fixed(timeout, "`score.timeout`") and valid:
        return replace(step, timeout=seconds(timeout))
    return step


def _modules(reader: Reader, node: Node | None) -> tuple[Module, ...]:
    if node is None or not reader.is_fixed(node, "this part of `score`"):
        return ()
    modules: list[Module] = []
    for name in _fix_keys(reader, node):
        reader.is_fixed(node.entries[name], "a module")
        module = respelt(node.entries[name], ("weight", "core", "assert"))
        _fix_keys(reader, module)
        weight, checks = module.get("weight"), module.get("assert")
        amount = weight.value if weight and reader.is_fixed(weight, "`weight`") else 0
        share = float(amount) if isinstance(amount, int | float) else 0.0
        core = module.get("core")
        is_core = bool(core and reader.is_fixed(core, "`core`") and core.value is True)
        modules.append(Module(name, share, read_checks(reader, checks, "assert") if checks else (), is_core))
    return tuple(modules)


_PATIENCE = Form("wait", _patience, _patience_faults)
