"""Faults that people have reported of other mocks and test tools, none of which bench may have.

Those about wire formats are in tests/gateway, and those that a verdict shows in interpreter/verdicts/tool-reports.yaml.
"""

import asyncio
import json

import pytest

import bench as api
from bench.interpreter.run.options import Options
from bench.interpreter.run.runner import Runner
from bench.sandbox import SandboxError
from bench.sandbox.sandbox import Sandbox
from support.running import PUPPET, bench, execute, sandbox_name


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
