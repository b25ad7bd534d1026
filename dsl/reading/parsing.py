"""Parses the expressions in scalars, and tells a YAML mistake from a mistake in the expression."""

import re

from ..diagnostics import Diagnostic, LoadError, Span
from ..expressions import Expression, parse_expression, template_end
from ..nodes import Node
from ..slips import CURLY_QUOTES, in_quotes

_STRING = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""", re.DOTALL)
_TOKEN = re.compile(r"""\$\{\{|\\.|["']""", re.DOTALL)


def closing(node: Node, opening: int) -> int:
    """Where the `${{` at this offset ends. Raises LoadError."""
    end = template_end(node.text, opening + 3)
    if end < 0:
        mend = """close it with `}}`; for the characters themselves, write ${{ "${{" }}"""
        problem = Diagnostic(node.locate(opening, 3), "expression-syntax", "this `${{` is never closed", mend)
        raise LoadError([cut_by_comment(node) or problem])
    return end


def parse_stretch(node: Node, start: int, end: int) -> Expression:
    """Parses part of a scalar's text as an expression. Raises LoadError."""
    text = node.text[start:end]
    start += len(text) - len(text.lstrip())
    return parse_expression(text.strip(), lambda offset, length: node.locate(start + offset, length))


def parse_whole(node: Node) -> Expression:
    """Parses a whole scalar as an expression. Raises LoadError."""
    try:
        return _parse_spliced(node) if node.is_template else parse_stretch(node, 0, len(node.text))
    except LoadError as error:
        slip = cut_by_comment(node) if is_unbalanced(node.text) else None
        raise LoadError([slip] if (slip := slip or _curly(node)) else error.diagnostics) from None


def is_unbalanced(text: str) -> bool:
    bare = _STRING.sub("", text[:10_000])
    return '"' in bare or "'" in bare or any(bare.count(left) > bare.count(right) for left, right in ("()", "[]"))


def cut_by_comment(node: Node) -> Diagnostic | None:
    rest = node.source.rest_of_line(node.end)
    if node.style or not rest.lstrip().startswith("#"):
        return None
    span = node.source.span(node.start, node.end + len(rest))
    message = "YAML reads ` #` as the start of a comment, which cuts this value short"
    return Diagnostic(span, "needs-quotes", message, in_quotes(node.text + rest))


def _curly(node: Node) -> Diagnostic | None:
    bare = _STRING.sub(lambda found: " " * len(found[0]), node.text[:10_000])
    if found := re.search(f"[{CURLY_QUOTES}]", bare):
        message = f"{found[0]} is a curly quote, which does not start or end text"
        return Diagnostic(node.locate(found.start(), 1), "curly-quotes", message, "type straight quotes: \" or '")
    return None


def _parse_spliced(node: Node) -> Expression:
    """Parses an expression that holds `${{ }}`.

    `${{ x }}` means `(x)`, and `"a ${{ x }}"` means `("a " + text(x) + "")`. If it were taken literally, `sent lacks
    "${{ secret }}"` would hold whatever was sent.
    """
    text = node.text
    characters: list[str] = []
    origins: list[int] = []

    def copy(start: int, end: int) -> None:
        characters.extend(text[start:end])
        origins.extend(range(start, end))

    def insert(added: str, origin: int, index: int | None = None) -> None:
        index = len(origins) if index is None else index
        characters[index:index], origins[index:index] = added, [origin] * len(added)

    at, quote, opened, spliced = 0, "", 0, False
    while token := _TOKEN.search(text, at):
        copy(at, token.start())
        at = token.end()
        if token[0] == "${{":
            end = closing(node, token.start())
            parse_stretch(node, at, end)  # parse it alone first, so that an error quotes what was written
            insert(f"{quote} + text(" if quote else "(", token.start())
            copy(end - len(text[at:end].lstrip()), at + len(text[at:end].rstrip()))
            insert(f") + {quote}" if quote else ")", end)
            at, spliced = end + 2, bool(quote)
            continue
        if not quote and token[0] in "\"'":
            quote, opened, spliced = token[0], len(origins), False
        elif token[0] == quote:
            quote = ""
        copy(*token.span())
        if spliced and not quote:
            insert("(", origins[opened], opened)
            insert(")", token.start())
            spliced = False
    copy(at, len(text))

    def locate(offset: int, length: int) -> Span:
        first, last = (origins[min(index, len(origins) - 1)] for index in (offset, offset + max(length, 1) - 1))
        return node.locate(first, last - first + 1)

    return parse_expression("".join(characters).rstrip(), locate)
