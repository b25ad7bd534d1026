import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.dsl.expressions import limits
from bench.dsl.expressions.builtins import CHANNELS, FUNCTIONS, RECORDS
from bench.dsl.names import check_expression
from bench.oracles.evaluator import STOP_EARLY
from bench.oracles.functions import IMPLEMENTATIONS
from bench.records.evidence import Unreadable
from support.expressions import judged, moment, parsed

VALUES = {
    "1 + 2 * 3 - 4": 3,
    "(1 + 2) * -3": -9,
    "10 - 3 - 2": 5,
    "[7 / 2, 7 % 4, 1_000, 2.5e3]": [3.5, 3, 1000, 2500.0],
    "[500ms, 3s, 2m, 1h, 64KB, 4MiB, 1.5KB]": [0.5, 3, 120, 3600, 64000, 4194304, 1500],
    r'"a\n\t\"\\\u00e9" + ' + r"'\'\d+'": "a\n\t\"\\\u00e9'\\d+",
    r'len("\ud83d\ude00")': 1,
    '"ab" * 2 + 2 * "c"': "ababcc",
    "[1] + [2]": [1, 2],
    '{"a": [1, null]}.a[-1]': None,
    '["abc"[1], "abc"[1:], "abc"[:-1], [1, 2, 3][4 / 2]]': ["b", "bc", "ab", 3],
    "1 if false else 2 if true else 3": 2,
    "[a * b for a in [1, 2, 3] if a != 2 for b in range(a) if b > 0]": [3, 6],
    "[[x for x in range(x)] for x in [1, 2]]": [[0], [0, 1]],
    '[len("ab"), len([1]), len({})]': [2, 1, 0],
    "[any([]), any([false, true]), all([true]), all([true, false])]": [False, True, True, False],
    "[sum([]), sum([1, 2]), sum([0.1, 0.2])]": [0, 3, 0.3],
    '[min([2, 1]), max(1, 3, 2), max(["a", "b"]), abs(-2)]': [1, 3, "b", 2],
    "[round(2.5), round(2.567, 2), round(1234, -2), round(1, -1e18)]": [2, 2.57, 1200, 0],
    "[range(2), range(1, 3), range(3, 0, -2), range(-1)]": [[0, 1], [1, 2], [3, 1], []],
    'sorted(["b", "B", "a"])': ["B", "a", "b"],
    'unique([1, true, 1.0, "1", [1], [true], [1]])': [1, True, "1", [1], [True]],
    '[keys({"b": 1, "a": 2}), values({"b": 1})]': [["b", "a"], [1]],
    'lower(trim(" A b\\n"))': "a b",
    '[number(" 42\\n"), number("-1.50"), number("1e3"), number("007"), number(2)]': [42, -1.5, 1000.0, 7, 2],
    '[text(1), text("a"), text(true), text({"a": [null]})]': ["1", "a", "true", '{"a": [null]}'],
    "json('{\"a\": [1.5]}').a[0]": 1.5,
    'count("aaaa", "aa")': 2,
    'join(["a", "b"], "-")': "a-b",
    r'split("a, b,c", "(,)\s*")': ["a", "b", "c"],
    r'[findall("a1 b2", "\d"), findall("a1", "a(\d)"), findall("a1", "(\w)(x)?")]': [
        ["1", "2"],
        ["1"],
        [["a", ""], ["1", ""]],
    ],
    r'replace("a1b22", "\d+", "\1")': r"a\1b\1",
    'replace("\u00e9\u4e2d", "", "-")': "-\u00e9-\u4e2d-",
    'findall("aa", "^a")': ["a"],
    r'split("\ud800,\udfff", ",")': ["\ud800", "\udfff"],
    "false and [][0] or true or [][0]": True,
    "any(1 / x == 1 for x in [1, 0])": True,
    "[has([][0]), has({}.a), has(json('null').a), has(json('{')), has(null), has(exit)]": [False] * 4 + [True] * 2,
}


