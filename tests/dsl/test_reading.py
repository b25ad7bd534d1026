import pytest

from bench.common.replies import ApiError, Usage
from bench.common.seeds import HttpRoute, SeedFile
from bench.dsl.actions import Patience, PermissionRule, ScriptedCall, Send, Stimulus, TurnRules
from bench.dsl.diagnostics import LoadError
from bench.dsl.reading.keys import key_bytes
from bench.harnesses.harness import open_harness
from bench.interpreter.play.spec import plays_of
from bench.interpreter.preflight import preflight
from support.scenarios import fill, load_text, rules_of, scenario_of, underlined, write


def with_step(step, top=""):
    return f"{top}\nvars: {{a: x, b: x}}\nsteps:\n  - stimulus: Go.\n  - {step}\n  - assert: exit == 0\n"


def step_of(folder, step):
    """Its vars are only known during a run, so that a test may fill them with anything."""
    return scenario_of(folder, with_step(step).replace("{a: x,", "{a: '${{ json(b) }}',")).steps[1]


def test_seed(tmp_path):
    write(tmp_path, {"fixtures/a.bin": b"\xff"})
    text = """seed:
      files:
        version: 1.10
        gone: null
        ~/run: {hex: 00 ff, mode: 755, mtime: 1970-01-02}
        ../outside/data: {json: null}
        link: {link: version}
        empty: {dir: true}
        copy: {from: fixtures/a.bin}
      http: {page: {headers: {x-count: 1}, body: hi}}
      mcp: {own: {command: serve --now}, fake: {tools: {ping: {result: 1}}}}"""
    seed = fill(step_of(tmp_path, text).seed)
    assert seed.files == (
        SeedFile("version", "file", b"1.10"),
        SeedFile("gone", "delete"),
        SeedFile("~/run", "file", b"\0\xff", mode=0o755, mtime=86400),
        SeedFile("../outside/data", "file", b"null\n"),
        SeedFile("link", "link", target="version"),
        SeedFile("empty", "dir"),
        SeedFile("copy", "copy", source=tmp_path / "fixtures/a.bin"),
    )
    assert seed.http == {"/page": (HttpRoute(200, {"x-count": "1"}, "hi"),)}
    assert seed.mcp == {"own": {"command": ["sh", "-c", "serve --now"]}, "fake": {"tools": {"ping": {"result": "1"}}}}


def test_stimulus(tmp_path):
    write(tmp_path, {"prompt.txt": "Keep ${{ this }}.".encode("utf-16")})
    text = """stimulus: {prompt: {from: prompt.txt}, deny: [{shell: rm *}], stdin: {open: true}, args: [-n, 010],
        env: {A: true, B: null}, size: [80, 24], with: {shell_timeout: 2m, own: [1]}, as: second, x-note: ignored}"""
    assert fill(step_of(tmp_path, text).stimulus) == Stimulus(
        "Keep ${{ this }}.",
        deny=(PermissionRule("shell", "rm *"),),
        stdin_open=True,
        args=("-n", "010"),
        env={"A": "true", "B": None},
        size=(80, 24),
        settings={"shell_timeout": 120, "own": [1]},
        name="second",
    )


def test_turns(tmp_path):
    text = """model:
      - {calls: [{read: a, as: one}, {tool: {name: t}}], usage: {input: 3}, delay: 50ms, repeat: 2, kind: title}
      - {error: {status: 429, retry_after: 8s}, when: request.model == "m", optional: true}
      - {error: overflow}
      - {error: 500, repeat: forever}"""
    turns = step_of(tmp_path, text).turns
    first = fill(turns[0].reply)
    assert first.calls == (
        ScriptedCall("read", {"path": "a"}, "one"),
        ScriptedCall("tool", {"name": "t", "arguments": {}}),
    )
    assert (first.usage, first.delay, list(turns[0].names)) == (Usage(3, 0), 0.05, ["one"])
    assert [fill(turn.reply).error for turn in turns[1:]] == [
        ApiError(429, None, 8),
        ApiError(overflow=True),
        ApiError(500),
    ]
    assert [fill(turn.rules) for turn in turns] == [
        TurnRules(2, kind="title"),
        TurnRules(optional=True),
        TurnRules(),
        TurnRules("forever"),
    ]
    assert turns[1].when.text == 'request.model == "m"'


@pytest.mark.parametrize(
    ("written", "send"),
    [
        ("1", Send("text", "1")),
        ("{keys: Escape}", Send("keys", keys=(b"\x1b",))),
        ("{keys: [1, {text: Up}, {hex: 1b5b}]}", Send("keys", keys=(b"1", b"Up", b"\x1b["))),
        ("{resize: [26, 10]}", Send("resize", size=(26, 10))),
        ("{signal: TERM}", Send("signal", "TERM")),
        ("{call: null}", Send("call")),
        ("{close: true}", Send("close")),
    ],
)
def test_send(tmp_path, written, send):
    step = step_of(tmp_path, f"send: {written}")
    assert (fill(step.send), step.is_text) == (send, send.kind == "text")


