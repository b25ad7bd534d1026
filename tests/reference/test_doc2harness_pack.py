"""The doc2harness pack, run for real: on the reference harness, and on a candidate that is only a shell."""

import csv
import json
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.needs import missing

REPOSITORY = Path(__file__).parents[2]
PACK = REPOSITORY / "scenarios.yaml.d" / "doc2harness"
CATALOGUE = REPOSITORY.parent / "shared" / "facts" / "doc2harness-catalog.tsv"
FILES = sorted(PACK.glob("*/*.yaml"))


def bench(*arguments):
    command = [Path(sys.executable).with_name("bench"), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def run_pack(out, *options):
    done = bench("exec", "@doc2harness", "--format", "json", "--out", out, *options)
    if "--sandbox none" in done.stderr and not done.stdout:
        missing("no sandbox starts here")
    assert done.stdout, done.stderr
    return json.loads(done.stdout)["results"]


def test_all_94_pass_on_the_reference_harness(tmp_path):
    if not shutil.which("git"):
        missing("git is not installed")
    results = run_pack(tmp_path / "run")
    assert len(results) == 94
    assert {result["id"]: result["reason"] for result in results if result["verdict"] != "pass"} == {}


def test_a_candidate_without_code_passes_only_the_cases_that_inspect_files(tmp_path):
    candidate = shutil.copytree(REPOSITORY / "harnesses" / "reference", tmp_path / "candidate")
    subprocess.run([sys.executable, "prepare.py"], cwd=candidate, check=True)
    for script in [*candidate.rglob("*.py"), *candidate.glob("*.sh")]:
        script.write_text("")
    results = run_pack(tmp_path / "run", "-H", "doc2harness", "--harness-root", candidate)
    passed = {result["id"] for result in results if result["role"] == "case" and result["verdict"] == "pass"}
    assert passed == {path.stem for path in FILES if path.parent.name == "artifact"}
    assert len(passed) == 7
    assert [result["id"] for result in results if result["verdict"] == "error"] == []


def test_the_pack_and_its_profiles_lint_clean():
    profiles = [REPOSITORY / "harnesses" / "profiles" / f"{name}.yaml" for name in ("doc2harness", "reference")]
    done = bench("lint", "--strict", "@doc2harness", *profiles)
    assert done.returncode == 0, done.stdout + done.stderr


def test_scenarios_stay_short():
    assert statistics.median(len(path.read_text("utf-8").splitlines()) for path in FILES) < 20


def test_every_case_has_a_mutant():
    mutants = yaml.safe_load((PACK / "mutants.yaml").read_bytes())["mutants"]
    cases = {path.stem for path in FILES if yaml.safe_load(path.read_bytes()).get("role") != "control"}
    assert {case for mutant in mutants.values() for case in mutant["caught_by"]} == cases


@pytest.mark.skipif(not CATALOGUE.exists(), reason="the catalogue is not here")
def test_the_pack_matches_the_catalogue():
    def describe(path):
        scenario = yaml.safe_load(path.read_bytes())
        links = [",".join(scenario.get(key, ["-"])) for key in ("gated_by", "requires")]
        return [path.parent.name, scenario.get("role", "case"), scenario.get("difficulty", "standard"), *links]

    _, *rows = csv.reader(CATALOGUE.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    assert {path.stem: describe(path) for path in FILES} == {row[0]: row[1:6] for row in rows}
