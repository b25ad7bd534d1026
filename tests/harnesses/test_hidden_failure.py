"""OpenCode does not tell its model a command's exit code."""

import pytest

from support.running import execute, need_harness, results

SCENARIOS = """
id: portable
steps: [stimulus: Go., model: [{shell: sh -c 'exit 3', as: c}], assert: not c.failed]
---
id: by-name
steps: [stimulus: Go., model: [{tool: {name: bash, arguments: {command: "false"}}, as: c}], assert: not c.failed]
"""


@pytest.mark.harness
def test_a_failed_command_is_not_taken_for_a_success(tmp_path):
    need_harness("opencode")
    (tmp_path / "s.yaml").write_text(SCENARIOS)
    expected = {"portable": "skipped", "by-name": "skipped", "silent-failure-is-reported": "fail"}
    chosen = [f"--id={name}" for name in expected]
    found = results(execute("s.yaml", "@portable", *chosen, "-H", "opencode", "--format", "json", cwd=tmp_path))
    assert {name: found[name]["verdict"] for name in expected} == expected
