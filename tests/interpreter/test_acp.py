"""bench as the editor. Each scenario in acp/ says what its verdict must be."""

import json
import os
import sys
from pathlib import Path

import pytest
import yaml
from acp import schema

from bench.reports.runs import Runs
from support.running import execute, results

PACK = Path(__file__).with_name("acp")
SCENARIOS = [scenario for path in sorted(PACK.glob("*.yaml")) for scenario in yaml.safe_load_all(path.read_text())]
pytestmark = pytest.mark.xdist_group("acp")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with_the_sdk = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    words = (PACK, "-H", PACK / "fixtures/profile.yaml", "--format", "json")
    return results(execute(*words, cwd=tmp_path_factory.mktemp("acp"), env=with_the_sdk))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario["id"])
def test_verdict(played, scenario):
    result = played[scenario["id"]]
    verdict, _, reason = scenario.get("x-expect", "pass").partition(": ")
    assert result["verdict"] == verdict, result["reason"]
    assert reason in (result["reason"] or "")
    assert set(scenario.get("x-warns", ())) <= {warning["rule"] for warning in result["warnings"]}


def test_the_reference_harness_writes_what_the_sdk_reads(tmp_path):
    done = execute("@portable", "--id", "acp-answer-decides-command", "--strict", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    runs = Runs.read(list(tmp_path.glob(".bench/runs/2*")))
    lines = runs.receipt(runs.results[0].key).plays[0].runs[0].facts.stdout.head.splitlines()
    messages = [json.loads(line) for line in lines]
    calls = {
        "session/update": schema.SessionNotification,
        "session/request_permission": schema.RequestPermissionRequest,
    }
    assert {message.get("method") for message in messages} == {None, *calls}
    replies = [schema.InitializeResponse, schema.NewSessionResponse, schema.PromptResponse]
    for message in messages:
        if "method" in message:
            calls[message["method"]].model_validate(message["params"])
        else:
            replies[message["id"]].model_validate(message["result"])
