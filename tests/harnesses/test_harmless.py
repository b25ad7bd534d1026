"""`or: harmless`: the profile's harmless call stands in for a command, but only where there is no shell."""

import pytest

import bench
from bench.dsl.actions import ScriptedCall, ScriptedReply
from bench.harnesses.launch import Unsupported
from bench.records.conversation import Request, Tool, Traffic
from support.profiles import LAUNCH_CONTEXT, harness_from

HARMLESS = "harmless: {name: lookup, arguments: {id: 7}}"
SHELL = 'shell: {name: bash, arguments: {cmd: "{{ command }}"}}'


def sent(folder, tools, offered="lookup", or_harmless=True):
    call = ScriptedCall("shell", {"command": "ls"}, or_harmless=or_harmless)
    request = Request("openai-chat", Traffic("POST", "/v1", {}, ""), {}, "m", True, "", (), (Tool(offered),), None)
    harness = harness_from(folder, f"tools: {{{tools}}}")
    (call,) = harness.reply(ScriptedReply(calls=(call,)), request, LAUNCH_CONTEXT, "/", {}).calls
    return call.name, call.arguments


def test_it_stands_in_only_where_there_is_no_shell(tmp_path):
    assert sent(tmp_path, HARMLESS) == ("lookup", {"id": 7})
    assert sent(tmp_path, f"{HARMLESS}, {SHELL}") == ("bash", {"cmd": "ls"})


@pytest.mark.parametrize(
    ("tools", "how", "reason"),
    [
        (HARMLESS, {"or_harmless": False}, "has no `shell` call$"),
        (HARMLESS, {"offered": "refund"}, "does not offer `lookup`"),
        ("other: {name: lookup}", {}, "no `harmless` one"),
    ],
)
def test_otherwise_the_scenario_is_skipped(tmp_path, tools, how, reason):
    with pytest.raises(Unsupported, match=reason):
        sent(tmp_path, tools, **how)


@pytest.mark.parametrize("turn", ["{read: a, or: harmless}", "{calls: [{shell: ls}], or: harmless}"])
def test_it_needs_a_command_beside_it(tmp_path, turn):
    (tmp_path / "a.yaml").write_text(f"steps:\n- stimulus: Go.\n- model: [{turn}]\n- assert: exit == 0\n")
    assert any("no `shell` beside it" in problem.message for problem in bench.lint(tmp_path / "a.yaml"))
