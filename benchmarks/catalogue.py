"""The Doc2Harness catalogue on the reference harness, beside as many empty sandboxes. Docker needs BENCH_TEST_IMAGE."""

import asyncio
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

from ..sandbox import Spec, choose_backend
from .measuring import BENCH, CORES, Measurement, timed


async def _empty_sandboxes(name: str, image: str | None, count: int) -> float:
    backend = await choose_backend(name, image)

    async def worker(share: int) -> None:
        for _ in range(share):
            async with backend.open(Spec()) as sandbox:
                await sandbox.python()

    began = time.perf_counter()
    await asyncio.gather(*(worker(len(range(core, count, CORES))) for core in range(CORES)))
    return time.perf_counter() - began


def measure(folder: Path) -> Iterator[Measurement]:
    timed([BENCH, "exec", "@demo"], folder)  # Builds the reference harness, if that is still to do.
    image = os.environ.get("BENCH_TEST_IMAGE")
    for name in ["bubblewrap", *(["docker"] if image else [])]:
        flags = ["--sandbox", name, *(["--image", image] if image and name == "docker" else [])]
        seconds = timed([BENCH, "exec", "@doc2harness", "--strict", "--out", name, *flags], folder).seconds
        plays = [
            play for path in folder.glob(f"{name}/receipts/*/*/*") for play in json.loads(path.read_text())["plays"]
        ]
        count = sum(1 + bool(play["twin"]) for play in plays)
        empty = asyncio.run(_empty_sandboxes(name, image if name == "docker" else None, count))
        yield Measurement(f"`@doc2harness` on {name}", seconds, f"{count} empty sandboxes", empty)
