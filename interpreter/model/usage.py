"""Keeps the tokens that a compaction reports in step with those that the scenario has scripted."""

from collections.abc import Iterable
from dataclasses import replace

from ...gateway.protocols.counting import input_tokens, usage_of
from ...records.conversation import Reply
from ...records.evidence import Exchange, SessionEvidence


def with_scripted_size(reply: Reply, exchange: Exchange, runs: Iterable[SessionEvidence]) -> Reply:
    """Adds to a compaction's input whatever the last main reply claimed beyond its request's own size.

    A scenario fills the context window by claiming a large `usage`. Some harnesses then subtract the compaction's input
    from that claim to learn how much is left, and give up if the compaction seems to have read almost nothing.
    """
    if exchange.kind != "compaction" or reply.usage or reply.error:
        return reply
    main = (each for run in runs for each in run.exchanges if each.kind == "main")
    claims = [(each.request, each.reply.usage) for each in main if each.reply and not each.reply.error]
    if not claims or not (claimed := claims[-1][1]):
        return reply
    extra = max(claimed.all_input + claimed.output - input_tokens(claims[-1][0]), 0)
    usage = usage_of(exchange.request, reply)
    return replace(reply, usage=replace(usage, input=usage.input + extra))
