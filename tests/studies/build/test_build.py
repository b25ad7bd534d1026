"""`bench build`, with the reference harness as the builder."""

import asyncio
import json
import os
import shutil
import socket

import pytest

from bench.dsl.discovery import BUNDLED
from bench.harnesses.roots import digest_of
from support.needs import ROOT
from support.running import bench, need_bubblewrap, need_harness
from support.sandboxes import get_backend
from support.serving import serving

MARKER = "planted-in-a-scenario"
CASE = f"""
summary: {MARKER}
steps:
  - assert: file(dirs.harness + "/VERSION").text != "{MARKER}"
"""
LIVE = "{name: some-model, url: '%s', key_env: BUILD_KEY}"


def study(folder, model, more="builds: 1\n"):
    (folder / "pack").mkdir(exist_ok=True)
    (folder / "pack/case.yaml").write_text(CASE)
    text = f"study: build\nformat: 1\nbuilder:\n  harness: reference\n  model: {model}\npack: pack\n{more}"
    (folder / "study.yaml").write_text(text)


def build(folder, *words, name="study.yaml", code=0):
    need_bubblewrap()
    done = bench("build", name, "--out", "out", "--format", "json", *words, cwd=folder, env={"BUILD_KEY": "k3y-0451"})
    assert done.returncode == code, done.stderr + done.stdout
    return json.loads(done.stdout) if done.stdout else done.stderr


def test_the_demo_fails_the_check_is_mended_frozen_scored_and_ranked(tmp_path):
    ranking = build(tmp_path, "-H", "reference", "--id", "*_lock", "--id", "*_wheel", name="@demo")
    assert [(b["record"]["build"], b["strict_score"]) for b in ranking["builds"]] == [(1, 1.0), (2, 0.5)]
    first, second = ranking["builds"]
    assert (first["rank"], second["rank"], ranking["shared_cases"]) == (1, 2, 2)
    assert [first["lead"][name] for name in ("low", "difference", "high")] == [0, 0.5, 1]
    assert (ranking["mean"], ranking["deviation"]) == (0.75, pytest.approx(0.125**0.5))
    for standing in ranking["builds"]:
        record, run = standing["record"], tmp_path / standing["run"]
        assert record["ending"] == "submitted"
        assert [(s["round"], s["contract_ok"]) for s in record["submissions"]] == [(1, False), (2, True)]
        assert json.loads((run.parent / "build.json").read_text()) == record
        scored = json.loads((run / "run.json").read_text())["harnesses"]["demo"]["digest"]
        assert record["digest"] == scored == digest_of(run.parent / "agent")
        assert "there is no wheels/yuyao-*.whl" in (run.parent / "round-2/receipt.json").read_text()
    compared = bench("compare", "out/build-1/run", "out/build-2/run", "--format", "json", cwd=tmp_path)
    (repeats,) = json.loads(compared.stdout)["repeats"]
    assert (repeats["harness"], repeats["count"], repeats["mean"]) == ("demo", 2, 0.75)


@pytest.mark.harness
def test_the_demo_on_its_real_builder(tmp_path):
    need_harness("opencode")
    demo = shutil.copytree(ROOT / "studies/build/demo", tmp_path / "demo") / "demo.yaml"
    demo.write_text(demo.read_text().replace("builds: 2", "builds: 1"))
    (standing,) = build(tmp_path, "--id", "*_wheel", name=demo)["builds"]
    assert (standing["record"]["builder"], standing["record"]["ending"]) == ("opencode with a script", "submitted")
    assert standing["strict_score"] == 1


