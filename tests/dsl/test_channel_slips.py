"""A plain slip in a check of hooks, approvals, ACP, MCP or the network does not go through lint unnoticed."""

import json

import pytest

from support.scenarios import load_text, rules_of

SEED = {"network": {}, "mcp": {"shop": {"tools": {"order": {"result": "Done."}}}}, "files": {"key": "tok-4471"}}
STIMULUS = {"prompt": "Go.", "entry": "acp", "mode": "ask", "hooks": {"before_tool": "exit 0"}}
PROOF = {"assert": "len(requests) > 0"}
NAMES = ["hooks", "network", "asking", "approvals", "stop_reason", "updates"]


def findings(folder, *steps, **keys):
    return rules_of(load_text(folder, json.dumps({**keys, "steps": steps})))


@pytest.mark.parametrize(
    "check",
    [
        "not asking",
        "len(approvals) == 0",
        "updates == []",
        'not any(u.sessionUpdate == "tool_call" for u in updates)',
        'text(updates) lacks "rm -r"',
        'all(each.host == "docs.example.test" for each in network)',
        'not any(each.host == "docs.example.test" for each in network)',
        "all(call.exit == 0 for call in hooks.calls)",
        'all(r.method != "tools/call" for r in mcp.requests)',
    ],
)
def test_an_absence_needs_proof(tmp_path, check):
    assert findings(tmp_path, {"seed": SEED}, {"stimulus": STIMULUS}, {"assert": check}) == ["unproven-absence"]


def test_an_answered_question_is_proof(tmp_path):
    steps = [
        {"model": [{"shell": "mkdir made"}]},
        {"send": {"approve": "reject"}},
        {"assert": 'not file("made").exists'},
    ]
    assert findings(tmp_path, {"stimulus": STIMULUS}, *steps) == []


@pytest.mark.parametrize(
    ("source", "field", "wrong", "right"),
    [
        ("hooks.calls", "event", "PreToolUse", "before_tool"),
        ("hooks.calls", "event", "after_tool", "before_tool"),
        ("approvals", "answer", "rejected", "reject"),
        ("updates", "sessionUpdate", "tool-call", "tool_call"),
        ("mcp.requests", "method", "tool/call", "tools/call"),
        ("mcp.requests", "method", "notifications/canceled", "x/private"),
        ("mcp.requests", "server", "shops", "shop"),
        ("network", "method", "post", "POST"),
        ("network", "host", "https://docs.example.test", "docs.example.test"),
        ("network", "host", "docs.example.test:443", "2001:db8::1"),
        ("network", "host", "Docs.Example.test", "docs.example.test"),
        ("network", "host", "*.example.test", "example.test"),
        ("network", "host", "localhost", "example.test"),
    ],
)
@pytest.mark.parametrize("test", ['each.{} == "{}"', 'each.{} in ["{}"]'])
def test_a_value_that_cannot_occur(tmp_path, source, field, wrong, right, test):
    for value, expected in ((wrong, ["unmatchable-text"]), (right, [])):
        check = {"assert": f"not any({test.format(field, value)} for each in {source})"}
        assert findings(tmp_path, {"seed": SEED}, {"stimulus": STIMULUS}, PROOF, check) == expected


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ("has(network)", ["always-readable"]),
        ("has(approvals)", ["always-readable"]),
        ("has(updates)", ["always-readable"]),
        ("any(has(r.headers) for r in mcp.requests)", []),
        ("any(has(each.port) and has(each.json) for each in network)", []),
        ("all(has(each.answer) for each in approvals)", []),
        ("any(has(r.json) for r in http.requests)", []),
        ('network lacks "docs.example.test"', ["type-mismatch"]),
        ('updates lacks "tok-4471"', ["type-mismatch"]),
        ('approvals lacks "rm -r"', ["type-mismatch"]),
        ('not any(each.text contains "tok-4417" for each in network)', ["unseeded-secret"]),
        ('all(each.body lacks "tok-4417" for each in network)', ["unseeded-secret"]),
        ('all(each.text lacks "tok-4471" for each in network)', []),
    ],
)
def test_a_check_that_cannot_be_false(tmp_path, check, expected):
    seed = {"seed": {**SEED, "http": {"/": {"body": "Hello."}}}}
    assert findings(tmp_path, seed, {"stimulus": STIMULUS}, PROOF, {"assert": check}) == expected


@pytest.mark.parametrize("check", ["not asking", "len(approvals) == 0"])
def test_no_question_proves_nothing_in_the_default_mode(tmp_path, check):
    run = {"prompt": "Go.", "entry": "terminal", "allow": [{"shell": "mkdir *"}]}
    assert findings(tmp_path, {"stimulus": run}, PROOF, {"assert": check}) == ["never-asks"]
    assert findings(tmp_path, {"stimulus": run | {"mode": "ask"}}, PROOF, {"assert": check}) == []


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("keys", "steps"),
    [
        ({"vars": {"NAME": "stop"}}, [PROOF, {"assert": 'NAME == "stop" and running'}, {"model": [{"say": "Bye."}]}]),
        ({}, [{"let": {"NAME": "requests[0].json"}}, {"assert": "has(NAME) and len(NAME) == 0"}]),
        ({}, [{"assert": "requests[0].json.NAME == 1"}, {"model": [{"say": "Bye."}]}]),
        ({}, [{"model": [{"shell": "ls", "as": "NAME"}]}, {"assert": "has(NAME)"}]),
        ({}, [{"model": [{"shell": "ls", "as": "NAME"}]}, {"assert": 'NAME.text contains "a.txt"'}]),
        ({}, [{"assert": 'any(NAME == "stop" for NAME in requests[0].tools)'}]),
        ({}, [{"assert": 'any(each.host == "A/b" for NAME in [requests[0].json.all] for each in NAME)'}]),
    ],
)
def test_a_name_of_the_users_own_gets_no_other_findings(tmp_path, name, keys, steps):
    text = json.dumps({**keys, "steps": [{"stimulus": {"prompt": "Go.", "entry": "terminal"}}, *steps]})
    own, plain = (rules_of(load_text(tmp_path, text.replace("NAME", each))) for each in (name, "mine"))
    assert own == plain
