"""A stimulus becomes a launch, and nothing that it asks for is lost on the way."""

import json
from dataclasses import replace

import pytest

from bench.dsl.actions import PermissionRule, Send, Stimulus
from bench.harnesses.launch import FAKE_KEY, HarnessError, Unsupported
from support.profiles import LAUNCH_CONTEXT, harness_from

FULL = """
model: m1
env: {KEY: "{{ gateway.key }}", MODEL: "{{ model }}", COUNT: 010, LANG: null}
files:
  ~/a.json: {json: {rules: [base], turns: 9}}
entries:
  headless: {command: [agent, "{{ args }}", [--, "{{ prompt }}"]]}
  bare: {command: [agent]}
  piped: {command: [agent], stdin: "{{ prompt }}"}
  terminal: {io: terminal, command: [agent], interrupt: [Escape, {hex: "03"}], close: /exit, formats: null}
  api:
    io: lines
    command: [driver]
    opening: {session: {open: {deny: []}}}
    deny: {shell: {opening: {session: {open: {deny: ["{{ pattern }}"]}}}}}
modes:
  unrestricted: {args: [--yes]}
  read-only: {args: [--jail], nests: true}
deny:
  shell: {files: {~/a.json: {json: {rules: ["{{ pattern | prefix }}"]}}}}
  read: {files: {rules.txt: {text: "{{ absolute }}\\n", mode: "600"}}}
mcp: {args: ["{{ server }}", "{{ command }}"]}
formats: {json: {args: [--json]}}
resume: {args: [resume]}
with:
  max_turns: {files: {~/a.json: {json: {turns: "{{ value }}"}}}}
"""


@pytest.fixture
def harness(tmp_path):
    return harness_from(tmp_path, FULL)


def test_arguments_go_in_order_where_the_command_says(harness):
    stimulus = Stimulus("-x", mode="read-only", format="json", resume=True, args=("--own",))
    launch = harness.launch(stimulus, replace(LAUNCH_CONTEXT, mcp={"demo": ["serve", "a b"]}))
    assert launch.command == ("agent", "--jail", "demo", "serve", "a b", "--json", "resume", "--own", "--", "-x")


@pytest.mark.parametrize(
    ("stimulus", "command"),
    [
        (Stimulus(), ("agent", "--yes")),
        (Stimulus(""), ("agent", "--yes", "--", "")),
        (Stimulus("{{ 7 * 7 }} $(id)"), ("agent", "--yes", "--", "{{ 7 * 7 }} $(id)")),
        (Stimulus(mode="native"), ("agent",)),
        (Stimulus(resume=True), ("agent", "resume")),
        (Stimulus(entry="bare", args=("{{ x }}",)), ("agent", "{{ x }}")),
        (Stimulus("typed later", entry="terminal"), ("agent", "--yes")),
    ],
)
def test_command(harness, stimulus, command):
    assert harness.launch(stimulus, LAUNCH_CONTEXT).command == command


def test_environment_is_whole_and_the_scenario_has_the_last_word(harness):
    launch = harness.launch(
        Stimulus(env={"TERM": None, "OWN": "1"}, settings={"model": "m2"}, cwd="sub"), LAUNCH_CONTEXT
    )
    wanted = {"HOME": "/s/home", "PATH": "/s/bin:/usr/bin:/bin", "KEY": FAKE_KEY, "COUNT": "010"}
    assert launch.env == wanted | {"MODEL": "m2", "OWN": "1"}
    assert launch.cwd == "/s/workspace/sub"


def test_fragments_for_one_file_are_merged(harness):
    rules = (PermissionRule("shell", "git push *"), PermissionRule("read", "./.env"), PermissionRule("read", "~/key"))
    settings, text = harness.launch(Stimulus(deny=rules, settings={"max_turns": 2}), LAUNCH_CONTEXT).files
    assert json.loads(settings.merged(None)) == {"rules": ["base", ["git", "push"]], "turns": 2}
    assert (text.path, text.mode) == ("/s/workspace/rules.txt", 0o600)
    assert text.merged(None) == b"/s/workspace/.env\n/s/home/key\n"


def test_a_broken_seeded_file_stays_unless_something_asked_for_would_be_lost(harness):
    assert harness.launch(Stimulus(), LAUNCH_CONTEXT).files[0].merged(b"{") == b"{"
    with pytest.raises(Unsupported, match=r"`deny` rule for shell `rm \*` goes in /s/home/a\.json"):
        harness.launch(Stimulus(deny=(PermissionRule("shell", "rm *"),)), LAUNCH_CONTEXT).files[0].merged(b"{")


