import asyncio
import os

import pytest

from bench.common.seeds import SeedFile
from bench.sandbox import SandboxError
from bench.sandbox.guest import processes
from support.sandboxes import environment, finished, shell, start, start_python, until

MIB = 2**20


async def test_streams_are_kept_apart_and_together(sandbox):
    process = await start(sandbox, "sh", "-c", r"printf 'é\377'; read x; echo $x >&2; cat; exit 3", io="pipe")
    while not (await process.streams()).stdout.head:
        pass
    await process.write(b"two\n")
    await process.close_stdin()
    streams = await finished(sandbox, process)
    assert (process.exit, streams.stdout.head, streams.stderr.head) == (3, "é\ufffd", "two\n")
    assert streams.output.head == "é\ufffdtwo\n"
    await process.write(b"too late, and no error")


async def test_a_child_starts_clean(sandbox):
    env = await sandbox.start(["/usr/bin/env"], {"ONLY": "this"}, "/")
    assert (await finished(sandbox, env)).stdout.head == "ONLY=this\n"
    status = await shell(sandbox, "exec grep -E '^Sig(Ign|Blk)' /proc/self/status")
    assert [int(line.split()[1], 16) & (2**31 - 1) for line in status.splitlines()] == [0, 0]
    facts = await shell(sandbox, "ls /proc/$$/fd; cat; [ $(cut -d' ' -f6 /proc/$$/stat) = $$ ] && umask")
    assert facts.split() == ["0", "1", "2", "0022"]


async def test_exit_does_not_wait_for_survivors_which_stay_listed(sandbox):
    await shell(sandbox, "setsid env -i sleep 700 &")
    process = await start(sandbox, "sh", "-c", "setsid sh -c 'touch up; exec sleep 800' & until [ -e up ]; do :; done")
    await finished(sandbox, process)
    waiting = await start(sandbox, "sleep", "900")
    while (commands := [found.command for found in await sandbox.processes()]) != ["sleep 800"]:
        assert len(commands) == 1
    await sandbox.stop_all()
    assert (await sandbox.processes(), process.exit, waiting.exit) == ([], 0, 137)


async def test_a_signal_goes_to_that_process_only(sandbox):
    code = "import os, time\nif not os.fork(): print(1)\ntime.sleep(800)"
    process = await start_python(sandbox, code, io="lines")
    await until(sandbox, lambda: process.answers)
    await process.signal("TERM")
    await finished(sandbox, process)
    assert process.exit == 143
    assert len(await sandbox.processes()) == 1


async def test_what_cannot_start_is_named(sandbox):
    here = sandbox.dirs["workspace"]
    scripts = {"a": b"#!/no/python\n", "b": b"#!/usr/bin/env nodule\n", "c": b"#!/bin/sh\r\n"}
    await sandbox.put([SeedFile(f"{here}/{name}", "file", text, mode=0o755) for name, text in scripts.items()])
    await sandbox.put([SeedFile(f"{here}/plain", "file")])
    for command, cwd, message in [
        (["nothing"], here, "nothing: no such program on the PATH"),
        (["/no/thing"], here, "/no/thing: no such file"),
        (["./a"], here, "interpreter is missing: '/no/python'"),
        (["./b"], here, "interpreter 'nodule' is not on the PATH"),
        (["./c"], here, r"'/bin/sh\\r'"),
        (["./plain"], here, "plain: permission denied"),
        (["true"], "/no/folder", "/no/folder: no such file"),
        (["true", "x" * 200_000], here, "too long"),
        (["true", "\0"], here, "null"),
        ([], here, "empty"),
    ]:
        with pytest.raises(SandboxError, match=message):
            await sandbox.start(command, environment(sandbox), cwd)
    assert await sandbox.processes() == []


async def test_run_kills_all_of_a_command_that_takes_too_long(sandbox):
    with pytest.raises(TimeoutError):
        await sandbox.run(["sh", "-c", "setsid sleep 61723 & sleep 61723"], environment(sandbox), "/", 0.2)
    assert "61723" not in await shell(sandbox, "cat /proc/[0-9]*/cmdline 2>/dev/null; true")


async def test_writing_never_waits_for_the_reader(sandbox):
    process = await start(sandbox, "sh", "-c", "until [ -e go ]; do sleep 0.01; done; wc -c", io="pipe")
    await process.write(b"x" * 3_000_000)
    await process.close_stdin()
    await shell(sandbox, "touch go")
    assert (await finished(sandbox, process)).stdout.head.strip() == "3000000"


async def test_a_flood_keeps_its_first_and_last_16_mb(sandbox):
    process = await start(sandbox, "sh", "-c", "printf first; head -c 40000000 /dev/zero; printf last")
    await process.streams()
    cancelled = asyncio.ensure_future(process.streams())
    await asyncio.sleep(0)
    cancelled.cancel()
    streams = await finished(sandbox, process)
    for output in (streams.stdout, streams.output):
        assert (len(output.head), output.dropped, len(output.tail)) == (16_000_000, 8_000_009, 16_000_000)
        assert (output.head[:6], output.tail[-5:]) == ("first\0", "\0last")


async def test_lines_and_peak_memory(sandbox):
    driver = """
import sys
print("not json"); print("a note", file=sys.stderr)
for line in sys.stdin:
    size = len(b"x" * int(line))
    print('{"size": %d}' % size)
"""
    process = await start_python(sandbox, driver, io="lines")

    async def peak_of(size):
        count = len(process.answers)
        await process.reset_peak_memory()
        await process.write(b"%d\n" % size)
        await until(sandbox, lambda: len(process.answers) > count)
        assert process.answers[-1] == {"size": size}
        return (await process.streams()).peak_memory

    idle = await peak_of(0)
    assert 15 * MIB < await peak_of(16 * MIB) - idle < 20 * MIB
    assert await peak_of(0) - idle < 4 * MIB
    await process.close_stdin()
    streams = await finished(sandbox, process)
    assert idle <= streams.peak_memory < idle + 4 * MIB
    assert (streams.stdout.head, streams.stderr.head) == ("not json\n", "a note\n")


async def test_a_driver_s_last_line_counts_without_its_line_end(sandbox):
    process = await start(sandbox, "printf", r"1\nlast words", io="lines")
    streams = await finished(sandbox, process)
    assert (process.answers, streams.stdout.head, streams.output.head) == ([1], "last words", "last words")


def test_a_process_that_forks_and_exits_while_it_is_counted_is_not_missed(monkeypatch):
    listings = iter([{2}, {3}, {3}])
    monkeypatch.setattr(processes, "_others", lambda me: next(listings))
    monkeypatch.setattr(processes, "read", lambda pid, name: b"" if pid == 2 else b"\nPPid:\t%d" % os.getpid())
    assert [member.pid for member in processes.ProcessTable().take(afresh=True)] == [3]


async def test_peak_memory_covers_descendants_and_outlives_them(sandbox):
    process = await start(sandbox, "sh", "-c", "python3 -S -c 'b\"x\" * (64 << 20)'; true")
    assert 64 * MIB < (await finished(sandbox, process)).peak_memory < 100 * MIB
