import pytest

from bench.dsl.expressions import broken_expression
from bench.dsl.names import check_expression
from support.expressions import HERE, parsed


@pytest.mark.parametrize(
    ("text", "rule", "words"),
    [
        ("stdot", "unknown-name", "did you mean `stdout`"),
        ("stdout contains hello", "unknown-name", "quotes"),
        ("[r for r in requests] == [] or r", "unknown-name", "`r`"),
        ("request.text", "unknown-name", "requests[-1]"),
        ("lenn(stdout)", "unknown-function", "did you mean `len`"),
        ('file("a").txt', "unknown-field", "did you mean `text`"),
        ("requests.text", "unknown-field", "x[-1].text"),
        ("stdout.length", "unknown-field", "len(x)"),
        ("[m.rol for r in requests for m in r.messages]", "unknown-field", "`role`"),
        ('exit == "0"', "type-mismatch", "a number with text"),
        ('exit != "0"', "type-mismatch", "a number with text"),
        ("running == 1", "type-mismatch", "a boolean with a number"),
        ("exit == null", "type-mismatch", "has(x)"),
        ('file("a").mode == 755', "type-mismatch", "quotes"),
        ('file("a").csv[0].n > 1', "type-mismatch", "number(x)"),
        ('file("a") == file("b")', "type-mismatch", "as a whole"),
        ('file("a") lacks "x"', "type-mismatch", "fields"),
        ('requests lacks "x"', "type-mismatch", "each item"),
        ("command == [1]", "type-mismatch", "list of text"),
        ('exit in ["0"]', "type-mismatch", "list of text"),
        ("stdout lacks 1", "type-mismatch", "a number in text"),
        ('command matches "a"', "type-mismatch", "join"),
        ("not stdout", "type-mismatch", 'x != ""'),
        ("exit or running", "type-mismatch", "x != 0"),
        ("1 if requests else 2", "type-mismatch", "len(x) > 0"),
        ("all(r.text for r in requests)", "type-mismatch", "list of boolean"),
        ('"a" + 1', "type-mismatch", "text and a number"),
        ("-stdout", "type-mismatch", "a number"),
        ('command["a"]', "type-mismatch", "index"),
        ("exit[0]", "type-mismatch", "indexed"),
        ("exit[1:]", "type-mismatch", "sliced"),
        ("[c for c in stdout]", "type-mismatch", "split"),
        ("len(1)", "type-mismatch", "text or a list or a map"),
        ("len()", "type-mismatch", "len(value)"),
        ("min(1)", "type-mismatch", "list"),
        ("len > 1", "type-mismatch", "is a function"),
        ("exit()", "type-mismatch", "not a function"),
        ("max(command) == 1", "type-mismatch", "text with a number"),
        ("{1: 2}", "type-mismatch", "key"),
        ('{"a": 1, "a": 2}', "duplicate-name", "`a`"),
        ('stdout matches "("', "bad-regex", "missing )"),
        ('findall(stdout, "a(?!b)")', "bad-regex", "look-ahead"),
        ('split(stdout, "\\C")', "bad-regex", "part of a character"),
        ("len(nope.a[0]) + 1 > 2 and not running", "unknown-name", "`nope`"),
    ],
)
def test_one_mistake_gives_one_message(text, rule, words, capfd):
    (found,) = check_expression(parsed(text), [])
    assert found.rule == rule
    assert words in f"{found.message} {found.mend}"
    assert capfd.readouterr().err == ""


def test_independent_mistakes_are_all_placed():
    found = check_expression(parsed('exit == "0" or file("a").txt == nope'), [])
    assert [(each.span.column, each.span.length) for each in found] == [(1, 11), (26, 3), (33, 4)]


@pytest.mark.parametrize(
    "text", ["mine.a[0] + 1", "mine == null", 'answer.x == "a"', "requests == []", "duration < 1KB"]
)
def test_data_of_any_type_passes(text):
    assert check_expression(parsed(text), ["mine"]) == []


def test_a_broken_expression_causes_nothing_more():
    assert check_expression(broken_expression("a = ", HERE), []) == []
