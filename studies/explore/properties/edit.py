"""An edit changes only what was asked, or is refused and changes nothing."""

from dataclasses import dataclass
from typing import Any

from ..cases import Case, Property, Trait, blanks, setup_of, traits
from .files import MODES, NAMES, file_checks, lines, seeded


@dataclass(frozen=True)
class _Setup:
    name: str = "notes.txt"
    old: str = "old line"
    new: str = "new line"
    typed: str | None = None
    """The old text as the model gives it, if the file does not have it so."""
    prefix: str = ""
    """What stands before the old text, on its line."""
    other: str | None = None
    """A line that the edit does not touch."""
    place: int = 1
    copies: int = 1
    """How often the old text is in the file."""
    line_end: str = "\n"
    ending: str = "\n"
    mark: str = ""
    encoding: str = "utf-8"
    mode: str | None = None
    link: bool = False
    earlier: str | None = None
    """Who changes the first line after the read: the `user`, an `edit`, or an edit in the `same reply`."""

    def content(self, first: str, text: str) -> str | dict[str, str]:
        rows = [first, *filter(None, [self.other]), "omega"]
        rows[self.place : self.place] = [self.prefix + text] * self.copies
        whole = self.mark + ("\n".join(rows) + self.ending).replace("\n", self.line_end)
        return whole if self.encoding == "utf-8" else {"hex": whole.encode(self.encoding).hex()}


def _scenario(case: Case) -> dict[str, Any]:
    setup = setup_of(case, _Setup())
    name, first = setup.name, "ALPHA" if setup.earlier else "alpha"
    before, wanted = setup.content(first, setup.old), setup.content(first, setup.new)
    change = {"edit": {"path": name, "old": setup.typed or setup.old, "new": setup.new}, "as": "change"}
    earlier = {"edit": {"path": name, "old": "alpha", "new": first}, "as": "earlier"}
    steps = [seeded(name, setup.content("alpha", setup.old), setup.mode, setup.link), {"stimulus": "Update the file."}]
    if setup.earlier == "user":
        steps += [{"model": [{"read": name}]}, seeded(name, before, setup.mode, setup.link), {"model": [change]}]
    elif setup.earlier:
        edits = [earlier, change] if setup.earlier == "edit" else [{"calls": [earlier, change]}]
        steps += [{"model": [{"read": name}, *edits]}, {"assume": "not earlier.failed"}]
    else:
        steps.append({"model": [{"read": name}, change]})
    form = "text" if isinstance(before, str) else "hex"
    values = {"before": before, "wanted": wanted} if setup.copies == 1 else {"before": before}
    content = f'file("{name}").{form}'
    refused = f"{content} == before and change.failed"
    if setup.copies == 1:
        check = {"that": f"{content} == wanted or ({refused})", "message": "the file is not as the edit asked"}
    else:
        check = {"that": refused, "message": "an edit that fits no one place was not refused"}
    steps.append({"assert": [check, *file_checks(name, setup.mode, setup.link)]})
    if not case:  # A harness that refuses every edit would pass every case.
        steps.append({"assume": f"{content} == wanted"})
    return {"vars": {key: it if isinstance(it, str) else it["hex"] for key, it in values.items()}, "steps": steps}


# In another encoding, it is open how awkward text should be stored. So these traits hold the texts as they are.
_PLAIN_TEXTS = {"old": "old line", "new": "new line", "mark": ""}

_RISKS = [  # A harness may well refuse these, and a refusal tests no other trait. So a case has at most one.
    Trait("old text that is not there", "missing text", {"copies": 0, "other": None}),
    Trait("old text that is there twice", "repeated text", {"copies": 2}),
    Trait("a symbolic link", "link", {"link": True}),
    Trait("a change by the user after the read", "change after read", {"earlier": "user"}),
    Trait(
        "old text typed with straight quotes",
        "loose match",
        {"old": "old \u201cline\u201d", "typed": 'old "line"', "new": "new line"},
    ),
    *traits(
        "encoding",
        {
            "a file in Latin-1": {**_PLAIN_TEXTS, "encoding": "latin-1", "other": "caf\u00e9"},
            "a file in UTF-16": {**_PLAIN_TEXTS, "encoding": "utf-16-le", "other": None, "mark": "\ufeff"},
        },
    ),
    *traits("second edit", {"a second edit": {"earlier": "edit"}, "two edits in one reply": {"earlier": "same reply"}}),
]
_SHAPES = [
    *traits(
        "several lines",
        {
            "new text of two lines": {"new": "new line\nand another"},
            "new text with a blank line": {"new": "new line\n\nand another"},
            "old text of two lines": {"old": "old line\nand its end"},
        },
    ),
    *traits(
        "part of a line",
        {
            "the end of a line replaced": {"prefix": "keep "},
            "the end of a line deleted": {"prefix": "keep ", "new": ""},
        },
    ),
]
_LINE_ENDS = [
    *[Trait("CRLF line ends", "line ends", {"line_end": "\r\n"})] * 2,
    Trait("one CRLF among LF line ends", "line ends", {"line_end": "\n", "other": "windows\r", "place": 1}),
]
_EDGES = [
    Trait("a byte-order mark", "byte-order mark", {"mark": "\ufeff"}),
    *traits("end of file", {"no last line end": {"ending": ""}, "blank lines at the end": {"ending": "\n\n\n"}}),
]

EDIT = Property(
    "edit",
    "An edit changes only what was asked",
    [
        [*_RISKS, *blanks(15)],
        [*_SHAPES, *blanks(7)],
        [*_LINE_ENDS, *blanks(3)],
        [*_EDGES, *blanks(3)],
        [*traits("place", {"the first line": {"place": 0}, "the last line": {"place": 3}}), *blanks(3)],
        [*(Trait(name, "file mode", {"mode": mode}) for name, mode in MODES.items()), *NAMES, *blanks(9)],
        lines("old", "the old text"),
        lines("new", "the new text"),
        lines("other", "another line"),
    ],
    _scenario,
)
