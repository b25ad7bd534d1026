"""`bench harness probe` on agents that bench has never seen."""

import sys

import yaml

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
