"""Checks what `gated_by` and `requires` name within one pack."""

import re
from collections.abc import Sequence

from ..common.text import closest, quoted
from .diagnostics import Diagnostic
from .reading.scenarios import Draft, Link


def check_gates(drafts: Sequence[Draft], unreadable: Sequence[str]) -> None:
    """Adds the problems to each draft. A draft that depends on an unsound one becomes unsound too, with no message."""
    by_id = {draft.scenario.id: draft for draft in reversed(drafts)}
    for draft in drafts:
        for link in draft.links:
            other = by_id.get(link.id)
            if other is None:
                draft.sound = False
                if not any(link.id in text for text in unreadable):
                    near = closest(re.sub(r"\.ya?ml$", "", link.id), by_id) if len(by_id) <= 1000 else None
                    mend = f"did you mean {quoted(near)}?" if near else "write the `id` of a scenario in the same pack"
                    _report(draft, link, "unknown-gate", f"the pack has no scenario {quoted(link.id)}", mend)
            elif link.key == "gated_by" and other.is_case:
                mend = "give it `role: control`, or list it under `requires`"
                _report(draft, link, "gate-not-control", f"the gate {quoted(link.id)} is not a control", mend)
    done: set[Draft] = set()
    for draft in drafts:
        if draft not in done:
            _follow(draft, by_id, done)


def _follow(start: Draft, by_id: dict[str, Draft], done: set[Draft]) -> None:
    """Follows the links and reports cycles. It does not recurse, because a chain may be as long as the pack."""
    trail = {start: iter(start.links)}
    while trail:
        draft = next(reversed(trail))
        for link in trail[draft]:
            other = by_id.get(link.id)
            if other in trail:
                ring = list(trail)[list(trail).index(other) :]
                ids = " -> ".join(quoted(member.scenario.id) for member in (*ring[:10], other))
                _report(draft, link, "gate-cycle", f"these scenarios wait for each other: {ids}", "remove one link")
            elif other is not None and other not in done:
                trail[other] = iter(other.links)
                break
        else:
            draft.sound &= all(by_id[link.id].sound for link in draft.links if link.id in by_id)
            done.add(draft)
            del trail[draft]


def _report(draft: Draft, link: Link, rule: str, message: str, mend: str) -> None:
    draft.problems.append(Diagnostic(link.span, rule, message, mend))
    draft.sound = False
