"""Ranks rest on the tasks that all groups scored."""

import csv
import io
import json
import re

import pytest
from click.testing import CliRunner
from pytest import approx

from bench.cli.compare import command
from bench.studies.compare import charts, compare
from bench.studies.compare.statistics import held_out
from support.stored import receipt, store


def group(harness, *values, model="m"):
    """A task for each value, which is a score or a verdict."""
    return [
        receipt(f"t{n}", value, harness, model)
        if isinstance(value, str)
        else receipt(f"t{n}", "pass", harness, model, score=value, cost=1 + n)
        for n, value in enumerate(values)
    ]


def compared(receipts):
    return compare([one.result for one in receipts])


def ranks(receipts):
    return [(entrant.harness, entrant.place and entrant.place.rank) for entrant in compared(receipts).entrants]


def shown(folder, receipts, form):
    return CliRunner().invoke(command, [str(store(folder / form, receipts)), "--format", form]).stdout


@pytest.mark.parametrize("verdict", ["skipped", "inconclusive", "error"])
def test_missing_the_hard_tasks_wins_nothing_in_any_format(tmp_path, verdict):
    receipts = group("absent", 0.8, 0.7, verdict, verdict) + group("steady", 0.9, 0.9, 0.1, 0.1)
    document = json.loads(shown(tmp_path, receipts, "json"))
    first, second = document["groups"]
    assert (document["shared_tasks"], first["harness"], first["rank"], second["rank"]) == (2, "steady", 1, 2)
    figures = [first[name] for name in ("mean", "shared_mean", "lead", "lead_low", "lead_high")]
    assert figures == approx([0.5, 0.9, 0.15, 0.1, 0.2])
    row = next(csv.DictReader(io.StringIO(shown(tmp_path, receipts, "csv"))))
    assert (row["harness"], row["rank"], row["shared_tasks"]) == ("steady", "1", "2")
    text, page = shown(tmp_path, receipts, "text"), shown(tmp_path, receipts, "html")
    assert re.search(r"^1 +steady with m +0.900 +\+0.150 +\+0.100 to \+0.200", text, re.MULTILINE)
    assert page.index("steady with m") < page.index("+0.100 to +0.200") < page.index("absent with m")
    assert all("ranked on 2 shared tasks" in output and "no model ran" not in output for output in (text, page))
    standing = charts(compared(receipts)).standings[0]
    assert (standing.mean, standing.cost, standing.families) == (0.9, 1.5, {"files": 0.9})


def test_with_no_task_shared_there_are_no_ranks(tmp_path):
    receipts = group("a", 0.1, "skipped") + group("b", "error", 0.9)
    assert ranks(receipts) == [("a", None), ("b", None)]
    for form in ("text", "json", "csv", "html"):
        assert "there are no ranks" in shown(tmp_path, receipts, form)


def test_a_group_with_no_score_is_not_ranked_and_hands_nobody_a_win():
    assert ranks(group("a", "error") + group("b", 0.1)) == [("b", None), ("a", None)]
    assert ranks(group("a", "error") + group("b", 0.1) + group("c", 0.2)) == [("c", 1), ("b", 2), ("a", None)]


def test_a_tie_shares_its_place(tmp_path):
    receipts = group("a", 0.1, 0.2) + group("b", 0.3, 0.0) + group("c", 0.1, 0.1)
    assert ranks(receipts) == [("a", 1), ("b", 1), ("c", 3)]
    assert re.findall(r'<td class="muted">(\d)</td>', shown(tmp_path, receipts, "html")) == ["1", "1", "3"]


def test_a_lead_whose_interval_holds_zero_is_called_unsure():
    assert "may be due to the choice" in compared(group("a", 1.0, 0.2) + group("b", 0.1, 0.3)).notes[-1]
    assert compared(group("a", 1.0, 0.9) + group("b", 0.1, 0.3)).notes == []


@pytest.mark.parametrize("form", ["text", "json", "csv", "html"])
def test_scripted_runs_say_that_no_model_ran(tmp_path, form):
    assert "no model ran" in shown(tmp_path, group("a", 1.0, model=None) + group("b", 0.5, model=None), form)


def test_scripts_are_not_ranked_beside_live_models():
    receipts = group("script", 1.0, model=None) + group("a", 0.5, 0.5) + group("b", 0.6, 0.1)
    assert ranks(receipts) == [("a", 1), ("b", 2), ("script", None)]
    assert "no model ran for script" in compared(receipts).notes[-1]


@pytest.mark.parametrize(("scores", "expected"), [([0.9] * 7, (0.2, 0.2, 0.2)), ([0.9, 0.7], (0.1, 0.15, 0.2))])
def test_the_held_out_gain_has_an_interval(scores, expected):
    # One for all is y. Choosing x for m earns half of x - 0.5 on each task.
    def flat(value):
        return {f"t{n}": value for n in range(len(scores))}

    own = {f"t{n}": score for n, score in enumerate(scores)}
    found = held_out({"m": {"x": own, "y": flat(0.5)}, "n": {"x": flat(0), "y": flat(1)}}, 0)
    assert (found.low, found.gain, found.high) == approx(expected)
