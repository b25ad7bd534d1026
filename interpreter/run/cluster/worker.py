"""What a Dask worker runs. Each of its threads executes one job at a time."""

import asyncio
import json
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ....common.errors import UsageError
from ....dsl.catalog import load
from ....dsl.diagnostics import LoadError
from ....dsl.model import Scenario
from ....harnesses.harness import Harness
from ....records.receipt import Key, Result
from ....records.receipt_file import encode
from ....records.spending import Budget
from ....sandbox import choose_backend
from ...model.endpoint import Price
from ..endpoints import open_endpoints
from ..executor import LocalExecutor
from ..plan import Job
from .bundle import Bundle, digests_of, placed


@dataclass(frozen=True, slots=True)
class _Setup:
    run: str
    folder: "tempfile.TemporaryDirectory[str]"
    """Removed once no job holds this set-up."""
    scenarios: Mapping[tuple[str, str], Scenario]
    executor: LocalExecutor


_setups: list[_Setup] = []
_setting_up = threading.Lock()
_RUNS_KEPT = 4


def hold(bundle: Bundle) -> Bundle:
    """Returns the bundle as a task's result. Unlike scattered data, Dask makes that again if its workers are lost."""
    return bundle


def execute(
    bundle: Bundle,
    run: str,
    key: Key,
    gates: Sequence[Result],
    price: Price | None,
    budget: Budget,
    scratch: str | None,
) -> str:
    """Runs one job, and returns its receipt as JSON. Paths in it are those on the user's machine."""
    with _setting_up:
        setup = next((setup for setup in _setups if setup.run == run), None)
        if setup is None:
            setup = asyncio.run(_set_up(bundle, run, scratch))
            _setups[:] = [setup, *_setups[: _RUNS_KEPT - 1]]
    models = {name: replace(model, price=price, budget=budget) for name, model in setup.executor.models.items()}
    job = Job(key, setup.scenarios[key.pack, key.id], ())
    receipt = asyncio.run(replace(setup.executor, models=models).execute(job, gates, Path()))
    folder = json.dumps(str(Path(setup.folder.name).resolve()))[1:-1]
    # Do not change paths in the tables: they hold what the harness sent, which must stay exact.
    result, plays, tables = encode(receipt).split("\n", 2)
    return "\n".join([result.replace(folder, ""), plays.replace(folder, ""), tables])


async def _set_up(bundle: Bundle, run: str, scratch: str | None) -> _Setup:
    temporary = tempfile.TemporaryDirectory(prefix="bench-run-", dir=scratch)
    folder = Path(temporary.name).resolve()
    bundle.unpack(folder)
    catalog = load([placed(file, folder) for files in bundle.packs.values() for file in files])
    if catalog.errors:
        raise UsageError(str(LoadError(catalog.errors)))
    harnesses: dict[str, Harness] = {}
    for reference, root in bundle.roots.items():
        own_root = Path(placed(root, folder)) if root else None
        harnesses |= replace(
            bundle.options, harnesses=(placed(reference, folder),), harness_root=own_root
        ).open_harnesses()
    found = digests_of(catalog.scenarios, harnesses)
    if differing := [name for name, digest in bundle.digests.items() if found.get(name) != digest]:
        raise UsageError(f"{differing[0]} is not the same here; install the same bench on every worker")
    options = bundle.options
    executor = LocalExecutor(
        await choose_backend(options.sandbox, options.image), harnesses, open_endpoints(options), options
    )
    executor.prepare()
    return _Setup(run, temporary, {(s.pack.name, s.id): s for s in catalog.scenarios}, executor)
