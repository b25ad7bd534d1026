"""The venue that hands each job to a Dask scheduler, which gives a lost worker's jobs to others."""

import asyncio
import json
import uuid
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from ...dsl.model import Scenario
from ...harnesses.harness import Harness
from ...sandbox import SandboxError
from ..errors import UsageError
from ..judging import blank_result
from ..live import Budget, LiveModel
from ..options import Options
from ..plan import Job
from ..receipt import Receipt, Result
from ..records import restore
from ..venue import unplayed
from . import worker
from .bundle import make_bundle

PATIENCE = 30
"""Seconds to wait for the scheduler, and then for a first worker."""


def _judge_on_worker(*arguments: Any) -> str:
    return worker.judge(*arguments, scratch=import_module("distributed").get_worker().local_directory)


@dataclass
class Cluster:
    client: Any
    bundle: Any
    harnesses: Mapping[str, Harness]
    models: Mapping[str, LiveModel]
    options: Options
    capacity: int

    def __post_init__(self) -> None:
        self.sandbox = f"{self.options.sandbox}, on a cluster"
        self._run = uuid.uuid4().hex

    async def receipt(self, job: Job, gates: Sequence[Result], run_folder: Path) -> Receipt:
        harness = self.harnesses[job.key.harness]
        live = self.models[job.key.model] if job.key.model else None
        billing = (live.price, replace(live.budget)) if live else (None, Budget())
        try:
            task = self.client.submit(_judge_on_worker, self.bundle, self._run, job.key, gates, *billing, pure=False)
            receipt = restore(Receipt, json.loads(await task))
        except (Exception, asyncio.CancelledError) as failure:
            if (current := asyncio.current_task()) and current.cancelling():
                raise
            if self.client.status != "running":
                raise SandboxError("the cluster's scheduler was lost; continue with --resume") from None
            return unplayed(job, harness, self.options, f"on a worker: {failure or type(failure).__name__}")
        if live:
            live.budget.spent += receipt.result.cost or 0.0
        here = blank_result(job, harness, self.options)
        return replace(receipt, result=replace(receipt.result, span=here.span, rerun=here.rerun))


@asynccontextmanager
async def connect(
    scenarios: Sequence[Scenario], harnesses: Mapping[str, Harness], models: Mapping[str, LiveModel], options: Options
) -> AsyncGenerator[Cluster]:
    if options.keep:
        raise UsageError("--keep cannot copy a worker's sandboxes; rerun that scenario without --cluster")
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise SandboxError("--cluster needs Dask: install bench with its `cluster` extra") from None
    bundle = make_bundle(scenarios, harnesses, options)
    try:
        client = await distributed.Client(options.cluster, asynchronous=True, timeout=PATIENCE, set_as_default=False)
    except (OSError, RuntimeError, TypeError, ValueError) as problem:
        raise SandboxError(f"cannot reach the scheduler at {options.cluster}: {problem}") from None
    try:
        try:
            await client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise SandboxError(f"the scheduler at {options.cluster} has no workers") from None
        # Twice the threads, so that no worker waits while a receipt travels.
        capacity = options.concurrency or 2 * sum((await client.nthreads()).values())
        yield Cluster(client, client.submit(worker.hold, bundle, pure=False), harnesses, models, options, capacity)
    finally:
        with suppress(OSError):
            await client.close()
