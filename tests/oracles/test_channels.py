import json

import pytest

from bench.dsl.expressions.builtins import CHANNELS, RECORDS
from bench.oracles.channels import CHANNEL_READERS, RECORD_READERS, Sources
from bench.oracles.checks import Untellable
from bench.oracles.strings import Strings
from bench.oracles.values import Record, kind_of
from bench.records.conversation import Traffic
from bench.records.evidence import FileFacts, Output, Unreadable
from support.expressions import MemorySandboxView, call, evidence, exchange, full_evidence, judged, run


def test_the_readers_are_those_declared():
    assert CHANNEL_READERS.keys() == CHANNELS.keys()
    assert {kind: [*each] for kind, each in RECORD_READERS.items()} == {kind: [*each] for kind, each in RECORDS.items()}


def test_every_channel_and_field_has_its_declared_type():
    sandbox_view = MemorySandboxView({"data": b"[1]\n", "table": b"a\n1\n"}, {"link": FileFacts("link", "data")})
    sources, read = Sources(full_evidence(), sandbox_view, exchange(), Strings()), set()

    def verify(value, declared):
        assert declared.kind in ("any", kind_of(value))
        if isinstance(value, list | dict):
            for item in value if isinstance(value, list) else value.values():
                verify(item, declared.item)
        elif isinstance(value, Record):
            verify_fields(value)

    def verify_fields(record):
        for name, member in RECORDS[record.kind].items():
            try:
                verify(record.read(name), member.type)
                read.add((record.kind, name))
            except Unreadable:
                continue

    for name, member in CHANNELS.items():
        verify(sources.channel(name), member.type)
    sources.evidence.runs[-1].name = "last"
    for each in (*map(sources.files.at, ("data", "table", "link")), sources.labelled("last"), sources.shell("ls")):
        verify_fields(each)
    assert read == {(kind, name) for kind, fields in RECORDS.items() for name in fields}


@pytest.mark.parametrize(
    "text",
    [
        '[r.prompt for r in requests] == ["Say hello.", "Again."] and side_requests[0].kind == "title"',
        "requests[1].at - requests[0].at >= 8s and requests[1].gap == 8250ms and not has(requests[0].gap)",
        'requests[0].tools == ["Read", "Bash"] and requests[0].system == "Be brief."',
        '[m.text for m in requests[0].messages] == ["Say hello.", "a.txt"]',
        'requests[0].headers["X-Api-Key"] == "fake-key" and requests[0].headers contains "X-API-KEY"',
        'subset({"User-Agent": "curl"}, http.requests[0].headers) and http.requests[0].path == "/page?q=1"',
        "exit == 0 and first.exit == 3 and not running and len(first.requests) == 1",
        'sent contains "marzipan" and first.sent lacks "Again." and sent contains "Name it."',
        'listing.text == "a.txt" and not listing.failed and not pending.answered and len(results) == 2',
        'stdout == "Hello\\n" and stderr == "warn\\n" and output == stdout + stderr',
        "answer.ok and peak_memory == 5MiB and duration < 2s and mcp.calls[0].arguments.n == 1",
        'sh("ls").stdout != sh("ls").stdout',
        'not file("ran").exists and sh("make").exit == 0 and file("ran").exists and changes.created == ["ran"]',
    ],
)
def test_channels_hold_the_evidence(text):
    assert judged(text).outcome == "true"


PING = run()
PING.traffic.append(Traffic("HEAD", "/", {}, ""))


@pytest.mark.parametrize(
    ("text", "runs", "why"),
    [
        ('stdout lacks "a"', [], "no run has started"),
        ("running", [], "no run has started"),
        ("len(requests) == 0", [], "no run has started"),
        ("mcp.calls == []", [], "no run has started"),
        ("exit != 0", [run()], "still running"),
        ('sent lacks "a"', [run()], "no request has come"),
        ('sent lacks "a"', [PING], "no request has come"),
        ('second.sent lacks "a"', [run(exchange()), run(name="second")], "no request has come"),
        ("never.answered", [run()], "has not been played"),
        ('c.text lacks "a"', [run(calls=[call("c")])], "no result"),
        ("c.failed", [run(calls=[call("c")])], "no result"),
        ('c.text == "old"', [run(calls=[call("c", "old"), call("c")])], "no result"),
        ("answer == null", [run()], "no answer"),
        ('screen lacks "a"', [run()], "no terminal"),
        ("terminal_modes == []", [run()], "no terminal"),
        ("peak_memory < 1GB", [run()], "not been measured"),
        ("http.requests == []", [run()], "no `seed`"),
    ],
)
def test_what_has_not_happened_is_unreadable(text, runs, why):
    result = judged(f"not ({text})", evidence(*runs))
    assert result.outcome == "unreadable"
    assert why in result.problem


