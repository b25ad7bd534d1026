"""An entry's adapter, installed with the real npm from a local registry."""

import subprocess

import pytest
from click.testing import CliRunner

from bench.cli.harness import command
from bench.dsl.actions import Stimulus
from bench.harnesses.harness import open_harness
from bench.harnesses.launch import Unsupported
from support.profiles import LAUNCH_CONTEXT
from support.registry import npm_registry

PROFILE = """
protocol: openai-chat
install: {npm: agent, version: 1.0.0}
entries:
  headless: {command: [agent]}
  acp: {io: acp, command: [adapt], adapter: {npm: adapter, version: 1.0.0}}
"""
STARTS_THE_AGENT = "require('child_process').execSync('agent', {stdio: 'inherit'})"


def launch(path, entry):
    harness = open_harness(str(path))
    harness.prepare()
    return harness.launch(Stimulus(entry=entry), LAUNCH_CONTEXT)


def test_a_missing_adapter_costs_one_entry_and_an_installed_one_starts_the_tested_release(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    path = tmp_path / "agent.yaml"
    path.write_text(PROFILE)
    with npm_registry(tmp_path, monkeypatch) as registry:
        registry.publish("agent", "1.0.0", "console.log('the tested release')")
        registry.publish("agent", "2.0.0", "console.log('its own copy')")
        done = CliRunner().invoke(command, ["install", str(path)])
        assert done.exit_code == 0 and "`entry: acp` will be skipped" in done.stderr
        assert launch(path, "headless").command
        with pytest.raises(Unsupported, match="bench harness install"):
            launch(path, "acp")

        keys = {"bin": {"adapt": "cli.js"}, "dependencies": {"agent": "2.0.0"}}
        registry.publish("adapter", "1.0.0", STARTS_THE_AGENT, **keys)
        assert CliRunner().invoke(command, ["install", str(path)]).exit_code == 0
    started = launch(path, "acp")
    assert subprocess.check_output(started.command, env=started.env, text=True) == "the tested release\n"
