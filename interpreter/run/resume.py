"""Decides whether a stopped run may be resumed, and which of its results are still valid."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from ...common.errors import UsageError
from ...common.pairs import written_pair
from ...records.receipt import Key, Result
from ...records.receipt_file import read_result
from ...records.run_folder import RunFolder, RunInfo
from ...records.spending import Charge, charges_of_run
from ..model.endpoint import reported
from .listings import changed_folders, changed_packs, changed_since
from .options import url_digest
from .plan import Job

DECISIVE_OPTIONS = ("models", "repeat", "timeout", "shard", "image")


def reusable_results(
    folder: RunFolder, then: RunInfo, now: RunInfo, jobs: Sequence[Job], notice: Callable[[str], None]
) -> dict[Key, Result]:
    """The stored results that are not errors. Raises UsageError if the scenarios, harnesses or options have changed."""
    _refuse(folder, list(_differences(then, now)))
    standing: dict[Key, Result] = {}
    for job in jobs:
        if (path := folder.receipt_path(job.key)).exists():
            try:
                result = read_result(path)
            except UsageError as problem:
                notice(f"{problem}; it is played again")
                continue
            if result.verdict != "error" and result.key == job.key:
                standing[job.key] = result
    # Compare mounts and packages only for harnesses that have valid results. If one has only errors, a missing mount
    # may be the cause, and the user must be free to add it.
    _refuse(
        folder,
        [found for label in sorted({key.harness for key in standing}) for found in _changed_around(then, now, label)],
    )
    packs = changed_packs(then.listings, now.listings) if now.listings else set[str]()
    computing = [job for job in jobs if job.scenario.computes_from and job.key in standing]
    if stale := {job.key for job in computing if str(job.scenario.pack.folder.resolve()) in packs}:
        notice(f"files that a computed `from` may name have changed; results played again for that: {len(stale)}")
    return {key: result for key, result in standing.items() if key not in stale}


def _refuse(folder: RunFolder, differences: Sequence[str]) -> None:
    if differences:
        more = f", and {len(differences) - 5} more" if len(differences) > 5 else ""
        raise UsageError(f"cannot resume {folder.path}: {'; '.join(differences[:5])}{more}. Start a new run")


def _changed_around(then: RunInfo, now: RunInfo, label: str) -> Iterator[str]:
    """What has changed in a harness's mounts, its packages and the installation behind its program."""
    old, new = then.harnesses[label].mounts, now.harnesses[label].mounts
    yield from (f"the mount {path} has changed" for path in {**old, **new} if old.get(path) != new.get(path))
    if then.listings and now.listings:
        yield from (f"a file in {path} has changed" for path in changed_folders(then.listings, now.listings, label))
    elif now.listings:
        yield from (f"a file in {path} has changed" for path in changed_since(then.started, now.listings, label))


def earlier_charges(folder: RunFolder) -> list[Charge]:
    """All that the run has paid for, including jobs that were cut off. Raises UsageError."""
    return charges_of_run(folder.path, _readable_results(folder))


def require_same_endpoint(
    folder: RunFolder, then: RunInfo, now: RunInfo, standing: Iterable[Key], charges: Sequence[Charge]
) -> None:
    """Raises UsageError if the model's URL has changed, unless no model ever replied at the old one."""
    used = any(key.model for key in standing) or any(reported(charge.tokens) for charge in charges)
    if used and _endpoint(then) != _endpoint(now):
        raise UsageError(f"cannot resume {folder.path}: it ran with another --model-url. Start a new run")


def _endpoint(info: RunInfo) -> object:
    return info.options.get("model_url_digest") or url_digest(str(info.options.get("model_url")))


def _readable_results(folder: RunFolder) -> Iterator[Result]:
    for path in folder.receipt_files():
        with suppress(UsageError):
            yield read_result(path)


def _differences(then: RunInfo, now: RunInfo) -> Iterator[str]:
    for name in DECISIVE_OPTIONS:
        if (then.options.get(name) or None) != (now.options.get(name) or None):
            yield f"the option `{name}` was {then.options.get(name) or 'not given'}"
    for name, flag in (("settings", "--with"), ("model_params", "--model-param")):
        old, new = (info.options.get(name) or {} for info in (then, now))
        if old != new and isinstance(old, dict):
            given = " ".join(f"{flag} {written_pair(*pair)}" for pair in old.items())
            yield f"it ran with {given or f'no {flag}'}"
    if then.harnesses.keys() != now.harnesses.keys():
        yield f"it ran on {', '.join(then.harnesses)}"
    for label in then.harnesses.keys() & now.harnesses.keys():
        old, new = then.harnesses[label], now.harnesses[label]
        if old.profile_digest != new.profile_digest:
            yield f"the profile of {label} has changed"
        elif old.digest and new.digest and old.digest != new.digest:
            yield f"the harness {label} has changed, or another file in its root"
    before, after = ({f"{s.pack}/{s.id}": s for s in info.scenarios} for info in (then, now))
    for name in sorted(before.keys() | after.keys()):
        if name not in before or name not in after:
            yield f"{name} {'is no longer' if name in before else 'was not'} selected"
        elif before[name].digest != after[name].digest:
            yield f"{name} has changed"
        elif before[name] != after[name]:
            yield f"a fixture of {name} has changed"
