"""Plans a run's jobs, and which of them wait for others. No I/O."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ...dsl.model import Scenario, is_task
from ...records.receipt import Key


def is_named(scenario: Scenario, pattern: str) -> bool:
    """Whether the pattern matches the scenario's id, or `PACK/ID` if it has a slash."""
    return fnmatchcase(f"{scenario.pack.name}/{scenario.id}" if "/" in pattern else scenario.id, pattern)


@dataclass(frozen=True, slots=True)
class Selection:
    """A scenario must match one value of each kind that is given."""

    ids: tuple[str, ...] = ()
    families: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()

    def matches(self, scenario: Scenario) -> bool:
        return (
            (not self.ids or any(is_named(scenario, pattern) for pattern in self.ids))
            and (not self.families or scenario.family in self.families)
            and (not self.tags or any(tag in self.tags for tag in scenario.tags))
        )


@dataclass(frozen=True, slots=True)
class Job:
    key: Key
    scenario: Scenario
    after: tuple[Key, ...]


def prerequisites(scenario: Scenario) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*scenario.gated_by, *scenario.requires)))


def select(asked: Sequence[Scenario], supporting: Sequence[Scenario], selection: Selection) -> list[Scenario]:
    """The matching scenarios in their own order, each after those that it depends on."""
    known = {(scenario.pack.name, scenario.id): scenario for scenario in (*supporting, *asked)}
    chosen: dict[tuple[str, str], Scenario] = {}
    pending = [scenario for scenario in reversed(asked) if selection.matches(scenario)]
    while pending:
        scenario = pending[-1]
        names = [(scenario.pack.name, name) for name in prerequisites(scenario)]
        if missing := [known[name] for name in reversed(names) if name not in chosen]:
            pending += missing
        else:
            chosen.setdefault((scenario.pack.name, scenario.id), pending.pop())
    return list(chosen.values())


def plan(
    scenarios: Sequence[Scenario], harnesses: Sequence[str], models: Sequence[str] = (), repeat: int = 1
) -> list[Job]:
    """Lists the jobs. A task gets a job for each live model. Any other scenario plays its script and uses no model."""
    tasks = {(scenario.pack.name, scenario.id) for scenario in scenarios if is_task(scenario)}

    def after(key: Key, name: str) -> list[Key]:
        attempted_by = [None] if (key.pack, name) not in tasks else [key.model] if key.model else models or [None]
        return [Key(key.pack, name, key.harness, model, attempt=key.attempt) for model in attempted_by]

    keys = (
        (Key(scenario.pack.name, scenario.id, harness, model, attempt=attempt), scenario)
        for scenario in scenarios
        for harness in harnesses
        for model in (models if models and is_task(scenario) else [None])
        for attempt in range(1, repeat + 1)
    )
    return [Job(key, s, tuple(k for name in prerequisites(s) for k in after(key, name))) for key, s in keys]


def is_for(scenario: Scenario, names: Collection[str]) -> bool:
    """Whether the scenario is for a harness whose profile has, or extends, these names."""
    return not scenario.harnesses or any(name in names for name in scenario.harnesses)


def meant_jobs(jobs: Sequence[Job], names: Mapping[str, Collection[str]]) -> list[Job]:
    """The jobs whose scenario is for their harness, and those that they wait for. `names` is by harness."""
    return with_gates(jobs, {job.key for job in jobs if is_for(job.scenario, names[job.key.harness])})


def with_gates(jobs: Sequence[Job], keys: Collection[Key]) -> list[Job]:
    """The jobs with these keys, and those that they wait for."""
    kept = set(keys)
    for job in reversed(jobs):  # A job stands after those that it waits for.
        if job.key in kept:
            kept.update(job.after)
    return [job for job in jobs if job.key in kept]


def shard(jobs: Sequence[Job], number: int, count: int) -> list[Job]:
    """One of `count` parts, numbered from 1. Jobs that depend on each other stay together."""
    leader = {job.key: job.key for job in jobs}

    def leader_of(key: Key) -> Key:
        while leader[key] != key:
            leader[key] = leader[leader[key]]
            key = leader[key]
        return key

    for job in jobs:
        for other in job.after:
            leader[leader_of(job.key)] = leader_of(other)
    groups: dict[Key, list[Job]] = {}
    # Sorted, so that the parts do not depend on the order of the paths, and each harness is spread over all of them.
    for job in sorted(jobs, key=lambda job: (job.key.harness, str(job.key))):
        groups.setdefault(leader_of(job.key), []).append(job)
    sizes = [0] * count
    mine: set[Key] = set()
    for group in groups.values():
        smallest = sizes.index(min(sizes))
        sizes[smallest] += len(group)
        mine.update(job.key for job in group if smallest == number - 1)
    return [job for job in jobs if job.key in mine]
