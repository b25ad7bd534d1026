"""`bench exec --failed`, `-x` and `--trace`."""

import json

import pytest

from support.running import execute, results


def write(folder, name, holds, head=""):
    steps = f'[stimulus: Go., model: [say: Hi.], assert: stdout contains "{"Hi" if holds else "Bye"}"]'
    (folder / f"{name}.yaml").write_text(f"{head}steps: {steps}")


def run(folder, *options):
    done = execute(".", "--format", "json", *options, cwd=folder)
    return done.returncode, {name: result["verdict"] for name, result in results(done).items()}


def test_failed_runs_what_did_not_pass_with_its_gates_and_keeps_the_baseline_whole(tmp_path):
    write(tmp_path, "gate", True, "role: control\n")
    write(tmp_path, "bad", False, "gated_by: [gate]\n")
    write(tmp_path, "good", True)
    baseline = ("--baseline", "base.json", "--update-baseline")
    run(tmp_path, *baseline)
    assert run(tmp_path, "--failed") == (1, {"gate": "pass", "bad": "fail"})
    write(tmp_path, "bad", True, "gated_by: [gate]\n")
    assert run(tmp_path, "--failed", *baseline) == (0, {"gate": "pass", "bad": "pass"})
    assert '"good"' in (tmp_path / "base.json").read_text().replace("/", '"')
    done = execute(".", "--failed", cwd=tmp_path)
    assert (done.returncode, "none of these failed" in done.stderr) == (5, True)
    done = execute(".", "--failed", "-H", "codex", cwd=tmp_path)
    assert (done.returncode, "was on reference; give the same -H" in done.stderr) == (2, True)


def test_x_stops_at_the_first_failure_and_failed_takes_up_the_rest(tmp_path):
    for name in "abcd":
        write(tmp_path, name, name != "b")
    done = execute(".", "-x", "-j", "1", "--format", "json", cwd=tmp_path)
    assert (done.returncode, list(results(done)), json.loads(done.stdout)["complete"]) == (1, ["a", "b"], False)
    assert "Traceback" not in done.stderr
    assert run(tmp_path, "--failed") == (1, {"b": "fail", "c": "pass", "d": "pass"})


def test_x_goes_past_a_failure_that_the_baseline_expects(tmp_path):
    write(tmp_path, "a", False)
    write(tmp_path, "b", True)
    run(tmp_path, "--baseline", "base.json", "--update-baseline")
    assert run(tmp_path, "-x", "-j", "1", "--baseline", "base.json") == (0, {"a": "fail", "b": "pass"})


def test_trace_shows_the_conversation_as_text_before_the_verdict(tmp_path):
    steps = [
        {"stimulus": "Go."},
        {"model": [{"shell": "printf 'a\\033[2Jb'"}, {"say": "Hi."}]},
        {"assert": "exit == 0"},
    ]
    (tmp_path / "one.yaml").write_text(json.dumps({"steps": steps}))
    out = execute(".", "--trace", cwd=tmp_path).stdout
    lines = out.splitlines()
    assert lines[0].startswith("-- ") and "/one on reference" in lines[0]
    assert [line[9:15].strip() for line in lines[1:5]] == ["user", "call", "result", "model"]
    assert lines[5].startswith("pass") and "\x1b" not in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--failed"], "there is no run under"),
        (["--failed", "--resume"], "takes no --resume"),
        (["--trace", "--cluster", "tcp://127.0.0.1:1"], "takes no --cluster"),
        (["-x", "--baseline", "b.json", "--update-baseline"], "no -x"),
    ],
)
def test_options_that_cannot_work_are_refused(tmp_path, options, message):
    write(tmp_path, "a", True)
    done = execute(".", *options, cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
