"""Finds harnesses that never reached the model. What such a harness passes or fails says nothing about it."""

from collections.abc import Callable, Iterator, Sequence

from ..records.receipt import Key, Play, Receipt, Result
from .style import one_line
from .summary import Group, groups


def silent_groups(results: Sequence[Result], load: Callable[[Key], Receipt]) -> dict[Group, str]:
    """Each harness and model that was given work but sent no request in any scenario, with what it did instead.

    Reading stops at the first request, so only a few receipts are read for a harness that works.
    """
    found: dict[Group, str] = {}
    for group, members in groups(results).items():
        for play in _plays(members, load):
            if any(run.exchanges for run in play.runs):
                found.pop(group, None)
                break
            if group not in found and _gave_work(play):
                found[group] = _ending(play)
    return found


def _plays(results: Sequence[Result], load: Callable[[Key], Receipt]) -> Iterator[Play]:
    """Loads the plays of these results. Failures come first, since they show best what went wrong."""
    for result in sorted(results, key=lambda result: result.verdict != "fail"):
        for play in load(result.key).plays if result.variants else ():
            yield from filter(None, (play, play.twin))


def _gave_work(play: Play) -> bool:
    """Whether the play needed the model. One that only looks at files or at `--version` does not."""
    if not play.runs:
        return False
    kinds = [step.kind for step in play.steps]
    never_started = play.verdict == "fail" and kinds[-1:] == ["stimulus"]
    prompted = any(run.stimulus and run.stimulus.prompt is not None for run in play.runs)
    return prompted or never_started or "model" in kinds or "send" in kinds


def _ending(play: Play) -> str:
    run = play.runs[-1].facts
    lines = (run.screen or run.output.tail or run.output.head).strip().splitlines()
    # Take the last line with "Error" in it. Python ends a traceback with the cause, but Node ends with its version.
    cause = next((line for line in reversed(lines) if "Error" in line), lines[-1] if lines else None)
    ended = "it kept running" if run.exit is None else f"it exited with {run.exit}"
    return f"{ended} and printed `{one_line(cause.strip(), 200)}`" if cause else f"{ended} and printed nothing"
