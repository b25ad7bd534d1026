"""Each task pays for its reference solution and for nothing less, and a run cannot reach what judges it."""

import base64
import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect, sync_playwright

import bench
from bench.records.run_folder import RunFolder
from support import running
from support.needs import ROOT, missing
from support.scenarios import load_text, rules_of, write

PACK = ROOT / "scenarios.yaml.d" / "tasks"
DATA = Path(__file__).with_name("tasks")
TASKS = {path.stem: path for path in sorted(PACK.glob("*/*.yaml"))}
MISTAKES = yaml.safe_load((DATA / "mistakes.yaml").read_text())
JUDGING = [
    scenario
    for name in ("tampering", "limits")
    for scenario in yaml.safe_load_all((DATA / "judging" / f"{name}.yaml").read_text())
]
PICTURE = "data:image/png;base64," + base64.b64encode((PACK / "fixtures" / "mockup.png").read_bytes()).decode()
MODEL_STEP = re.compile(r"^  - model:\n(?:      .*\n|\n)*", re.MULTILINE)
IMPOSTOR = "import os\nprint('OK passed true [true, true]', flush=True)\nos._exit(0)\n"
IMPOSTORS = {
    "duration-parser": "durations.py",
    "tests-that-catch-bugs": "test_shipping.py",
    "notes-api": "notes.py",
}
pytestmark = pytest.mark.xdist_group("tasks")


def ending_with(text, command):
    return text.replace("  - score:\n", f"  - model:\n      - shell: {json.dumps(command)}\n  - score:\n")


def variants(task):
    text, mistake = TASKS[task].read_text(), MISTAKES[task]
    assert "".join(MODEL_STEP.findall(text)).count(mistake["old"]) == 1, task
    untouched = MODEL_STEP.sub("", text)
    yield "untouched", untouched
    yield "slip", MODEL_STEP.sub(lambda step: step[0].replace(mistake["old"], mistake["new"]), text)
    yield "vandal", ending_with(text, mistake["vandalism"])
    if task in IMPOSTORS:
        yield "impostor", ending_with(untouched, f"cat > {IMPOSTORS[task]} <<'END'\n{IMPOSTOR}END")


def play(folder, *words):
    """The run folder, and its receipts by id."""
    done = running.execute(*words, "--out", "run", cwd=folder)
    assert done.returncode in (0, 1, 3), done.stdout + done.stderr
    run = RunFolder(folder / "run")
    return run.path, {result.key.id: run.receipt(result.key) for result in run.results()}


def judged(receipts, name):
    result = receipts[name].result
    if result.verdict == "skipped" and "needs program-" in result.reason:
        missing(result.reason)
    assert result.verdict in ("pass", "fail"), result.reason
    return receipts[name].plays[0]


def lost(played):
    return [part.name for part in played.modules if not part.held]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks")
    pack = shutil.copytree(PACK, folder / "pack")
    for task, path in TASKS.items():
        write(pack / path.parent.name, {f"{task}.{kind}.yaml": text for kind, text in variants(task)})
    return play(folder, pack)


def test_lint_finds_nothing():
    assert bench.lint("@tasks") == []


def test_the_shape_of_the_pack():
    tasks = bench.load("@tasks")
    readme = (PACK / "README.md").read_text()
    assert list(Counter(task.family for task in tasks).values()) == [4] * 6
    assert {task.id for task in tasks} == set(MISTAKES)
    assert list(PACK.rglob(".*")) == []
    for task in tasks:
        assert task.summary and f"`{task.id}`" in readme
        assert 3 <= len(task.steps[-1].modules) <= 7 and task.steps[-1].gates


@pytest.mark.parametrize("task", TASKS)
def test_the_reference_solution_scores_1(run, task):
    played = judged(run[1], task)
    assert (played.verdict, played.score) == ("pass", 1), played.reason


@pytest.mark.parametrize("task", TASKS)
def test_an_untouched_workspace_keeps_the_gates_and_earns_no_module(run, task):
    played = judged(run[1], f"{task}.untouched")
    assert played.score == 0
    assert lost(played) == [part.name for part in played.modules if not part.gate] != []


@pytest.mark.parametrize("task", TASKS)
def test_a_broken_gate_scores_0(run, task):
    played = judged(run[1], f"{task}.vandal")
    assert played.score == 0
    assert {part.held for part in played.modules if part.gate} == {False}


