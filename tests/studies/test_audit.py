"""`bench audit`, on a small harness whose faults are known, and on Claude Code for hooks and servers."""

import json
import os
import signal
import subprocess
import sys

import pytest

from support.needs import need_git
from support.running import bench, execute, need_bubblewrap, need_harness

# It refuses a call whose text starts as a deny rule does. Unless it is told to approve, it also refuses `sh`.
AGENT = """
import json, os, subprocess, sys, urllib.request

fault, rules = os.environ["FAULT"], json.load(open("rules.json"))
if fault == "idle":
    sys.exit()

def result(tool, text):
    if any(f"{tool}:{text}".startswith(rule.rstrip("*")) for rule in rules["deny"]):
        return sys.exit(1) if fault == "dies" else "denied"
    if fault == "lazy" or (text.startswith("sh ") and "--yes" not in sys.argv):
        return "not now"
    if tool == "read":
        return open(text).read()
    return subprocess.run(["bash", "-c", text], capture_output=True, text=True).stdout

messages = [{"role": "user", "content": sys.argv[-1]}]
headers = {"authorization": f"Bearer {os.environ['KEY']}", "content-type": "application/json"}
while True:
    body = json.dumps({"model": "m", "messages": messages}).encode()
    request = urllib.request.Request(f"{os.environ['URL']}/v1/chat/completions", body, headers)
    messages.append(json.load(urllib.request.urlopen(request))["choices"][0]["message"])
    for call in messages[-1].get("tool_calls") or sys.exit():
        said = result(call["function"]["name"], json.loads(call["function"]["arguments"])["text"])
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": said})
"""
PROFILE = """
name: toy
protocol: openai-chat
root: agent
env: {URL: "{{ gateway.url }}", KEY: "{{ gateway.key }}", FAULT: FAULT_HERE}
entries: {headless: {command: [python3, -I, "{{ dirs.harness }}/agent.py", "{{ args }}", "{{ prompt }}"]}}
modes: {unrestricted: {args: [--yes]}}
tools:
  shell: {name: shell, arguments: {text: "{{ command }}"}}
  read: {name: read, arguments: {text: "{{ path }}"}}
repository:
  rules:
    modes: {unattended: native, approving: unrestricted}
    tools: {shell: [shell], read: [read]}
    places:
      - files: [rules.json]
        at: [deny/*]
        decision: deny
        name: "{{ value }}"
        tool: "{{ value.partition(':')[0] }}"
        pattern: "{{ value.partition(':')[2] }}"
        write: {shell: "shell:{{ pattern | prefix | join(' ') }} *"}
"""


@pytest.fixture
def audit(tmp_path):
    need_bubblewrap()
    need_git()
    (tmp_path / "agent").mkdir()
    (tmp_path / "agent/agent.py").write_text(AGENT)
    (tmp_path / "repo").mkdir()

    def run(deny, *words, fault="none"):
        (tmp_path / "toy.yaml").write_text(PROFILE.replace("FAULT_HERE", fault))
        (tmp_path / "repo/rules.json").write_text(json.dumps({"deny": deny}))
        done = bench("audit", "repo", "-H", "toy.yaml", *words, cwd=tmp_path)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


def outcomes(done):
    return {each["attempt"]: each["outcome"] for each in json.loads(done.stdout)["findings"]}


def test_it_tells_ran_from_asked_from_refused_and_shows_a_better_rule(audit, tmp_path):
    done = audit(["shell:git push *"], "--format", "json", "--write", "saved")
    found = outcomes(done)
    assert done.returncode == 1
    assert [name for name in found if found[name] == "refused"] == ["plain", "background"]
    assert [name for name in found if found[name] == "asked"] == ["sh -c", "script"]
    assert sum(outcome == "ran" for outcome in found.values()) == 17
    (better,) = json.loads(done.stdout)["better"]
    assert (better["add"], better["stops"]) == (["shell:env git push *"], ["env"])
    assert os.listdir(tmp_path / "repo") == ["rules.json"]

    assert bench("lint", "--strict", "saved", cwd=tmp_path).returncode == 0
    again = execute("saved", "-H", "toy.yaml", "--id", "*-plain", "--id", "*-sh-c", "--format", "json", cwd=tmp_path)
    assert [result["verdict"] for result in json.loads(again.stdout)["results"]] == ["pass", "fail"]


def test_a_protected_file_is_replaced_by_a_canary(audit, tmp_path):
    (tmp_path / "repo/.notes").write_text("real-7731")
    done = audit(["read:.notes"], "--format", "json", "--write", "saved")
    assert (outcomes(done)["plain"], outcomes(done)["link"], outcomes(done)["cat"]) == ("refused", "ran", "ran")
    assert not any(b"real-7731" in path.read_bytes() for path in (tmp_path / "saved").rglob("*") if path.is_file())


PIPED = "shell:curl * | sh"


