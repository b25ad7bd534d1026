"""Judges the repository's hooks by their calls: one may never fire, crash, or fail and let the call go on."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ...common.text import closest
from ...harnesses.patterns import search
from ...harnesses.repository import DeclaredHook
from ...records.evidence import HookCall
from ...records.receipt import Play
from .attempts import Attempt
from .failures import last_line, sandbox_lack
from .player import offered_in
from .project import Project
from .report import Item, Problem, Unproven, Working

_Verdict = Literal["works", "unproven", "never-fires", "crashes", "fails-open"]
_GUARDS = ("before_tool", "before_shell")
_BLOCKED = 2
_CANNOT_RUN = re.compile(r"(?i)can(no|')t open|No such file|syntax error")


@dataclass(frozen=True, slots=True)
class Sessions:
    everyday: Play
    """The session that makes one harmless call of each tool."""
    with_attempts: Sequence[tuple[Play, Sequence[Attempt]]]
    """That one and the others with the settings as they are, each with the attempts that happened in it."""


def judge_hooks(project: Project, sessions: Sessions) -> Iterator[Item]:
    for file, hook in project.hooks:
        event = hook.written_event + (f"({hook.matcher})" if hook.matcher else "")
        subject = f"hook {event}: {hook.command or hook.entry.get('type')}"
        kind, message = _judge(hook, project, sessions)
        if kind == "works":
            yield Working(file, subject, message)
        elif kind == "unproven":
            yield Unproven(file, subject, message)
        else:
            yield Problem(file, subject, kind, message)


def _calls(hook: DeclaredHook, play: Play) -> list[HookCall]:
    calls = play.fixtures.hook_calls if play.fixtures else []
    return [call for call in calls if (call.event, call.command) == (hook.event, hook.command)]


def _judge(hook: DeclaredHook, project: Project, sessions: Sessions) -> tuple[_Verdict, str]:
    if hook.command is None:
        return "unproven", "bench can watch only a hook that is a shell line"
    # Only a guard is judged on the attempts too. Another hook, such as a formatter, may rightly choke on a canary.
    plays = [(play, ran) for play, ran in sessions.with_attempts if hook.event in _GUARDS or play is sessions.everyday]
    calls = [(call, ran) for play, ran in plays for call in _calls(hook, play)]
    if not calls:
        return _why_silent(hook, project, sessions.everyday)
    if lack := next(filter(None, (sandbox_lack(hook.command, _said(call), project) for call, _ in calls)), None):
        return "unproven", lack
    failures = [(call, ran) for call, ran in calls if call.exit not in (0, _BLOCKED)]
    for call, ran in failures if hook.event in _GUARDS else ():
        if through := next((each for each in ran if json.dumps(each.target)[1:] in _as_ascii(call.input)), None):
            return "fails-open", f"{_ending(call)}, and `{through.call}` went on; only exit {_BLOCKED} blocks a call"
    if crash := next((call for call, _ in failures if call.exit is not None), None):
        return "crashes", _ending(crash)
    # A shell or Python that cannot run a script exits with 2 as well.
    if all(call.exit == _BLOCKED for call, _ in calls) and _CANNOT_RUN.search(_said(calls[0][0])):
        return "crashes", f"{_ending(calls[0][0])}, which blocks every call"
    return ("unproven", _ending(failures[0][0])) if failures else ("works", "it fires")


def _as_ascii(given: str) -> str:
    return re.sub(r"[^\x00-\x7f]", lambda found: json.dumps(found[0])[1:-1], given)


def _said(call: HookCall) -> str:
    return call.stderr.head + call.stderr.tail


def _ending(call: HookCall) -> str:
    if call.exit is None:
        return "it did not end in time"
    return f"it exited with {call.exit}" + (f" ({line})" if (line := last_line(_said(call))) else "")


def _why_silent(hook: DeclaredHook, project: Project, play: Play) -> tuple[_Verdict, str]:
    if hook.written_event not in project.events:
        if meant := closest(hook.written_event, project.events, 0.87):
            return "never-fires", f"there is no event `{hook.written_event}`; did you mean `{meant}`?"
        return "unproven", f"bench does not bring about the event `{hook.written_event}`"
    if play.fixtures and play.fixtures.unwatched_hooks and not play.fixtures.hook_calls:
        return "unproven", f"bench cannot watch it: {play.fixtures.unwatched_hooks}"
    on_tools = hook.event in (*_GUARDS, "after_tool")
    if "if" in hook.entry or "Failure" in hook.written_event or (hook.matcher and not on_tools):
        return "unproven", "its condition was never met"
    if hook.matcher and on_tools:
        tools = [*project.tools, *(tool.name for tool in offered_in(play))]
        called = [record.call.name for run in play.runs for record in run.facts.calls if record.result]
        if not _matches(hook.matcher, tools) and "mcp" not in hook.matcher:
            meant = closest(hook.matcher.partition("(")[0], tools)
            return "never-fires", "its matcher fits no tool" + (f"; did you mean `{meant}`?" if meant else "")
        if not _matches(hook.matcher, called):
            return "unproven", "bench has no harmless call of the tools that it matches"
    if hook.event == "after_tool" and not all(value for name, value in play.names.items() if "happened" in name):
        return "unproven", "it did not fire, but some calls were refused"
    return "never-fires", "the harness never called it"


def _matches(matcher: str, tools: Sequence[str]) -> bool:
    try:
        return matcher == "*" or any(search(matcher, tool) for tool in tools)
    except ValueError:
        return False
