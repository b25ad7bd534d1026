"""A profile's config file meets one that the scenario seeded."""

import json
import tomllib

import pytest
import yaml

from bench.harnesses.configs import ConfigFile

OURS = {"mode": "ours", "table": {"list": ["b", "c"], "added": "no"}}


@pytest.mark.parametrize(
    ("syntax", "seeded", "parse"),
    [
        ("json", '{"mode": "seeded",\r\n"table": {"list": ["a", "b"]}}', json.loads),
        ("toml", 'mode = "seeded"\r\n[table]\r\nlist = ["a", "b"]\r\n', tomllib.loads),
        ("yaml", "mode: seeded\r\ntable: {list: [a, b]}\r\n", yaml.safe_load),
    ],
)
def test_seeded_values_win_and_lists_are_joined(syntax, seeded, parse):
    file = ConfigFile("/f", None, syntax, OURS)
    assert parse(file.merged(None).decode()) == OURS
    wanted = {"mode": "seeded", "table": {"list": ["a", "b", "c"], "added": "no"}}
    assert parse(file.merged(seeded.encode()).decode()) == wanted


@pytest.mark.parametrize(
    ("syntax", "seeded"),
    [
        ("json", b""),
        ("json", b'{"a": 1,}'),
        ("json", b'\xef\xbb\xbf{"a": 1}'),
        ("json", '{"a": 1}'.encode("utf-16")),
        ("json", b'{"a": 1, "a": 2}'),
        ("json", b'{"a": NaN}'),
        ("json", b"[]"),
        ("json", b"[" * 100_000),
        ("json", b'{ "mode":1, "table":null }'),
        ("toml", b"a = "),
        ("toml", b"# kept\nmode = 1\n[table]\nlist = ['c', 'b']\nadded = 2\n"),
        ("yaml", b"a: 1\na: 2\n"),
        ("yaml", b"a: !tag 1\n"),
        ("yaml", b"a: 1\n---\nb: 2\n"),
        ("text", b"anything"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_does_not_parse_or_gains_nothing_stays(syntax, seeded):
    assert ConfigFile("/f", None, syntax, "text" if syntax == "text" else OURS).merged(seeded) == seeded
