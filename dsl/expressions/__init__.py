"""The expression language: its grammar, its tree, its built-in names and its types."""

import re
from collections.abc import Callable

from ..diagnostics import Diagnostic, LoadError, Span
from .slips import Slip
from .tree import Broken, Expression, Node, walk

__all__ = ["Expression", "Node", "broken_expression", "parse_expression", "template_end", "walk"]

_QUOTED_OR_BRACE = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[{}"']""", re.DOTALL)


def parse_expression(text: str, locate: Callable[[int, int], Span]) -> Expression:
    """`locate(offset, length)` maps a stretch of `text` to its place in the file. Raises LoadError."""
    from .parser import parse  # Lark is slow to import, and most users of the model parse nothing.

    try:
        tree = parse(text)
    except Slip as slip:
        span = locate(slip.start, max(slip.end - slip.start, 1))
        raise LoadError([Diagnostic(span, slip.rule, slip.message, slip.mend)]) from None
    return Expression(text, locate(tree.start, tree.end - tree.start), tree, locate)


def broken_expression(text: str, span: Span) -> Expression:
    """A stand-in for an expression that did not parse. It has any type, so it causes no further errors."""
    return Expression(text, span, Broken(0, len(text)))


def template_end(text: str, start: int) -> int:
    """Index of the `}}` that closes the expression starting at `start` (quotes and braces respected), or -1."""
    depth = 0
    for found in _QUOTED_OR_BRACE.finditer(text, start):
        if found[0] in ("'", '"'):
            # The quote is never closed. End at the next `}}`, so that the parser reports the quote and not the braces.
            return text.find("}}", found.start())
        if found[0] == "{":
            depth += 1
        elif found[0] == "}" and depth:
            depth -= 1
        elif text.startswith("}}", found.start()):
            return found.start()
    return -1
