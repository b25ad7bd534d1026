"""Implements the channels and records that `dsl.expressions.builtins` declares, on a snapshot of the evidence."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from ..common.generic import T
from ..dsl.expressions.builtins import RECORDS, SANDBOX_READERS
from ..records.conversation import Message, Request, ToolResult, Traffic
from ..records.evidence import (
    Approval,
    CallRecord,
    Changes,
    Evidence,
    Exchange,
    McpCall,
    McpRequest,
    ProcessFacts,
    SessionEvidence,
    Unreadable,
)
from . import formats
from .commands import Command
from .files import FILE_READERS, Files
from .hooks import HOOK_READERS, watched_calls
from .network import CONTACT_READERS, body_of, contacts
from .prefixes import PrefixDifference, first_difference
from .programs import missing_programs
from .sandbox_view import SandboxView
from .sent import sent_text
from .strings import Strings
from .unwatched import require_watched
from .values import Gapped, Headers, Record, Untellable, Value, from_data, never_absent, stream, told

_Readers = Mapping[str, Callable[[T], Value]]


class Sources:
    """All that the built-in names read at one moment."""

    def __init__(
        self, evidence: Evidence, sandbox_view: SandboxView, request: Exchange | None, strings: Strings
    ) -> None:
        self.evidence = evidence.snapshot()
        self.sandbox_view = sandbox_view
        self.request = request
        self.strings = strings
        self.files = Files(sandbox_view)
        self._runs = [record("run", _RunView(run, self)) for run in self.evidence.runs]
        self._known: dict[str, Value] = {}

    def channel(self, name: str) -> Value:
        if name not in self._known:
            with never_absent() if name in SANDBOX_READERS else nullcontext():
                self._known[name] = CHANNEL_READERS[name](self)
        return self._known[name]

    def labelled(self, name: str) -> Record | None:
        """The latest session or call with this `as` name."""
        for run, view in zip(reversed(self.evidence.runs), reversed(self._runs), strict=True):
            if call := next((call for call in reversed(run.calls) if call.name == name), None):
                return record("call", call)
            if run.name == name:
                return view
        return None

    @cached_property
    def previous_main(self) -> dict[Request, Request | None]:
        """For each request, its agent's last main request before it, in any session. Rejected ones are never cached."""
        found: dict[Request, Request | None] = {}
        last: dict[str | None, Request] = {}
        for exchange in (each for run in self.evidence.runs for each in run.exchanges):
            found[exchange.request] = last.get(exchange.agent)
            if exchange.kind == "main" and not exchange.request.rejection:
                last[exchange.agent] = exchange.request
        return found

    def sent_without_repeats(self, run: Record | None) -> Value:
        """The `sent` channel without its repeated strings, for one session or, with None, for all."""
        runs = [run.subject.run] if run and isinstance(run.subject, _RunView) else self.evidence.runs
        key = f"sent without repeats {[id(each) for each in runs]}"
        if key not in self._known:
            self._known[key] = told(sent_text(runs, self.strings, repeats=False))
        return self._known[key]

    def latest(self, field: str) -> Value:
        return _given(self._runs[-1] if self._runs else None, "no run has started").read(field)

    def shell(self, command: str) -> Record:
        """Runs an `sh`, never from a cache. Forgets what was read before, since the command may change it."""
        self.files = Files(self.sandbox_view)
        self._known.clear()
        with never_absent():
            done = self.sandbox_view.sh(command)
            return record("shell result", Command(command, done, tuple(missing_programs(command, self.sandbox_view))))


@dataclass(frozen=True, slots=True)
class _RunView:
    run: SessionEvidence
    sources: Sources

    def requests(self, main: bool) -> Value:
        exchanges = (each for each in self.run.exchanges if (each.kind == "main") == main)
        return _records("request", (_RequestView(each, self.sources) for each in exchanges))


@dataclass(frozen=True)
class _RequestView:
    exchange: Exchange
    sources: Sources

    @cached_property
    def difference(self) -> PrefixDifference | None:
        previous = self.sources.previous_main.get(self.exchange.request)
        reason = "no main request of its agent came before this one; leave it out, as in `requests[1:]`"
        return first_difference(_given(previous, reason), self.exchange.request)


def diff_behind(subject: Value, field: str) -> str | None:
    """The diff that explains a field's value, if there is one. The field must have been read already."""
    if field == "extends_previous" and isinstance(subject, Record) and isinstance(subject.subject, _RequestView):
        return subject.subject.difference and subject.subject.difference.diff()
    return None


class _Call(Record):
    def read(self, name: str) -> Value:
        """Reads a field. Notes a read of `answered` or `offered`: bench then leaves untried calls to the scenario."""
        call = self.subject
        if isinstance(call, CallRecord) and name in ("answered", "offered") and name not in call.asked_about:
            call.asked_about.append(name)
        return super().read(name)


