"""What `bench import harness-bench` writes and refuses, and that each reference solution scores 1."""

import json
import random
import shutil

import pytest

import bench as api
from bench.records.run_folder import RunFolder
from bench.studies.harness_bench.code import libraries
from bench.studies.harness_bench.pack import import_tasks
from bench.studies.harness_bench.task import read_task
from support.harness_bench import CASES, write_task
from support.needs import need_git
from support.running import bench, execute, need_bubblewrap

pytestmark = pytest.mark.xdist_group("harness-bench-import")
NOISE = random.Random(0).randbytes(50_000)
AWKWARD = {
    "workspace/data.bin": bytes(range(256)),
    "workspace/ci ${{ x }}.yml": b"\xef\xbb\xbfrun: ${{ secrets.X }}\r\n",
    "workspace/.env": "KEY=1\n",
    "workspace/.gitignore": "*\n",
    "workspace/run.sh": "true\n",
    "tests/reference/out/noise.bin": NOISE,
    "tests/reference/out/run.sh": "${{ y }}\r\n",
}
SAME_FILES = """for top in (TASK / "workspace", TASK / "tests/reference"):
        for path in filter(Path.is_file, top.rglob("*")):
            copy = workspace / path.relative_to(top)
            assert copy.read_bytes() == path.read_bytes(), path
            assert bool(copy.stat().st_mode & 0o100) == (path.name == "run.sh"), path
    assert (workspace / ".env").exists() and (workspace / "empty").is_dir()"""
PREPARE = """
import os
os.chdir(os.environ["HB_WORKSPACE"])
os.system("git init -q; git add .; git -c user.name=Own -c user.email=a@b commit -q -m a")
"""
HOOKS = """
import shutil
def prepare_runtime(context):
    shutil.rmtree(context["workspace"])
    context["workspace"].mkdir()
    context["run_trusted_helper"](["sh", "-c", "echo refund > $HB_RUNTIME/secret"])
    return {"SECRET": "/runtime/secret", "_helper": context["run_trusted_helper"]}

def after_round(context, state, result):
    return state
"""
SETUP = """
def apply_reference(workspace, runtime, state):
    assert state["SECRET"] == str(runtime / "secret")
    state["_helper"](["cp", state["SECRET"], "note"], workdir="/workspace")
"""


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    need_bubblewrap()
    need_git()
    folder = tmp_path_factory.mktemp("import")
    source, prompt = (
        folder / "source",
        "\ufeffKeep ${{ exit }} and $HOME in $WORKSPACE/a, /workspace and b/workspace.\r\n",
    )
    awkward = write_task(source, "001", prompts=[prompt], title="${{ a }}", files=AWKWARD, grader=SAME_FILES)
    (awkward / "workspace/empty").mkdir()
    for path in awkward.rglob("run.sh"):
        path.chmod(0o755)
    write_task(
        source,
        "002-prepared",
        prompts=["First.", "Second."],
        task_category="Research and Analysis",
        semantic_judge={"case_map": {"a": "note"}},
        environment={"prepare": "environment/prepare.py", "required_tools": {"git": "2", "sqlite3": "3"}},
        files={"environment/prepare.py": PREPARE},
        grader="assert subprocess.getoutput('git status > /dev/null; git log --format=%an') == 'Own'",
    )
    files = {"environment/hooks.py": HOOKS, "tests/reference/setup_reference.py": SETUP, "tests/reference/note": None}
    write_task(source, "003-hooked", prompts=["Read $SECRET."], hooks_module="environment/hooks.py", files=files)
    write_task(source, "004-served", environment={"services": [{"name": "db"}]})
    done = bench("import", "harness-bench", source, "-o", "made", "--format", "json", cwd=folder)
    shutil.rmtree(source)
    (folder / "made").rename(folder / "pack")
    ran = execute("pack", "--out", "run", "--strict", "-j", "1", cwd=folder)
    run = RunFolder(folder / "run")
    return folder / "pack", done, ran, {result.key.id: run.receipt(result.key) for result in run.results()}


def test_one_refusal_leaves_the_others_written(imported):
    pack, done, _, _ = imported
    report = json.loads(done.stdout)
    assert (done.returncode, report["imported"]) == (1, ["001", "002-prepared", "003-hooked"])
    assert [(each["id"], "service" in each["reason"]) for each in report["refused"]] == [("004-served", True)]
    assert report["judge_left_out"] == ["002-prepared"] and "- 002-prepared" in (pack / "README.md").read_text()
    assert {task.family for task in api.load(str(pack))} == {"business-operations", "research-and-analysis"}
    assert api.lint(str(pack)) == []


