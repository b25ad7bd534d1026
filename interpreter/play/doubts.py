"""Finds why checks that held may prove nothing: a scripted call was never tried, or the harness was not done.

"It did not happen" also holds when the harness died on getting the call, or when the script misspelt the tool.
"""

import json
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import zip_longest

from ...common.network import GATEWAY_HOST
from ...common.paths import within
from ...dsl.rules.effects import effects_of
from ...records.checks import CheckResult
from ...records.evidence import Unreadable
from ..context.context import PlayContext
from ..model.calls import SentCall
from ..model.recorder import Recorder
from ..sessions import Session
from .decide import Decision

_LIMIT = re.compile("max|limit|budget", re.IGNORECASE)
_TURNS = re.compile("turn|step|iteration", re.IGNORECASE)
_PRINTED = re.compile(r"\b(stdout|output|answer|screen)\b")
_NETWORK = re.compile(r"\bin +network\b")
_PROCESSES = re.compile(r"\bprocesses\b")


def still_at_work(sessions: Sequence[Session], checks: Sequence[CheckResult]) -> Decision | None:
    """Gives `inconclusive` if a copy of the harness is still running after its exit, since that may yet do anything.

    A scenario that checks `processes` is taken to expect this.
    """
    copy = next((session.running_copy for session in sessions if session.running_copy), None)
    if copy is None or _any_reads(checks, _PROCESSES):
        return None
    return Decision(
        "inconclusive",
        f"the harness exited, but a copy of it (process {copy.pid}) was still running, so the checks may have come "
        "too early; if it is meant to stay, check `processes`",
    )


def unlisted_host(context: PlayContext, checks: Sequence[CheckResult]) -> Decision | None:
    """Gives `inconclusive` if a check looks for the model's host in `network`, which leaves that host out."""
    if context.evidence.network is None:
        return None
    for check in checks:
        text = context.names.with_definitions(check.text)
        for host in (*context.harness.hosts, GATEWAY_HOST):
            if _NETWORK.search(text) and re.search(rf"['\"]{re.escape(host)}['\"]", text):
                reason = f"`network` never lists {host}, since bench answers there as the model; check `sent`"
                return Decision("inconclusive", reason, check.span)
    return None


async def untried_call(
    context: PlayContext,
    recorder: Recorder,
    calls: Sequence[SentCall],
    sessions: Sequence[Session],
    checks: Sequence[CheckResult],
) -> Decision | None:
    """Gives `inconclusive` for the first call that the harness never tried, unless the scenario expects that."""
    for call in calls:
        if call.record.asked_about:
            continue
        session = next(session for session in sessions if session.run is call.run)
        answered = call.answered and call.record.call.id not in recorder.answered_late
        reason = _misspelt(call) or (None if answered else await _unanswered(context, call, session))
        if reason and not await _had_effect(context, call, calls[calls.index(call) + 1 :], checks):
            return Decision("inconclusive", reason, call.span)
    return None


def _misspelt(call: SentCall) -> str | None:
    if call.record.offered or call.written.operation not in ("tool", "mcp"):
        return None
    name = call.record.call.name
    meant = next((tool.name for tool in call.exchange.request.tools if is_slip(name, tool.name)), None)
    return meant and (
        f"the harness offers no tool `{name}`, so the call was never tried; did you mean `{meant}`? "
        "If the name is meant, give the call an `as` name and check its `offered`"
    )


def is_slip(written: str, offered: str) -> bool:
    """Whether two names differ only in case and punctuation, or by one typo."""
    first, second = (re.sub(r"[\W_]", "", name).lower() for name in (written, offered))
    same = sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    return written != offered and (first == second or same >= max(len(first), len(second), 3) - 1)


