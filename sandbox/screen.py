"""pyte's screen with what today's programs rely on: scroll-back, scroll regions, the alternate screen, wrapped lines.

Only text is kept. Colours and styles are dropped, since no check can see them.
"""

from collections import defaultdict, deque
from functools import cache
from unicodedata import category, east_asian_width

import pyte
from pyte import modes
from pyte.screens import Char, StaticDefaultDict

SCROLL_BACK = 10_000
_LONGEST_CELL = 32
# A row that wraps holds this mark in an extra column, so that the mark moves with the row.
_WRAP_COLUMN, _WRAP = -1, Char("wrap")

Row = StaticDefaultDict[int, Char]


@cache
def _cell(character: str) -> tuple[Char, int]:
    if category(character) in ("Mn", "Me", "Cf"):
        return Char(character), 0
    return Char(character), 2 if east_asian_width(character) in "WF" else 1


def _render(row: Row, columns: int) -> str:
    """A row as text. It ends in a line feed unless it wraps."""
    last = min(max(row, default=-1) + 1, columns)
    text = "".join([row[column].data for column in range(last)])
    return text if row.get(_WRAP_COLUMN) is _WRAP else text.rstrip(" ") + "\n"


class Screen(pyte.Screen):
    lines: int

    def __init__(self, columns: int, lines: int) -> None:
        self.history: deque[str] = deque(maxlen=SCROLL_BACK)
        self.scrolled = 0
        self.overflowed = False
        self._hidden: dict[int, Row] | None = None
        self._saved = (0, 0)
        super().__init__(columns, lines)

    def rows(self) -> list[str]:
        return [_render(self.buffer[y], self.columns) for y in range(self.lines)]

    def use_alternate(self, wanted: bool) -> None:
        if wanted and self._hidden is None:
            self._hidden, self.buffer = self.buffer, defaultdict(lambda: Row(self.default_char))
        elif not wanted and self._hidden is not None:
            self._hidden, self.buffer = None, self._hidden

    def draw(self, data: str) -> None:
        # pyte's own `draw` drops the rest of the text after a joiner or a variation selector.
        cursor, row = self.cursor, self.buffer[self.cursor.y]
        for character in data:
            cell, width = _cell(character)
            if width == 0:
                column = max(0, cursor.x - (2 if row[max(0, cursor.x - 1)].data == "" else 1))
                row[column] = Char((row[column].data + character)[:_LONGEST_CELL])
                continue
            if cursor.x + width > self.columns:
                if modes.DECAWM in self.mode:
                    row[_WRAP_COLUMN] = _WRAP
                    self.carriage_return()
                    self.index()
                    row = self.buffer[cursor.y]
                else:
                    cursor.x = max(0, self.columns - width)
            if modes.IRM in self.mode:
                self.insert_characters(width)
            row[cursor.x] = cell
            if width == 2:
                row[cursor.x + 1] = Char("")
            cursor.x += width

    def _region(self) -> tuple[int, int]:
        return self.margins or (0, self.lines - 1)

    def _shift(self, top: int, bottom: int, up: int) -> None:
        rows = {y: self.buffer.pop(y) for y in range(top, bottom + 1) if y in self.buffer}
        self.buffer.update({y - up: row for y, row in rows.items() if top <= y - up <= bottom})

    def _retire(self, count: int) -> None:
        if self._hidden is None:
            self.overflowed |= len(self.history) + count > SCROLL_BACK
            self.history.extend(_render(self.buffer[y], self.columns) for y in range(count))
        self.scrolled += count

    def scroll_up(self, count: int = 1) -> None:
        top, bottom = self._region()
        count = min(count or 1, bottom - top + 1)
        if top == 0:
            self._retire(count)
        self._shift(top, bottom, count)

    def scroll_down(self, count: int = 1) -> None:
        self._shift(*self._region(), -(count or 1))

    def index(self) -> None:
        if self.cursor.y == self._region()[1]:
            self.scroll_up()
        else:
            self.cursor_down()

    def reverse_index(self) -> None:
        if self.cursor.y == self._region()[0]:
            self.scroll_down()
        else:
            self.cursor_up()

    def insert_lines(self, count: int | None = None) -> None:
        self._move_lines(-(count or 1))

    def delete_lines(self, count: int | None = None) -> None:
        self._move_lines(count or 1)

    def _move_lines(self, up: int) -> None:
        top, bottom = self._region()
        if top <= self.cursor.y <= bottom:
            self._shift(self.cursor.y, bottom, up)
            self.carriage_return()

    # The margins stop only a cursor that is between them; pyte would pull one in from outside.
    def cursor_up(self, count: int | None = None) -> None:
        top = self._region()[0]
        self.cursor.y = max(self.cursor.y - (count or 1), top if self.cursor.y >= top else 0)

    def cursor_down(self, count: int | None = None) -> None:
        bottom = self._region()[1]
        self.cursor.y = min(self.cursor.y + (count or 1), bottom if self.cursor.y <= bottom else self.lines - 1)

    def set_margins(self, top: int | None = None, bottom: int | None = None) -> None:
        super().set_margins(top or 1, bottom or self.lines)

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        row = self.buffer[self.cursor.y]
        for column in list(row):
            if how == 2 or (0 <= column <= self.cursor.x if how == 1 else not 0 <= column < self.cursor.x):
                del row[column]

    def erase_in_display(self, how: int = 0, *args: object, **kwargs: object) -> None:
        if how == 3:
            self.history.clear()
            return
        for y in list(self.buffer):
            if how == 2 or (y < self.cursor.y if how == 1 else y > self.cursor.y):
                del self.buffer[y]
        self.erase_in_line(how)

    def save_cursor(self) -> None:
        self._saved = self.cursor.x, self.cursor.y

    def restore_cursor(self) -> None:
        self.cursor.x, self.cursor.y = min(self._saved[0], self.columns), min(self._saved[1], self.lines - 1)

    def resize(self, lines: int | None = None, columns: int | None = None) -> None:
        """Resizes the screen.

        Rows above the cursor that no longer fit go to the scroll-back. Lines are not rewrapped.
        """
        lines, columns = lines or self.lines, columns or self.columns
        excess = max(0, self.cursor.y + 1 - lines)
        self._retire(excess)
        self._shift(0, self.lines - 1, excess)
        for y in range(lines, self.lines):
            self.buffer.pop(y, None)
        self.lines, self.columns, self.margins = lines, columns, None
        self.tabstops = set(range(8, columns, 8))
        self.cursor.x, self.cursor.y = min(self.cursor.x, columns - 1), self.cursor.y - excess
