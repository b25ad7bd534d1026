"""One budget for all workers. It stays on the user's machine, and a worker asks it before and after each request.

So each reply is on the user's disk as it arrives, and no worker goes on spending once the run has ended.
"""

import json
import uuid
from contextlib import suppress
from importlib import import_module
from typing import Any

from ....records.serialize import dumps, restore
from ....records.spending import Budget, Charge

_PATIENCE = 20
"""Seconds that a worker waits for an answer."""


async def answer_workers(client: Any, run: str, budget: Budget) -> None:
    """Runs on the user's machine until it is cancelled."""
    queue = import_module("distributed").Queue
    questions = await queue(run, client)
    try:
        while True:
            sender, charge = json.loads(await questions.get())
            if charge:
                budget.add(restore(Charge, charge))
            answers = await queue(sender, client)
            await answers.put(budget.refusal() or "")
            answers.close()
    finally:
        with suppress(Exception):
            questions.close()


class RemoteBudget(Budget):
    """A worker's proxy for the run's budget, during one job. The job has its own thread, so its calls may block."""

    def __init__(self, run: str, most: float | None) -> None:
        super().__init__(most)
        distributed = import_module("distributed")
        client = distributed.get_client()
        self._questions, self._answers = distributed.Queue(run, client), distributed.Queue(uuid.uuid4().hex, client)
        self._lost: str | None = None

    def add(self, charge: Charge) -> None:
        self._ask(charge)

    def refusal(self) -> str | None:
        return self._lost or self._ask(None)

    def close(self) -> None:
        with suppress(OSError):
            self._questions.close()
            self._answers.close()

    def _ask(self, charge: Charge | None) -> str | None:
        try:
            self._questions.put(dumps([self._answers.name, charge]))
            return self._lost or self._answers.get(timeout=_PATIENCE) or None
        except Exception:  # Dask has many ways to say that a peer is gone.
            self._lost = "the worker lost touch with the run, so it spends no more"
            return self._lost
