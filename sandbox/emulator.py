"""Turns a program's output into changes of the screen, and answers its queries as a plain xterm would.

Escape sequences are parsed here, because pyte's parser prints parts of those that it does not know.
"""

import codecs
import re
from collections.abc import Callable, Mapping

import pyte

from .screen import Screen

_TOKEN = re.compile(
    r"""(?P<text>[^\x00-\x1f\x7f-\x9f]+)
      | \x1b\[ (?P<prefix>[<=>?]?) (?P<numbers>[0-?]*) (?P<command>[ -/]*[@-~])
      | \x1b (?P<string>[\]PX^_][^\x07\x18\x1a\x1b]*) (?:[\x07\x18\x1a]|\x1b\\|(?=\x1b[^\\]))
      | (?P<unfinished>\x1b (?:\[[0-?]*[ -/]* | [\]PX^_][^\x1b]*\x1b? | [ -/]*) \Z)
      | \x1b (?P<escape>[ -/]*[0-~])
      | (?P<control>.)""",
    re.VERBOSE | re.DOTALL,
)
_LONGEST_SEQUENCE = 256
_ALTERNATE = (47, 1047, 1049)
_MODE_NAMES = {
    1: "application-cursor",
    **dict.fromkeys(_ALTERNATE, "alternate-screen"),
    **dict.fromkeys((9, 1000, 1002, 1003), "mouse"),
    1004: "focus-reporting",
    2004: "bracketed-paste",
    2026: "synchronized-output",
}
_CURSOR, _WRAP, _ORIGIN = 25, 7, 6
_COMMANDS = {
    **{key: name for key, name in pyte.Stream.csi.items() if key not in "mcn"},
    "S": "scroll_up",
    "T": "scroll_down",
    "`": "cursor_to_column",
}
_ANSWERS = {
    "c": "\x1b[?62;22c",
    ">c": "\x1b[>0;276;0c",
    ">q": "\x1bP>|xterm(276)\x1b\\",
    "]10;?": "\x1b]10;rgb:ffff/ffff/ffff\x1b\\",
    "]11;?": "\x1b]11;rgb:0000/0000/0000\x1b\\",
}


class Emulator:
    def __init__(self, columns: int, rows: int, reply: Callable[[bytes], None]) -> None:
        self._screen = Screen(columns, rows)
        self._reply = reply
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""
        self._last = " "
        self._private = {_CURSOR, _WRAP}
        self._keyboard_depth = 0

    @property
    def overflowed(self) -> bool:
        return self._screen.overflowed

    def visible(self) -> str:
        return "\n".join(row.rstrip("\n ") for row in self._screen.rows()).rstrip("\n")

    def text(self) -> str:
        return "".join([*self._screen.history, *self._screen.rows()]).rstrip("\n")

    def state(self) -> tuple[int, list[str]]:
        return self._screen.scrolled, self._screen.rows()

    def modes(self) -> tuple[str, ...]:
        names = {_MODE_NAMES[mode] for mode in self._private if mode in _MODE_NAMES}
        others = {
            "hidden-cursor": _CURSOR not in self._private,
            "no-wrap": _WRAP not in self._private,
            "kitty-keyboard": self._keyboard_depth > 0,
        }
        return tuple(sorted(names | {name for name, is_on in others.items() if is_on}))

    def resize(self, columns: int, rows: int) -> None:
        self._screen.resize(rows, columns)

    def skip_to(self, modes: Mapping[int, bool]) -> None:
        """Goes on after a gap in the output, in which these modes were set."""
        self._decoder.reset()
        self._unfinished = ""
        for mode, is_on in modes.items():
            self._set_private(mode, is_on)

    def feed(self, data: bytes) -> None:
        text, self._unfinished = self._unfinished + self._decoder.decode(data), ""
        for token in _TOKEN.finditer(text):
            kind, value = token.lastgroup, token[token.lastindex or 0]
            if kind == "text":
                self._screen.draw(value)
                self._last = value[-1]
            elif kind == "command" and value != "m":
                self._command(token["prefix"], _numbers(token["numbers"]), value)
            elif kind == "control" and value in "\b\t\n\v\f\r":
                getattr(self._screen, pyte.Stream.basic[value])()
            elif kind == "escape":
                self._escape(value)
            elif kind == "string" and value in _ANSWERS:
                self._answer(_ANSWERS[value])
            elif kind == "unfinished":
                # Keep only the start and the last character of a long string, such as an image. Only its end matters.
                self._unfinished = value[:_LONGEST_SEQUENCE] + value[_LONGEST_SEQUENCE:][-1:]

    def _escape(self, name: str) -> None:
        if name == "c":
            self._screen.use_alternate(False)
            self._private, self._keyboard_depth = {_CURSOR, _WRAP}, 0
        if name == "E":
            self._screen.carriage_return()
        if name in pyte.Stream.escape:
            getattr(self._screen, pyte.Stream.escape[name])()

    def _command(self, prefix: str, numbers: list[int], command: str) -> None:
        screen, name, first = self._screen, prefix + command, numbers[0]
        if name in ("?h", "?l"):
            for mode in numbers:
                self._set_private(mode, name == "?h")
        elif name in ("H", "f", "r"):
            getattr(screen, _COMMANDS[name])(*numbers[:2])
        elif name in _COMMANDS and (name not in "hl" or first in (4, 20)):
            getattr(screen, _COMMANDS[name])(first)
        elif name in ("s", "u"):
            self._escape("7" if name == "s" else "8")
        elif name == "b":
            screen.draw(self._last * min(first or 1, screen.columns))
        elif name in (">u", "<u"):
            self._keyboard_depth = max(0, self._keyboard_depth + (1 if name == ">u" else -(first or 1)))
        else:
            self._query(name, first)

    def _query(self, name: str, number: int) -> None:
        """Answers a query.

        The kitty keyboard query is ignored, so programs go on expecting the keys that an xterm sends.
        """
        screen = self._screen
        if name in _ANSWERS and number == 0:
            self._answer(_ANSWERS[name])
        elif name in ("n", "?n") and number == 6:
            self._answer(f"\x1b[{name[:-1]}{screen.cursor.y + 1};{min(screen.cursor.x + 1, screen.columns)}R")
        elif (name, number) == ("n", 5):
            self._answer("\x1b[0n")
        elif (name, number) == ("t", 18):
            self._answer(f"\x1b[8;{screen.lines};{screen.columns}t")
        elif name == "?$p":
            state = 1 if number in self._private else 2 if number in (*_MODE_NAMES, _CURSOR, _WRAP) else 0
            self._answer(f"\x1b[?{number};{state}$y")

    def _set_private(self, mode: int, is_on: bool) -> None:
        screen = self._screen
        if is_on:
            self._private.add(mode)
        elif mode in _MODE_NAMES:
            self._private -= {other for other, name in _MODE_NAMES.items() if name == _MODE_NAMES[mode]}
        else:
            self._private.discard(mode)
        if mode in (1048, 1049):
            self._escape("7" if is_on else "8")
        if mode in _ALTERNATE:
            screen.use_alternate(is_on)
        elif mode in (_WRAP, _ORIGIN):
            (screen.set_mode if is_on else screen.reset_mode)(mode, private=True)

    def _answer(self, text: str) -> None:
        self._reply(text.encode())


def _numbers(text: str) -> list[int]:
    return [min(int(part[:6]), 9999) if part.isdigit() else 0 for part in text.split(";", 32)]
