"""`--baseline` and `--update-baseline` of `bench exec`."""

from collections.abc import Sequence
from pathlib import Path

from ..dsl.model import Scenario
from ..interpreter.errors import StoreError, UsageError
from ..interpreter.runner import Runner
from ..reports.baseline import Baseline
from ..reports.rulings import Rulings
from ..reports.runs import Runs
from ..reports.summary import spelled
from .errors import tell
from .options import location


class BaselineFile:
    def __init__(self, path: Path, update: bool, runner: Runner, whole_paths: Sequence[str]) -> None:
        """Refuses a bad file before anything runs. `whole_paths` are those that run with no selection or shard."""
        self._path, self._update = path, update
        names = [harness.name for harness in runner.harnesses.values()]
        if update and len(set(names)) < len(names):
            raise UsageError("a baseline has one entry for all versions of a harness; update it with one version")
        roots = [location(path).resolve() for path in whole_paths]
        folders = {(scenario.pack.name, scenario.pack.folder) for scenario in runner.scenarios}
        self._whole_packs = {name for name, folder in folders if any(map(folder.resolve().is_relative_to, roots))}
        self._baseline = self._read()
        if not update:
            self._refuse_renamed_packs(runner.scenarios)

    def _refuse_renamed_packs(self, scenarios: Sequence[Scenario]) -> None:
        """A pack with no `name` is named after its folder. In another one, none of its entries would apply."""
        recorded = [name.rpartition("/") for _, name in self._baseline.entries]
        known, running = {pack for pack, _, _ in recorded}, {scenario.pack.name for scenario in scenarios}
        idle = {name: pack for pack, _, name in recorded if pack not in running}
        for scenario in scenarios:
            if scenario.pack.name not in known and (pack := idle.get(scenario.id)):
                mend = f"if they are the same, put `name: {pack}` in its pack.yaml; if not, add --update-baseline"
                raise UsageError(f"{self._path} has {pack}/{scenario.id}, but no pack {scenario.pack.name}; {mend}")

    def _read(self) -> Baseline:
        return Baseline({}) if self._update and not self._path.exists() else Baseline.read(self._path)

    def rulings(self, runs: Runs, strict: bool, finished: bool) -> Rulings:
        """Updates the file first, if that was asked for and the run reached its end."""
        if runs.gaps or not finished:
            if self._update:
                tell(f"{self._path} was not updated, since the run did not finish")
            return Rulings(runs, strict, self._baseline)
        if not self._update:
            return Rulings(runs, strict, self._baseline, self._baseline.vanished(runs, self._whole_packs))
        old = self._read()  # Another run may have updated it meanwhile.
        new = old.updated(runs, self._whole_packs)
        if new != old or not self._path.exists():
            try:
                new.write(self._path)
            except StoreError as problem:
                runs.gaps.append(str(problem))
                return Rulings(runs, strict, old)
        before, after = old.entries, new.entries
        changed = [place for place in sorted(before) if place in after and before[place] != after[place]]
        added, removed = len(after.keys() - before.keys()), len(before.keys() - after.keys())
        tell(f"{self._path}: {added} added, {len(changed)} changed, {removed} removed")
        for place in changed:
            tell(f"  changed {place[1]} on {place[0]}: {spelled(before[place])} -> {spelled(after[place])}")
        return Rulings(runs, strict, new)
