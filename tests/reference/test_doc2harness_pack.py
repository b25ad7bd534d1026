"""The doc2harness pack, run for real: on the reference harness, and on a candidate that is only a shell."""

import csv
import shutil
import statistics
import subprocess
import sys

import pytest
import yaml

from support.needs import ROOT, need_git, shared
from support.running import bench, execute, need_bubblewrap, results

PACK = ROOT / "scenarios.yaml.d" / "doc2harness"
FILES = sorted(PACK.glob("*/*.yaml"))


def test_all_94_pass_on_the_reference_harness(tmp_path):
    need_git()
    judged = results(execute("@doc2harness", "--format", "json", cwd=tmp_path))
    assert len(judged) == 94
    assert {id_: result["reason"] for id_, result in judged.items() if result["verdict"] != "pass"} == {}


@pytest.fixture
def candidate(tmp_path):
    need_bubblewrap()
    root = shutil.copytree(ROOT / "harnesses" / "reference", tmp_path / "candidate")
    subprocess.run([sys.executable, "prepare.py"], cwd=root, check=True)
    return root


def test_a_candidate_without_code_passes_only_the_cases_that_inspect_files(candidate, tmp_path):
    for script in [*candidate.rglob("*.py"), *candidate.glob("*.sh")]:
        script.write_text("")
    done = execute("@doc2harness", "-H", "doc2harness", "--harness-root", candidate, "--format", "json", cwd=tmp_path)
    judged = results(done).values()
    passed = {result["id"] for result in judged if result["role"] == "case" and result["verdict"] == "pass"}
    assert passed == {path.stem for path in FILES if path.parent.name == "artifact"}
    assert len(passed) == 7
    assert [result["id"] for result in judged if result["verdict"] == "error"] == []


def test_the_candidate_profile_drives_a_terminal_by_the_contract_alone(candidate, tmp_path):
    options = ["-H", "doc2harness", "--harness-root", candidate, "--id", "trajectory_step_*", "--format", "json"]
    judged = results(execute("@doc2harness", *options, cwd=tmp_path))
    assert [result["verdict"] for result in judged.values()] == ["pass", "pass"]


def test_the_pack_and_its_profiles_lint_clean(tmp_path):
    profiles = [ROOT / "harnesses" / "profiles" / f"{name}.yaml" for name in ("doc2harness", "reference")]
    done = bench("lint", "--strict", "@doc2harness", *profiles, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def test_scenarios_stay_short():
    assert statistics.median(len(path.read_text("utf-8").splitlines()) for path in FILES) < 20


def test_every_case_has_a_mutant():
    mutants = yaml.safe_load((PACK / "mutants.yaml").read_bytes())["mutants"]
    cases = {path.stem for path in FILES if yaml.safe_load(path.read_bytes()).get("role") != "control"}
    assert {case for mutant in mutants.values() for case in mutant["caught_by"]} == cases


def test_the_pack_matches_the_catalogue():
    def describe(path):
        scenario = yaml.safe_load(path.read_bytes())
        links = [",".join(scenario.get(key, ["-"])) for key in ("gated_by", "requires")]
        return [path.parent.name, scenario.get("role", "case"), scenario.get("difficulty", "standard"), *links]

    lines = shared("facts/doc2harness-catalog.tsv").read_text("utf-8").splitlines()
    _, *rows = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    assert {path.stem: describe(path) for path in FILES} == {row[0]: row[1:6] for row in rows}
