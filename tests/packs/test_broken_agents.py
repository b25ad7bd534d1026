"""No bundled case passes on a broken agent, unless broken-agents.yaml says why the fault is beside its point."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from support.needs import ROOT, missing, need_git
from support.running import execute

AGENTS = yaml.safe_load(Path(__file__).with_name("broken-agents.yaml").read_text())
PACKS = [f"@{path.parent.name}" for path in sorted(ROOT.glob("scenarios.yaml.d/*/pack.yaml"))]
PACKS.remove("@features")  # It checks a profile, and takes the harness to be sound.


def break_reference(copy, file, find, replace):
    shutil.copytree(ROOT / "harnesses" / "reference", copy, ignore=shutil.ignore_patterns("__pycache__"))
    text = (copy / file).read_text()
    assert text.count(find) == 1, f"the edit no longer fits {file}"
    (copy / file).write_text(text.replace(find, replace))


@pytest.mark.parametrize("name", AGENTS)
def test_only_the_listed_cases_pass(tmp_path, name):
    need_git()
    break_reference(tmp_path / "agent", **AGENTS[name]["edit"])
    # More at once than there are cores, since many cases wait for something that a broken agent never does.
    done = execute(*PACKS, "--harness-root", "agent", "-j", "6", "--format", "json", cwd=tmp_path)
    assert done.stdout, done.stderr
    cases = [result for result in json.loads(done.stdout)["results"] if result["role"] == "case"]

    for case in cases:
        if case["verdict"] == "skipped" and "needs program-" in case["reason"]:
            missing(case["reason"])
    unplayed = {case["id"]: case["reason"] for case in cases if case["verdict"] in ("skipped", "error")}
    assert unplayed == {}

    passed = {case["id"] for case in cases if case["verdict"] == "pass"}
    listed = {id_ for ids in AGENTS[name]["may_pass"].values() for id_ in ids}
    reasons = {case["id"]: case["reason"] for case in cases}
    unlisted = sorted(passed - listed)
    stale = {id_: reasons.get(id_, "there is no such case") for id_ in listed - passed}
    assert not unlisted and not stale, f"mend these cases, or list them: {unlisted}\nlisted, but do not pass: {stale}"