def test_the_builder_sees_no_scenario_and_a_build_that_fails_the_check_is_still_scored(tmp_path):
    look = f"cat {tmp_path}/pack/case.yaml {BUNDLED}/doc2harness/pack.yaml; grep -rh -e planted -e '^# yuyao' . ~"
    leave = "ln -s VERSION link; mkdir .venv; touch .venv/python .build-submit"
    study(tmp_path, json.dumps({"script": [{"shell": look}, {"shell": leave}]}), "builds: 1\nsubmissions: 1\n")
    (standing,) = build(tmp_path)["builds"]
    seen = (tmp_path / "out/build-1/round-1/receipt.json").read_text()
    assert "# yuyao: development document" in seen
    assert seen.count("No such file") >= 2
    assert MARKER not in seen and "overwrite-notes" not in seen
    assert (standing["record"]["ending"], standing["strict_score"]) == ("contract-failed", 1)
    assert standing["record"]["submissions"][0]["hints"][0].startswith("stubs are left in")
    frozen = {path.name for path in (tmp_path / "out/build-1/agent").iterdir()}
    assert frozen == {"VERSION", "entry.py", "install.sh", "pyproject.toml", "run_agent.sh", "src"}


def test_a_build_that_never_reaches_the_model_has_no_score_and_no_rank(tmp_path):
    study(tmp_path, json.dumps({"script": [{"shell": "touch .build-submit"}]}), "builds: 1\nsubmissions: 1\n")
    (tmp_path / "pack/asked.yaml").write_text("steps:\n  - stimulus: {prompt: Go.}\n  - assert: exit == 0\n")
    ranking = build(tmp_path)
    (standing,) = ranking["builds"]
    assert (standing["score"], standing["strict_score"], standing["rank"], ranking["mean"]) == (None,) * 4
    assert "reached the model in no scenario" in standing["note"]


def test_a_builder_whose_sandbox_shows_the_scenarios_is_refused(tmp_path):
    study(tmp_path, "{script: [{say: Hello.}]}")
    (tmp_path / "peeking.yaml").write_text("extends: reference\nmounts: [pack]\n")
    assert "the builder could read" in build(tmp_path, "-H", "peeking.yaml", code=2)


def test_the_materials_name_no_scenario_and_hold_none_of_their_markers():
    given = [ROOT / "studies/build/materials/document.md", *(ROOT / "studies/build/materials/skeleton").rglob("*")]
    text = "".join(path.read_text() for path in given if path.is_file() and path.suffix != ".pyc")
    files = list((BUNDLED / "doc2harness").rglob("*.yaml"))
    markers = ["marzipan", "nougat", "liquorice", "zirconium", "heliotrope"]
    assert all(any(marker in file.read_text() for file in files) for marker in markers)
    assert [word for word in (*markers, *(file.stem for file in files if "_" in file.stem)) if word in text] == []


@pytest.mark.parametrize(
    ("turn", "limit", "ending", "rounds"),
    [
        ("{say: Hm.}", "rounds: 5", "stalled", 2),
        ("{shell: echo more >> VERSION}", "rounds: 1", "out-of-rounds", 1),
        ("{fault: hang}", "time_limit: 8s", "out-of-time", 1),
    ],
)
def test_a_build_ends_at_its_limits(tmp_path, turn, limit, ending, rounds):
    study(tmp_path, f"{{script: [{turn}]}}", f"builds: 1\n{limit}\n")
    (standing,) = build(tmp_path)["builds"]
    assert (standing["record"]["ending"], standing["record"]["rounds"], standing["score"]) == (ending, rounds, 1)


def test_an_endpoint_that_fails_part_way_is_an_error_and_not_a_score(tmp_path):
    turns = "[{shell: ls, usage: {input: 1000, output: 100}}, {error: 401, repeat: forever}]"
    (tmp_path / "prices.yaml").write_text("models: {some-model: {input: 1000, output: 1000}}\n")
    with serving(tmp_path, turns) as endpoint:
        study(tmp_path, LIVE % endpoint.url)
        ranking = build(tmp_path, "--prices", "prices.yaml", code=3)
    (standing,) = ranking["builds"]
    assert (standing["record"]["ending"], standing["strict_score"], ranking["mean"]) == ("error", None, None)
    assert "endpoint failed" in standing["error"]
    assert ranking["spending"] == {"requests": 3, "cost": 1.118, "unreported": 0}
    assert not any(b"k3y-0451" in path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file())


