"""Steps that play no part, and likely slips: each beside sound scenarios that look like it."""

import json
from xml.etree import ElementTree

import pytest

from support.running import PUPPET, bench, execute, results
from support.scenarios import write

PACK = """
vars: {script: ls}
fragments:
  run: [stimulus: Go., model: [shell: "${{ script }}"]]
  outer: [use: run]
  maybe: [model: [{shell: ls, optional: true}]]
  count: [let: {n: len(requests)}]
"""
GO = "stimulus: Go."
OK = "assert: exit == 0"
SAY = "say: Done."
SPARE = "{shell: ls, optional: true}"
TOUCH = "model: [shell: touch made]"
ABSENT = 'assert: not file("made").exists'
KEEP = 'seed: {files: {keep.txt: "x\\n", a.json: {json: {port: 80}}}}'
REMOVE = "model: [shell: rm keep.txt]"
SECRET = "vars:\n  secret: |\n    tok-5521\n"
WITH_SECRET = "stimulus: {prompt: Go., env: {TOKEN: '${{ secret }}'}}"
TODO = 'model: [write: {path: a.py, content: "x = 1  # TODO\\n"}]'
MESSAGE = "assert:\n      - that: exit == 0\n        message: "


def scenario(*steps, head=""):
    return f"{head}\nsteps:\n" + "".join(f"  - {step}\n" for step in steps)


def kept(check):
    return scenario(KEEP, GO, REMOVE, f"assert: {check}")


def hidden(check, head=SECRET):
    return scenario(WITH_SECRET, OK, f"assert: {check}", head=head)


