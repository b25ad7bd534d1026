"""Warns of text that is valid YAML, but most likely not what its author meant."""

import re
from collections.abc import Container, Iterator, Mapping
from functools import partial

from ...common.text import quoted, visible
from ..diagnostics import Diagnostic
from ..nodes import Node
from ..slips import CURLY_QUOTES, in_quotes

_EXPRESSION_KEYS = ("assert", "assume", "wait", "let", "when")
_FILLED_KEYS = ("steps", "vars", "each", "twin", "fragments")
_BRACES = re.compile(r"(?<![${])\{\{ *((\w+)(?:\.\w+)*) *\}\}")
_COMMENT = re.compile(r" #(?!bench:)[^\s#].*")
_ANY_COMMENT = re.compile(r" +#.*")


def _splits_quotes(text: str, comment: str) -> bool:
    """Whether the comment starts between a pair of quotes. An apostrophe inside a word is not a quote."""
    return any(
        text.count(mark) % 2 and comment.count(mark) % 2 and re.search(rf"(^|[\s=(]){mark}[^{mark}]*$", text)
        for mark in "'\""
    )


_warning = partial(Diagnostic, severity="warning")


def silent_slips(keys: Mapping[str, Node], names: Container[str]) -> Iterator[Diagnostic]:
    """Finds such text in a scenario or a pack. `keys` are its top-level keys, and `names` its vars."""
    for key, node in keys.items():
        if key in ("tags", "needs") and "," in node.text:
            mend = f"write `{key}: [{visible(node.text)}]`"
            yield _warning(node.span, "comma-list", f"{quoted(node.text)} is one text, not a list", mend)
        elif not key.startswith("x-"):
            yield from _slips(node, names if key in _FILLED_KEYS else (), key, "")


def _slips(node: Node, names: Container[str], key: str, above: str) -> Iterator[Diagnostic]:
    """Searches a node. `key` is the key that holds it, and `above` is the key one level up."""
    value = node.value
    if isinstance(value, dict):
        for name, child in value.items():
            if name not in _EXPRESSION_KEYS and not name.startswith("x-"):
                if "{{" in name:
                    yield from _unfilled(node.key(name), names)
                yield from _slips(child, names, name, key)
    elif isinstance(value, list):
        for child in value:
            yield from _slips(child, names, key, above)
    elif value is None and not node.text and above in ("files", "hidden", "env"):
        message = f"{quoted(key)} has no value, which {'unsets' if above == 'env' else 'deletes'} it"
        mend = 'write `""` for empty text, or `null` if that is meant; text that starts with `#` needs quotes'
        yield _warning(node.span, "missing-value", message, mend)
    elif isinstance(value, str) and value:
        if "{{" in value:
            yield from _unfilled(node, names)
        if not node.style:
            yield from _in_unquoted_text(node, key == "content" or above in ("files", "hidden"))


def _unfilled(node: Node, names: Container[str]) -> Iterator[Diagnostic]:
    for found in _BRACES.finditer(node.text):
        if found[2] in names:
            span = node.locate(found.start(), len(found[0]))
            message = f"{quoted(found[0])} stays as typed, since it has no `$`"
            yield _warning(span, "missing-dollar", message, f"write `${{{{ {visible(found[1])} }}}}`")


def _in_unquoted_text(node: Node, is_file: bool) -> Iterator[Diagnostic]:
    text = node.text
    if comment := _COMMENT.match(node.source.text, node.end):
        message = f"YAML reads ` #` as the start of a comment, so this text is only {quoted(text)}"
        mend = f"{in_quotes(text + comment[0])}; for a comment, put a space after the `#`"
        yield _warning(node.source.span(*comment.span()), "cut-by-comment", message, mend)
    elif (comment := _ANY_COMMENT.match(node.source.text, node.end)) and _splits_quotes(text, comment[0]):
        message = f"YAML reads ` #` as the start of a comment even between these quotes, so this is only {quoted(text)}"
        span = node.source.span(*comment.span())
        yield _warning(span, "cut-by-comment", message, in_quotes(text + comment[0]))
    if text[0] in CURLY_QUOTES and text[-1] in CURLY_QUOTES:
        mend = "type straight quotes; to keep the curly ones, put straight ones around them"
        yield _warning(node.span, "curly-quoted-text", "these curly quotes become part of the text", mend)
    elif is_file and text.endswith("\\n"):
        message = "outside double quotes, `\\n` is a backslash and an `n`, not a line end"
        mend = "put the text in double quotes; to keep the backslash, use single quotes"
        yield _warning(node.span, "literal-escape", message, mend)
