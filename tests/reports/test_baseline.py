"""The baseline file, and `bench exec` with it."""

import json
import signal
import subprocess
from xml.etree import ElementTree

import pytest

from bench.common.errors import UsageError
from bench.dsl.diagnostics import LoadError
from bench.reports.baseline import Baseline
from bench.reports.outcomes import Outcomes
from bench.reports.runs import Runs
from support.running import BENCH, PUPPET, execute, sandbox_name
from support.stored import receipt, store

SCENARIOS = {
    "pass": "steps:\n  - assert: 1 == 1  # bench: ignore[constant-check]\n",
    "fail": "steps:\n  - assert: 1 == 2  # bench: ignore[constant-check]\n",
    "error": "steps:\n  - seed: {run: exit 1}\n  - assert: 1 == 1\n",
    "waits": "steps:\n  - wait: {at_most: 10m}\n  - assert: 1 == 1\n",
}
FILE = """\
{
  "format": 1,
  "verdicts": {
    "agent": {
      "pack/a": "fail",
      "pack/b": ["fail", "pass"]
    },
    "agent with é😀": {
      "pack/a": "skipped"
    }
  }
}
"""


def runs_of(folder, *receipts):
    return Runs.read([store(folder, receipts)])


@pytest.fixture
def baseline(tmp_path):
    (tmp_path / "b.json").write_text(FILE)
    return Baseline.read(tmp_path / "b.json")


def test_the_file_is_sorted_with_an_entry_on_each_line(tmp_path):
    receipts = [
        receipt("a", "skipped", model="é😀"),
        receipt("b"),
        receipt("b", "fail", attempt=2),
        receipt("a", "fail"),
    ]
    Baseline({}).updated(runs_of(tmp_path / "run", *receipts, receipt("c", "error")), ()).write(tmp_path / "b.json")
    assert (tmp_path / "b.json").read_text() == FILE


@pytest.mark.parametrize(
    "saved",
    [
        FILE.encode("utf-8-sig"),
        FILE.replace("\n", "\r\n").encode("utf-16"),
        FILE.replace("  ", "\t").encode(),
        json.dumps(json.loads(FILE), separators=(",", ":"), ensure_ascii=False).encode(),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, baseline, saved):
    (tmp_path / "saved.json").write_bytes(saved)
    assert Baseline.read(tmp_path / "saved.json") == baseline


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "b.json:1:1"),
        ("[]", "b.json:1:1"),
        (FILE.replace('"pack/a": "fail"', '"pack/a": "error"'), "b.json:5:"),
        (FILE.replace('["fail", "pass"]', "[]"), "b.json:6:"),
        (FILE.replace("pack/b", "pack/a"), "b.json:6:"),
        (FILE.replace('      "pack/b"', '<<<<<<< HEAD\n      "pack/b"'), "b.json:"),
        ('{"format": 2, "other": 1}', "upgrade bench"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, text, message):
    (tmp_path / "b.json").write_text(text)
    with pytest.raises((LoadError, UsageError), match=message):
        Baseline.read(tmp_path / "b.json")


@pytest.mark.parametrize(
    ("name", "verdict", "outcome"),
    [
        ("a", "fail", "known"),
        ("a", "pass", "failure"),
        ("a", "skipped", "failure"),
        ("a", "error", "error"),
        ("b", "pass", "fine"),
        ("b", "fail", "known"),
        ("b", "inconclusive", "failure"),
        ("new", "pass", "fine"),
        ("new", "skipped", "fine"),
        ("new", "fail", "failure"),
    ],
)
def test_outcomes_hold_for_any_version_of_the_harness(tmp_path, baseline, name, verdict, outcome):
    runs = runs_of(tmp_path / "run", receipt(name, verdict, "agent@2.0"))
    assert Outcomes(runs, baseline=baseline).of(runs.results[0]) == outcome


def test_only_repeats_can_show_that_a_flaky_cell_is_steady(tmp_path, baseline):
    assert baseline.updated(runs_of(tmp_path / "once", receipt("b")), ()) == baseline
    twice = runs_of(tmp_path / "twice", receipt("b"), receipt("b", attempt=2))
    assert baseline.updated(twice, ()).entries["agent", "pack/b"] == {"pass"}


