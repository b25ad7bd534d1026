"""Real sandboxes for tests.

Import the fixtures that you use: `from support.sandboxes import backend, sandbox`. They run a test on every back end.
For one back end, call `await get_backend("bubblewrap")`. Docker is tested where BENCH_TEST_IMAGE names an image.
"""

import asyncio
import os

import pytest

from bench.sandbox import SandboxError, Spec, choose_backend
from support.needs import missing

ISOLATED = ("bubblewrap", "docker")
ALL = (*ISOLATED, "none")
PATIENCE = 60

_chosen = {}


async def get_backend(name="bubblewrap"):
    image = os.environ.get("BENCH_TEST_IMAGE")
    if name == "docker" and not image:
        missing("BENCH_TEST_IMAGE names no Docker image")
    if name not in _chosen:
        try:
            _chosen[name] = await choose_backend(name, image if name == "docker" else None)
        except SandboxError as error:
            _chosen[name] = str(error)
    if isinstance(_chosen[name], str):
        missing(_chosen[name])
    return _chosen[name]


@pytest.fixture(params=ALL)
async def backend(request):
    return await get_backend(request.param)


@pytest.fixture(params=ISOLATED)
async def isolating_backend(request):
    return await get_backend(request.param)


@pytest.fixture
async def sandbox(backend):
    async with backend.open(Spec()) as opened:
        yield opened


def environment(sandbox):
    return {"PATH": sandbox.path, "HOME": sandbox.dirs["home"]}


async def shell(sandbox, script):
    """Runs it in the workspace, and gives its stdout if it succeeds."""
    result = await sandbox.run(["sh", "-c", script], environment(sandbox), sandbox.dirs["workspace"], PATIENCE)
    assert result.exit == 0, result
    return result.stdout.head


async def start(sandbox, *command, **options):
    return await sandbox.start(command, environment(sandbox), sandbox.dirs["workspace"], **options)


async def start_python(sandbox, code, *arguments, **options):
    return await start(sandbox, "python3", "-I", "-S", "-u", "-c", code, *map(str, arguments), **options)


async def until(sandbox, condition):
    """Waits for something that the sandbox announces through `on_change`."""
    changed = asyncio.Event()
    sandbox.on_change = changed.set
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await changed.wait()
            changed.clear()


async def finished(sandbox, process):
    await until(sandbox, lambda: process.exit is not None or sandbox.lost)
    return await process.streams()


async def eventually(condition):
    """Waits for something that nothing announces."""
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.02)
