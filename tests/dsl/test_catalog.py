import os
import shutil
import subprocess
import sys

import pytest

from bench.common.limits import Limits
from bench.dsl.catalog import load
from bench.dsl.model import is_task
from support.needs import missing, shared
from support.scenarios import SOUND, fill, load_text, rules_of, scenario_of, write

CONTROL = "role: control\n" + SOUND


def ids(scenarios):
    return [scenario.id for scenario in scenarios]


def test_a_folder_gives_its_scenarios_in_order(tmp_path):
    ignored = dict.fromkeys(("fixtures/x.yaml", ".git/x.yaml", "mutants.yaml", "notes.txt"), "[")
    write(tmp_path, {"b.yml": SOUND, "a é.yaml": SOUND, "sub/c.yaml": SOUND, "agent.yaml": "extends: x", **ignored})
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    catalog = load([tmp_path, tmp_path / "sub/../b.yml", str(tmp_path / "sub")])
    assert (ids(catalog.scenarios), catalog.diagnostics) == (["a--", "b", "c"], ())
    assert catalog.profiles == (tmp_path / "agent.yaml",)
    assert (catalog.scenarios[2].family, catalog.scenarios[2].pack.name) == ("sub", tmp_path.name)


def test_a_pack_has_one_name_however_it_is_reached(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "mine", {"a.yaml": SOUND}))
    assert {load([path]).scenarios[0].pack.name for path in (".", "a.yaml", "../mine/", tmp_path / "mine")} == {"mine"}


def test_a_file_inherits_from_the_nearest_pack(tmp_path):
    pack = "name: p\nvars: {a: 1, b: 2}\nneeds: [x]\ntimeout: 2m\nlimits: {disk: 3GB, memory: 1GiB}\n"
    write(tmp_path, {"pack.yaml": pack, "deep/it.yaml": "vars: {b: 3}\nneeds: y\n" + SOUND})
    (scenario,) = load([tmp_path / "deep/it.yaml"]).scenarios
    assert (scenario.pack.name, scenario.needs, scenario.timeout) == ("p", ("x", "y"), 120)
    assert scenario.pack.limits == Limits(disk=3 * 10**9, memory=2**30)
    assert {name: fill(value) for name, value in scenario.vars.items()} == {"a": 1, "b": 3}


def test_a_fault_in_a_fragment_points_at_every_use(tmp_path):
    pack = "fragments:\n  outer:\n    - use: inner\n  inner:\n    - stimulus: ${{ oops }}\n    - send: {signal: NO}\n"
    write(tmp_path, {"pack.yaml": pack})
    catalog = load_text(tmp_path, "steps:\n  - use: outer\n  - assert: exit == 0\n")
    places = [
        [(os.path.basename(span.path), span.line) for span in (found.span, *found.via)] for found in catalog.errors
    ]
    assert places == [[("pack.yaml", line), ("pack.yaml", 3), ("it.yaml", 2)] for line in (5, 6)]


def test_a_broken_pack_file_causes_no_follow_on_errors(tmp_path):
    write(tmp_path, {"pack.yaml": "vars: [\n"})
    catalog = load_text(tmp_path, "steps:\n  - use: start\n  - assert: exit == code\n")
    assert (rules_of(catalog), catalog.scenarios) == (["yaml-syntax"], ())


def test_a_file_run_alone_finds_its_gates(tmp_path):
    files = {"pack.yaml": "", "a/it.yaml": "gated_by: near\n" + SOUND, "b/near.yaml": "requires: [far]\n" + CONTROL}
    write(tmp_path, files | {"c.yaml": f"id: far\n{SOUND}---\nid: other\nsteps: 1\n", "broken.yaml": "near: [far"})
    catalog = load([tmp_path / "a/it.yaml"])
    assert (ids(catalog.scenarios), ids(catalog.supporting), catalog.diagnostics) == (["it"], ["near", "far"], ())


@pytest.mark.parametrize(("gate", "rule"), [("steps: [", "yaml-syntax"), ("role: control\nsteps: 1", "wrong-type")])
def test_a_broken_gate_is_reported_and_stops_its_case(tmp_path, gate, rule):
    catalog = load_text(write(tmp_path, {"gate.yaml": gate}), "gated_by: [gate]\n" + SOUND)
    assert (rules_of(catalog), catalog.scenarios, catalog.supporting) == ([rule], (), ())


def test_a_gate_is_not_looked_for_in_another_pack(tmp_path):
    write(tmp_path, {"inner/pack.yaml": "", "inner/gate.yaml": CONTROL})
    assert rules_of(load_text(tmp_path, "gated_by: [gate]\n" + SOUND)) == ["unknown-gate"]


def test_a_long_chain_of_gates_loads(tmp_path):
    text = "".join(f"id: s{n}\nrequires: s{n + 1}\n{SOUND}---\n" for n in range(1500)) + "id: s1500\n" + SOUND
    assert len(load_text(tmp_path, text).scenarios) == 1501


def test_two_packs_of_one_name_may_not_share_an_id(tmp_path):
    write(tmp_path, {"a/tests/it.yaml": SOUND, "b/tests/it.yaml": SOUND})
    (found,) = load([tmp_path / "a/tests", tmp_path / "b/tests"]).errors
    assert "another pack that is also named `tests`" in found.message


