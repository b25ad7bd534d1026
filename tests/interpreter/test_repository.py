"""`seed.repository` and `harnesses`, on the reference harness."""

import json
import subprocess

import pytest

from bench.harnesses.repository import SettingsFile
from support.needs import need_git
from support.running import bench, execute, results

GUARD = {"hooks": {"beforeTool": [{"command": "echo frozen >&2; exit 2"}]}}
SCENARIOS = """
id: copied
steps:
  - seed: {repository: ..}
  - assert:
      - len(files("*.txt")) == 2 and file("tracked.txt").exists and file("link.txt").is_link
      - not file(".env").exists and not file("src/new.py").exists and file("src/old.py").exists
      - sh("git status --porcelain && git log --format=%s").stdout == "Seed\\n"
---
id: watched-once
steps:
  - seed: {repository: ..}
  - seed: {files: {more.txt: more}}
  - stimulus: Go.
  - model: [shell: mkdir made]
  - assert:
      - '[call.command for call in hooks.calls] == ["echo frozen >&2; exit 2"]'
      - not file("made").exists and changes.modified == []
---
id: linked
steps:
  - seed: {repository: .., run: mv hooks.json real.json; ln -s real.json hooks.json; cp other.json real.json}
  - stimulus: Go.
  - assert: hooks.calls[0].event == "on_stop" and file("hooks.json").is_link
"""
UNWATCHED = """
id: {id}
steps:
  - seed: {seed}
  - stimulus: {{prompt: Go., hooks: {hooks}}}
  - assert: len(hooks.calls) == 0
"""
BLIND_SPOTS = {
    "broken": ("{repository: .., files: {hooks.json: '{'}}", "{after_tool: exit 0}", "cannot be read"),
    "url": (
        "{repository: .., files: {hooks.json: {json: {onStop: [{type: http}]}}}}",
        "{after_tool: exit 0}",
        "not a shell line",
    ),
    "no-repository": ("{files: {hooks.json: {from: ../other.json}}}", "{after_tool: exit 0}", "no `seed` has had"),
    "none": ("{repository: .., files: {hooks.json: null}}", "{}", "watches no hook"),
}


@pytest.fixture
def repository(tmp_path):
    need_git()
    top = tmp_path / "project"
    for folder in ("src", "checks"):
        (top / folder).mkdir(parents=True)
    for name in ("tracked.txt", ".env", "src/old.py"):
        (top / name).write_text("text\n")
    (top / "hooks.json").write_text(json.dumps(GUARD))
    (top / "other.json").write_text(json.dumps({"onStop": [{"command": "exit 0"}]}))
    (top / "link.txt").symlink_to("tracked.txt")
    subprocess.run("git init -q && git add -A", shell=True, cwd=top, check=True)
    for name in ("untracked.txt", "src/new.py"):
        (top / name).write_text("text\n")
    return top


def test_what_is_tracked_is_copied_and_its_hooks_are_watched_or_unreadable(repository):
    blind = [UNWATCHED.format(id=id, seed=seed, hooks=hooks) for id, (seed, hooks, _) in BLIND_SPOTS.items()]
    (repository / "checks/all.yaml").write_text("---".join([SCENARIOS, *blind]))
    done = execute("checks", "--format", "json", cwd=repository)
    found = results(done)
    assert {id: one["reason"] for id, one in found.items() if id not in BLIND_SPOTS and one["verdict"] != "pass"} == {}
    for id, (_, _, reason) in BLIND_SPOTS.items():
        assert found[id]["verdict"] != "pass" and reason in found[id]["reason"]
    assert "secrets: .env" in done.stderr
    assert json.loads((repository / "hooks.json").read_text()) == GUARD


@pytest.mark.parametrize(
    ("path", "rule"), [("../../project", "outside-pack"), ("absent", "missing-file"), ("a.yaml", "bad-value")]
)
def test_a_folder_that_cannot_be_the_repository(repository, path, rule):
    pack = repository.parent / "strangers" / "pack"
    pack.mkdir(parents=True)
    (pack / "a.yaml").write_text(f"steps:\n  - seed: {{repository: {path}}}\n  - assert: file('a').exists\n")
    done = bench("lint", ".", cwd=pack)
    assert f"a.yaml:2:24: error[{rule}]" in done.stdout + done.stderr


def test_settings_are_read_as_leniently_as_the_harness_reads_them():
    text = b'\xef\xbb\xbf// note\r\n{"mcp": {"a": {"command": ["x", "http://y/*,]"], /* "z" */},}}'
    settings = SettingsFile("a.json", text, {"mcp": "mcp", "allows": ["comments", "trailing-commas"]})
    assert [server.command for server in settings.servers()] == [["x", "http://y/*,]"]]
    assert settings.dump().startswith(b"\xef\xbb\xbf{")
    with pytest.raises(ValueError):
        SettingsFile("a.json", text, {"mcp": "mcp", "allows": ["comments"]})


def test_a_scenario_is_planned_only_for_its_harnesses(tmp_path):
    steps = "steps: [stimulus: Go., assert: stdout contains 'Done']\n"
    (tmp_path / "pack.yaml").write_text("harnesses: [claude]\n")
    (tmp_path / "theirs.yaml").write_text(steps)
    (tmp_path / "gate.yaml").write_text(f"role: control\n{steps}")
    (tmp_path / "ours.yaml").write_text(f"harnesses: reference\ngated_by: gate\n{steps}")
    (tmp_path / "fixtures").mkdir()
    (tmp_path / "fixtures/mine.yaml").write_text("format: 1\nname: mine\nextends: reference\n")
    done = execute(".", "-H", "fixtures/mine.yaml", "--strict", "--format", "json", cwd=tmp_path)
    assert (done.returncode, sorted(results(done))) == (0, ["gate", "ours"])

    nothing = execute("theirs.yaml", cwd=tmp_path)
    assert nothing.returncode == 2 and "give -H with `claude`" in nothing.stderr
    linted = bench("lint", "theirs.yaml", cwd=tmp_path)
    assert "did you mean `claude-code`?" in linted.stdout + linted.stderr
