"""Packs with the same name keep their own entries in a baseline."""

import json
import shutil

import pytest

from support.running import PUPPET, execute

A = {"scenarios/only-a": "pass", "scenarios/same": "fail"}
B = {"b/scenarios/only-b": "pass", "b/scenarios/same": "pass"}


@pytest.fixture
def project(tmp_path):
    for name, same in (("a", 2), ("b", 1)):
        (pack := tmp_path / "project" / name / "scenarios").mkdir(parents=True)
        (pack / f"only-{name}.yaml").write_text("steps:\n  - assert: 1 == 1\n")
        (pack / "same.yaml").write_text(f"steps:\n  - assert: 1 == {same}\n")
    return tmp_path / "project"


def run(folder, path, *flags, baseline="base.json"):
    return execute(path, "-H", PUPPET, "--baseline", baseline, *flags, cwd=folder)


def update(folder, path):
    done = run(folder, path, "--update-baseline")
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "base.json").read_text())["verdicts"]["puppet"]


def without_folders(folder, entries):
    (folder / "base.json").write_text(json.dumps({"format": 1, "verdicts": {"puppet": entries}}))


def test_each_pack_is_held_to_its_own_entries_in_any_checkout(project):
    assert update(project, "a/scenarios") == A
    assert "under `packs`" in run(project, "b/scenarios").stderr
    assert update(project, "b/scenarios") == A | B
    copy = shutil.copytree(project, project.with_name("copy"))
    for name in "ab":
        done = run(copy / name, "scenarios", baseline="../base.json")
        assert (done.returncode, "0 changed, 0 new" in done.stdout, "gone" in done.stdout) == (0, True, False)
    (project / "b/scenarios/only-b.yaml").unlink()
    assert update(project, "b/scenarios") == A | {"b/scenarios/same": "pass"}


def test_a_file_that_names_no_folders_loses_nothing(project):
    without_folders(project, A | {"scenarios/only-b": "pass"})
    assert run(project, "a/scenarios").returncode == 0
    assert update(project, "b/scenarios") == A | B
    assert update(project, "a/scenarios") == A | B


def test_entries_of_a_pack_that_is_not_in_this_checkout_stay(project):
    without_folders(project, {"scenarios/elsewhere": "fail"})
    assert update(project, "b/scenarios") == {"scenarios/elsewhere": "fail"} | B


def test_a_pack_that_moves_keeps_its_entries(project):
    shutil.rmtree(project / "b")
    assert "added scenarios/same on puppet: fail: " in run(project, "a/scenarios", "--update-baseline").stderr
    (project / "a").rename(project / "c")
    assert run(project, "c/scenarios").returncode == 0
    assert update(project, "c/scenarios") == A
    assert json.loads((project / "base.json").read_text())["packs"] == {"scenarios": "c/scenarios"}