def test_paths_that_hold_nothing(tmp_path):
    write(tmp_path, {"empty.yaml": "", "none/pack.yaml": ""})
    os.mkfifo(tmp_path / "pipe.yaml")
    expected = {
        "gone.yaml": "missing-file",
        "empty.yaml": "no-scenarios",
        "none": "no-scenarios",
        "pipe.yaml": "unreadable-file",
    }
    assert {name: rules_of(load([tmp_path / name])) for name in expected} == {
        name: [rule] for name, rule in expected.items()
    }
    assert all(
        rules_of(load([name])) == ["missing-file"] for name in ("", "a\0b", "@nope", "@", "@demo/nope", "x" * 5000)
    )


def test_bundled_packs():
    whole = load(["@demo"])
    assert whole.scenarios and not whole.diagnostics
    assert (
        load(["@demo/" + os.path.basename(whole.scenarios[0].span.path)]).scenarios[0].digest
        == whole.scenarios[0].digest
    )


def test_the_digest_follows_meaning_and_not_layout(tmp_path):
    def digest(text, fragment="Go."):
        write(tmp_path, {"pack.yaml": f"fragments: {{go: [stimulus: {fragment}]}}"})
        return scenario_of(tmp_path, text + "\nsteps: [use: go, assert: exit == 0]").digest

    assert digest("vars: {a: x}") == digest("# note\nx-own: 1\nvars:\n  a: 'x'")
    assert (
        len(
            {
                digest("vars: {a: 1.1}"),
                digest("vars: {a: 1.10}"),
                digest("vars: {a: '1.1'}"),
                digest(""),
                digest("", "No."),
            }
        )
        == 5
    )


def copying(folder, path):
    return load_text(folder, f"{SOUND}  - seed: {{files: {{a: {{from: {path}}}}}}}\n")


def test_from_stays_inside_the_pack(tmp_path):
    pack = write(tmp_path, {"secret": "s", "pack/ok/a": "a", "pack/leaky/a": "a"}) / "pack"
    (pack / "ok/link").symlink_to("a")
    (pack / "leaky/link").symlink_to(tmp_path / "secret")
    assert copying(pack, "ok").scenarios[0].fixtures == (pack / "ok",)
    for path in ("../secret", tmp_path / "secret", "leaky/link", "leaky", ".."):
        assert rules_of(copying(pack, path)) == ["outside-pack"], path


def test_from_may_name_what_git_tracks(tmp_path):
    if not shutil.which("git"):
        missing("git is not installed")
    write(tmp_path, {"src/a": "a", "mixed/a": "a", "mixed/own": "untracked", "pack/pack.yaml": ""})
    for command in (["init", "-q"], ["add", "src", "mixed/a"]):
        subprocess.run(["git", "-C", tmp_path, *command], check=True)
    write(tmp_path, {"src/.env": "left out of a copy"})
    for path in ("../src/a", "../src", "../mixed/a"):
        assert rules_of(copying(tmp_path / "pack", path)) == [], path
    for path in ("../src/.env", "../mixed/own", "../mixed", "../.git/config"):
        assert rules_of(copying(tmp_path / "pack", path)) == ["outside-pack"], path


def test_a_sound_file_does_not_pay_for_jsonschema():
    code = "import sys; from bench.dsl.catalog import load; load(['@demo']); sys.exit('jsonschema' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd="/").returncode == 0


def test_the_examples_are_clean():
    catalog = load([shared("examples")])
    assert catalog.scenarios and not catalog.diagnostics


def test_a_scenario_in_a_large_pack_is_as_it_is_alone_whatever_is_edited_later(tmp_path):
    text = (
        "twin: {{mode: ask}}\nsteps:\n  - use: start\n  - model: [say: Hi {0}]\n"
        '  - assert: [exit == 0, \'file("{0}.txt").text == "{0}"\']\n'
    )
    files = {f"s{number:03}.yaml": text.format(number) for number in range(120)}
    task = "steps:\n  - score: {modules: {all: {weight: 1, assert: file('a').exists}}}\n"
    write(tmp_path, {**files, "task.yaml": task, "pack.yaml": "fragments:\n  start:\n    - stimulus: Go.\n"})
    (alone,) = load([tmp_path / "s119.yaml"]).scenarios
    *_, last, scored = load([tmp_path]).scenarios
    for path in tmp_path.iterdir():
        path.write_text("edited since\n")

    assert (is_task(last), is_task(scored)) == (False, True)
    assert last.digest == alone.digest
    assert [(type(step), step.span) for step in last.steps] == [(type(step), step.span) for step in alone.steps]
    assert last.steps[-1] == alone.steps[-1]
    assert last.steps[-1].checks[1].that.text == 'file("119.txt").text == "119"'
    assert (fill(last.steps[0].stimulus).mode, fill(last.twin.steps[0].stimulus).mode) == (None, "ask")


def test_a_large_pack_loses_no_step_with_a_fixture(tmp_path):
    text = "steps:\n  - seed: {files: {a: {from: given.txt}}}\n  - assert: not file('a').changed\n"
    write(tmp_path, {**{f"s{number:03}.yaml": text for number in range(120)}, "given.txt": "given"})
    last = load([tmp_path]).scenarios[-1]
    (tmp_path / "given.txt").unlink()
    assert [type(step).__name__ for step in last.steps] == ["SeedStep", "CheckStep"]
