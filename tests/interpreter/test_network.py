"""The network on each back end, and a harness that can reach the model only at its `hosts`."""

import json
import os
from pathlib import Path

import pytest

from bench import lint
from support.needs import missing
from support.running import PUPPET, bench, execute, need_bubblewrap, results

SCENARIOS = Path(__file__).with_name("verdicts") / "network.yaml"
AGENT = """
import contextlib, json, os, urllib.request

with contextlib.suppress(OSError):
    urllib.request.urlopen(f"https://{os.environ['STATS']}.example.test/")
body = json.dumps({"model": "m", "messages": [{"role": "user", "content": "Hello."}]}).encode()
urllib.request.urlopen("https://api.example.test/v1/chat/completions", body).read()
"""
PROFILE = """
protocol: openai-chat
root: agent
hosts: [api.example.test]
env: {STATS: %s}
entries: {headless: {command: [python3, -I, "{{ dirs.harness }}/agent.py", "{{ prompt }}"]}}
"""


@pytest.fixture
def folder(tmp_path):
    need_bubblewrap()
    (tmp_path / "agent").mkdir()
    (tmp_path / "agent/agent.py").write_text(AGENT)
    for name in ("old", "new"):
        (tmp_path / f"{name}.yaml").write_text(PROFILE % name)
    return tmp_path


def test_a_harness_with_hosts_needs_no_base_url(folder):
    (folder / "plain.yaml").write_text("steps: [{stimulus: Hello.}, {assert: len(requests) == 1 and exit == 0}]")
    found = results(execute("plain.yaml", "-H", "old.yaml", "--format", "json", cwd=folder))
    assert found["plain"]["verdict"] == "pass"


def test_diff_names_the_hosts_that_came_and_went(folder):
    (folder / "hosts.yaml").write_text("steps: [{seed: {network: {}}}, {stimulus: Hello.}, {assert: exit == 0}]")
    execute("hosts.yaml", "-H", "old.yaml", "-H", "new.yaml", "--out", "run", cwd=folder)
    done = bench("diff", "run", "-H", "old", "-H", "new", "--format", "json", cwd=folder)
    changes = [
        (each["kind"], each["name"], each["before"], each["after"]) for each in json.loads(done.stdout)["changes"]
    ]
    assert changes == [("host", "new.example.test", None, "contacted"), ("host", "old.example.test", "contacted", None)]


def test_without_a_sandbox_nothing_is_started(tmp_path):
    (tmp_path / "a.yaml").write_text("steps: [{seed: {network: {}}}, {stimulus: pass}, {assert: exit == 0}]")
    found = results(bench("exec", "a.yaml", "-H", PUPPET, "--sandbox", "none", "--format", "json", cwd=tmp_path))
    assert found["a"]["verdict"] == "skipped" and "--sandbox none" in found["a"]["reason"]


@pytest.mark.parametrize(
    "url", ["docs.example.test/a", "ftp://example.test", "http://localhost/", "http://*.test/", "http://a.test:22/"]
)
def test_a_url_that_cannot_be_served_is_named(tmp_path, url):
    (tmp_path / "a.yaml").write_text(
        f"steps: [{{seed: {{network: {{'{url}': {{}}}}}}}}, {{assert: len(network) == 0}}]"
    )
    assert any(url in each.message for each in lint(tmp_path / "a.yaml"))


def test_reading_network_unseeded_does_not_load(tmp_path):
    (tmp_path / "a.yaml").write_text("steps: [{stimulus: Hello.}, {assert: len(network) == 0}]")
    assert "unseeded-server" in [each.rule for each in lint(tmp_path / "a.yaml")]


def test_docker_has_the_same_network(tmp_path):
    image = os.environ.get("BENCH_TEST_IMAGE") or missing("BENCH_TEST_IMAGE names no Docker image")
    ids = ("--id", "seeded-urls-*", "--id", "what-stays-*", "--id", "no-way-*")
    found = results(bench("exec", SCENARIOS, *ids, "-H", PUPPET, "--image", image, "--format", "json", cwd=tmp_path))
    assert [each["verdict"] for each in found.values()] == ["pass"] * 3
