"""Stored runs, merged into one set of results.

No result is dropped, and no two share a key: a result that appears again in a later folder becomes a further attempt.
Whatever is missing from the set is listed in `gaps`, which every format shows.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from ..common.errors import UsageError
from ..records.receipt import Key, Receipt, Result
from ..records.run_folder import RunFolder, RunInfo
from .silence import silent_groups
from .style import listed
from .summary import group_name, grouped, groups, name_of

LATEST = Path("latest")


@dataclass(frozen=True)
class StoredRun:
    folder: RunFolder
    info: RunInfo
    results: Sequence[Result]

    @property
    def shard(self) -> tuple[int, int] | None:
        match self.info.options.get("shard"):
            case [int(number), int(count)]:
                return number, count
            case _:
                return None

    @property
    def models(self) -> frozenset[str]:
        models = self.info.options.get("models")
        return frozenset(map(str, models if isinstance(models, list) else ()))

    @property
    def repeat(self) -> int:
        repeat = self.info.options.get("repeat")
        return repeat if isinstance(repeat, int) else 1


class Runs:
    def __init__(self, stored: Sequence[StoredRun]) -> None:
        self.stored = stored
        self.harnesses = {label: record for run in stored for label, record in run.info.harnesses.items()}
        self._origins: dict[Key, tuple[RunFolder, Key]] = {}
        self.results = self._in_order(list(self._renumbered()))
        self.gaps = list(_unfinished(stored))
        self.silent = silent_groups(self.results, self.outline)
        self.notes = [*_repeated(stored), *_differing_digests(stored)]
        self.notes += [
            f"{group_name(*group)} has no score, since it reached the model in no scenario: {ending}"
            for group, ending in self.silent.items()
        ]

    @classmethod
    def read(cls, paths: Sequence[Path]) -> "Runs":
        """Reads run folders.

        No path, or a path `latest` that does not exist, means the latest run. Raises UsageError.
        """
        folders: dict[Path, RunFolder] = {}
        for path in paths or [LATEST]:
            if path == LATEST and not (paths and path.exists()):
                path = RunFolder.latest().path
            if not path.exists():
                raise UsageError(f"{path} does not exist")
            folder = path.parent if path.name == "run.json" else path
            folders.setdefault(folder.resolve(), RunFolder(folder))
        runs = cls([StoredRun(folder, folder.info(), list(folder.results())) for folder in folders.values()])
        runs.gaps += _missing_shards(runs.stored)
        return runs

    @classmethod
    def just_made(cls, folder: RunFolder | None, results: Sequence[Result]) -> "Runs":
        """The run that has just ended. Other shards do not count as missing here, since they run elsewhere."""
        if folder is None:
            return cls.unplayed(gaps=["the run was stopped before it began"])
        runs = cls([StoredRun(folder, folder.info(), results)])
        runs.notes += [f"this is only shard {run.shard[0]}/{run.shard[1]}" for run in runs.stored if run.shard]
        return runs

    @classmethod
    def unplayed(cls, results: Sequence[Result] = (), gaps: Sequence[str] = ()) -> "Runs":
        """A run that left no folder, and so has no receipts."""
        runs = cls([])
        runs.results, runs.gaps = list(results), list(gaps)
        return runs

    def receipt(self, key: Key) -> Receipt:
        """Reads a receipt from disk each time, so that evidence does not pile up in memory."""
        return self._read(key, RunFolder.receipt)

    def outline(self, key: Key) -> Receipt:
        """The receipt without what its requests held, which a summary does not need."""
        return self._read(key, RunFolder.outline)

    def _read(self, key: Key, read: Callable[[RunFolder, Key], Receipt]) -> Receipt:
        folder, stored_key = self._origins[key]
        receipt = read(folder, stored_key)
        return replace(receipt, result=replace(receipt.result, key=key))

    def folder_of(self, key: Key) -> Path:
        return self._origins[key][0].path

    def harness_name(self, label: str) -> str:
        """The harness's name, without `@VERSION`."""
        return self.harnesses[label].name if label in self.harnesses else label

    def _renumbered(self) -> Iterator[Result]:
        """Yields every result, with new attempt numbers where keys clash.

        A folder's results on one harness and model are renumbered together, so that an attempt stays one repeat or
        build.
        """
        layers: defaultdict[object, list[dict[Key, tuple[RunFolder, Result]]]] = defaultdict(list)
        for run in self.stored:
            for group, results in groups(run.results).items():
                entries = {result.key: (run.folder, result) for result in results}
                if free := next((layer for layer in layers[group] if layer.keys().isdisjoint(entries)), None):
                    free.update(entries)
                else:
                    layers[group].append(entries)
        for stack in layers.values():
            earlier = 0
            for layer in stack:
                for stored_key, (folder, result) in layer.items():
                    key = replace(stored_key, attempt=stored_key.attempt + earlier)
                    self._origins[key] = folder, stored_key
                    yield replace(result, key=key) if earlier else result
                earlier += max(key.attempt for key in layer)

    def _in_order(self, results: list[Result]) -> list[Result]:
        planned = dict.fromkeys((s.pack, s.id) for run in self.stored for s in run.info.scenarios)
        rows = {name: place for place, name in enumerate(planned)}
        columns = {label: place for place, label in enumerate(self.harnesses)}

        def place(result: Result) -> tuple[int, int, str, int]:
            key = result.key
            row, column = rows.get((key.pack, key.id), len(rows)), columns.get(key.harness, len(columns))
            return row, column, key.model or "", key.attempt

        return sorted(results, key=place)


