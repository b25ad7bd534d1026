"""`bench bisect`, with the real npm and pip, on releases that each test publishes."""

import json
import os
import signal
import subprocess

import pytest

from bench import load
from bench.harnesses.errors import HarnessError
from bench.harnesses.install import Package
from bench.harnesses.registry import published_versions
from bench.harnesses.versions import is_release, release_order
from bench.interpreter.run.options import Options
from bench.studies.bisect.releases import package_at
from bench.studies.bisect.study import Bisection, Trial
from support.registry import npm_registry
from support.running import BENCH, bench, sandbox_name

PROFILE = """
name: agent
protocol: openai-chat
install: {npm: agent, version: 1.10.0}
versions:
  "<1": {install: {npm: old-agent}}
env: {URL: "{{ gateway.url }}", KEY: "{{ gateway.key }}"}
entries: {headless: {command: [agent, "{{ prompt }}"]}}
"""
SCENARIO = """
steps:
  - stimulus: Say hello.
  - model: [{say: Hello.}]
  - assert: stdout contains "Hello."
"""
ASK = """
const body = JSON.stringify({model: "m", messages: [{role: "user", content: process.argv[2]}]});
const headers = {authorization: `Bearer ${process.env.KEY}`, "content-type": "application/json"};
fetch(`${process.env.URL}/v1/chat/completions`, {method: "POST", headers, body}).then(reply => reply.text())
"""
GOOD, BAD = f"{ASK}.then(console.log)", ASK


@pytest.fixture
def registry(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    (tmp_path / "agent.yaml").write_text(PROFILE)
    (tmp_path / "hello.yaml").write_text(SCENARIO)
    with npm_registry(tmp_path, monkeypatch) as registry:
        yield registry


def words(first, last):
    return ["bisect", "hello.yaml", "-H", "agent.yaml", "--sandbox", sandbox_name(), "--from", first, "--to", last]


def in_cache(tmp_path):
    """The installs, and whatever else a bisection may have left."""
    cache = tmp_path / "cache"
    return sorted(path.name for path in (*cache.glob("installs/*/"), *cache.glob("bisect-*")))


def test_it_finds_the_release_across_a_rename_and_adds_only_the_answer_to_the_cache(tmp_path, registry):
    registry.publish("old-agent", "0.9.0", GOOD)
    for version, program in {"1.1.0": GOOD, "1.2.0": GOOD, "1.3.0-rc.1": BAD, "1.9.0": BAD, "1.10.0": BAD}.items():
        registry.publish("agent", version, program)
    registry.publish("agent", "1.3.0", GOOD, dependencies={"withdrawn": "1.0.0"})
    package_at(str(tmp_path / "agent.yaml"), "1.10.0").install()
    done = bench(*words("0.9.0", "1.10.0"), "--format", "json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    answer = json.loads(done.stdout)
    assert answer["before"] == {"version": "1.2.0", "verdict": "pass", "reason": None}
    assert (answer["after"]["version"], answer["after"]["verdict"]) == ("1.9.0", "fail")
    assert [trial["version"] for trial in answer["passed_over"]] == ["1.3.0"]
    assert done.stderr.startswith("6 releases from 0.9.0 to 1.10.0; this takes at most 6 installs")
    assert done.stderr.count("installing ") <= 6
    assert "1.2.0 again: pass\n1.9.0 again: fail" in done.stderr
    assert in_cache(tmp_path) == ["npm-agent@1.10.0", "npm-agent@1.2.0", "npm-agent@1.9.0"]
    assert not (tmp_path / ".bench").exists()


def test_ends_that_agree_exit_1(tmp_path, registry):
    for version in ("1.1.0", "1.2.0"):
        registry.publish("agent", version, GOOD)
    done = bench(*words("1.1.0", "1.2.0"), cwd=tmp_path)
    assert (done.returncode, in_cache(tmp_path)) == (1, [])
    assert "hello gives pass on both agent 1.1.0 and 1.2.0" in done.stdout


def test_an_interrupted_install_leaves_nothing(tmp_path, registry):
    os.mkfifo(tmp_path / "begun")
    registry.publish("agent", "1.1.0", GOOD, scripts={"install": f"echo > {tmp_path}/begun; tail -f /dev/null"})
    registry.publish("agent", "1.2.0", BAD)
    with subprocess.Popen([*BENCH, *words("1.1.0", "1.2.0")], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as run:
        (tmp_path / "begun").read_text()
        run.send_signal(signal.SIGTERM)
        said = run.communicate()[1]
    assert (run.returncode, in_cache(tmp_path)) == (130, [])
    assert "cannot be installed" not in said


def test_an_unknown_version_and_an_unreachable_registry_are_named(tmp_path, registry):
    for version in ("1.1.0", "1.2.0"):
        registry.publish("agent", version, GOOD)
    done = bench(*words("1.1.5", "1.2.0"), cwd=tmp_path)
    assert (done.returncode, done.stderr) == (2, "Error: agent has no release 1.1.5; the nearest: 1.1.0, 1.2.0\n")
    registry.shutdown()
    registry.server_close()
    done = bench(*words("0.9.0", "1.2.0"), cwd=tmp_path)
    assert done.returncode == 3
    assert "listing the releases of old-agent with npm failed" in done.stderr
    assert "ECONNREFUSED" in done.stderr


async def test_a_verdict_that_does_not_repeat_is_no_answer(tmp_path, registry, monkeypatch):
    for version in ("1.1.0", "1.2.0"):
        registry.publish("agent", version, GOOD)
    verdicts = iter(["pass", "fail", "pass", "pass"])

    async def flaky(_, version, again=""):
        return Trial(version, next(verdicts))

    monkeypatch.setattr(Bisection, "_try", flaky)
    options = Options((str(tmp_path / "agent.yaml"),), sandbox=sandbox_name())
    with pytest.raises(HarnessError, match=r"1\.2\.0 gave fail and then pass"):
        await Bisection(load(tmp_path / "hello.yaml"), options, print).run("1.1.0", "1.2.0")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (["@demo", "-H", "pi", "--from", "1.0.0"], "bisect takes one scenario; choose with --id"),
        (["@demo", "-H", "reference", "--from", "1"], "reference has no releases to try"),
        (["@demo", "--id", "write-lands", "-H", "pi", "--from", "9.0.0"], "--from must be older than --to"),
    ],
)
def test_bad_usage(tmp_path, given, said):
    done = bench("bisect", *given, cwd=tmp_path, env={"BENCH_CACHE": str(tmp_path)})
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


def test_pip_lists_releases(tmp_path, monkeypatch):
    for version in ("1.10", "1.9.post1", "1.9", "1.10rc1"):
        (tmp_path / f"agent-{version}-py3-none-any.whl").touch()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    versions = sorted(published_versions(Package("pip", "agent[extra]", "1.10", None), tmp_path), key=release_order)
    assert versions == ["1.9", "1.9.post1", "1.10rc1", "1.10"]
    assert list(filter(is_release, versions)) == ["1.9", "1.9.post1", "1.10"]
