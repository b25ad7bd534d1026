"""Stopping bench stops the installer or the build command that it started."""

import os
import signal
import subprocess
import sys

import pytest

from support.running import BENCH, bench, sandbox_name
from support.scenarios import SOUND, write

# It and its child hold the FIFO open, so reading that to its end waits for both to be gone.
SLOW = """#!/bin/sh
[ -p "$FIFO" ] || exec sh "$(dirname "$0")/quick"
exec 3>"$FIFO"
sleep 600 &
echo started >&3
wait
"""
QUICK = """mkdir -p node_modules/agent; echo '{"version": "1.0.0"}' > node_modules/agent/package.json\n"""
PROFILE = (
    "protocol: openai-chat\nenv: {URL: '{{ gateway.url }}'}\nentries: {headless: {command: [sh, '{{ prompt }}']}}\n"
)


def stopped(folder, words, number):
    """The exit code, and the environment for another try."""
    write(folder, {"bin/npm": SLOW, "bin/quick": QUICK, "bin/node": '#!/bin/sh\necho 22.0.0 "$0"\n'})
    for name in ("npm", "node"):
        (folder / "bin" / name).chmod(0o755)
    os.mkfifo(folder / "fifo")
    env = {**os.environ, "PATH": f"{folder}/bin:{os.environ['PATH']}", "BENCH_CACHE": str(folder / "cache")}
    with subprocess.Popen([*BENCH, *words], cwd=folder, env=env | {"FIFO": str(folder / "fifo")}) as process:
        with open(folder / "fifo", "rb", 0) as fifo:
            assert fifo.readline() == b"started\n"
            process.send_signal(number)
            subprocess.run(["cat"], stdin=fifo, timeout=30, check=True)
        return process.wait(), env


@pytest.mark.parametrize(("number", "code"), [(signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_an_install_ends_with_bench_and_the_next_try_works(tmp_path, number, code):
    write(tmp_path, {"agent.yaml": PROFILE + "install: {npm: agent, version: 1.0.0}\n"})
    words = ["harness", "install", "agent.yaml"]
    ended, env = stopped(tmp_path, words, number)
    assert ended == code
    assert "is installed" in bench(*words, cwd=tmp_path, env=env).stdout


def test_a_build_ends_with_bench(tmp_path):
    write(tmp_path, {"agent/agent.yaml": PROFILE + "root: .\nbuild: [npm]\n", "s.yaml": SOUND})
    words = ["exec", "s.yaml", "-H", "agent/agent.yaml", "--sandbox", sandbox_name()]
    assert stopped(tmp_path, words, signal.SIGTERM)[0] == 130


# Signals itself as soon as the command exists. Its handler of TERM raises nothing, like an event loop's.
SIGNALLED_AT_THE_START = """
import os, signal, subprocess, sys
from bench.harnesses.host_commands import run_on_host

class Signalling(subprocess.Popen):
    def __init__(self, command, *arguments, **options):
        super().__init__(command, *arguments, **options, pass_fds=[int(sys.argv[2])])
        if command[0] == "sleep":
            signal.raise_signal(int(sys.argv[1]))

subprocess.Popen = Signalling
signal.signal(signal.SIGTERM, lambda *_: None)
run_on_host(["sleep", "60"], ".", "the build")
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_command_ends_with_bench_however_soon_the_signal_comes(number):
    reading, writing = os.pipe()
    command = [sys.executable, "-c", SIGNALLED_AT_THE_START, str(int(number)), str(writing)]
    with subprocess.Popen(command, pass_fds=[writing]) as process, open(reading, "rb") as pipe:
        os.close(writing)
        subprocess.run(["cat"], stdin=pipe, timeout=30, check=True)
    assert process.returncode == {signal.SIGTERM: 1}.get(number, -number)