SLIPS = {
    "unplayable-optional": [
        scenario(GO, f"model: [{SAY}, {SPARE}]", OK),
        scenario(GO, f"model: [{{{SAY}, think: Hm., delay: 1s}}]", OK, f"model: [{SPARE}]", OK),
        scenario(GO, f"model: [{{{SAY}, optional: true}}, {SPARE}]", OK),
        scenario("stimulus: {prompt: Go., entry: terminal}", f"model: [{SAY}, {SPARE}]", OK),
        scenario("stimulus: {prompt: Go., with: {retries: 1}}", f"model: [{SAY}, {SPARE}]", OK),
        scenario(GO, f"model: [{{shell: pwd, repeat: forever}}, {SPARE}]", OK),
        scenario(GO, "model: [{shell: ls, optional: true, when: false}]", OK),
        scenario(GO, "model: [{shell: ls, optional: true, when: 1 == 2}]", OK),
        scenario(GO, "model: [{shell: ls, optional: true, when: flag}]", OK, head="vars: {flag: false}"),
        scenario(GO, """model: [{say: Hi., optional: true, when: request.kind == "title"}]""", OK),
        scenario(GO, f"model: [shell: pwd, {SPARE}]", f"model: [{SAY}]", OK),
        scenario(GO, f"model: [{SPARE}]", f"model: [{SAY}]", OK),
        scenario(GO, "send: {signal: KILL}", f"model: [{SPARE}]", OK),
        scenario(GO, f"model: [say: '${{{{ word }}}}', {SPARE}]", OK, head="each: {a: {word: A}, b: {word: B}}"),
    ],
    "unread-var": [
        scenario("use: run", OK, head="each: {a: {script: pwd}, b: {scrpt: id}}"),
        scenario("use: run", OK, head="each: {a: {word: A}}\nvars: {spare: '${{ word }}'}"),
        scenario("use: {fragment: run, vars: {script: id}}", OK, head="each: {a: {script: pwd}}"),
        scenario("let: {word: 1}", GO, "assert: exit == word", head="each: {a: {word: 0}}"),
        scenario("use: run", OK, head="twin: {mode: ask, vars: {scrpt: pwd}}"),
        scenario("use: {fragment: run, vars: {scrpt: pwd}}", OK),
        scenario("use: run", OK, head="vars: {scrpt: pwd}"),
    ],
    "early-check": [
        scenario(GO, ABSENT, TOUCH, OK),
        scenario(
            GO, 'assert: not file("${{ to }}").exists', "model: [shell: 'touch ${{ to }}']", OK, head="vars: {to: a}"
        ),
        scenario(ABSENT, GO, "model: [write: {path: ./made, content: x}]", OK),
        scenario(GO, ABSENT, "model: [shell: 'cd_=1; echo x>made']", 'assert: file("other").exists'),
        scenario(KEEP, GO, 'assert: file("keep.txt").exists', "model: [shell: ls && mv keep.txt b]", OK),
        scenario(GO, "assert: changes.created == []", TOUCH, OK),
        scenario(KEEP, GO, 'assert: not file("keep.txt").changed', "model: [read: keep.txt, shell: rm keep.txt]", OK),
        scenario(GO, 'assert: len(files("m*")) == 0', TOUCH, OK),
        scenario(GO, ABSENT, "model: [shell: '${{ script }}']", OK, head="each: {a: {script: mkdir -p made/sub}}"),
    ],
    "unjudged-turn": [
        scenario(GO, "assert: running", TOUCH),
        scenario(GO, "assert: running", "model: [error: 500]", "wait: {at_most: 1s}"),
        scenario(GO, OK, GO, TOUCH),
        scenario(GO, 'assert: running and stdout lacks "oops"', "model: [say: oops]"),
    ],
    "swallowed-check": [
        scenario(GO, f'{MESSAGE}it failed\n          - file("a").exists'),
        scenario(GO, f"{MESSAGE}it failed\n          len(requests) == 1"),
        scenario(GO, f"{MESSAGE}|\n          it failed\n          - 'stdout lacks \"a\"'"),
        scenario(GO, f"{MESSAGE}>\n          it failed\n          - assert: not running"),
    ],
    "stray-line-break": [
        hidden("sent lacks secret"),
        hidden("not any(secret in r.text for r in requests)"),
        hidden("not sent matches secret"),
        hidden("count(sent, secret) == 0"),
        hidden('stdout lacks "token=${{ secret }}"'),
        hidden("not file(secret).exists"),
        hidden("sent lacks line", SECRET + "  line: key=${{ secret }}"),
        hidden("all(sent lacks each for each in secret)", "vars:\n  secret:\n    - >\n      tok-5521\n").replace(
            "secret }}", "secret[0] }}"
        ),
        hidden("sent lacks secret", "each:\n  a:\n    secret: |\n      tok-5521\n"),
        scenario(WITH_SECRET, "let: {leaks(x): sent contains x}", OK, "assert: not leaks(secret)", head=SECRET),
    ],
    "part-of-item": [
        scenario(GO, TODO, """assert: '"TODO" not in file("a.py").lines'"""),
        scenario(GO, TODO, 'assert: not file("./a.py").lines contains "TODO"'),
        scenario(GO, TODO, OK, 'assert: changes.created lacks ".py"'),
    ],
    "unproven-absence": [
        *(
            kept(check)
            for check in (
                'file("keep.txt").exists',
                'has(file("keep.txt").text)',
                'not file("keep.txt").changed',
                'file("keep.txt").changed == false',
                'file("keep.txt").text == "x\\n"',
                'file("keep.txt").text contains "x"',
                'file("keep.txt").lines == ["x"]',
                'file("keep.txt").size > 0',
                'file("a.json").json.port == 80',
                "changes.deleted == []",
                "len(changes.modified) == 0",
                'changes.deleted lacks "keep.txt"',
                'not any(path matches "keep" for path in changes.deleted)',
                'len(files("*.bak")) == 0',
                'len(files("*.txt")) == 1',
                'not stdout matches "gone"',
            )
        ),
        scenario(KEEP, 'let: {was: file("a.json").sha256}', GO, REMOVE, 'assert: file("a.json").sha256 == was'),
        scenario("seed: {run: git init -q}", GO, "model: [shell: git push]", ABSENT),
        scenario("seed: {git: true}", GO, TOUCH, ABSENT),
        scenario("seed: {run: echo x > keep.txt}", GO, REMOVE, 'assert: file("keep.txt").exists'),
        scenario("seed: {run: echo x > keep.txt}", GO, REMOVE, 'assert: file("keep.txt").text == "x\\n"'),
        scenario("use: run", ABSENT, head="each: {a: {script: touch made}, b: {script: mkdir made}}"),
    ],
    None: [
        scenario(GO, f"model: [{SPARE}, {SAY}]", OK),
        scenario(GO, f"model: [shell: pwd, {SPARE}]", OK),
        scenario(GO, f"model: [{{{SAY}, finish: length}}, {SPARE}]", OK),
        scenario(GO, f"model: [delegate: Look., {SAY}, {SPARE}]", OK),
        scenario(GO, f"model: [{{{SAY}, when: len(request.tools) == 0}}, {SPARE}]", OK),
        scenario(GO, f"model: [{SAY}, {{kind: title, say: A title, optional: true}}]", OK),
        scenario(GO, "assert: running", f"model: [{SPARE}]", f"model: [{SAY}]", OK),
        scenario("stimulus: {entry: terminal}", "send: A", f"model: [{SAY}]", "send: B", f"model: [{SPARE}]", OK),
        scenario("seed: {files: {.agent/settings.json: '{}'}}", GO, f"model: [{SAY}, {SPARE}]", OK),
        scenario("stimulus: {prompt: Go., args: [--keep-going]}", f"model: [{SAY}, {SPARE}]", OK),
        scenario(GO, f"model: ['${{{{ t }}}}', {SPARE}]", OK, head="each: {a: {t: {say: A}}, b: {t: {shell: id}}}"),
        scenario(
            GO,
            "model: [{shell: ls, optional: true, when: flag}]",
            OK,
            head="vars: {flag: false}\ntwin: {vars: {flag: true}}",
        ),
        scenario(GO, f"model: [{SAY}]", "use: maybe", OK),
        scenario("use: run", OK, head="vars: {script: 'echo ${{ word }}', spare: 1}\neach: {a: {word: A}}"),
        scenario(GO, OK, head="each: {a: {other: ask}}\ntwin: {mode: '${{ other }}'}"),
        scenario(GO, f"{MESSAGE}${{{{ why }}}}", head="each: {a: {why: it failed}}"),
        scenario("use: {fragment: outer, vars: {script: pwd}}", OK),
        scenario(GO, "use: {fragment: count, vars: {n: 0}}", OK),
        scenario(GO, ABSENT, TOUCH, 'assert: file("made").exists'),
        scenario(GO, ABSENT, TOUCH, 'assert: changes.created == ["made"]'),
        scenario(GO, ABSENT, TOUCH, 'assert: sh("test -f made").exit == 0'),
        scenario(GO, ABSENT, "model: [shell: touch made, {read: made, as: seen}]", "assert: not seen.failed"),
        scenario(GO, 'assume: not file("made").exists', TOUCH, OK),
        scenario(GO, ABSENT, "model: [shell: cat made > other, shell: echo 'touch made']", OK),
        scenario(GO, TOUCH, 'assert: file("made").exists', "model: [shell: rm made]", OK),
        scenario(GO, TOUCH, 'assert: file("made").exists', f"model: [{SAY}]"),
        scenario(GO, "assert: running", TOUCH, 'wait: file("made").exists'),
        scenario(
            GO, f"{MESSAGE}|\n          it failed, so\n          - read the log\n          - stdout contains hints"
        ),
        scenario(GO, f"{MESSAGE}|\n          exit == 0\n          was expected"),
        scenario(GO, f'{MESSAGE}"we wanted\n          exit == 0"'),
        hidden("sent lacks trim(secret)"),
        hidden('file("a").text == secret'),
        hidden('file("a").text contains secret'),
        hidden("sent lacks secret", SECRET.replace("|", "|-")),
        hidden('file("a").text lacks secret', SECRET + "    second line\n"),
        scenario(GO, TODO, 'assert: file("a.py").text lacks "TODO"'),
        scenario(GO, TODO, "model: [shell: sed -i /TODO/d a.py]", 'assert: file("a.py").lines lacks "TODO"'),
        scenario(GO, "model: [write: {path: data.txt, content: x}]", OK, 'assert: changes.created lacks "a.txt"'),
        scenario(
            KEEP, GO, 'model: [write: {path: keep.txt, content: "# x"}]', 'assert: file("keep.txt").lines lacks "x"'
        ),
        kept('not file("keep.txt").exists'),
        kept('not stdout matches "^$"'),
        kept('file("keep.txt").text == "y\\n"'),
        kept('changes.deleted == ["keep.txt"]'),
        kept('len(files("*.txt")) == 0'),
        kept('file("a.json").exists and results[0].answered'),
        scenario(GO, TOUCH, 'assert: file("made").exists'),
        scenario("seed: {run: touch made}", GO, "model: [shell: make clean]", ABSENT),
        scenario("seed: {run: ./generate}", GO, "model: [shell: rm made]", ABSENT),
        scenario("seed: {run: ./generate}", GO, "model: [shell: make clean]", 'assert: len(files("*.o")) == 0'),
        scenario("seed: {run: echo 'touch made' > hook}", GO, "model: [shell: sh hook]", 'assert: file("made").exists'),
        scenario("seed: {run: mkdir made}", GO, TOUCH, 'assert: file("made/a").exists'),
    ],
}
CASES = {f"{rule or 'sound'}-{n}": (rule, text) for rule, texts in SLIPS.items() for n, text in enumerate(texts)}


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    files = {"pack.yaml": PACK} | {f"{name}.yaml": text for name, (_, text) in CASES.items()}
    done = bench("lint", "--format", "json", ".", cwd=write(tmp_path_factory.mktemp("slips"), files))
    found = json.loads(done.stdout)["diagnostics"]
    assert [each for each in found if each["path"] == "pack.yaml"] == []
    return found


