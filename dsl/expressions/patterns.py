"""Regular expressions, on RE2. Text is passed as UTF-8 bytes, because RE2 refuses a str with a lone surrogate."""

import re
from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module
from typing import Any

from ...common.text import visible


class BadPattern(ValueError):
    def __init__(self, message: str, mend: str) -> None:
        super().__init__(message)
        self.mend = mend


class Pattern:
    def __init__(self, source: str) -> None:
        re2: Any = import_module("re2")  # It has no type stubs, and most scenarios do not need it.
        options = re2.Options()
        options.log_errors = False
        try:
            self._compiled: Any = re2.compile(_encode(source), options)
        except (re2.error, UnicodeDecodeError) as error:
            cause = error.args[0]
            reason = cause.decode(errors="replace") if isinstance(cause, bytes) else str(cause)
            raise BadPattern(f"bad regular expression: {visible(reason[:100])}", _mend(source)) from None
        if "\\C" in source.replace("\\\\", ""):
            raise BadPattern("bad regular expression: \\C matches part of a character", "write `.`")
        self.groups: int = self._compiled.groups

    def search(self, text: str, skip: int = 0) -> tuple[int, int] | None:
        """Where the first match starts and ends.

        It starts after the first `skip` characters, which anchors still see.
        """
        data = _encode(text)
        found = next(self._matches(data, len(_encode(text[:skip]))), None)
        return found and (len(_decode(data[: found.start()])), len(_decode(data[: found.end()])))

    def findall(self, text: str) -> Iterator[list[str]]:
        """The groups of each match, or the whole match if the pattern has none."""
        for found in self._matches(_encode(text)):
            yield [_decode(group) for group in found.groups(b"") or [found.group()]]

    def split(self, text: str) -> Iterator[str]:
        data, position = _encode(text), 0
        for found in self._matches(data):
            yield _decode(data[position : found.start()])
            position = found.end()
        yield _decode(data[position:])

    def _matches(self, data: bytes, position: int = 0) -> Iterator[Any]:
        while position <= len(data) and (found := self._compiled.search(data, position)):
            start, end = found.span()
            # Skip an empty match that falls between the bytes of one character.
            if start == len(data) or data[start] & 0xC0 != 0x80:
                yield found
            position = end + (start == end)


@lru_cache(maxsize=64)
def compile_pattern(source: str) -> Pattern:
    """Compiles a pattern, with a cache. Raises BadPattern."""
    return Pattern(source)


def _mend(source: str) -> str:
    if re.search(r"\(\?<?[=!]", source):
        return "RE2 has no look-ahead or look-behind: join two checks with `and`"
    if re.search(r"\\[1-9]", source):
        return "RE2 has no back-references"
    return "put `\\` before a character that stands for itself, or use `contains` for plain text"


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")
