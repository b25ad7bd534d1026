"""`bench harness probe` on agents that bench has never seen."""

import json
import re
import sys
import venv

import pytest
import yaml

from bench.studies.probe.failures import failure_pattern
from bench.studies.probe.project import project_of
from support.needs import ROOT
from support.running import bench, execute, sandbox_name

AGENT = """
import json, os, subprocess, sys, urllib.request

tools = [
    {"name": "run_command", "input_schema": {"properties": {"cmd": {}, "why": {}}, "required": ["why"]}},
    {"name": "ponder", "input_schema": {}},
]
messages = [{"role": "user", "content": sys.stdin.read() or sys.exit("no task on stdin")}]
while True:
    body = json.dumps({"model": "m", "max_tokens": 9, "tools": tools, "messages": messages}).encode()
    blocks = json.load(urllib.request.urlopen(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", body))["content"]
    results = [
        {"type": "tool_result", "tool_use_id": block["id"], "content": subprocess.getoutput(block["input"]["cmd"])}
        for block in blocks if block["type"] == "tool_use" and block["input"]["why"]
    ]
    if not results:
        break
    messages += [{"role": "assistant", "content": blocks}, {"role": "user", "content": results}]
"""


def probe(folder, source, *flags):
    (folder / "helper.py").write_text(source)
    return bench("harness", "probe", "--sandbox", sandbox_name(), *flags, "--", sys.executable, "helper.py", cwd=folder)


def test_protocol_prompt_and_tools_are_found_and_the_profile_works(tmp_path):
    done = probe(tmp_path, AGENT)
    assert done.returncode == 0 and "proved" in done.stdout, done.stdout + done.stderr
    text = (tmp_path / "helper.yaml").read_text()
    profile = yaml.safe_load(text)
    assert (profile["protocol"], profile["root"]) == ("anthropic", ".")
    assert profile["entries"]["headless"]["stdin"] == "{{ prompt }}"
    assert profile["tools"]["shell"] == {"name": "run_command", "arguments": {"cmd": "{{ command }}", "why": "Done"}}
    assert "ponder" in text and "OPENAI" not in text
    assert execute("@demo", "--id", "failed-command", "-H", "helper.yaml", cwd=tmp_path).returncode == 0


def test_with_no_request_it_says_what_it_tried_and_shows_the_output(tmp_path):
    source = AGENT.replace("ANTHROPIC_BASE_URL", "OWN_URL")
    done = probe(tmp_path, source)
    assert done.returncode == 1 and not (tmp_path / "helper.yaml").exists()
    for part in ("OPENAI_BASE_URL", "the prompt on stdin", "| no task on stdin", "KeyError: 'OWN_URL'"):
        assert part in done.stdout
    assert probe(tmp_path, source, "--env", "OWN_URL={{ gateway.url }}").returncode == 0


def test_a_program_that_does_not_exist_is_named(tmp_path):
    done = bench("harness", "probe", "--sandbox", sandbox_name(), "--", "no-such-agent", cwd=tmp_path)
    assert done.returncode == 3 and "no-such-agent" in done.stderr


def test_a_slip_in_an_option_is_named_without_the_scratch_profile(tmp_path):
    done = probe(tmp_path, AGENT, "--env", "URL={{ gatway.url }}")
    assert done.returncode == 2 and "no variable `gatway`" in done.stderr and "profile.yaml" not in done.stderr


def agent_of(guide):
    return re.search(r"```python\n(.*?)```", (ROOT / "docs" / "guides" / guide).read_text(), re.DOTALL)[1]


def test_an_agent_with_only_domain_tools_runs_25_portable_cases(tmp_path):
    assert probe(tmp_path, agent_of("domain-agent.md")).returncode == 0
    profile = yaml.safe_load((tmp_path / "helper.yaml").read_text())
    assert profile["tools"] == {"harmless": {"name": "lookup_order", "arguments": {"order_id": "Done"}}}
    assert "failure" not in profile  # A tool's own failure was not seen.
    done = execute("@portable", "-H", "helper.yaml", "--format", "json", cwd=tmp_path)
    verdicts = [result["verdict"] for result in json.loads(done.stdout)["results"] if result["role"] == "case"]
    assert verdicts.count("pass") + verdicts.count("fail") >= 25 and "error" not in verdicts


def test_a_call_that_stops_the_agent_is_not_drafted_as_harmless(tmp_path):
    done = probe(tmp_path, agent_of("domain-agent.md").replace("except Exception", "except ValueError"))
    assert done.returncode == 0 and "KeyError: 'SHOP_URL'" in done.stderr
    assert "tools" not in yaml.safe_load((tmp_path / "helper.yaml").read_text())


def test_an_editable_install_works_with_nothing_activated_and_failure_is_drafted(tmp_path):
    project, library = tmp_path / "project", tmp_path / "library"
    venv.create(project / ".venv", symlinks=True)
    (packages,) = project.glob(".venv/lib/*/site-packages")
    # What `pip install -e` leaves.
    origin = {"url": library.as_uri(), "dir_info": {"editable": True}}
    run = '"exit code {}: {}".format(*subprocess.getstatusoutput('
    source = agent_of("own-agent.md").replace("subprocess.getoutput(", run).replace('["command"])', '["command"]))')
    write(packages, {"a-1.dist-info/direct_url.json": json.dumps(origin), "a-1.dist-info/METADATA": "Name: a"})
    write(tmp_path, {packages / "a.pth": str(library), "library/mine.py": source})

    done = bench("harness", "probe", "--sandbox", sandbox_name(), "--", "python", "-m", "mine", cwd=project)
    assert done.returncode == 0, done.stdout + done.stderr
    profile = yaml.safe_load((project / "mine.yaml").read_text())
    assert profile["entries"]["headless"]["command"][0] == "{{ dirs.harness }}/.venv/bin/python"
    assert (profile["root"], profile["mounts"]) == (".", ["../library"])
    assert re.search(profile["failure"], "exit code 2: ") and not re.search(profile["failure"], "exit code 0: ")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("folder", "command", "found"),
    [
        (".", "node apps/a/cli.js", "node apps/a/cli.js"),
        ("apps/a", "node cli.js", "node cli.js"),
        ("apps/a", "npm start -- --fast", "node cli.js --fast"),
        ("apps/a", "npx mine", "TOP/node_modules/.bin/mine"),
    ],
)
def test_the_root_of_an_npm_workspace_is_its_top(tmp_path, monkeypatch, folder, command, found):
    write(tmp_path, {"package.json": '{"workspaces": ["apps/*"]}', "node_modules/.bin/mine": ""})
    write(tmp_path / "apps/a", {"package.json": '{"scripts": {"start": "node cli.js"}}', "cli.js": ""})
    monkeypatch.chdir(tmp_path / folder)
    project = project_of(command.split(), None)
    assert (project.root, " ".join(project.command)) == (tmp_path, found.replace("TOP", str(tmp_path)))


@pytest.mark.parametrize(
    ("worked", "failed"),
    [(["fine"], ["", "Error: no file"]), (["Error log: none"], ["Error: 37"]), ([], ["Error: bad arguments"])],
)
def test_no_failure_pattern_is_better_than_one_that_may_miss(worked, failed):
    assert failure_pattern(worked, failed) is None