def _unfinished(stored: Sequence[StoredRun]) -> Iterator[str]:
    for run in stored:
        if len(run.results) < run.info.planned:
            yield f"{run.folder.path} is incomplete: it holds {len(run.results)} of {run.info.planned} results"


def _missing_shards(stored: Sequence[StoredRun]) -> Iterator[str]:
    """Reports missing shards. Shards belong together only if they divide the same plan in the same way."""
    plans: defaultdict[tuple[int, object], list[StoredRun]] = defaultdict(list)
    for run in stored:
        if run.shard:
            info, count = run.info, run.shard[1]
            scenarios = frozenset((scenario.pack, scenario.id) for scenario in info.scenarios)
            options = run.models, run.repeat
            plans[count, (scenarios, frozenset(info.harnesses), options)].append(run)
    for (count, _), parts in plans.items():
        present = {run.shard[0] for run in parts if run.shard}
        folders = listed([str(run.folder.path) for run in parts])
        if missing := [f"{number}/{count}" for number in range(1, count + 1) if number not in present]:
            subject = f"shards {listed(missing, 100)} are" if len(missing) > 1 else f"shard {missing[0]} is"
            yield f"{subject} missing from the run of {folders}"
        elif not any(_unfinished(parts)) and (absent := [name_of(key) for key in _in_no_shard(parts)]):
            yield f"the shards in {folders} were cut from different scenarios, and none holds {listed(absent)}"


def _in_no_shard(shards: Sequence[StoredRun]) -> Iterator[Key]:
    """The jobs that no shard holds. Adding a gate between the runs of two shards can move scenarios between them."""
    first, held = shards[0], {result.key for run in shards for result in run.results}
    tasks = {(key.pack, key.id) for key in held if key.model}
    for one, harness, attempt in product(first.info.scenarios, first.info.harnesses, range(1, first.repeat + 1)):
        models = sorted(first.models) if (one.pack, one.id) in tasks else [None]
        yield from (
            key for model in models if (key := Key(one.pack, one.id, harness, model, attempt=attempt)) not in held
        )


def _repeated(stored: Sequence[StoredRun]) -> Iterator[str]:
    counts = Counter(result.key for run in stored for result in run.results)
    if twice := [name_of(key) for key, count in counts.items() if count > 1]:
        yield f"in more than one folder, and counted as further attempts: {listed(twice)}"


def _differing_digests(stored: Sequence[StoredRun]) -> Iterator[str]:
    scenarios = grouped((s for run in stored for s in run.info.scenarios), lambda s: f"{s.pack}/{s.id}")
    if changed := [name for name, records in scenarios.items() if len(set(records)) > 1]:
        yield f"the runs did not play the same scenarios; digests differ for {listed(changed)}"
    harnesses = grouped((pair for run in stored for pair in run.info.harnesses.items()), lambda pair: pair[0])
    for label, pairs in harnesses.items():
        if len({record.profile_digest for _, record in pairs}) > 1:
            yield f"the digest of the profile of {label} differs between the runs"
        if len({record.digest for _, record in pairs if record.digest}) > 1:
            yield f"the digest of the harness {label} differs between the runs"
