"""`bench lint`'s output forms and exit codes."""

import json

from support.running import PUPPET, bench

WRONG = 'sumary: x\nsteps:\n  - stimulus: go\n  - assert: exit == "0"\n  - assert: stdot contains "50%"\n'
DOUBTFUL = 'steps:\n  - stimulus: go\n  - assert: not file("made").exists\n'


def lint(folder, text, *flags, name="a, b.yaml"):
    (folder / name).write_text(text)
    return bench("lint", name, *flags, cwd=folder, env={"GITHUB_WORKSPACE": ""})


def test_every_error_comes_in_one_pass_with_its_place_underlined(tmp_path):
    done = lint(tmp_path, WRONG)
    assert done.returncode == 1
    places = [line.split(": ")[0] for line in done.stdout.splitlines() if ": error[" in line]
    assert [place.rsplit(":", 1)[0] for place in places] == ["a, b.yaml:1", "a, b.yaml:4", "a, b.yaml:5"]
    assert '   5 |   - assert: stdot contains "50%"\n     |             ^^^^^\n' in done.stdout


def test_a_warning_fails_only_when_strict(tmp_path):
    assert lint(tmp_path, DOUBTFUL).returncode == 0
    assert lint(tmp_path, DOUBTFUL, "--strict").returncode == 1


def test_machine_forms_name_the_same_place(tmp_path):
    last = json.loads(lint(tmp_path, WRONG, "--format", "json").stdout)["diagnostics"][-1]
    assert (last["path"], last["line"], last["column"], last["rule"]) == ("a, b.yaml", 5, 13, "unknown-name")
    (run,) = json.loads(lint(tmp_path, WRONG, "--format", "sarif").stdout)["runs"]
    assert run["results"][-1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b.yaml"},
        "region": {"startLine": 5, "startColumn": 13, "endColumn": 18},
    }
    assert run["tool"]["driver"]["rules"][run["results"][-1]["ruleIndex"]]["id"] == "unknown-name"
    lines = lint(tmp_path, WRONG, "--format", "github").stdout.splitlines()
    assert len(lines) == 3 and lines[-1].startswith("::error file=a%2C b.yaml,line=5,col=13,title=unknown-name::")


def test_sarif_messages_hold_no_placeholder_or_link(tmp_path):
    done = lint(tmp_path, "'{0} [a](1)': 1\nsteps: [stimulus: go, assert: exit == 0]\n", "--format", "sarif")
    assert "`{{0}} \\[a\\](1)`" in json.loads(done.stdout)["runs"][0]["results"][0]["message"]["text"]


def test_with_a_harness_it_says_what_would_be_skipped(tmp_path):
    scenario = "steps:\n  - stimulus: {prompt: go, resume: true}\n  - assert: exit == 0\n"
    done = lint(tmp_path, scenario, "-H", PUPPET)
    assert "a, b.yaml:2:5: warning[would-skip]" in done.stdout and "resume" in done.stdout


def test_a_template_that_cannot_be_rendered_is_a_finding(tmp_path):
    profile = tmp_path / "own.yaml"
    profile.write_text("protocol: gemini\nentries: {headless: {command: [x, '{{ prompt / 2 }}']}}\n")
    done = lint(tmp_path, "steps:\n  - stimulus: go\n  - assert: exit == 0\n", "-H", profile)
    assert done.returncode == 1 and "error[bad-profile]" in done.stdout and "Traceback" not in done.stderr


def test_profiles_are_checked_too(tmp_path):
    done = lint(tmp_path, "protocol: openai\nentries: {headless: {command: [x]}}\n")
    assert done.returncode == 1 and "a, b.yaml:1:11" in done.stdout
