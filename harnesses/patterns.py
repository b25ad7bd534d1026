"""A profile's regular expressions. They run on what a harness sends, so they are RE2 and cannot hang."""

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
