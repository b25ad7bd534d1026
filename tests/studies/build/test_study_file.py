"""Study files: their errors, and what other commands make of them."""

import pytest

from bench.dsl.catalog import load
from bench.dsl.diagnostics import LoadError
from bench.interpreter.linting import lint
from bench.studies.build.plan import read_plan

GOOD = "study: build\npack: case.yaml\nbuilder:\n  model: {script: [{say: Hello.}]}\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "case.yaml").write_text("steps:\n  - stimulus: Hello.\n  - assert: exit == 0\n")
    (tmp_path / "binary.pdf").write_bytes(b"%PDF\xe2\xe3\xcf\xd3")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (GOOD + "bulds: 2\n", "5:1: error[unknown-key]"),
        (GOOD + "builds: 0\n", "5:9: error[bad-value]"),
        (GOOD + "format: 2\n", "5:9: error[newer-format]"),
        (GOOD + "document: nowhere.md\n", "5:11: error[missing-file]"),
        (GOOD + "document: binary.pdf\n", "5:11: error[bad-value]: the document must be text"),
        (GOOD + "skeleton: .\n", "5:11: error[bad-value]: the skeleton holds the scenarios"),
        (GOOD + "  harness: nobody\n", "5:12: error[bad-value]"),
        (GOOD.replace("case.yaml", "nowhere"), "2:7: error[missing-file]"),
        (GOOD.replace("build\n", "improve\n"), "1:8: error[bad-value]: this is not a study for `bench build`"),
        (GOOD.replace("say:", "sai:"), "4:21: error[unknown-key]"),
        (GOOD.replace("say:", "when: rund == 1, say:"), "4:27: error[unknown-name]"),
        (GOOD.replace("{script", "{name: both, script"), "4:10: error[bad-value]: a model has"),
        ("", "1:1: error[wrong-type]"),
    ],
)
def test_an_error_has_its_place(tmp_path, text, error):
    (tmp_path / "s.yaml").write_text(text)
    with pytest.raises(LoadError) as caught:
        read_plan("s.yaml")
    assert str(caught.value).startswith(f"s.yaml:{error}")


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    for name, text in {"my model.yaml": GOOD + "time_limit: 90m\ndocument: é.md\n", "é.md": "Build\nit.\n"}.items():
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    plan = read_plan("my model.yaml")
    assert (plan.file.name, plan.time_limit, plan.text) == ("my-model", 5400, "Build\nit.\n")


def test_a_study_among_scenarios_is_passed_over_and_linted_as_a_study(tmp_path):
    (tmp_path / "s.yaml").write_text(GOOD)
    assert lint(["."]) == ([], 1)
    (tmp_path / "s.yaml").write_text(GOOD + "bulds: 2\n")
    assert [str(problem.span) for problem in lint(["."])[0]] == ["s.yaml:5:1"]
    catalog = load(["."])
    assert (len(catalog.scenarios), catalog.errors) == (1, ())
