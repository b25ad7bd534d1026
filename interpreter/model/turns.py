"""Decides which scripted turn answers a request. No I/O and no clock."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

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
    subagent_turns: Mapping[int, Sequence["PendingTurn"]] = field(default_factory=dict[int, Sequence["PendingTurn"]])
    """The turns of each of its `delegate` calls. Every subagent gets its own copy of them."""
    subagent_queues: list["TurnQueue"] = field(default_factory=list["TurnQueue"])
    """The copies that have to be played."""

    @staticmethod
    def of(turn: Turn, rules: Mapping[int, TurnRules], uses: tuple[Use, ...]) -> "PendingTurn":
        """`rules` has the filled rules of the turn and of its subagents' turns, by each turn's `id`."""
        inner = {at: [PendingTurn.of(each, rules, uses) for each in own] for at, own in turn.subagent_turns.items()}
        return PendingTurn(turn, rules[id(turn)], uses, subagent_turns=inner)

    def start_subagent(self, position: int) -> "TurnQueue | None":
        """The own turns, if any, of the subagent that this call starts. They are required only if the call is."""
        if position not in self.subagent_turns:
            return None
        required = self.taken <= self.required
        copies = [
            replace(each, rules=replace(each.rules, optional=each.rules.optional or not required), subagent_queues=[])
            for each in self.subagent_turns[position]
        ]
        queue = TurnQueue(copies)
        if required:
            self.subagent_queues.append(queue)
        return queue

    @property
    def owed(self) -> "PendingTurn | None":
        """The first turn that must still be played: one of its subagents', or else itself."""
        inner = next(filter(None, (queue.owed for queue in self.subagent_queues)), None)
        return inner or (self if self.played < self.required else None)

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
    """The turns of one `model` step, or of one subagent."""

    def __init__(self, turns: Sequence[PendingTurn] = ()) -> None:
        self.turns = turns
        self.asked = False
        """Whether any request has come to it."""

    def match(self, kind: str, accepts: Callable[[PendingTurn], bool]) -> PendingTurn | None:
        """Takes the first unplayed turn that accepts a request of this kind."""
        self.asked = True
        for turn in self.turns:
            if turn.available and turn.rules.kind == kind and accepts(turn):
                turn.taken += 1
                return turn
        return None

    @property
    def owed(self) -> PendingTurn | None:
        """The first turn that must still be played, its subagents' included."""
        return next(filter(None, (turn.owed for turn in self.turns)), None)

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
        return f"{self._place_of(turn)}" + "".join(f" ({note})" for note in notes if note)

    def _place_of(self, turn: PendingTurn) -> str | None:
        for number, each in enumerate(self.turns, 1):
            if each is turn:
                return f"turn {number}"
            for queue in each.subagent_queues:
                if inner := queue._place_of(turn):
                    unseen = "" if queue.asked else " (no request began a conversation with its prompt)"
                    return f"{inner} of the subagent of turn {number}{unseen}"
        return None


def model_lies_ahead(steps: Sequence[Step]) -> bool:
    """Whether a `model` step comes before the user next speaks."""
    for step in steps:
        if isinstance(step, ModelStep):
            return True
        if isinstance(step, StimulusStep) or (isinstance(step, SendStep) and step.is_text):
            return False
    return False
