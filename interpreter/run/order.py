"""Puts the jobs that will take longest first, so that a run does not end with one of them alone. No I/O."""

from collections.abc import Sequence
from typing import NoReturn

from ...common.generic import T
from ...dsl.expressions import Expression
from ...dsl.model import ModelStep, Pending, Scenario, Step, StimulusStep, Turn, WaitStep
from .plan import Job

PAUSE = 2.0
"""A guess at the seconds that a harness takes to retry, to settle its screen, or to end a `wait`."""


def longest_first(jobs: Sequence[Job]) -> list[Job]:
    """A job counts with those that wait for it. Equally long jobs keep their order."""
    scenarios = {id(job.scenario): job.scenario for job in jobs}
    own = {key: expected_wait(scenario) for key, scenario in scenarios.items()}
    length = dict.fromkeys((job.key for job in jobs), 0.0)
    for job in reversed(jobs):  # A job stands after those that it waits for.
        length[job.key] += own[id(job.scenario)]
        for key in length.keys() & job.after:
            length[key] = max(length[key], length[job.key])
    return sorted(jobs, key=lambda job: -length[job.key])


def expected_wait(scenario: Scenario) -> float:
    """Guesses for how many seconds the scenario will wait, from what it says outright."""
    return sum(map(_step_wait, scenario.steps)) * (2 if scenario.twin else 1)


def _step_wait(step: Step) -> float:
    if isinstance(step, ModelStep):
        return sum(map(_turn_wait, step.all_turns))
    if isinstance(step, StimulusStep):
        stimulus = _as_written(step.stimulus)
        return PAUSE if stimulus and stimulus.entry == "terminal" else 0.0
    if isinstance(step, WaitStep):
        patience = _as_written(step.patience)
        return PAUSE if patience is None else patience.at_most or PAUSE
    return 0.0


def _turn_wait(turn: Turn) -> float:
    reply = _as_written(turn.reply)
    if reply is None:
        return 0.0
    asked = reply.error and reply.error.retry_after
    return reply.delay + (asked or (PAUSE if reply.error or reply.fault else 0.0))


def _as_written(pending: Pending[T]) -> T | None:
    """Its value, or None if that depends on a `${{ }}`."""
    return None if pending.expressions else pending.fill(_never)


def _never(expression: Expression) -> NoReturn:
    raise AssertionError(expression)
