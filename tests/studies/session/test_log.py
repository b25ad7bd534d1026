"""`init` and `log`."""

import json
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.studies.session import writing
from bench.studies.session.logs import read_logs
from bench.studies.session.model import Diff, Step, ToolCall
from support.running import BENCH

STEP = ("log", "--goal", "Build", "--result", "Done")
PIECES = ["---", "STEP: 9", "RESULT:", "NOTE: x", "\\", "\n", "\n", "\r", "\u2028", " ", "- ", "None", "é", '"']
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_init_overwrites_nothing(session, logs, tmp_path):
    (logs / "session_meta.json").unlink()
    before = contents(logs)
    assert session("init", "--skills").exit_code == 0
    assert before.items() < contents(logs).items()
    skills = sorted(path.parent.name for path in tmp_path.glob(".claude/skills/*/SKILL.md"))
    assert skills == ["harness-dashboard", "harness-init", "harness-log", "harness-score"]


def test_the_command_in_the_log_skill_works(session, tmp_path):
    skill = (writing.SKILLS / "harness-log/SKILL.md").read_text()
    words = shlex.split(re.search(r"```sh\n(.*?)```", skill, re.DOTALL)[1].replace("\\\n", ""))
    session("init")
    assert session(*words[2:]).stdout == "Logged step 1\n"
    read = read_logs(tmp_path / "agent_logs")
    assert [call.success for call in read.calls] == [True, True, False, True, True]
    assert read.steps[0].tools_used == ("Read", "Edit", "Bash")
    assert read.diffs == (Diff(1, ("dates.py",), 14, 3, "Offsets were dropped."),)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(TEXTS)
def test_any_text_comes_back_and_opens_no_entry_or_field(text):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path, template in writing.templates(folder).items():
            writing.create(path, template)
        step = Step(0, text, (f"a{text}b",), decision=text, result="Done", next_plan=text)
        for _ in range(2):
            writing.add_step(folder, step, [ToolCall(0, "Bash", text, text)], Diff(0, (f"a{text}",), 1, 2, text), [])
        read = read_logs(folder)
    same = "\n".join(text.strip().splitlines())
    assert [(s.step, s.goal, s.decision, s.result, s.next_plan, len(s.files_read)) for s in read.steps] == [
        (number, same, same, "Done", same, 1) for number in (1, 2)
    ]
    assert [(d.step, d.lines_added, d.lines_removed, d.reason) for d in read.diffs] == [(n, 1, 2, same) for n in (1, 2)]
    assert [(call.step, call.input) for call in read.calls] == [(1, text), (2, text)]
    assert not read.warnings


def test_processes_at_the_same_time_lose_nothing(session, tmp_path):
    session("init")
    names = [f"w{number}" for number in range(8)]
    writers = [
        subprocess.Popen(
            [
                *BENCH,
                "session",
                *shlex.split(
                    f"log --goal {n} --result ok --modified {n} --call ok {n} x y --intervention positive {n} z"
                ),
            ],
            stdout=subprocess.DEVNULL,
        )
        for n in names
    ]
    assert [writer.wait() for writer in writers] == [0] * 8
    read = read_logs(tmp_path / "agent_logs")
    goals = {step.step: step.goal for step in read.steps}
    assert (list(goals), sorted(goals.values())) == (list(range(1, 9)), names)
    assert {call.step: call.tool for call in read.calls} == goals
    assert {diff.step: diff.files_changed[0] for diff in read.diffs} == goals
    assert {one.step: one.prompt for one in read.meta.user_interventions} == goals


def test_adding_keeps_what_was_there(session, logs):
    before = read_logs(logs)
    trace, calls = logs / "trace.md", logs / "tool_calls.json"
    trace.write_bytes(trace.read_text().removesuffix("\n\n---\n").replace("\n", "\r\n").encode("utf-16"))
    trace.chmod(0o600)
    calls.write_text(f'{{"harness_version": "1.1", "mine": 1, "calls": {calls.read_text()}}}')
    assert session(*STEP, "--call", "ok", "Bash", "-x", "caf\udce9").stdout == "Logged step 6\n"
    after = read_logs(logs)
    assert (after.steps[:5], after.calls[:10], after.calls[10].output_summary) == (
        before.steps,
        before.calls,
        "caf\udce9",
    )
    assert json.loads(calls.read_text())["mine"] == 1
    assert trace.read_bytes().count(b"\n") == trace.read_bytes().count(b"\r\n")
    assert trace.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("trouble", ["damaged", "full"])
def test_a_step_is_added_whole_or_not_at_all(session, logs, trouble):
    trace = logs / "trace.md"
    trace.write_text("STEP: x\nGOAL: y" if trouble == "damaged" else "x" * (10 * 2**20 - 10))
    before = contents(logs)
    assert session(*STEP, "--call", "ok", "Bash", "a", "b").exit_code == 1
    assert contents(logs) == before


@pytest.mark.parametrize(
    "words", [["log"], [*STEP, "--added", "3"], [*STEP, "--hook"], [*STEP, "--call", "ok", "", "a", "b"]]
)
def test_bad_usage(session, logs, words):
    assert session(*words).exit_code == 2


def test_the_hook_does_nothing_without_logs_and_never_blocks_a_call(session, tmp_path):
    event = json.dumps({"tool_name": "Read", "tool_input": {"file_path": "a"}, "tool_response": "error " * 200})
    assert session("log", "--hook", input=event).exit_code == 0
    assert not os.listdir(tmp_path)
    session("init")
    assert session("log", "--hook", input="{").exit_code == 1
    assert session("log", "--hook", input=event).exit_code == 0
    [call] = read_logs(tmp_path / "agent_logs").calls
    assert (call.step, call.tool, len(call.output_summary), call.success) == (0, "Read", 500, True)
