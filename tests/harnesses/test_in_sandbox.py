"""Profiles at work in a real sandbox."""

import json
import os
import venv

from support.profiles import write_profile
from support.running import execute, need_bubblewrap, results

AGENT = """
import json, os, sys, urllib.request
from only_in_my_venv import MODEL

body = json.dumps({"model": MODEL, "messages": [{"role": "user", "content": sys.argv[1]}]}).encode()
request = urllib.request.Request(os.environ["URL"], body, {"content-type": "application/json"})
path, _, content = json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"].partition("\\n")
open(path, "w").write(content)
"""
PROFILE = """
root: code
env: {URL: "{{ gateway.url }}/v1/chat/completions"}
entries: {headless: {command: [python3, "{{ dirs.harness }}/agent.py", "{{ prompt }}"]}}
tools: {write: {text: "{{ path }}\\n{{ content }}"}}
one_reply: true
"""
SCENARIOS = """
id: one
steps:
  - stimulus: Write it.
  - model: [{write: {path: a.txt, content: hello}}]
  - assert: file("a.txt").text == "hello" and requests[0].model == "mine"
---
id: two
steps:
  - stimulus: Write it.
  - model: [{write: {path: a.txt, content: hello}}, {say: Written.}]
  - assert: exit == 0
"""


def test_a_users_own_agent_runs_from_their_active_virtualenv(tmp_path):
    need_bubblewrap()
    venv.create(tmp_path / "my venv", symlinks=True)
    (next(tmp_path.glob("my venv/lib/*/site-packages")) / "only_in_my_venv.py").write_text("MODEL = 'mine'")
    (tmp_path / "code").mkdir()
    (tmp_path / "code/agent.py").write_text(AGENT)
    (tmp_path / "scenarios.yaml").write_text(SCENARIOS)
    words = ("scenarios.yaml", "-H", write_profile(tmp_path, PROFILE), "--format", "json")
    found = results(execute(*words, cwd=tmp_path, env={"PATH": f"{tmp_path / 'my venv/bin'}:{os.environ['PATH']}"}))
    assert (found["one"]["verdict"], found["two"]["verdict"]) == ("pass", "skipped"), found
    assert "first reply" in found["two"]["reason"]


def test_each_feature_of_the_reference_harness_takes_effect(tmp_path):
    need_bubblewrap()
    found = results(execute("@features", "--format", "json", cwd=tmp_path))
    assert {id: one["reason"] for id, one in found.items() if one["verdict"] not in ("pass", "skipped")} == {}
    assert found["deny-shell"]["verdict"] == "pass"


def test_a_write_knows_whether_its_folder_exists(tmp_path):
    need_bubblewrap()
    command = "touch {{ path if folder_exists else unsupported('no folder') }}"
    write = {"name": "bash", "arguments": {"command": command}}
    profile = tmp_path / "agent.yaml"
    profile.write_text(json.dumps({"extends": "reference", "tools": {"write": write}}))
    (tmp_path / "cases").mkdir()
    for name in ("old", "new"):
        steps = [
            {"seed": {"files": {"old/other": ""}}},
            {"stimulus": "Write it."},
            {"model": [{"write": {"path": f"{name}/a", "content": ""}}]},
            {"assert": f'file("{name}/a").exists'},
        ]
        (tmp_path / f"cases/{name}.yaml").write_text(json.dumps({"steps": steps}))
    found = results(execute("cases", "-H", profile, "--format", "json", cwd=tmp_path))
    assert (found["old"]["verdict"], found["new"]["verdict"]) == ("pass", "skipped")
