"""Warns of a var that ends in a line break only because it is a `|` or `>` block, where that hides a match."""

from collections.abc import Iterator, Mapping

from ...common.text import quoted
from ..diagnostics import Diagnostic
from ..expressions import Expression, tree
from ..model import LetStep, ScoreStep
from ..nodes import Node
from .flow import Flow, written_vars
from .outline import Outline, checks_of

_Locals = Mapping[str, set[Node]]


def stray_line_breaks(outline: Outline) -> Iterator[Diagnostic]:
    written = written_vars(outline.scenario)
    blocks = {node for _, var in written for node in var.node.walk() if _has_stray_break(node)}
    if not blocks:
        return
    flow = Flow(written)
    flow.follow(outline.scenario.steps)
    for step in outline.scenario.steps:
        kept = [each.value for each in step.bindings] if isinstance(step, LetStep | ScoreStep) else []
        for check in (*checks_of(step), *kept):
            for node, harm in _harmed(flow, check.tree, negated=False, names={}, calls=()):
                if node in blocks:
                    blocks.remove(node)
                    message = (
                        f"`{node.style}` puts a line break after {quoted(node.text.splitlines()[-1])}, "
                        f"so the check on line {check.span.line} {harm}"
                    )
                    mend = (
                        f"write `{node.style}-`; if the line break is meant, write the text in double quotes with `\\n`"
                    )
                    yield Diagnostic(node.span, "stray-line-break", message, mend, severity="warning")


def _has_stray_break(node: Node) -> bool:
    """Whether a block scalar ends in a line break that was not asked for. `|+` does ask for it."""
    header = node.written.partition("\n")[0].partition("#")[0]
    return node.style in ("|", ">") and node.text.endswith("\n") and "+" not in header


def _harmed(
    flow: Flow, node: tree.Node, negated: bool, names: _Locals, calls: tuple[str, ...]
) -> Iterator[tuple[Node, str]]:
    """The written values in which a last line break does harm: those that end a path, or a text that must be absent.

    `calls` are the `let` functions that have been entered.
    """
    match node:
        case tree.Not():
            negated = not negated
        case tree.Compare(operator="==", right=tree.Constant(value=0 | False) | tree.ListOf(items=())):
            negated = not negated
        case tree.Compare(operator="contains" | "lacks" | "in" | "not in" | "matches"):
            sought, whole = (node.left, node.right) if node.operator.endswith("in") else (node.right, node.left)
            if (node.operator in ("lacks", "not in")) != negated:
                yield from _missed(flow, sought, whole, names)
        case tree.FunctionCall(function=tree.Name(name="count" | "findall"), arguments=(whole, sought)) if negated:
            yield from _missed(flow, sought, whole, names)
        case tree.FunctionCall(function=tree.Name(name="file" | "files"), arguments=(path,)):
            yield from ((value, "looks for a file whose name ends in one") for value in _endings(flow, path, names))
        case tree.FunctionCall(function=tree.Name(name=name)) if (
            name in flow.functions and name not in calls and len(calls) < 3
        ):
            function = flow.functions[name]
            given = [_endings(flow, argument, names) for argument in node.arguments]
            inner = dict(zip(function.parameters or (), given, strict=False))
            yield from _harmed(flow, function.value.tree, negated, inner, (*calls, name))
        case tree.Comprehension():
            for loop in node.loops:
                names = {**names, loop.name: flow.items(flow.values(loop.source, names))}
        case _:
            pass
    for child in tree.children(node):
        yield from _harmed(flow, child, negated, names, calls)


def _missed(flow: Flow, sought: tree.Node, whole: tree.Node, names: _Locals) -> Iterator[tuple[Node, str]]:
    in_file = isinstance(whole, tree.Field) and whole.name == "text" and isinstance(whole.subject, tree.FunctionCall)
    for value in _endings(flow, sought, names):
        # If several lines must be absent from a file, the last line break is probably meant.
        if not (in_file and value.text.count("\n") > 1):
            yield value, "misses that text wherever no line break follows it"


def _endings(flow: Flow, node: tree.Node, names: _Locals) -> set[Node]:
    """The written values with which this text may end."""
    match node:
        case tree.Arithmetic(operands=(*_, last, tree.Constant(value=""))):  # as `"a ${{ x }}"` is read
            return _endings(flow, last, names)
        case (
            tree.Arithmetic(operands=(*_, last))
            | tree.FunctionCall(function=tree.Name(name="text" | "lower"), arguments=(last,))
        ):
            return _endings(flow, last, names)
        case _:
            values = flow.values(node, names)
            lasts = [flow.pieces[value][-1] for value in values if flow.pieces.get(value)]
            return values.union(*(flow.values(last.tree, {}) for last in lasts if isinstance(last, Expression)))
