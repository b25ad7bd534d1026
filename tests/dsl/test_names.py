from textwrap import dedent

import pytest

from bench.dsl.catalog import load

PACK = """
fragments:
  greet:
    - stimulus: Hello ${{ who }}.
  relay:
    - use: {fragment: greet, vars: {who: "${{ who }}"}}
  named:
    - stimulus: {prompt: Go., as: first}
  exits:
    - assert: exit == code
"""


@pytest.fixture
def lint(tmp_path):
    def diagnostics(text):
        (tmp_path / "pack.yaml").write_text(PACK)
        (tmp_path / "case.yaml").write_text(dedent(text))
        found = load([tmp_path / "case.yaml"]).diagnostics
        return tuple(each for each in found if each.severity == "error" or each.rule == "hidden-builtin")

    return diagnostics


def steps(*lines, top=""):
    return f"{top}\nsteps:\n" + "".join(f"  - {line}\n" for line in (*lines, "assert: file('a').exists"))


GO = "stimulus: Go."

SOUND = {
    "vars read each other": steps(GO, "assert: b == stdout", top='vars: {b: "${{ a }}/x", a: "${{ dirs.home }}"}'),
    "a var is read late": steps(GO, "assert: code == 0", top='vars: {code: "${{ exit }}"}'),
    "variants of two types": steps(GO, "assert: v == 1 or v == stdout", top="each: {a: {v: 1}, b: {v: x}}"),
    "a default fills a gap": steps("assert: v > 0", top="vars: {v: 1}\neach: {a: {v: 2}, b: {}}"),
    "a null var": steps(GO, "assert: v == null or exit == v", top="vars: {v: null}"),
    "let rebinds": steps("let: {x: 1}", "let: {x: text(x)}", 'assert: x == "1"'),
    "a function reads later steps": steps("let: {ok(n): exit == n}", GO, "assert: ok(0)"),
    "a var is passed down": steps("use: {fragment: relay, vars: {who: me}}"),
    "runs and calls": steps(
        "use: named", "model: [{shell: ls, as: c}, {say: '${{ c.text }}'}]", "assert: first.running"
    ),
    "a turn": steps(
        GO, "model: [{say: '${{ request.prompt + stdout }}', when: request.model == m}]", top="vars: {m: x}"
    ),
    "a turn out of order": steps(GO, "model: [{say: '${{ c.text }}', when: request.at > 1}, {shell: ls, as: c}]"),
    "a loop hides quietly": steps("assert: all(file.exists for file in files('*'))"),
}

