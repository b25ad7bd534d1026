"""What a stopped run may be continued with, and what of it still stands."""

from collections.abc import Callable, Iterator, Sequence

from .errors import UsageError
from .plan import Job
from .receipt import Key, Result
from .store import RunFolder, RunInfo

DECISIVE_OPTIONS = ("models", "repeat", "timeout", "shard")


def standing_results(
    folder: RunFolder, then: RunInfo, now: RunInfo, jobs: Sequence[Job], notice: Callable[[str], None]
) -> dict[Key, Result]:
    """The stored results, without errors. Raises UsageError if they were earned by something other than this run."""
    if differences := list(_differences(then, now)):
        more = f", and {len(differences) - 5} more" if len(differences) > 5 else ""
        raise UsageError(f"cannot resume {folder.path}: {'; '.join(differences[:5])}{more}. Start a new run")
    standing: dict[Key, Result] = {}
    for job in jobs:
        if folder.receipt_path(job.key).exists():
            try:
                result = folder.result(job.key)
            except UsageError as problem:
                notice(f"{problem}; it is played again")
                continue
            if result.verdict != "error" and result.key == job.key:
                standing[job.key] = result
    return standing


def _differences(then: RunInfo, now: RunInfo) -> Iterator[str]:
    for name in DECISIVE_OPTIONS:
        if (then.options.get(name) or None) != (now.options.get(name) or None):
            yield f"the option `{name}` was {then.options.get(name) or 'not given'}"
    if then.harnesses.keys() != now.harnesses.keys():
        yield f"it ran on {', '.join(then.harnesses)}"
    for label in then.harnesses.keys() & now.harnesses.keys():
        old, new = then.harnesses[label], now.harnesses[label]
        if old.profile_digest != new.profile_digest:
            yield f"the profile of {label} has changed"
        elif old.digest and new.digest and old.digest != new.digest:
            yield f"the harness {label} has changed, or another file in its root"
        changed = (path for path, digest in old.mounts.items() if new.mounts.get(path) != digest)
        yield from (f"the mount {path} has changed" for path in changed)
    before, after = ({f"{s.pack}/{s.id}": s for s in info.scenarios} for info in (then, now))
    for name in sorted(before.keys() | after.keys()):
        if name not in before or name not in after:
            yield f"{name} {'is no longer' if name in before else 'was not'} selected"
        elif before[name].digest != after[name].digest:
            yield f"{name} has changed"
        elif before[name] != after[name]:
            yield f"a fixture of {name} has changed"