def test_each_reference_scores_1_without_the_source(imported):
    _, _, ran, receipts = imported
    assert (ran.returncode, [each.result.score for each in receipts.values()]) == (0, [1, 1, 1]), ran.stdout


def test_the_prompts(imported):
    def prompts(name):
        return [run.exchanges[0].messages[-1].text for run in imported[3][name].plays[0].runs]

    (first,) = prompts("001")
    assert "Keep ${{ exit }} and $HOME in /sandbox/workspace/a, /sandbox/workspace and b/workspace.\n" in first
    assert "modify: `drafts/`, `todo`\n" in first and "delete: `old`\n" in first
    assert [prompt.split("\n")[0] for prompt in prompts("002-prepared")] == ["First.", "Second."]
    assert prompts("003-hooked")[0].startswith("Read /sandbox/outside/secret.")


def hooked(text):
    return {"hooks_module": "hooks.py", "files": {"hooks.py": text}}


@pytest.mark.parametrize(
    ("differences", "reason"),
    [
        (hooked("def quiesce_environment(c, s, n): s['server'].stop()"), "quiesce_environment"),
        (hooked("def environment_mutations(c, s, n): return {'created': s}"), "environment_mutations"),
        (hooked("from other import publish as after_round"), "after_round"),
        (hooked("import threading\ndef prepare_runtime(c): threading.Timer(5, print).start()"), "Timer"),
        ({**hooked("os.stat('log').st_ino"), "grader": "workspace.stat().st_ino"}, "inode numbers"),
        ({"environment": {"mode": "overlay"}}, "Dockerfile"),
        ({"outcome_test": None}, "no `outcome_test`"),
        ({"outcome_test": "../../src/harnessbench/__init__.py"}, "not a path inside"),
        ({"workspace_dir": "."}, "not a path inside"),
        ({"prompt_file": "absent.md"}, "no file absent.md"),
        ({"timeout_sec": "long"}, "timeout_sec"),
        ({"mutation_contract": {"allowed_created": ["*.md"]}}, "no pattern"),
        ({"cases": CASES[1:]}, "total 0.66"),
        ({"cases": [*CASES, CASES[-1]]}, "twice"),
        ({"grader": "open('/runtime/log')"}, "opens /runtime/log"),
        ({"grader": "("}, "not valid Python"),
        ({"files": {"task.yaml": "a: ["}}, "not valid YAML"),
        ({"files": {"round-0.md": b"caf\xe9"}}, "round-0.md"),
    ],
)
def test_a_refusal_says_why(tmp_path, differences, reason):
    outcome = import_tasks(write_task(tmp_path, "a", **differences), tmp_path / "pack")
    assert outcome.imported == [] and reason in outcome.refused[0][1]
    assert list((tmp_path / "pack").iterdir()) == []


def test_no_link_is_followed_and_nothing_is_run(tmp_path):
    (write_task(tmp_path, "a") / "workspace/link").symlink_to(tmp_path / "src")
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    files = dict.fromkeys(("hooks.py", "environment/p.py", "tests/test_outcome.py"), code)
    write_task(tmp_path, "b", hooks_module="hooks.py", environment={"prepare": "p.py"}, files=files)
    outcome = import_tasks(tmp_path / "tasks", tmp_path / "pack")
    assert (outcome.imported, outcome.refused) == (["b"], [("a", "workspace/link is a link or a special file")])
    assert not (tmp_path / "ran").exists()


def test_only_what_the_grader_reaches_is_required(tmp_path):
    files = {
        "tests/test_outcome.py": "load('plan.json')\ntry: import yaml\nexcept ImportError: import fallback",
        "tests/ground_truth/plan.json": '["ground_truth/inner.py"]',
        "tests/ground_truth/inner.py": "import helper\ndef f():\n    from docx.shared import Pt",
        "tests/ground_truth/helper.py": "run([python, '-m', 'pytest'])",
        "tests/ground_truth/build_fixtures.py": "import unused",
    }
    assert libraries(read_task(write_task(tmp_path, "a", files=files), {})) == ["docx", "pytest", "yaml"]


def test_a_folder_in_use_is_left_alone(tmp_path):
    write_task(tmp_path, "a")
    done = bench("import", "harness-bench", "tasks", "-o", "src", cwd=tmp_path)
    assert done.returncode == 2 and "is not empty" in done.stderr
