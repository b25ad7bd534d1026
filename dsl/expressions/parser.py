"""Parses an expression with Lark. Nothing here recurses, and a tree deeper than the nesting limit is refused."""

import sys
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, cast

import lark
from lark import Token, Transformer, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from . import limits, literals
from .slips import Slip, Word, explain
from .tree import (
    Arithmetic,
    Compare,
    Comprehension,
    Conditional,
    Constant,
    Field,
    FunctionCall,
    Index,
    ListOf,
    Logic,
    Loop,
    MapOf,
    Name,
    Negative,
    Node,
    Not,
    Slice,
    children,
)

_CONSTANTS = {"true": True, "false": False, "null": None}
_FOREIGN_CONSTANTS = {
    "True": "true",
    "TRUE": "true",
    "False": "false",
    "FALSE": "false",
    "None": "null",
    "NULL": "null",
}


@lru_cache(maxsize=256)
def parse(text: str) -> Node:
    """Parses an expression. Raises Slip for a syntax error."""
    if len(text) > limits.LENGTH:
        message = f"the expression has {len(text):,} characters, and the limit is {limits.LENGTH:,}"
        raise Slip(0, len(text), message, "move long text to `vars`, or split it with `let`", rule="limit")
    try:
        tree = _parse_by_word(text) if sum(map(text.count, "([{")) > limits.NESTING else _lark().parse(text)
    except UnexpectedInput:
        tree = _parse_by_word(text)
    _check_depth(tree)
    return tree


def _parse_by_word(text: str) -> Node:
    """Parses token by token. That is slower, but it counts brackets and knows which tokens led up to a mistake."""
    parser = _lark().parse_interactive(text)
    words: list[Word] = []
    brackets = 0
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):
            brackets += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            if brackets > limits.NESTING:
                raise _too_deep(_start(token), _end(token))
            parser.feed_token(token)
            words.append(Word(_start(token), str(token)))
        return cast(Node, parser.feed_token(Token("$END", "")))
    except UnexpectedCharacters as error:
        offset = cast(int, error.pos_in_stream)
        raise explain(text, words, Word(offset, text[offset])) from None
    except UnexpectedToken as error:
        token = cast(Token, error.token)
        raise explain(text, words, Word(_start(token), str(token)) if token else None) from None


@cache
def _lark() -> Any:
    """The parser, built on first use. Its tables are cached beside the bytecode, because Lark's own cache is shared."""
    folder = Path(__file__).with_name("__pycache__")
    tables = folder.is_dir() and str(folder / f"grammar.{sys.implementation.cache_tag}.lark")
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, start="expression", parser="lalr", lexer="basic", transformer=_Builder(), cache=tables)


def _check_depth(tree: Node) -> None:
    waiting = [(tree, 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth > limits.NESTING:
            raise _too_deep(node.start, node.end)
        levels = len(node.loops) if isinstance(node, Comprehension) else 1
        waiting.extend((child, depth + levels) for child in children(node))


def _too_deep(start: int, end: int) -> Slip:
    return Slip(
        start, end, f"the expression nests more than {limits.NESTING} deep", "split it with `let`", rule="limit"
    )


def _start(token: Token) -> int:
    return token.start_pos or 0


def _end(token: Token) -> int:
    return _start(token) + len(token)


def _nodes(parts: tuple[Node | Loop | Token, ...]) -> tuple[Node, ...]:
    return tuple(part for part in parts if not isinstance(part, Token | Loop))


def _loops(parts: tuple[Loop | Token, ...]) -> tuple[Loop, ...]:
    return tuple(part for part in parts if isinstance(part, Loop))


def _ends(parts: tuple[Node | Loop | Token, ...]) -> int:
    return _end(cast(Token, parts[-1]))


@lark.v_args(inline=True)  # pyright: ignore[reportUnknownMemberType]
class _Builder(Transformer[Token, Node]):
    """One method for each rule of the grammar, called as the rule is reduced."""

    def conditional(self, then: Node, condition: Node, otherwise: Node) -> Node:
        return Conditional(then.start, otherwise.end, then, condition, otherwise=otherwise)

    def disjunction(self, *operands: Node) -> Node:
        return Logic(operands[0].start, operands[-1].end, "or", operands)

    def conjunction(self, *operands: Node) -> Node:
        return Logic(operands[0].start, operands[-1].end, "and", operands)

    def inversion(self, word: Token, operand: Node) -> Node:
        return Not(_start(word), operand.end, operand)

    def comparator(self, *words: Token) -> Token:
        return words[0].update(value=" ".join(words))

    def comparison(self, left: Node, operator: Token, right: Node, *more: Node | Token) -> Node:
        if more:
            mend = f"write `a {operator} b and b {more[0]} c`"
            raise Slip(left.start, _nodes(more)[-1].end, "comparisons cannot be chained", mend)
        return Compare(left.start, right.end, str(operator), left, right=right)

    def sum(self, *parts: Node | Token) -> Node:
        operands = _nodes(parts)
        return Arithmetic(operands[0].start, operands[-1].end, tuple(map(str, parts[1::2])), operands)

    product = sum

    def negative(self, sign: Token, operand: Node) -> Node:
        return Negative(_start(sign), operand.end, operand)

    def field(self, subject: Node, name: Token) -> Node:
        return Field(subject.start, _end(name), subject, name[1:], name_start=_start(name) + 1)

    def index(self, subject: Node, _: Token, index: Node, close: Token) -> Node:
        return Index(subject.start, _end(close), subject, index)

    def slice(self, subject: Node, _: Token, low: Node | None, high: Node | None, close: Token) -> Node:
        return Slice(subject.start, _end(close), subject, low, high=high)

    def number(self, token: Token) -> Node:
        return Constant(_start(token), _end(token), literals.number(str(token), _start(token)))

    def string(self, token: Token) -> Node:
        return Constant(_start(token), _end(token), literals.string(str(token)))

    def constant(self, token: Token) -> Node:
        return Constant(_start(token), _end(token), _CONSTANTS[token])

    def name(self, token: Token) -> Name:
        if token in _FOREIGN_CONSTANTS:
            raise Slip(_start(token), _end(token), f"`{token}` is not a value", f"write `{_FOREIGN_CONSTANTS[token]}`")
        return Name(_start(token), _end(token), str(token))

    def call(self, name: Token, *parts: Node | Token) -> Node:
        return FunctionCall(_start(name), _ends(parts), self.name(name), _nodes(parts))

    def call_over(self, name: Token, _: Token, item: Node, *parts: Loop | Token) -> Node:
        loops = _loops(parts)
        last = (loops[-1].source, *loops[-1].conditions)[-1]
        return FunctionCall(
            _start(name), _ends(parts), self.name(name), (Comprehension(item.start, last.end, item, loops),)
        )

    def group(self, opening: Token, inner: Node, close: Token) -> Node:
        return replace(inner, start=_start(opening), end=_end(close))

    def list_of(self, opening: Token, *parts: Node | Token) -> Node:
        return ListOf(_start(opening), _ends(parts), _nodes(parts))

    def comprehension(self, opening: Token, item: Node, *parts: Loop | Token) -> Node:
        return Comprehension(_start(opening), _ends(parts), item, _loops(parts))

    def map_of(self, opening: Token, *parts: Node | Token) -> Node:
        nodes = _nodes(parts)
        return MapOf(_start(opening), _ends(parts), tuple(zip(nodes[::2], nodes[1::2], strict=True)))

    def loop(self, name: Token, source: Node, *conditions: Node) -> Loop:
        return Loop(str(name), source, conditions)
