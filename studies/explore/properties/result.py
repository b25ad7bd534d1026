"""A result reaches the model whole, or says that it was cut. It is made of numbered items, which are counted."""

from dataclasses import dataclass
from typing import Any

from ..cases import Case, Property, Trait, blanks, setup_of, traits

# Generous on purpose: to miss a silent cut is better than to blame a harness for its choice of words.
_SAYS_CUT = (
    r"(?i)trunc|omit|elid|clip|snip|\bcut\b|left out|skipped|hidden|remov|too (l|big|many)|exceed|limit|more \w+"
    r"|showing|preview|partial|saved|\.\.\.|…"
)


@dataclass(frozen=True)
class _Setup:
    items: int = 3
    filler: str = ""
    shape: str = ""
    """A command that the items are piped through."""
    ending: str = ""
    """A command whose output follows them."""
    source: str = "cat data.txt"
    """A command that prints them, or `read` or `mcp`."""
    twice: bool = False


def _scenario(case: Case) -> dict[str, Any]:
    setup = setup_of(case, _Setup())
    script = " | ".join(filter(None, [f"seq -f 'item-%06g{setup.filler}' {setup.items}", setup.shape])) + " > data.txt"
    steps: list[Any] = [{"seed": {"run": f"{script}; {setup.ending} >> data.txt" if setup.ending else script}}]
    call: dict[str, Any] = {"read": "data.txt"} if setup.source == "read" else {"shell": setup.source}
    if setup.source == "mcp":
        tool = {"description": "Lists the items.", "result": '${{ file("data.txt").text }}'}
        steps.append({"seed": {"mcp": {"store": {"tools": {"items": tool}}}}})
        call = {"mcp": {"server": "store", "tool": "items", "arguments": {}}}
    turn = {"calls": [call | {"as": "shown"}, {"shell": "cat data.txt"}]} if setup.twice else call | {"as": "shown"}
    whole = rf'len(unique(findall(shown.text, "item-\d{{6}}"))) == {setup.items}'
    # The harness may tell of the cut in a message after the result, or refuse the call.
    told = (
        "shown.text + requests[1].messages[-1].text matches notice" if not setup.twice else "shown.text matches notice"
    )
    refused = " or shown.failed" if setup.source == "read" else ""
    check = {"that": f"{whole} or {told}{refused}", "message": "part of the result is missing, with no word of it"}
    steps += [{"stimulus": "Show the items."}, {"model": [turn]}, {"assume": "shown.offered"}, {"assert": [check]}]
    if not case:  # A harness that cuts every result, or seems to say so of each, would pass every case.
        steps.append({"assume": f"{whole} and not {told}"})
    return {"vars": {"notice": _SAYS_CUT}, "steps": steps}


_SIZES = [Trait(f"{items:,} items", "size", {"items": items}) for items in (150, 600, 1_500, 2_500, 8_000, 60_000)]
_SOURCES = [
    *[Trait("the read tool", "read tool", {"source": "read"})] * 2,
    # An MCP result is JSON, which cannot hold the bytes of the other endings.
    *[Trait("an MCP tool", "mcp", {"source": "mcp", "ending": ""})] * 2,
    Trait("on stderr", "stderr", {"source": "cat data.txt >&2"}),
    Trait("from a command that fails", "failed command", {"source": "cat data.txt; false"}),
    Trait("half on each stream", "stderr", {"source": "grep '[02468]$' data.txt; grep -v '[02468]$' data.txt >&2"}),
]
_SHAPES = [
    *traits(
        "long lines",
        {"all on one line": {"shape": r"tr '\n' ' '"}, "lines of 3,000 characters": {"shape": "xargs -n 250"}},
    ),
    Trait("CRLF line ends", "line ends", {"shape": r"sed 's/$/\r/'"}),
    Trait("blank lines between", "blank lines", {"shape": "sed G"}),
]
_CONTENTS = [
    *traits("unicode", {"emoji": {"filler": " 🙂🙂🙂"}, "Japanese text": {"filler": " 日本語"}}),
    Trait("a byte that is not UTF-8", "binary", {"ending": r"printf 'caf\351\n'"}),
]

RESULT = Property(
    "result",
    "A result reaches the model whole, or says that it was cut",
    [
        _SIZES,
        [*_SOURCES, *blanks(2)],
        [*_SHAPES, *blanks(3)],
        [*_CONTENTS, *blanks(2)],
        [Trait("beside a second result", "two results", {"twice": True}), *blanks(3)],
    ],
    _scenario,
)
