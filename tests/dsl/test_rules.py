"""Each rule has a failing and a passing case under cases/. BENCH_REFRESH=1 makes docs/lint.md from them."""

import os
import re
from difflib import Differ
from pathlib import Path

import pytest

from bench.dsl.catalog import load
from bench.dsl.rules import GROUPS, RULES
from bench.interpreter.linting import lint
from support.needs import ROOT
from support.scenarios import SOUND, load_text, rules_of, write

CASES = Path(__file__).with_name("cases")
PAGE = ROOT / "docs" / "lint.md"
MARK = "<!-- Made from dsl/rules and tests/dsl/cases by `BENCH_REFRESH=1 pytest tests/dsl/test_rules.py`. -->\n"
NEED_A_HARNESS = ("would-skip",)


def case(rule, outcome):
    """A file, or the pack.yaml of a folder."""
    path = CASES / rule / f"{outcome}.yaml"
    return path if os.path.lexists(path) else CASES / rule / outcome / "pack.yaml"


def findings(rule, outcome):
    return lint([case(rule, outcome)], ["reference"] if rule in NEED_A_HARNESS else [])[0]


def is_reported(rule):
    return rule != "unreadable-file" and any(found.rule == rule for found in findings(rule, "fail"))


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule != "unreadable-file"])
def test_a_rule_flags_its_failing_case_alone(rule):
    assert [(found.rule, found.severity) for found in findings(rule, "fail")] == [(rule, RULES[rule].severity)]
    assert findings(rule, "pass") == []


def test_an_unreadable_file(tmp_path):
    """Its case is a dangling link, which would trouble other tools if it were kept under cases/."""
    (tmp_path / "it.yaml").symlink_to("real")
    assert rules_of(load([tmp_path])) == ["unreadable-file"]
    assert rules_of(load([write(tmp_path, {"real": SOUND})])) == []


def test_sound_scenarios_get_no_warning():
    catalog = load([CASES / "sound.yaml"])
    assert [str(found) for found in catalog.diagnostics] == []
    assert len(catalog.scenarios) > 10


@pytest.mark.parametrize(
    ("steps", "rule"),
    [
        ("send: Hello.", "no-run"),
        ("model: [{error: 500, repeat: forever}, {say: Hi.}]\n  - assert: running", "unplayable-turn"),
        ("model: [{say: Hi., when: false}]", "unplayable-turn"),
        ("seed: {run: x}\n  - seed:\n      run: echo 'a  # b' > c", "cut-by-comment"),
        ("wait: false", "endless-wait"),
        ("assert: len(requests) >= 0", "constant-check"),
        ("assert: stdout == stdout", "constant-check"),
        ('assert: exit == 0 and output contains "Go."', "echoed-text"),
        ('model: [shell: echo mark]\n  - assert: results[0].text contains "mark"', "echoed-text"),
        ("assert: sent lacks secret\nvars: {secret: hunter2}", "unseeded-secret"),
        (r'assert: not file("src\new.txt").exists', "unmatchable-text"),
        ('assert: stdout lacks "Error.*key"', "unmatchable-text"),
        (r'assert: not stdout contains "code \d+"', "unmatchable-text"),
        ('assert: stdout lacks "${word}"\nvars: {word: a}', "unmatchable-text"),
        ('assert: changes.created lacks "./a"', "unmatchable-text"),
        ('assert: not any(m.role == "model" for m in requests[0].messages)', "unmatchable-text"),
        ('seed: {files: {notes.txt: a}}\n  - assert: not file("note.txt").changed', "unmatchable-text"),
        ('assert: stdout lacks "error|failure"', "unmatchable-text"),
        ('assert: stop_reason != "canceled"', "unmatchable-text"),
        ("stimulus: {entry: acp}\n  - send: {keys: [Escape]}", "no-run"),
        ('assert: requests[0].messages[-1].role != "Tool"', "unmatchable-text"),
        ('assert: not any(r.protocol == "openai" for r in requests)', "unmatchable-text"),
        ('seed: {files: {"{{case.name}}": a}}\nvars: {case: {name: a}}', "missing-dollar"),
        ("assert: exit == 0\nneeds: program-git, program-node", "comma-list"),
        ("stimulus: {entry: termnal}", "unknown-mode"),
        ("stimulus: {prompt: Go., with: {max_turn: 3}}", "unknown-mode"),
        ("assert: exit == 0\nneeds: [native_read]", "unknown-mode"),
    ],
)
def test_other_forms_of_a_warning(tmp_path, steps, rule):
    catalog = load_text(tmp_path, f"{SOUND}  - {steps}\n")
    assert (rules_of(catalog), len(catalog.scenarios)) == ([rule], 1)


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        ("  - assert: true  # bench: ignore[constant-check]", []),
        ("  # bench: ignore[no-run, constant-check]\n  - assert: true", []),
        ("  - use: idle  # bench: ignore[constant-check]", []),
        ("  - assert: true  # bench: ignore[no-run]", ["constant-check"]),
        ("  - assert: true  # bench: ignore[constant-check]\n  - assert: 1 == 1", ["constant-check"]),
        ("  - assert: oops  # bench: ignore[unknown-name]", ["unknown-name"]),
    ],
)
def test_a_comment_silences_a_warning_on_its_line(tmp_path, lines, left):
    write(tmp_path, {"pack.yaml": "fragments: {idle: [assert: true]}"})
    assert rules_of(load_text(tmp_path, SOUND + lines)) == left