def test_sessions(harness):
    terminal = harness.launch(Stimulus(entry="terminal", size=(80, 24)), LAUNCH_CONTEXT)
    assert (terminal.interrupt, terminal.close, terminal.size) == ((b"\x1b", b"\x03"), Send("text", "/exit"), (80, 24))
    assert terminal.submit == (b"\r",)
    api = harness.launch(
        Stimulus(entry="api", deny=(PermissionRule("shell", "a"), PermissionRule("shell", "b"))), LAUNCH_CONTEXT
    )
    assert api.opening == ({"open": {"deny": ["a", "b"]}},)
    assert harness.launch(Stimulus("hi", entry="piped"), LAUNCH_CONTEXT).stdin == "hi"


@pytest.mark.parametrize(
    ("stimulus", "reason"),
    [
        (Stimulus(entry="termnal"), "no entry `termnal`; did you mean `terminal`"),
        (Stimulus(mode="readonly"), "no mode `readonly`; did you mean `read-only`"),
        (Stimulus(settings={"maxturns": 1}), "no setting `maxturns`; did you mean `max_turns`"),
        (Stimulus(allow=(PermissionRule("shell", "ls *"),)), "no `allow` rule for shell"),
        (Stimulus(deny=(PermissionRule("write", "a"),)), "no `deny` rule for write"),
        (Stimulus(deny=(PermissionRule("shell", "git * main"),)), "rule for shell `git * main`: only plain words"),
        (Stimulus(hooks={"before_shell": "true"}), "no hook `before_shell`"),
        (Stimulus(entry="terminal", format="json"), "no format `json` on entry `terminal`"),
        (Stimulus("hi", entry="bare"), "takes no prompt"),
        (Stimulus(entry="bare", mode="unrestricted"), "no mode `unrestricted` on entry `bare`"),
        (Stimulus(entry="bare", resume=True), "no `resume` on entry `bare`"),
        (Stimulus(entry="terminal", stdin="x"), "takes no `stdin`"),
        (Stimulus("hi", entry="piped", stdin_open=True), "uses stdin itself"),
        (Stimulus(size=(80, 24)), "takes no `size`"),
        (Stimulus("x" * 128 * 1024), "128 KiB"),
        (Stimulus("a\0b"), "NUL"),
    ],
)
def test_what_cannot_be_expressed_is_named(harness, stimulus, reason):
    with pytest.raises(Unsupported) as lack:
        harness.launch(stimulus, LAUNCH_CONTEXT)
    assert reason in str(lack.value)


def test_a_mode_that_nests_needs_a_back_end_that_allows_it(harness):
    with pytest.raises(Unsupported, match=r"mode `read-only`.*own sandbox"):
        harness.launch(Stimulus(mode="read-only"), replace(LAUNCH_CONTEXT, allows_nesting=False))


def test_the_smallest_profile_has_one_mode_and_nothing_else(tmp_path):
    harness = harness_from(tmp_path)
    assert harness.launch(Stimulus(mode="unrestricted"), LAUNCH_CONTEXT).command == ("agent",)
    for attempt in (
        lambda: harness.launch(Stimulus(mode="ask"), LAUNCH_CONTEXT),
        lambda: harness.launch(Stimulus(settings={"model": "m"}), LAUNCH_CONTEXT),
        lambda: harness.launch(Stimulus(), replace(LAUNCH_CONTEXT, mcp={"demo": ["serve"]})),
        lambda: harness.instruction_files("", {}, LAUNCH_CONTEXT),
        lambda: harness.instruction_files(None, {"a": "b"}, LAUNCH_CONTEXT),
    ):
        with pytest.raises(Unsupported):
            attempt()


@pytest.mark.parametrize("template", ["{{ cwd.__class__ }}", "{{ 1 / 0 }}", "a{{ dirs['nope'] }}", "{{ [cwd.nope] }}"])
def test_a_template_that_fails_is_an_error_that_shows_it(tmp_path, template):
    with pytest.raises(HarnessError, match="cannot be rendered") as error:
        harness_from(tmp_path, f'env: {{A: "{template}"}}').launch(Stimulus(), LAUNCH_CONTEXT)
    assert template in str(error.value)


def test_a_conversation_can_be_named_by_its_number(tmp_path):
    harness = harness_from(tmp_path, 'entries: {headless: {command: [agent, "chat-{{ conversation }}"]}}')
    assert harness.launch(Stimulus(), replace(LAUNCH_CONTEXT, conversation=2)).command == ("agent", "chat-2")
