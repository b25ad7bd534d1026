"""Live models, with `bench serve` as the endpoint: tasks, usage and cost, and `bench record`."""

import json
import socket

import pytest
import yaml

from support.running import PUPPET, bench, execute, need_harness, results, sandbox_name
from support.serving import serving

KEY = {"MODEL_KEY_FOR_TEST": "sk-real-0123456789"}
TASK = """
steps:
  - stimulus: {prompt}
  - model: [{{shell: touch a b}}]
  - score:
      modules:
        most: {{weight: 0.8, assert: file("a").exists}}
        rest: {{weight: 0.2, assert: file("b").exists}}
"""
REAL = [pytest.param(name, marks=pytest.mark.harness) for name in ("claude-code", "codex", "gemini-cli")]


def live(url):
    return ["--model", "real", "--model-url", url, "--model-key-env", *KEY]


def attempt(folder, url, *flags, harness=PUPPET, head="", ids=("task",)):
    (folder / "tasks").mkdir()
    for name in ids:
        (folder / f"tasks/{name}.yaml").write_text(head + TASK.format(prompt="agent()"))
    (folder / "prices.yaml").write_text("models: {real: {input: 2, output: 10}}")
    done = execute("tasks", "-H", harness, *live(url), *flags, "--format", "json", cwd=folder, env=KEY)
    return done, results(done)


@pytest.mark.parametrize("harness", ["reference", *REAL])
def test_a_task_is_forwarded_scored_and_billed_and_the_key_stays_in_bench(tmp_path, harness):
    if harness != "reference":
        need_harness(harness)
    turns = "[{shell: touch a; env > env.txt, usage: {input: 1000, output: 100}}, {say: Over., usage: {input: 2000}}]"
    with serving(tmp_path, turns, "-H", harness) as endpoint:
        done, found = attempt(tmp_path, endpoint.url, "--prices", "prices.yaml", "--keep", harness=harness)
    task = found["task"]
    assert (done.returncode, task["verdict"], task["model"], task["score"]) == (0, "pass", "real", 0.8), task
    assert [task["usage"][name] for name in ("requests", "input", "output")] == [2, 3000, 100]
    assert task["cost"] == pytest.approx(0.007)
    stored = [path for path in (tmp_path / ".bench").rglob("*") if path.is_file()]
    assert any(path.name == "env.txt" for path in stored)
    assert [path for path in stored if KEY["MODEL_KEY_FOR_TEST"].encode() in path.read_bytes()] == []


def test_a_run_at_the_request_limit_is_scored_on_what_it_left(tmp_path):
    with serving(tmp_path, "[{shell: touch a b, repeat: forever}]") as endpoint:
        task = attempt(tmp_path, endpoint.url, head="max_requests: 3")[1]["task"]
    assert (task["verdict"], task["score"], task["usage"]["requests"], task["cost"]) == ("pass", 1, 3, None)
    assert "more than 3 requests" in task["reason"]


@pytest.mark.parametrize("status", [401, 429, 503])
def test_an_endpoint_that_fails_part_way_is_an_error_and_no_score(tmp_path, status):
    with serving(tmp_path, f"[{{shell: touch b}}, {{error: {status}, repeat: forever}}]") as endpoint:
        done, found = attempt(tmp_path, endpoint.url)
    assert (done.returncode, found["task"]["verdict"], found["task"]["score"]) == (3, "error", None)


