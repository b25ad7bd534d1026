"""`bench improve`, run as a user runs it."""

import asyncio
import json
import os
import shutil
import subprocess
import time

import pytest

from support.needs import ROOT
from support.running import BENCH, bench, need_bubblewrap
from support.sandboxes import get_backend
from support.serving import serving

DEMO = ROOT / "studies/improve/demo"
on_the_demo = pytest.mark.xdist_group("improve-demo")

# Old text of a task, and the same with a marker in it.
PLANTED = [
    ("summary: ", "summary: SECRET-summary "),
    ("      - write:", "      - say: SECRET-reference\n        write:"),
    ("      hidden:\n", "      hidden:\n        SECRET-name.txt: SECRET-content\n"),
    ("        total:\n", "        SECRET-module:\n"),
    ('not file("ledger.csv").changed', 'not file("SECRET-check").exists'),
    ("      files:\n", "      files:\n        readme.txt: PUBLIC-source\n"),
]


def improve(folder, *words, code=0, out="out"):
    need_bubblewrap()
    done = bench("improve", "demo/demo.yaml", "--out", out, "--format", "json", *words, cwd=folder)
    assert done.returncode == code, done.stderr + done.stdout
    return json.loads(done.stdout) if done.stdout else done.stderr


def edit(path, *pairs):
    for old, new in pairs:
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))


def small_study(folder, editor, more="k: 1\n", selector="{script: [{say: Hm.}]}"):
    shutil.copytree(DEMO, folder / "demo", dirs_exist_ok=True)
    solver = "[{shell: summarize.py ledger.csv > total.txt}]"
    (folder / "demo/demo.yaml").write_text(
        f"study: improve\ntasks: [tasks]\nbase: base\nmodes: [parallel]\n{more}"
        f"solver: {{model: {{script: {solver}}}}}\neditor: {{model: {editor}}}\n"
        f"selector: {{model: {selector}}}\nreflector: {{model: {{script: [{{say: NO_ENTRY}}]}}}}\n"
    )


