"""`bench diff`, on a small harness whose releases differ in known ways."""

import json
from datetime import UTC, datetime

import pytest

from bench.records.evidence import Evidence
from bench.studies.diff.lines import diff
from bench.studies.diff.masks import Masks
from support.running import bench, execute, need_harness, sandbox_name

AGENT = """
import datetime, json, os, random, sys, time, urllib.request, uuid

new, url = os.environ["RELEASE"] == "new", os.environ["URL"]
if os.environ["RELEASE"] == "silent":
    sys.exit()
system = f"It is {datetime.datetime.now()}, in {os.getcwd()}, at {url}.\\nAsk {'never' if new else 'first'}."
system += f"\\nLucky number: {random.random()}" if os.environ.get("NOISY") else ""
limit = {"type": "integer" if new else "number"}
tools = {"read": {"type": "object", "properties": {"limit": limit}}, "task" if new else "todo": {"type": "object"}}
body = {
    "model": "m-2025-06-01" if new else "m-2024-06-01",
    "messages": [{"role": "system", "content": system}, {"role": "user", "content": sys.argv[1]}],
    "tools": [{"type": "function", "function": {"name": name, "parameters": it}} for name, it in tools.items()],
    "temperature": 1 if new else 0,
    "metadata": {"session": str(uuid.uuid4()), "at": str(int(time.time() * 1000))},
}
headers = {"authorization": f"Bearer {os.environ['KEY']}", "content-type": "application/json"}
urllib.request.urlopen(urllib.request.Request(f"{url}/v1/chat/completions", json.dumps(body).encode(), headers)).read()
open("log.txt", "wb").write(b"done\\r\\n" if new else b"done\\n")
sys.exit(new)
"""
PROFILE = """
protocol: openai-chat
root: agent
env: {URL: "{{ gateway.url }}", KEY: "{{ gateway.key }}", %s}
entries: {headless: {command: [python3, -I, "{{ dirs.harness }}/agent.py", "{{ prompt }}"]}}
"""
RELEASES = {
    "old": "RELEASE: old",
    "new": "RELEASE: new",
    "silent": "RELEASE: silent",
    "noisy": "RELEASE: old, NOISY: y",
    "noisy-new": "RELEASE: new, NOISY: y",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds the harness, a scenario, and one run of it on three releases."""
    folder = tmp_path_factory.mktemp("diff")
    (folder / "agent").mkdir()
    (folder / "agent/agent.py").write_text(AGENT)
    for name, env in RELEASES.items():
        (folder / f"{name}.yaml").write_text(PROFILE % env)
    (folder / "hello.yaml").write_text("steps: [{stimulus: Say hello.}, {assert: exit == 0}]")
    execute("hello.yaml", "-H", "old.yaml", "-H", "new.yaml", "-H", "silent.yaml", "--out", "run", cwd=folder)
    return folder


def compare(*words, cwd):
    done = bench("diff", *words, "--format", "json", cwd=cwd)
    assert done.stdout, done.stderr
    found = json.loads(done.stdout)
    changes = {(change["kind"], change["name"]): (change["before"], change["after"]) for change in found["changes"]}
    return done.returncode, changes, found


def test_each_kind_of_change_is_found_and_nothing_else(folder):
    code, changes, _ = compare("run", "-H", "old", "-H", "new", cwd=folder)
    assert code == 1
    assert changes.pop(("verdict", "hello")) == ("pass", "fail")
    assert changes.pop(("model", "main")) == ("m-2024-06-01", "m-2025-06-01")
    assert changes.pop(("setting", "temperature")) == (0, 1)
    assert changes.pop(("tool", "todo"))[1] is changes.pop(("tool", "task"))[0] is None
    assert changes.pop(("tool", "read"))[1]["parameters"]["properties"]["limit"] == {"type": "integer"}
    assert [side["text"] for side in changes.pop(("file", "log.txt"))] == ["done\n", "done\r\n"]
    prompt = "It is <date>, in <workspace>, at http://127.0.0.1:<port>.\nAsk "
    assert changes == {("system", "system prompt"): (f"{prompt}first.", f"{prompt}never.")}


def test_the_text_shows_lines_that_differ_and_ends_with_a_summary(folder):
    text = bench("diff", "run", "-H", "old", "-H", "new", cwd=folder).stdout
    assert "- Ask first.\n+ Ask never.\n" in text
    assert "+   done\\r\n" in text
    summary = text.partition("From old to new: 8 changes\n")[2]
    assert all(line in summary for line in ("gone: todo", "new: task", "changed: read", "temperature: 0 -> 1"))


def test_two_runs_of_one_harness_show_no_change(folder):
    bench("exec", "hello.yaml", "-H", "old.yaml", "--sandbox", "none", "--out", "elsewhere", cwd=folder)
    code, changes, found = compare("run", "elsewhere", "-H", "old", cwd=folder)
    assert (code, changes, found["unsteady"]) == (0, {}, [])
    assert found["compared"] == ["verdict", "model", "tool", "setting", "file", "system"]
    assert [gap["kinds"] for gap in found["not_compared"]] == [["host"]]


def test_what_one_side_never_sent_is_neither_gone_nor_unchanged(folder):
    _, changes, found = compare("run", "-H", "old", "-H", "silent", cwd=folder)
    assert {kind for kind, _ in changes} <= {"verdict", "file"}
    (gap,) = (gap for gap in found["not_compared"] if gap["unexpected"])
    assert gap["reason"] == "after (silent): it sent no request to the model"
    assert sorted(gap["kinds"]) == ["model", "setting", "system", "tool"]
    assert compare("run", "-H", "silent", "-H", "silent", cwd=folder)[0] == 5


def test_a_scenario_that_one_run_lacks_is_not_no_change(folder):
    (folder / "other.yaml").write_text((folder / "hello.yaml").read_text())
    execute("hello.yaml", "other.yaml", "-H", "old.yaml", "--out", "more", cwd=folder)
    done = bench("diff", "run", "more", "-H", "old", cwd=folder)
    assert done.returncode == 3
    assert "in other: before (old): it has no result" in done.stdout
    assert "no change" not in done.stdout


def test_a_line_that_differs_in_every_run_is_no_change_and_hides_none(folder):
    live = ("hello.yaml", "--sandbox", sandbox_name(), "-H", "noisy.yaml", "-H")
    code, changes, found = compare(*live, "noisy.yaml", cwd=folder)
    assert (code, changes, found["unsteady"]) == (0, {}, ["system prompt"])
    assert ("system", "system prompt") in compare(*live, "noisy-new.yaml", cwd=folder)[1]
    assert not (folder / ".bench").exists()


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["-H", "reference"], 2, "give two harnesses"),
        (["run", "run"], 2, "run holds old, new, silent; choose with -H"),
        (["run", "-H", "old", "-H", "neww"], 2, "did you mean `new`?"),
        (["-H", "pi@0.0.999", "-H", "reference"], 3, "run `bench harness install pi@0.0.999`"),
    ],
)
def test_refusals(folder, words, code, said):
    done = bench("diff", *words, cwd=folder)
    assert (done.returncode, said in done.stderr) == (code, True), done.stderr


@pytest.mark.harness
@pytest.mark.parametrize("harness", ["reference", "claude-code", "codex"])
def test_a_real_harness_shows_no_change_against_itself(tmp_path, harness):
    need_harness(harness)
    code, changes, found = compare("-H", harness, "-H", harness, "--id", "files", cwd=tmp_path)
    assert (code, changes, found["unsteady"]) == (0, {}, [])


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Today is Tuesday, March 4, 2031.", "Today is <date>."),
        ("log-2031-03-05T09-10-11.txt", "log-<date>.txt"),
        ("Tue Mar 04 2031, 3/4/2031, 4 March 2031", "<date>, <date>, <date>"),
        ("The current month is March 2031.", "The current month is <date>."),
        ("agent/1.2.3 at 1930348800000", "agent/<version> at <time>"),
        ("/c/installs/npm-@a+b@1.2.3/node_modules/@a/b/docs", "<install>/docs"),
        ("/tmp/w/a.txt", "<workspace>/a.txt"),
        ("cc_entrypoint=cli; cch=c8a3a;", "cc_entrypoint=cli; cch=<id>;"),
        # These may be real changes.
        ("beta-2031-01-04, cutoff March 2031", None),
        ("1.2.30 11.2.3 1.2.3.4 1073741824", None),
        ("/tmp/work 127.0.0.1:8080", None),
        ("e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", None),
    ],
)
def test_masks(text, masked):
    masks = Masks([datetime(2031, 3, 4, tzinfo=UTC)], ["1.2.3"])
    assert masks.text(text, Evidence("agent", "1.2.3", {"workspace": "/tmp/w"})) == (masked or text)


def test_a_long_line_is_cut_to_its_change():
    around = "a" * 60
    assert list(diff(f"b{around}old{around}b", f"b{around}new{around}b")) == [
        ("-", f"...{around}old{around}..."),
        ("+", f"...{around}new{around}..."),
    ]
