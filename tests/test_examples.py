"""The shared examples give their independently measured verdicts on real harnesses."""

import csv

import pytest

from support.needs import shared
from support.running import execute, need_harness, results

# The table was measured on this version of pi.
HARNESSES = ["reference", "claude-code", "codex", "gemini-cli", "pi@0.73.1"]


@pytest.mark.harness
@pytest.mark.parametrize("harness", HARNESSES)
def test_verdicts_are_those_measured(tmp_path, harness):
    with shared("facts/example-verdicts.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))[1:]
    if harness != "reference":
        need_harness(harness)
    done = execute(shared("examples"), "-H", harness, "--format", "json", cwd=tmp_path)
    expected = {row["id"]: row.get(harness.partition("@")[0], "pass") for row in rows}
    assert {name: result["verdict"] for name, result in results(done).items()} == expected, done.stdout
