"""Decides which scripted turn answers a request. No I/O and no clock."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...dsl.actions import TurnRules
from ...dsl.model import ModelStep, SendStep, Step, StimulusStep, Turn, Use


@dataclass(eq=False)
class PendingTurn:
    """A turn of the current `model` step, and how far it has been played."""

    turn: Turn
    rules: TurnRules
    uses: tuple[Use, ...] = ()
    taken: int = 0
    """How many requests it has been matched with."""
    played: int = 0
    """How many of those have had their reply."""
    refusal: str | None = None
    """Why its `when` turned the last request down."""

    @property
    def available(self) -> bool:
        return self.rules.repeat == "forever" or self.taken < self.rules.repeat

    @property
    def required(self) -> int:
        """How often it must be played."""
        if self.rules.optional:
            return 0
        return 1 if self.rules.repeat == "forever" else self.rules.repeat

    def give_back(self) -> None:
        """Makes the turn available again, because its request was dropped before the reply began."""
        self.taken -= 1


class TurnQueue:
    """The turns of one `model` step."""

    def __init__(self, turns: Sequence[PendingTurn] = ()) -> None:
        self.turns = turns

    def match(self, kind: str, accepts: Callable[[PendingTurn], bool]) -> PendingTurn | None:
        """Takes the first unplayed turn that accepts a request of this kind."""
        for turn in self.turns:
            if turn.available and turn.rules.kind == kind and accepts(turn):
                turn.taken += 1
                return turn
        return None

    @property
    def owed(self) -> PendingTurn | None:
        """The first turn that must still be played."""
        return next((turn for turn in self.turns if turn.played < turn.required), None)

    @property
    def all_taken(self) -> bool:
        """Whether each required turn has found its request, though its reply may not have gone out yet."""
        return all(turn.taken >= turn.required for turn in self.turns)

    def describe(self, turn: PendingTurn) -> str:
        """The turn's number, with anything that helps to explain why it was not played."""
        notes = [
            f"played {turn.played} of {turn.rules.repeat} times" if turn.played else "",
            f"for a `{turn.rules.kind}` request" if turn.rules.kind != "main" else "",
            f"its `when` turned a request down: {turn.refusal}" if turn.refusal else "",
        ]
        return f"turn {self.turns.index(turn) + 1}" + "".join(f" ({note})" for note in notes if note)


def model_lies_ahead(steps: Sequence[Step]) -> bool:
    """Whether a `model` step comes before the user next speaks."""
    for step in steps:
        if isinstance(step, ModelStep):
            return True
        if isinstance(step, StimulusStep) or (isinstance(step, SendStep) and step.is_text):
            return False
    return False
