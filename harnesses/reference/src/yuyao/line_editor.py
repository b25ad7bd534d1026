"""Edits one input. It is drawn on a single row that scrolls sideways, so no width or resize can break it."""

import os
import re
import sys
import unicodedata

from .keyboard import CTRL_C, CTRL_D, HUNG_UP, Keyboard, Text

CLEAR_ROW = "\r\x1b[K"


def draw(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def printable(text: str) -> str:
    """Replaces control characters, so that text from the model, a tool or a paste cannot control the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text.replace("\r\n", "\n"))


def columns() -> int:
    return os.get_terminal_size(0).columns or 80


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


class LineEditor:
    def __init__(self, keyboard: Keyboard, prompt: str, history: list[str]) -> None:
        self._keyboard = keyboard
        self._prompt = prompt
        self._entries = [*history, ""]
        self._entry = len(history)
        self._before: str = ""  # the text on each side of the cursor
        self._after: str = ""

    def read(self) -> str | None:
        """Returns the input, or None if the user wants to leave."""
        warned = False
        while True:
            self._redraw()
            key = self._keyboard.next()
            text = self._before + self._after
            if isinstance(key, Text):
                self._before += key
            elif key in ("\r", "\n", "\r\n"):
                draw(f"{CLEAR_ROW}{self._prompt}{printable(text)}\n")
                return text
            elif key == HUNG_UP or (not text and (key == CTRL_D or (key == CTRL_C and warned))):
                draw("\n")
                return None
            elif key == CTRL_C:
                draw(f"{CLEAR_ROW}Press Ctrl+C again to leave.\n")
                self._before = self._after = ""
            else:
                self._edit(key)
            warned = key == CTRL_C

    def _edit(self, key: str) -> None:
        text, cursor = self._before + self._after, len(self._before)
        match key.replace("\x1bO", "\x1b["):
            case "\x1b[A" | "\x10":
                self._recall(-1)
            case "\x1b[B" | "\x0e":
                self._recall(+1)
            case "\x1b[D" | "\x02":
                self._before, self._after = text[: max(cursor - 1, 0)], text[max(cursor - 1, 0) :]
            case "\x1b[C" | "\x06":
                self._before, self._after = text[: cursor + 1], text[cursor + 1 :]
            case "\x1b[H" | "\x01":
                self._before, self._after = "", text
            case "\x1b[F" | "\x05":
                self._before, self._after = text, ""
            case "\x7f" | "\x08":
                self._before = self._before[:-1]
            case "\x1b[3~" | "\x04":
                self._after = self._after[1:]
            case "\x0b":
                self._after = ""
            case "\x15":
                self._before = ""
            case "\x17":
                self._before = re.sub(r"\S*\s*$", "", self._before)
            case _:
                pass  # a key with no meaning here

    def _recall(self, step: int) -> None:
        self._entries[self._entry] = self._before + self._after
        self._entry = min(max(self._entry + step, 0), len(self._entries) - 1)
        self._before, self._after = self._entries[self._entry], ""

    def _redraw(self) -> None:
        room = max(columns() - len(self._prompt) - 1, 1)
        before, after = (re.sub(r"[\n\t]", " ", printable(part)) for part in (self._before[-room:], self._after[:room]))
        while _width(before) > room:
            before = before[1:]
        while _width(before + after) > room:
            after = after[:-1]
        draw(CLEAR_ROW + self._prompt + before + after + "\b" * _width(after))