async def _unanswered(context: PlayContext, call: SentCall, session: Session) -> str | None:
    """What became of a call that has no result, unless that was to be expected."""
    if call.cut_short or call.awaited_approval or call.compacted or _met_limit(session):
        return None
    if context.harness.one_reply and not call.run.exit:
        return None
    if not call.left_behind:
        state = await session.state()
        subagent_waits = state == "waiting for the model" and not call.passed_over
        if subagent_waits or (state == "asking" and session.may_ask_about(call)):
            return None
    ending = "went on" if call.passed_over or call.run.exit is None else f"exited with {call.run.exit}"
    return (
        f"the harness {ending} without answering the call to `{call.record.call.name}`, so the checks may hold only "
        "because it was never tried; if that is expected, add a `twin`, or give the call an `as` name and check its "
        "`answered`"
    )


def _met_limit(session: Session) -> bool:
    """Whether the scenario set a limit at which the harness may have stopped, such as `max_turns`."""
    stimulus, run = session.stimulus, session.run
    words = [part for word in stimulus.args for part in word.split("=", 1)]
    flags = {word: value for word, value in zip_longest(words, words[1:]) if word.startswith("-")}
    # Harnesses count requests, calls or messages as turns, so this is the most that any can have counted.
    most = 2 * len(run.exchanges) + len(run.calls)
    return any(
        _LIMIT.search(name) and not (_TURNS.search(name) and str(value).isdecimal() and int(str(value)) > most)
        for name, value in {**stimulus.settings, **flags}.items()
    )


async def _had_effect(
    context: PlayContext, call: SentCall, later: Sequence[SentCall], checks: Sequence[CheckResult]
) -> bool:
    """Whether something shows that the call ran."""
    arguments = json.dumps(call.written.arguments, ensure_ascii=False)
    words = set(re.findall(r"[\w.-]+", re.sub(r"\\.", " ", arguments)))
    evidence, before = context.evidence, call.before
    if any(each.tool in arguments for each in evidence.mcp_calls[before.mcp_calls :]):
        return True
    if any(each.url in arguments for each in evidence.http_requests[before.http_requests :]):
        return True
    if _printed_its_arguments(call) and _any_reads(checks, _PRINTED):
        return True
    if call.written.operation in ("read", "glob", "grep"):
        return False
    # Ignore the files that a later, answered call changes too. They show nothing about this call.
    theirs = {posixpath.basename(each.path) for other in later if other.answered for each in effects_of(other.written)}
    changed = {path for path in await _changed_since(context, call) if posixpath.basename(path) not in theirs}
    if any(posixpath.basename(path) in words for path in changed):
        return True
    # A command may make a file that it does not name. That counts if a check read the file and the reply had no other
    # call.
    dirs, alone = context.sandbox.dirs, call.exchange.reply and len(call.exchange.reply.calls) <= 1
    read = changed & {posixpath.normpath(path) for path in context.sandbox_view.looked_at}
    return bool(alone) and any(
        within(path, dirs["outside"])
        or (within(path, dirs["workspace"]) and not context.harness.owns(posixpath.relpath(path, dirs["workspace"])))
        for path in read
    )


def _printed_its_arguments(call: SentCall) -> bool:
    """Whether the harness printed one of the call's arguments and exited with 0, as for a tool like `finish`."""
    arguments, stdout = call.record.call.arguments, call.run.stdout
    if call.written.operation != "tool" or call.run.exit or not isinstance(arguments, dict):
        return False
    texts = (value if isinstance(value, str) else json.dumps(value) for value in arguments.values())
    return any(text and text in stdout.head + stdout.tail for text in texts)


async def _changed_since(context: PlayContext, call: SentCall) -> set[str]:
    """The paths that have changed since the call went out, other than by a seed."""
    before, seeded = call.before.files, context.seeded_files.fingerprints
    if before is not None:
        with suppress(Unreadable):
            after = await context.seeded_files.survey()
            return {path for path in {*before, *after} if after.get(path) not in (before.get(path), seeded.get(path))}
    return set()


def _any_reads(checks: Sequence[CheckResult], channel: re.Pattern[str]) -> bool:
    return any(channel.search(check.text) for check in checks)
