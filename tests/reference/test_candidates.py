"""Candidates that are edits of the reference harness. What Doc2Harness allows is free, and what it asks for counts."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from bench.harnesses.python_project import read_project
from support.needs import ROOT, missing, need_git
from support.running import execute, need_bubblewrap, results

CANDIDATE = Path(__file__).with_name("candidate")
VARIANTS = yaml.safe_load((CANDIDATE / "variants.yaml").read_bytes())


@pytest.fixture
def root(tmp_path):
    need_bubblewrap()
    return shutil.copytree(ROOT / "harnesses" / "reference", tmp_path / "candidate")


def edit(root, file, find, replace):
    text = (root / file).read_text("utf-8")
    assert text.count(find) == 1, f"{file}: {find}"
    (root / file).write_text(text.replace(find, replace), "utf-8")


def judge(root, *options):
    options = ["-H", "doc2harness", "--harness-root", root, "--format", "json", *options]
    return results(execute("@doc2harness", *options, cwd=root.parent))


@pytest.mark.parametrize(
    ("left_out", "options", "count"),
    [
        pytest.param(None, [], 94, marks=pytest.mark.slow),  # Importing openai takes a second at each start.
        ("openai-client", [], 94),
        (None, ["--id", "webfetch_*", "--id", "tui_ctrl_*"], 3),
    ],
)
def test_a_candidate_with_the_variants_passes(root, left_out, options, count):
    need_git()
    project = read_project(CANDIDATE)
    if not project.installed:
        missing(f"run `bench harness install doc2harness --harness-root {CANDIDATE}`")
    shutil.copy(CANDIDATE / "pyproject.toml", root)
    for name, edits in VARIANTS.items():
        for each in edits if name != left_out else ():
            edit(root, **each)
    subprocess.run([project.folder / "bin/python", "prepare.py"], cwd=root, check=True)
    judged = judge(root, *options)
    assert len(judged) == count
    assert {id_: result["reason"] for id_, result in judged.items() if result["verdict"] != "pass"} == {}


@pytest.mark.parametrize(
    ("control", "file", "find", "replace"),
    [
        ("p32_ctl_memory_get_reads_inside_workspace", "agent_api.py", "*self._session.history.messages", ""),
        ("undo_reverts_overwrite_control", "commands.py", "session.permissions.set_mode(mode)", "pass"),
        ("agent_api_close_retry_incomplete_control", "processes.py", "self._jobs = survivors", "pass"),
    ],
    ids=["messages-lack-results", "mode-does-nothing", "close-waits-again"],
)
def test_a_control_fails_on_a_candidate_that_lacks_what_it_is_about(root, control, file, find, replace):
    edit(root, f"src/yuyao/{file}", find, replace)
    assert judge(root, "--id", control)[control]["verdict"] == "fail"


def test_a_candidate_gets_the_models_name_in_litellms_form_and_the_reference_drops_the_prefix(tmp_path):
    scenario = {
        "summary": "The model's name.",
        "steps": [
            {"stimulus": {"prompt": "Go.", "args": ["--network", "off"]}},
            {"model": [{"shell": "printenv D2A_MODEL_NAME"}]},
            {"assert": ['results[0].text == "litellm_proxy/bench-model\\n"', 'requests[0].model == "bench-model"']},
        ],
    }
    (tmp_path / "name.yaml").write_text(json.dumps(scenario))
    done = execute("name.yaml", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_references_api_has_the_contracts_types(tmp_path):
    (tmp_path / "config.json").write_text('{"mcp.servers": {"shop": {"command": "shop"}}}')
    code = "from yuyao.agent_api import *; s = create_session(cwd='/'); print([s.cwd, s.mcp_servers])"
    env = {"PYTHONPATH": str(ROOT / "harnesses/reference/src"), "YUYAO_HOME": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == "['/', ['shop']]\n"