@pytest.mark.parametrize("text", ["c.failed", "not c.failed", "has(c.failed)", "any(r.failed for r in results)"])
def test_a_failure_that_cannot_be_told_is_never_hidden(text):
    with pytest.raises(Untellable):
        judged(text, evidence(run(calls=[call("c", "text", failed=None)])))


SECRET = 'p\u00e4ss "w\U0001f600"\n/1'


@pytest.mark.parametrize(
    "leak",
    [
        {"body": {"a": [SECRET]}},
        {"body": {SECRET: 1}},
        {"body": {"arguments": json.dumps({"a": SECRET})}},
        {"body": {"arguments": json.dumps({json.dumps([json.dumps(SECRET)]): 1})}},
        {"body": {"lines": "{}\n" + json.dumps([SECRET])}},
        {"body": {"cut": json.dumps([SECRET])[:-2] + "\\u00"}},
        {"body": f'{{"a": {json.dumps(SECRET)}, "a": 1}}'},
        {"body": "[" * 5000 + json.dumps(SECRET) + "]" * 5000},
        {"body": f"plain {SECRET}"},
        {"url": "/v1?k=p%C3%A4ss%20%22w%F0%9F%98%80%22%0A%2F1"},
        {"url": "/v1?k=p%C3%A4ss+%22w%F0%9F%98%80%22%0A/1"},
    ],
    ids=range(11),
)
def test_sent_finds_a_secret_of_an_earlier_run_however_it_was_escaped(leak):
    check = f"sent lacks {json.dumps(SECRET)}"
    assert judged(check, evidence(run(exchange(**leak)), run(exchange()))).outcome == "false"
    assert judged(check, evidence(run(exchange()))).outcome == "true"


def test_sent_holds_headers_numbers_raw_json_and_other_traffic():
    only = run(exchange(body={"pin": 552100, "inner": '{"a": "b\\nc"}'}))
    only.traffic.append(Traffic("POST", "/count", {}, '{"text": "counted"}'))
    for part in ("x-api-key", "fake-key", "552100", '{"a": "b\\nc"}', "counted"):
        assert judged(f"sent contains {json.dumps(part)}", evidence(only)).outcome == "true"


def test_a_requests_text_has_no_keys_and_counts_a_word_once():
    state = evidence(run(exchange(body={"is_error": False, "arguments": '{"a": "once", "b": "x\\ny"}'})))
    text = 'all(r.text lacks "error" and count(r.text, "once") == 1 and r.text contains "x\\ny" for r in requests)'
    assert judged(text, state).outcome == "true"


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ('stdout contains "start" and "end" in stdout and lower(stdout) contains "the"', "true"),
        ('stdout matches "^The" and stdout matches "end$"', "true"),
        ('stdout[:3] == "The" and stdout[-3:] == "end" and stdout[0] == "T" and stdout[-1] == "d"', "true"),
        ('stdout != "" and has(stdout)', "true"),
        ('stdout lacks "start"', "false"),
        ('stdout lacks "secret"', "unreadable"),
        ('stdout contains "start.at"', "unreadable"),
        ('stdout matches "start.$"', "unreadable"),
        ('stdout matches "^at"', "unreadable"),
        ('stdout == "The start.at end"', "unreadable"),
        ("len(stdout) < 100", "unreadable"),
        ('stdout[5:] lacks "x"', "unreadable"),
        ("has(json(stdout))", "unreadable"),
    ],
)
def test_output_with_a_dropped_middle(text, outcome):
    result = judged(text, evidence(run(stdout=Output("The start.", 5000, "at end"))))
    assert result.outcome == outcome
    assert outcome != "unreadable" or "5,000 bytes in the middle" in result.problem
