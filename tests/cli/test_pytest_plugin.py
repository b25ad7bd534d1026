"""The pytest plugin, driven as a user drives it."""

import subprocess
import sys

import pytest

from support.running import bench, sandbox_name

HOLDS = 'steps: [stimulus: Go., model: [say: Hi.], assert: stdout contains "Hi"]'
FAILS = HOLDS.replace('"Hi"', '"Bye"')


@pytest.fixture
def project(tmp_path):
    files = {
        "scenarios/good.yaml": f"tags: [smoke]\n{HOLDS}",
        "scenarios/z-gate.yaml": f"role: control\n{FAILS}",
        "scenarios/deep/behind.yaml": f"gated_by: [z-gate]\n{HOLDS}",
        "scenarios/other.yaml": f"harnesses: [codex]\n{FAILS}",
        "tests/test_own.py": "import sys\ndef test_own(request):\n"
        "    assert ('bench.dsl' in sys.modules) == request.config.pluginmanager.has_plugin('bench-scenarios')",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def run(folder, *words):
    command = [sys.executable, "-m", "pytest", "-q", "-rs", "--color=no", "--bench-sandbox", sandbox_name(), *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert "Traceback" not in done.stdout + done.stderr
    return done.stdout


ON = ("--bench-harness", "reference")


def test_it_collects_and_imports_nothing_unless_asked(project):
    assert "1 passed in" in run(project)


def test_verdicts_become_outcomes_and_the_last_failure_runs_again(project):
    out = run(project, "scenarios", "tests", *ON)
    assert "1 failed, 2 passed, 1 skipped in" in out
    assert 'stdout contains "Bye"' in out and "bench exec scenarios/z-gate.yaml" in out
    assert "scenarios/deep/behind.yaml:1: inconclusive: it depends on z-gate" in out
    assert "incomplete" not in bench("report", cwd=project).stdout
    assert "1 failed" in (again := run(project, "scenarios", *ON, "--lf")) and "passed" not in again


def test_a_gate_counts_when_it_is_not_selected_and_on_any_worker(project):
    assert "1 passed, 1 skipped, 1 deselected" in run(project, "scenarios", *ON, "-k", "behind or smoke")
    assert "1 failed, 1 passed, 1 skipped" in run(project, "scenarios", *ON, "-n", "2")


def test_a_wrong_file_is_an_error_and_the_settings_keep_other_yaml_out(project):
    (project / "mkdocs.yml").write_text("site_name: Shop")
    out = run(project, *ON)
    assert "mkdocs.yml:1:1: error" in out and "bench_paths" in out and "1 error in" in out
    (project / "own.yaml").write_text("format: 1\nname: own\nextends: reference")
    (project / "pytest.ini").write_text("[pytest]\nbench_harness = own.yaml\nbench_paths = scenarios")
    assert "scenarios/deep/behind.yaml::behind@own" in run(project / "scenarios", "deep", "--collect-only")


def test_an_unknown_harness_is_an_error(project):
    out = run(project, "scenarios", "--bench-harness", "codx")
    assert "1 error in" in out and "codex" in out