class Project:
    def __init__(self, folder):
        self.folder = folder
        (folder / "pack").mkdir()

    def has(self, **verdicts):
        for old in (self.folder / "pack").iterdir():
            old.unlink()
        for name, verdict in verdicts.items():
            (self.folder / "pack" / f"{name}.yaml").write_text(SCENARIOS[verdict])

    def run(self, *flags, path="pack", env=None):
        return execute(path, "-H", PUPPET, "--baseline", "b.json", *flags, cwd=self.folder, env=env)

    def expects(self, **verdicts):
        entries = {f"pack/{name}": verdict for name, verdict in verdicts.items()}
        (self.folder / "b.json").write_text(json.dumps({"format": 1, "verdicts": {"puppet": entries}}))

    def recorded(self):
        entries = json.loads((self.folder / "b.json").read_text())["verdicts"]["puppet"]
        return {name.removeprefix("pack/"): verdict for name, verdict in entries.items()}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_a_run_keeps_its_own_entries_as_they_were_when_it_began(project):
    project.has(a="fail", b="fail")
    project.expects(a="pass", other="fail")
    project.run("--update-baseline", "--out", "run")
    assert Runs.read([project.folder / "run"]).stored[0].info.baseline == {"puppet": {"pack/a": ("pass",)}}


def test_a_recorded_failure_is_quiet_until_it_changes(project):
    project.has(a="pass", b="fail")
    absent = project.run()
    assert (absent.returncode, "--update-baseline" in absent.stderr) == (2, True)
    assert project.run("--update-baseline").returncode == 0
    assert project.recorded() == {"a": "pass", "b": "fail"}

    same = project.run("--format", "github", env={"GITHUB_STEP_SUMMARY": str(project.folder / "summary")})
    assert same.returncode == 0
    assert "against the baseline: 0 changed, 0 new, 1 known" in same.stdout
    assert "1 == 2" not in same.stdout
    assert "::" not in same.stdout
    assert "1 known" in (project.folder / "summary").read_text()

    project.has(a="pass", b="pass")
    mended = project.run("--format", "github", env={"GITHUB_STEP_SUMMARY": ""})
    assert mended.returncode == 1
    assert "title=pack/b on puppet::pass (the baseline has fail)" in mended.stdout


def test_a_new_failure_fails(project):
    project.has(a="fail", b="fail")
    project.expects(a="fail")
    done = project.run("--format", "junit")
    assert done.returncode == 1
    assert [[mark.tag for mark in case] for case in ElementTree.fromstring(done.stdout)[0]] == [
        ["skipped"],
        ["failure"],
    ]


def test_an_error_exits_3_and_is_not_recorded(project):
    project.has(a="error", b="error", c="fail")
    project.expects(a="pass")
    assert project.run("--update-baseline").returncode == 3
    assert project.recorded() == {"a": "pass", "c": "fail"}


@pytest.mark.parametrize(
    ("path", "flags"), [("pack", ["--id", "a"]), ("pack", ["--shard", "1/2"]), ("pack/a.yaml", [])]
)
def test_part_of_a_pack_leaves_the_other_entries_alone(project, path, flags):
    project.has(a="pass", b="pass")
    project.expects(a="fail", b="fail", gone="fail")
    assert project.run("--update-baseline", *flags, path=path).returncode == 0
    assert project.recorded() == {"a": "pass", "b": "fail", "gone": "fail"}
    assert project.run(*flags, path=path).returncode == 0


def test_a_whole_pack_names_a_vanished_scenario_and_an_update_removes_it(project):
    project.has(a="pass")
    project.expects(a="pass", gone="fail")
    done = project.run()
    assert (done.returncode, "gone from the pack: pack/gone on puppet" in done.stdout) == (0, True)
    project.run("--update-baseline")
    assert project.recorded() == {"a": "pass"}


def test_an_interrupted_run_updates_nothing_and_reads_as_incomplete(project):
    project.has(a="pass", b="waits")
    project.expects(a="fail")
    flags = ["-H", PUPPET, "--sandbox", sandbox_name(), "--baseline", "b.json", "--update-baseline", "--format", "json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*BENCH, "exec", "pack", *flags], cwd=project.folder, **pipes) as running:
        assert any("pack/a on puppet" in line for line in running.stderr)
        running.send_signal(signal.SIGINT)
        output, _ = running.communicate()
    assert running.returncode == 130
    assert json.loads(output)["complete"] is False
    assert project.recorded() == {"a": "fail"}
