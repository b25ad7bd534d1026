"""The `sent` channel. In full it repeats the history for each request, so a search reads it without the repeats."""

import re
from collections.abc import Sequence
from itertools import chain

from ..records.evidence import SessionEvidence, Unreadable
from .budget import check_size
from .strings import Strings
from .values import Value

# A pattern made only of these parts cannot match a line break, and has no anchor or flag that looks at one.
_ONE_LINE_PATTERN = re.compile(
    r"""(?: [\w !"#%&')*+,./:;<=>?@\]{|}~-]  # A plain character.
          | \\[dwb.()+*?$/-]                 # An escape.
          | \[(?!:) | \((?!\?) | \(\?i?[:)]  # The start of a class or a group.
        )*+""",
    re.VERBOSE,
)


def sent_text(runs: Sequence[SessionEvidence], strings: Strings, repeats: bool = True) -> str:
    """Each string of each request, on a line of its own."""
    # Require a model request, not just any traffic. A harness that only pinged the gateway had no chance to leak.
    if not any(run.exchanges for run in runs):
        raise Unreadable("no request has come")
    everything = (each for run in runs for each in (*run.traffic, *(one.request.traffic for one in run.exchanges)))
    found = chain.from_iterable(map(strings.of_traffic, {id(each): each for each in everything}.values()))
    parts = list(found if repeats else dict.fromkeys(found))
    check_size(sum(map(len, parts)))
    return "\n".join(parts)


def stays_on_one_line(operator: str, sought: Value) -> bool:
    """Whether a match is sure to lie within one string. If so, leaving out repeated strings cannot change a search."""
    if not isinstance(sought, str):
        return False
    return bool(_ONE_LINE_PATTERN.fullmatch(sought)) if operator == "matches" else "\n" not in sought
