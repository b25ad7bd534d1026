"""Transcripts and runs. The stored transcripts are real ones, trimmed; UPDATE_TRANSCRIPTS=1 makes them anew."""

import json
import os
import shutil
from pathlib import Path

import pytest

from bench.studies.session.derived.codex_output import amend
from bench.studies.session.derived.effects import effects_of
from bench.studies.session.derived.turns import Action, ModelTurn, derive
from bench.studies.session.formula import score
from bench.studies.session.model import Meta
from bench.studies.session.sources import read_transcript, score_path
from support.running import execute, need_harness

HERE = Path(__file__).parent
WORK = (
    "PLAN FAILED DEBUG DEBUG BUILD VERIFY MAINTAIN",
    "+-+-++++",
    [
        (3, "greet.py", 1, 1, False),
        (4, "scratch.py", 3, 0, True),
        (5, "scratch.py (DELETED)", 0, 3, True),
        (7, "README.md", 2, 0, False),
    ],
)
# Phases, each call's outcome, and diffs, as read off the scenarios.
EXPECTED = {
    ("claude-code", "work"): WORK,
    ("codex", "work"): WORK,
    ("claude-code", "subagent"): (
        "BUILD PLAN BUILD PLAN BUILD",
        "+++++",
        [(3, "a.txt", 1, 1, False), (5, "a.txt", 2, 2, False)],
    ),
    ("codex", "patches"): (
        "BUILD FAILED FAILED BUILD",
        "+--+",
        [(1, "b.txt", 1, 1, False), (1, "d.txt (DELETED)", 0, 1, False)],
    ),
    ("codex", "background"): ("FAILED FAILED FAILED BUILD BUILD", "---++", []),
    ("codex", "code-mode"): ("BUILD FAILED BUILD FAILED", "-+-+-", [(1, "note.py", 1, 0, False)]),
}
STORED = HERE / "transcripts"


def outline(session):
    diffs = sorted((d.step, *d.files_changed, d.lines_added, d.lines_removed, d.is_wasted) for d in session.diffs)
    return " ".join(step.phase for step in session.steps), "".join("-+"[c.success] for c in session.calls), diffs


@pytest.mark.parametrize("code", [-1, 137])
def test_a_command_that_codex_stops_at_its_exit_has_not_failed(tmp_path, code):
    *rows, last = map(json.loads, (STORED / "codex-background.jsonl").read_text().splitlines())
    last["payload"]["item"]["exit_code"] = code
    (tmp_path / "rollout.jsonl").write_text("".join(json.dumps(row) + "\n" for row in [*rows, last]))
    assert outline(read_transcript(tmp_path / "rollout.jsonl")) == EXPECTED["codex", "background"]


def trimmed(row):
    """Without the harness's own prompts and bookkeeping; None to drop the row."""
    payload = row.get("payload", {})
    if row["type"] in ("user", "assistant"):
        row["message"].pop("usage", None)
        for block in row["message"]["content"]:
            if isinstance(block, dict) and isinstance(block.get("content"), list):
                block["content"] = [{"type": "text", "text": "(trimmed)"}]
        keys = ("type", "sessionId", "version", "timestamp", "cwd", "isSidechain", "message", "toolUseResult")
        return None if row.get("isMeta") else {key: row[key] for key in keys if key in row}
    if row["type"] in ("session_meta", "turn_context"):
        payload = {key: payload[key] for key in ("cwd", "model", "cli_version") if key in payload}
    elif payload.get("type") == "message":
        if payload["role"] != "assistant" and (payload["role"] != "user" or payload["content"][0]["text"][0] == "<"):
            return None
    elif "call_id" not in payload and payload.get("type") != "item_completed":
        return None
    return {"timestamp": row["timestamp"], "type": row["type"], "payload": payload}


def store(source, target):
    rows = filter(None, (trimmed(json.loads(line)) for line in source.read_text().splitlines()))
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))
    for number, subagent in enumerate(source.with_suffix("").glob("subagents/*.jsonl")):
        store(subagent, target.with_suffix("") / f"subagents/agent-{number}.jsonl")


