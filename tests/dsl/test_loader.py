import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.common.text import decode
from bench.dsl.diagnostics import LoadError
from bench.dsl.loader import load_documents, parse_documents
from bench.dsl.nodes import Source

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
texts = st.text(st.characters(exclude_categories=["Cs", "Cn"]), max_size=12)
data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=10,
)


def parse(text):
    documents, problems = parse_documents(Source("it.yaml", text))
    if problems:
        raise LoadError(problems)
    return documents


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *((word, word) for word in ("no", "on", "Off", "2024-01-01", "2024-13-45", "22:22", "1_000", ".nan", "1e999")),
        *[("0755", 755), ("0o755", 493), ("0x1F", 31), ("1e3", 1000.0), ("1.10", 1.1), ("-3", -3)],
        *[("True", True), ("~", None), ("", None), ("'1'", "1"), ("9" * 5000, "9" * 5000)],
        ('"a\x85b\u2028c"', "a\x85b\u2028c"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_scalars_follow_yaml_1_2(written, value):
    found = parse(f"a: {written}")[0].plain()["a"]
    assert (found, type(found)) == (value, type(value))


def test_keys_stay_as_typed_and_merges_yield_to_own_keys():
    assert parse("x: &x {1.10: a, b: 1}\ny: {b: 2, <<: *x}")[0].plain()["y"] == {"1.10": "a", "b": 2}


def test_empty_documents_are_left_out():
    assert [node.plain() for node in parse("---\n---\na: 1\n---\n# nothing\n")] == [{"a": 1}]


@pytest.mark.parametrize(
    ("text", "rule", "place", "mend"),
    [
        ('a: "x" in stdout', "needs-quotes", "1:4", """'"x" in stdout'"""),
        ('a:\n  - "x" in stdout\n  - b', "needs-quotes", "2:5", """'"x" in stdout'"""),
        ('a: stdout contains "Exit code: 3"', "needs-quotes", "1:4", """'stdout contains "Exit code: 3"'"""),
        ("a: {path: ${{ p }}}", "needs-quotes", "1:11", "'${{ p }}'"),
        ("a: [x, ${{ p }}]", "needs-quotes", "1:8", "'${{ p }}'"),
        ("a: {that: r[0].ok, b: c}", "needs-quotes", "1:11", "'r[0].ok'"),
        ("a: [x for x in y] == []", "needs-quotes", "1:4", "'[x for x in y] == []'"),
        ("a: {until: approx(a, 1, 2)}", "needs-quotes", "1:12", "'approx(a, 1, 2)'"),
        ("a: {prompt: Hello, it's me, mode: ask}", "needs-quotes", "1:13", "'Hello, it''s me'"),
        ("a: {b:1}", "needs-quotes", "1:5", "space after the colon"),
        ("a: x ? b : c", "needs-quotes", "1:4", "'x ? b : c'"),
        ("a: {{ x }}", "needs-quotes", "1:4", "${{ }}"),
        ("a: *.py", "needs-quotes", "1:4", "'*.py'"),
        ("a: *py", "needs-quotes", "1:4", "quotes"),
        ("a: @file", "needs-quotes", "1:4", "'@file'"),
        ("a: `ls`", "needs-quotes", "1:4", "'`ls`'"),
        ("a: > out", "needs-quotes", "1:4", "'> out'"),
        ("a: !echo hi", "yaml-tag", "1:4", "'!echo hi'"),
        ("a: ! echo hi", "yaml-tag", "1:4", "'! echo hi'"),
        ("a: !done", "yaml-tag", "1:4", "`not`"),
        ("a: !!python/object:os.system {}", "yaml-tag", "1:4", "remove"),
        ("a:\n\t- b", "tab-indent", "2:1", "spaces"),
        ("a:\n  b: 1\n\tc: 2", "tab-indent", "3:1", "spaces"),
        ("a: \u201cx: y\u201d", "curly-quotes", "1:4", "straight"),
        ("a: 1\nb:\xa02\nc: 3", "yaml-syntax", "2:3", "plain space"),
        ("a:\xa01\nb: 2", "yaml-syntax", "1:3", "plain space"),
        ("```yaml\na: 1\n```", "yaml-syntax", "1:1", "remove it"),
        ('a: "\\d+"', "yaml-syntax", "1:5", "single quotes"),
        ("a: 'open\nb: 1", "yaml-syntax", "1:4", "closing quote"),
        ("a: [1, 2\nb: 3", "yaml-syntax", "1:4", "close it"),
        ("a:\n    b: 1\n  c: 2", "yaml-syntax", "3:3", "line it up"),
        ("é: \x1b[0m", "yaml-syntax", "1:4", "\\u001b"),
        ("a: &x [*x]", "yaml-syntax", "1:8", "remove"),
        ("a: 1\nb: 2\na: 3", "duplicate-key", "3:1", "keep one"),
    ],
)
def test_a_slip_gets_its_place_and_mend(text, rule, place, mend):
    with pytest.raises(LoadError) as caught:
        parse(text)
    (found,) = caught.value.diagnostics
    assert (found.rule, str(found.span)) == (rule, f"it.yaml:{place}")
    assert mend in found.mend


def test_a_question_mark_inside_braces_is_text_or_explained():
    """Which of the two depends on the version of libyaml."""
    try:
        assert parse("a: {prompt: Are you there?}")[0].plain() == {"a": {"prompt": "Are you there?"}}
    except LoadError as error:
        assert "'Are you there?'" in error.diagnostics[0].mend


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(tmp_path, encoding, mark, line_end):
    path = tmp_path / "é b.yml"
    path.write_bytes((mark + "# 説明\na: |\n  é😀\n  x\nb: 1\n".replace("\n", line_end)).encode(encoding))
    (node,) = load_documents(path)
    assert node.plain() == {"a": "é😀\nx\n", "b": 1}
    assert (node.at("b").span.line, node.at("b").span.column) == (5, 4)


def test_a_legacy_encoding_is_named():
    with pytest.raises(ValueError, match=r"0xE9 on line 2 .* Windows-1252"):
        decode("a\ncafé\n".encode("cp1252"))


@seeded
@given(data, st.booleans())
def test_json_loads_as_itself(value, indented):
    text = json.dumps({"a": value}, ensure_ascii=False, indent=2 if indented else None)
    text = "".join(c if c.isprintable() or c == "\n" or ord(c) > 0xFFFF else f"\\u{ord(c):04x}" for c in text)
    assert parse(text)[0].plain() == {"a": value}


@seeded
@given(st.text("ab '\"\\\n\té😀#:", max_size=40), st.sampled_from([None, "'", '"', "|", ">"]), st.booleans())
def test_every_character_is_traced_to_its_place(before, style, unicode):
    text = yaml.dump({"key": before + "Z tail"}, default_style=style, width=20, allow_unicode=unicode)
    node = parse(text)[0].at("key")
    span = node.locate(len(before), 1)
    assert node.value == before + "Z tail"
    assert text.split("\n")[span.line - 1][span.column - 1] == "Z"


@seeded
@given(
    st.lists(st.sampled_from([*"{}[],:#&*!|>'\"%@?-\t\n\\ é\x85", "a", ": ", "- ", "---\n", "<<", "${{"])).map("".join)
)
def test_any_text_loads_or_is_refused_with_a_place(text):
    try:
        json.dumps([node.plain() for node in parse(text)], allow_nan=False)
    except LoadError as error:
        assert all(1 <= found.span.line <= text.count("\n") + 1 and found.mend for found in error.diagnostics)
