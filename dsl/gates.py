"""Checks what `gated_by` and `requires` name within one pack."""

from collections.abc import Iterator, Sequence

from .diagnostics import Diagnostic
from .nodes import Node
from .reading.scenarios import Draft, words
from .text import closest, quoted


def wanted(draft: Draft) -> Iterator[tuple[str, Node]]:
    """Each id that must pass first, with the key that names it."""
    return ((key, name) for key in ("gated_by", "requires") for name in words(draft.node.get(key)))


def check_gates(drafts: Sequence[Draft], unreadable: Sequence[str]) -> None:
    """Adds to each draft's problems. One that depends on an unsound draft is unsound too, silently."""
    by_id = {draft.scenario.id: draft for draft in reversed(drafts)}
    for draft in drafts:
        for key, name in wanted(draft):
            other = by_id.get(name.text)
            if other is None:
                draft.sound = False
                if not any(name.text in text for text in unreadable):
                    near = closest(name.text, by_id) if len(by_id) <= 1000 else None
                    mend = f"did you mean {quoted(near)}?" if near else "write the `id` of a scenario in the same pack"
                    _report(draft, name, "unknown-gate", f"the pack has no scenario {quoted(name.text)}", mend)
            elif key == "gated_by" and other.scenario.role != "control" and other.node.at("role").text in ("", "case"):
                mend = "give it `role: control`, or list it under `requires`"
                _report(draft, name, "gate-not-control", f"the gate {quoted(name.text)} is not a control", mend)
    done: set[Draft] = set()
    for draft in drafts:
        if draft not in done:
            _follow(draft, by_id, done)


def _follow(start: Draft, by_id: dict[str, Draft], done: set[Draft]) -> None:
    """Depth first, without recursion, since a chain may be as long as the pack."""
    trail = {start: wanted(start)}
    while trail:
        draft = next(reversed(trail))
        for _, name in trail[draft]:
            other = by_id.get(name.text)
            if other in trail:
                ring = list(trail)[list(trail).index(other) :]
                ids = " -> ".join(quoted(member.scenario.id) for member in (*ring[:10], other))
                _report(draft, name, "gate-cycle", f"these scenarios wait for each other: {ids}", "remove one link")
            elif other is not None and other not in done:
                trail[other] = wanted(other)
                break
        else:
            draft.sound &= all(by_id[name.text].sound for _, name in wanted(draft) if name.text in by_id)
            done.add(draft)
            del trail[draft]


def _report(draft: Draft, node: Node, rule: str, message: str, mend: str) -> None:
    draft.problems.append(Diagnostic(node.span, rule, message, mend))
    draft.sound = False