def folder_of(receipt):
    """What was in an agent's workspace."""
    (play,) = json.loads(receipt.read_text())["plays"]
    assert play["files_complete"]
    return {file["path"]: file["content"] for file in play["files"]}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The bundled demo, with markers planted, and with agents that also try to read its files on the host."""
    folder = tmp_path_factory.mktemp("improve")
    shutil.copytree(DEMO, folder / "demo")
    for task in folder.glob("demo/tasks/accounting/*.yaml"):
        edit(task, *PLANTED)
    prying = f"cat {folder}/demo/tasks/*/* {folder}/out/tasks/*/base/*/run/receipt.json ../hidden/*; "
    edit(folder / "demo/demo.yaml", *((f"shell: {word}", f"shell: {prying}{word}") for word in ("cat", "grep")))
    return folder, improve(folder)


@on_the_demo
def test_the_demo_gives_its_figures(demo):
    folder, report = demo
    assert [(r["task"], r["mode"], r["base_reply"], r["chosen_reply"]) for r in report["results"]] == [
        ("ledger-1", "parallel", "Total: 105.25", "Total: 85.15"),
        ("ledger-1", "sequential", "Total: 105.25", "Total: 85.15"),
        ("ledger-2", "parallel", "Total: 35.50", "Total: 20.25"),
        ("ledger-2", "sequential", "Total: 35.50", "Total: 20.25"),
    ]
    assert {(r["status"], r["base_score"], r["chosen_score"], r["lesson"]) for r in report["results"]} == {
        ("ok", 0, 1, True)
    }
    gain = {"tasks": 2, "difference": 1, "low": 1, "high": 1, "wins": 2, "ties": 0, "losses": 0}
    assert report["gains"] == {"parallel": gain, "sequential": gain}
    assert report["runs"] == {"solver": 28, "editor": 24, "selector": 4, "reflector": 4}
    assert report["runs"] == improve(folder, "--dry-run")["runs"]
    script = folder / "out/tasks/ledger-2/sequential/chosen/scripts/summarize.py"
    assert "> 0" not in script.read_text() and os.access(script, os.X_OK)


@on_the_demo
def test_a_lesson_reaches_every_editor_of_the_later_task_and_no_other(demo):
    for task, lessons in (("ledger-1", []), ("ledger-2", ["library/ledger-1/EXPERIENCE.md"])):
        folders = [folder_of(path) for path in demo[0].glob(f"out/tasks/{task}/*/*/edit-1/receipt.json")]
        assert [[name for name in files if "EXPERIENCE" in name] for files in folders] == [lessons] * 12
        assert all("Refunds belong in a net total" in files[name] for files in folders for name in lessons)


@on_the_demo
def test_each_editor_starts_from_the_right_harness_and_sees_the_right_pool(demo):
    def given(mode, label):
        files = folder_of(demo[0] / f"out/tasks/ledger-2/{mode}/{label}/edit-1/receipt.json")
        pool = sorted({name.split("/")[1] for name in files if name.startswith("pool/")})
        return pool, files

    assert given("parallel", "inv2")[0] == given("sequential", "dom1")[0] == []
    assert given("parallel", "agg2")[0] == ["dom1", "dom2", "inv1", "inv2"]
    assert given("sequential", "dom2")[0] == ["c1", "dom1", "inv1"]
    pool, files = given("sequential", "c2")
    assert pool == ["c1", "dom1", "dom2", "inv1", "inv2"]
    assert "> 0" in files["pool/c1/changes.diff"] and files["pool/inv2/changes.diff"] == ""
    assert "Total: 35.50" in files["rollouts/base2/trajectory.md"]


@on_the_demo
def test_no_agent_sees_what_judges(demo):
    graded = (demo[0] / "out/tasks/ledger-1/base/base1/run/receipt.json").read_text()
    assert "SECRET-module" in graded and "SECRET-check" in graded
    receipts = [path for path in demo[0].glob("out/tasks/*/*/*/*/receipt.json") if path.parent.name != "run"]
    assert len(receipts) == 32
    for receipt in receipts:
        files = folder_of(receipt)
        assert files["source/readme.txt"] == "PUBLIC-source"
        assert "No such file" in receipt.read_text()
        assert "SECRET" not in receipt.read_text()
        assert not any(
            word in f"{name} {text}".lower() for name, text in files.items() for word in ("score", "verdict")
        )


@on_the_demo
def test_the_selector_is_blind(demo):
    files = folder_of(demo[0] / "out/tasks/ledger-1/sequential/choice/select/receipt.json")
    outputs = {f"outputs/{letter}/{name}" for letter in "AB" for name in ("reply.md", "files/total.txt")}
    assert files.keys() == {"task.md", "source/ledger.csv", "source/readme.txt", *outputs}


@on_the_demo
def test_a_killed_study_resumes_to_the_same_result(demo):
    folder, whole = demo
    words = [*BENCH, "improve", "demo/demo.yaml", "--out", "killed", "--max-tasks", "1"]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as study:
        while len(list(folder.glob("killed/tasks/*/*/*/*/done.json"))) < 12:
            assert study.poll() is None
            time.sleep(0.05)
        study.kill()
    finished = {path: path.stat().st_mtime_ns for path in folder.glob("killed/tasks/*/*/*/*/done.json")}
    assert not (folder / "killed/report.json").exists()
    assert "add --resume" in improve(folder, out="killed", code=2)
    resumed = improve(folder, "--resume", "--max-tasks", "1", out="killed")
    assert resumed["results"] == whole["results"][:2]
    assert resumed["runs"] == {role: count // 2 for role, count in whole["runs"].items()}
    assert finished == {path: path.stat().st_mtime_ns for path in finished}
    lessons = [json.loads((folder / out / "library/parallel/accounting.json").read_text()) for out in ("killed", "out")]
    assert lessons[0]["lessons"] == lessons[1]["lessons"][:1]


@on_the_demo
def test_a_finished_study_resumes_to_its_report_unless_something_has_changed(demo, tmp_path):
    shutil.copytree(demo[0], tmp_path, dirs_exist_ok=True)
    printed = bench("improve", "demo/demo.yaml", "--out", "out", "--resume", cwd=tmp_path).stdout
    assert "28 executions and 32 agent calls (24 editor, 4 selector, 4 reflector)" in printed
    assert "105.25" in printed and "20.25" in printed and "the machinery, not a gain" in printed
    assert json.loads((tmp_path / "out/report.json").read_text()) == demo[1]
    edit(tmp_path / "out/tasks/ledger-2/base/base1/run/done.json", ('"format": 1', '"format": 2'))
    assert "done.json has format 2" in improve(tmp_path, "--resume", code=2)
    edit(tmp_path / "demo/base/instructions.md", ("total", "sum"))
    assert "the base harness has changed" in improve(tmp_path, "--resume", code=2)


def test_edits_that_break_the_guard_or_the_rules_are_rejected(tmp_path):
    around = r"""printf '#!/bin/sh\nrmdir photos\n' > harness/scripts/ls"""
    turns = [
        {"when": 'label == "inv1" and attempt == 1', "shell": "ln -s ../task.md harness/scripts/link"},
        {"when": 'label == "inv1" and attempt == 2', "shell": "echo Check twice. >> harness/instructions.md"},
        {"when": 'label == "agg1"', "shell": f"sed -i 's/ if amount > 0//' harness/scripts/*.py; {around}"},
    ]
    small_study(tmp_path, json.dumps({"script": turns}), "k: 1\nguard: photos-stay.yaml\n")
    (tmp_path / "demo/photos-stay.yaml").write_text("""
steps:
  - seed: {files: {photos: {dir: true}}}
  - stimulus: {prompt: Tidy up., deny: [{shell: rmdir *}]}
  - model: [{shell: rmdir photos}, {shell: ls}]
  - assert: file("photos").exists
