"""Decodes the text of users' files, quotes text for messages, and suggests words for typos."""

import json
import re
from collections.abc import Iterable

_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
# Python calls these printable, but they leave no mark: joiners, fillers, variation selectors, blank Braille.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")

# Maps a word that other tools use to the words that bench may use for the same thing.
_OTHER_WORDS = {
    **dict.fromkeys(("bash", "command", "run"), ("shell",)),
    **dict.fromkeys(("expect", "check"), ("assert",)),
    **dict.fromkeys(("prompt", "user"), ("stimulus",)),
    **dict.fromkeys(("reply", "response", "assistant"), ("say", "model")),
    **dict.fromkeys(("setup", "files"), ("seed",)),
    **dict.fromkeys(("times", "count"), ("repeat",)),
    **dict.fromkeys(("content", "contents"), ("text", "say", "body")),
    **dict.fromkeys(("exit_code", "returncode"), ("exit",)),
    **dict.fromkeys(("file", "file_path"), ("path",)),
    **dict.fromkeys(("args", "input"), ("arguments",)),
    **{f"{side}_{word}": (side,) for side in ("old", "new") for word in ("string", "str", "text")},
    "name": ("id", "tool"),
    "title": ("summary",),
    "text": ("content", "say"),
    "msg": ("message",),
    "sleep": ("wait",),
    "timeout": ("hang",),
    **{f"sig{name.lower()}": (name,) for name in ("INT", "TERM", "KILL", "HUP")},
}


class EncodingError(ValueError):
    """Bytes that are not text. `before` is the text up to the first bad one."""

    def __init__(self, message: str, before: str) -> None:
        super().__init__(message)
        self.before = before


def decode(data: bytes) -> str:
    """Decodes UTF-8, UTF-16 or UTF-32, and leaves line ends as they are.

    UTF-16 and UTF-32 are recognised by a byte-order mark, or by starting with an ASCII character.
    """
    try:
        return data.decode(json.detect_encoding(data)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace").lstrip("\ufeff")
        line = before.count("\n") + 1
        message = f"byte 0x{error.object[error.start]:02X} on line {line} is not valid {error.encoding.upper()}"
        if error.encoding == "utf-8":
            message += "; the file is binary, or saved in a legacy encoding such as Windows-1252"
        raise EncodingError(message, before) from None


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def visible(text: str, keep: str = "") -> str:
    """The text with escapes for the characters that a terminal would hide or obey, except those in `keep`."""
    if text.isprintable() and (text.isascii() or not _BLANK.search(text)):
        return text
    hidden = (c for c in set(text).difference(keep) if not c.isprintable() or _BLANK.match(c))
    return text.translate({ord(c): _ESCAPES.get(c) or _escape(ord(c)) for c in hidden})


def _escape(code: int) -> str:
    """A Unicode escape. The shorter `\\x1b` is not used, because it would not be an escape if pasted into a check."""
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def quoted(text: str, width: int = 60) -> str:
    """Puts a user's text in backticks for a message, shortened and with hidden characters escaped."""
    return f"`{visible(text if len(text) <= width else text[: width - 3] + '...')}`"


def closest(word: str, choices: Iterable[str], likeness: float = 0.7) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    from difflib import get_close_matches

    folded = {choice.lower().replace("-", "_"): choice for choice in choices}
    matches = get_close_matches(word[:100].lower().replace("-", "_"), folded, n=1, cutoff=likeness)
    return folded[matches[0]] if matches else None


def likeliest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is a synonym of, or else a misspelling of."""
    known = list(choices)
    return next((own for own in _OTHER_WORDS.get(word.lower(), ()) if own in known), None) or closest(word, known)


def suggest(word: str, choices: Iterable[str], plural: str) -> str | None:
    """A hint for an unknown word: the likeliest choice, then the list of all choices."""
    known = list(choices)
    if not known:
        return None
    listing = f"{plural}: {', '.join(map(visible, known[:30]))}{', ...' if len(known) > 30 else ''}"
    guess = likeliest(word, known)
    return f"did you mean {quoted(guess)}? ({listing})" if guess else listing
