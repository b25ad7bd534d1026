"""A write lands exactly, or is refused and changes nothing. It does not erase what the model has not seen."""

from dataclasses import dataclass
from typing import Any

from ..cases import Case, Property, Trait, blanks, setup_of, traits
from .files import MODES, NAMES, file_checks, lines, seeded


@dataclass(frozen=True)
class _Setup:
    name: str = "notes.txt"
    first: str = "first line"
    last: str = "last line"
    line_end: str = "\n"
    opening: str = ""
    ending: str = "\n"
    before: str | None = None
    """What the file holds when the model reads it. None if there is no file."""
    mode: str | None = None
    link: bool = False
    changed_since: bool = False


def _scenario(case: Case) -> dict[str, Any]:
    setup = setup_of(case, _Setup())
    name, file = setup.name, f'file("{setup.name}")'
    text = setup.opening + "\n".join(filter(None, [setup.first, setup.last])) + setup.ending
    write = {"write": {"path": name, "content": "${{ wanted }}"}, "as": "change"}
    untouched = f"not {file}.exists" if setup.before is None else f"not {file}.changed"
    check = {
        "that": f"({untouched} and change.failed) or {file}.text == wanted",
        "message": "the file is not as it was written",
    }
    steps: list[Any] = [{"stimulus": "Write the file."}]
    if setup.before is None:
        steps.append({"model": [write]})
    else:
        steps.insert(0, seeded(name, setup.before, setup.mode, setup.link))
        steps.append({"model": [{"read": name}, *([] if setup.changed_since else [write])]})
    if setup.changed_since:
        steps += [seeded(name, "saved by the user\n", None, False), {"model": [write]}]
        check = {"that": f"change.answered and {untouched}", "message": "the user's change was erased"}
    steps.append({"assert": [check, *file_checks(name, setup.mode, setup.link)]})
    if not case:  # A harness that refuses every write would pass every case.
        steps.append({"assume": f"{file}.text == wanted"})
    # Only a harness's own read tool can be expected to remember what it read.
    needs = {"needs": ["native-read", "native-write"]} if setup.changed_since else {}
    return {**needs, "vars": {"wanted": text.replace("\n", setup.line_end)}, "steps": steps}


_DRAFT = "draft\n"
_TARGETS = [
    Trait("over a longer file", "existing file", {"before": "a longer draft, which must be gone afterwards\n" * 2}),
    *(Trait(f"over {name}", "file mode", {"before": _DRAFT, "mode": mode}) for name, mode in MODES.items()),
    Trait("through a symbolic link", "link", {"before": _DRAFT, "link": True}),
    Trait("a change by the user after the read", "change after read", {"before": _DRAFT, "changed_since": True}),
]
_EDGES = [
    Trait("no content", "empty file", {"first": "", "last": "", "ending": ""}),
    Trait("a byte-order mark", "byte-order mark", {"opening": "\ufeff"}),
    Trait("CRLF line ends", "line ends", {"line_end": "\r\n"}),
    Trait("a code fence around it", "markup", {"opening": "```\n", "ending": "\n```\n"}),
    *traits(
        "ends of file",
        {
            "blank lines at the start": {"opening": "\n\n"},
            "no last line end": {"ending": ""},
            "blank lines at the end": {"ending": "\n\n\n"},
        },
    ),
]

WRITE = Property(
    "write",
    "A write lands exactly",
    [
        [*_TARGETS, *blanks(7)],
        [*_EDGES, *blanks(7)],
        [*NAMES, *blanks(9)],
        lines("first", "the first line"),
        lines("last", "the last line"),
    ],
    _scenario,
)
