"""A profile's regular expressions. They run on what a harness sends, so they are RE2 and cannot hang."""

from collections import deque
from functools import cache
from importlib import import_module
from typing import Any


@cache
def _compiled(pattern: str) -> Any:
    re2 = import_module("re2")
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern.encode(errors="replace"), options)
    except re2.error as error:
        cause = error.args[0]
        raise ValueError(cause.decode(errors="replace") if isinstance(cause, bytes) else cause) from None


def search(pattern: str, text: str) -> bool:
    """Whether the pattern is found anywhere. Raises ValueError if it is not RE2."""
    return _compiled(pattern).search(text.encode(errors="replace")) is not None


def last_match(pattern: str, text: str) -> tuple[str, str, str] | None:
    """The text before the pattern's last match, the match, and the text after it."""
    data = text.encode(errors="replace")
    for found in deque(_compiled(pattern).finditer(data), maxlen=1):
        before, match, after = data[: found.start()], found[0], data[found.end() :]
        return before.decode(errors="replace"), match.decode(errors="replace"), after.decode(errors="replace")
    return None
