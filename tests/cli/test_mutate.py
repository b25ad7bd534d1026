"""`bench mutate` on a user's own harness."""

import shutil
from pathlib import Path

import pytest

from support.running import PUPPET, bench, sandbox_name

PRINTS = "steps:\n  - stimulus: print(agent())\n  - model: [{say: hello}]\n  - assert: stdout contains 'hello'\n"
EXITS = "steps:\n  - stimulus: agent()\n  - model: [{error: 401}]\n  - assert: exit != 0\n"
MUTE = (
    'mute: {edits: [{file: puppet.py, find: \'return message["content"]\', replace: return ""}], caught_by: [prints]}'
)
CALM = "calm: {edits: [{file: puppet.py, find: sys.exit(1), replace: sys.exit(0)}], caught_by: [exits]}"


def mutate(folder, *mutants, prints=PRINTS, flags=()):
    shutil.copytree(Path(PUPPET).parent, folder / "agent")
    (folder / "pack").mkdir()
    (folder / "pack/prints.yaml").write_text(prints)
    (folder / "pack/exits.yaml").write_text(EXITS)
    (folder / "pack/mutants.yaml").write_text("mutants:\n" + "".join(f"  {mutant}\n" for mutant in mutants))
    done = bench("mutate", "pack", "-H", "agent/profile.yaml", "--sandbox", sandbox_name(), *flags, cwd=folder)
    assert (folder / "agent/puppet.py").read_bytes() == Path(PUPPET).with_name("puppet.py").read_bytes()
    return done


def test_every_mutant_is_caught(tmp_path):
    done = mutate(tmp_path, MUTE, CALM, "gone: {edits: [{delete: '*.py'}], caught_by: [prints]}")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "3 of 3 mutants caught; 2 cases shown able to fail" in done.stdout


def test_a_survivor_and_an_unproven_case_are_named(tmp_path):
    done = mutate(tmp_path, MUTE, CALM.replace("sys.exit(0)", "sys.exit(2)"))
    assert done.returncode == 1
    assert "mutants that survive: calm" in done.stdout
    assert "cases that no mutant fails: exits" in done.stdout


def test_a_case_that_fails_anyway_catches_nothing(tmp_path):
    done = mutate(tmp_path, MUTE, CALM, prints=PRINTS.replace("'hello'", "'other'"))
    assert done.returncode == 1 and "must pass on the harness as it is" in done.stderr


def test_mutants_of_a_later_format_are_refused(tmp_path):
    (tmp_path / "later.yaml").write_text("format: 2\nbugs: []\n")
    done = mutate(tmp_path, flags=("--mutants", "later.yaml"))
    assert done.returncode == 2 and "upgrade bench" in done.stderr and "bugs" not in done.stderr


def test_a_misspelt_id_beside_a_sound_one_is_refused(tmp_path):
    done = mutate(tmp_path, MUTE, CALM, flags=("--id", "mute", "--id", "clam"))
    assert done.returncode == 5 and "`clam` matches no mutant; did you mean `calm`?" in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("find: sys.exit(1)", "find: absent", "stands 0 times"),
        ("find: sys.exit(1)", "find: import", "must stand there once"),
        ("puppet.py", "../pack/exits.yaml", "has no file"),
        ("[exits]", "[exit]", "has no case exit"),
        ("replace: sys.exit(0)", "delete: x", "`delete` alone"),
    ],
)
def test_a_bad_mutant_is_named_with_its_place(tmp_path, old, new, said):
    done = mutate(tmp_path, CALM.replace(old, new))
    assert done.returncode == 2
    assert "pack/mutants.yaml:2:" in done.stderr and said in done.stderr
