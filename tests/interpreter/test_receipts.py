"""Receipts of format 2: they grow with what was said, give every request back exactly, and say so if damaged."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.common.errors import UsageError
from bench.gateway.protocols import APIS
from bench.records.conversation import Traffic
from bench.records.evidence import Evidence, Exchange, SessionEvidence
from bench.records.pool import Pool, cut
from bench.records.receipt import ExchangeRecord, Key, Play, Receipt, Result, SessionRecord
from bench.records.receipt_file import decode, encode, read_outline, read_receipt, read_result
from bench.records.run_folder import RunFolder
from support.needs import ROOT
from support.running import PUPPET, bench, execute, results

SAMPLES = ROOT / "tests/formats/history"
RESULT = Result(Key("pack", "case", "agent"), "family", "case", "pass")
SCHEMA = {"type": "object", "required": ["command"]}


def anthropic(outputs):
    messages = [{"role": "user", "content": "Go."}]
    for n, output in enumerate(outputs):
        mark = {"cache_control": {"type": "ephemeral"}} if n == len(outputs) - 1 else {}
        messages += [
            {"role": "assistant", "content": [{"type": "tool_use", "id": f"c{n}", "name": "sh", "input": {}}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": f"c{n}", "content": output, **mark}]},
        ]
    system = f"Request {len(outputs)}. " + "Be brief. " * 500
    return {"system": system, "messages": messages, "tools": [{"name": "sh", "input_schema": SCHEMA}]}


def chat(outputs):
    messages = [{"role": "user", "content": "Go."}]
    for n, output in enumerate(outputs):
        call = {"id": f"c{n}", "function": {"name": "sh", "arguments": "{}"}}
        messages += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": f"c{n}", "content": output},
        ]
    return {"messages": messages, "tools": [{"type": "function", "function": {"name": "sh", "parameters": SCHEMA}}]}


def responses(outputs):
    items = [{"role": "user", "content": "Go."}]
    for n, output in enumerate(outputs):
        items += [
            {"type": "function_call", "call_id": f"c{n}", "name": "sh", "arguments": "{}"},
            {"type": "function_call_output", "call_id": f"c{n}", "output": output},
        ]
    return {"input": items, "tools": [{"type": "function", "name": "sh", "parameters": SCHEMA}]}


def gemini(outputs):
    contents = [{"role": "user", "parts": [{"text": "Go."}]}]
    for output in outputs:
        contents += [
            {"role": "model", "parts": [{"functionCall": {"name": "sh", "args": {}}}]},
            {"role": "user", "parts": [{"functionResponse": {"name": "sh", "response": {"output": output}}}]},
        ]
    return {"contents": contents, "tools": [{"functionDeclarations": [{"name": "sh", "parameters": SCHEMA}]}]}


BODIES = {"anthropic": anthropic, "openai-chat": chat, "openai-responses": responses, "gemini": gemini}


def bodies(protocol, turns):
    """Those of a harness that shortens each result once it is 20 turns old."""
    outputs = []
    for turn in range(turns):
        yield json.dumps(BODIES[protocol](outputs), ensure_ascii=False)
        outputs.append(f'"é{turn}\\ ' * 800)
        if turn >= 20:
            outputs[turn - 20] = f"{outputs[turn - 20][:1000]} [cut] {outputs[turn - 20][-1000:]}"


def receipt_of(traffic, exchanges=()):
    run = SessionRecord(0.0, SessionEvidence(None, ("agent",), traffic=traffic), tuple(exchanges))
    return Receipt(RESULT, (Play(None, "pass", runs=(run,), fixtures=Evidence("agent", None, {})),))


def recorded(protocol, turns):
    pool, api, traffic, exchanges = Pool(), APIS[protocol](), [], []
    for number, body in enumerate(bodies(protocol, turns)):
        traffic.append(Traffic("POST", "/v1beta/models/m:generateContent", {}, pool.pieces(body)[0]))
        request = pool.request(api.decode(traffic[-1], pool.json(json.loads(body))))
        exchanges.append(ExchangeRecord.of(Exchange(request, "main", "Go.", 0.0, None), number))
    return receipt_of(traffic, exchanges)


@pytest.mark.parametrize("protocol", BODIES)
def test_ten_times_the_turns_take_at_most_twelve_times_the_bytes_and_come_back_exactly(protocol):
    receipt = recorded(protocol, 150)
    text = encode(receipt)
    assert len(text) <= 12 * len(encode(recorded(protocol, 15)))
    opened = decode(json.loads(text))
    assert opened == receipt
    assert [one.body for one in opened.plays[0].runs[0].facts.traffic] == list(bodies(protocol, 150))


@pytest.mark.parametrize("protocol", BODIES)
def test_what_requests_repeat_is_one_object_in_memory_also_when_read_back(protocol):
    receipt = recorded(protocol, 5)
    for each in (receipt, decode(json.loads(encode(receipt)))):
        earlier, later = (exchange.request for exchange in each.plays[0].evidence().runs[0].exchanges[-2:])
        assert earlier.messages[3] is later.messages[3] and earlier.tools[0] is later.tools[0]
        assert later.tools[0].parameters == SCHEMA
        assert earlier.json["tools"][0] is later.json["tools"][0]
        known = set(map(id, earlier.traffic.content))
        assert sum(len(piece) for piece in later.traffic.content if id(piece) not in known) < 14_000


def test_values_that_are_only_equal_in_python_are_kept_apart():
    pool = Pool()
    for text in ('{"a": [{"b": 1, "c": 0}]}', '{"a": [{"b": true, "c": 0.0}]}', '{"a": [{"c": 0, "b": 1}]}'):
        assert json.dumps(pool.json(json.loads(text))) == text


PARTS = st.sampled_from(['"', '",', '"}', "\\", "\n", "\ud800", "\udc00x", "é", "a" * 250, "b" * 250]) | st.text(
    max_size=3
)


@given(st.lists(st.lists(PARTS).map(" ".join) | st.lists(st.sampled_from(['a",', 'b",', "c" * 210])).map("".join)))
def test_any_bodies_come_back_exactly(texts):
    receipt = receipt_of([Traffic("POST", "/", {}, tuple(cut(text))) for text in texts])
    assert [one.body for one in decode(json.loads(encode(receipt))).plays[0].runs[0].facts.traffic] == texts


def test_a_search_of_sent_gives_what_the_whole_text_gives(tmp_path):
    checks = [
        'count(sent, "alpha") == 3 and count(first.sent, "alpha") == 2',
        'sent contains "alpha" and "beta" in sent and first.sent lacks "beta" and sent lacks "gamma"',
        r'sent contains "content\nbeta" and "content\nbeta" in sent and sent matches "content\\sbeta"',
        r'sent contains "content\n" + "beta" and not (sent matches "alpha.*beta") and sent matches "(?i)BE[t]a"',
    ]
    steps = [
        {"stimulus": {"prompt": "ask('alpha'); ask('alpha')", "as": "first"}},
        {"model": [{"say": "One."}, {"say": "Two."}]},
        {"stimulus": "ask('alpha'); ask('beta')"},
        {"model": [{"say": "One."}, {"say": "Two."}]},
        *({"assert": check} for check in checks),
    ]
    (tmp_path / "case.yaml").write_text(json.dumps({"steps": steps}))
    done = execute("case.yaml", "-H", PUPPET, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def samples(tmp_path):
    return Path(shutil.copytree(SAMPLES, tmp_path / "history"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("run", ["run-1", "run-2"])
def test_a_stored_run_opens_in_every_command_and_is_left_unchanged(samples, run):
    before = contents(samples / run)
    check = 'requests[0].tool_schemas.sh.description == "Runs a command." and requests[-1].text contains "[cut]"'
    for words, said in [
        (["report", run], "2 cases: 1 pass, 1 fail"),
        (["report", run, "--format", "html"], "<html"),
        (["compare", run], "agent"),
        (["eval", run, "count", check], "true"),
        (["record", "--from", run, "--id", "count", "-o", "again.yaml"], "again.yaml"),
        (["session", "score", run, "-o", "score.md"], "count"),
    ]:
        done = bench(*words, cwd=samples)
        assert done.returncode in (0, 1) and said in done.stdout + done.stderr, done
    assert "seq 200" in (samples / "again.yaml").read_text()
    assert contents(samples / run) == before


@pytest.mark.parametrize("run", ["run-1", "run-2"])
def test_a_stored_run_resumes_and_its_receipts_stay_as_they_are(samples, run):
    (samples / run / "receipts/agent/pack/fetch.json").unlink()
    before = contents(samples / run / "receipts")
    done = execute("pack", "-H", "agent/profile.yaml", "--out", run, "--resume", "--format", "json", cwd=samples)
    assert "1 of 2 results stand" in done.stderr
    assert {name: result["verdict"] for name, result in results(done).items()} == {"count": "pass", "fetch": "fail"}
    assert before.items() < contents(samples / run / "receipts").items()


def test_both_samples_hold_the_same_conversation():
    old, new = (RunFolder(SAMPLES / run).receipt(Key("pack", "count", "agent")) for run in ("run-1", "run-2"))
    texts = [[[m.text for m in e.messages] for e in each.plays[0].runs[0].exchanges] for each in (old, new)]
    assert texts[0] == texts[1] and texts[0][-1][-1] == "é"


def test_a_summary_does_not_read_conversations(samples):
    for path in samples.glob("run-2/receipts/*/*/*"):
        head, mark, _ = path.read_text().partition('"conversations": [')
        path.write_text(f"{head}{mark}not JSON\n]}}\n")
    for form in ("text", "json", "junit", "markdown"):
        done = bench("report", "run-2", "--format", form, cwd=samples)
        assert "fetch" in done.stdout and not done.stderr
    assert "damaged" not in bench("compare", "run-2", cwd=samples).stderr
    resumed = execute("pack", "-H", "agent/profile.yaml", "--out", "run-2", "--resume", cwd=samples)
    assert "2 of 2 results stand" in resumed.stderr and "damaged" not in resumed.stderr
    assert "count.json is damaged" in bench("eval", "run-2", "count", "exit", cwd=samples).stderr


def test_a_receipt_that_another_tool_laid_out_anew_opens(samples):
    path = samples / "run-2/receipts/agent/pack/count.json"
    before = read_result(path), read_outline(path), read_receipt(path)
    for text in (json.dumps(json.loads(path.read_text()), indent=2), path.read_text().replace("\n", "\r\n")):
        path.write_text(text, encoding="utf-8-sig")
        assert (read_result(path), read_outline(path), read_receipt(path)) == before


@pytest.mark.parametrize("read", [read_result, read_outline, read_receipt])
def test_a_receipt_that_was_cut_short_is_damaged_for_every_reader(samples, read):
    path = samples / "run-2/receipts/agent/pack/count.json"
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(UsageError, match=r"count\.json is damaged"):
        read(path)


@pytest.mark.parametrize(
    "table",
    [None, [], [[0]], ["a", [[0, 0, 1]]], [{"edit_of": 0}], ["a", {"edit_of": 0, "head": 2, "middle": "", "tail": 0}]],
)
def test_a_damaged_table_is_named(samples, table):
    path = samples / "run-2/receipts/agent/pack/count.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"conversations": table}))
    with pytest.raises(UsageError, match=r"count\.json is damaged"):
        read_receipt(path)


def test_a_receipt_says_when_a_step_ended_and_what_mode_a_file_had(tmp_path):
    (tmp_path / "mode.yaml").write_text(
        "steps:\n"
        "  - seed: {files: {run.sh: {text: x, mode: '755'}}}\n"
        "  - stimulus: {prompt: \"__import__('os').chmod('run.sh', 0o600)\"}\n"
        "  - assert: exit == 0\n"
    )
    done = execute("mode.yaml", "-H", PUPPET, "--out", "run", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    (play,) = read_receipt(*RunFolder(tmp_path / "run").receipt_files()).plays
    assert [(file.mode_before, file.facts.mode) for file in play.files] == [(0o755, 0o600)]
    assert all(step.ended > step.at for step in play.steps)
