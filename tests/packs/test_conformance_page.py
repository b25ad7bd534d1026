"""docs/conformance.md says what was measured, and docs/findings.md explains each failure."""

import json
import re
from pathlib import Path

from bench.benchmarks.conformance import PAGE, Column, add_run, read_columns, with_tables
from support.running import execute

BASELINE = json.loads(Path(__file__).with_name("portable-baseline.json").read_text())


def test_the_tables_are_as_the_command_writes_them():
    page = PAGE.read_text()
    assert with_tables(page, read_columns(page)) == page


def test_the_columns_that_ci_runs_agree_with_its_baseline():
    columns = read_columns(PAGE.read_text())
    for name, verdicts in BASELINE["verdicts"].items():
        assert {f"portable/{case}": verdict for case, verdict in columns[name].verdicts.items()} == verdicts


def test_a_run_replaces_only_its_own_cells(tmp_path):
    execute("@portable", "--id", "plain-reply-is-shown", "--out", "run", cwd=tmp_path)
    columns = {"other": Column("1", {"plain-reply-is-shown": "fail"})}
    add_run(columns, tmp_path / "run")
    assert {name: column.verdicts for name, column in columns.items()} == {
        "other": {"plain-reply-is-shown": "fail"},
        "reference": {"plain-reply-is-shown": "pass"},
    }


def test_every_failure_has_a_finding_and_every_finding_a_failure():
    sections = re.split(r"(?m)^## ", PAGE.with_name("findings.md").read_text())[1:]
    told = {(text.split()[0], case) for text in sections for case in re.findall(r"(?m)^\| ([a-z][\w-]+) ", text)}
    columns = read_columns(PAGE.read_text())
    cells = {(name, case): verdict for name in columns for case, verdict in columns[name].verdicts.items()}
    assert told == {cell for cell, verdict in cells.items() if verdict in ("fail", "inconclusive")}
