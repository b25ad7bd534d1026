"""What a Dask worker runs. Each of its threads judges one job at a time."""

import asyncio
import json
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...dsl.catalog import load
from ...dsl.diagnostics import LoadError
from ...dsl.frozen import frozen
from ...dsl.model import Scenario
from ...harnesses.harness import Harness
from ...sandbox import choose_backend
from ..errors import UsageError
from ..live import Price, live_models
from ..plan import Job
from ..receipt import Key, Result
from ..records import dumps
from ..spending import Budget
from ..venue import Machine
from .bundle import Bundle, digests_of, placed


@frozen
class _Setup:
    run: str
    folder: "tempfile.TemporaryDirectory[str]"
    """Removed once no job holds this set-up."""
    scenarios: Mapping[tuple[str, str], Scenario]
    machine: Machine


_setups: list[_Setup] = []
_setting_up = threading.Lock()
_RUNS_KEPT = 4


def hold(bundle: Bundle) -> Bundle:
    """As a task's result, unlike scattered data, the bundle is made again if the workers that have it are lost."""
    return bundle


def judge(
    bundle: Bundle,
    run: str,
    key: Key,
    gates: Sequence[Result],
    price: Price | None,
    budget: Budget,
    scratch: str | None,
) -> str:
    """The receipt, as JSON, with the paths that the files have on the user's machine."""
    with _setting_up:
        setup = next((setup for setup in _setups if setup.run == run), None)
        if setup is None:
            setup = asyncio.run(_set_up(bundle, run, scratch))
            _setups[:] = [setup, *_setups[: _RUNS_KEPT - 1]]
    models = {name: replace(model, price=price, budget=budget) for name, model in setup.machine.models.items()}
    job = Job(key, setup.scenarios[key.pack, key.id], ())
    receipt = asyncio.run(replace(setup.machine, models=models).receipt(job, gates, Path()))
    return dumps(receipt).replace(json.dumps(str(Path(setup.folder.name).resolve()))[1:-1], "")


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
    machine = Machine(await choose_backend(options.sandbox, options.image), harnesses, live_models(options), options)
    machine.prepare()
    return _Setup(run, temporary, {(s.pack.name, s.id): s for s in catalog.scenarios}, machine)