@pytest.mark.parametrize(("text", "value"), VALUES.items())
def test_value(text, value):
    assert check_expression(parsed(text), []) == []
    assert json.dumps(moment().data(parsed(text))) == json.dumps(value)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("1 == 1.0", "1 == 2"),
        ("1 != 2", '"a" != "a"'),
        ('{"a": [1], "b": 2} == {"b": 2, "a": [1]}', '{"a": 1} == {"b": 1}'),
        ("[1, 2] == [1, 2]", "[1, 2] == [1]"),
        ('json("null") == null', 'json("0") == null'),
        ('json("false") != null', 'json("null") != null'),
        ("1 < 2", "2 < 2"),
        ("2 <= 2", "3 <= 2"),
        ('"b" > "a"', '"a" > "a"'),
        ("2 >= 2", "1 >= 2"),
        ('"b" in "abc"', '"B" in "abc"'),
        ("3 not in [1, 2]", "2 not in [1, 2]"),
        ('["ab"] contains "ab"', '["ab"] contains "a"'),
        ('{"a": "b"} contains "a"', '{"a": "b"} contains "b"'),
        ('"abc" lacks "x"', '"abc" lacks "b"'),
        (r'"a 12 b" matches "\d+"', r'"a\nb" matches "^b"'),
        ("approx(1.1, 1, 0.1)", "approx(1.11, 1, 0.1)"),
        ('subset({"a": {"b": 1}}, {"a": {"b": 1, "c": 2}, "d": 3})', 'subset({"a": null}, {})'),
        ('subset([{"a": 1}], [{"a": 2}, {"a": 1, "b": 2}])', "subset([1, 3], [1, 2])"),
        ('subset({"e": [{}]}, {"e": [{"a": 1}]})', 'subset({"e": []}, {"e": [1]})'),
        ("all(x > 0 for x in [1, 2])", "all(x > 1 for x in [2, 1])"),
        ("any(x > 1 for x in [1, 2])", "any(x > 2 for x in [1, 2])"),
        ('has(file("a"))', 'has(file("b"))'),
        ("true and true", "true and false"),
        ("false or true", "false or false"),
    ],
)
def test_each_matcher_can_fail_and_not_inverts_it(true, false):
    outcomes = [judged(text, files={"a": b""}).outcome for text in (true, false, f"not ({true})", f"not ({false})")]
    assert outcomes == ["true", "false", "false", "true"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('json("1")', "expected true or false"),
        ('json("[]") or true', "expected true or false"),
        ('all(json("[1]"))', "expected true or false"),
        ('json("true") == 1', "a boolean with a number"),
        ('json("1") != "1"', "a number with text"),
        ('json("[1]") != ["1"]', "a number with text"),
        ('json("[1]") lacks "1"', "a number with text"),
        ('json("[1]") lacks true', "a number with a boolean"),
        ('json("null") lacks "a"', "not in null"),
        ('json("{}") lacks 1', "a number in a map"),
        ('json("true") + 1 == 2', "a boolean and a number"),
        ('json("true") > 0', "a boolean and a number"),
        ('[1, 2][json("true")] == 2', "expected a number"),
        ('subset({"a": 1}, {"a": true})', "a number with a boolean"),
        ('sorted([1, "a"]) == []', "ordered together"),
        ('has(json("1") + "a")', "a number and text"),
        ("requests != requests", "cannot compare a request"),
        ("all([])", "nothing to check"),
        ("all(x > 0 for x in [1] if x > 1)", "nothing to check"),
        ('requests[2].text lacks "a"', "the list has 2 items"),
        ('requests[-3].text lacks "a"', "the list has 2 items"),
        ('file("gone").text lacks "a"', "`gone` does not exist"),
        ("answer.okay", "no key `okay`"),
        ("[1][0.5] == 1", "whole number"),
        ("min([]) == 0", "empty"),
        ("1 / 0 == 0", "division by zero"),
        ("1 % 0.0 == 0", "division by zero"),
        ("1e308 * 10 > 0", "too large"),
        ("sum([1e308, 1e308]) > 0", "too large"),
        ("9" * 300 + " * " + "9" * 300 + " > 0", "too large"),
        ('number("nan") != 0', "not a number"),
        ('number("1,5") != 0', "not a number"),
        ('number("1e999") != 0', "too large"),
        ('json("NaN") != 0', "finite"),
        ('json("1e999") != 0', "finite"),
        ("""json('{"a": 1, "a": 2}').a == 2""", "repeats the key"),
        ('"a" * -1 == ""', "repeated"),
        ('count("a", "") > 0', "empty"),
        ("approx(1, 1, -1)", "negative"),
        ("range(1, 2, 0) == []", "step"),
        ('"a" matches "(" + ""', "bad regular expression"),
        ('len("a" * 300MB) > 0', "256 MB"),
        ('has("a" * 300MB)', "256 MB"),
        ("len(range(1e18)) > 0", "10,000,000 steps"),
        ('has(json("[" * 100000))', "too deep"),
    ],
    ids=lambda text: text[:40],
)
def test_nothing_passes_by_accident_even_under_not(text, why):
    for result in (judged(text), judged(f"not ({text})")):
        assert result.outcome == "unreadable"
        assert why in result.problem


