"""Explains a syntax error in an expression. Most are habits from another language."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...common.text import quoted


class Slip(Exception):
    """A mistake at a stretch of an expression's text."""

    def __init__(self, start: int, end: int, message: str, mend: str | None, rule: str = "expression-syntax") -> None:
        super().__init__(message)
        self.start, self.end, self.message, self.mend, self.rule = start, end, message, mend, rule


class Word(NamedTuple):
    start: int
    text: str


# Each pattern is tried where the parser stopped, and from the word before that.
_HABITS = (
    (r"===|!==", "`{}` is not an operator", "write `==` or `!=`; neither converts its operands"),
    (r"=~|~=|!~", "`{}` is not an operator", 'write `text matches "pattern"`'),
    (r"=>|=<", "`{}` is not an operator", "write `>=` or `<=`"),
    (r"<>", "`<>` is not an operator", "write `!=`"),
    (r"=(?!=)", "`=` does not compare", "write `==`"),
    (r"&&?", "`{}` is not an operator", "write `and`"),
    (r"\|\|?", "`{}` is not an operator", "write `or`"),
    (r"!(?!=)", "`!` is not an operator", "write `not`"),
    (r"\?\.|\?\?", "`{}` is not an operator", "write `x.name if has(x.name) else other`"),
    (r"\?", "there is no `c ? a : b`", "write `a if c else b`"),
    (r"\*\*|\^", "there is no operator for powers", "multiply with `*`"),
    (r"//", "`//` is not an operator", "divide with `/`, and use `round()` for a whole number"),
    ("[\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb`]", "{} is not a straight quote", "put text between \" or '"),
    (r"\$\{\{|\{\{", "`{}` is not needed inside an expression", "write the name alone, without braces"),
    (r"\$", "a name needs no `$`", "write the name alone"),
    (r"#", "an expression cannot hold a comment", "put the comment on a YAML line of its own"),
    (r";", "an expression has only one part", "join the parts with `and`, or write a list of checks"),
    (r"is\s+(?:not\s+)?empty\b", "`{}` is not an operator", "write `len(x) == 0`, or `len(x) > 0`"),
    (r"(?:does\s+not|doesn't)\s+\w+|excludes\b", "`{}` is not an operator", "write `lacks`, or put `not` first"),
    (r"(?:starts|ends)[ _]?[wW]ith\b", "`{}` is not an operator", 'write `x matches "^start"` or `x matches "end$"`'),
    (r"(?:includes|contain)\b", "`{}` is not an operator", "write `contains`"),
    (r"(?:equals|eq)\b", "`{}` is not an operator", "write `==`"),
    (r"is\s+not\b", "`is not` is not an operator", "write `!=`"),
    (r"is\b", "`is` is not an operator", "write `==`"),
    (r"not\s+contains\b", "`not contains` is not an operator", "write `lacks`"),
    (r"not\s+lacks\b", "`not lacks` is not an operator", "write `contains`"),
    (r"not\s+matches\b", "`not matches` is not an operator", "write `not text matches pattern`"),
    (r"(?:AND|OR|NOT|IN)\b", "`{}` is not an operator", "write it in lower case"),
    (r"\.[0-9]+", "`{}` is neither a number nor a field", "write a number as `0.5`, and an index as `[0]`"),
    (r"\.", "a field's name must follow the dot", 'write `.name`, or `["any key"]`'),
)
_METHODS = {
    "lower": "lower(x)",
    "toLowerCase": "lower(x)",
    "strip": "trim(x)",
    "trim": "trim(x)",
    "keys": "keys(x)",
    "values": "values(x)",
    "count": "count(x, part)",
    "split": "split(x, pattern)",
    "splitlines": 'split(x, "\\r?\\n")',
    "join": "join(list, separator)",
    "replace": "replace(x, pattern, new)",
    "contains": "x contains part",
    "includes": "x contains part",
    "matches": "x matches pattern",
    "startswith": 'x matches "^start"',
    "startsWith": 'x matches "^start"',
    "endswith": 'x matches "end$"',
    "endsWith": 'x matches "end$"',
    "get": "x.key if has(x.key) else other",
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPERATORS = "== != < <= > >= in, not in, contains, lacks, matches, and, or, + - * / %"


def explain(text: str, before: Sequence[Word], at: Word | None) -> Slip:
    """Explains why the word `at` cannot follow the words `before` it. `at` is None at the end of the text."""
    if at is None:
        return _unfinished(text, before)
    previous = before[-1] if before else None
    for pattern, message, mend in _HABITS:
        for word in filter(None, (previous, at)):
            found = re.compile(pattern).match(text, word.start)
            if found and found.end() > at.start:
                return Slip(found.start(), found.end(), message.format(found[0]), mend)
    end = at.start + len(at.text)
    if at.text in ("'", '"'):
        mend = "close it; if it holds ` #`, put the whole expression in YAML quotes"
        return Slip(at.start, end, "this text has no closing quote", mend)
    if at.text == "(" and previous and previous.text.startswith("."):
        method = previous.text[1:]
        mend = f"write `{_METHODS[method]}`" if method in _METHODS else "drop the brackets, or call a function"
        return Slip(previous.start, end, f"`.{method}()` is a method call, and values have no methods", mend)
    if at.text[0] in "\"'" and previous and previous.text in ("r", "f", "b"):
        mend = "drop it: `\\d` stays as typed, and `+` joins text"
        return Slip(previous.start, at.start, f"text takes no `{previous.text}` before its quote", mend)
    if at.text == "for":
        return Slip(at.start, end, "`for` cannot stand here", "write `[item for x in list]`, with square brackets")
    if not at.text.isprintable() and len(at.text) == 1:
        return Slip(at.start, end, f"unexpected invisible character U+{ord(at.text):04X}", "delete it, or type a space")
    if previous and _is_value(previous.text, ends=")]}") and _is_value(at.text, ends="{"):
        mend = f"text needs quotes, and the operators are {_OPERATORS}"
        if "\n" in text[previous.start + len(previous.text) : at.start]:
            mend = "join the lines with `and`, or list several checks, each after `- `"
        return Slip(at.start, end, f"expected an operator before {quoted(at.text)}", mend)
    return Slip(at.start, end, f"unexpected {quoted(at.text)}", _missing_else(before))


def _unfinished(text: str, before: Sequence[Word]) -> Slip:
    if not before:
        return Slip(0, len(text), "the expression is empty", "write one, such as `exit == 0`")
    opened: list[Word] = []
    for word in before:
        if word.text in _CLOSERS:
            opened.append(word)
        elif word.text in _CLOSERS.values():
            opened.pop()
    if opened:
        start, bracket = opened[-1]
        mend = f"add `{_CLOSERS[bracket]}`; inside YAML's {{ }} or [ ], put the whole expression in quotes"
        return Slip(start, start + 1, f"this `{bracket}` is never closed", mend)
    start, last = before[-1]
    mend = _missing_else(before) or "add what should follow"
    return Slip(start, start + len(last), "the expression ends too early", mend)


def _missing_else(before: Sequence[Word]) -> str | None:
    words = [word.text for word in before]
    return "write `a if c else b`" if words.count("if") > words.count("else") and "for" not in words else None


def _is_value(word: str, ends: str) -> bool:
    keywords = ("and", "or", "not", "in", "if", "else", "for", "contains", "lacks", "matches")
    return word not in keywords and (word[0].isalnum() or word[0] in "_.\"'" + ends)
