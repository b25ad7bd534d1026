"""A release that its profile does not fit is not blamed for that, and its true faults still count."""

import shutil
import venv
from pathlib import Path

import pytest

from bench.harnesses.cache import make_once
from bench.harnesses.harness import open_harness
from support.running import execute, need_bubblewrap, need_harness, results

HERE = Path(__file__).with_name("releases")
TRUE_FAULTS = dict.fromkeys(["true-fault", "own-flag", "own-tool", "mode-hides-tool", "no-prompt"], "fail")
SET_UPS = ["set-up", "mcp-set-up", "holds-on-a-crash", "task"]
TOOLS = ["renamed-tool", "holds-without-the-tool"]


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Plays the scenarios on a release of the home-made harness, with these lines added to its profile."""
    need_bubblewrap()
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    shutil.copytree(HERE, tmp_path / "base")

    def play(version, *words, lines=""):
        (tmp_path / "mine.yaml").write_text(f"extends: base/profile.yaml\n{lines}")
        reference = f"{tmp_path}/mine.yaml@{version}"
        make_once(open_harness(reference).package.folder, lambda folder: venv.create(folder, symlinks=True))
        return results(execute(HERE / "scenarios.yaml", "-H", reference, "--format", "json", *words, cwd=tmp_path))

    return play


def verdicts(found):
    return {id: result["verdict"] for id, result in found.items()}


def test_the_pinned_release(play):
    assert verdicts(play("2")) == dict.fromkeys(SET_UPS + TOOLS, "pass") | TRUE_FAULTS


@pytest.mark.parametrize(("version", "lines"), [("1", ""), ("3", 'install: {version: "3"}')])
def test_another_release(play, version, lines):
    found = play(version, lines=lines)
    assert verdicts(found) == dict.fromkeys(SET_UPS, "error") | dict.fromkeys(TOOLS, "skipped") | TRUE_FAULTS
    assert [variant["verdict"] for variant in found["set-up"]["variants"]] == ["error"] * 4
    assert "cannot do a plain exchange" in found["task"]["reason"] and "flag --careful" in found["task"]["reason"]
    assert found["task"]["score"] is None
    assert "does not offer the tool that its profile names for `delegate`" in found["renamed-tool"]["reason"]


def test_an_overlay_mends_the_misfit(play):
    lines = 'versions: {"<2": {modes: {ask: {args: []}}, tools: {delegate: {name: assistant}}}}'
    assert verdicts(play("1", "--id=task", "--id=renamed-tool", lines=lines)) == {
        "task": "pass",
        "renamed-tool": "pass",
    }


def test_a_tool_that_takes_other_arguments(play):
    found = play("1", "--id=true-fault", lines='tools: {shell: {name: sh, arguments: {cmd: "{{ command }}"}}}')
    assert found["true-fault"]["verdict"] == "error"
    assert "cannot do a plain `shell`: Error: no command" in found["true-fault"]["reason"]


def test_tools_that_are_matched_by_name(play):
    found = play("1", "--id=renamed-tool", "--id=mode-hides-tool", lines="tools: auto")
    assert verdicts(found) == {"renamed-tool": "skipped", "mode-hides-tool": "fail"}


@pytest.mark.harness
@pytest.mark.parametrize("release", ["claude-code@2.1.50", "codex@0.117.0"])
def test_an_old_release_of_a_bundled_harness(release, tmp_path):
    need_harness(release)
    ids = ["mode-unrestricted", "mode-ask", "call-delegate", "call-mcp"]
    done = execute("@features", "-H", release, *(f"--id={id}" for id in ids), "--format", "json", cwd=tmp_path)
    assert verdicts(results(done)) == dict.fromkeys(ids, "pass"), done.stdout


@pytest.mark.harness
def test_mcp_tools_under_other_names(tmp_path):
    need_harness("codex@0.117.0")
    (tmp_path / "mine.yaml").write_text('extends: codex\ntools: {mcp: {name: "{{ server }}-{{ tool }}"}}')
    done = execute("@features", "-H", "mine.yaml@0.117.0", "--id=call-mcp", "--format", "json", cwd=tmp_path)
    found = results(done)["call-mcp"]
    assert found["verdict"] == "skipped" and "names for `mcp`" in found["reason"]
