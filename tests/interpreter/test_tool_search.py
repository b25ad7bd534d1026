"""An `mcp` call on a harness that keeps its tools behind a search."""

import json

import pytest

from support.running import PUPPET, execute, results

AGENT = """
tools = [{"type": "tool_search", "execution": "client"}]
items = [{"role": "user", "content": "Hi"}]
while (item := post({"model": "m", "input": items, "tools": tools}, "/v1/responses")["output"][0])["type"] != "message":
    print(item["type"])
    if item["type"] == "tool_search_call":
        found = [{"type": "function", "name": name} for name in FOUND if name in item["arguments"]["query"]]
        items += [item, {"type": "tool_search_output", "call_id": item["call_id"], "tools": found}]
    else:
        items += [item, {"type": "function_call_output", "call_id": item["call_id"], "output": "ok"}]
"""
PROFILE = {
    "name": "searcher",
    "extends": PUPPET,
    "protocol": "openai-responses",
    "mcp": {},
    "tools": {"mcp": {"name": "{{ tool }}", "arguments": "{{ arguments }}"}},
    "side_requests": None,
}


@pytest.mark.parametrize(
    ("found", "calls", "offered"),
    [
        (["order"], ["tool_search_call", "function_call", "function_call"], "first.offered and second.offered"),
        ([], ["tool_search_call", "function_call"] * 2, "not first.offered and not second.offered"),
    ],
)
def test_a_tool_is_offered_only_if_the_search_finds_it(tmp_path, found, calls, offered):
    call = {"mcp": {"server": "shop", "tool": "order", "arguments": {}}}
    steps = [
        {"seed": {"mcp": {"shop": {"tools": {"order": {}}}}}},
        {"stimulus": f"FOUND = {found}{AGENT}"},
        {"model": [call | {"as": "first"}, call | {"as": "second"}]},
        {"assert": [offered, "len(requests) == 3", "stdout == " + json.dumps("\n".join(calls) + "\n")]},
    ]
    (tmp_path / "s.yaml").write_text(json.dumps({"steps": steps}))
    (tmp_path / "searcher.yaml").write_text(json.dumps(PROFILE))
    (result,) = results(execute("s.yaml", "-H", "searcher.yaml", "--format", "json", cwd=tmp_path)).values()
    assert (result["verdict"], result["reason"]) == ("pass", None)
