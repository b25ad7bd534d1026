"""Keeps one copy on disk of what requests repeat. A table is a list of entries, and a field holds an entry's number.

docs/run-folder.md describes the two kinds of entry that refer to earlier ones: lists and edits.
"""

import json
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, cast, get_args, get_origin

from .serialize import Fetch, Store, dumps, restore

_ALIKE = 200
"""Two texts are compared if this many characters at their starts or at their ends are the same."""


@dataclass(frozen=True, slots=True)
class Edit:
    """A text that is an earlier one with another middle, as when a harness shortens an old result."""

    edit_of: int
    head: int
    """How many characters stay at the start."""
    middle: str
    tail: int


class TableWriter:
    def __init__(self, store: Store) -> None:
        """`store` is called for those fields of a value that belong in a table themselves."""
        self.entries: list[str] = []
        """Each entry, as JSON."""
        self._store = store
        self._by_json: dict[str, int] = {}
        self._by_id: dict[int, tuple[object, int]] = {}
        """The entry of each value, by `id`, so that a shared value is serialized once.

        It also keeps the value alive.
        """
        self._by_text: dict[str, int] = {}
        self._by_end: dict[str, str] = {}
        """The latest long text, by its first and by its last characters."""
        self._lists: dict[int, list[int]] = {}
        self._last_seen: dict[int, tuple[int, int]] = {}
        """For an entry, the latest list that holds it, and its first position there."""

    def add(self, value: object) -> int:
        if isinstance(value, str):
            if value not in self._by_text:
                self._by_text[value] = self._add_json(dumps(self._as_edit(value) or value))
            return self._by_text[value]
        if isinstance(value, tuple):
            return self._add_list([self.add(item) for item in cast(tuple[object, ...], value)])
        if id(value) not in self._by_id:
            self._by_id[id(value)] = value, self._add_json(dumps(value, store=self._store))
        return self._by_id[id(value)][1]

    def _add_json(self, text: str) -> int:
        number = self._by_json.setdefault(text, len(self.entries))
        if number == len(self.entries):
            self.entries.append(text)
        return number

    def _as_edit(self, text: str) -> Edit | None:
        if len(text) < 2 * _ALIKE:
            return None
        ends = text[:_ALIKE], text[-_ALIKE:]
        edits: list[Edit] = []
        for old in dict.fromkeys(self._by_end[end] for end in ends if end in self._by_end):
            head = _alike_at_start(old, text)
            tail = _alike_at_start(old[head:][::-1], text[head:][::-1])
            if head + tail >= _ALIKE:
                edits.append(Edit(self._by_text[old], head, text[head : len(text) - tail], tail))
        self._by_end.update(dict.fromkeys(ends, text))
        return min(edits, key=lambda edit: len(edit.middle), default=None)

    def _add_list(self, items: list[int]) -> int:
        written: list[int | list[int]] = []
        position = 0
        while position < len(items):
            source, start = self._last_seen.get(items[position], (-1, 0))
            earlier, length = self._lists.get(source, []), 0
            most = min(len(items) - position, len(earlier) - start)
            while length < most and earlier[start + length] == items[position + length]:
                length += 1
            written.append([source, start, start + length] if length > 1 else items[position])
            position += max(length, 1)
        number = self._add_json(json.dumps(written, separators=(",", ":")))
        self._lists[number] = items
        self._last_seen.update((items[index], (number, index)) for index in reversed(range(len(items))))
        return number


def _alike_at_start(one: str, other: str) -> int:
    """How many characters the two texts have in common at their start."""
    return bisect_left(range(len(one)), True, key=lambda last: not other.startswith(one[: last + 1]))


class TableReader:
    """Reads a table's entries. Raises ValueError if the table is damaged."""

    def __init__(self, entries: object, fetch: Fetch) -> None:
        if not isinstance(entries, list):
            raise ValueError("one of its tables is missing")
        self._fetch = fetch
        self._entries: list[object] = []
        self._restored: dict[tuple[Any, int], Any] = {}
        self._lists: dict[int, list[int]] = {}
        for number, entry in enumerate(cast(list[Any], entries)):
            if isinstance(entry, list):
                self._lists[number] = [item for part in cast(list[object], entry) for item in self._items(part, number)]
            is_edit = isinstance(entry, dict) and "edit_of" in entry
            self._entries.append(self._edited(restore(Edit, cast(object, entry))) if is_edit else cast(object, entry))

    def _items(self, part: object, before: int) -> list[int]:
        match part:
            case int() if 0 <= part < before and part not in self._lists:
                return [part]
            case [int(source), int(start), int(stop)] if 0 <= start < stop <= len(self._lists.get(source, ())):
                return self._lists[source][start:stop]
            case _:
                raise ValueError(f"entry {before} of a table refers to {json.dumps(part)[:60]}, which is not there")

    def _edited(self, edit: Edit) -> str:
        old: str = self.get(str, edit.edit_of)
        if min(edit.head, edit.tail) < 0 or edit.head + edit.tail > len(old):
            raise ValueError(f"an edit in a table does not fit entry {edit.edit_of}")
        return old[: edit.head] + edit.middle + old[len(old) - edit.tail :]

    def get(self, kind: Any, number: object) -> Any:
        """The entry as a value of type `kind`."""
        if not isinstance(number, int) or not 0 <= number < len(self._entries):
            raise ValueError(f"a table has no entry {json.dumps(number)[:60]}")
        if (kind, number) not in self._restored:
            self._restored[kind, number] = self._restore(kind, number)
        return self._restored[kind, number]

    def _restore(self, kind: Any, number: int) -> Any:
        if number not in self._lists:
            return restore(kind, self._entries[number], self._fetch)
        for option in (kind, *get_args(kind)):
            if get_origin(option) is tuple:
                item_kind = get_args(option)[0]
                return tuple(self.get(item_kind, item) for item in self._lists[number])
        raise ValueError(f"entry {number} of a table is a list, where one value is expected")
