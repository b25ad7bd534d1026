"""Finds a harness's question for permission on its screen. It does no I/O."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...common.data import Data
from ...harnesses.launch import Dialog
from ...harnesses.patterns import last_match
from ...records.conversation import Reply

_SEARCHED = 100_000
"""How many characters at the end of the screen and its scroll-back are searched."""
_FRAME = " " + "".join(map(chr, range(0x2500, 0x2580)))
"""The space, and the characters that draw boxes."""
_TICKING = re.compile(r"[\d\u2800-\u28ff]")


@dataclass(frozen=True)
class Question:
    """Two of these are equal if they ask the same, wherever the cursor is and whatever blinks."""

    subject: str
    """The letters and digits of the part that says what it is about."""
    text: str = field(compare=False)
    ending: str = field(compare=False)
    """The part that the profile's `question` pattern matched."""

    @property
    def look(self) -> str:
        """Its text without what a clock or a spinner changes. A moved marker does change it."""
        return _TICKING.sub("", self.text)


def find_question(dialog: Dialog, screen: str) -> Question | None:
    if not (parts := ending_of(dialog.question, screen[-_SEARCHED:])):
        return None
    above, ending = parts
    heading = last_match(dialog.start, above) if dialog.start else None
    body = heading[1] + heading[2] if heading else above if dialog.start else ""
    return Question(_letters(body or ending), _without_frame(body + ending), ending)


def ending_of(pattern: str, screen: str) -> tuple[str, str] | None:
    """The text above the pattern's last match, and the match. None if there is text below: the harness has gone on."""
    parts = last_match(pattern, screen)
    return parts[:2] if parts and not parts[2].strip() else None


def written_by_model(question: Question, screen: str, replies: Iterable[Reply]) -> bool:
    """Whether the end of the screen only repeats something that the model wrote, and so is not a question."""
    ending, shown = _letters(question.ending), _letters(screen[-_SEARCHED:])
    texts = (
        text for reply in replies for text in _texts([reply.say, reply.think, *(c.arguments for c in reply.calls)])
    )
    # If the text is on the screen twice, the harness has asked for real, below the model's imitation.
    return any(ending in text and shown.endswith(text) and shown.count(text) == 1 for text in map(_letters, texts))


def _texts(value: Data) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _without_frame(text: str) -> str:
    return "\n".join(filter(None, (line.strip(_FRAME) for line in text.splitlines())))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
