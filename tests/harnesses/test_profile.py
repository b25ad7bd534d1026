"""Loading and linting profiles."""

import jsonschema
import pytest

from bench.dsl.actions import Stimulus
from bench.dsl.diagnostics import LoadError
from bench.harnesses.harness import open_harness
from bench.harnesses.launch import HarnessError, Unsupported
from bench.harnesses.profile import BUNDLED, bundled_names, lint_profile
from bench.schemas import load_schema
from support.profiles import LAUNCH_CONTEXT, harness_from, write_profile


@pytest.mark.parametrize("name", bundled_names())
def test_bundled_profiles_are_clean_and_each_entry_renders(name):
    assert lint_profile(BUNDLED / f"{name}.yaml") == []
    harness = open_harness(name)
    assert harness.name == name
    for entry in harness.profile.entries:
        assert all(file.merged(None) for file in harness.launch(Stimulus(entry=entry), LAUNCH_CONTEXT).files)


def test_the_schema_describes_every_property():
    def undescribed(schema):
        if isinstance(schema, dict):
            yield from (name for name, inner in schema.get("properties", {}).items() if "description" not in inner)
            yield from (name for inner in schema.values() for name in undescribed(inner))

    jsonschema.Draft7Validator.check_schema(load_schema("profile"))
    assert list(undescribed(load_schema("profile"))) == []


@pytest.mark.parametrize(
    ("text", "place", "rule", "words"),
    [
        ('env: {A: "x {{ promt }}"}', "1:16", "bad-template", "did you mean `prompt`"),
        ('env: {A: "{{ gateway.ur }}"}', "1:22", "bad-template", "did you mean `url`"),
        ('env: {"{{ pattern }}": a}', "1:11", "bad-template", "no variable `pattern`"),
        ('env: {A: "{{ cwd"}', "1:10", "bad-template", "cannot be read"),
        ('env: {A: "{{ cwd | nope }}"}', "1:10", "bad-template", "nope"),
        ('tools: {read: {name: "{{ content }}"}}', "1:26", "bad-template", "no variable `content`"),
        ("failure: (?=x)", "1:10", "bad-profile", "cannot be used"),
        ("versions: {^1: {}}", "1:12", "bad-profile", "not a range"),
        ("install: {npm: a, version: latest}", "1:28", "bad-profile", "exact `version`"),
        ("install: {npm: --global, version: 1}", "1:16", "bad-profile", "not a package"),
        ("files: {a: {json: 1, text: b}}", "1:12", "bad-profile", "exactly one of"),
        ("tools: {read: {shell: cat}}", "1:15", "bad-profile", "has no `shell`"),
        ("tools: {shell: {name: a}, edit: {shell: sed}}", "1:41", "bad-profile", "never imitated"),
        ("entries: {a: {command: [a], ready: x}}", "1:36", "bad-profile", "needs `io: terminal`"),
        ("entries: {a: {command: [a], io: terminal, interrupt: [Escap]}}", "1:55", "bad-profile", "not a key"),
        ("entries: {a: {command: [a], driver: absent.py}}", "1:37", "bad-profile", "no file"),
        ("entries: {a: {}}", "1:14", "bad-profile", "no `command`"),
        ("extends: codx", "1:10", "bad-profile", "did you mean `codex`"),
        ("extends: agent.yaml", "1:10", "bad-profile", "extending itself"),
        ("mdoes: {}", "1:1", "unknown-key", "did you mean `modes`"),
        ("format: 2", "1:9", "bad-value", "format"),
    ],
)
def test_a_problem_is_told_with_its_place(tmp_path, text, place, rule, words):
    path = write_profile(tmp_path, text)
    (problem,) = lint_profile(path)
    assert (str(problem.span), problem.rule) == (f"{path}:{place}", rule)
    assert words in f"{problem.message} {problem.mend}"
    with pytest.raises(LoadError):
        open_harness(str(path))


@pytest.mark.parametrize("value", ["null", "1", "text", "[]", "[[null]]", "{}", "{a: null}", "{a: 1}", "{a: {}}"])
def test_no_value_for_any_key_gives_a_traceback(tmp_path, value):
    for key in load_schema("profile")["properties"]:
        path = write_profile(tmp_path, f"{key}: {value}")
        if lint_profile(path):
            continue
        try:
            assert open_harness(str(path)).launch(Stimulus("hi"), LAUNCH_CONTEXT).command
        except Unsupported as lack:
            assert "has no" in str(lack)


def test_problems_of_several_kinds_come_in_one_pass(tmp_path):
    problems = lint_profile(write_profile(tmp_path, 'colour: red\nenv: {A: "{{ nope }}"}\nfailure: "("'))
    assert [problem.rule for problem in problems] == ["unknown-key", "bad-template", "bad-profile"]


def test_extends_merges_maps_and_keeps_paths_beside_their_file(tmp_path):
    (tmp_path / "base").mkdir()
    base = """
    name: base
    root: code
    env: {A: a, B: b}
    modes: {unrestricted: {args: [--yes]}, ask: {}}
    tools: {shell: {name: a, arguments: {x: 1}}}
    """
    write_profile(tmp_path / "base", base)
    own = "extends: base/agent.yaml\nenv: {B: null}\nmodes: {unrestricted: {args: [-y]}, ask: null}"
    harness = harness_from(tmp_path, own + "\ntools: {shell: {name: b}}")
    launch = harness.launch(Stimulus(), LAUNCH_CONTEXT)
    assert (harness.name, harness.root) == ("agent", tmp_path / "base/code")
    assert (launch.command, launch.env["A"], "B" in launch.env) == (("agent", "-y"), "a", False)
    assert harness.profile.tools == {"shell": {"name": "b"}}
    with pytest.raises(Unsupported):
        harness.launch(Stimulus(mode="ask"), LAUNCH_CONTEXT)


def test_a_version_picks_its_overrides(tmp_path):
    text = 'install: {npm: old, version: 1.10}\nversions: {">=2": {install: {npm: new, node: ">=22"}}}'
    path = write_profile(tmp_path, text)
    pinned, newer = open_harness(str(path)), open_harness(f"{path}@2.0.1")
    assert (pinned.label, str(pinned.package)) == ("agent", "old@1.10")
    assert (newer.label, str(newer.package), newer.package.runtime) == ("agent@2.0.1", "new@2.0.1", ">=22")
    assert pinned.digest() != newer.digest()


@pytest.mark.parametrize(
    ("reference", "words"),
    [("claude_code", "did you mean `claude-code`"), ("pi@latest", "not an exact version"), ("reference@1", "no `@1`")],
)
def test_a_bad_name(reference, words):
    with pytest.raises(HarnessError, match=words):
        open_harness(reference)
