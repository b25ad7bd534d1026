"""A harness that never reached the model gets no score, and no baseline accepts its failures."""

import json
import re
from dataclasses import replace

import pytest

from bench.dsl.actions import Stimulus
from bench.reports.runs import Runs
from support.running import PUPPET, bench, execute
from support.stored import play, receipt, run_of, store

PROFILE = """\
name: crashing
protocol: openai-chat
entries:
  headless:
    command: [python3, -c, import no_such_module, "{{ prompt }}"]
"""
SCENARIO = "steps:\n  - stimulus: {prompt: %s}\n  - assert: %s\n"


@pytest.fixture(scope="module")
def crashed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crashed")
    (folder / "agent.yaml").write_text(PROFILE)
    (folder / "pack").mkdir()
    (folder / "pack/works.yaml").write_text(SCENARIO % ("ask()", "exit == 0"))
    (folder / "pack/ends.yaml").write_text(SCENARIO % ("ask()", "exit < 2"))
    flags = ("--baseline", "new.json", "--update-baseline", "--out", "run")
    return folder, execute("pack", "-H", "agent.yaml", *flags, cwd=folder)


def test_its_failures_are_not_recorded_and_the_reason_is_printed(crashed):
    folder, done = crashed
    assert (done.returncode, (folder / "new.json").exists()) == (3, False)
    assert "never sent a request" in done.stderr and "No module named 'no_such_module'" in done.stderr
    assert "2 cases: 1 pass, 1 fail" in done.stdout and "%" not in done.stdout
    assert "run again with --update-baseline" not in done.stdout


def test_a_baseline_that_has_them_already_does_not_excuse_them(crashed):
    folder, _ = crashed
    text = json.dumps({"format": 1, "verdicts": {"crashing": {"pack/works": "fail", "pack/ends": "pass"}}})
    (folder / "old.json").write_text(text)
    done = execute("pack", "-H", "agent.yaml", "--baseline", "old.json", cwd=folder)
    assert (done.returncode, "never sent a request" in done.stdout) == (1, True)


def test_the_other_harnesses_are_recorded(crashed):
    folder, _ = crashed
    flags = ("--baseline", "both.json", "--update-baseline")
    assert execute("pack", "-H", "agent.yaml", "-H", PUPPET, *flags, cwd=folder).returncode == 3
    assert list(json.loads((folder / "both.json").read_text())["verdicts"]) == ["puppet"]


@pytest.mark.parametrize(
    "words",
    [f"report {form}" for form in ("text", "markdown", "json", "html", "junit")]
    + [f"compare {form}" for form in ("text", "json", "csv", "html")],
)
def test_no_format_gives_it_a_score(crashed, words):
    command, form = words.split()
    output = bench(command, "run", "--format", form, cwd=crashed[0]).stdout
    assert "reached the model in no scenario" in output
    visible = re.sub(r"(?s)<(style|script).*?</\1>|time=\S+|\"duration\": \S+", "", output)
    assert not re.search(r"\b50(\.0)?%|\b0\.50*\b", visible)


def test_one_request_anywhere_or_work_that_needs_none_keeps_the_score(tmp_path):
    unprompted = replace(play("fail"), runs=(run_of(),))
    mute = replace(unprompted, steps=unprompted.steps[:1])
    prompt = Stimulus("Go.")
    receipts = [
        receipt("a", "fail", "mute", plays=[mute]),
        receipt("a", "fail", "heard", plays=[mute]),
        receipt("b", "pass", "heard", plays=[play("pass")]),
        receipt("a", "fail", "unprompted", plays=[unprompted]),
        receipt("a", "error", "broken", plays=[replace(play("error"), runs=(replace(run_of(), stimulus=prompt),))]),
        receipt("b", "pass", "broken"),
    ]
    assert set(Runs.read([store(tmp_path, receipts)]).silent) == {("mute", None), ("broken", None)}