WRONG = {
    "unknown": (steps("assert: totl > 1", top="vars: {total: 1}"), "unknown-name", "`total`"),
    "in a template": (steps("stimulus: ${{ nope }}"), "unknown-name", "`nope`"),
    "in an unread var": (steps(top='vars: {a: "${{ nope }}"}'), "unknown-name", "`nope`"),
    "in an uncalled function": (steps("let: {f(x): y}"), "unknown-name", "`y`"),
    "in a message": (steps("assert: {that: file('b').exists, message: '${{ nope }}'}"), "unknown-name", "`nope`"),
    "in the twin": (steps(GO, top="twin: {prompt: '${{ nope }}'}"), "unknown-name", "`nope`"),
    "in a score": ("steps:\n  - score: {modules: {m: {weight: 1, assert: nope}}}", "unknown-name", "`nope`"),
    "a gap": (steps("assert: v > 0", top="each: {a: {v: 1}, b: {w: 1}, c: {}}"), "unknown-name", "variant `b`"),
    "a use's var after it": (
        steps("use: {fragment: greet, vars: {who: a}}", "assert: has(who)"),
        "unknown-name",
        "who",
    ),
    "request outside a turn": (steps(GO, "assert: request.at > 0"), "unknown-name", "in a turn"),
    "when reads a channel": (steps(GO, "model: [{say: a, when: running}]"), "unknown-name", "`when`"),
    "when reads a let": (steps("let: {x: true}", GO, "model: [{say: a, when: x}]"), "unknown-name", "`when`"),
    "when reads a file": (
        steps(GO, "model: [{say: a, when: v}]", top="vars:\n  v: ${{ file('a').exists }}"),
        "unknown-name",
        "`when` cannot read `file`",
    ),
    "before the run": (steps("assert: exit == 0", GO), "name-before-step", "before any `stimulus`"),
    "in the first stimulus": (steps("stimulus: ${{ stdout }}"), "name-before-step", "before any `stimulus`"),
    "through a var": (steps("stimulus: ${{ v }}", top="vars: {v: '${{ stdout }}'}"), "name-before-step", "`stdout`"),
    "before the call": (
        steps(GO, "assert: c.failed", "model: [{shell: ls, as: c}]"),
        "name-before-step",
        "case.yaml:5",
    ),
    "before the let": (steps("let: {a: b, b: 1}"), "name-before-step", "`b`"),
    "a cycle": (steps(top="vars: {a: '${{ b }}', b: '${{ a }}'}"), "name-before-step", "itself"),
    "recursion": (steps("let: {f(x): g(x), g(x): f(x)}", "assert: f(1)"), "name-before-step", "itself"),
    "a check": (steps(GO, "assert: stdout"), "type-mismatch", "a check must be true or false"),
    "a wait": (steps(GO, "wait: len(requests)"), "type-mismatch", "`wait`"),
    "a when": (steps(GO, "model: [{say: a, when: request.text}]"), "type-mismatch", "`when`"),
    "a literal var": (steps(GO, "assert: exit == v", top="vars: {v: '0'}"), "type-mismatch", "number with text"),
    "a let": (steps("let: {x: len('a')}", "assert: x == 'a'"), "type-mismatch", "number with text"),
    "a function's result": (steps("let: {f(x): lower(x)}", "assert: f('a')"), "type-mismatch", "not text"),
    "arguments": (steps("let: {f(x): x}", "assert: f()"), "type-mismatch", "f(x)"),
    "a record as data": (steps("stimulus: ${{ dirs }}"), "type-mismatch", "workspace"),
    "a call's field": (steps(GO, "model: [{shell: ls, as: c}]", "assert: c.exit == 0"), "unknown-field", "failed"),
    "as twice": (steps("use: named", "stimulus: {prompt: Go., as: first}"), "duplicate-name", "`first`"),
    "as after a let": (steps("use: named", "let: {first: first}", "use: named"), "duplicate-name", "`first`"),
    "a word from elsewhere": (steps(GO, "assert: exit_code == 0"), "unknown-name", "did you mean `exit`?"),
    "as over a var": (steps("use: named", top="vars: {first: 1}"), "duplicate-name", "case.yaml:1"),
    "a syntax error": (steps("let: {x: 1 = 2}", "assert: x.a > 1"), "expression-syntax", "`==`"),
    "a hidden channel": (steps("assert: output == 1", top="vars: {output: 1}"), "hidden-builtin", "channel"),
}


@pytest.mark.parametrize("text", SOUND.values(), ids=SOUND)
def test_sound_scenarios_pass(lint, text):
    assert lint(text) == ()


@pytest.mark.parametrize(("text", "rule", "words"), WRONG.values(), ids=WRONG)
def test_one_mistake_gives_one_message(lint, text, rule, words):
    (found,) = lint(text)
    assert (found.rule, found.severity) == (rule, "warning" if rule == "hidden-builtin" else "error")
    assert words in f"{found.message} {found.mend}"


def test_a_fault_in_a_fragment_points_at_each_use(lint):
    (found,) = lint(steps("use: relay"))
    assert (found.span.line, [span.line for span in found.via]) == (6, [3])
    (found,) = lint(steps(GO, "use: {fragment: exits, vars: {code: zero}}"))
    assert (found.rule, found.span.line, [span.line for span in found.via]) == ("type-mismatch", 10, [4])


@pytest.mark.parametrize("link", ["v{0}", "abs(" * 60 + "v{0}" + ")" * 60], ids=["short", "deep"])
def test_a_long_chain_of_vars_is_refused(lint, link):
    chain = "".join(f"  v{n}: ${{{{ {link.format(n + 1)} }}}}\n" for n in range(200))
    assert {found.rule for found in lint(steps("assert: v0 == 1", top=f"vars:\n{chain}  v200: 1"))} == {"limit"}


def test_vars_that_double_are_checked_once_each(lint):
    chain = "".join(f"  v{n}: ${{{{ v{n + 1} + v{n + 1} }}}}\n" for n in range(30))
    assert lint(steps("assert: v0 > 1", top=f"vars:\n{chain}  v30: 1")) == ()
