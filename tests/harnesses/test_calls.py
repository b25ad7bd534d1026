"""Scripted turns in a harness's terms, and requests read by its rules."""

import json

import jsonschema
import pytest

from bench.dsl.actions import ScriptedCall, ScriptedReply
from bench.harnesses.calls import Target
from bench.harnesses.harness import open_harness
from bench.harnesses.launch import Unsupported
from bench.records.conversation import Call, Message, Request, Tool, ToolResult, Traffic
from support.profiles import LAUNCH_CONTEXT, harness_from

TOOLS = """
tools:
  shell: {name: bash, arguments: {cmd: "{{ command }}", wait: 30}}
  read: {shell: "cat {{ path | shell }}"}
  write: {name: put, arguments: {file: "{{ absolute }}", text: "{{ content }}"}}
  edit: {name: patch, input: "{{ whole_lines(old, new, current) }}"}
  mcp: {namespace: "mcp_{{ server }}", name: "{{ tool }}", arguments: "{{ arguments }}"}
finish: {shell: "echo {{ say | shell }}"}
"""


def request(*messages, tools=(), headers=None, schema=None):
    traffic = Traffic("POST", "/v1", headers or {}, "")
    return Request("openai-chat", traffic, {}, "m", True, "Be brief.", messages, tools, schema)


def tool(name, *arguments):
    return Tool(name, {"properties": {argument: {} for argument in arguments}})


def reply(harness, operation, arguments, offered=(), say=None):
    scripted = ScriptedReply(say, calls=(ScriptedCall(operation, arguments),))
    files = {"a": Target("one two\n")}
    return harness.reply(scripted, request(tools=offered), LAUNCH_CONTEXT, "/s/workspace/sub", files)


@pytest.mark.parametrize(
    ("operation", "arguments", "call"),
    [
        ("read", {"path": "~/a b"}, Call("", "bash", {"cmd": "cat '/s/home/a b'", "wait": 30})),
        (
            "write",
            {"path": "a", "content": "{{ x }}"},
            Call("", "put", {"file": "/s/workspace/sub/a", "text": "{{ x }}"}),
        ),
        ("mcp", {"server": "s", "tool": "t", "arguments": {"n": None}}, Call("", "t", {"n": None}, False, "mcp_s")),
        (
            "tool",
            {"name": "shell", "arguments": {"command": "ls", "x": 1}},
            Call("", "bash", {"cmd": "ls", "wait": 30, "x": 1}),
        ),
        ("tool", {"name": "write", "arguments": {"content": "x"}}, Call("", "put", {"text": "x"})),
        ("tool", {"name": "shell", "arguments": "{broken"}, Call("", "bash", "{broken")),
        ("tool", {"name": "patch", "arguments": "raw"}, Call("", "patch", "raw", freeform=True)),
        ("tool", {"name": "other", "arguments": {"a": 1}}, Call("", "other", {"a": 1})),
    ],
)
def test_calls(tmp_path, operation, arguments, call):
    assert reply(harness_from(tmp_path, TOOLS), operation, arguments).calls == (call,)


@pytest.mark.parametrize(
    ("operation", "arguments", "reason"),
    [
        ("glob", {"pattern": "*"}, "no `glob` call"),
        ("edit", {"path": "a", "old": "two", "new": "2"}, "part of a line"),
        ("tool", {"name": "read", "arguments": {"path": "a", "limit": 1}}, "cannot be sent other ones"),
    ],
)
def test_calls_that_cannot_be_expressed(tmp_path, operation, arguments, reason):
    with pytest.raises(Unsupported, match=reason):
        reply(harness_from(tmp_path, TOOLS), operation, arguments)


def test_only_a_tool_of_its_own_is_native(tmp_path):
    wanted = {"native-write", "native-edit", "harness-agent", "protocol-openai-chat"}
    assert harness_from(tmp_path, TOOLS).capabilities == wanted


def test_text_alone_gains_the_finishing_call(tmp_path):
    harness = harness_from(tmp_path, TOOLS)
    finished = harness.reply(ScriptedReply("All done"), None, LAUNCH_CONTEXT, "/", {})
    assert (finished.say, finished.calls) == ("All done", (Call("", "bash", {"cmd": "echo 'All done'", "wait": 30}),))
    assert len(reply(harness, "shell", {"command": "ls"}, say="Looking.").calls) == 1
    assert harness.reply(ScriptedReply("All do", finish="length"), None, LAUNCH_CONTEXT, "/", {}).calls == ()


def test_a_write_may_quote_the_file_that_it_replaces(tmp_path):
    harness = harness_from(tmp_path, "tools: {write: {text: \"{{ current or 'nothing' }} -> {{ content }}\"}}")
    assert reply(harness, "write", {"path": "a", "content": "x"}).say == "one two\n -> x"
    assert reply(harness, "write", {"path": "b", "content": "x"}).say == "nothing -> x"