def play(harness, scenario, folder):
    """The run folder and the transcript."""
    need_harness(harness)
    profile = HERE / f"scenarios/{scenario}.profile.yaml"
    words = ("-H", profile if profile.exists() else harness, "--keep", "--out", "run")
    done = execute(HERE / f"scenarios/{scenario}.yaml", *words, cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    [transcript] = [*folder.glob("run/**/.claude/projects/*/*.jsonl"), *folder.glob("run/**/rollout-*.jsonl")]
    return folder / "run", transcript


@pytest.mark.harness
@pytest.mark.parametrize(("harness", "scenario"), EXPECTED)
def test_a_fresh_transcript(harness, scenario, session, tmp_path):
    run, transcript = play(harness, scenario, tmp_path)
    assert outline(read_transcript(transcript)) == EXPECTED[harness, scenario]
    if scenario == "code-mode":
        assert (done := session("score", run)).exit_code == 1 and "score the transcript" in done.stderr
    else:
        assert outline(score_path(run).scores[0].log) == EXPECTED[harness, scenario]
    if os.environ.get("UPDATE_TRANSCRIPTS"):
        store(transcript, STORED / f"{harness}-{scenario}.jsonl")


@pytest.mark.harness
@pytest.mark.parametrize("harness", ["claude-code", "codex"])
def test_talk_alone_is_refused(harness, session, tmp_path):
    for path in play(harness, "idle", tmp_path):
        assert (done := session("score", path)).exit_code == 1 and "called no tool" in done.stderr


@pytest.mark.parametrize(("harness", "scenario"), EXPECTED)
def test_a_stored_transcript(harness, scenario):
    assert outline(read_transcript(STORED / f"{harness}-{scenario}.jsonl")) == EXPECTED[harness, scenario]


@pytest.mark.parametrize("harness", ["claude-code", "codex"])
def test_scoring_a_transcript(harness, session, tmp_path):
    # 0.30 * 6/7 + 0.18 * 0.99945 + 0.15 * 6/8 + 0.15 * 2/2 + 0.12 * (1 - 6/10) + 0.10 * 0.66076 = 0.8136
    text = (STORED / f"{harness}-work.jsonl").read_text()
    (tmp_path / "t.jsonl").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert session("score", "t.jsonl").stdout == "Wrote harness_score.md\nHARNESS SCORE: 0.814  [B+]\n"
    assert read_transcript(tmp_path / "t.jsonl").meta.task_prompt == "Make the test pass."

    lines = text.splitlines()
    (tmp_path / "t.jsonl").write_text("\n".join([*lines[:6], lines[6][:40], *lines[7:]]))
    assert (done := session("score", "t.jsonl")).exit_code == 1 and "t.jsonl:7: not valid JSON" in done.stderr

    asked = next(number for number, line in enumerate(lines, 1) if "call00001" in line)
    (tmp_path / "t.jsonl").write_text("\n".join(lines[:asked]))
    assert outline(read_transcript(tmp_path / "t.jsonl")) == ("FAILED", "-", [])


def event(**item):
    return json.dumps({"type": "item.completed", "item": item}, separators=(",", ":")) + "\n"


EVENTS = '{"type":"thread.started"}\n' + event(type="mcp_tool_call", server="my-store", tool="get", status="failed")
TEXT = "OpenAI Codex v0\nmcp: my-store/get (failed)\n"


@pytest.mark.parametrize(
    ("stdout", "stderr", "outcomes", "told"),
    [
        (EVENTS + event(type="command_execution", exit_code=4) * 2, "", "---", True),
        (EVENTS + event(type="command_execution", exit_code=0), "", "-++", True),
        ("", TEXT + " exited 4 in 9ms:\n exited 1 in 9ms:\n", "---", True),
        ("", TEXT + " exited 4 in 9ms:\n succeeded in 9ms:\n", "--+", False),
        ("a terminal's screen", "", "+++", False),
    ],
)
def test_what_only_codexs_output_tells(stdout, stderr, outcomes, told):
    started = "Chunk ID: 1\nWall time: 1 seconds\nProcess running with session ID "
    actions = [Action("mcp__my_store__get", {}, "/w", None, "Wall time: 1 seconds\nOutput:\nno", False)]
    actions += [Action("exec_command", {}, "/w", None, started + number, False) for number in "12"]
    assert amend(actions, stdout, stderr) == told
    assert "".join("+-"[action.failed] for action in actions) == outcomes


@pytest.mark.parametrize("text", ["", "\n", '{"type": "other"}\n'])
def test_a_file_without_a_conversation_is_refused(session, tmp_path, text):
    (tmp_path / "t.jsonl").write_text(text)
    assert (done := session("score", "t.jsonl")).exit_code == 1 and "no steps" in done.stderr


def test_a_run_takes_from_the_files_what_calls_do_not_show(session, tmp_path):
    (tmp_path / "pack").mkdir()
    shutil.copy(HERE / "scenarios/idle.yaml", tmp_path / "pack")
    (tmp_path / "pack/shell.yaml").write_text(r"""
steps:
  - seed: {files: {old.txt: "1\n2\n"}}
  - stimulus: Go.
  - model:
      - write: {path: gone.py, content: "a\nb\n"}
      - write: {path: moved.py, content: "c\n"}
      - shell: find . -name gone.py -delete; mkdir lib; mv moved.py lib; seq 3 > old.txt
  - assert: exit == 0
""")
    assert execute("pack", "--out", "run", cwd=tmp_path).returncode == 0
    assert outline(score_path(tmp_path / "run").scores[0].log)[2] == [
        (1, "gone.py", 2, 0, True),
        (2, "moved.py", 1, 0, False),
        (3, "gone.py (DELETED)", 0, 2, True),
        (3, "old.txt", 1, 0, False),
    ]
    done = session("score", "run", "--json-out")
    assert done.exit_code == 0 and "NOT GRADED: pack/idle on reference (pass)" in done.stdout
    report = json.loads((tmp_path / "run/harness_score.json").read_text())
    assert [one["source"] for one in report["sessions"]] == ["pack/shell on reference (pass)"]
    assert session("score", "run", "--fail-below", 0.1).exit_code == 1
    shutil.copytree(tmp_path / "run", tmp_path / ".bench/runs/a")
    assert "Wrote .bench/runs/a/harness_score.md" in session("score", "latest").stdout

    next(tmp_path.glob("run/receipts/*/*/idle.json")).unlink()
    assert (done := session("score", "run", "--fail-below", 0.1)).exit_code == 1 and "did not finish" in done.stdout
    next(tmp_path.glob("run/receipts/*/*/shell.json")).write_text("{")
    assert (done := session("score", "run")).exit_code == 1 and "shell.json is damaged" in done.stderr


@pytest.mark.parametrize(
    ("line", "access", "edits"),
    [
        ("cd src && sed -n 1,9p a.py | head", "read", []),
        ("rg x . 2>/dev/null", "read", []),
        ("cat a.py && make", None, []),
        ("sed -i s/a/b/ a.py", "write", []),
        (
            "cd src; rm -f 'a b' c\nrm d",
            None,
            [("delete", "/w/src/a b"), ("delete", "/w/src/c"), ("delete", "/w/src/d")],
        ),
        ("cat a 2> log", "read", []),
        ("mv a b 2>/dev/null", None, [("move", "/w/a")]),
        ("rm a 2>&1", None, [("delete", "/w/a")]),
        ("echo 'rm a'", None, []),
        ("rm a  # not b", None, [("delete", "/w/a")]),
        ("git rm --cached a", None, []),
        ("bash -lc 'git rm a'", None, [("delete", "/w/a")]),
        ("cat > a.sh <<'END'\nrm b\nit's\nEND\nls", "write", [("write", "/w/a.sh")]),
        ("echo 'unclosed", None, []),
    ],
)
def test_what_a_command_does(line, access, edits):
    effects = effects_of("Bash", {"command": line}, "/w")
    assert (effects.access, [(edit.kind, edit.path) for edit in effects.edits]) == (access, edits)


@pytest.mark.parametrize(
    ("line", "wasted"),
    [
        ("rm -r src", 4),
        ("rm src/*.py", 4),
        ("mv src lib; rm lib/a.py", 4),
        ("rm *.py", 0),
        ("mv src lib; rm -r src", 0),
    ],
)
def test_waste_follows_the_file(line, wasted):
    calls = [("Write", {"file_path": "src/a.py", "content": "1\n2\n"}), ("Bash", {"command": line})]
    turns = [ModelTurn("", [Action(tool, arguments, "/w", failed=False)]) for tool, arguments in calls]
    assert score(derive("", Meta(), turns, "/w")).counts["wasted_lines"] == wasted
