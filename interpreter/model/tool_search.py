"""Searches for a tool before calling it, as a real model must when a harness keeps its tools behind a search."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from ...dsl.actions import ScriptedCall, ScriptedReply
from ...gateway.protocols.responses.api import offers_tool_search
from ...records.conversation import Call, Reply, Request
from .turns import PendingTurn

KIND = "tool_search"
"""The kind of a request that was answered with a search. It is a side request, so `requests` is the same everywhere."""


class ToolSearches:
    def __init__(self) -> None:
        self._numbers = count(1)
        self._searched: set[PendingTurn] = set()

    def before(
        self, turn: PendingTurn, scripted: ScriptedReply, request: Request, translate: Callable[[ScriptedReply], Reply]
    ) -> Reply | None:
        """The search that must come before this turn. None if its tools are offered, or were just searched for."""
        if turn in self._searched:
            self._searched.remove(turn)
            return None
        wanted = tuple(call for call in scripted.calls if call.operation in ("mcp", "delegate"))
        if not wanted or not offers_tool_search(request):
            return None
        offered = {(tool.namespace, tool.name) for tool in request.tools}
        calls = zip(wanted, translate(replace(scripted, calls=wanted)).calls, strict=False)
        queries = dict.fromkeys(_query(*pair) for pair in calls if (pair[1].namespace, pair[1].name) not in offered)
        if not queries:
            return None
        self._searched.add(turn)
        return Reply(calls=tuple(map(self._search, queries)))

    def _search(self, query: str) -> Call:
        return Call(f"search{next(self._numbers):05d}", KIND, {"query": query}, searches=True)


def _query(written: ScriptedCall, call: Call) -> str:
    return f"{written.arguments['server']} {call.name}" if written.operation == "mcp" else call.name
