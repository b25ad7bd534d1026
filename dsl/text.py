"""Text as people save it, and text as a message may show it."""

import codecs
import re
from collections.abc import Iterable

# The UTF-32 marks come first, since one of them starts with a UTF-16 mark.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)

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
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Line ends stay as they are."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked_encoding(data)
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace").lstrip("\ufeff")
        line = before.count("\n") + 1
        message = f"byte 0x{data[error.start]:02X} on line {line} is not valid {encoding.upper()}"
        if encoding == "utf-8":
            message += "; the file is binary, or saved in a legacy encoding such as Windows-1252"
        raise EncodingError(message, before) from None


def _unmarked_encoding(data: bytes) -> str:
    """Wide encodings give themselves away by where the zero bytes of ASCII characters fall."""
    head = data[:4096]
    if 0 not in head:
        return "utf-8"
    # Tabs and line ends are no planes in use, so a table of one-letter cells in UTF-16 is not taken for UTF-32.
    if len(data) % 4 == 0:
        if not any(head[3::4]) and max(head[2::4]) <= 3 and 0 in head[1::4]:
            return "utf-32-le"
        if not any(head[0::4]) and max(head[1::4]) <= 3 and 0 in head[2::4]:
            return "utf-32-be"
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if len(data) % 2 == 0 and abs(even - odd) > len(head) // 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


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
