"""`--resume` must never pass on the strength of results that something else earned."""

import json

import pytest

from support.running import execute, results
from support.scenarios import write

PROFILE = """
protocol: openai-chat
root: .
env: {URL: "{{ gateway.url }}"}
entries: {headless: {command: [sh, "{{ dirs.harness }}/agent.sh", "{{ prompt }}"]}}
"""
AGENT = {"agent/agent.yaml": PROFILE + "mounts: [../lib]\n", "agent/agent.sh": "true\n", "lib/part.py": ""}
STEPS = "steps:\n  - seed: {{files: {{a.yaml: {0}}}}}\n  - stimulus: Go.\n  - assert: exit == 0\n"
PLAIN = STEPS.format("text")


def run(folder, *flags):
    return execute("pack", "-H", "agent/agent.yaml", "--out", "run", "--format", "json", *flags, cwd=folder)


@pytest.mark.parametrize(
    ("scenario", "edited", "told"),
    [
        (STEPS.format('"${{ shared }}"'), "pack/given.txt", "a fixture of pack/s"),
        (STEPS.format("""{from: "data/${{ 'a' + '.txt' }}"}"""), "pack/data/a.txt", "a fixture of pack/s"),
        ("each: {one: {n: data/a.txt}}\n" + STEPS.format('{from: "${{ n }}"}'), "pack/data/a.txt", "a fixture of"),
        (STEPS.format("{from: data}"), "pack/data/node_modules/b.js", "a fixture of pack/s"),
        (PLAIN, "lib/part.py", "the mount"),
        (PLAIN, "agent/agent.sh", "the harness agent has changed"),
    ],
)
def test_a_change_is_refused(tmp_path, scenario, edited, told):
    fixtures = dict.fromkeys(("pack/given.txt", "pack/data/a.txt", "pack/data/node_modules/b.js"), "given")
    write(
        tmp_path, {**AGENT, **fixtures, "pack/pack.yaml": "vars: {shared: {from: given.txt}}", "pack/s.yaml": scenario}
    )
    assert run(tmp_path).returncode == 0
    (tmp_path / edited).write_text("edited")
    refused = run(tmp_path, "--resume")
    assert refused.returncode == 2 and told in refused.stderr, refused.stderr


def test_a_run_folder_is_neither_part_of_the_harness_nor_of_the_pack(tmp_path):
    write(tmp_path, {"agent.yaml": PROFILE, "agent.sh": "true\n", "s.yaml": PLAIN, "mine/run.json": '{"format": 1}'})
    write(tmp_path, {"mine/t.yaml": PLAIN})
    words = (".", "-H", "agent.yaml", "--keep", "--out", "runs/first")
    assert execute(*words, cwd=tmp_path).returncode == 0
    resumed = execute(*words, "--resume", cwd=tmp_path)
    assert resumed.returncode == 0 and "2 of 2 results stand" in resumed.stderr, resumed.stderr


def test_a_damaged_receipt_is_played_again(tmp_path):
    write(tmp_path, {**AGENT, "pack/s.yaml": PLAIN, "pack/t.yaml": PLAIN})
    run(tmp_path)
    (tmp_path / "run/receipts/agent/pack/s.json").write_text("")
    resumed = run(tmp_path, "--resume")
    assert resumed.returncode == 0 and "s.json is damaged" in resumed.stderr and "1 of 2 results" in resumed.stderr


def test_errors_from_a_missing_root_are_played_again_once_it_is_there(tmp_path):
    write(tmp_path, {"agent/agent.yaml": PROFILE.replace("root: .", "root: code"), "pack/s.yaml": PLAIN})
    assert results(run(tmp_path))["s"]["verdict"] == "error"
    write(tmp_path, {"agent/code/agent.sh": "true\n"})
    assert results(run(tmp_path, "--resume"))["s"]["verdict"] == "pass"


def test_run_json_names_every_sandbox_that_was_used(tmp_path):
    write(tmp_path, {**AGENT, "pack/s.yaml": PLAIN})
    run(tmp_path)
    first = json.loads((tmp_path / "run/run.json").read_text())["sandbox"]
    run(tmp_path, "--resume", "--sandbox", "none")
    assert {*json.loads((tmp_path / "run/run.json").read_text())["sandbox"].split(" and ")} == {first, "none"}


def test_stale_receipts_do_not_join_a_new_run(tmp_path):
    write(tmp_path, {**AGENT, "pack/s.yaml": PLAIN, "run/receipts/agent/pack/old.json": "{}"})
    refused = run(tmp_path)
    assert refused.returncode == 2 and "holds receipts but no run.json" in refused.stderr
