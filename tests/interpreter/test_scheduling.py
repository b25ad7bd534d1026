import asyncio
import os
import subprocess

import pytest

import bench
from bench.common.memory import free_memory
from bench.interpreter.play.slots import SPARE_MEMORY, Slots
from bench.interpreter.run.order import longest_first
from bench.interpreter.run.plan import plan
from support.running import BENCH, need_bubblewrap


async def settle():
    for _ in range(20):
        await asyncio.sleep(0)


async def test_one_sandbox_opens_ahead_and_turns_keep_their_order():
    slots, opening, playing = Slots(1), [], []
    opened, ended = ([asyncio.Event() for _ in range(3)] for _ in range(2))

    async def scenario(number):
        async with slots.queue(alone=False) as turn:
            opening.append(number)
            await opened[number].wait()
            await turn
            playing.append(number)
            await ended[number].wait()

    tasks = [asyncio.create_task(scenario(number)) for number in range(3)]
    opened[1].set()
    await settle()
    assert (opening, playing) == ([0, 1], [])
    opened[0].set()
    await settle()
    assert (opening, playing) == ([0, 1], [0])

    tasks[1].cancel()  # It must leave neither its room nor its turn taken.
    opened[2].set()
    ended[0].set()
    await settle()
    assert (opening, playing) == ([0, 1, 2], [0, 2])
    ended[2].set()
    await asyncio.wait(tasks)


async def start(slots, count, alone=()):
    """Asks for slots. Returns those that were given, by number, and the events that end their plays."""
    given, ends = {}, [asyncio.Event() for _ in range(count)]

    async def play(number):
        async with slots.queue(alone=number in alone) as turn:
            given[number] = await turn
            await ends[number].wait()

    tasks = [asyncio.create_task(play(number)) for number in range(count)]
    await settle()
    return given, ends, tasks


@pytest.mark.parametrize(("most", "free", "started"), [(3, 1 << 40, 3), (None, 1 << 40, 1), (3, 1 << 30, 1)])
async def test_a_waiting_play_gives_up_its_core_within_the_limits(monkeypatch, most, free, started):
    monkeypatch.setattr("bench.interpreter.play.slots.free_memory", lambda: free)
    slots = Slots(1, most)
    given, ends, tasks = await start(slots, 5)
    for _ in range(5):
        slots.mark(given[max(given)], waiting=True)
        await settle()
    assert list(given) == list(range(started))
    for end in ends:
        end.set()
    await asyncio.wait(tasks)


async def test_a_play_that_wakes_counts_again_and_one_alone_has_no_company(monkeypatch):
    monkeypatch.setattr("bench.interpreter.play.slots.free_memory", lambda: 1 << 40)
    slots = Slots(1, 4)
    given, ends, tasks = await start(slots, 5, alone=[3])

    async def after(action, *arguments):
        action(*arguments)
        await settle()
        return list(given)

    assert await after(slots.mark, given[0], True) == [0, 1]
    slots.mark(given[0], False)
    assert await after(ends[1].set) == [0, 1]
    assert await after(ends[0].set) == [0, 1, 2]
    assert await after(slots.mark, given[2], True) == [0, 1, 2]
    assert await after(ends[2].set) == [0, 1, 2, 3]
    assert await after(slots.mark, given[3], True) == [0, 1, 2, 3]
    ends[4].set()
    assert await after(ends[3].set) == [0, 1, 2, 3, 4]
    await asyncio.wait(tasks)


@pytest.mark.parametrize(
    ("files", "free"),
    [
        ({}, 0),
        ({"proc/meminfo": "MemAvailable:  8 kB", "sys/fs/cgroup/memory.max": "max\n"}, 8192),
        (
            {
                "proc/meminfo": "MemAvailable: 8 kB",
                "sys/fs/cgroup/memory.max": "900",
                "sys/fs/cgroup/memory.current": "200",
            },
            700,
        ),
    ],
)
def test_free_memory_keeps_to_a_containers_limit(tmp_path, files, free):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert free_memory(tmp_path) == free


def test_long_scenarios_and_their_gates_start_first(tmp_path):
    turns = {"a": "{say: Hi.}", "b": "{say: Hi.}", "c": "{say: Hi., delay: 1s}", "gate": "{say: Hi.}"}
    for name, turn in {**turns, "retry": "{error: {status: 429, retry_after: 7s}}"}.items():
        head = {"gate": "role: control\n", "retry": "gated_by: [gate]\n"}.get(name, "")
        (tmp_path / f"{name}.yaml").write_text(f"{head}steps: [stimulus: Go., model: [{turn}], assert: exit == 0]")
    jobs = longest_first(plan(bench.load(tmp_path), ["reference"]))
    assert [job.key.id for job in jobs] == ["gate", "retry", "c", "a", "b"]


@pytest.mark.crowding
@pytest.mark.parametrize(("options", "overlap"), [((), True), (("-j", "1"), False)])
def test_on_one_core_a_second_scenario_runs_while_the_first_waits(tmp_path, options, overlap):
    need_bubblewrap()
    if free_memory() < SPARE_MEMORY:
        pytest.skip("too little memory is free")
    (tmp_path / "slow.yaml").write_text("steps: [stimulus: Go., model: [{say: Hi., delay: 3s}], assert: exit == 0]")
    (tmp_path / "then.yaml").write_text("steps: [stimulus: Go., model: [say: Hi.], assert: exit == 0]")
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    command = [*one_core, *BENCH, "exec", ".", *options]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.splitlines()
    assert ("/then " in lines[0]) == overlap, lines
