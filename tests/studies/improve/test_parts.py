"""Trees, where they are laid, the agents' answers and the lesson library."""

import asyncio
from dataclasses import replace

import pytest

from bench.common.errors import UsageError
from bench.dsl.catalog import load
from bench.harnesses.harness import open_harness
from bench.interpreter.run.options import Options
from bench.interpreter.run.runner import Runner
from bench.studies.improve.library import add_lesson, read_lessons
from bench.studies.improve.overlay import laid_paths, overlaid, places
from bench.studies.improve.prompts import choice, tagged
from bench.studies.improve.trees import Rejected, read_tree, require_sound, with_triggers, write_tree
from support.needs import ROOT
from support.running import need_harness

SKILL = "---\nname: sums\ndescription: Adds things up.\n---\nAdd.\n"
AGENT = "---\nname: checker\ndescription: >\n  Checks\n  totals.\n---\nYou check by rule-6120.\n"
EXTRAS = {"agents/checker.md": AGENT, "commands/total.md": "Total $ARGUMENTS with care.\n"}
START = {"instructions.md": "Run total.py.\n", "scripts/total.py": "#!/usr/bin/env python3\n"}
TREE = {
    "instructions.md": "From the tree.\n",
    "skills/sums/SKILL.md": SKILL,
    "skills/sums/scripts/add.sh": "#!/bin/sh\necho added\n",
    "scripts/hello": "#!/bin/sh\necho hello from a script\n",
    "hooks/before_shell": "#!/bin/sh\ngrep -q ours && exit 2\nexit 0\n",
}


@pytest.mark.parametrize(
    ("tree", "reason"),
    [
        ({}, "the harness is empty"),
        (START | {"instructions.md": "x" * 24_001}, "longer than 24,000"),
        (START | {"skills/sums/SKILL.md": "description: Not front matter.\n"}, "needs front matter"),
        (START | {"skills/sums/SKILL.md": "---\ndescription:\n---\n"}, "needs front matter"),
        (START | {"skills/sums/notes.md": "Text."}, "needs front matter"),
        (START | {"scripts/total.py": "#!/usr/bin/env python3\ndef (\n"}, "does not compile: line 2"),
        (START | {"scripts/total.py": "#!python\n" + "-" * 90_000 + "1"}, "does not compile"),
        (START | {"hooks/before_shell": "exit 2\n"}, "must start with a `#!` line"),
        (START | {"agents/checker.md": "You check.\n"}, "needs front matter"),
        (START | {"agents/checker.md": "---\ndescription: a: b\n---\nYou check.\n"}, "is not YAML"),
        (START | {"agents/checker.md": AGENT.replace("name: checker", "tools: read")}, "may have only"),
        (START | {"agents/other.md": AGENT}, "`name: other`"),
        (START | {"agents/checker.md": "---\ndescription: Checks.\n---\n"}, "needs the subagent's prompt"),
        (START | {"agents/main.md": AGENT.replace("checker", "main")}, "needs another name"),
        (START | {"commands/total.md": "\n"}, "is empty"),
        ({"instructions.md": "Run total.py.\n"}, "scripts/total.py is gone"),
    ],
)
def test_an_unsound_tree_is_rejected(tree, reason):
    with pytest.raises(Rejected, match=reason):
        require_sound(tree, START)


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("settings.json", lambda path: path.write_text("{}"), "is none of"),
        ("scripts/.hidden", lambda path: path.write_text("#!"), "is none of"),
        ("scripts/link", lambda path: path.symlink_to("../../outside.txt"), "not a regular file"),
        ("skills", lambda path: path.symlink_to(".."), "is none of"),
        ("scripts/binary", lambda path: path.write_bytes(b"#!\xff\xfe\x80"), "not text"),
        ("scripts/long", lambda path: path.write_text("#" * 100_001), "passes the limit"),
    ],
)
def test_a_folder_is_read_only_if_it_holds_the_right_files(tmp_path, name, make, reason):
    (tmp_path / "outside.txt").write_text("#!/bin/sh\n")
    (tmp_path / "harness/scripts").mkdir(parents=True)
    make(tmp_path / "harness" / name)
    with pytest.raises(Rejected, match=reason):
        read_tree(tmp_path / "harness")