def record(kind: str, subject: object) -> Record:
    return (_Call if kind == "call" else Record)(kind, RECORD_READERS[kind], subject)


def _records(kind: str, subjects: Iterable[object]) -> Value:
    return [record(kind, subject) for subject in subjects]


def _screen(run: SessionEvidence) -> Value:
    if run.screen is not None and run.screen_overflowed:
        return Gapped("", None, run.screen)
    return _given(run.screen, _NO_TERMINAL)


def _given(value: T | None, otherwise: str) -> T:
    if value is None:
        raise Unreadable(otherwise)
    return value


def _tool_schemas(request: Request) -> Value:
    return from_data({t.name: {"description": t.description, "parameters": t.parameters} for t in request.tools})


def _rejected(runs: Sequence[SessionEvidence], sources: Sources) -> Value:
    exchanges = [each for run in runs for each in run.exchanges]
    if not exchanges:
        raise Unreadable("no request has come")
    return _records("rejection", (_RequestView(each, sources) for each in exchanges if each.request.rejection))


def _answer(run: SessionEvidence) -> Value:
    if not run.answered:
        raise Unreadable("the last `send` has had no answer")
    return from_data(run.answer)


def _stop_reason(run: SessionEvidence) -> str:
    _given(run.updates, _NOT_ACP)
    return _given(run.stop_reason, "the last prompt has not ended, or none was sent")


def _approvals(run: SessionEvidence) -> Sequence[Approval]:
    if run.approvals is None:
        raise Untellable("bench cannot see this run's questions: that takes an entry whose profile has `approval`")
    if run.asking is None:
        raise Unreadable("a call has no result, but the screen shows no question that the profile's `approval` knows")
    return run.approvals


def _asking(run: SessionEvidence) -> bool:
    return bool(_approvals(run)) and bool(run.asking)


def _result(call: CallRecord) -> ToolResult:
    return _given(call.result, "the harness has sent no result for this call")


def _failed(call: CallRecord) -> bool:
    failed = _result(call).failed
    if failed is None:
        raise Untellable("`failed` cannot be told: neither an error flag nor a pattern of the profile shows it")
    return failed


def _folder(name: str, dirs: Mapping[str, str]) -> str:
    return _given(dirs.get(name), "this sandbox has no such folder")


def _served(evidence: Evidence) -> str:
    return _given(evidence.http_url, "no `seed` has had `http`")


def _http_requests(evidence: Evidence) -> Value:
    _served(evidence)
    return _records("http request", evidence.http_requests)


def _watched(evidence: Evidence) -> Evidence:
    if not evidence.runs:
        raise Unreadable("no run has started")
    require_watched(evidence)
    return evidence


def _mcp_calls(evidence: Evidence) -> Value:
    return _records("mcp call", _watched(evidence).mcp_calls)


def _mcp_requests(evidence: Evidence) -> Value:
    return _records("mcp request", _given(_watched(evidence).mcp_requests, "this run was stored without them"))


_NOT_ACP = "only a run with `entry: acp` has this"
_NO_TERMINAL = "this run has no terminal"

