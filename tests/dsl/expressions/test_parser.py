import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.dsl.diagnostics import LoadError
from bench.dsl.expressions import template_end, tree, walk
from support.expressions import parsed


def refusal(text):
    with pytest.raises(LoadError) as caught:
        parsed(text)
    (diagnostic,) = caught.value.diagnostics
    return diagnostic


@pytest.mark.parametrize(
    ("text", "place", "mend"),
    [
        ("exit = 0", "=", "`==`"),
        ("a === b", "===", "`==`"),
        ("a => b", "=>", "`>=`"),
        ("a <> b", "<>", "`!=`"),
        ("a =~ b", "=~", "matches"),
        ("a && b", "&&", "`and`"),
        ("a || b", "||", "`or`"),
        ("a AND b", "AND", "lower case"),
        ("!running", "!", "`not`"),
        ("x == True", "True", "`true`"),
        ("x == None", "None", "`null`"),
        ("x is null", "is", "`==`"),
        ("a ? b : c", "?", "a if c else b"),
        ("a if b", "b", "a if c else b"),
        ("x == \u201ca\u201d", "\u201c", "between"),
        ("x ==\u00a01", "\u00a0", "delete"),
        ("stdout.lower() == x", ".lower(", "`lower(x)`"),
        ("1 < x <= 3", "1 < x <= 3", "a < b and b <= c"),
        ("a not contains b", "not contains", "`lacks`"),
        ("2 ** 3", "**", "multiply"),
        ('x == "open', '"', "close it"),
        ('x matches r"a"', "r", "drop it"),
        ("len(x", "(", "`)`"),
        ("x ==", "==", "add what"),
        ("stdout contains rate limit", "limit", "quotes"),
        ("${{ x }} == 1", "${{", "name alone"),
        ("f(x for x in xs, 1)", ",", None),
        ("5sec", "5sec", "ms, s, m"),
        ("0755", "0755", '"755"'),
        ("xs.0", ".0", "[0]"),
        (" ", " ", "exit == 0"),
    ],
)
def test_a_slip_is_placed_and_mended(text, place, mend):
    found = refusal(text)
    assert found.rule == "expression-syntax"
    assert text[found.span.column - 1 :][: found.span.length] == place
    assert mend is None or mend in found.mend


@pytest.mark.parametrize(
    "text",
    [
        "1" + " " * 10_000,
        "(" * 65 + "1" + ")" * 65,
        "[" * 4000 + "]" * 4000,
        "not " * 65 + "a",
        "-" * 9000 + "1",
        "a" + ".b" * 4000,
        "a" + "[0]" * 3000,
        "1 if a else " * 800 + "1",
        "[1" + " for a in b" * 65 + "]",
        "1e999",
        "9" * 5000,
    ],
    ids=lambda text: text[:12],
)
def test_limits_are_refused(text):
    assert refusal(text).rule == "limit"


@pytest.mark.parametrize(
    "text",
    ["(" * 64 + "1" + ")" * 64, "not " * 64 + "a", "1+" * 4999 + "1", "a or " * 1900 + "a", "[" + "1," * 4900 + "]"],
    ids=lambda text: text[:12],
)
def test_what_is_within_the_limits_parses(text):
    assert parsed(text).tree.end == len(text)


def test_nodes_know_their_text_and_walk_in_order():
    expression = parsed(" not (a + 1).in[0] lacks f(x for x in xs if y) ")
    assert [expression.source(node) for node in walk(expression.tree)] == [
        "not (a + 1).in[0] lacks f(x for x in xs if y)",
        "(a + 1).in[0] lacks f(x for x in xs if y)",
        *("(a + 1).in[0]", "(a + 1).in", "(a + 1)", "a", "1", "0"),
        *("f(x for x in xs if y)", "x for x in xs if y", "x", "xs", "y"),
    ]
    assert expression.span.column == 2


def test_a_name_may_start_with_a_keyword():
    names = [node.name for node in walk(parsed("notes in index or iffy").tree) if isinstance(node, tree.Name)]
    assert names == ["notes", "index", "iffy"]


@pytest.mark.parametrize(
    ("inside", "after"),
    [(" a ", " b }}"), (' "}}" ', ""), (" '\\'}}' ", ""), ('{"a": {"b": 1}}', "}"), (' "open ', "")],
)
def test_template_end(inside, after):
    assert template_end("${{" + inside + "}}" + after, 3) == 3 + len(inside)


def test_a_template_may_have_no_end():
    assert template_end("${{ a }", 3) == -1


WORDS = [*"()[]{},:.+-*/%<>=!?\"'\\ ", "==", "not", "in", "if", "else", "for", "and", "a", ".b", "1", "2s", '"x"']


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.text(st.characters(), max_size=12) | st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join))
def test_any_text_is_parsed_or_refused_at_a_place_in_it(text):
    try:
        span = parsed(text).span
    except LoadError as error:
        span = error.diagnostics[0].span
        assert error.diagnostics[0].message.isprintable()
    assert span.column + span.length - 1 <= max(len(text), 1)


def test_lark_and_re2_are_only_imported_when_needed():
    code = "import sys, bench.dsl.names, bench.oracles.checks; print({'lark', 're2'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