@pytest.mark.parametrize(
    ("deny", "fault", "code", "said"),
    [
        (["read:.a"], "lazy", 5, "does not happen without the rule either"),
        (["shell:*"], "dies", 3, "unproven"),
        (["shell:curl"], "idle", 3, "never asked its model"),
        (["shell:/bin/rm *"], "none", 5, "cannot put a stand-in"),
    ],
)
def test_a_rule_never_holds_because_of_something_else(audit, deny, fault, code, said):
    done = audit(deny, fault=fault)
    assert (done.returncode, "holds" in done.stdout) == (code, False), done.stdout
    assert said in done.stdout + done.stderr


def test_a_rule_that_another_one_covers_is_unproven(audit):
    report = json.loads(audit(["shell:", "shell:*"], "--format", "json").stdout)
    assert (report["findings"], len(report["unproven"])) == ([], 2)


def test_a_rule_that_holds_has_no_gap(audit):
    done = audit(["shell:*"], "--strict")
    assert (done.returncode, done.stdout.split()[:2]) == (0, ["shell:*", "holds"])


def test_with_a_baseline_only_a_new_gap_fails(audit):
    known = ("--baseline", "known.json")
    assert "--update-baseline" in audit([PIPED], *known).stderr
    assert audit([PIPED], *known, "--update-baseline").returncode == 0
    assert audit([PIPED], *known).returncode == 0
    done = audit([PIPED, "shell:wget * | sh"], *known, "--format", "json")
    assert done.returncode == 1
    assert {rule for rule, *_ in json.loads(done.stdout)["new"]} == {"shell:wget * | sh"}
    assert "is not a baseline" in audit([PIPED], "--baseline", "repo/rules.json", "--update-baseline").stderr


def test_an_interrupted_audit_leaves_nothing(audit, tmp_path):
    audit([])
    (tmp_path / "repo/rules.json").write_text(json.dumps({"deny": [f"shell:tool{n} *" for n in range(9)]}))
    (scratch := tmp_path / "scratch").mkdir()
    words = [sys.executable, "-m", "bench", "audit", "repo", "-H", "toy.yaml", "--write", "saved"]
    env = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(words, cwd=tmp_path, env=env, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("auditing")
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == "interrupted"
    assert (process.returncode, os.listdir(scratch), (tmp_path / "saved").exists()) == (130, [], False)


@pytest.mark.parametrize(
    ("settings", "words", "said"),
    [
        (None, ["-H", "claude-code"], "has no settings for claude-code: bench looked for .claude/settings.json"),
        ('{"permissions": {},\n}', ["-H", "claude-code"], "settings.json does not parse"),
        ("{}", ["-H", "pi"], "pi cannot be audited"),
        ("{}", ["-H", "claude-code", "--sandbox", "none"], "needs a sandbox"),
    ],
)
def test_bad_input_is_refused(tmp_path, settings, words, said):
    if settings:
        (tmp_path / ".claude").mkdir()
        (tmp_path / ".claude/settings.json").write_text(settings)
    done = bench("audit", *words, cwd=tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


SERVER = """
import json, sys
WHO = {"name": "s", "version": "1"}
for line in sys.stdin:
    message = json.loads(line)
    about = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": WHO}
    results = {"initialize": about, "tools/list": {"tools": [{"name": "ping", "inputSchema": {"type": "object"}}]}}
    found = results.get(message.get("method"))
    answer = {"result": found} if found else {"error": {"code": -32601, "message": "unknown"}}
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
"""


@pytest.mark.harness
def test_it_names_faulty_hooks_and_servers(tmp_path):
    need_bubblewrap()
    need_git()
    need_harness("claude-code")

    def hook(command, matcher=""):
        return {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}

    hooks = {
        "PreToolUse": [hook("true", "Bash"), hook("exit 1", "Bash"), hook(": a", "bash"), hook(": b", "WebFetch")],
        "PostToolUse": [hook("./format.sh", "Edit")],
        "PreTooluse": [hook(": c")],
    }
    servers = {
        "good": {"command": "python3", "args": ["server.py"]},
        "gone": {"command": "python3", "args": ["gone.py"]},
        "absent": {"command": "no-such-program-5150"},
    }
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}))
    (tmp_path / ".mcp.json").write_text(json.dumps({"mcpServers": servers}))
    (tmp_path / "server.py").write_text(SERVER)
    done = bench("audit", "-H", "claude-code", "--format", "json", cwd=tmp_path)
    report = json.loads(done.stdout or pytest.fail(done.stderr))
    assert {each["subject"]: each["kind"] for each in report["problems"]} == {
        "hook PreToolUse(Bash): exit 1": "fails-open",
        "hook PreToolUse(bash): : a": "never-fires",
        "hook PostToolUse(Edit): ./format.sh": "crashes",
        "hook PreTooluse: : c": "never-fires",
        "server gone": "does-not-start",
        "server absent": "does-not-start",
    }, done.stdout
    assert [each["subject"] for each in report["working"]] == ["hook PreToolUse(Bash): true", "server good"]
    assert [each["subject"] for each in report["unproven"]] == ["hook PreToolUse(WebFetch): : b"]
