"""Names the cause behind a YAML error, in the author's terms, and shows the mend."""

import re

import yaml

from ..common.text import quoted, visible
from .diagnostics import Diagnostic
from .nodes import Node, Source

CURLY_QUOTES = "\u201c\u201d\u2018\u2019\u201e"
_ODD_SPACE = re.compile(r"^[ -]*+(?:[\w-]+:)?([\xa0\u2002-\u200b\u3000\ufeff])", re.MULTILINE)
_LEAD = re.compile(r" *(?:- +)*(?:[\w.$/~-]+: +)?")
_FLOW_VALUE = re.compile(r"(?:\$\{\{.*?\}\}|\([^()]*\)|\[[^\[\]]*\]|\"[^\"]*\"|[^,\]}])*")
_QUOTED_THEN_MORE = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'(?!')) *[^\s#:]""")


def in_quotes(text: str) -> str:
    """The mend for text that YAML misreads."""
    if len(text) > 200:
        return "put the whole value in single quotes"
    return "put it in quotes: " + visible("'" + text.strip().replace("'", "''") + "'")


def tag(node: Node) -> Diagnostic:
    written = node.source.text[node.start : max(node.end, node.start + 1)].partition("\n")[0]
    word = next((word for word in written.split() if word.startswith("!")), "!")
    message = f"YAML reads {quoted(word)} as a tag, and bench allows no tags"
    mend = "remove the tag" if word.startswith("!!") else f"{in_quotes(written)} (in a check, write `not`)"
    return Diagnostic(node.span, "yaml-tag", message, mend)


def double_brace(node: Node) -> Diagnostic:
    mend = "put the whole value in quotes; to fill in a scenario's value, write `${{ }}`, with a `$`"
    span = node.source.span(node.start, node.start + 2)
    return Diagnostic(span, "needs-quotes", "YAML reads `{{` as a map inside a map", mend)


def collection_as_key(key: Node) -> Diagnostic:
    return Diagnostic(key.span, "needs-quotes", "YAML reads this as a key that is a list or a map", "put it in quotes")


def split_at_comma(key: Node, before: Node | None) -> Diagnostic:
    """Explains a comma that split a value: YAML reads `{until: f(a, b)}` as having a key `b)` with no value."""
    if before is None or before.style or before.start > key.start:
        mend = "write `key: value`, with a space after the colon; if it is all text, put it in quotes"
        return Diagnostic(key.span, "needs-quotes", f"inside `{{ }}`, {quoted(key.text)} is a key with no value", mend)
    rest = key.source.rest_of_line(before.start)[:1000]
    written = re.split(r", *[\w-]+: |\}[\s,\]}]*(?:#.*)?$", rest)[0]
    message = f"inside `{{ }}` a comma ends the value, so {quoted(key.text)} became a key"
    span = key.source.span(before.start, before.start + len(written))
    return Diagnostic(span, "needs-quotes", message, in_quotes(written))


def explain(error: yaml.MarkedYAMLError, source: Source) -> Diagnostic:
    problem, context = error.problem or "", error.context or ""
    at = min(error.problem_mark.index if error.problem_mark else 0, len(source.text))
    began = min(error.context_mark.index, at) if error.context_mark else at
    if "quoted scalar" in context and ("escape" in problem or "hexdecimal" in problem):
        start = source.text.rfind("\\", 0, at + 1)
        message = f"inside double quotes, YAML does not know the escape {quoted(source.text[start : start + 2])}"
        mend = "use single quotes, which keep backslashes as typed, or double the backslash"
        return Diagnostic(source.span(start, start + 2), "yaml-syntax", message, mend)
    if "quoted scalar" in context:
        return Diagnostic(source.span(began, at), "yaml-syntax", "this quote is never closed", "add the closing quote")
    if "simple key" in context:
        at = began
    found = _odd_character(source, at) or _unquoted(source, at, began, problem, context)
    if found:
        return found
    span = source.span(at, at + 1)
    if "flow" in context:
        opening = source.text[began : began + 1]
        if opening in ("{", "["):
            message = (
                f"this `{opening}` is not closed, or a comma is missing before line {span.line}, column {span.column}"
            )
            mend = "close it, and put quotes around values in it that hold commas, colons or brackets"
            return Diagnostic(source.span(began, began + 1), "yaml-syntax", message, mend)
    if "simple key" in context:
        mend = "write `key: value`, with a space after the colon; if this line goes on from the last, indent it further"
        return Diagnostic(span, "yaml-syntax", "this line is neither `key: value` nor a `- ` item", mend)
    if "block mapping" in context or "block collection" in context or "mapping values" in problem:
        mend = "line it up with the keys or items that it belongs with, and check the line above for a missing `: `"
        return Diagnostic(span, "yaml-syntax", "this line's indentation does not fit the lines above it", mend)
    return Diagnostic(span, "yaml-syntax", f"this is not valid YAML: {problem}", "if it is text, put it in quotes")


def _line_at(source: Source, at: int) -> tuple[int, str]:
    start = source.text.rfind("\n", 0, at) + 1
    return start, source.rest_of_line(start)[:2000]


def _odd_character(source: Source, at: int) -> Diagnostic | None:
    start, line = _line_at(source, at)
    if found := re.match(r"[ -]*(\t)", line):
        span = source.span(start + found.start(1), start + found.end(1))
        return Diagnostic(span, "tab-indent", "this line is indented with a tab", "indent with spaces only")
    # Search earlier lines too. An odd space makes its line plain text, so the parser may fail only on a later one.
    if found := _ODD_SPACE.search(source.text, max(start - 2000, 0), start + len(line)):
        span = source.span(*found.span(1))
        return Diagnostic(span, "yaml-syntax", odd_space(found[1]), "type a plain space in its place")
    if line.startswith("```"):
        span = source.span(start, start + len(line))
        return Diagnostic(span, "yaml-syntax", "this line is a Markdown code fence", "remove it, and the closing one")
    if found := re.search(f"(?:^|[:,\\[{{-]) *([{CURLY_QUOTES}])", line):
        span = source.span(start + found.start(1), start + found.end(1))
        message = f"{found[1]} is a curly quote, which YAML does not read as a quote"
        return Diagnostic(span, "curly-quotes", message, "type straight quotes: \" or '")
    return None


def odd_space(character: str) -> str:
    return f"U+{ord(character):04X} looks like a space, but YAML reads it as text"


def _unquoted(source: Source, at: int, began: int, problem: str, context: str) -> Diagnostic | None:
    """A value on the failing line that needs quotes."""
    start, line = _line_at(source, at)
    lead = _LEAD.match(line)
    offset = start + (lead.end() if lead else 0)
    value, here = line[offset - start :].rstrip(), source.text[at : at + 1]
    if not value or at < offset:
        return None
    if _QUOTED_THEN_MORE.match(value):
        cause = "this value starts with a quote, so YAML ends it at the closing quote"
    elif value[0] in "[{" and "flow" not in context and source.text[offset:at].rstrip().endswith(("]", "}")):
        cause = f"this value starts with `{value[0]}`, so YAML ends it at the closing bracket"
    elif value[0] in "@`%*&!|>,?" or value.startswith("- "):
        cause = f"YAML gives `{value[0]}` a meaning of its own at the start of a value"
    elif "mapping values" in problem and offset > start + len(line) - len(line.lstrip()):
        cause = "this value holds `: `, which YAML reads as the end of a key"
    elif here and (inside := _flow_value(source, max(start, began if "flow" in context else offset), at)):
        offset, value = inside
        sign = "${{" if source.text.startswith("${{", at - 1) else here
        if value[0] in "\"'":
            cause = "this value starts with a quote, so YAML ends it at the closing quote"
        else:
            cause = f"inside `{{ }}` or `[ ]`, YAML gives {quoted(sign)} a meaning of its own"
    else:
        return None
    return Diagnostic(source.span(offset, offset + len(value)), "needs-quotes", cause, in_quotes(value))


def _flow_value(source: Source, start: int, at: int) -> tuple[int, str] | None:
    """Finds the value inside `{ }` or `[ ]` in which the parser stopped, as its author meant it."""
    line = source.rest_of_line(start)[:2000]
    if not re.search(r"[{\[,]", line[: at - start]):
        return None
    covered = 0
    for opening in re.finditer(r"[{\[,] *(?:[\w.$/~-]+: +)?", line[: at - start]):
        value = _FLOW_VALUE.match(line, opening.end())
        if opening.start() < covered or not value or not value[0].strip() or value[0][0] in "{[":
            continue
        covered = value.end()
        if value.start() <= at - start < value.end():
            return start + value.start(), value[0].rstrip()
    return None