def test_a_build_that_reaches_max_cost_resumes_from_its_last_whole_round(tmp_path):
    turns = [{"shell": "touch one"}, {"say": "."}, {"shell": "touch cut-off"}, {"shell": "touch two"}, {"say": "."}]
    (tmp_path / "prices.yaml").write_text("models: {some-model: {input: 1000, output: 0}}\n")

    def outcome(most, *words, code):
        ranking = build(tmp_path, "--prices", "prices.yaml", "--max-cost", most, *words, code=code)
        (standing,) = ranking["builds"]
        made = {path.name for path in (tmp_path / "out/build-1/agent").iterdir()} & {"one", "cut-off", "two"}
        return standing["record"]["ending"], standing["score"], made, ranking["spending"]

    with serving(tmp_path, json.dumps([turn | {"usage": {"input": 1000, "output": 1}} for turn in turns])) as endpoint:
        study(tmp_path, LIVE % endpoint.url, "builds: 1\nrounds: 2\n")
        # Each start under the limit also pays 0.016 for the check of the endpoint.
        stopped = ("error", None, {"one"}, {"requests": 4, "cost": 3.016, "unreported": 0})
        assert outcome(3, code=3) == outcome(3, "--resume", code=3) == stopped
        finished = ("out-of-rounds", 1, {"one", "two"}, {"requests": 7, "cost": 5.032, "unreported": 0})
        assert outcome(9, "--resume", code=0) == outcome(0, "--resume", code=0) == finished
        assert not list(tmp_path.glob("out/*/*/workspace"))

        again = ("--resume", "--prices", "prices.yaml")
        (tmp_path / "out/build-1/agent/two").write_text("by hand")
        assert "agent has changed since it was frozen" in build(tmp_path, *again, code=2)
        record = tmp_path / "out/build-1/build.json"
        record.write_text(record.read_text().replace('"format": 1', '"format": 2'))
        assert "build.json has format 2" in build(tmp_path, *again, code=2)


def test_a_build_on_docker(tmp_path):
    asyncio.run(get_backend("docker"))
    study(
        tmp_path,
        "{script: [{shell: test -e /.dockerenv && touch docker .build-submit}]}",
        "builds: 1\nsubmissions: 1\n",
    )
    (standing,) = build(tmp_path, "--sandbox", "docker", "--image", os.environ["BENCH_TEST_IMAGE"])["builds"]
    assert (standing["record"]["ending"], standing["score"]) == ("contract-failed", 1)
    assert (tmp_path / "out/build-1/agent/docker").exists()
    assert json.loads((tmp_path / "out/build-1/run/run.json").read_text())["sandbox"] == "docker"


def test_a_study_folder_in_the_skeleton_is_refused(tmp_path):
    study(tmp_path, "{script: [{say: Hello.}]}", "skeleton: start\n")
    (tmp_path / "start").mkdir()
    assert "which is in the skeleton" in build(tmp_path, "--out", "start/out", code=2)
    assert not (tmp_path / "start/out").exists()


def test_a_misspelt_id_beside_a_sound_one_is_refused(tmp_path):
    study(tmp_path, "{script: [{say: Hello.}]}")
    assert "matches no scenario" in build(tmp_path, "--id", "case", "--id", "cose", "--dry-run", code=5)


def test_an_endpoint_that_is_down_is_found_before_any_build(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        study(tmp_path, LIVE % f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        assert "the builder's model cannot be used" in build(tmp_path, code=3)
    assert not (tmp_path / "out").exists()


def test_a_dry_run_needs_no_key_and_writes_nothing(tmp_path):
    (tmp_path / "mine.yaml").write_text(f"study: build\nbuilder: {{model: {LIVE % 'https://example.invalid/v1'}}}\n")
    done = bench("build", "mine.yaml", "--dry-run", cwd=tmp_path)
    assert {"builder: opencode with some-model", "builds: 3", "cases: 53"} <= set(done.stdout.splitlines())
    assert [path.name for path in tmp_path.iterdir()] == ["mine.yaml"]
