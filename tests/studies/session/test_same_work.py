"""The same work gets the same score, whichever harness did it and however its transcript was saved."""

import json
import shutil
from pathlib import Path

import pytest

from bench.studies.session.derived import rows
from bench.studies.session.derived.exits import seems_failed
from bench.studies.session.derived.turns import Action, ModelTurn, derive
from bench.studies.session.model import Meta
from bench.studies.session.sources import score_path
from support.running import execute, need_harness

HERE = Path(__file__).parent
SAME_WORK = HERE / "scenarios/same-work.yaml"


@pytest.mark.harness
@pytest.mark.parametrize("harness", ["claude-code", "codex", "opencode", "pi", "mini-swe-agent"])
def test_the_same_work_gets_the_same_score(harness, tmp_path):
    need_harness(harness)
    assert execute(SAME_WORK, "-H", harness, "--keep", "--out", "run", cwd=tmp_path).returncode == 0
    transcripts = [*tmp_path.glob("run/**/.claude/projects/*/*.jsonl"), *tmp_path.glob("run/**/rollout-*.jsonl")]
    for path in (tmp_path / "run", *transcripts):
        [score] = score_path(path).scores
        assert "".join("-+"[call.success] for call in score.log.calls) == "+-+++++-+++"
        assert (score.value, score.counts["wasted_lines"]) == (0.797, 4)


@pytest.mark.harness
def test_a_run_that_hides_how_commands_ended_is_not_graded(session, tmp_path):
    need_harness("opencode")
    (tmp_path / "s.yaml").write_text("steps: [stimulus: Go., model: [shell: sh -c 'exit 3'], assert: exit == 0]")
    assert execute("s.yaml", "-H", "opencode", "--out", "run", cwd=tmp_path).returncode == 0
    assert (done := session("score", "run")).exit_code == 1 and "format: json" in done.stderr


@pytest.mark.parametrize(
    ("line", "code", "success"),
    [
        ("cd src && LC_ALL=C /bin/grep x a", 1, True),
        ("git -C src --no-pager diff --quiet", 1, True),
        ("[[ -e a ]]", 1, True),
        ("bash -lc 'rg x'", 1, True),
        ("grep x absent", 2, False),
        ("grep x a", 127, False),
        ("grep x a && make", 1, False),
        ("git commit -m diff", 1, False),
        ("A=1", 1, False),
    ],
)
def test_an_answer_of_no_is_not_a_failure(line, code, success):
    action = Action("bash", {"command": line}, "/w", output=f"Exit code {code}")
    assert derive("", Meta(), [ModelTurn("", [action])], "/w").calls[0].success == success


@pytest.mark.parametrize(
    ("output", "failed"),
    [("6 passed, 0 failed", False), ("10 failed", True), ("exit code 3", True), ("error.log\nexit code: 0", False)],
)
def test_the_guess_for_a_profile_with_no_failure_pattern(output, failed):
    assert seems_failed(output) == failed


@pytest.mark.parametrize("name", ["t.jsonl", "t.jsonl.zst"])
@pytest.mark.parametrize("harness", ["claude-code", "codex"])
@pytest.mark.parametrize("rest", [b"", b"{", b'{"type":"caf\xc3', b'{"type":\n'])
def test_a_transcript_may_be_compressed_or_half_written(name, harness, rest, session, tmp_path):
    data = (HERE / f"transcripts/{harness}-work.jsonl").read_bytes() + rest
    two_frames = rows.zstd.compress(data[:900]) + rows.zstd.compress(data[900:])
    (tmp_path / name).write_bytes(two_frames if name.endswith(".zst") else data)
    done = session("score", name)
    assert "HARNESS SCORE: 0.814" in done.stdout
    assert ("half written" in done.stderr) == bool(rest)


def test_a_subagents_transcript_may_be_half_written(tmp_path):
    path = shutil.copytree(HERE / "transcripts", tmp_path / "t") / "claude-code-subagent.jsonl"
    whole = score_path(path).scores[0].value
    with (tmp_path / "t/claude-code-subagent/subagents/agent-0.jsonl").open("a") as file:
        file.write('{"type":"us')
    assert score_path(path).scores[0].value == whole


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"{}\n", "not a whole zstd file"),
        (rows.zstd.compress(b"{}\n" * 9)[:-3], "not a whole zstd file"),
        (rows.zstd.compress(b"\n" * 2000), "over the limit"),
        (rows.zstd.compress(b'{"a":"\xc3"}\n{}\n'), ":1: byte 0xC3"),
    ],
)
def test_a_damaged_transcript_is_refused(data, cause, session, tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "MOST_BYTES", 1000)
    (tmp_path / "t.jsonl.zst").write_bytes(data)
    assert (done := session("score", "t.jsonl.zst")).exit_code == 1 and cause in done.stderr


def test_warnings_go_wherever_the_score_goes(session, logs):
    (logs / "tool_calls.json").write_text("[]")
    assert "it has no calls" in session("score", "--json-out").stderr
    assert "it has no calls" in (logs / "harness_score.md").read_text()
    [warning] = json.loads((logs / "harness_score.json").read_text())["warnings"]
    assert "it has no calls" in warning
