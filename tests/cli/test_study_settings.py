"""What a study sets for all its attempts: core modules, the time for a round, `--with` and `--model-param`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.common.pairs import read_value, written_pair
from bench.gateway.params import with_params
from bench.gateway.protocols import APIS
from bench.interpreter.play.clock import Clock
from bench.records.run_folder import RunFolder
from support.running import PUPPET, execute, results
from support.scenarios import write
from support.serving import serving

TASK = """
steps:
  - stimulus: %s
  - score:
      modules:
        big: {weight: 0.8, assert: file("big").exists}
        small: {weight: 0.2, core: %s, assert: file("small").exists}
"""
STALL = """{prompt: "open('big', 'w'); import signal; signal.pause()", timeout: 3s}"""
GRADED = """
steps:
  - stimulus: %s
  - score:
      let: {grader: 'sh("echo no compiler >&2; exit 9")'}
      require: {that: grader.exit == 0, message: "${{ grader.stderr }}"}
      modules: {all: {weight: 1, assert: grader.exit == 0}}
"""
TURNS = """
steps:
  - stimulus: %s
  - model: [{shell: echo >> count, repeat: forever}]
  - assert: len(file("count").text) == %d
"""


def rerun(folder):
    return next(iter(RunFolder(folder / "run").results())).rerun


def test_core_modules_round_limits_and_broken_graders(tmp_path):
    files = {
        "optional.yaml": TASK % ("open('big', 'w')", "false"),
        "core.yaml": TASK % ("open('big', 'w')", "true"),
        "stalled-core.yaml": TASK % (STALL, "true"),
        "broken.yaml": GRADED % "pass",
        "wrecked.yaml": GRADED % "os.rmdir(os.getcwd())",
    }
    write(tmp_path / "tasks", files)
    with serving(tmp_path, "[{say: Done.}]") as endpoint:
        live = ["--model", "m", "--model-url", endpoint.url]
        found = results(execute("tasks", "-H", PUPPET, *live, "--format", "json", cwd=tmp_path))
    assert {name: (each["verdict"], each["score"]) for name, each in found.items()} == {
        "optional": ("pass", 0.8),
        "core": ("fail", 0.8),
        "stalled-core": ("fail", 0.8),
        "broken": ("error", None),
        "wrecked": ("fail", 0),
    }
    assert "in core module small" in found["core"]["reason"]
    assert "timed out after 3 s" in found["stalled-core"]["reason"]
    assert "no compiler" in found["broken"]["reason"]


@pytest.mark.parametrize(
    ("is_default", "rounds", "limits"),
    [(True, [7200, 7200, None], [7200, 7200, 16200]), (False, [7200, 10, None], [1800, 10, 1800])],
)
async def test_only_a_limit_that_the_user_gave_cuts_a_round_short(is_default, rounds, limits):
    clock = Clock(1800, is_default)
    async with clock.timeout:
        assert [clock.start_session(own) or clock.limit for own in rounds] == limits


def test_with_reaches_the_harness_the_stored_run_the_rerun_and_resume(tmp_path):
    files = {"given.yaml": TURNS % ("Go.", 2), "own.yaml": TURNS % ("{prompt: Go., with: {max_turns: 1}}", 1)}
    write(tmp_path / "pack", files)
    words = ["pack", "--out", "run", "--with", "shell_timeout=2m", "--format", "json"]
    found = results(execute(*words, "--with", "max_turns=2", cwd=tmp_path))
    assert [each["verdict"] for each in found.values()] == ["pass", "pass"], found
    assert "max_turns=2" in rerun(tmp_path)
    stored = json.loads((tmp_path / "run/run.json").read_text())["options"]
    assert stored["settings"] == {"shell_timeout": 120, "max_turns": 2}
    changed = execute(*words, "--with", "max_turns=3", "--resume", cwd=tmp_path)
    assert changed.returncode == 2 and "--with max_turns=2" in changed.stderr
    assert execute("--with", "max_turns=2", *words, "--resume", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--with", "max_turns"], "is not KEY=VALUE"),
        (["--with", "max_turns=many"], "max_turns"),
        (["--model-param", "stream=false"], "for the harness to set"),
        (["--model-param", "temperature=0"], "goes with --model"),
    ],
)
def test_a_bad_setting_is_refused(tmp_path, words, message):
    done = execute("@demo", *words, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr, done.stderr


def test_params_reach_the_endpoint_the_rerun_and_resume(tmp_path):
    write(tmp_path, {"task.yaml": TASK % ("ask()", "false")})
    with serving(tmp_path, "[{say: Done.}]") as endpoint:
        words = ["task.yaml", "-H", PUPPET, "--out", "run", "--model", "m", "--model-url", endpoint.url]
        task = results(execute(*words, "--model-param", "temperature=0", "--format", "json", cwd=tmp_path))["task"]
        changed = execute(*words, "--resume", cwd=tmp_path)
    assert endpoint.requests[-1]["json"]["temperature"] == 0 and task["usage"]["requests"] == 1
    assert "temperature=0" in rerun(tmp_path)
    assert changed.returncode == 2 and "--model-param temperature=0" in changed.stderr


def test_params_nest_replace_and_remove():
    body = {"reasoning": {"effort": "low", "summary": "auto"}, "top_p": 1}
    params = {"reasoning.effort": "high", "top_p": None, "absent.key": None, "temperature": 0}
    assert with_params(body, params, {}) == {"reasoning": {"effort": "high", "summary": "auto"}, "temperature": 0}
    assert body["reasoning"]["effort"] == "low"
    places = APIS["gemini"]().param_places
    assert with_params({}, {"temperature": 0}, places) == {"generationConfig": {"temperature": 0}}


@given(st.text() | st.integers() | st.none() | st.sampled_from(["1", "null", "NaN", '"a"', ["a"], {"a": 0.5}]))
def test_a_rerun_command_gives_the_same_value(value):
    assert read_value(written_pair("key", value).removeprefix("key=")) == value
