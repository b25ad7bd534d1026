import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from bench.dsl.loader import load_documents, parse_documents
from bench.dsl.nodes import Node, Source
from bench.dsl.precheck import fits
from bench.dsl.reading.shapes import shape
from bench.dsl.validation import validate
from bench.schemas import load_schema
from support.needs import ROOT

SCHEMA = {
    "type": "object",
    "required": ["name"],
    "additionalProperties": False,
    "properties": {
        "name": {"type": "string"},
        "kind": {"enum": ["plain", "fancy"]},
        "extra": {},
        "env": {"type": "object", "additionalProperties": {"type": "string"}},
        "run": {"oneOf": [{"type": "string"}, {"type": "array", "items": {"$ref": "#/definitions/word"}}]},
    },
    "definitions": {"word": {"type": "string"}},
}


def node_of(text):
    return parse_documents(Source("it.yaml", text))[0][0]


def test_numbers_stay_as_typed_where_text_is_wanted():
    node = node_of("name: 1.10\nenv: &e {A: 007, B: True}\nextra: *e\nrun: [1e3]")
    assert validate(node, SCHEMA) == []
    assert node.plain() == {
        "name": "1.10",
        "env": {"A": "007", "B": "True"},
        "extra": {"A": 7, "B": True},
        "run": ["1e3"],
    }


@pytest.mark.parametrize(
    ("text", "message", "mend"),
    [
        ("nam: a", "1:1: error[unknown-key]: unknown key `nam`", "did you mean `name`? (valid keys: name, kind"),
        ("kind: plain", "1:1: error[missing-key]: the file has no `name`", "add `name`"),
        ("name: a\nkind: fancey", "2:7: error[bad-value]: `kind` cannot be `fancey`", "did you mean `fancy`?"),
        ("name: a\nrun: {a: 1}", "2:6: error[wrong-type]: `run` takes text or a list, not a map", "quotes"),
        ("name: a\nrun: [[a]]", "2:7: error[wrong-type]: an item of `run` takes text, not a list", "quotes"),
        ("name:", "1:1: error[wrong-type]: `name` takes text, not nothing", '`""`'),
        ('name: a\n"\\e[2J": 1', "2:1: error[unknown-key]: unknown key `\\u001b[2J`", "valid keys"),
    ],
)
def test_one_fault_gives_one_message(text, message, mend):
    (found,) = validate(node_of(text), SCHEMA)
    assert str(found) == f"it.yaml:{message}"
    assert mend in found.mend


def properties(schema):
    if isinstance(schema, list):
        for item in schema:
            yield from properties(item)
    elif isinstance(schema, dict):
        yield from schema.get("properties", {}).items()
        for value in schema.values():
            yield from properties(value)


@pytest.mark.parametrize("name", ["scenario", "pack"])
def test_schemas_are_draft_7_and_describe_every_property(name):
    Draft7Validator.check_schema(load_schema(name))
    assert [key for key, schema in properties(load_schema(name)) if not schema.get("description")] == []


def test_an_editor_can_use_the_schemas_whole():
    scenario, pack = Draft7Validator(load_schema("scenario")), Draft7Validator(load_schema("pack"))
    for path in (ROOT / "scenarios.yaml.d" / "demo").glob("*.yaml"):
        for document in load_documents(path):
            (pack if path.name == "pack.yaml" else scenario).validate(document.plain())
    assert scenario.is_valid({"steps": [{"model": [{"say": "a", "chunk": "${{ n }}"}]}]})
    assert not scenario.is_valid({"steps": [{"model": [{"say": "a", "chunk": "n"}]}]})
    assert not pack.is_valid({"fragments": {"a": [{"stimuls": "a"}]}})


leaves = st.sampled_from([None, True, False, -1, 0, 1, 1.0, 0.5, 429, "", "a", "3s", "forever", "drop", "755", "a b"])


def near(schema, depth=0):
    """Values that follow the schema's keys, and may be wrong anywhere."""
    schema = shape(schema["$ref"].split("/")[-1]) if "$ref" in schema else schema
    options = [leaves]
    if "properties" in schema:
        inner = {key: near(value, depth + 1) for key, value in schema["properties"].items()} | {"odd": leaves}
        pairs = st.sampled_from(sorted(inner)).flatmap(lambda key: st.tuples(st.just(key), inner[key]))
        options.append(st.lists(pairs, max_size=2).map(dict))
    if isinstance(schema.get("additionalProperties"), dict):
        options.append(st.dictionaries(st.sampled_from(["a", "a="]), near(schema["additionalProperties"]), max_size=2))
    if "items" in schema:
        options.append(st.lists(near(schema["items"]), max_size=3))
    return st.one_of(*reversed(options))


@pytest.mark.parametrize("name", ["scenario", "pack", "seed", "stimulus", "turn", "send", "wait", "score"])
def test_the_precheck_accepts_only_what_jsonschema_does(name):
    schema, place, accepted = shape(name), Node(None, Source("it.yaml", ""), 0, 0), []

    @settings(derandomize=True, deadline=None, max_examples=150, database=None)
    @given(near(schema))
    def check(value):
        if fits(place.holding(value), schema, schema):
            accepted.append(value)
            Draft7Validator(schema).validate(value)
        else:
            assert bool(validate(node := place.holding(value), schema)) != Draft7Validator(schema).is_valid(
                node.plain()
            )

    check()
    assert accepted or name in ("scenario", "score")
