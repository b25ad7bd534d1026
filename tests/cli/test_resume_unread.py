"""`--resume` notices changes in what is too large to read at each start, and in what a computed `from` names."""

import json
import os
import venv
from datetime import UTC, datetime

import pytest

from support.running import execute, results
from support.scenarios import write

PROFILE = """
protocol: openai-chat
root: .
mounts: [../lib]
env: {URL: "{{ gateway.url }}"}
entries: {headless: {command: [sh, -c, "{{ prompt }}"]}}
"""
FILES = {
    "agent/agent.yaml": PROFILE,
    "agent/node_modules/a/index.js": "old",
    "lib/part.py": "old",
    "pack/s.yaml": "steps: [{stimulus: 'true'}, {assert: exit == 0}]",
}


def run(folder, *flags):
    return execute("pack", "-H", "agent/agent.yaml", "--out", "run", "--format", "json", *flags, cwd=folder)


def edit_keeping_size_and_time(path):
    before = path.stat()
    path.write_text("new")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("lib/part.py", edit_keeping_size_and_time),
        ("lib/part.py", os.unlink),
        ("agent/node_modules/a/index.js", edit_keeping_size_and_time),
        ("own/package.py", edit_keeping_size_and_time),
    ],
)
def test_a_change_is_refused_and_a_cache_is_not(tmp_path, name, change):
    profile = PROFILE.replace("[sh, -c,", f"[{tmp_path}/own/bin/python, -c, pass,")
    write(tmp_path, {**FILES, "agent/agent.yaml": profile, "lib/weights": "", "own/package.py": "old"})
    venv.create(tmp_path / "own", symlinks=True)
    os.truncate(tmp_path / "lib/weights", 101 * 10**6)
    assert run(tmp_path).returncode == 0
    write(tmp_path, {"lib/__pycache__/part.pyc": ""})
    assert "1 of 1 results stand" in run(tmp_path, "--resume").stderr
    change(tmp_path / name)
    refused = run(tmp_path, "--resume")
    assert refused.returncode == 2 and f"a file in {tmp_path / name.split('/')[0]}" in refused.stderr, refused.stderr


@pytest.mark.parametrize("change", [edit_keeping_size_and_time, os.unlink])
def test_a_run_that_stored_no_listings_resumes_unless_a_file_changed_after_it_started(tmp_path, change):
    assert run(write(tmp_path, FILES)).returncode == 0
    stored = tmp_path / "run/run.json"
    older = json.loads(stored.read_text()) | {"started": datetime.now(UTC).isoformat()}
    del older["listings"]
    stored.write_text(json.dumps(older))
    assert "1 of 1 results stand" in run(tmp_path, "--resume").stderr
    stored.write_text(json.dumps(older))
    change(tmp_path / "agent/node_modules/a/index.js")
    assert "node_modules has changed" in run(tmp_path, "--resume").stderr


def test_another_mount_is_refused(tmp_path):
    assert run(write(tmp_path, {**FILES, "more/a": ""})).returncode == 0
    assert "more has changed" in run(tmp_path, "--resume", "--mount", "more").stderr


def test_a_computed_from_is_played_again_once_a_file_has_changed(tmp_path):
    scenario = """
        steps:
          - seed: {files: {a: {from: "${{ 'da' + 'ta/a' + '.txt' }}"}}}
          - stimulus: cat a
          - assert: stdout == "old"
    """
    assert run(write(tmp_path, {**FILES, "pack/t.yaml": scenario, "pack/data/a.txt": "old"})).returncode == 0
    assert "2 of 2 results stand" in run(tmp_path, "--resume").stderr
    (tmp_path / "pack/data/a.txt").write_text("new")
    resumed = run(tmp_path, "--resume")
    assert "1 of 2 results stand" in resumed.stderr and results(resumed)["t"]["verdict"] == "fail"
