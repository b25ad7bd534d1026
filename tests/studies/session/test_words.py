"""Words that only look like a failure, upkeep or a deletion do not change the score."""

import pytest

from bench.studies.session.derived.exits import seems_failed
from bench.studies.session.logs import phase_of, read_logs
from bench.studies.session.sources import score_path
from support.running import execute, need_harness

FINE = [
    *("6 passed, 0 failed", "0 tests failed", "None of the tests failed.", "Nothing failed", "5 passed, 1 xfailed"),
    *("Passed: 6, Failed: 0", "ok=3 failed=0 skipped=1", '{"failed": 0}', "Built with no errors or exceptions"),
    *("Added test_failed_login", "Wrote src/errors.py", "Added error handling", "The previously failed tests pass"),
]
FAILED = [
    *("10 failed", "0 passed, 6 failed", "0 errors, 2 failed", "Failed: 0 rows were read", "v1.0 failed"),
    *("Worker 0 failed", "No, it failed", "Failed: 3", "FAILED tests/a.py", "BUILD_FAILED", "Failed. No errors shown"),
]


@pytest.mark.parametrize("text", FINE + FAILED)
def test_only_a_real_failure_counts(text):
    assert seems_failed(text) == (phase_of("Parse dates", text) == "FAILED") == (text in FAILED)


@pytest.mark.parametrize("goal", ["Add a login page", "Strip the prefix", "Show the latest planet", "Add a dialog"])
def test_a_word_inside_another_sets_no_phase(goal):
    assert phase_of(goal, "") == "BUILD"


@pytest.mark.parametrize(
    ("item", "wasted"),
    [("soft_deleted.py", False), ("deleted/a.py", False), ("a.py (3 lines deleted)", False), ("a.py (Deleted)", True)],
)
def test_only_a_deleted_file_is_waste(logs, item, wasted):
    (logs / "diff_summary.md").write_text(f"STEP: 1\nFILES CHANGED: {item}\nLINES ADDED: 5\n")
    assert read_logs(logs).diffs[0].is_wasted == wasted


BACKGROUND = """
timeout: 120s
steps:
  - stimulus: Start them.
  - model:
      - tool: {name: Bash, arguments: {command: sleep 1; exit 3, run_in_background: true}}
      - tool: {name: Bash, arguments: {command: sleep 1, run_in_background: true}}
      - shell: sleep 3
  - assert: exit == 0
"""


@pytest.mark.harness
def test_a_background_command_of_claude_code_can_fail(tmp_path):
    need_harness("claude-code")
    (tmp_path / "s.yaml").write_text(BACKGROUND)
    assert execute("s.yaml", "-H", "claude-code", "--keep", "--out", "run", cwd=tmp_path).returncode == 0
    [transcript] = tmp_path.glob("run/**/.claude/projects/*/*.jsonl")
    for path in (tmp_path / "run", transcript):
        assert [call.success for call in score_path(path).scores[0].log.calls] == [False, True, True]
