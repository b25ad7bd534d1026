import pytest

from bench.dsl.expressions import limits
from support.expressions import judged


@pytest.fixture(autouse=True)
def small_limit(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 20_000)


@pytest.mark.parametrize(
    "text",
    [
        "any(b < 0 for a in range(500) for b in range(500))",
        "not any(x < 0 for x in range(8000))",
        "all(sum(b for b in range(a)) >= 0 for a in range(5000))",
    ],
)
def test_a_runaway_loop_is_refused(text):
    assert "the limit of 20,000 steps" in judged(text).problem


def test_a_long_loop_that_stops_soon_is_not_refused():
    assert judged("any(b == 900 for a in range(1000) for b in range(1000))").outcome == "true"