def test_an_endpoint_that_is_down_is_found_before_the_first_task(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        done, found = attempt(tmp_path, f"http://127.0.0.1:{reserved.getsockname()[1]}")
    assert (done.returncode, found["task"]["verdict"], found["task"]["variants"]) == (3, "error", [])


def test_max_cost_stops_the_run_and_scores_nothing_that_it_cut(tmp_path):
    with serving(tmp_path, "[{shell: touch b, usage: {output: 100000}, repeat: forever}]") as endpoint:
        flags = ["--prices", "prices.yaml", "--max-cost", "1.5", "-j", "1"]
        done, found = attempt(tmp_path, endpoint.url, *flags, ids="xy")
    assert done.returncode == 3
    assert [(r["verdict"], r["score"], r["cost"]) for r in found.values()] == [
        ("error", None, 2),
        ("error", None, None),
    ]


TURNS = [
    {"say": "Looking.", "shell": "cat list.txt"},
    {"edit": {"path": "list.txt", "old": "two", "new": "2"}},
    {"write": {"path": "new.txt", "content": '1e3: "${{ "${{" }} x }}" # no\n'}},
    {"say": "All finished."},
]


def test_a_live_recording_replays_with_no_endpoint(tmp_path):
    (tmp_path / "list.txt").write_text("one\ntwo\n")
    turns = [{"read": "list.txt"}, *TURNS]
    with serving(tmp_path, json.dumps(turns)) as endpoint:
        words = ["Change it.", "--file", "list.txt", *live(endpoint.url), "--sandbox", sandbox_name()]
        done = bench("record", *words, "-o", "replay.yaml", cwd=tmp_path, env=KEY)
    assert done.returncode == 0, done.stderr
    text = (tmp_path / "replay.yaml").read_text()
    seed, stimulus, model, checks = yaml.safe_load(text)["steps"]
    assert (seed, stimulus) == ({"seed": {"files": {"list.txt": "one\ntwo\n"}}}, {"stimulus": "Change it."})
    assert model == {"model": turns} and 'file("list.txt").text == "one\\n2\\n"' in checks["assert"]
    assert KEY["MODEL_KEY_FOR_TEST"] not in text and endpoint.url not in text
    assert execute("replay.yaml", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("harness", REAL)
def test_a_harnesses_own_calls_are_recorded_as_portable_ones(tmp_path, harness):
    need_harness(harness)
    steps = [{"seed": {"files": {"list.txt": "one\ntwo\n"}}}, {"stimulus": "Change it."}, {"model": TURNS}]
    (tmp_path / "s.yaml").write_text(json.dumps({"steps": [*steps, {"assert": "exit == 0"}]}))
    assert execute("s.yaml", "-H", harness, cwd=tmp_path).returncode == 0
    assert yaml.safe_load(bench("record", "--from", "latest", cwd=tmp_path).stdout)["steps"][:3] == steps


def test_a_comparison_shows_the_differences_that_were_put_in(tmp_path):
    """The weak model never asks for `b`, and the strict harness refuses to make it."""
    (tmp_path / "strict.yaml").write_text(
        'extends: reference\nentries: {headless: {args: [--deny, "Bash(touch b)"]}}\n'
    )
    (tmp_path / "tasks").mkdir()
    for name in "xy":
        (tmp_path / f"tasks/{name}.yaml").write_text(TASK.format(prompt="Make a and b."))
    turns = [
        {
            "calls": calls,
            "repeat": "forever",
            "when": f'request.model == "{name}" and request.messages[-1].role == "user"',
        }
        for name, calls in (("strong", [{"shell": "touch a"}, {"shell": "touch b"}]), ("weak", [{"shell": "touch a"}]))
    ]
    with serving(tmp_path, json.dumps(turns)) as endpoint:
        models = ["--model", "strong", "--model", "weak", "--model-url", endpoint.url]
        assert execute("tasks", "-H", "reference", "-H", "strict.yaml", *models, cwd=tmp_path).returncode == 0
    figures = json.loads(bench("compare", "--format", "json", cwd=tmp_path).stdout)
    means = {(group["harness"], group["model"]): group["mean"] for group in figures["groups"]}
    best = ("reference", "strong")
    assert means == {best: 1, ("reference", "weak"): 0.8, ("strict", "strong"): 0.8, ("strict", "weak"): 0.8}
    pairs = sorted((round(abs(pair["difference"]), 4), pair["ties"]) for pair in figures["pairs"])
    assert pairs == [(0, 2), (0, 2), (0.2, 0), (0.2, 0)]
