"""Merging run folders, and `bench report` as a command."""

import json

import pytest

from bench.reports.runs import Runs
from support.running import bench
from support.stored import play, receipt, store


def shard(folder, number, count=3, scenarios=("a", "b", "c")):
    return store(folder / f"s{number}", [receipt(scenarios[number - 1])], shard=[number, count], scenarios=scenarios)


def test_all_shards_make_a_whole_run_in_the_plans_order(tmp_path):
    runs = Runs.read([shard(tmp_path, number) for number in (3, 1, 2)])
    assert [result.key.id for result in runs.results] == ["a", "b", "c"]
    assert runs.gaps == runs.notes == []


def test_shards_of_different_plans_do_not_complete_each_other(tmp_path):
    runs = Runs.read([shard(tmp_path, 1, 2, ("a", "b")), shard(tmp_path, 2, 2, ("a", "z"))])
    assert [gap.partition(" from")[0] for gap in runs.gaps] == ["shard 2/2 is missing", "shard 1/2 is missing"]


def test_a_scenario_that_fell_between_shards_is_named(tmp_path):
    parts = [store(tmp_path / f"s{n}", [receipt("a")], shard=[n, 2], scenarios=("a", "b")) for n in (1, 2)]
    (gap,) = Runs.read(parts).gaps
    assert gap.endswith("none holds pack/b on agent")


def test_a_copied_receipt_does_not_stand_for_a_lost_one(tmp_path):
    receipts = store(tmp_path / "run", [receipt("a"), receipt("b", "fail")]) / "receipts/agent/pack"
    (receipts / "b.json").unlink()
    (receipts / "a copy.json").write_bytes((receipts / "a.json").read_bytes())
    (gap,) = Runs.read([tmp_path / "run"]).gaps
    assert gap.endswith("it holds 1 of 2 results")


@pytest.mark.parametrize("form", ["text", "html", "markdown", "junit", "json", "atif"])
def test_every_format_names_what_is_missing(tmp_path, form):
    shard(tmp_path, 1)
    stopped = [receipt("c", plays=[play("pass")])]
    store(tmp_path / "s3", stopped, planned=4, shard=[3, 3], scenarios=("a", "b", "c"))
    done = bench("report", "s1", "s3", "--format", form, cwd=tmp_path)
    assert done.returncode == 3, done.stderr
    assert "shard 2/3 is missing" in done.stdout
    assert "s3 is incomplete: it holds 1 of 4 results" in done.stdout


def test_a_key_that_stands_twice_is_kept_as_a_further_attempt(tmp_path):
    first = store(tmp_path / "first", [receipt("a", "fail", plays=[play("fail", "one")])])
    second = store(tmp_path / "second", [receipt("a", plays=[play("pass", "two")]), receipt("b")], digest="other")
    runs = Runs.read([first, second])
    assert [(r.key.id, r.key.attempt, r.verdict) for r in runs.results] == [
        ("a", 1, "fail"),
        ("a", 2, "pass"),
        ("b", 2, "pass"),
    ]
    assert runs.receipt(runs.results[1].key).plays[0].steps[0].detail == "two"
    assert runs.notes == [
        "in more than one folder, and counted as further attempts: pack/a on agent",
        "the runs did not play the same scenarios; digests differ for pack/a",
        "the digest of the harness agent differs between the runs",
    ]


def test_a_folder_named_twice_counts_once(tmp_path):
    run = store(tmp_path / "run", [receipt("a")])
    assert len(Runs.read([run, run / "run.json", run / ".." / "run"]).results) == 1


def test_the_default_is_the_latest_run_and_the_ending_picks_the_format(tmp_path):
    store(tmp_path / ".bench/runs/only", [receipt("a", "fail")])
    done = bench("report", "-o", "new folder/r.json", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    document = json.loads((tmp_path / "new folder/r.json").read_text())
    assert document["summary"]["fail"] == 1
    assert document["complete"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "there is no run under"),
        (["nowhere"], "nowhere does not exist"),
        (["."], "is not a run folder"),
        (["torn"], "a.json is damaged"),
        (["run", "-o", "run"], "is a folder"),
        (["run", "--format", "atif", "-o", "run/run.json"], "is a file"),
    ],
)
def test_bad_input_is_refused_by_name(tmp_path, words, message):
    store(tmp_path / "run", [receipt("a")])
    (store(tmp_path / "torn", [receipt("a")]) / "receipts/agent/pack/a.json").write_text('{"format": 1, "res')
    done = bench("report", *words, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_receipt_found_damaged_half_way_leaves_the_old_report(tmp_path):
    path = store(tmp_path / "run", [receipt("a")]) / "receipts/agent/pack/a.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"plays": 3}))
    (tmp_path / "r.html").write_text("old")
    assert bench("report", "run", "-o", "r.html", cwd=tmp_path).returncode == 2
    assert (tmp_path / "r.html").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["r.html", "run"]
