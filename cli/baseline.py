"""`--baseline` and `--update-baseline` of `bench exec`."""

from collections.abc import Sequence
from pathlib import Path

from ..common.errors import StoreError, UsageError
from ..interpreter.run.runner import Runner
from ..reports.baseline import Baseline, refused
from ..reports.outcomes import Outcomes
from ..reports.runs import Runs
from ..reports.style import one_line
from ..reports.summary import group_name, spelled
from .baseline_packs import with_packs
from .errors import tell
from .options import location


class BaselineFile:
    def __init__(self, path: Path, update: bool, runner: Runner, whole_paths: Sequence[str]) -> None:
        """Reads the file, so that a bad one is refused before anything runs, and gives the runner its entries.

        `whole_paths` are the paths that run in full, with no selection or shard.
        """
        self._path, self._update, self._scenarios = path, update, runner.scenarios
        names = {label: harness.name for label, harness in runner.harnesses.items()}
        if update and len(set(names.values())) < len(names):
            raise UsageError("a baseline has one entry for all versions of a harness; update it with one version")
        roots = [location(path).resolve() for path in whole_paths]
        self._whole = [s for s in runner.scenarios if any(map(s.pack.folder.resolve().is_relative_to, roots))]
        self._baseline = with_packs(self._read(), path, self._scenarios, update=False)
        if not update:
            self._refuse_renamed_packs()
        if path.exists():
            runner.baseline = self._baseline.for_run((job.key for job in runner.jobs), names)

    def _refuse_renamed_packs(self) -> None:
        """Refuses to run if the file lists these scenarios under another pack's name.

        A pack with no `name` is named after its folder, so none of its entries would apply once the folder is renamed.
        """
        recorded, filed = self._baseline.scenarios, self._baseline.filed
        known, running = {pack for pack, _ in recorded}, set(filed.values())
        idle = {name: pack for pack, name in sorted(recorded) if pack not in running}
        for (own, name), wanted in filed.items():
            if wanted not in known and (pack := idle.get(name)):
                mend = f"put `name: {pack}` in its pack.yaml"
                if pack == own or "/" in pack:
                    mend = f"write the pack's folder for {pack} under `packs` in that file"
                mend = f"if they are the same, {mend}; if not, add --update-baseline"
                raise UsageError(f"{self._path} has {pack}/{name}, but no pack {wanted}; {mend}")

    def _read(self) -> Baseline:
        return Baseline({}) if self._update and not self._path.exists() else Baseline.read(self._path)

    def _whole_packs(self, baseline: Baseline) -> set[str]:
        return {baseline.filed[scenario.pack.name, scenario.id] for scenario in self._whole}

    def outcomes(self, runs: Runs, strict: bool, finished: bool) -> Outcomes:
        """Compares the results with the baseline.

        Updates the file first, if that was asked for and the run finished.
        """
        if not self._update:
            whole = self._whole_packs(self._baseline) if finished and not runs.gaps else ()
            return Outcomes(runs, strict, self._baseline, self._baseline.vanished(runs, whole))
        stored = self._read()  # Read it again, because another run may have updated it meanwhile.
        old = with_packs(stored, self._path, self._scenarios, update=True)
        if runs.gaps or not finished:
            tell(f"{self._path} was not updated, since the run did not finish")
            return Outcomes(runs, strict, old)
        new, left_out = old.updated(runs, self._whole_packs(old)), refused(runs)
        for group in left_out:
            problem = f"{self._path} was not updated for {group_name(*group)}, which never sent a request"
            tell(f"{problem}: {runs.silent[group]}; mend the harness or its profile, and run again")
            runs.gaps.append(problem)
        if left_out and new.entries == old.entries:
            return Outcomes(runs, strict, old)
        if new != stored or not self._path.exists():
            try:
                new.write(self._path)
            except StoreError as problem:
                runs.gaps.append(str(problem))
                return Outcomes(runs, strict, old)
        self._tell_changes(old, new, runs)
        return Outcomes(runs, strict, new)

    def _tell_changes(self, old: Baseline, new: Baseline, runs: Runs) -> None:
        """Prints what changed, with each failure's reason.

        Later runs expect that failure and do not show the reason.
        """
        before, after = old.entries, new.entries
        changed = [place for place in sorted(before) if place in after and before[place] != after[place]]
        added, removed = after.keys() - before.keys(), before.keys() - after.keys()
        wrong = (result for result in runs.results if result.verdict in ("fail", "inconclusive"))
        reasons = {new.place_of(result.key, runs): one_line(result.reason or "", 300) for result in wrong}
        tell(f"{self._path}: {len(added)} added, {len(changed)} changed, {len(removed)} removed")
        for place in sorted(added & reasons.keys()):
            tell(f"  added {place[1]} on {place[0]}: {spelled(after[place])}: {reasons[place]}")
        for place in changed:
            why = f": {reasons[place]}" if place in reasons else ""
            tell(f"  changed {place[1]} on {place[0]}: {spelled(before[place])} -> {spelled(after[place])}{why}")
