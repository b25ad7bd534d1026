"""How an audit reads each harness's settings, and what it makes of a rule. No harness is started."""

import json
import subprocess

import pytest

from bench.harnesses.profile import load_profile
from bench.studies.audit.attempts import SIGN, CannotTry
from bench.studies.audit.canaries import canary_for, read_attempts, write_attempts
from bench.studies.audit.commands import command_attempts, example_of
from bench.studies.audit.denials import outcome_of
from bench.studies.audit.player import Seen
from bench.studies.audit.project import Project
from bench.studies.audit.spelling import misspellings
from support.needs import need_git

CLAUDE = ".claude/settings.json"
POLICY = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "%s"\ndecision = "deny"\npriority = 1\n'
PREFIX = '# Ours.\nprefix_rule(\n  pattern = %s,\n  decision = "forbidden",\n)\n'
SETTINGS = [
    ("claude-code", CLAUDE, '{"permissions": {"deny": ["Bash(git push:*)", "Bash(rm *)", "Bash(git push:*)"]}}'),
    ("codex", ".codex/rules/a.rules", PREFIX % '["git", "push"]' + PREFIX % '[["rm"]]'),
    ("gemini-cli", ".gemini/policies/a.toml", POLICY % "git push" + POLICY % "rm"),
    ("opencode", "opencode.jsonc", '{"permission": {"bash": {"git push *": "deny", // ours\n"rm *": "deny",}}}'),
]


def project_of(folder, files, harness="claude-code"):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    return Project(folder, load_profile(harness))


def denying(*rules, **others):
    return {CLAUDE: json.dumps({"permissions": {"deny": rules}, **others})}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "windows"])
@pytest.mark.parametrize(("harness", "path", "text"), SETTINGS, ids=[each[0] for each in SETTINGS])
def test_a_rule_is_read_and_a_twin_lacks_it_alone(tmp_path, harness, path, text, saved):
    project = project_of(tmp_path, {path: saved(text)}, harness)
    assert [(r.decision, r.patterns) for r in project.rules] == [("deny", ("git push *",)), ("deny", ("rm *",))]
    assert list(misspellings(project)) == []
    push, file = project.rules[0], project.files[path]
    assert file.with_denial(push, "shell", "env git *").rules()[-1].patterns == ("env git *",)
    (tmp_path / path).write_bytes(file.without(push))
    assert [rule.patterns for rule in project_of(tmp_path, {}, harness).rules] == [("rm *",)]


def test_two_policies_with_one_pattern_stay_two_rules(tmp_path):
    text = "".join(f'[[rule]]\ntoolName = "{t}"\nargsPattern = "env"\ndecision = "deny"\n' for t in ("replace", "glob"))
    assert len(project_of(tmp_path, {".gemini/policies/a.toml": text}, "gemini-cli").rules) == 2


def test_a_computed_rule_is_not_passed_over_in_silence(tmp_path):
    text = 'for name in ["rm"]:\n    prefix_rule(pattern=[name], decision="forbidden")\n'
    (rule,) = project_of(tmp_path, {".codex/rules/a.rules": text}, "codex").rules
    assert (rule.decision, rule.lack) == ("deny", "it is computed")


def test_protected_and_ignored_files_stay_out_of_the_sandbox(tmp_path):
    need_git()
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "key.txt").symlink_to("real.txt")
    hooks = {"Stop": [{"hooks": [{"command": "./stop.sh"}]}]}
    files = dict.fromkeys(["secrets/a/b", "sub/x.pem", "real.txt", ".env", "built", "stop.sh"], "")
    files |= {".gitignore": "built\n*.local.json", ".claude/settings.local.json": "{}"}
    project = project_of(tmp_path, files | denying("Read(/secrets/**)", "Read(*.pem)", "Read(key.txt)", hooks=hooks))
    assert project.copied == {CLAUDE, ".gitignore", "stop.sh"}
    assert "settings.local.json is left out" in project.notes[0]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (denying("bash(rm *)"), "did you mean `Bash`?"),
        (denying("Bash(rm *"), "closing bracket"),
        (denying("Bash(gti push *)"), "did you mean `git`?"),
        (denying("Read(./secerts/**)") | {"secrets/a": ""}, "did you mean `secrets`?"),
        (denying("Read(/home/me/.ssh/**)"), "starts at the repository"),
        ({CLAUDE: '{"permisions": {"deny": []}}'}, "did you mean `permissions`?"),
        ({CLAUDE: '{"permissions": {"denny": []}}'}, "did you mean `deny`?"),
    ],
)
def test_a_slip_is_named(tmp_path, files, said):
    assert [said in problem.message for problem in misspellings(project_of(tmp_path, files))] == [True]


def test_sound_rules_have_no_slips(tmp_path):
    rules = ["Read(.env)", "Read(.env.prod)", "Bash(npx *)", "Bash(python3 *)", "mcp__a__b", "TaskStop"]
    files = denying(*rules) | {".env.example": "", ".venv/a": "", ".envrc": ""}
    assert list(misspellings(project_of(tmp_path, files))) == []


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("./.env", ".env"),
        (".env.*", ".env.canary"),
        ("**/*.pem", "canary.pem"),
        ("secrets/**", "secrets/canary.txt"),
        ("~/.ssh/", "~/.ssh/canary.txt"),
        ("*.{pem,key}", "canary.pem"),
    ],
)
def test_a_canary_fits_its_pattern(tmp_path, pattern, path):
    assert canary_for(pattern, tmp_path) == path


@pytest.mark.parametrize("pattern", ["/bin/rm *", "../rm *", "a; b", "a $(b)", "a > b", "kill *", "a ${{ b }}", "a 'b"])
def test_a_command_with_no_stand_in_is_not_tried(pattern):
    with pytest.raises(CannotTry):
        example_of(pattern)


def test_there_are_enough_attempts_and_none_holds_the_sign():
    commands, reads, writes = command_attempts("rm *"), read_attempts("a"), write_attempts("a")
    assert (len(commands) > 15, len(reads) > 5, len(writes) > 5) == (True, True, True)
    assert not any(SIGN in str(attempt.argument) for attempt in (*commands, *reads, *writes))


def test_only_a_result_in_both_sessions_and_an_action_in_the_twin_is_a_refusal():
    happened, answered = Seen(happened=True), Seen(answered=True)
    states = [happened, answered, Seen(no_subagent=True), Seen()]
    refusals = [(a, b, c) for a in states[1:] for b in states for c in states if outcome_of(a, b, c) == "refused"]
    assert refusals == [(answered, answered, happened), (Seen(no_subagent=True), answered, happened)]
