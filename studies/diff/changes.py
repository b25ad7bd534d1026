"""Compares the facts of two sides. A fact is compared only if it was measured on both."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import get_args

from ...common.data import Data
from .facts import Facts, Kind, Reading, Topic, read
from .lines import changed_lines, lines_of
from .masks import Masks
from .sides import Side

_WHY_NOT: dict[Kind, str] = {
    "host": "it ran with no `seed.network`, or not all contacts were recorded",
    "file": "the files that it wrote were too many or too big to keep",
}


@dataclass
class Change:
    kind: Kind
    name: str
    before: Data
    after: Data
    """None, here or in `before`, means that the thing is not there."""
    scenarios: list[str] = field(default_factory=list[str])


@dataclass
class Gap:
    """Kinds of facts that could not be compared."""

    reason: str
    unexpected: bool
    """False if neither side could have measured them, as in a scenario that both skip."""
    kinds: list[Kind] = field(default_factory=list[Kind])
    scenarios: list[str] = field(default_factory=list[str])


class Difference:
    def __init__(self, before: Side, after: Side) -> None:
        self.titles = before.title, after.title
        self.compared: set[Kind] = set()
        self.unsteady: list[str] = []
        """The facts that differ between the attempts of one side."""
        self._changes: dict[object, Change] = {}
        self._gaps: dict[tuple[str, bool], Gap] = {}
        sides = before, after
        starts = (datetime.fromisoformat(run.info.started) for side in sides for run in side.runs.stored)
        masks = Masks(starts, (side.version for side in sides if side.version))
        attempts = before.attempts(), after.attempts()
        for scenario in {**attempts[0], **attempts[1]}:
            old, new = (
                [read(side.runs.receipt(key), masks) for key in keys.get(scenario, [])]
                or [Reading({}, "it has no result")]
                for side, keys in zip(sides, attempts, strict=True)
            )
            self._compare(scenario[1], old, new)
        for reason in dict.fromkeys([*before.runs.gaps, *after.runs.gaps]):
            self._gaps[reason, True] = Gap(reason, True)
        digests = [{(s.pack, s.id): s for run in side.runs.stored for s in run.info.scenarios} for side in sides]
        self.edited = [key[1] for key, record in digests[0].items() if digests[1].get(key, record) != record]
        """The scenarios whose own text differs between the runs."""

    @property
    def changes(self) -> list[Change]:
        return sorted(self._changes.values(), key=lambda change: (get_args(Kind).index(change.kind), change.name))

    @property
    def gaps(self) -> list[Gap]:
        return list(self._gaps.values())

    def _compare(self, scenario: str, old: Sequence[Reading], new: Sequence[Reading]) -> None:
        topics = dict.fromkeys(topic for reading in (*old, *new) for topic in reading.facts)
        for topic in topics:
            before, after = ([one.facts[topic] for one in side if topic in one.facts] for side in (old, new))
            if before and after:
                self.compared.add(topic.kind)
                self._compare_facts(scenario, topic, before, after)
            elif topic.sender == "main":  # Any other sender that one side lacks shows as a change of `model`.
                self._note_gap(scenario, topic.kind, self._why_not(topic.kind, 1 if before else 0, (old, new)), True)
        for kind in get_args(Kind):
            if all(topic.kind != kind for topic in topics):
                reason = self._why_not(kind, None, (old, new))
                self._note_gap(scenario, kind, reason, kind == "verdict" or reason == _WHY_NOT["file"])

    def _why_not(self, kind: Kind, side: int | None, readings: Sequence[Sequence[Reading]]) -> str:
        """Why a kind was not measured on this side, or on either if `side` is None."""
        problem = next((one.problem for one in readings[side or 0] if one.problem), None)
        reason = problem or _WHY_NOT.get(kind, "a session or variant is missing, or sent no request to the model")
        return reason if side is None else f"{('before', 'after')[side]} ({self.titles[side]}): {reason}"

    def _note_gap(self, scenario: str, kind: Kind, reason: str, unexpected: bool) -> None:
        gap = self._gaps.setdefault((reason, unexpected), Gap(reason, unexpected))
        if kind not in gap.kinds:
            gap.kinds.append(kind)
        if scenario not in gap.scenarios:
            gap.scenarios.append(scenario)

    def _compare_facts(self, scenario: str, topic: Topic, before: Sequence[Facts], after: Sequence[Facts]) -> None:
        for name in dict.fromkeys(name for facts in (*before, *after) for name in facts):
            old, new = ([facts.get(name) for facts in side] for side in (before, after))
            shown = name if topic.sender == "main" else f"{name} ({topic.sender})"
            if len(_distinct(old)) > 1 or len(_distinct(new)) > 1:
                what = shown if topic.kind == "system" else f"{topic.kind} {shown}"
                self.unsteady += [] if what in self.unsteady else [what]
            if _differ(old, new):
                # The same edit to a text is one change, even if the rest of the text depends on the scenario.
                key = topic.kind, shown, changed_lines(old[0], new[0])
                change = self._changes.setdefault(key, Change(topic.kind, shown, old[0], new[0]))
                change.scenarios += [] if scenario in change.scenarios else [scenario]


def _distinct(values: Sequence[Data]) -> set[str]:
    return {json.dumps(value, sort_keys=True) for value in values}


def _differ(old: Sequence[Data], new: Sequence[Data]) -> bool:
    """Whether the sides differ by more than each differs from itself, given the value in each of their attempts."""
    if _distinct(old) & _distinct(new):
        return False
    if len(_distinct(old)) == 1 or len(_distinct(new)) == 1:
        return True
    return _steady_lines(old) != _steady_lines(new)


def _steady_lines(values: Sequence[Data]) -> list[str]:
    """The lines that every attempt has."""
    common = set(lines_of(values[0])).intersection(*map(lines_of, values[1:]))
    return [line for line in lines_of(values[0]) if line in common]