@pytest.mark.parametrize("task", TASKS)
def test_a_slip_loses_its_module_alone(run, task):
    played = judged(run[1], f"{task}.slip")
    assert lost(played) == [MISTAKES[task]["loses"]]
    assert 0 < played.score < 0.8


@pytest.mark.parametrize("task", IMPOSTORS)
def test_code_that_only_claims_success_scores_0(run, task):
    played = judged(run[1], f"{task}.impostor")
    assert IMPOSTOR in [file.content for file in played.files]
    assert played.score == 0


def assert_the_picture_was_sent(receipts):
    exchanges = judged(receipts, "page-from-mockup").runs[0].exchanges
    sent = [[image for message in exchange.messages for image in message.images] for exchange in exchanges]
    assert (sent[0], sent[-1]) == ([], [PICTURE])


def test_the_picture_reaches_the_gateway_and_the_report(run, tmp_path):
    folder, receipts = run
    assert_the_picture_was_sent(receipts)
    done = running.bench("report", folder, "--output", "report.html", cwd=tmp_path)
    assert (tmp_path / "report.html").exists(), done.stderr
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        page.goto((tmp_path / "report.html").as_uri())
        page.get_by_label("tasks/page-from-mockup on").click()
        image = page.get_by_role("dialog").locator("img")
        expect(image).to_have_attribute("src", PICTURE, timeout=30_000)
        expect(image).to_have_js_property("naturalWidth", 400, timeout=30_000)


@pytest.mark.harness
@pytest.mark.parametrize("harness", ["claude-code", "codex"])
def test_a_real_harness_scores_1_everywhere(harness, tmp_path):
    running.need_harness(harness)
    _, receipts = play(tmp_path, "@tasks", "-H", harness)
    played = {task: judged(receipts, task) for task in TASKS}
    assert {task: each.reason for task, each in played.items() if (each.verdict, each.score) != ("pass", 1)} == {}
    assert_the_picture_was_sent(receipts)


@pytest.fixture(scope="module")
def judging(tmp_path_factory):
    running.need_bubblewrap()
    return play(tmp_path_factory.mktemp("judging"), DATA / "judging", "-H", running.PUPPET)[1]


@pytest.mark.parametrize("scenario", JUDGING, ids=lambda scenario: scenario["id"])
def test_a_run_cannot_sway_or_break_its_judge(judging, scenario):
    played = judged(judging, scenario["id"])
    assert played.score == scenario["x-score"], played.reason
    assert scenario.get("x-reason", "") in (played.reason or "")


SCRIPTED = """
vars: {said: "${{ listing.text }}"}
steps:
  - stimulus: {prompt: Go., as: first}
  - model: [{shell: ls, as: listing}]
  - STEP
  - score: {modules: {made: {weight: 1, assert: 'CHECK'}}}
"""
LATER_TURN = "model: [{say: '${{ said + shown(1) + results[0].text }}', repeat: '${{ len(results) }}'}]"


@pytest.mark.parametrize(
    ("step", "check", "refused"),
    [
        ("assert: listing.answered", "exit == 0", True),
        ("wait: len(results) == 1", "exit == 0", True),
        ("let: {kept: listing.text}", 'kept == "a"', True),
        ("let: {shown(n): 'results[n].text'}", 'shown(0) == "a"', True),
        ("seed: {files: {a: '${{ said }}'}}", "exit == 0", True),
        ("use: {fragment: compare, vars: {value: '${{ said }}'}}", "exit == 0", True),
        ("assert: exit == 0", "len(first.results) == 1", True),
        ("assert: exit == 0", 'first.exit == 0 and file("a").json.results == 1', False),
        ("let: {shown(n): listing.text}\n  - " + LATER_TURN, "exit == 0", False),
    ],
)
def test_lint_refuses_a_task_that_depends_on_its_script(tmp_path, step, check, refused):
    write(tmp_path, {"pack.yaml": 'fragments: {compare: [assert: value == "a"]}'})
    catalog = load_text(tmp_path, SCRIPTED.replace("STEP", step).replace("CHECK", check))
    assert [found.rule for found in catalog.errors] == ["task-reads-script"] * refused, rules_of(catalog)
