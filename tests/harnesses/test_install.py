"""Installing with the real npm and pip from local packages, and finding what a program needs."""

import os
import subprocess
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from bench.cli.harness import command
from bench.dsl.actions import Stimulus
from bench.harnesses.cache import cache_folder
from bench.harnesses.harness import open_harness
from bench.harnesses.launch import HarnessError
from bench.harnesses.runtimes import find_node
from support.profiles import LAUNCH_CONTEXT, harness_from, write_profile
from support.registry import npm_registry


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def output_of(harness):
    harness.prepare()
    launch = harness.launch(Stimulus(), LAUNCH_CONTEXT)
    return subprocess.run(launch.command, env=launch.env, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def registry(tmp_path, monkeypatch):
    with npm_registry(tmp_path, monkeypatch) as registry:
        yield registry


def test_npm(tmp_path, monkeypatch, registry):
    registry.publish("agent", "1.2.3", "console.log('from npm')")
    script(tmp_path / "own/agent", "#!/bin/sh\necho from PATH")
    monkeypatch.setenv("PATH", f"{tmp_path / 'own'}:{os.environ['PATH']}")
    path = str(write_profile(tmp_path, "install: {npm: agent, version: 1.2.3}"))
    with pytest.raises(HarnessError, match=f"bench harness install {path}"):
        open_harness(path).prepare()
    umask = os.umask(0o077)
    try:
        result = CliRunner().invoke(command, ["install", path, f"{path}@1.2", f"{path}@9.0.0"])
    finally:
        os.umask(umask)
    assert result.exit_code == 3
    assert "installed agent 1.2.3, not 1.2" in result.stderr
    assert "installing agent@9.0.0 with npm failed" in result.stderr
    assert not open_harness(f"{path}@1.2").package.folder.exists()
    harness = open_harness(path)
    assert output_of(harness) == "from npm\n"
    assert all(file.stat().st_mode & 0o004 for file in harness.package.folder.rglob("*"))


def test_a_command_outlasts_a_namesake_for_another_platform(tmp_path, registry):
    registry.publish("a-native", "1.0.0", "console.log('native')")
    registry.publish("a-other", "1.0.0", "", os=["aix"])
    optional = {"a-native": "1.0.0", "a-other": "1.0.0"}
    registry.publish("agent", "1.0.0", "console.log('own')", optionalDependencies=optional)
    harness = harness_from(tmp_path, "install: {npm: agent, version: 1.0.0}")
    harness.package.install()
    assert output_of(harness) == "own\n"


def test_pip(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "agent-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("agent.py", "def main(): print('from pip')")
        wheel.writestr("agent-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: agent\nVersion: 1.0\n")
        wheel.writestr("agent-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("agent-1.0.dist-info/entry_points.txt", "[console_scripts]\nagent = agent:main\n")
        wheel.writestr("agent-1.0.dist-info/RECORD", "")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    harness = harness_from(tmp_path, 'install: {pip: agent, version: 1.0, python: ">=3.11"}')
    harness.package.install()
    assert list(harness.package.folder.rglob("agent.*.pyc"))
    assert output_of(harness) == "from pip\n"


def test_node_is_the_first_that_fits(tmp_path, monkeypatch):
    for version in ("18.1.0", "22.19.0", "24.0.0"):
        script(tmp_path / version / "node", f'#!/bin/sh\necho {version} "$0"')
    monkeypatch.setenv("PATH", ":".join(str(tmp_path / name) for name in ("absent", "18.1.0", "22.19.0", "24.0.0")))
    assert find_node(">=22", "agent") == tmp_path / "22.19.0/node"
    with pytest.raises(HarnessError, match=r"agent needs Node >=26, and PATH has only 18\.1\.0 at .*Install"):
        find_node(">=26", "agent")


def test_a_users_program_is_found_in_their_virtualenv_but_a_bundled_one_is_not(tmp_path, monkeypatch):
    own = tmp_path / "own"
    venv.create(own, symlinks=True)
    script(own / "bin/agent", "#!/usr/bin/env python3\nimport sys; print(sys.prefix)")
    monkeypatch.setenv("PATH", f"{own / 'bin'}:{os.environ['PATH']}")
    harness = harness_from(tmp_path)
    assert output_of(harness) == f"{own}\n"
    assert own in harness.mounts
    bundled = open_harness("doc2harness", root=own / "lib")
    bundled.prepare()
    assert own not in bundled.mounts
    assert str(own) not in bundled.launch(Stimulus(), LAUNCH_CONTEXT).env["PATH"]


def test_the_reference_harness_runs_on_benchs_python_where_the_systems_is_another(tmp_path, monkeypatch):
    script(tmp_path / "system/python3", "#!/bin/sh\necho too old; exit 1")
    monkeypatch.setattr("bench.harnesses.programs.STANDARD_PATH", str(tmp_path / "system"))
    harness = open_harness("reference")
    harness.prepare()
    launch_context = replace(
        LAUNCH_CONTEXT, system_path=str(tmp_path / "system"), dirs={**LAUNCH_CONTEXT.dirs, "harness": str(harness.root)}
    )
    launch = harness.launch(Stimulus(entry="bare", args=("--help",)), launch_context)
    assert subprocess.check_output(launch.command, env=launch.env, text=True).startswith("usage: yuyao")


def test_a_root_is_built_once_in_a_copy_and_again_when_it_changes(tmp_path):
    log, root = tmp_path / "log", tmp_path / "code"
    script(root / "build.sh", f"#!/bin/sh\necho >> {log}; touch built")
    path = str(write_profile(tmp_path, "root: code\nbuild: [./build.sh]"))

    def prepared(_=None):
        harness = open_harness(path)
        harness.prepare()
        return harness.root

    with ThreadPoolExecutor(4) as pool:
        (built,) = set(pool.map(prepared, range(4)))
    assert ((built / "built").exists(), (root / "built").exists(), log.read_text()) == (True, False, "\n")
    script(root / "build.sh", "#!/bin/sh\necho no compiler; exit 4")
    for _ in range(2):
        with pytest.raises(HarnessError, match="exit code 4:\nno compiler"):
            prepared()


@pytest.mark.parametrize(
    ("text", "words"),
    [("needs_root: true", "--harness-root"), ("root: absent", "not a folder"), ("mounts: [absent]", "cannot mount")],
)
def test_what_is_missing_is_named(tmp_path, text, words):
    with pytest.raises(HarnessError, match=words):
        harness_from(tmp_path, text).prepare()


def test_where_the_cache_is(monkeypatch):
    monkeypatch.delenv("BENCH_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", "/x")
    assert cache_folder() == Path("/x/bench")
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setenv("HOME", "/h")
    assert cache_folder() == Path("/h/.cache/bench")


def test_list_and_an_unknown_name():
    rows = [" ".join(line.split()) for line in CliRunner().invoke(command, ["list"]).stdout.splitlines()]
    assert any(row.startswith("codex 0.177.3 openai-responses not installed") for row in rows)
    assert CliRunner().invoke(command, ["install", "codx"]).exit_code == 2
