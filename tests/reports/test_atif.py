"""Conversations rebuilt from requests, and ATIF, checked by the validator of the package `harbor`."""

import json
import os
import subprocess
from dataclasses import replace

import pytest

from bench.common.replies import ApiError
from bench.records.conversation import Call, Message, Reply, ToolResult
from bench.reports import atif
from bench.reports.runs import Runs
from bench.reports.transcript import turns
from support.needs import missing
from support.running import execute
from support.stored import MARKUP, PNG, exchange, play, receipt, run_of, store

VALIDATE = """
import sys
from harbor.utils.trajectory_validator import TrajectoryValidator
for path in sys.argv[1:]:
    validator = TrajectoryValidator()
    print("valid" if validator.validate(path) else validator.get_errors())
"""


def user(text):
    return Message("user", (text,))


def added(*exchanges):
    return [[message.text for message in turn.messages] for turn in turns(run_of(*exchanges))]


def test_a_message_stands_once_unless_it_is_sent_twice():
    history = [user("go"), Message("assistant", ("done",)), user("go")]
    assert added(exchange(history[:1], Reply("done")), exchange(history, None), exchange(history, None)) == [
        ["go"],
        ["go"],
        [],
    ]


def test_a_subagent_between_two_requests_does_not_repeat_the_history():
    requests = [[user("main")], [user("sub")], [user("main"), user("more")]]
    assert added(*(exchange(messages, None) for messages in requests)) == [["main"], ["sub"], ["more"]]


def test_a_reply_that_comes_back_altered_is_shown():
    altered = [user("go"), Message("assistant", ("do",))]
    assert added(exchange(altered[:1], Reply("done")), exchange(altered, None)) == [["go"], ["do"]]


def odd_play():
    """An error, a call without an id or parsed arguments, a result without a call, and a side request."""
    nameless = Call("", "shell", '{"cut')
    history = [user("go"), Message("assistant", calls=(nameless,)), Message("tool", result=ToolResult("", "no", True))]
    run = run_of(
        exchange(history[:1], Reply(error=ApiError(500))),
        exchange(history[:1], Reply(calls=(nameless,))),
        exchange([user("name this")], Reply("A title"), kind="title"),
        exchange(history, None),
        replace(exchange([*history, Message("tool", result=ToolResult("x", "stray"))], None), rejection="no call"),
    )
    return replace(play("fail"), runs=(run,))


@pytest.fixture
def runs(tmp_path):
    images = (PNG, "https://example.invalid/a.png")
    variants = [play("pass", label="A/b", images=images, twin=play("pass")), play("fail", MARKUP, label="c")]
    receipts = [
        receipt("a", "fail", plays=variants),
        receipt("odd", "fail", plays=[odd_play()]),
        receipt("z", "skipped"),
    ]
    return Runs.read([store(tmp_path / "run", receipts)])


def test_a_trajectory_pairs_calls_with_results_and_counts_cached_tokens_as_prompt(runs):
    first, twin, _, odd = map(json.loads, atif.as_lines(runs))
    assert [step["source"] for step in first["steps"]] == ["system", "user", "agent", "agent"]
    assert first["steps"][2]["observation"] == {"results": [{"content": "got the words", "source_call_id": "call-1"}]}
    totals = {"total_prompt_tokens": 52, "total_completion_tokens": 11, "total_cached_tokens": 20, "total_steps": 4}
    assert first["final_metrics"] == totals
    assert twin["extra"]["bench"]["twin"]
    assert odd["final_metrics"].keys() == {"total_steps"}
    (call,) = [step for step in odd["steps"] if "tool_calls" in step]
    assert [result["content"] for result in call["observation"]["results"]] == ["no"]


def validated(paths):
    if not (python := os.environ.get("BENCH_TEST_HARBOR_PYTHON")):
        missing("BENCH_TEST_HARBOR_PYTHON does not name a Python that has the package `harbor`")
    done = subprocess.run([python, "-I", "-c", VALIDATE, *paths], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_harbor_accepts_every_trajectory_with_its_images(runs, tmp_path):
    assert atif.write_folder(runs, tmp_path / "out") == 4
    paths = sorted((tmp_path / "out").rglob("*.json"))
    assert validated(paths) == ["valid"] * 4
    (image,) = (tmp_path / "out").rglob("*.png")
    image.unlink()
    assert validated(paths).count("valid") == 3


def test_harbor_accepts_the_trajectories_of_a_real_run(tmp_path):
    assert execute("@demo", "--out", "run", cwd=tmp_path).returncode == 0
    count = atif.write_folder(Runs.read([tmp_path / "run"]), tmp_path / "out")
    assert count >= 4
    assert validated(list((tmp_path / "out").rglob("*.json"))) == ["valid"] * count


def test_a_live_runs_steps_name_the_model_that_answered(tmp_path):
    runs = Runs.read([store(tmp_path / "run", [receipt("a", model="live-2", plays=[play("pass")])])])
    (trajectory,) = map(json.loads, atif.as_lines(runs))
    assert {step["model_name"] for step in trajectory["steps"] if step["source"] == "agent"} == {"live-2"}
