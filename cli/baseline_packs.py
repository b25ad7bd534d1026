"""Tells apart, in a baseline, packs that have the same name, such as `a/scenarios` and `b/scenarios`.

The file's `packs` key maps each name to a folder. The first pack keeps the plain name, and any other is listed under
its path.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..dsl.catalog import load
from ..dsl.discovery import BUNDLED, walk
from ..dsl.model import Pack, Scenario
from ..reports.baseline import Baseline
from ..reports.summary import grouped
from .options import location


def with_packs(baseline: Baseline, file: Path, scenarios: Sequence[Scenario], update: bool) -> Baseline:
    """Returns a copy of the baseline that knows under which pack name each of these scenarios is listed."""
    home = file.resolve().parent
    for members in grouped(scenarios, lambda scenario: scenario.pack.folder).values():
        pack, ids = members[0].pack, {scenario.id for scenario in members}
        folder = _written(pack.folder, home)
        if (name := _name_on_record(baseline, pack, folder)) is None:
            owner = baseline.packs.get(pack.name)
            if owner is not None and (home / location(owner)).is_dir():
                name = _path_name(pack, folder)
            elif update:
                name, baseline = _take_own_entries(baseline, pack, ids, home)
            else:
                name = pack.name
        packs = {**baseline.packs, name: folder} if update else baseline.packs
        baseline = replace(baseline, packs=packs, filed={**baseline.filed, **{(pack.name, id_): name for id_ in ids}})
    return baseline


def _name_on_record(baseline: Baseline, pack: Pack, folder: str) -> str | None:
    return next((name for name in (pack.name, _path_name(pack, folder)) if baseline.packs.get(name) == folder), None)


def _written(folder: Path, home: Path) -> str:
    """The folder as the baseline stores it, which is the same in every checkout.

    That is `@NAME` for a bundled pack, and otherwise the path from the baseline's folder.
    """
    if folder.is_relative_to(BUNDLED):
        return f"@{folder.relative_to(BUNDLED)}"
    path = os.fsencode(os.path.relpath(folder, home)).decode(errors="replace")
    return f"./{path}" if path.startswith("@") else path


def _path_name(pack: Pack, folder: str) -> str:
    return folder if "/" in folder or folder == f"@{pack.name}" else f"./{folder}"


def _take_own_entries(baseline: Baseline, pack: Pack, running: set[str], home: Path) -> tuple[str, Baseline]:
    """Picks the name for a pack whose folder is not in the baseline or has moved, and moves its entries to that name.

    Entries that may belong to another pack also stay under the old name.
    """
    recorded = {id_ for name, id_ in baseline.scenarios if name == pack.name}
    if not recorded:
        return pack.name, baseline
    own = recorded & (running | _ids_in(pack.folder))
    unfiled = (folder for folder in _namesakes(pack, home) if _written(folder, home) not in baseline.packs.values())
    others = recorded & set[str]().union(*map(_ids_in, unfiled))
    if own and not others:
        return pack.name, baseline
    name, entries = _path_name(pack, _written(pack.folder, home)), dict(baseline.entries)
    for (group, scenario), verdicts in baseline.entries.items():
        filed_under, _, id_ = scenario.rpartition("/")
        if filed_under == pack.name and id_ in own:
            entries[group, f"{name}/{id_}"] = verdicts
            if id_ not in others:
                del entries[group, scenario]
    return name, replace(baseline, entries=entries)


def _namesakes(pack: Pack, home: Path) -> set[Path]:
    """The project's other folders that hold YAML files and have the same name as this pack's folder."""
    projects = [top for top in (home, Path.cwd()) if pack.folder.is_relative_to(top)]
    files = walk(min(projects), []) if projects else ()
    return {folder for file in files for folder in file.parents if folder.name == pack.folder.name} - {pack.folder}


def _ids_in(folder: Path) -> set[str]:
    return {scenario.id for scenario in load([folder]).scenarios if scenario.pack.folder == folder}
