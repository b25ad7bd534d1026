"""The executor that hands each job to a Dask scheduler. If a worker is lost, Dask gives its jobs to others."""

import asyncio
import json
import logging
import time
import uuid
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, closing, nullcontext, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from ....common.errors import UsageError
from ....dsl.model import Scenario
from ....harnesses.harness import Harness
from ....records.receipt import Key, Receipt, Result
from ....records.receipt_file import decode
from ....records.spending import Budget
from ....sandbox import SandboxError
from ...model.endpoint import Endpoint, Price
from ..executor import unplayed_result
from ..options import Options
from ..plan import Job
from . import worker
from .budget import RemoteBudget, answer_workers
from .bundle import Bundle, make_bundle

PATIENCE = 30
"""Seconds to wait for the scheduler, and then for a worker whenever there is none."""
_POLL = 1
_LOST = "the cluster's scheduler was lost; continue with --resume"


def _run_on_worker(
    bundle: Bundle, run: str, key: Key, gates: Sequence[Result], price: Price | None, most: float | None
) -> str:
    scratch = import_module("distributed").get_worker().local_directory
    with closing(RemoteBudget(run, most)) if key.model else nullcontext(Budget()) as budget:
        return worker.execute(bundle, run, key, gates, price, budget, scratch)


@dataclass
class Cluster:
    client: Any
    bundle: Any
    harnesses: Mapping[str, Harness]
    models: Mapping[str, Endpoint]
    options: Options
    capacity: int

    def __post_init__(self) -> None:
        self.sandbox = f"{self.options.sandbox}, on a cluster"
        self.run = uuid.uuid4().hex

    async def execute(self, job: Job, gates: Sequence[Result], run_folder: Path) -> Receipt:
        harness = self.harnesses[job.key.harness]
        live = self.models[job.key.model] if job.key.model else None
        billing = (live.price, live.budget.most) if live else (None, None)
        try:
            task = self.client.submit(_run_on_worker, self.bundle, self.run, job.key, gates, *billing, pure=False)
            receipt = decode(json.loads(await task))
        except (Exception, asyncio.CancelledError) as failure:
            if (current := asyncio.current_task()) and current.cancelling():
                raise
            if self.client.status != "running":
                raise SandboxError(_LOST) from None
            problem = f"on a worker: {failure or type(failure).__name__}"
            return Receipt(unplayed_result(job, harness, self.options, problem))
        here = unplayed_result(job, harness, self.options)
        return replace(receipt, result=replace(receipt.result, span=here.span, rerun=here.rerun))


@asynccontextmanager
async def connect(
    scenarios: Sequence[Scenario],
    harnesses: Mapping[str, Harness],
    models: Mapping[str, Endpoint],
    options: Options,
    notice: Callable[[str], None],
) -> AsyncGenerator[Cluster]:
    if options.keep:
        raise UsageError("--keep cannot copy a worker's sandboxes; rerun that scenario without --cluster")
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise SandboxError("--cluster needs Dask: install bench with its `cluster` extra") from None
    # Dask logs a traceback for each connection that ends. bench says once what was lost.
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    bundle = make_bundle(scenarios, harnesses, options)
    try:
        client = await distributed.Client(options.cluster, asynchronous=True, timeout=PATIENCE, set_as_default=False)
    except (OSError, RuntimeError, TypeError, ValueError) as problem:
        raise SandboxError(f"cannot reach the scheduler at {options.cluster}: {problem}") from None
    try:
        threads = await _await_workers(client, notice, f"the scheduler at {options.cluster} has no workers")
        # Twice the threads, so that no worker waits while a receipt travels.
        capacity = options.concurrency or 2 * threads
        held = client.submit(worker.hold, bundle, pure=False)
        cluster = Cluster(client, held, harnesses, models, options=options, capacity=capacity)
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(_watch_workers(client, notice))]
            for budget in {model.budget for model in models.values()}:
                tasks.append(group.create_task(_keep_budget(cluster, budget)))
            try:
                yield cluster
            finally:
                await _stop(tasks)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    finally:
        with suppress(OSError):
            await asyncio.wait_for(client.close(), 5)


async def _stop(tasks: Sequence[asyncio.Task[None]]) -> None:
    """Cancels until they have ended. A cancellation that arrives together with an answer from Dask can be lost."""
    while running := [task for task in tasks if task.cancel()]:
        await asyncio.wait(running, timeout=_POLL)


async def _await_workers(client: Any, notice: Callable[[str], None], problem: str) -> int:
    """How many threads the workers have. Raises SandboxError with `problem` if none comes in time."""
    deadline = None
    while True:
        try:
            threads = sum((await asyncio.wait_for(client.nthreads(), PATIENCE)).values())
        except Exception:  # Dask has many ways to say that its scheduler is gone.
            raise SandboxError(_LOST) from None
        if threads:
            return threads
        if deadline is None:
            deadline = time.monotonic() + PATIENCE
            notice(f"the cluster has no workers; waiting {PATIENCE} s for one")
        if time.monotonic() > deadline:
            raise SandboxError(problem)
        await asyncio.sleep(_POLL)


async def _watch_workers(client: Any, notice: Callable[[str], None]) -> None:
    """Ends the run if every worker is lost. Dask itself would keep the jobs waiting for ever."""
    while True:
        await asyncio.sleep(_POLL)
        await _await_workers(client, notice, "every worker of the cluster was lost; start some, then add --resume")


async def _keep_budget(cluster: Cluster, budget: Budget) -> None:
    try:
        await answer_workers(cluster.client, cluster.run, budget)
    except OSError:
        raise SandboxError(_LOST) from None
