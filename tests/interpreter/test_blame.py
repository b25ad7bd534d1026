"""What goes on around a harness is not held against it, and a live score does not outweigh a check."""

import asyncio
import os
import signal
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from support.running import BENCH, PUPPET, execute, need_bubblewrap, results
from support.sandboxes import eventually
from support.serving import serving

SCORE = '  - score: {modules: {all: {weight: 1, assert: file("done").exists}}}\n'
WAITS_FOR_A_FLAG = """
steps:
  - stimulus: |
      while not os.path.exists("{flag}"): __import__("time").sleep(0.01)
      open("done", "w")
"""


def guest_of_harness(pid):
    """The parent of the puppet, among the descendants of a process."""
    with suppress(OSError):
        for child in (
            word for path in Path(f"/proc/{pid}/task").glob("*/children") for word in path.read_text().split()
        ):
            if Path(f"/proc/{child}/cmdline").read_bytes().count(b"/puppet.py\0"):
                return int(pid)
            if found := guest_of_harness(child):
                return found
    return None


def with_a_guest_killed(folder, *flags, kills=1):
    need_bubblewrap()
    (folder / "flags").mkdir()
    (folder / "task.yaml").write_text(WAITS_FOR_A_FLAG.format(flag=folder / "flags/go") + SCORE)
    words = ["exec", "task.yaml", "-H", PUPPET, "--mount", "flags", "--format", "json", *flags]
    with subprocess.Popen([*BENCH, *words], cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        killed = {None}
        for _ in range(kills):
            asyncio.run(eventually(lambda: guest_of_harness(process.pid) not in killed))
            killed.add(guest := guest_of_harness(process.pid))
            os.kill(guest, signal.SIGKILL)
        (folder / "flags/go").touch()
        return results(subprocess.CompletedProcess(words, 0, process.communicate()[0]))["task"]


def test_a_script_is_played_again_after_its_guest_was_killed(tmp_path):
    assert with_a_guest_killed(tmp_path)["verdict"] == "pass"


def test_a_guest_that_is_lost_twice_counts_against_the_harness(tmp_path):
    result = with_a_guest_killed(tmp_path, kills=2)
    assert result["verdict"] == "fail" and "broke its sandbox" in result["reason"]


def test_a_live_attempt_whose_guest_was_killed_is_an_error(tmp_path):
    with serving(tmp_path, "[say: Hello.]") as endpoint:
        result = with_a_guest_killed(tmp_path, "--model", "real", "--model-url", endpoint.url)
    assert (result["verdict"], result["score"]) == ("error", None)


@pytest.mark.crowding
def test_a_timeout_on_a_crowded_core_is_an_error_unless_the_harness_hangs(tmp_path):
    need_bubblewrap()
    programs = {"works": "while time.process_time() < 1.5: pass", "hangs": "time.sleep(60)"}
    for name, program in programs.items():
        steps = f'steps:\n  - stimulus: "import time\\n{program}"\n  - assert: exit == 0\n'
        (tmp_path / f"{name}.yaml").write_text("timeout: 3s\n" + steps)
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    with ExitStack() as stack:
        for _ in range(3):
            # A session each, since Linux may share a core between sessions before it does between their processes.
            busy = [*one_core, "sh", "-c", "while :; do :; done"]
            stack.callback(stack.enter_context(subprocess.Popen(busy, start_new_session=True)).kill)
        words = [*one_core, *BENCH, "exec", ".", "-H", PUPPET, "--format", "json"]
        found = results(subprocess.run(words, cwd=tmp_path, capture_output=True, text=True))
    assert (found["works"]["verdict"], found["hangs"]["verdict"]) == ("error", "fail"), found
    assert "other programs were using the cores" in found["works"]["reason"]


@pytest.mark.parametrize(
    ("head", "check", "reason"),
    [("", 'not file("../outside/x").exists', "is false"), ("max_requests: 1\n", "exit == 0", "more than 1 requests")],
)
def test_a_full_live_score_does_not_make_up_for_an_assert(tmp_path, head, check, reason):
    (tmp_path / "task.yaml").write_text(f"{head}steps:\n  - stimulus: agent()\n  - assert: {check}\n{SCORE}")
    with serving(tmp_path, "[shell: touch done ../outside/x]") as endpoint:
        flags = ("--model", "real", "--model-url", endpoint.url, "--format", "json")
        result = results(execute("task.yaml", "-H", PUPPET, *flags, cwd=tmp_path))["task"]
    assert (result["verdict"], result["score"]) == ("fail", 1) and reason in result["reason"]
