"""The methods, against SciPy and against cases worked out on paper."""

import random

import numpy
import pytest
from pytest import approx
from scipy import stats

from bench.studies.compare.statistics import bootstrap_interval, folds, held_out, paired, quantile, spread


def sample(seed, size):
    source = random.Random(seed)
    return [round(source.betavariate(2, 1), 4) for _ in range(size)]


def table(*values):
    return {f"t{number}": value for number, value in enumerate(values)}


@pytest.mark.parametrize("size", [1, 2, 7, 100])
@pytest.mark.parametrize("share", [0, 0.025, 0.5, 0.975, 1])
def test_quantile_agrees_with_scipy(size, share):
    values = sorted(sample(size, size))
    assert quantile(values, share) == approx(stats.scoreatpercentile(values, share * 100))


@pytest.mark.parametrize("size", [10, 24, 300])
def test_the_paired_interval_agrees_with_scipy(size):
    first, second = sample(1, size), sample(2, size)
    theirs = stats.bootstrap(
        (first, second),
        lambda a, b, axis: numpy.mean(a - b, axis=axis),
        paired=True,
        method="percentile",
        n_resamples=20_000,
        rng=numpy.random.default_rng(0),
    )
    ours = paired(table(*first), table(*second), 0)
    # The draws differ. With 2,000 of them an end varies by 0.06 standard errors; a 90% interval would be 0.3 off.
    assert (ours.low, ours.high) == approx(tuple(theirs.confidence_interval), abs=0.2 * theirs.standard_error)
    assert ours.difference == approx(numpy.mean(first) - numpy.mean(second))


def test_spread_agrees_with_scipy():
    samples = [sample(seed, 20) for seed in range(7)]
    theirs = stats.describe(numpy.mean(samples, axis=1))
    ours = spread([table(*values) for values in samples])
    assert (ours.mean, ours.deviation**2, ours.lowest, ours.highest) == approx(
        (theirs.mean, theirs.variance, *theirs.minmax)
    )


def test_pairs_use_shared_tasks_only():
    # The differences are 0.5, 0, -0.2 and 0.1; the fifth task is not shared.
    found = paired(table(1, 0.1 + 0.2, 0.4, 0.6, 1), table(0.5, 0.3, 0.6, 0.5), 0)
    assert (found.tasks, found.difference, found.wins, found.ties, found.losses) == (4, approx(0.1), 2, 1, 1)


def test_intervals_on_paper():
    # Of two draws from {0, 1}, a quarter have the mean 0 and a quarter 1, so both ends are reached.
    assert bootstrap_interval([0, 1], 0) == (0, 1)
    # Ten draws with one 1 among ten values are binomial: P(0) = 0.35, P(at most 2) = 0.93, P(at most 3) = 0.987.
    assert bootstrap_interval([1] + [0] * 9, 0) == approx((0, 0.3))
    assert bootstrap_interval([0.25] * 5, 0) == (0.25, 0.25)
    assert bootstrap_interval([0.25], 0) is None
    assert paired({"a": 1}, {"b": 1}, 0).difference is None


def test_the_seed_alone_decides():
    first, second = table(*sample(1, 30)), table(*sample(2, 30))
    assert paired(first, second, 5) == paired(dict(reversed(first.items())), second, 5) != paired(first, second, 6)
    assert folds(first, 5) == folds(reversed(first), 5) != folds(first, 6)


def test_spread_on_paper():
    # On the two shared tasks the means are 0.2, 0.4 and 0.6.
    found = spread([table(0.1, 0.3, 1), table(0.4, 0.4), table(0.2, 1)])
    assert (found.count, found.tasks, found.mean, found.deviation) == (3, 2, approx(0.4), approx(0.2))


def test_folds_divide_the_tasks_evenly():
    parts = folds(table(*range(12)), 0)
    assert sorted(map(len, parts)) == [2, 2, 2, 3, 3]
    assert set().union(*parts) == table(*range(12)).keys()


def test_choosing_per_model_gains_when_models_have_their_own_best_harness():
    # One for all is y, with (0.5 + 0.8) / 2; one per model earns (0.9 + 0.8) / 2.
    means = {"m": {"x": 0.9, "y": 0.5}, "n": {"x": 0.2, "y": 0.8}}
    found = held_out({m: {h: table(*[v] * 10) for h, v in row.items()} for m, row in means.items()}, 0)
    assert (found.one_for_all, found.one_per_model, found.gain) == approx((0.65, 0.85, 0.2))


def test_a_choice_never_sees_the_tasks_that_score_it():
    # Each harness wins one of two tasks, so the winner of the other task always loses.
    found = held_out({"m": {"x": table(1, 0), "y": table(0, 1)}}, 0)
    assert (found.folds, found.one_for_all, found.one_per_model) == (2, 0, 0)


def test_a_tie_goes_to_the_first_name():
    # Trained on t0, a tie: x, which earns 0 on t1. Trained on t1: y, which earns 0.5 on t0.
    assert held_out({"m": {"y": table(0.5, 1), "x": table(0.5, 0)}}, 0).one_per_model == 0.25
    assert held_out({"m": {"y": table(1), "x": table(0)}}, 0) is None
