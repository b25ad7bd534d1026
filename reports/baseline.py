"""The baseline file: the verdicts that a run is expected to reach.

An entry is keyed by the harness's name without its version, so that it outlives an upgrade. An error is never recorded,
and an update touches only what the run covered.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from ..common.errors import UsageError
from ..dsl.diagnostics import LoadError
from ..dsl.loader import load_document
from ..dsl.validation import validate
from ..records.receipt import Key, Result
from ..records.run_folder import Expected, write_whole
from ..records.verdicts import Verdict
from ..schemas import load_schema
from .runs import Runs
from .summary import Group, group_name, grouped, groups

FORMAT = 1
Place = tuple[str, str]
"""The key of an entry: the harness with its model, and `PACK/ID`."""


@dataclass(frozen=True)
class Baseline:
    entries: Mapping[Place, frozenset[Verdict]]
    schema: str | None = None
    """The file's `$schema`, which an update keeps."""
    packs: Mapping[str, str] = field(default_factory=dict[str, str])
    """The folder of each pack that has entries, by the name that they are listed under."""
    filed: Mapping[tuple[str, str], str] = field(default_factory=dict[tuple[str, str], str], compare=False)
    """For a scenario's pack and id, the pack name that its entries are listed under. The default is the pack's own."""

    @property
    def scenarios(self) -> set[tuple[str, str]]:
        """The pack and id of each entry."""
        parts = (scenario.rpartition("/") for _, scenario in self.entries)
        return {(pack, name) for pack, _, name in parts}

    def place_of(self, key: Key, runs: Runs) -> Place:
        pack = self.filed.get((key.pack, key.id), key.pack)
        return group_name(runs.harness_name(key.harness), key.model), f"{pack}/{key.id}"

    def for_run(self, keys: Iterable[Key], names: Mapping[str, str]) -> Expected:
        """The entries of these jobs, under their packs' own names. `names` gives each harness without its version."""
        found: Expected = {}
        for key in keys:
            group, pack = group_name(names[key.harness], key.model), self.filed.get((key.pack, key.id), key.pack)
            if verdicts := self.entries.get((group, f"{pack}/{key.id}")):
                found.setdefault(group, {})[f"{key.pack}/{key.id}"] = tuple(sorted(verdicts))
        return found

    @classmethod
    def of(cls, stored: Expected) -> "Baseline":
        return cls({(group, name): frozenset(v) for group, part in stored.items() for name, v in part.items()})

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        """Reads a baseline file. Raises LoadError or UsageError."""
        if not path.exists():
            raise UsageError(f"the baseline {path} does not exist; add --update-baseline to write it")
        root = load_document(
            path, "a baseline holds one map, with `format` and `verdicts`", "delete it, and write it anew"
        )
        problems = validate(root, load_schema("baseline"))
        match root.plain():
            case {"format": int(version)} if version > FORMAT:
                raise UsageError(f"{path} has format {version}, and this bench reads up to {FORMAT}; upgrade bench")
            case _ if problems:
                raise LoadError(problems)
            case plain:
                document = cast(dict[str, Any], plain)
        verdicts: dict[str, dict[str, Verdict | list[Verdict]]] = document["verdicts"]
        entries: dict[Place, frozenset[Verdict]] = {
            (group, scenario): frozenset(value if isinstance(value, list) else [value])
            for group, scenarios in verdicts.items()
            for scenario, value in scenarios.items()
        }
        return cls(entries, document.get("$schema"), document.get("packs", {}))

    def write(self, path: Path) -> None:
        """Writes the file, sorted and with one entry on each line."""
        blocks: list[str] = []
        for group, places in grouped(sorted(self.entries), lambda place: place[0]).items():
            lines = [f"      {_json(place[1])}: {_entry(self.entries[place])}" for place in places]
            blocks.append(f"    {_json(group)}: {{\n" + ",\n".join(lines) + "\n    }")
        head = [f'  "$schema": {_json(self.schema)},'] if self.schema else []
        folders = ",\n".join(f"    {_json(name)}: {_json(folder)}" for name, folder in sorted(self.packs.items()))
        packs = ['  "packs": {', folders, "  },"] if folders else []
        lines = ["{", *head, f'  "format": {FORMAT},', *packs, '  "verdicts": {', ",\n".join(blocks), "  }", "}"]
        write_whole(path, "\n".join(filter(None, lines)))

    def expected(self, key: Key, runs: Runs) -> frozenset[Verdict] | None:
        return self.entries.get(self.place_of(key, runs))

    def vanished(self, runs: Runs, whole_packs: Collection[str]) -> list[Place]:
        """The entries whose scenarios no longer exist.

        Only harnesses that ran, and packs that ran in full, are looked at.
        """
        ran = {self.place_of(result.key, runs)[0] for result in _trusted(runs)}
        scenarios = {self.place_of(result.key, runs)[1] for result in runs.results}
        return [
            (group, scenario)
            for group, scenario in sorted(self.entries)
            if group in ran and scenario not in scenarios and scenario.rpartition("/")[0] in whole_packs
        ]

    def updated(self, runs: Runs, whole_packs: Collection[str]) -> "Baseline":
        gone = set(self.vanished(runs, whole_packs))
        entries = {place: verdicts for place, verdicts in self.entries.items() if place not in gone}
        judged = (result for result in _trusted(runs) if result.verdict != "error")
        for place, attempts in grouped(judged, lambda result: self.place_of(result.key, runs)).items():
            seen = frozenset[Verdict](result.verdict for result in attempts)
            # Do not narrow an entry after a single attempt, which cannot show that a flaky scenario has become steady.
            if len(attempts) > 1 or not seen <= entries.get(place, frozenset()):
                entries[place] = seen
        used = {scenario.rpartition("/")[0] for _, scenario in entries}
        return replace(self, entries=entries, packs={name: self.packs[name] for name in used & self.packs.keys()})


def refused(runs: Runs) -> list[Group]:
    """The harnesses that failed and never sent a request.

    They are not recorded, or a broken set-up would always pass.
    """
    wrong = groups(result for result in runs.results if result.verdict in ("fail", "inconclusive"))
    return [group for group in wrong if group in runs.silent]


def _trusted(runs: Runs) -> list[Result]:
    left_out = refused(runs)
    return [result for result in runs.results if (result.key.harness, result.key.model) not in left_out]


def _entry(verdicts: frozenset[Verdict]) -> str:
    return _json(sorted(verdicts) if len(verdicts) > 1 else min(verdicts))


def _json(value: object) -> str:
    # Do not escape non-ASCII text. The file is read as YAML, which has no escaped surrogate pairs.
    return json.dumps(value, ensure_ascii=False)