def test_calls_as_text(tmp_path):
    harness = harness_from(tmp_path, 'tools: {write: {text: "{{ path }}: {{ content }}"}}')
    written = reply(harness, "write", {"path": "a", "content": "x"}, say="Here.")
    assert (written.say, written.calls) == ("Here.\na: x", ())
    with pytest.raises(Unsupported):
        reply(harness, "tool", {"name": "other"})


@pytest.mark.parametrize(
    ("operation", "arguments", "offered", "name", "sent"),
    [
        ("shell", {"command": "ls"}, [tool("run_command", "cmd")], "run_command", {"cmd": "ls"}),
        ("shell", {"command": "ls"}, [tool("exec", "command"), tool("bash", "command")], "bash", {"command": "ls"}),
        ("shell", {"command": "ls"}, [], "bash", {"command": "ls"}),
        ("read", {"path": "a"}, [tool("tool_ViewFile", "filePath")], "tool_ViewFile", {"filePath": "a"}),
        (
            "edit",
            {"old": "a", "new": "b"},
            [tool("Edit", "old_str", "new_str")],
            "Edit",
            {"old_str": "a", "new_str": "b"},
        ),
        (
            "tool",
            {"name": "read", "arguments": {"path": 1, "file": 2}},
            [tool("cat", "file")],
            "cat",
            {"path": 1, "file": 2},
        ),
        ("tool", {"name": "odd", "arguments": {"path": 1}}, [tool("cat", "file")], "odd", {"path": 1}),
        ("mcp", {"server": "a-b", "tool": "c", "arguments": {}}, [tool("c"), tool("mcp_a_b_c")], "mcp_a_b_c", {}),
    ],
)
def test_auto(tmp_path, operation, arguments, offered, name, sent):
    harness = harness_from(tmp_path, "tools: auto")
    assert reply(harness, operation, arguments, tuple(offered)).calls == (Call("", name, sent),)


def test_a_profiles_own_synonyms(tmp_path):
    harness = harness_from(tmp_path, "tools: auto\nsynonyms: {tools: [[shell, go]], prefixes: [my_]}")
    offered = (tool("bash", "command"), tool("my_go", "cmd"))
    assert reply(harness, "shell", {"command": "ls"}, offered).calls == (Call("", "my_go", {"cmd": "ls"}),)


READING = """
side_requests:
  title: {when: [{tools: false, schema: title}, {headers: {x-kind: ^title$}}]}
  compaction: {when: [{last: Sum up, system: brief}], reply: "{{ summary }}"}
notes: [^<note>]
failure: '^Error:'
owns: [memory/, "*.log"]
"""


def test_kinds_of_request(tmp_path):
    harness, summing = harness_from(tmp_path, READING), Message("user", ("Sum up.",))
    titled = {"properties": {"title": {}}}
    assert harness.kind_of(request(schema=titled)) == "title"
    assert harness.kind_of(request(schema=titled, tools=(tool("a"),))) == "main"
    assert harness.kind_of(request(headers={"x-kind": "title"})) == "title"
    assert harness.kind_of(request(summing, Message("system", ("note",)))) == "compaction"
    assert harness.kind_of(request(summing, Message("assistant", ("Yes.",)))) == "main"
    assert harness.side_reply("compaction", request()).say == "{{ summary }}"


def test_a_side_reply_fits_the_requests_schema(tmp_path):
    fields = {"a": {"type": "string"}, "b": {"enum": ["x"]}, "c": {"type": "integer", "minimum": 1}}
    fields["d"] = {"type": "array", "minItems": 1, "items": {"type": ["boolean", "null"]}}
    schema = {"type": "object", "properties": fields, "required": [*fields]}
    jsonschema.validate(
        json.loads(harness_from(tmp_path, READING).side_reply("title", request(schema=schema)).say), schema
    )


def test_the_prompt_is_the_users_last_text(tmp_path):
    harness = harness_from(tmp_path, READING)
    messages = [Message("user", ("old",)), Message("user", ("<note>a", "new"))]
    messages += [Message("tool", result=ToolResult("1", "output")), Message("user", ("<note>b",))]
    assert harness.prompt_of(request(*messages)) == "new"
    assert harness.prompt_of(request(messages[-1])) is None


def test_failures_and_own_files(tmp_path):
    harness = harness_from(tmp_path, READING)
    assert (harness.failed("Error: no"), harness.failed("fine \ud800")) == (True, False)
    assert harness_from(tmp_path).failed("Error: no") is None
    assert [path for path in ("memory/a/b", "memory.md", "a.log") if harness.owns(path)] == ["memory/a/b", "a.log"]


@pytest.mark.parametrize("name", ["claude-code", "gemini-cli", "nanobot", "openclaw", "kimi-code"])
def test_a_fetch_that_could_never_reach_the_fixture_is_skipped(name):
    harness = open_harness(name)
    with pytest.raises(Unsupported, match="cannot express this `fetch`: its fetch"):
        reply(harness, "fetch", {"url": "http://127.0.0.1:9/page"})
    assert "https://example.com/" in str(reply(harness, "fetch", {"url": "https://example.com/"}).calls[0].arguments)
