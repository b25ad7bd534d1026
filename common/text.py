"""Text as people save it, and text as a message may show it."""

import json
import re
from collections.abc import Iterable

_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
# Python calls these printable, but they leave no mark: joiners, fillers, variation selectors, blank Braille.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")

# What other tools call a thing -> what bench may call it.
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
    """UTF-8, UTF-16 or UTF-32. The wide ones need a byte-order mark or an ASCII start. Line ends stay as they are."""
    try:
        return data.decode(json.detect_encoding(data)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace").lstrip("\ufeff")
        line = before.count("\n") + 1
        message = f"byte 0x{error.object[error.start]:02X} on line {line} is not valid {error.encoding.upper()}"
        if error.encoding == "utf-8":
            message += "; the file is binary, or saved in a legacy encoding such as Windows-1252"
        raise EncodingError(message, before) from None


def visible(text: str, keep: str = "") -> str:
    """The text with escapes for the characters that a terminal would hide or obey, except those in `keep`."""
    if text.isprintable() and (text.isascii() or not _BLANK.search(text)):
        return text
    hidden = (c for c in set(text).difference(keep) if not c.isprintable() or _BLANK.match(c))
    return text.translate({ord(c): _ESCAPES.get(c) or _escape(ord(c)) for c in hidden})


def _escape(code: int) -> str:
    """Not `\\x1b`, which the expression language would keep as typed if it were pasted into a check."""
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def quoted(text: str, width: int = 60) -> str:
    """A user's text, as a message shows it."""
    return f"`{visible(text if len(text) <= width else text[: width - 3] + '...')}`"


def closest(word: str, choices: Iterable[str], likeness: float = 0.7) -> str | None:
    """The choice that `word` is most likely a slip for."""
    from difflib import get_close_matches

    folded = {choice.lower().replace("-", "_"): choice for choice in choices}
    matches = get_close_matches(word[:100].lower().replace("-", "_"), folded, n=1, cutoff=likeness)
    return folded[matches[0]] if matches else None


def likeliest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is another name for, or else a slip for."""
    known = list(choices)
    return next((own for own in _OTHER_WORDS.get(word.lower(), ()) if own in known), None) or closest(word, known)


def suggest(word: str, choices: Iterable[str], plural: str) -> str | None:
    """A mend for an unknown word: the likeliest choice, then the list of them."""
    known = list(choices)
    if not known:
        return None
    listing = f"{plural}: {', '.join(map(visible, known[:30]))}{', ...' if len(known) > 30 else ''}"
    guess = likeliest(word, known)
    return f"did you mean {quoted(guess)}? ({listing})" if guess else listing
