"""The turn queue, with no sandbox and no clock."""

from bench.dsl.actions import ScriptedReply, TurnRules
from bench.dsl.model import NOWHERE, Given, Turn
from bench.interpreter.model.turns import PendingTurn, TurnQueue


def queue_of(*rules):
    turn = Turn(span=NOWHERE, rules=Given(TurnRules()), reply=Given(ScriptedReply()), when=None, names={})
    return TurnQueue([PendingTurn(turn, each) for each in rules])


def play(queue, kind="main", accepts=lambda turn: True):
    """The index of the turn that answers one request."""
    if (turn := queue.match(kind, accepts)) is None:
        return None
    turn.played += 1
    return queue.turns.index(turn)


def test_turns_are_played_in_order_and_as_often_as_they_repeat():
    queue = queue_of(TurnRules(repeat=2), TurnRules())
    assert [play(queue) for _ in range(4)] == [0, 0, 1, None]
    assert queue.owed is None


def test_a_request_passes_over_turns_of_another_kind_and_turns_that_refuse_it():
    queue = queue_of(TurnRules(kind="title"), TurnRules(), TurnRules())
    assert play(queue, accepts=lambda turn: turn is not queue.turns[1]) == 2
    assert play(queue, "title") == 0
    assert queue.owed is queue.turns[1]


def test_forever_is_owed_once_and_optional_never():
    queue = queue_of(TurnRules(optional=True, kind="title"), TurnRules(repeat="forever"))
    assert queue.owed is queue.turns[1]
    assert [play(queue) for _ in range(3)] == [1, 1, 1]
    assert queue.owed is None


def test_a_turn_is_owed_until_its_reply_has_gone_out_and_can_be_given_back():
    queue = queue_of(TurnRules())
    turn = queue.match("main", lambda turn: True)
    assert queue.all_taken and queue.owed is turn and play(queue) is None
    turn.give_back()
    assert not queue.all_taken and play(queue) == 0
