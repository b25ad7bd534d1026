"""A pass is earned: any gap in a play's record takes it away."""

from dataclasses import replace

import pytest

from bench.dsl.model import NOWHERE
from bench.interpreter.play.decide import Decision, PlayRecord, decide
from bench.records.checks import CheckResult
from bench.records.receipt import StepRecord


def step(kind, outcome=None):
    checks = (CheckResult("exit == 0", NOWHERE, outcome),) if outcome else ()
    return StepRecord(kind, NOWHERE, (), 0.0, checks=checks)


SOUND = PlayRecord(
    planned=["stimulus", "assert"],
    steps=[step("stimulus"), step("assert", "true")],
    ended=2,
    unplayed_turns=0,
    stop=None,
    rejection=None,
    doubt=None,
    score=None,
    modules=(),
    live=False,
    twin=False,
)


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({}, "pass"),
        ({"ended": 1}, "error"),
        ({"steps": [], "ended": 0}, "error"),
        ({"unplayed_turns": 1}, "error"),
        ({"planned": ["stimulus", "score"]}, "error"),
        ({"steps": [step("stimulus"), step("assert", "unreadable")]}, "fail"),
        ({"steps": [step("assume", "false")], "ended": 1}, "inconclusive"),
        ({"stop": Decision("fail", "timed out")}, "fail"),
        ({"doubt": Decision("inconclusive", "never tried")}, "inconclusive"),
        ({"twin": True}, "inconclusive"),
        ({"twin": True, "steps": [step("assert", "false"), step("assert", "false")]}, "pass"),
        ({"live": True, "score": 1.0, "steps": [step("assert", "false")], "ended": 1}, "fail"),
    ],
)
def test_verdict(change, verdict):
    assert decide(replace(SOUND, **change)).verdict == verdict