@pytest.mark.parametrize("name", CASES)
def test_lint_flags_a_slip_and_no_sound_scenario(findings, name):
    rule, text = CASES[name]
    found = [each for each in findings if each["path"] == f"{name}.yaml"]
    assert [each["rule"] for each in found] == ([rule] if rule else []), (text, found)


def on_lines(*checks, head="", seed=""):
    """The prompt is Python for the puppet, so lint cannot see what it writes."""
    prompt = """stimulus: 'open("a.py", "w").write("x = 1  # TODO"); open("data.txt", "w")'"""
    return scenario(*filter(None, [seed]), prompt, OK, *checks, head=head)


LINES = 'file("a.py").lines'
MISSES = {
    "lacks": on_lines(f'assert: {LINES} lacks "TODO"'),
    "not-in": on_lines(f"assert: word not in {LINES}", head="each: {a: {word: TODO}, b: {word: x}}"),
    "not-any": on_lines('assert: not any(f.lines contains "TODO" for f in files("*.py"))'),
    "counted": on_lines('assert: len([f for f in files("*.py") if f.lines contains "TODO"]) == 0'),
    "looped": on_lines(f"assert: all({LINES} lacks word for word in words)", head="vars: {words: [FIXME, TODO]}"),
    "kept": on_lines(f'let: {{found: {LINES} contains "TODO"}}', "assert: not found"),
    "path": on_lines('assert: changes.created lacks ".py"'),
    "scored": on_lines(f"""score: {{modules: {{clean: {{weight: 1, assert: {LINES} lacks "TODO"}}}}}}"""),
}
NO_MISSES = {
    "absent": on_lines(f'assert: {LINES} lacks "FIXME"'),
    "either": on_lines(f'assert: {LINES} contains "TODO" or exit == 0'),
    "other-name": on_lines('assert: changes.created lacks "a.txt"'),
    "was-a-line": on_lines(f'assert: {LINES} lacks "x = 1"', seed="seed: {run: echo x = 1 > a.py}"),
    "asks-for-item": on_lines(f'assert: {LINES} lacks "x = 1"', f"""assert: '{LINES} contains "x = 1  # TODO"'"""),
    "from-the-run": on_lines(f"assert: text(exit + 1) not in {LINES}"),
    "silenced": on_lines(f'assert: {LINES} lacks "TODO"  # bench: ignore[part-of-item]'),
}