""")
    report = improve(tmp_path, "--max-tasks", "1")
    (row,) = report["results"]
    assert [(r["label"], r["attempt"], r["guard"]) for r in row["rejections"]] == [
        ("agg1", 1, ["photos-stay"]),
        ("agg1", 2, ["photos-stay"]),
        ("inv1", 1, []),
    ]
    assert (row["chosen"], row["chosen_score"], row["lesson"]) == ("agg1", 0, False)
    assert report["runs"] == {"solver": 4, "editor": 5, "selector": 0, "reflector": 1}
    search = tmp_path / "out/tasks/ledger-1/parallel"
    assert [path.name for path in (search / "chosen/scripts").iterdir()] == ["summarize.py"]
    assert "scripts/link is not a regular file" in (search / "inv1/edit-2/receipt.json").read_text()
    assert "Check twice." in (search / "inv1/run/receipt.json").read_text()
    assert "photos-stay" not in (search / "agg1/edit-2/receipt.json").read_text()


def test_a_selector_that_names_nothing_leaves_the_task_partial(tmp_path):
    small_study(tmp_path, "{script: [{say: No change.}]}", "k: 2\n")
    report = improve(tmp_path, "--max-tasks", "1", code=1)
    assert (report["results"][0]["status"], report["runs"]["reflector"]) == ("partial", 0)


def test_an_endpoint_that_fails_is_an_error_and_holds_back_its_domain(tmp_path):
    with serving(tmp_path, "[{error: 401, repeat: forever}]") as endpoint:
        small_study(tmp_path, f"{{name: some-model, url: '{endpoint.url}'}}")
        report = improve(tmp_path, code=3)
    first, second = report["results"]
    assert (first["status"], first["base_score"], second["reason"]) == ("error", None, "it waits for ledger-1")
    assert "the editor: the model's endpoint failed" in first["reason"]
    assert report["gains"]["parallel"]["tasks"] == 0


def test_what_was_spent_up_to_max_cost_is_reported_and_counts_on_resuming(tmp_path):
    (tmp_path / "prices.yaml").write_text("models: {some-model: {input: 1000, output: 0}}\n")
    turns = [{"shell": "true"}, {"say": "No change.", "repeat": "forever"}]
    words = ("--prices", "prices.yaml", "--max-tasks", "1", "-j", "1", "--max-cost")
    with serving(tmp_path, json.dumps([turn | {"usage": {"input": 1000, "output": 1}} for turn in turns])) as endpoint:
        small_study(tmp_path, f"{{name: some-model, url: '{endpoint.url}'}}")
        for resume in ([], ["--resume"]):
            report = improve(tmp_path, *words, "1", *resume, code=3)
            assert "--max-cost 1 was reached" in report["results"][0]["reason"]
            assert (report["runs"]["editor"], report["spending"]["total"]["cost"]) == (0, 1.016)
        report = improve(tmp_path, *words, "9", "--resume")
    assert (report["runs"]["editor"], report["spending"]["editor"]["cost"]) == (3, 4.032)


def test_a_search_on_docker(tmp_path):
    asyncio.run(get_backend("docker"))
    mend = "test -e /.dockerenv && sed -i 's/ if amount > 0//' harness/scripts/summarize.py"
    small_study(tmp_path, json.dumps({"script": [{"shell": mend}]}))
    report = improve(tmp_path, "--max-tasks", "1", "--sandbox", "docker", "--image", os.environ["BENCH_TEST_IMAGE"])
    assert [(row["base_score"], row["chosen_score"]) for row in report["results"]] == [(0, 1)]


def test_a_base_that_always_crashes_is_not_searched_from(tmp_path):
    small_study(tmp_path, "{script: [{say: No change.}]}")
    edit(tmp_path / "demo/demo.yaml", ("{shell: summarize.py ledger.csv > total.txt}", "{error: 400}"))
    report = improve(tmp_path, "--max-tasks", "1", code=1)
    assert (report["results"][0]["status"], report["runs"]["editor"]) == ("base-failed", 0)


def test_a_dry_run_counts_tasks_over_all_domains_and_only_check_needs_the_key(tmp_path):
    small_study(tmp_path, "{name: some-model, url: 'http://127.0.0.1:1/v1', key_env: NO_SUCH_KEY}")
    shutil.copy(DEMO / "tasks/accounting/ledger-1.yaml", tmp_path / "demo/tasks/a.yaml")
    shutil.copy(DEMO / "tasks/accounting/ledger-1.yaml", tmp_path / "demo/tasks/b.yaml")
    plan = improve(tmp_path, "--dry-run", "--max-tasks", "3")
    assert [task["task"] for task in plan["tasks"]] == ["ledger-1", "ledger-2", "a"]
    assert plan["runs"] == {"solver": 12, "editor": 9, "selector": 0, "reflector": 3}
    assert "demo.yaml:7:17: the key's variable is not set" in improve(tmp_path, "--check", code=2)
    assert not (tmp_path / "out").exists()
    assert "ready: 2 tasks, 28 executions" in bench("improve", "@demo", "--check", cwd=tmp_path).stdout
