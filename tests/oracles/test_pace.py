import pytest

from bench.dsl.expressions import limits
from bench.oracles import pace
from support.expressions import judged


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 100_000)
    monkeypatch.setattr(pace, "_GRACE", 15_000)


@pytest.mark.parametrize(
    "text",
    [
        "any(b < 0 for a in range(500) for b in range(500))",
        "not any(x < 0 for x in range(40000))",
        "all(b >= 0 for a in range(6) for b in range(4000))",
        "all(all(b >= 0 for b in range(4000)) for a in range(6))",
        "exit == 1 or all(a >= 0 and not any(b < 0 for b in range(100)) for a in range(1000))",
        "all(sum(b for b in range(a)) >= 0 for a in range(5000))",
        "any(len([1 for a in range(50) for b in range(50) for c in range(50)]) > 0 for n in [1])",
    ],
)
def test_a_runaway_loop_is_refused_early(text):
    assert "at its pace so far" in judged(text).problem


@pytest.mark.parametrize(
    "text",
    [
        "any(b == 900 for a in range(1000) for b in range(1000))",
        "any(any(b == 900 for b in range(1000)) for a in range(1000))",
        "any(x == 900 for x in range(30000))",
        "not all(b < 900 for a in range(1000) for b in range(1000))",
        "all(b < 900 for a in range(1000) for b in range(1000)) or true",
        "all(b < 900 for a in range(1000) for b in range(1000)) == false",
        "all(any(a > 9 or b == 99 for b in range(100)) for a in range(200))",
        "all(b >= 0 for a in range(1000) if a < 20 for b in range(100))",
        "all(a > 20 or sum(b for b in range(100)) > 0 for a in range(1000))",
    ],
)
def test_a_long_loop_that_stops_soon_is_not_refused(text):
    assert judged(text).outcome == "true"