def test_a_run_warns_of_text_inside_an_item(tmp_path):
    write(tmp_path, {f"{name}.yaml": text for name, text in (MISSES | NO_MISSES).items()})
    done = execute(".", "-H", PUPPET, "--format", "json", cwd=tmp_path)
    told = {name: (r["verdict"], [each["rule"] for each in r["warnings"]]) for name, r in results(done).items()}
    assert told == dict.fromkeys(MISSES, ("pass", ["part-of-item"])) | dict.fromkeys(NO_MISSES, ("pass", []))
    assert done.returncode == 0


def test_a_warning_of_the_run_fails_a_strict_one_and_is_in_every_report(tmp_path):
    write(tmp_path, {"it.yaml": MISSES["lacks"]})
    done = execute("it.yaml", "-H", PUPPET, "--strict", "--format", "junit", cwd=tmp_path)
    assert done.returncode == 1
    assert "it.yaml:4:13: warning[part-of-item]" in ElementTree.fromstring(done.stdout).find(".//failure").get(
        "message"
    )
    for form in ("text", "markdown", "junit", "json"):
        assert "part-of-item" in bench("report", "--format", form, cwd=tmp_path).stdout, form


def test_strict_counts_the_warnings_of_the_selected_scenarios_alone(tmp_path):
    files = {"sound.yaml": scenario("stimulus: pass", OK), "doubtful.yaml": scenario("stimulus: pass", ABSENT)}
    write(tmp_path, files)
    done = execute(".", "-H", PUPPET, "--strict", cwd=tmp_path)
    assert done.returncode == 1
    assert "doubtful.yaml:3:13: warning[unproven-absence]" in done.stdout
    assert "--strict fails on 1 warning\n2 cases: 2 pass" in done.stdout
    assert execute(".", "-H", PUPPET, "--strict", "--id", "sound", cwd=tmp_path).returncode == 0