@pytest.mark.parametrize(
    "step", ["send: ${{ act }}", "send: ${{ alias }}", "use: {fragment: do, vars: {act: '${{ act }}'}}"]
)
def test_a_send_is_text_in_the_variants_where_its_var_is(tmp_path, step):
    write(tmp_path, {"pack.yaml": "fragments:\n  do:\n    - send: ${{ act }}\n"})
    text = "vars: {act: {close: true}, alias: '${{ act }}'}\neach: {a: {act: {signal: INT}}, b: {act: Hi.}, c: {}}\n"
    scenario = scenario_of(tmp_path, f"{text}steps:\n  - stimulus: {{entry: api}}\n  - assert: running\n  - {step}\n")
    harness = open_harness("reference")
    specs = [preflight(scenario, spec, harness, allows_nesting=True) for spec, _ in plays_of(scenario)]
    assert [spec.steps[-1].is_text for spec in specs] == [False, True, False]


def test_key_names():
    expected = {"Ctrl+C": b"\3", "ctrl+d": b"\4", "Up": b"\x1b[A", "Ctrl+Left": b"\x1b[1;5D", "Shift+Tab": b"\x1b[Z"}
    expected |= {"Alt+Enter": b"\x1b\r", "F1": b"\x1bOP", "F5": b"\x1b[15~", "Delete": b"\x1b[3~", "+": b"+"}
    expected |= {"Shift+Enter": None, "Ctrl+": None, "hello": None, "": None}
    assert {name: key_bytes(name) for name in expected} == expected


def test_wait_let_and_score(tmp_path):
    text = """
        steps:
          - wait: {at_most: 1.5s}
          - let: {"near(a, b)": a - b < 1, n: 2}
          - score:
              hidden: {check.py: pass}
              modules: {one: {weight: 0.7, assert: "near(n, 2)"}, two: {weight: 0.3, assert: [n == 2, n > 1]}}
              gates: {safe: {assert: {that: n == 2, message: 12}}}
    """
    wait, let, score = scenario_of(tmp_path, text).steps
    assert (wait.until, fill(wait.patience)) == (None, Patience(at_most=1.5))
    assert [(binding.name, binding.parameters) for binding in let.bindings] == [("near", ("a", "b")), ("n", None)]
    assert [(module.weight, len(module.checks)) for module in score.modules] == [(0.7, 1), (0.3, 2)]
    assert (fill(score.gates[0].checks[0].message), fill(score.hidden)[0].content) == ("12", b"pass")


def test_templates_keep_their_type_unless_text_is_wanted(tmp_path):
    text = """model:
      - {say: "${{ a }}", think: "is ${{ b }} $x {{x}}", chunk: "${{ a }}",
         tool: {name: t, arguments: {"k${{ a }}": "${{ b }}"}}}"""
    reply = fill(step_of(tmp_path, text).turns[0].reply, a=3, b=["é", None, "${{ a }}"])
    assert (reply.say, reply.think, reply.chunk) == ("3", 'is ["é", null, "${{ a }}"] $x {{x}}', 3)
    assert reply.calls[0].arguments["arguments"] == {"k3": ["é", None, "${{ a }}"]}


@pytest.mark.parametrize(
    ("turn", "value", "rule"),
    [
        ('{say: hi, chunk: "${{ a }}"}', "many", "wrong-type"),
        ('{say: hi, chunk: "${{ a }}"}', "${{ a }}", "wrong-type"),
        ('{say: hi, fault: "${{ a }}"}', "cut-arguments", "missing-key"),
        ('{say: hi, "${{ a }}": ho}', "say", "duplicate-key"),
        ("${{ a }}", {"say": "hi", "repeat": 2}, "misplaced-template"),
        ('{write: {path: p, content: "${{ a }}"}}', {"from": "/etc/passwd"}, "outside-pack"),
    ],
)
def test_a_filled_value_is_checked_again(tmp_path, turn, value, rule):
    reply = step_of(tmp_path, f"model:\n      - {turn}").turns[0].reply
    with pytest.raises(LoadError) as caught:
        fill(reply, a=value)
    assert [(found.rule, found.span.line) for found in caught.value.diagnostics] == [(rule, 5)]


def test_a_template_inside_a_check_is_not_taken_literally(tmp_path):
    check = step_of(tmp_path, """assert: sent lacks "k=${{ a }}!" and stdout == ${{ b }}""").checks[0]
    assert check.that.text == 'sent lacks ("k=" + text(a) + "!") and stdout == (b)'


@pytest.mark.parametrize(
    "step",
    [
        "assert: exit == 0 and oops",
        "assert: 'stdout == ''é'' and oops'",
        'assert: "stdout == \\"\\u00e9\\" and oops"',
        "assert: &anchor exit == 0 and\n      oops",
        "assert: >-  # note\n      exit == 0\n      and oops",
        'assert: sent lacks "${{ a }} ${{ oops }}"',
        "send: |\n      one ${{ a }}\n\n        two ${{  oops }}",
        'seed: {files: {"${{ oops }}": x}}',
    ],
)
def test_expression_errors_point_into_the_file(tmp_path, step):
    assert [underlined(found) for found in load_text(tmp_path, with_step(step)).errors] == ["oops"]


