"""The formula and the reports, on logs that an agent wrote."""

import json

import pytest

from bench.studies.session.formula import grade_of, score
from bench.studies.session.logs import phase_of, read_logs
from support.needs import shared


def rewrite(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


def test_the_example_gives_the_figures_worked_out_on_paper(session, logs):
    # Five steps, of which 2 failed and 5 is upkeep. Ten calls, of which the last of steps 2 and 5 failed.
    #   completion    0.30 * 4/5                         0.24
    #   efficiency    0.18 / (1 + e^-10(4/3 - 0.45))     0.17997
    #   tool success  0.15 * 8/10                        0.12
    #   recovery      0.15 * 1/2                         0.075
    #   diff quality  0.12 * (1 - 0.5 * 80/160)          0.09
    #   planning      0.10 / (1 + e^-8(1/5 - 0.25))      0.04013
    done = session("score", "--json-out")
    assert (done.exit_code, done.stdout.splitlines()[-1], done.stderr) == (0, "HARNESS SCORE: 0.745  [B]", "")
    report = json.loads((logs / "harness_score.json").read_text())
    metrics = report.pop("metrics")
    values = {"completion": 0.8, "efficiency": 1.0, "tool_success": 0.8, "recovery": 0.5}
    values |= {"diff_quality": 0.75, "planning_quality": 0.401}
    assert all(metrics.pop(f"{name}_detail") for name in values)
    assert metrics == values | {"composite": 0.745}
    assert report == {
        "project": "slugify",
        "model": "example",
        "date": "",
        "score": 0.745,
        "grade": "B",
        "total_steps": 5,
        "productive_steps": 3,
        "total_tool_calls": 10,
        "failed_tool_calls": 2,
        "lines_added": 114,
        "lines_removed": 46,
        "wasted_lines": 80,
        "negative_interventions": 1,
        "positive_interventions": 0,
    }
    assert (logs / "harness_score.md").read_text().startswith("# Harness score: 0.745 (B)\n")


def test_the_originals_example():
    scored = score(read_logs(shared("data/auto_eda")))
    assert (scored.value, scored.grade) == (0.899, "B+")
    [warning] = scored.log.warnings
    assert "`6 passed, 0 failed` counts as failed" in warning
    assert [round(metric.value, 4) for metric in scored.metrics] == [0.9412, 0.9996, 0.9231, 1, 0.9061, 0.3907]


def test_grades_come_from_the_unrounded_sum():
    assert [grade_of(x) for x in (0.9, 0.8999, 0.8, 0.7999, 0.7, 0.6, 0.5999)] == ["A", "B+", "B+", "B", "B", "C", "D"]


@pytest.mark.parametrize(
    ("goal", "result", "phase"),
    [
        ("Fix the test", "It FAILED", "FAILED"),
        ("Fix the test", "", "DEBUG"),
        ("Test the plan", "", "VERIFY"),
        ("Plan the README", "", "PLAN"),
        ("Install logging", "", "MAINTAIN"),
        ("Install", "", "SCAFFOLD"),
        ("Parse dates", "fix", "BUILD"),
    ],
)
def test_the_first_phase_that_matches_wins(goal, result, phase):
    assert phase_of(goal, result) == phase


def test_waste_counts_in_full_without_a_pivot(logs):
    rewrite(logs / "diff_summary.md", "Pivot:", "Now")
    assert score(read_logs(logs)).as_json()["metrics"]["diff_quality"] == 0.5


def test_a_call_without_success_is_judged_by_its_words(logs):
    calls = [{"tool": "Bash", "output_summary": text} for text in ("6 passed, 0 failed", "fine")]
    (logs / "tool_calls.json").write_text(json.dumps({"harness_version": "1.2", "calls": calls}))
    assert [call.success for call in read_logs(logs).calls] == [False, True]


@pytest.mark.parametrize(("least", "code"), [(0.745, 0), (0.7451, 1), ("nan", 2)])
def test_fail_below(session, logs, tmp_path, least, code):
    assert session("score", "-o", "out/report.md", "--json-out", "--fail-below", least).exit_code == code
    assert (tmp_path / "out/report.json").exists() == (code != 2)


@pytest.mark.parametrize(
    "words", [["agent_logs/trace.md"], ["a.json", "--json-out"], ["agent_logs/tool_calls.md", "--json-out"]]
)
def test_a_report_overwrites_no_log_and_no_other_report(session, logs, words):
    assert session("score", "-o", *words).exit_code == 2
    assert score(read_logs(logs)).value == 0.745


def test_missing_and_blank_logs_are_refused(session, tmp_path):
    assert (done := session("score")).exit_code == 1 and "bench session init" in done.stderr
    session("init")
    assert (done := session("score")).exit_code == 1 and "no steps" in done.stderr
    (tmp_path / "agent_logs/trace.md").write_text("# Log\n\n---\n\nSTEP: 1\n\nGOAL:\n\nRESULT:\n\n---\n")
    assert (done := session("score")).exit_code == 1 and "no steps" in done.stderr
    (tmp_path / "agent_logs/trace.md").unlink()
    assert (done := session("score")).exit_code == 1 and "missing trace.md" in done.stderr
    assert not list(tmp_path.rglob("harness_score*"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_logs_saved_elsewhere_read_the_same(logs, encoding, line_end):
    clean = read_logs(logs)
    for path in logs.iterdir():
        path.write_bytes(path.read_text().replace("\n", line_end).encode(encoding))
    assert read_logs(logs) == clean


@pytest.mark.parametrize(
    ("name", "old", "new", "below", "cause"),
    [
        ("trace.md", "STEP: 2", "STEP: two", 0, "STEP needs a number"),
        ("trace.md", "STEP: 2", "**STEP:** 2", 0, "plain `STEP:`"),
        ("trace.md", "---\n\nSTEP: 2", "STEP: 2", 0, "STEP is already on line 5"),
        ("trace.md", "RESULT:\nAbandoned", "--- a/file\nRESULT:\nAbandoned", 1, "has no STEP"),
        ("diff_summary.md", "LINES REMOVED: 40", "LINES REMOVED: -40", 0, "not a count"),
        ("tool_calls.json", '"input": "table.py",', '"input": "table.py"', 0, "not valid JSON"),
        ("tool_calls.json", '"success": false', '"success": "false"', 0, "true or false"),
        ("tool_calls.json", '"success": false', '"success": false, "success": true', 0, "`success` appears twice"),
        ("tool_calls.json", '"step": 3,', '"step": "}{",', 0, "whole number"),
        ("tool_calls.json", '"tool": "Edit"', '"name": "Edit"', 0, "no `tool`"),
        ("session_meta.json", '{\n  "harness_version": "1.0"', '{"harness_version": "2.0"', 0, "only 1.x"),
    ],
)
def test_damage_is_told_with_its_file_and_line(session, logs, name, old, new, below, cause):
    line = rewrite(logs / name, old, new) + below
    done = session("score")
    assert done.exit_code == 1
    assert f"{name}:{line}: " in done.stderr and cause in done.stderr


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"[\n\xe9]", ":2: byte 0xE9"),
        (b"", ":1: not valid JSON"),
        (b"[1]", ":1: expected"),
        (b"{}", "`calls`"),
        (b"[" * 10**5, "too deep"),
        (b" " * (10 * 2**20 + 1), "10 MiB"),
    ],
    ids=range(6),
)
def test_unreadable_files(session, logs, data, cause):
    (logs / "tool_calls.json").write_bytes(data)
    assert (done := session("score")).exit_code == 1 and cause in done.stderr


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("diff_summary.md", "ADDED: 20", "ADDED: ~20"), ("trace.md", "Abandoned:", "FAILED:")],
)
def test_text_that_the_formula_passes_over_gets_a_warning(session, logs, name, old, new):
    line = rewrite(logs / name, old, new)
    assert f"warning: agent_logs/{name}:{line}: " in session("score").stderr


@pytest.mark.parametrize(("name", "text"), [("diff_summary.md", ""), ("tool_calls.json", "[]")])
def test_an_emptied_log_gets_a_warning(session, logs, name, text):
    (logs / name).write_text(text)
    assert f"warning: agent_logs/{name}: it has no " in session("score").stderr


def test_log_text_stays_text_in_the_report(session, logs):
    rewrite(logs / "session_meta.json", "slugify", "<b>|\\n# [a](b) \\ud800")
    assert session("score", "--json-out").exit_code == 0
    assert r"- Project: \<b\>\| # \[a\](b) \\ud800" in (logs / "harness_score.md").read_text()