@pytest.mark.parametrize(
    "steps",
    [
        """seed: {files: {"*.log": a}}\n  - assert: file("*.log").exists""",
        'assert: not stdout lacks "Error.*key"',
        'assert: stdout lacks "$HOME"',
        'seed: {files: {page.j2: "{{ title }} ${{ word }}"}}\nvars: {word: a}\nsummary: Fills {{ word }}.',
        "seed: {files: {a1.txt: a}}\n  - model: [shell: touch a2.txt]\n"
        '  - assert: len(results) == 1 and not file("a2.txt").changed',
        "seed: {mcp: {db: {command: serve}}}\n  - stimulus: Again.\n  - assert: len(mcp.calls) == 0",
        "stimulus: {stdin: Go.}",
        """seed: {files: {cfg: "#DEBUG=1"}}\n  - assert: file("cfg").lines lacks "DEBUG=1\"""",
        'seed: {files: {a.json: {json: {seed: null}}}}\n  - assert: requests[0].json lacks "seed"',
        'let: {body: "requests[0].json"}\n  - assert: body.messages[0].role != "developer"',
        "let: {code: 500}\n  - model: [error: '${{ code }}']\n  - assert: running\nvars: {code: none}",
        'assert: not any(m.role == "developer" for m in requests[0].json.messages)',
        "stimulus: {prompt: Go., with: {max_tokens: 3}}",
    ],
)
def test_text_that_may_be_meant_as_typed(tmp_path, steps):
    assert rules_of(load_text(tmp_path, f"{SOUND}  - {steps}\n")) == []


@pytest.mark.parametrize(
    ("step", "mends"),
    [
        ("model: [bash: ls]", ["did you mean `shell`?"]),
        ("model: [write: {file: a, text: b}]", ["did you mean `path`?", "did you mean `content`?"]),
        ("send: {signal: SIGINT}", ["did you mean `INT`?"]),
        ("seed: {a.txt: x}", ["under `files`"]),
        ("seed: {files: {a.json: {port: 1}}}", ["under `json`"]),
        ("assert:", ["write a check"]),
        ("prompt: Go.", ["did you mean `stimulus`?"]),
        ("model: [{error: 500, times: 2}]", ["did you mean `repeat`?"]),
        ("model: [edit: {path: a, old_string: b, new_string: c}]", ["did you mean `old`?", "did you mean `new`?"]),
        ("model: [shell: {command: ls}]", ["write `ls` alone"]),
        ("model: ${{ turns }}", ["`- ${{ turn }}`"]),
        ("seed: {files: [a.txt: x]}", ["drop each `- `"]),
        ("seed: {files: {a.txt: {content: x}}}", ["did you mean `text`?"]),
        ("seed:\n      run:\n        - make\n        - make test", ["put `|` after the colon"]),
        ("send: {keys: Ctrl-C}", ["write `Ctrl+C`"]),
        ("send: {text: Hello.}", ["`send: TEXT`"]),
        ("assert: {exit: 0}", ["`exit == 0`"]),
        ('assert: exists("a")', ["`file(path).exists`"]),
        ('assert: changes.created == "a"', ["use `contains`"]),
        ('assert: running == "true"', ["without quotes"]),
        ('assert: stdout startswith "a"', ['matches "^start"']),
        ('assert: stdout does not contain "a"', ["write `lacks`"]),
        ("assert: stderr is empty", ["`len(x) == 0`"]),
        ("assert: running\neach: [{code: 429}]", ["give each variant a label"]),
        ("assert: |\n      exit == 0\n      running", ["list several checks"]),
    ],
)
def test_a_mend_says_what_was_meant(tmp_path, step, mends):
    found = load_text(tmp_path, f"{SOUND}  - {step}\n").diagnostics
    assert all(mend in problem.mend for mend, problem in zip(mends, found, strict=True))


@pytest.mark.parametrize("check", ['stdout lacks "Traceback"', "changes.created == []"])
def test_more_that_holds_for_a_harness_that_does_nothing(tmp_path, check):
    assert rules_of(load_text(tmp_path, f"steps:\n  - stimulus: Go.\n  - assert: {check}\n")) == ["unproven-absence"]


def test_a_var_is_checked_against_the_key_that_it_fills(tmp_path):
    each = "each: {good: {turn: {shell: ls}}, bad: {turn: {shel: ls}}}\n"
    (found,) = load_text(tmp_path, each + SOUND + "  - model:\n      - ${{ turn }}\n").errors
    assert found.message == "unknown key `shel` in a turn, in the variant `bad`"
    assert found.mend.startswith("did you mean `shell`?")