@pytest.mark.parametrize(
    "text",
    [
        '"a" * 600 + "a" * 600',
        '["a" * 600, "a" * 600]',
        '{"a": "a" * 600, "b": "a" * 600}',
        '["a" * 600] + ["a" * 600]',
        '["a" * 100 for i in range(20)]',
        'join(["", "", ""], "a" * 600)',
        'replace("aaa", "a", "b" * 600)',
        'findall("a" * 600, "((a+))")',
    ],
)
def test_every_way_to_grow_a_value_is_limited(text, monkeypatch):
    monkeypatch.setattr(limits, "VALUE_SIZE", 1000)
    with pytest.raises(Unreadable, match="would pass the limit"):
        moment().data(parsed(text))


@pytest.mark.parametrize(
    "text",
    [
        "any(false for a in range(40) for b in range(40))",
        'any(t contains "b" for t in ["a" * 100KB] for i in range(20))',
        'split("a" * 2000, "a")',
        'sh("true").exit',
    ],
)
def test_every_way_to_take_long_is_limited(text, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 1000)
    with pytest.raises(Unreadable, match="1,000 steps"):
        moment().data(parsed(text))


@pytest.mark.parametrize(
    ("text", "value"),
    [("1+" * 4999 + "1", 5000), ("false or " * 1100 + "true", True), ("abs(" * 64 + "1" + ")" * 64, 1)],
    ids=["sum", "or", "calls"],
)
def test_the_longest_and_deepest_expressions_work(text, value):
    assert check_expression(parsed(text), []) == []
    assert moment().data(parsed(text)) == value


def test_every_declared_function_is_implemented():
    assert sorted([*IMPLEMENTATIONS, *STOP_EARLY]) == sorted(FUNCTIONS)


ATOMS = ["0", "-1", "2.5", "1e308", '""', '"a"', '"("', r'"\ud800"', "true", "null", "[]", "{}", "x", *CHANNELS]
OPERATORS = [*"+-*/%<>", "==", "!=", "in", "not in", "contains", "lacks", "matches", "and", "or"]
FIELDS = sorted({name for fields in RECORDS.values() for name in fields})
FORMS = ["not {}", "-{}", "{}[{}]", "{}[{}:{}]", "{} if {} else {}", "[{}, {}]", "{{{}: {}}}", "[{} for x in {} if {}]"]


def compound(inner):
    calls = [f"{name}({', '.join(['{}'] * n)})" for name, each in FUNCTIONS.items() for n in (1, 2, 3) if each.takes(n)]
    groups = (FORMS, calls, [f"{{}} {each} {{}}" for each in OPERATORS], [f"{{}}.{name}" for name in FIELDS])
    forms = st.one_of(*map(st.sampled_from, groups))
    return st.builds(lambda form, *parts: f"({form.format(*parts)})", forms, inner, inner, inner)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.recursive(st.sampled_from(ATOMS), compound, max_leaves=9))
def test_any_expression_is_judged_without_a_crash(text):
    assert all(each.message.isprintable() for each in check_expression(parsed(text), ["x"]))
    result, inverse = judged(text, files={"a": b"\xff"}), judged(f"not {text}", files={"a": b"\xff"})
    assert {result.outcome, inverse.outcome} in ({"true", "false"}, {"unreadable"})
    assert all(operand.value.isprintable() for operand in result.operands)
