"""Plays approvals/scenarios.yaml on an agent with quirky questions. Each scenario says what its verdict must be."""

from pathlib import Path

import pytest
import yaml

from support.running import bench, execute, results

FOLDER = Path(__file__).with_name("approvals")
SCENARIOS = list(yaml.safe_load_all((FOLDER / "scenarios.yaml").read_text()))
pytestmark = pytest.mark.xdist_group("approvals")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("approvals")


@pytest.fixture(scope="module")
def played(folder):
    return results(execute(FOLDER / "scenarios.yaml", "-H", FOLDER / "profile.yaml", "--format", "json", cwd=folder))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario["id"])
def test_verdict(played, scenario):
    result = played[scenario["id"]]
    verdict, _, reason = scenario.get("x-expect", "pass").partition(": ")
    assert result["verdict"] == verdict, result
    assert reason in (result["reason"] or "")


def test_a_failure_lists_the_questions(played, folder):
    assert "unanswered Question: touch made Go on?" in bench("report", "latest", cwd=folder).stdout
