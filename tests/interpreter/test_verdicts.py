"""Plays the scenarios in verdicts/, each of which says what its verdict must be, and perhaps its warnings."""

from pathlib import Path

import pytest
import yaml

from support.running import PUPPET, execute, results

PACK = Path(__file__).with_name("verdicts")
SCENARIOS = [
    scenario
    for path in sorted(PACK.glob("*.yaml"))
    for scenario in yaml.safe_load_all(path.read_text())
    if "steps" in scenario
]
pytestmark = pytest.mark.xdist_group("verdicts")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return results(execute(PACK, "-H", PUPPET, "--format", "json", cwd=tmp_path_factory.mktemp("verdicts")))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario["id"])
def test_verdict(played, scenario):
    result = played[scenario["id"]]
    if result["reason"] and "program-git" in result["reason"]:
        pytest.skip(result["reason"])
    verdict, _, reason = scenario.get("x-expect", "pass").partition(": ")
    for outcome in result["variants"] if scenario.get("x-every-variant") else [result]:
        assert outcome["verdict"] == verdict, outcome
        assert reason in (outcome["reason"] or "")
    if "x-warns" in scenario:
        assert [warning["rule"] for warning in result["warnings"]] == scenario["x-warns"]