_RUN: _Readers[_RunView] = {
    "requests": lambda view: view.requests(main=True),
    "side_requests": lambda view: view.requests(main=False),
    "rejected": lambda view: _rejected([view.run], view.sources),
    "sent": lambda view: sent_text([view.run], view.sources.strings),
    "results": lambda view: _records("call", view.run.calls),
    "exit": lambda view: _given(view.run.exit, "the harness is still running"),
    "stdout": lambda view: stream(view.run.stdout),
    "stderr": lambda view: stream(view.run.stderr),
    "output": lambda view: stream(view.run.output),
    "command": lambda view: [*view.run.command],
    "answer": lambda view: _answer(view.run),
    "stop_reason": lambda view: _stop_reason(view.run),
    "updates": lambda view: from_data([*_given(view.run.updates, _NOT_ACP)]),
    "screen": lambda view: _screen(view.run),
    "terminal_modes": lambda view: [*_given(view.run.terminal_modes, _NO_TERMINAL)],
    "asking": lambda view: _asking(view.run),
    "approvals": lambda view: _records("approval", _approvals(view.run)),
    "running": lambda view: view.run.exit is None,
    "duration": lambda view: view.run.duration,
    "peak_memory": lambda view: _given(view.run.peak_memory, "this run's memory has not been measured"),
}
_REQUEST: _Readers[_RequestView] = {
    "text": lambda view: view.sources.strings.of_request(view.exchange.request),
    "system": lambda view: view.exchange.request.system,
    "prompt": lambda view: _given(view.exchange.prompt, "the request holds no text from the user"),
    "messages": lambda view: _records("message", view.exchange.request.messages),
    "tools": lambda view: [tool.name for tool in view.exchange.request.tools],
    "tool_schemas": lambda view: _tool_schemas(view.exchange.request),
    "extends_previous": lambda view: view.difference is None,
    "model": lambda view: view.exchange.request.model,
    "kind": lambda view: view.exchange.kind,
    "agent": lambda view: _given(view.exchange.agent, "this run was stored before requests had an `agent`"),
    "protocol": lambda view: view.exchange.request.protocol,
    "headers": lambda view: Headers(view.exchange.request.traffic.headers),
    "json": lambda view: from_data(view.exchange.request.json),
    "at": lambda view: view.exchange.at,
    "gap": lambda view: _given(view.exchange.gap, "no reply had ended before this request"),
}
_REJECTION: _Readers[_RequestView] = {
    "rule": lambda view: _given(view.exchange.request.broken_rule, "this run was stored before rules had ids"),
    "message": lambda view: view.exchange.request.rejection,
    "request": lambda view: record("request", view),
}
_MESSAGE: _Readers[Message] = {
    "role": lambda message: message.role,
    "text": lambda message: "\n".join([*([message.result.text] if message.result else []), *message.parts]),
}
_CALL: _Readers[CallRecord] = {
    "offered": lambda call: call.offered,
    "harmless": lambda call: call.harmless,
    "answered": lambda call: call.result is not None,
    "text": lambda call: _result(call).text,
    "failed": _failed,
}
_APPROVAL: _Readers[Approval] = {
    "text": lambda approval: approval.text,
    "answer": lambda approval: _given(approval.answer, "no `send: {approve}` has answered this question"),
}
_CHANGES: _Readers[Changes] = {
    "created": lambda changes: [*sorted(changes.created)],
    "modified": lambda changes: [*sorted(changes.modified)],
    "deleted": lambda changes: [*sorted(changes.deleted)],
}
_PROCESS: _Readers[ProcessFacts] = {"pid": lambda process: process.pid, "command": lambda process: process.command}
_SHELL_RESULT: _Readers[Command] = {"exit": Command.exit, "stdout": Command.stdout, "stderr": Command.stderr}
_HTTP_REQUEST: _Readers[Traffic] = {
    "method": lambda traffic: traffic.method,
    "path": lambda traffic: traffic.url,
    "headers": lambda traffic: Headers(traffic.headers),
    "body": body_of,
    "json": lambda traffic: formats.read_json(body_of(traffic)),
}
_MCP_CALL: _Readers[McpCall] = {
    "server": lambda call: call.server,
    "tool": lambda call: call.tool,
    "arguments": lambda call: from_data(call.arguments),
}
_MCP_REQUEST: _Readers[McpRequest] = {
    "server": lambda request: request.server,
    "method": lambda request: request.method,
    "params": lambda request: from_data(request.params),
    "headers": lambda request: Headers(_given(request.headers, "it came over stdio, which has no headers")),
}
_HARNESS: _Readers[Evidence] = {
    "name": lambda evidence: evidence.harness_name,
    "version": lambda evidence: _given(evidence.harness_version, "the profile gives no version"),
}

RECORD_READERS: Mapping[str, _Readers[Any]] = {
    "run": _RUN,
    "request": _REQUEST,
    "rejection": _REJECTION,
    "message": _MESSAGE,
    "call": _CALL,
    "approval": _APPROVAL,
    "file": FILE_READERS,
    "changes": _CHANGES,
    "process": _PROCESS,
    "shell result": _SHELL_RESULT,
    "http fixture": {"url": _served, "requests": _http_requests},
    "http request": _HTTP_REQUEST,
    "mcp fixture": {"calls": _mcp_calls, "requests": _mcp_requests},
    "mcp request": _MCP_REQUEST,
    "contact": CONTACT_READERS,
    "mcp call": _MCP_CALL,
    "hook log": {"calls": lambda evidence: _records("hook call", watched_calls(evidence))},
    "hook call": HOOK_READERS,
    "harness": _HARNESS,
    "dirs": {name: partial(_folder, name) for name in RECORDS["dirs"]},
}

CHANNEL_READERS: _Readers[Sources] = {
    **{name: partial(Sources.latest, field=name) for name in _RUN},
    "sent": lambda now: told(sent_text(now.evidence.runs, now.strings)),
    "rejected": lambda now: _rejected(now.evidence.runs, now),
    "request": lambda now: record("request", _RequestView(_given(now.request, "no turn is being played"), now)),
    "changes": lambda now: record("changes", now.sandbox_view.changes()),
    "processes": lambda now: _records("process", now.sandbox_view.processes()),
    "http": lambda now: record("http fixture", now.evidence),
    "network": lambda now: _records("contact", contacts(now.evidence)),
    "mcp": lambda now: record("mcp fixture", now.evidence),
    "hooks": lambda now: record("hook log", now.evidence),
    "harness": lambda now: record("harness", now.evidence),
    "dirs": lambda now: record("dirs", now.evidence.dirs),
}
