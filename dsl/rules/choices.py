"""Warns of a value that a field of a hook's call, an approval, an update, an MCP request or a contact never has."""

import re
from collections.abc import Callable, Iterator, Sequence

from ...common.text import closest, quoted, suggest
from ..diagnostics import Diagnostic
from ..expressions import Expression, tree
from ..model import StimulusStep
from .outline import Outline, checks_of, seeds_of, warning

_ANSWERS = ("once", "always", "reject")
_UPDATES = (
    *("user_message_chunk", "agent_message_chunk", "agent_thought_chunk", "tool_call", "tool_call_update", "plan"),
    *("available_commands_update", "current_mode_update", "config_option_update", "session_info_update"),
    "usage_update",
)
_MCP_METHODS = (
    *("initialize", "ping", "server/discover", "tools/list", "tools/call", "prompts/list", "prompts/get"),
    *("resources/list", "resources/read", "resources/templates/list", "resources/subscribe", "resources/unsubscribe"),
    *("notifications/initialized", "notifications/cancelled", "notifications/progress"),
)
_LIKENESS = 0.85
"""These two protocols allow other names, so only a name that is this close to a known one is taken for a typo."""
_Slip = tuple[str, str]
"""What is wrong, and the mend."""


def impossible_values(outline: Outline) -> Iterator[Diagnostic]:
    for step in outline.scenario.steps:
        for check in checks_of(step):
            for field, value in _comparisons(outline, check):
                judge, text = _JUDGES.get((list_behind(outline, check, field.subject), field.name)), outline.text(value)
                if judge and text is not None and (slip := judge(outline, text)):
                    yield warning(step, check.place(value.start, value.end), "unmatchable-text", *slip)


def _comparisons(outline: Outline, check: Expression) -> Iterator[tuple[tree.Field, tree.Node]]:
    """Each field that is tested for equality, with each value that it is tested against."""
    for node in outline.nodes(check):
        match node:
            case tree.Compare(operator="==" | "!=", left=tree.Field() as field, right=value):
                yield field, value
            case tree.Compare(operator="in" | "not in", left=tree.Field() as field, right=tree.ListOf(items=values)):
                yield from ((field, value) for value in values)
            case _:
                pass


def list_behind(outline: Outline, check: Expression, item: tree.Node) -> str | None:
    """The built-in list that an item is taken from, such as `hooks.calls`."""
    sources = [item.subject] if isinstance(item, tree.Index) else []
    if isinstance(item, tree.Name):
        loops = (loop for node in outline.nodes(check) if isinstance(node, tree.Comprehension) for loop in node.loops)
        sources = [loop.source for loop in loops if loop.name == item.name]
    names = {
        f"{outline.channel(source.subject)}.{source.name}"
        if isinstance(source, tree.Field)
        else outline.channel(source)
        for source in sources
    }
    return names.pop() if len(names) == 1 else None


def _one_of(text: str, choices: Sequence[str], message: str, plural: str) -> _Slip | None:
    return None if text in choices or not choices else (message, suggest(text, choices, plural) or "")


def _typo(text: str, known: Sequence[str], message: str) -> _Slip | None:
    meant = None if text in known else closest(text, known, _LIKENESS)
    return (message, f"did you mean {quoted(meant)}?") if meant else None


def _may_have_repository(outline: Outline) -> bool:
    return any(seed is None or seed.repository for seed in seeds_of(outline))


def _event(outline: Outline, text: str) -> _Slip | None:
    runs = [outline.known(step.stimulus) for step in outline.scenario.steps if isinstance(step, StimulusStep)]
    if None in runs or outline.scenario.twin or _may_have_repository(outline):
        return None
    events = sorted({event for run in runs if run for event in run.hooks})
    return _one_of(text, events, f"no `stimulus` has a hook for {quoted(text)}", "hooks")


def _server(outline: Outline, text: str) -> _Slip | None:
    if _may_have_repository(outline):
        return None
    servers = sorted({name for seed in seeds_of(outline) if seed for name in seed.mcp})
    return _one_of(text, servers, f"no MCP server {quoted(text)} is seeded", "servers")


def _host(_: Outline, text: str) -> _Slip | None:
    if re.fullmatch(r"localhost|127(\.\d+){3}|::1", text):
        return f"`network` never lists {quoted(text)}", "serve it with `seed.http`, and check `http.requests`"
    if re.search(r"[/*\sA-Z\[]|^\.|^[^:]*:[^:]*$", text):
        mend = "write the name alone, in lower case; for a pattern, use `matches`"
        return f"no contact has the host {quoted(text)}", mend
    return None


def _http_method(_: Outline, text: str) -> _Slip | None:
    return (
        None if text == text.upper() else (f"no request has the method {quoted(text)}", f"write {quoted(text.upper())}")
    )


_JUDGES: dict[tuple[str | None, str], Callable[[Outline, str], _Slip | None]] = {
    ("hooks.calls", "event"): _event,
    ("approvals", "answer"): lambda _, text: _one_of(text, _ANSWERS, f"no answer is {quoted(text)}", "answers"),
    ("updates", "sessionUpdate"): lambda _, text: _typo(text, _UPDATES, f"ACP has no update {quoted(text)}"),
    ("mcp.requests", "method"): lambda _, text: _typo(text, _MCP_METHODS, f"MCP has no method {quoted(text)}"),
    ("mcp.requests", "server"): _server,
    ("network", "host"): _host,
    ("network", "method"): _http_method,
}
