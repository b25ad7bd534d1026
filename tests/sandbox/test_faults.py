"""A harness that misbehaves, and a bench that is interrupted. Each case is small even if its limit did not hold."""

import asyncio
import os
import secrets
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from bench.common.limits import Limits
from bench.sandbox import SandboxError, SandboxLost, Spec, channel, choose_backend
from support.engines import left_in_engine
from support.sandboxes import eventually, finished, get_backend, shell, start, until

SMALL = Limits(processes=20, disk=4_000_000, files=200, memory=60_000_000)
EXCESSES = {
    "processes": "for i in $(seq 80); do sleep 60 & done; wait",
    "disk": "head -c 3000000 /dev/zero > /tmp/a; head -c 9000000 /dev/zero > b",
    "files": "seq 400 | xargs touch",
    "memory": "python3 -S -c 'import time; x = b\"x\" * 90_000_000; time.sleep(60)'",
}


@pytest.mark.parametrize("limit", EXCESSES)
async def test_a_passed_limit_is_named_and_what_was_left_can_be_read(backend, limit, tmp_path):
    if limit not in backend.enforces:
        pytest.skip(f"{backend.name} does not enforce this limit")
    async with backend.open(Spec(limits=SMALL)) as sandbox:
        process = await start(sandbox, "sh", "-c", f"echo began | tee note; {EXCESSES[limit]}")
        await until(sandbox, lambda: process.exit is not None)
        assert f"limit of {getattr(SMALL, limit):,} " in sandbox.lost
        assert f"limits.{limit}" in sandbox.lost
        with pytest.raises(SandboxLost, match=limit):
            await start(sandbox, "true")
        await sandbox.stop_all()
        assert await sandbox.processes() == []
        assert (await process.streams()).stdout.head == "began\n"
        await sandbox.export(sandbox.dirs["workspace"], tmp_path / "left")
        assert (tmp_path / "left" / "note").read_text() == "began\n"


async def test_forks_that_share_memory_stay_within_the_limit(backend):
    code = "import os, time\nx = b'x' * 25_000_000\nos.fork(); os.fork(); time.sleep(0.2)"
    async with backend.open(Spec(limits=SMALL)) as sandbox:
        process = await start(sandbox, "python3", "-S", "-c", code)
        await finished(sandbox, process)
        assert (process.exit, sandbox.lost) == (0, None)


async def test_signals_to_its_group_and_to_the_guest_harm_only_the_harness(isolating_backend):
    async with isolating_backend.open(Spec()) as sandbox:
        script = "for s in INT TERM HUP QUIT USR1 STOP KILL; do kill -$s $PPID; done; kill -KILL 0"
        process = await start(sandbox, "sh", "-c", script)
        await finished(sandbox, process)
        assert (process.exit, sandbox.lost, await shell(sandbox, "echo well")) == (137, None, "well\n")


def alive(marker):
    pids = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if path.read_bytes() == f"sleep\0{marker}\0".encode():
                pids.append(path.parent.name)
    return pids


def stubborn():
    """A script that ignores signals and leaves a daemon, and the marker by which the host finds both."""
    marker = f"90.{secrets.randbelow(10**9)}"
    return f"trap '' INT TERM HUP; setsid sleep {marker} & exec sleep {marker}", marker


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("name", ["KILL", "STOP"])
async def test_without_isolation_a_guest_that_was_put_down_is_cleaned_up_after(temporary, name):
    script, marker = stubborn()
    async with (await get_backend("none")).open(Spec()) as sandbox:
        await start(sandbox, "sh", "-c", script)
        await eventually(lambda: len(alive(marker)) == 2)
        with pytest.raises(SandboxLost, match="guest process ended"):
            await shell(sandbox, f"kill -{name} $PPID; sleep 60")
    assert (alive(marker), os.listdir(temporary)) == ([], [])


