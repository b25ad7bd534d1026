"""Finds traps: values with which a check would hold whatever the harness did.

Lint looks for them in the values that a scenario spells out, and the evaluator in those that it computes.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from operator import ge, gt, le, lt
from typing import Any, Literal, TypeAlias

from ...common.text import quoted
from .patterns import BadPattern, Pattern

ORDERS: dict[str, Callable[[Any, Any], bool]] = {"<": lt, "<=": le, ">": gt, ">=": ge}
Notation: TypeAlias = Literal["hex", "sha256", "mode", "part of hex", "part of a mode"]
FIELDS: dict[str, Notation] = {"hex": "hex", "sha256": "sha256", "mode": "mode"}
"""The fields of a file whose text always has one fixed form."""


@dataclass(frozen=True, slots=True)
class Trap:
    cause: str
    mend: str

    def __str__(self) -> str:
        return f"{self.cause}; {self.mend}"


# Matches a variable that nothing expands. `$id.tsx` and `Outer$Inner.class` are real file names, so a bare `$NAME`
# counts only if it is well known or a whole part of the path.
_PLACEHOLDER = re.compile(
    r"\$?\{\{[^{}]+\}\}|\$\{[^{}]+\}|\$\([^()]+\)|%[A-Z_]{4,}%"
    r"|\$(?:HOME|PWD|OLDPWD|TMPDIR|USER|XDG_\w+)\b|(?<![^/])\$[A-Z][A-Z0-9_]*(?![^/])"
)
_BRACES = re.compile(r"\{(?=[^{}]*(?:,|\.\.))[^{}]*\}|(?<=\*\.)\{[^{}]*\}")
_CLASS = re.compile(r"\[!?\]?[^\[\]]*\]")
_OTHER_GLOBS = (
    (r"\[\^", "write `[!...]`"),
    (r"\[:[a-z]+:\]", "write a range, such as `[0-9]`"),
    (r"[?*+@](?=\([^()]*\|)\([^()]*\)|(?<![^/.])[!@]\([^()]*\)|^!(?=.*\*)", "filter the list with `for` and `if`"),
    (r"\\[.*?\[]", "a glob is no regular expression: write one such as `*.log`, and `[*]` for a star itself"),
)


def in_path(path: str) -> Trap | None:
    """Finds something in a path that a shell or a template would expand, but that `file` takes literally."""
    if trap := _unexpanded(path):
        return trap
    if "*" in path:
        return Trap(f"`file` takes one path, so it looks for a file named {quoted(path)}", "use `files(GLOB)`, a list")
    return None


def in_glob(glob: str) -> Trap | None:
    for syntax, mend in _OTHER_GLOBS:
        if found := re.search(syntax, glob):
            return Trap(f"{quoted(found[0])} has no special meaning in a glob", mend)
    return _unexpanded(_CLASS.sub("?", glob))


def _unexpanded(path: str) -> Trap | None:
    if found := _PLACEHOLDER.search(path):
        mend = "write `~/` for the home" if found[0].strip("${}") == "HOME" else 'join the parts, as in `name + ".txt"`'
        cause = f"{quoted(found[0])} is not filled in, so this looks for a file of that very name"
    elif found := _BRACES.search(path):
        mend = 'write each out, as in `files("*.a") + files("*.b")`'
        cause = f"the braces in {quoted(found[0])} are not expanded, so this looks for a file with braces in its name"
    else:
        return None
    bracketed = re.sub(r"[${%]", r"[\g<0>]", found[0])
    return Trap(cause, f"{mend}; if you do mean that name, put {quoted(bracketed)} in a `files` glob")


_WHOLE_TEXT = re.compile(
    r"(?:\(\?i?[ms]+i?\)\^\(?\.|\(\?i?s\)\\A\(?\.|(?:\^|\\A)\(?(?:\[\\s\\S\]|\[\\S\\s\]|\(\.\|\\n\)))\*\??\)?(?:\$|\\z)"
)


@lru_cache(maxsize=256)
def in_pattern(pattern: str) -> Trap | None:
    """Finds a pattern that matches any text, given that `matches` looks anywhere in the text."""
    if not (_WHOLE_TEXT.fullmatch(pattern) or _needs_no_text(pattern)):
        return None
    mend = "make it need some text: drop a stray `|`, write `+` for `*`, or put it between `^` and `$`"
    return Trap(
        f"the pattern {quoted(pattern)} matches any text" if pattern else "an empty pattern matches any text", mend
    )


def _needs_no_text(pattern: str) -> bool:
    """Whether the pattern matches empty text at the start of every text, or at the end of every text.

    Three neighbours are enough to try, because anchors tell only word characters, line feeds and the rest apart.
    """
    try:
        if not Pattern(pattern).search(""):
            return False
        ends = Pattern(rf"\A(?:{pattern})(?s:.)\z"), Pattern(rf"\A(?s:.)(?:{pattern})\z")
    except BadPattern:
        return False
    return any(all(end.search(neighbour) for neighbour in "a \n") for end in ends)


_HEX_MEND = 'write two lower-case digits for each byte, with no spaces or `0x`, as in "efbbbf"'
_MODE_MEND = 'write three octal digits, such as "755", or four with a special bit, such as "4755"'
_NOTATIONS: dict[Notation, tuple[str, str, str]] = {
    "hex": (r"(?:[0-9a-f]{2})*+", "`hex` is never", _HEX_MEND),
    "sha256": (r"[0-9a-f]{64}", "`sha256` is never", "write all 64 digits in lower case, with nothing around them"),
    "mode": (r"[1-7]?[0-7]{3}", "`mode` is never", _MODE_MEND),
    "part of hex": (r"[0-9a-f]*", "hexadecimal from bench never holds", _HEX_MEND),
    "part of a mode": (r"[1-7]?[0-7]{0,3}", "`mode` never holds", _MODE_MEND),
}


def part_of(notation: Notation) -> Notation:
    return "part of a mode" if notation in ("mode", "part of a mode") else "part of hex"


def in_notation(notation: Notation, operator: str, text: str) -> Trap | None:
    """Finds text that a field in this notation can never equal (`==`) or hold (`contains`, `matches`)."""
    if operator == "matches":
        text = _foreign_digits(text)
    form, never, mend = _NOTATIONS[notation if operator == "==" else part_of(notation)]
    if re.fullmatch(form, text):
        return None
    return Trap(f"{never} {quoted(text) if text else 'empty'}", mend)


def _foreign_digits(pattern: str) -> str:
    """The first part of the pattern that asks for upper case, a space or `0x`. Empty if there is none."""
    plain = re.sub(r"\\[pPx]\{\w+\}|\\x..|\\.|\(\?P?<\w+>|\[\^[^\]]*\]|(?: |0x)[?*]", "~", pattern)
    capitals = [] if re.search(r"\(\?[a-zA-Z]*i", pattern) else re.findall(r"[0-9]*+[A-F][0-9A-F]*", plain)
    foreign = [digits for digits in capitals if digits.lower() not in plain]
    return next(iter(foreign + re.findall(r"0x| ", _CLASS.sub("~", plain))), "")


_AMOUNT = re.compile(
    r"([$€£¥]?)([+-]?(?:(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]++)(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][+-]?[0-9]{1,3})?)"
    r" ?(%|ms|s|[kKMG]i?B)?"
)
_VERSION = re.compile(r"v?[0-9]{1,9}(?:\.[0-9]{1,9})+")


def in_order(operation: str, texts: Sequence[str]) -> Trap | None:
    """Finds numbers that are ordered as text, by `<`, `min`, `sorted` and the like, where that changes the outcome."""
    texts = texts if operation in ORDERS else [text for text in texts if text.strip()]
    if amounts := _amounts(texts):
        numbers, kind, mend = amounts, "numbers", "convert each with `number(x)`, and write numbers without quotes"
    elif operation != "sorted" and (versions := _versions(texts)):
        numbers, kind, mend = versions, "versions", 'order the parts, as in `number(findall(x, "\\d+")[1])`'
    else:
        return None
    pair = _disagreement(operation, texts, numbers)
    return pair and Trap(
        f"{quoted(pair[0])} and {quoted(pair[1])} are ordered as text, not as the {kind} they spell", mend
    )


def _amounts(texts: Sequence[str]) -> list[Decimal]:
    """The numbers, if each text is one and all have the same unit."""
    found = [amount for text in texts if (amount := _AMOUNT.fullmatch(text.strip()))]
    if len(found) < len(texts) or len({(amount[1], amount[3]) for amount in found}) > 1:
        return []
    return [Decimal(amount[2].replace(",", "")) for amount in found]


def _versions(texts: Sequence[str]) -> list[tuple[int, ...]]:
    if not all(_VERSION.fullmatch(text.strip()) for text in texts):
        return []
    return [tuple(map(int, re.findall("[0-9]+", text))) for text in texts]


def _disagreement(operation: str, texts: Sequence[str], numbers: Sequence[Any]) -> tuple[str, str] | None:
    if operation in ORDERS:
        return None if ORDERS[operation](*texts) == ORDERS[operation](*numbers) else (texts[0], texts[1])
    number_of = dict(zip(texts, numbers, strict=True))
    as_text = sorted(texts, reverse=operation == "max")
    as_numbers = sorted(texts, key=lambda text: number_of[text], reverse=operation == "max")
    pairs = zip(as_text if operation == "sorted" else as_text[:1], as_numbers, strict=False)
    return next(((one, other) for one, other in pairs if number_of[one] != number_of[other]), None)
