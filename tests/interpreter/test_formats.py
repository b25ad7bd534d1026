"""The stored run's format: its schema is that of the records, and the samples of format 1 open whole."""

import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

import jsonschema
import pytest

from bench.common.errors import UsageError
from bench.records.conversation import Message, Tool
from bench.records.receipt import FORMAT, Receipt
from bench.records.receipt_file import TABLES, decode, encode
from bench.records.run_folder import RunFolder
from bench.records.serialize import annotations, dumps, is_json_data, tables_of
from bench.records.table import Edit
from bench.reports.baseline import Baseline
from bench.reports.outcomes import Outcomes
from bench.reports.runs import Runs
from support.needs import ROOT
from support.running import bench

SAMPLE = ROOT / "tests/formats/run-1"
SCHEMA = ROOT / "schemas/receipt.json"
SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def schema_of(kind, definitions):
    origin, arguments = get_origin(kind), get_args(kind)
    if is_json_data(kind):
        return {}
    if origin in (Union, UnionType):
        return {"anyOf": [schema_of(option, definitions) for option in arguments]}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin in (list, tuple):
        return {"type": "array", "items": schema_of(arguments[0], definitions)}
    if origin in (dict, Mapping):
        return {"type": "object", "additionalProperties": schema_of(arguments[1], definitions)}
    if not is_dataclass(kind):
        return {"type": SCALARS[kind]}
    if kind.__name__ not in definitions:
        definition = definitions[kind.__name__] = {"type": "object"}
        if kind.__doc__.partition("(")[0] != kind.__name__:
            definition["description"] = " ".join(kind.__doc__.split())
        definition["required"] = [f.name for f in fields(kind) if f.default is MISSING and f.default_factory is MISSING]
        definition["properties"] = {f.name: schema_of(annotations(kind)[f.name], definitions) for f in fields(kind)}
        for name, table in tables_of(kind).items():
            definition["properties"][name] = {"type": "integer", "description": f"An entry of `{table}`."}
    return {"$ref": f"#/definitions/{kind.__name__}"}


def test_the_receipt_schema_is_current():
    definitions = {}
    schema_of(Receipt, definitions)
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "bench receipt"} | definitions.pop("Receipt")
    entry = {"anyOf": [schema_of(kind, definitions) for kind in (str, NoneType, Edit, Message, Tool)]}
    part = {
        "anyOf": [{"type": "integer"}, {"type": "array", "items": {"type": "integer"}, "minItems": 3, "maxItems": 3}]
    }
    entry["anyOf"].append({"description": "Entries, and slices of earlier lists.", "type": "array", "items": part})
    definitions["Table"] = {"description": "Its entries are numbered from 0.", "type": "array", "items": entry}
    head["properties"] |= {"format": {"const": FORMAT}} | {name: {"$ref": "#/definitions/Table"} for name in TABLES}
    head["required"] += ["format", *TABLES]
    members = ",\n".join(f"  {json.dumps(name)}: {json.dumps(part)}" for name, part in definitions.items())
    text = f'{json.dumps(head)[:-1]},\n "definitions": {{\n{members}\n}}}}\n'
    if os.environ.get("BENCH_REFRESH"):
        SCHEMA.write_text(text)
    assert SCHEMA.read_text() == text, "the format has changed; if old receipts still open, use BENCH_REFRESH=1"


def within(old, new):
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    return len(old) == len(new) and all(map(within, old, new)) if isinstance(old, list) else old == new


def with_body(members):
    return members | {"body": members["content"]} if "method" in members else members


@pytest.mark.parametrize("name", ["run-1", "history/run-1"])
def test_a_run_of_format_1_opens_with_nothing_lost(name):
    folder = RunFolder(SAMPLE.parent / name)
    results = list(folder.results())
    assert len(results) == folder.info().planned > 1
    for result in results:
        stored = json.loads(folder.receipt_path(result.key).read_text())
        receipt = folder.receipt(result.key)
        opened = json.loads(dumps(receipt), object_hook=with_body)
        assert within(stored, opened | {"format": 1})
        jsonschema.validate(converted := json.loads(encode(receipt)), json.loads(SCHEMA.read_text()))
        assert decode(converted) == receipt


def test_a_run_of_format_1_is_reported_and_evaluated(tmp_path):
    assert bench("eval", SAMPLE, "session", 'screen contains "QUIET" and exit == 0', cwd=tmp_path).returncode == 0
    assert "3 cases: 2 pass, 1 fail" in bench("report", SAMPLE, cwd=tmp_path).stdout


def test_a_baseline_of_format_1_judges_that_run_and_is_written_back_unchanged(tmp_path):
    sample = SAMPLE.with_name("baseline-1.json")
    baseline, runs = Baseline.read(sample), Runs.read([SAMPLE])
    outcomes = Outcomes(runs, baseline=baseline)
    assert {result.key.id: (result.verdict, outcomes.of(result)) for result in runs.results} == {
        "session": ("pass", "fine"),
        "task": ("fail", "known"),
        "twin": ("pass", "failure"),
    }
    assert baseline.vanished(runs, {"sample"}) == [("puppet", "sample/gone")]
    baseline.write(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == sample.read_bytes()


@pytest.mark.parametrize(
    ("text", "said"),
    [('{"format": 3}', "upgrade bench"), ('{"format": 1, "result": {"key": 3}}', "is damaged"), ("{", "is damaged")],
)
def test_a_receipt_that_cannot_be_read_is_named(tmp_path, text, said):
    copy = Path(shutil.copytree(SAMPLE, tmp_path / "run"))
    next(copy.glob("receipts/*/*/session.json")).write_text(text)
    with pytest.raises(UsageError, match=f"session.json.*{said}"):
        list(RunFolder(copy).results())
