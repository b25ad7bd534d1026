"""Small helpers for asyncio."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future
from typing import Any

from .generic import T


async def in_thread(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but an interrupted bench does not wait for the thread."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


async def together(work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Runs the coroutines concurrently. If one fails, cancels the rest and raises its error, not an ExceptionGroup."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(one) for one in work]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]


def now() -> float:
    return asyncio.get_running_loop().time()
