"""From results to figures, and `bench compare` as a command."""

import csv
import io
import json

import pytest
from pytest import approx

from bench.reports.runs import Runs
from bench.studies.compare import charts_for, compare, rendering
from support.running import bench
from support.stored import receipt, store

USAGE = {"requests": 2, "input": 100, "cached_input": 50, "cache_write": None, "output": 10, "reasoning": 4}


def compared(*receipts):
    return compare([one.result for one in receipts])


def figures(*receipts):
    (entrant,) = compared(*receipts).entrants
    return entrant.figures


def test_only_passes_and_failures_have_a_value():
    scored = [receipt("a"), receipt("b", "fail"), receipt("c", score=0.8), receipt("d", "fail", score=0.7999)]
    others = [receipt("e", "skipped"), receipt("f", "inconclusive"), receipt("g", "error", score=0.0)]
    found = figures(*scored, *others, receipt("h", role="control"))
    assert (found.mean, found.strict_mean) == approx((2.5999 / 4, 2.5999 / 6))
    assert (found.at_0_8, found.at_1) == (0.5, 0.25)
    assert (found.tasks, found.skipped, found.inconclusive, found.error) == (4, 1, 1, 1)


def test_a_harness_with_nothing_scored_has_no_mean_and_comes_last():
    comparison = compared(receipt("a", "skipped", "absent"), receipt("a", "fail", "bad"))
    assert [(e.harness, e.figures.mean, e.figures.strict_mean) for e in comparison.entrants] == [
        ("bad", 0, 0),
        ("absent", None, None),
    ]
    assert "1 skipped" in comparison.notes[0]


def test_every_task_weighs_the_same_however_many_attempts_it_has():
    found = figures(receipt("a"), receipt("a", attempt=2), receipt("b", "fail"), receipt("b", "error", attempt=2))
    assert found.mean == 0.5


def test_usage_is_summed_and_what_is_unknown_stays_unknown():
    known = [receipt(name, usage=USAGE, cost=0.25) for name in "ab"]
    silent = dict.fromkeys(USAGE)
    found = figures(*known, receipt("c", "fail", usage=silent | {"requests": 0}, cost=0))
    assert (found.tokens, found.cost, found.usage["requests"], found.usage["cache_write"]) == (320, 0.5, 4, None)
    found = figures(*known, receipt("c", usage=silent | {"requests": 3}))
    assert (found.tokens, found.cost, found.usage["requests"]) == (None, None, 7)


def test_pairs_share_their_model_or_their_harness():
    skill = {("x", "m"): 0.9, ("y", "m"): 0.7, ("x", "n"): 0.4, ("y", "n"): 0.3}
    comparison = compared(*(receipt(task, "pass", *group, score=s) for group, s in skill.items() for task in "abc"))
    assert [(a.name, b.name, found.difference, found.wins) for a, b, found in comparison.pairs] == [
        ("x with m", "y with m", approx(0.2), 3),
        ("x with m", "x with n", approx(0.5), 3),
        ("y with m", "y with n", approx(0.4), 3),
        ("x with n", "y with n", approx(0.1), 3),
    ]
    ranges = {(model, objective): found.highest - found.lowest for model, objective, found in comparison.spreads}
    assert (ranges["m", "mean"], ranges["m", "at_0_8"], ranges["n", "at_0_8"]) == (approx(0.2), 1, 0)
    assert comparison.held_out["mean"].one_per_model == approx(0.65)


def test_each_folder_with_the_same_harness_is_a_build(tmp_path):
    # On a and b, which all three have, the builds earn 1, 0.5 and 0.
    builds = {
        "1": {"a": "pass", "b": "pass"},
        "2": {"a": "pass", "b": "fail", "c": "pass"},
        "3": dict.fromkeys("abc", "fail"),
    }
    for name, verdicts in builds.items():
        store(tmp_path / name, [receipt(task, verdict) for task, verdict in verdicts.items()])
    done = bench("compare", *builds, "--format", "json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (over,) = json.loads(done.stdout)["repeats"]
    assert (over["count"], over["tasks"], over["mean"], over["deviation"]) == (3, 2, 0.5, 0.5)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", 'a",=1', "a;=1", "a\n=1"])
def test_formulas_stay_text_in_csv(tmp_path, name):
    receipts = [
        receipt("a", verdict, harness, name, family=name) for verdict, harness in (("pass", "x"), ("fail", name))
    ]
    runs = Runs.read([store(tmp_path, receipts)])
    page = rendering.as_csv(compare(runs.results), runs)
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(page), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.strip().startswith(("=", "+", "-", "@"))]
    first = next(csv.DictReader(io.StringIO(page)))
    assert (first["table"], first["harness"], first["mean"], first["cost"]) == ("groups", "x", "1.0", "")


@pytest.mark.parametrize("form", ["text", "json", "csv", "html"])
def test_a_partial_run_is_named_in_every_format(tmp_path, form):
    store(tmp_path / "run", [receipt("a", family="one"), receipt("b", family="two")], planned=3)
    done = bench("compare", "run", "--format", form, cwd=tmp_path)
    assert done.returncode == 3, done.stderr
    assert "holds 2 of 3 results" in done.stdout
    assert "two" in done.stdout


def test_nothing_judged_exits_5(tmp_path):
    store(tmp_path / "run", [receipt("a", "error")])
    done = bench("compare", "run", cwd=tmp_path)
    assert (done.returncode, "1 with an error" in done.stdout) == (5, True)


def test_the_report_has_charts_only_if_there_are_scores():
    assert charts_for([receipt("a").result]) is None
    assert charts_for([receipt("a", score=0.9).result]).standings[0].mean == 0.9
