"""Quoting gives back the very text, and the other helpers are exact or refuse."""

import json
import re
import shlex
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.harnesses.errors import Unsupported
from bench.harnesses.filters import prefix, whole_lines
from bench.harnesses.patterns import search
from bench.harnesses.templates import TemplateScope
from bench.harnesses.versions import in_range


@settings(derandomize=True, deadline=None)
@given(st.text(st.one_of(st.sampled_from("{}%#'\"\\$\n\r\x7f -"), st.characters(codec="utf-8"))))
def test_quoting_round_trips(text):
    render = TemplateScope({"x": text}).render
    assert render("<{{ x }}>") == f"<{text}>"
    assert shlex.split(render("a {{ x | shell }}")) == ["a", text]
    assert json.loads(render("[{{ x | json }}]")) == [text]
    assert tomllib.loads(render("a = {{ {x: [x]} | toml }}")) == {"a": {text: [text]}}
    assert re.fullmatch(render("{{ x | regex }}"), text)
    assert search(render("^{{ x | regex }}$"), text)


def test_sha256():
    assert TemplateScope({}).render("{{ ('abc' | sha256)[:12] }}") == "ba7816bf8f01"


def test_types_are_kept_and_null_is_left_out():
    scope = TemplateScope({"n": 2, "nothing": None, "data": {"kept": None}})
    written = {
        "a": "{{ n }}",
        "b": "{{ n }}s ${#x}",
        "c": "x{{ nothing | shell }}",
        "d": ["{{ nothing }}", "{{ data }}"],
    }
    assert scope.render(written) == {"a": 2, "b": "2s ${#x}", "d": [{"kept": None}]}


@pytest.mark.parametrize("pattern", ["", "*", "rm", "rm*", "* rm *", "git 'a b' *"])
def test_only_a_prefix_is_a_prefix(pattern):
    with pytest.raises(Unsupported):
        prefix(pattern)


@pytest.mark.parametrize(
    ("old", "new", "current", "wanted"),
    [
        ("b", "x", "a\r\nb\r\nc", (["b"], ["x"])),
        ("a", "", "a\nb\n", (["a"], [""])),
        ("a\n", "", "a\nb\n", (["a"], [])),
        ("a\nb", "x\n", "a\nb", (["a", "b"], ["x", ""])),
        ("absent", "x", "a\n", (["absent"], ["x"])),
        ("a", "x", None, (["a"], ["x"])),
        ("a", "x", "ab\n", None),
        ("b", "x", "b\nab\n", None),
        ("a\n", "x", "a\nb\n", None),
        ("", "x", "a\n", None),
    ],
)
def test_whole_lines(old, new, current, wanted):
    if wanted:
        assert whole_lines(old, new, current) == wanted
    else:
        with pytest.raises(Unsupported, match="part of a line"):
            whole_lines(old, new, current)


def test_ranges():
    versions = ("22.19.0", "24.2.0", "24.16.0", "25.0.0", "26.1.0-rc1", "100")
    assert [v for v in versions if in_range(v, ">=24.16,<25 || >=26.1")] == ["24.16.0", "26.1.0-rc1", "100"]