def test_a_tree_saved_on_windows_reads_the_same(tmp_path):
    for name, text in TREE.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "scripts/desktop.ini").touch()
    assert read_tree(tmp_path) == TREE
    require_sound(TREE, START)


def test_a_skill_is_named_in_the_instructions_once():
    named = with_triggers(TREE)
    assert named["instructions.md"] == "From the tree.\nUse the skill `sums` when its description fits the task.\n"
    assert with_triggers(named) == named


def test_subagents_and_commands_are_part_of_a_tree(tmp_path):
    write_tree(EXTRAS, tmp_path / "harness")
    tree = with_triggers(read_tree(tmp_path / "harness"))
    require_sound(tree, START)
    assert tree == EXTRAS | {"instructions.md": "Use the subagent `checker` when its description fits the task.\n"}
    assert "commands/total.md" in laid_paths(tree, open_harness("reference"))
    with pytest.raises(Rejected, match="codex has no slash commands"):
        laid_paths(tree, open_harness("codex"))


def test_the_profile_names_the_places():
    found = places(TREE, open_harness("claude-code"))
    assert found["instructions.md"] == "CLAUDE.md"
    assert found["skills/sums/scripts/add.sh"] == ".claude/skills/sums/scripts/add.sh"
    with pytest.raises(Rejected, match="has no file of `instructions`"):
        places(TREE, open_harness("doc2harness"))


@pytest.mark.parametrize("name", ["reference", pytest.param("claude-code", marks=pytest.mark.harness)])
async def test_every_part_takes_effect_beside_the_scenarios_own(tmp_path, name):
    (tmp_path / "laid.yaml").write_text("""
steps:
  - seed: {instructions: From the task.}
  - stimulus: {prompt: /total the ledger, hooks: {before_shell: "grep -q theirs && exit 2; exit 0"}}
  - model: [{shell: hello}, {shell: touch ours}, {shell: touch theirs}, {shell: touch free}]
  - model: [delegate: {prompt: Check it., agent: checker, turns: [say: Right.]}]
  - assert:
      - all(sent contains text for text in ["From the tree.", "From the task.", "Adds things up."])
      - results[0].text contains "hello from a script"
      - changes.created == ["free"]
      - requests[0].prompt contains "Total the ledger with care."
      - any(r.agent == "checker" and r.system contains "rule-6120" for r in requests)
""")
    await asyncio.to_thread(need_harness, name)
    scenario = overlaid(load([tmp_path / "laid.yaml"]).scenarios[0], TREE | EXTRAS, open_harness(name))
    (result,) = await Runner([scenario], Options((name,), out=tmp_path / "run")).run()
    assert result.verdict == "pass", result.reason


def test_the_last_answer_counts():
    assert tagged("I will use <why> tags. <why>first</why> <why> second </why>", "why") == "second"
    assert tagged("<why>never closed", "why") == tagged("never opened</why>", "why") == ""
    assert choice("```choice\nA\n```\nOr rather:\n```choice\r\nb\r\n```", "AB") == "B"
    assert choice("```choice\nC\n```", "AB") is choice("A", "AB") is None


def test_a_library_of_format_1_opens_and_grows(tmp_path):
    sample = ROOT / "tests/formats/library-1.json"
    first, second = read_lessons(sample)
    assert (first.task, first.cue) == ("ledger-1", "A ledger has negative amounts.")
    assert first.lesson.startswith("Refunds") and "ledger-2" in second.evidence and "instructions.md" in first.harness
    path = tmp_path / "library.json"
    path.write_text(sample.read_text())
    add_lesson(path, "accounting", "parallel", first)
    add_lesson(path, "accounting", "parallel", replace(first, task="ledger-3"))
    assert [lesson.task for lesson in read_lessons(path)] == ["ledger-1", "ledger-2", "ledger-3"]
    path.write_text(sample.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(UsageError, match="upgrade bench"):
        read_lessons(path)
