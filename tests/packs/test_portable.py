"""The portable pack stays clean, affordable and able to fail. test_conformance.py plays it."""

import csv

import pytest

import bench
from bench.dsl.model import StimulusStep
from bench.interpreter.play.spec import plays_of
from bench.studies.mutate.mutants import read_mutants
from support.needs import ROOT, shared

PACK = ROOT / "scenarios.yaml.d" / "portable"
MOST_STARTS = 242

OUT_OF_REACH = {
    "https://github.com/anomalyco/opencode/issues/31680",  # a plugin
    "https://github.com/google-gemini/gemini-cli/issues/23296",  # OAuth
    "https://github.com/openai/codex/issues/45621",  # elicitation
    "https://github.com/anthropics/claude-code/issues/56595",  # Bedrock
    "https://github.com/openai/codex/issues/26564",  # Ctrl+Z
    "https://github.com/google-gemini/gemini-cli/issues/20855",  # two sessions at once
}
"""Reports that need what a scenario cannot express."""


@pytest.fixture(scope="module")
def scenarios():
    return bench.load("@portable")


@pytest.fixture(scope="module")
def cases(scenarios):
    return {scenario.id: scenario for scenario in scenarios if scenario.role == "case"}


def test_lint_finds_nothing():
    assert bench.lint("@portable") == []


def test_every_family_has_cases_and_is_in_the_readme(cases):
    families = {case.family for case in cases.values()}
    readme = (PACK / "README.md").read_text()
    assert len(cases) >= 60
    assert families == {path.name for path in PACK.iterdir() if path.is_dir()}
    assert [family for family in families if f"`{family}`" not in readme] == []


def test_every_scenario_has_a_summary(scenarios):
    assert [scenario.id for scenario in scenarios if not scenario.summary] == []


def test_the_pack_stays_affordable(scenarios):
    played = [take for scenario in scenarios for pair in plays_of(scenario) for take in pair if take]
    assert sum(isinstance(step, StimulusStep) for take in played for step in take.steps) <= MOST_STARTS


def test_no_file_is_hidden_from_packaging():
    assert list(PACK.rglob(".*")) == []


@pytest.mark.parametrize("name", ["bug-reports.tsv", "bug-reports-2.tsv"])
def test_every_reported_harness_fault_has_a_case(cases, name):
    with shared(f"facts/{name}").open(newline="") as table:
        reported = {row["url"] for row in csv.DictReader(table, delimiter="\t") if row["about"] == "harness"}
    assert reported - {url for case in cases.values() for url in case.source} == reported & OUT_OF_REACH


def test_every_case_has_a_mutant_that_fits_the_reference_harness(cases):
    mutants = read_mutants(PACK / "mutants.yaml", cases)
    assert {case for mutant in mutants for case in mutant.caught_by} == set(cases)
    assert [misfit for mutant in mutants for misfit in mutant.misfits(ROOT / "harnesses" / "reference")] == []


def test_every_control_is_a_gate(scenarios):
    """So `bench mutate` plays the whole pack on the reference harness, and fails unless all of it passes."""
    gates = {gate for scenario in scenarios for gate in scenario.gated_by}
    assert {scenario.id for scenario in scenarios if scenario.role == "control"} <= gates
