import pickle
from dataclasses import replace

from bench.dsl.actions import ScriptedReply, Usage
from bench.dsl.diagnostics import Span
from bench.dsl.expressions import parse_expression
from bench.dsl.expressions.tree import Name, Negative, Not


def test_values_compare_hash_and_print_by_their_fields():
    reply = ScriptedReply(usage=Usage(1, 2))
    assert {reply, pickle.loads(pickle.dumps(reply)), replace(reply)} == {reply}
    assert reply != replace(reply, usage=Usage(1, 3))
    assert repr(reply.usage) == "Usage(input=1, output=2)"


def test_the_class_counts_and_a_field_may_opt_out():
    assert Not(0, 1, Name(0, 1, "a")) != Negative(0, 1, Name(0, 1, "a"))
    first, second = (parse_expression("a", lambda *_: Span("it.yaml")) for _ in range(2))
    assert first == second
    assert "locate" not in repr(first)