@pytest.mark.parametrize(
    ("rest", "ending"),
    [
        ("vars: {m: ask}\ntwin: {vars: {m: [1]}}", ", in the twin"),
        ("each: {one: {m: ask}}\ntwin: {vars: {m: [1]}}", ", in the twin of `one`"),
        ("vars: {m: ask, n: [1]}\ntwin: {mode: '${{ n }}'}", ", in the twin"),
    ],
)
def test_a_twin_is_checked_like_a_variant(tmp_path, rest, ending):
    steps = "steps: [stimulus: {prompt: Go., mode: '${{ m }}'}, assert: exit == 0]\n"
    (found,) = load_text(tmp_path, steps + rest).errors
    assert (found.rule, found.message.endswith(ending)) == ("wrong-type", True)


@pytest.mark.parametrize(
    ("steps", "typed"),
    [
        ("seed: {files: {k: '${{ pin }}'}}", ["0042"]),
        ("seed: {files: {'${{ pin }}': {json: {a: 'v${{ case.v }}'}}}}", ["0042", "1.10"]),
        ('assert: stdout contains "${{ pin }}"', ["0042"]),
        ("assert: all(stdout contains text(n) for n in case.sizes)", ["1e3"]),
        ("let: {kept: pin if running else 1}\n  - stimulus: Use ${{ kept }}.", ["0042"]),
        ("let: {says(x): stdout contains text(x)}\n  - assert: says(pin)", ["0042"]),
        ("use: {fragment: ask, vars: {pin: '${{ pin }}'}}", ["0042"]),
        ("stimulus: Use ${{ case }}.", ["1.10", "1e3"]),
        ("stimulus: ${{ v }}\neach: {a: {v: 0x10}, b: {v: 2}}\ntwin: {vars: {v: 2.0e0}}", ["0x10", "2.0e0"]),
        ("assert: approx(duration, case.v, 1) and exit != pin", []),
        ("let: {near(x): 'approx(duration, x, 1)'}\n  - assert: near(pin)", []),
        ("stimulus: Use ${{ case.name }}, ${{ case.sizes[1] }} and ${{ pin + 1 }}.", []),
        ("seed: {files: {a: {json: {total: '${{ case.v }}'}}}}", []),
        ("model: [{say: Hi., delay: '${{ case.v }}'}]\n  - wait: {at_most: '${{ pin }}'}\n  - assert: running", []),
    ],
)
def test_a_number_is_flagged_only_where_it_reaches_text(tmp_path, steps, typed):
    write(tmp_path, {"pack.yaml": "fragments: {ask: [stimulus: 'Use ${{ pin }}.']}"})
    given = "vars: {pin: 0042, case: {name: a, v: 1.10, sizes: [1e3, 5]}}\n"
    found = load_text(tmp_path, f"{given}{SOUND}  - {steps}\n").diagnostics
    assert [(each.rule, each.mend) for each in found] == [("unquoted-number", f'write `"{text}"`') for text in typed]


def test_a_misspelt_path_is_said_to_fail(tmp_path):
    steps = '  - seed: {files: {notes.txt: a}}\n  - assert: not file("note.txt").changed\n'
    (found,) = load_text(tmp_path, SOUND + steps).diagnostics
    assert found.message == "nothing seeds `note.txt`, so this can never hold"


def test_a_path_without_its_ending(tmp_path):
    (found,) = load([write(tmp_path, {"it.yaml": SOUND}) / "it"]).diagnostics
    assert found.mend == "did you mean `it.yaml`?"


def example(rule):
    """The two cases as one diff, then what lint says of the failing one."""
    if not is_reported(rule):
        return ""
    bad, good = (case(rule, outcome).read_bytes().decode(errors="replace").splitlines() for outcome in ("fail", "pass"))
    lines = [f"{line[0]}{line[2:]}" for line in Differ().compare(bad, good) if line[0] != "?"]
    said = []
    for found in findings(rule, "fail"):
        message = found.message.replace(f"{CASES / rule}/", "")
        said.append(f"{found.span.line}:{found.span.column}: {found.severity}[{found.rule}]: {message}")
        if found.mend:
            said.append("  mend: " + re.sub(r"\? \(.*", "?", found.mend))  # the lists of choices grow often
    return "\n```diff\n" + "\n".join(lines) + "\n```\n\n```text\n" + "\n".join(said) + "\n```\n"


def reference():
    parts = ["\n| Group | Rules |\n|---|---|\n"]
    parts += [
        f"| {title} | {', '.join(f'[{rule.id}](#{rule.id})' for rule in group)} |\n" for title, group in GROUPS.items()
    ]
    for title, group in GROUPS.items():
        parts.append(f"\n## {title}\n")
        for rule in group:
            parts.append(
                f"\n### {rule.id}\n\n{rule.severity.title()}. {rule.summary} Mend: {rule.mend}.\n{example(rule.id)}"
            )
    return "".join(parts)


def test_the_page_is_current():
    head, _, body = PAGE.read_text(encoding="utf-8").partition(MARK)
    current = reference()
    if os.environ.get("BENCH_REFRESH"):
        PAGE.write_text(head + MARK + current, encoding="utf-8")
        body = current
    assert body == current, "docs/lint.md is stale: run this test with BENCH_REFRESH=1"
