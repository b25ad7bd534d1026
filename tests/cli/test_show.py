"""`bench harness show`."""

import json

import pytest
from click.testing import CliRunner

from bench.cli.harness import command
from bench.harnesses.profile import bundled_names, load_profile
from support.running import PUPPET, execute


def show(*words):
    return CliRunner().invoke(command, ["show", *words])


def test_it_shows_the_command_that_a_run_gets(tmp_path):
    shown = json.loads(show(PUPPET, "--mode", "read-only", "--format", "json").stdout)
    assert shown["env"]["READ_ONLY"] == "1"
    assert (shown["supports"]["deny"], shown["supports"]["allow"]) == (["shell"], [])
    (tmp_path / "a.yaml").write_text("steps: [{stimulus: PROMPT}, {assert: exit == 1}]")
    execute("a.yaml", "-H", PUPPET, "--out", "run", cwd=tmp_path)
    (receipt,) = tmp_path.glob("run/receipts/*/*/*.json")
    assert json.loads(receipt.read_text())["plays"][0]["runs"][0]["facts"]["command"] == shown["command"]


def test_it_lists_what_can_be_seeded():
    claude, codex = (
        set(json.loads(show(name, "--format", "json").stdout)["supports"]["seed"]) for name in ("claude-code", "codex")
    )
    assert {"commands", "agents", "repository"} <= claude
    assert claude - codex == {"commands"}


@pytest.mark.parametrize("name", bundled_names())
def test_every_entry_can_be_shown_with_nothing_installed(tmp_path, monkeypatch, name):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path))
    profile = load_profile(name)
    for entry in profile.entries:
        done = show(name, "--entry", entry)
        assert done.exit_code == 0, done.output
        assert ("is not installed" in done.stdout) == (profile.version is not None)


@pytest.mark.parametrize(
    ("words", "said"), [(["codx"], "did you mean `codex`?"), (["pi", "--mode", "ask"], "pi has no mode `ask`")]
)
def test_what_cannot_be_shown_is_refused(words, said):
    done = show(*words)
    assert (done.exit_code, said in done.stderr) == (2, True)