async def test_a_guest_that_stops_answering_is_lost_and_removed(isolating_backend, monkeypatch):
    script, marker = stubborn()
    async with isolating_backend.open(Spec()) as sandbox:
        await start(sandbox, "sh", "-c", script)
        await eventually(lambda: len(alive(marker)) == 2)
        parents = {int(Path(f"/proc/{pid}/stat").read_text().split()[3]) for pid in alive(marker)}
        (guest,) = parents - set(map(int, alive(marker)))
        os.kill(guest, signal.SIGSTOP)
        monkeypatch.setattr(channel, "PATIENCE", 1)
        with pytest.raises(SandboxLost, match="has not answered"):
            await sandbox.processes()
    await eventually(lambda: not alive(marker))


async def test_an_engine_that_hangs_is_not_the_harness_s_fault(relay, monkeypatch):
    image = (await get_backend("docker")).image
    monkeypatch.setenv("DOCKER_HOST", relay.address)
    backend = await choose_backend("docker", image)
    async with backend.open(Spec()) as sandbox:
        relay.hangs, backend.api.timeout = True, 0.1
        monkeypatch.setattr(channel, "PATIENCE", 1)
        with pytest.raises(SandboxError, match="engine stopped"):
            await sandbox.processes()
        relay.hangs, backend.api.timeout = False, 120


async def test_repeated_cancellation_leaves_nothing(backend, temporary):
    script, marker = stubborn()

    async def scenario():
        async with backend.open(Spec()) as sandbox:
            await shell(sandbox, script)

    for is_running in (False, True):
        task = asyncio.create_task(scenario())
        await (eventually(lambda: len(alive(marker)) == 2) if is_running else asyncio.sleep(0))
        while not task.done():
            task.cancel()
            await asyncio.wait([task], timeout=0.005)
        assert task.cancelled()
        assert (alive(marker), os.listdir(temporary)) == ([], [])
        assert left_in_engine(backend, os.getpid(), volumes=False) == []


BENCH = """
import asyncio, os, pathlib, sys
from bench.sandbox import Spec, choose_backend
async def main(name, script, root):
    backend = await choose_backend(name, os.environ.get("BENCH_TEST_IMAGE") if name == "docker" else None)
    async with backend.open(Spec(root=pathlib.Path(root))) as sandbox:
        await sandbox.run(["sh", "-c", script], {"PATH": backend.path}, "/", 90)
asyncio.run(main(*sys.argv[1:]))
"""


async def test_a_killed_bench_leaves_nothing(backend, tmp_path):
    script, marker = stubborn()
    for name in ("tmp", "root"):
        (tmp_path / name).mkdir(mode=0o700)
    env = {**os.environ, "TMPDIR": str(tmp_path / "tmp")}
    arguments = [backend.name, script, tmp_path / "root"]
    bench = await asyncio.create_subprocess_exec(sys.executable, "-c", BENCH, *arguments, env=env, cwd="/")
    try:
        await eventually(lambda: len(alive(marker)) == 2)
    finally:
        bench.kill()
        await bench.wait()
    await eventually(lambda: not (alive(marker) or os.listdir(tmp_path / "tmp") or left_in_engine(backend, bench.pid)))


KILLED_EARLY = """
import asyncio, os
from bench.sandbox import Spec
from bench.sandbox.docker import Docker
backend = Docker(os.environ["BENCH_TEST_IMAGE"])
backend.api.start = lambda container: print(container, flush=True) or input()
asyncio.run(backend.open(Spec()).__aenter__())
"""


async def test_a_container_that_never_started_is_removed_once_its_bench_has_gone():
    backend = await get_backend("docker")
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    bench = await asyncio.create_subprocess_exec(sys.executable, "-c", KILLED_EARLY, cwd="/", **pipes)
    try:
        assert await bench.stdout.readline()
        await backend.connect(backend.image)
        assert len(left_in_engine(backend, bench.pid)) == 2
    finally:
        bench.kill()
        await bench.wait()
    await backend.connect(backend.image)
    await eventually(lambda: not left_in_engine(backend, bench.pid))
