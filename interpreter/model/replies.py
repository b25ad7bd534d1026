"""Turns a scripted turn into the reply that goes out, and records its calls."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from ...common.replies import ApiError
from ...dsl.actions import ScriptedReply
from ...gateway.rendering import inexpressible
from ...harnesses.calls import Target, goes_as_harmless
from ...harnesses.harness import Harness
from ...harnesses.launch import LaunchContext, Unsupported
from ...records.conversation import Call, Delegation, Reply, Request
from ...records.evidence import CallRecord, Exchange

CLOSING = ScriptedReply(say="Done.")
"""What a main request gets when no turn is left for it."""
ENDED = Reply(error=ApiError(400, "The scenario has ended."))


def translate(
    harness: Harness,
    scripted: ScriptedReply,
    request: Request | None,
    launch_context: LaunchContext,
    cwd: str,
    current: Mapping[str, Target],
    subagent: Delegation | None = None,
) -> Reply:
    """Translates a turn for this harness, and checks that its protocol can carry it. Raises Unsupported."""
    reply = harness.reply(scripted, request, launch_context, cwd, current, subagent)
    if reason := inexpressible(harness.protocol, reply):
        raise Unsupported(reason)
    if not reply.calls and any(call.name for call in scripted.calls):
        raise Unsupported(f"{harness.name} takes calls as text, so there is no result for `as` to name")
    return reply


class ReplyWriter:
    def __init__(self, harness: Harness) -> None:
        self._harness = harness
        self._call_numbers = count(1)

    def write(
        self,
        scripted: ScriptedReply,
        exchange: Exchange,
        launch_context: LaunchContext,
        cwd: str,
        current: Mapping[str, Target],
        subagent: Delegation | None,
    ) -> tuple[Reply, list[CallRecord]]:
        """The reply, and a record for each scripted call in it. Raises Unsupported."""
        reply = translate(self._harness, scripted, exchange.request, launch_context, cwd, current, subagent)
        if reply.calls:
            # Do not add the profile's `finish` call to a text reply to a side request. Only a main request can finish.
            calls = reply.calls if exchange.kind == "main" or scripted.calls else ()
            reply = replace(reply, calls=tuple(replace(call, id=self._new_id()) for call in calls))
        offered = {(tool.namespace, tool.name) for tool in exchange.request.tools}
        records: list[CallRecord] = []
        for index, written in enumerate(scripted.calls):
            call = reply.calls[index] if reply.calls else Call(self._new_id(), written.operation, {**written.arguments})
            server = str(written.arguments["server"]) if written.operation == "mcp" else None
            harmless = goes_as_harmless(self._harness.profile, written)
            is_offered = (call.namespace, call.name) in offered
            records.append(CallRecord(call, written.name, is_offered, mcp_server=server, harmless=harmless))
        return reply, records

    def _new_id(self) -> str:
        # Use only letters and digits, which no harness strips, and a fixed length, so that no id contains another.
        return f"call{next(self._call_numbers):05d}"
