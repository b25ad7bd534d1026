"""Which turn answers a request. No I/O."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..dsl.actions import TurnRules
from ..dsl.model import ModelStep, SendStep, Step, StimulusStep, Turn, Use


@dataclass(eq=False)
class Cue:
    """A turn of the current `model` step."""

    turn: Turn
    rules: TurnRules
    uses: tuple[Use, ...] = ()
    taken: int = 0
    """Requests that it answers or has answered."""
    played: int = 0
    refusal: str | None = None
    """Why its `when` turned the last request down."""

    @property
    def available(self) -> bool:
        return self.rules.repeat == "forever" or self.taken < self.rules.repeat

    @property
    def owed(self) -> bool:
        least = 1 if self.rules.repeat == "forever" else self.rules.repeat
        return not self.rules.optional and self.played < least


def take(cues: Sequence[Cue], kind: str, accepts: Callable[[Cue], bool]) -> Cue | None:
    """Claims the first unplayed turn that accepts a request."""
    for cue in cues:
        if cue.available and cue.rules.kind == kind and accepts(cue):
            cue.taken += 1
            return cue
    return None


def model_lies_ahead(steps: Sequence[Step]) -> bool:
    """Whether a `model` step comes before the user next speaks."""
    for step in steps:
        if isinstance(step, ModelStep):
            return True
        if isinstance(step, StimulusStep) or (isinstance(step, SendStep) and step.is_text):
            return False
    return False