def test_a_twin_replaces_keys_in_every_stimulus(tmp_path):
    text = """
        twin: {deny: [], mode: "${{ how }}", vars: {how: ask}}
        vars: {how: native}
        steps:
          - stimulus: One.
          - stimulus: {prompt: Two., deny: [{read: a}], as: second}
          - assert: exit == 0
    """
    scenario = scenario_of(tmp_path, text)
    runs = [fill(step.stimulus, how="ask") for step in scenario.twin.steps[:2]]
    assert runs == [Stimulus("One.", mode="ask"), Stimulus("Two.", mode="ask", name="second")]
    assert fill(scenario.steps[1].stimulus).deny == (PermissionRule("read", "a"),)


@pytest.mark.parametrize(
    ("step", "rule"),
    [
        *(
            (f"model: [{turn}]", "conflicting-keys")
            for turn in ("{error: 500, say: a}", "{read: a, shell: b}", "{calls: [{read: a}, {read: b}], as: c}")
        ),
        *(
            (f"model: [{turn}]", "missing-key")
            for turn in ("{say: a, fault: cut-arguments}", "{say: a, as: c}", "{delay: 1s}")
        ),
        *(
            (f"seed: {{files: {{{path}: a}}}}", "outside-sandbox")
            for path in ("/a", "../a", "~/../../a", "a/../../../workspace/a")
        ),
        ("model: [{error: {status: 500, midway: false}, say: a}]", "conflicting-keys"),
        ("model: [{error: {status: 500, midway: true}, fault: drop}]", "conflicting-keys"),
        ("model: [error: {status: 429, midway: true, retry_after: 1s}]", "conflicting-keys"),
        ("model: [error: {status: 429, headers: {a b: c}}]", "bad-value"),
        ("model: [{say: a, usage: {output: 5, reasoning: 6}}]", "conflicting-keys"),
        ("model: [{sya: a}]", "unknown-key"),
        ("model: []", "bad-value"),
        ("model: {say: a}", "wrong-type"),
        ("seed: {files: {a: {text: a, hex: ff}}}", "conflicting-keys"),
        ("seed: {files: {a: {text: a, mtime: soon}}}", "bad-value"),
        ("seed: {mcp: {s: {tools: {}, command: a}}}", "conflicting-keys"),
        ("stimulus: {deny: [{shell: a, read: b}]}", "conflicting-keys"),
        ("stimulus: {as: '${{ a }}'}", "misplaced-template"),
        ("stimulus: Go ${{ a", "expression-syntax"),
        ("stimulus: Go.\n    mode: ask", "unknown-key"),
        ("send: {}", "missing-key"),
        ("send: {interrupt: false}", "bad-value"),
        ("send: {keys: [Escap]}", "bad-value"),
        ("wait: 5s", "wrong-type"),
        ("wait: {until: running, timeout: 1s, at_most: 1s}", "conflicting-keys"),
        ("assert: []", "no-checks"),
        ("assert:", "wrong-type"),
        ("assert: [approx(exit, 1, 2)]", "needs-quotes"),
        ('assert: stdout contains "a #1"', "needs-quotes"),
        ('assert:\n      - stdout == "k: v"', "needs-quotes"),
        ("assert: {that: exit == 0, mesage: a}", "unknown-key"),
        ("let: {two words: 1}", "bad-value"),
        ("{}", "wrong-type"),
        ("say: hi", "unknown-key"),
    ],
)
def test_a_faulty_step_gives_one_error(tmp_path, step, rule):
    catalog = load_text(tmp_path, with_step(step))
    assert (rules_of(catalog), catalog.scenarios) == ([rule], ())


@pytest.mark.parametrize(
    ("top", "rule"),
    [
        *((f"id: {name}", "bad-value") for name in (".", "..", "a/b", '"a\\n"')),
        *((f"twin: {twin}", "bad-twin") for twin in ("{}", "{deny: []}", "{vars: {a: x}}", "{vars: {c: 1}}")),
        *((f"timeout: {time}", "bad-value") for time in ("0s", "0", "soon", "${{ a }}")),
        ("twin: {as: other}", "unknown-key"),
        ("each: {}", "bad-value"),
    ],
)
def test_a_faulty_key_gives_one_error(tmp_path, top, rule):
    assert rules_of(load_text(tmp_path, with_step("wait: running", top))) == [rule]


def test_all_errors_come_in_one_pass_and_none_follows_from_another(tmp_path):
    text = """
        var: {word: hi}
        summary: a
        summary: b
        steps:
          - stimuls: {prompt: "${{ word }}", As: first}
          - model:
              - {shell: ls, as: call, repeat: 0}
          - let: {n: 1 +}
          - assert:
              - first.exit == n and call.text contains word
              - exit == "0"
              - stdot == ""
    """
    found = [(found.span.line, found.rule) for found in load_text(tmp_path, text).diagnostics]
    assert found == [
        (1, "unknown-key"),
        (3, "duplicate-key"),
        (5, "unknown-key"),
        (5, "unknown-key"),
        (7, "bad-value"),
        (8, "expression-syntax"),
        (11, "type-mismatch"),
        (12, "unknown-name"),
    ]
