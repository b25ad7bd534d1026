"""Faults that people have reported of other mocks and test tools, none of which bench may have.

Those about wire formats are in tests/gateway, and those that a verdict shows in interpreter/verdicts/tool-reports.yaml.
"""

import asyncio
import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import bench as api
from bench.interpreter.run.options import Options
from bench.interpreter.run.runner import Runner
from bench.sandbox import SandboxError
from bench.sandbox.sandbox import Sandbox
from support.needs import ROOT, shared
from support.running import PUPPET, bench, execute, results, sandbox_name


@pytest.mark.parametrize(
    ("text", "said"),
    [
        # CopilotKit/CopilotKit#3971: a reply under a wrong key loaded, and gave a 500 when hit.
        ("steps:\n  - stimulus: Go.\n  - model: [{content: Hi.}]\n  - assert: exit == 0\n", "s.yaml:3:14: error"),
        # promptfoo/promptfoo#4321: assertions one level too high never ran.
        ("steps:\n  - stimulus: Go.\nassert: exit == 0\n", "s.yaml:3:1: error"),
        ("steps:\n  - stimulus: Go.\n", "error[no-checks]"),
    ],
)
def test_a_misplaced_key_is_refused_at_load(tmp_path, text, said):
    (tmp_path / "s.yaml").write_text(text)
    done = bench("exec", "s.yaml", cwd=tmp_path)
    assert done.returncode == 2 and said in done.stderr


def test_values_with_the_same_digits_are_told_apart(tmp_path):
    """taverntesting/tavern#213."""
    seed = """{seed: {files: {a.json: '{"number": 1, "text": "1"}'}}}"""
    check = 'file("a.json").json.number == file("a.json").json.text'
    (tmp_path / "s.yaml").write_text(f"steps:\n  - {seed}\n  - assert: {check}\n")
    shown = execute("s.yaml", "-H", PUPPET, cwd=tmp_path).stdout
    assert "= 1 (number)" in shown and '= "1" (text)' in shown


def test_a_sandbox_that_ends_part_way_is_never_a_pass(tmp_path, monkeypatch):
    """UKGovernmentBEIS/inspect_ai#4709. Nothing inside can end the guest, so here its control stream fails."""
    start = Sandbox.start

    async def start_then_lose(sandbox, *arguments):
        process = await start(sandbox, *arguments)
        sandbox._channel.fail(SandboxError("the engine has stopped"))
        return process

    monkeypatch.setattr(Sandbox, "start", start_then_lose)
    steps = [{"stimulus": "agent()"}, {"assert": 'not file("made").exists'}]
    (tmp_path / "s.yaml").write_text(json.dumps({"steps": steps, "timeout": "5s"}))
    options = Options((PUPPET,), sandbox=sandbox_name(), out=tmp_path / "run")
    (result,) = asyncio.run(Runner(api.load(tmp_path / "s.yaml"), options).run())
    assert (result.verdict, result.reason) == ("error", "the engine has stopped")


def test_half_a_surrogate_pair_is_judged_stored_and_reported(tmp_path):
    """https://github.com/UKGovernmentBEIS/inspect_ai/pull/3802"""
    agent = r"""
asked = {"role": "user", "content": "prompt \ud83d"}
reply = ask([asked])
ask([asked, reply, {"role": "tool", "tool_call_id": reply["tool_calls"][0]["id"], "content": "result \udc00"}])
"""
    halves = r'sent contains "prompt \ud83d" and sent contains "reply \ud800" and call.text == "result \udc00"'
    turn = {"say": r'${{ "reply \ud800" }}', "shell": "ls", "as": "call"}
    steps = [{"stimulus": agent}, {"model": [turn]}, {"assert": halves}, {"assert": 'call.text == ""'}]
    (tmp_path / "s.yaml").write_text(json.dumps({"steps": steps}))
    (result,) = results(execute("s.yaml", "-H", PUPPET, "--format", "json", cwd=tmp_path)).values()
    assert (result["verdict"], result["reason"]) == ("fail", 'assert `call.text == ""` is false')
    assert bench("eval", "latest", "s", halves, cwd=tmp_path).returncode == 0
    for name in ("text", "html", "markdown", "junit", "atif"):
        done = bench("report", "--format", name, cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "") and done.stdout


def test_junit_holds_only_what_xml_allows(tmp_path):
    """https://github.com/promptfoo/promptfoo/pull/10994"""
    odd = "\x01\x1b\ufffe\uffff"
    check = {"that": "exit == 1", "message": f"message{odd}"}
    steps = [{"stimulus": f"print('output', {odd!a}, chr(0))"}, {"assert": [check]}]
    scenario = {"summary": f"summary{odd}", "each": {f"variant{odd}": {}}, "steps": steps}
    (tmp_path / "s.yaml").write_text(json.dumps(scenario))
    done = execute("s.yaml", "-H", PUPPET, "--format", "junit", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    (failure,) = ElementTree.fromstring(done.stdout).iter("failure")
    assert all(f"{part}\\" in failure.text for part in ("summary", "variant", "message", "output "))


def test_every_later_report_has_a_test():
    tests = Path(__file__).read_text() + (ROOT / "tests/interpreter/verdicts/tool-reports.yaml").read_text()
    with shared("facts/bug-reports-2.tsv").open(newline="") as table:
        reported = [row["url"] for row in csv.DictReader(table, delimiter="\t") if row["about"] == "test tool"]
    assert reported and [url for url in reported if url not in tests] == []
