"""Expressions, evidence and a view of files, made by hand."""

import json
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch

from bench.dsl.diagnostics import Span
from bench.dsl.expressions import parse_expression
from bench.dsl.model import Binding, Check
from bench.oracles.checks import Names
from bench.records.conversation import Call, Message, Request, Tool, ToolResult, Traffic
from bench.records.evidence import (
    Approval,
    CallRecord,
    Changes,
    Completed,
    Evidence,
    Exchange,
    FileFacts,
    HookCall,
    McpCall,
    McpRequest,
    Output,
    ProcessFacts,
    SessionEvidence,
)
from bench.records.network import Contact

HERE = Span("test.yaml")


def parsed(text):
    return parse_expression(text, lambda offset, length: Span("test.yaml", 1, offset + 1, length))


def binding(name, text, parameters=None):
    return Binding(name, parameters, parsed(text), HERE)


@dataclass
class Filled:
    """A var or a message that is one `${{ }}`."""

    text: str
    span: Span = HERE

    @property
    def expressions(self):
        return (parsed(self.text),)

    def fill(self, evaluate):
        return evaluate(*self.expressions)


@dataclass
class MemorySandboxView:
    files: dict[str, bytes] = field(default_factory=dict)
    others: dict[str, FileFacts] = field(default_factory=dict)
    commands: list[str] = field(default_factory=list)

    def __post_init__(self):
        self.seeded = dict(self.files)

    def stat(self, path):
        if path in self.files:
            return FileFacts("file", size=len(self.files[path]), mode=0o644)
        return self.others.get(path, FileFacts("missing"))

    def read(self, path):
        return self.files[path]

    def glob(self, pattern):
        return [path for path in self.files if fnmatch(path, pattern)]

    def changed(self, path):
        return self.files.get(path) != self.seeded.get(path)

    def changes(self):
        return Changes(created=tuple(self.files.keys() - self.seeded.keys()))

    def processes(self):
        return [ProcessFacts(7, "python3 job.py"), ProcessFacts(9, "sleep 5")]

    def sh(self, command):
        self.commands.append(command)
        self.files["ran"] = b""
        return Completed(0, Output(f"run {len(self.commands)}\n"), Output())


def exchange(prompt="Say hello.", *, body=None, url="/v1/messages", kind="main", at=0.5, gap=None):
    raw = body if isinstance(body, str) else json.dumps(body or {"messages": [{"content": prompt}]})
    traffic = Traffic("POST", url, {"x-api-key": "fake-key"}, raw)
    messages = (Message("user", (prompt,)), Message("tool", result=ToolResult("c1", "a.txt")))
    data = None if isinstance(body, str) else json.loads(raw)
    request = Request("anthropic", traffic, data, "model-1", True, "Be brief.", messages, (Tool("Read"), Tool("Bash")))
    return Exchange(request, kind, prompt, at, gap)


def call(name, text=None, failed=False):
    return CallRecord(Call("c1", "Bash", {}), name, True, None if text is None else ToolResult("c1", text, failed))


def run(*exchanges, name=None, **facts):
    return SessionEvidence(name, ("agent", "-p"), [*exchanges], [each.request.traffic for each in exchanges], **facts)


def evidence(*runs):
    evidence = Evidence("reference", None, {"workspace": "/w"}, [*runs])
    return replace(evidence, mcp_requests=[McpRequest("notes", "ping", {}, {"accept": "*/*"})])


def full_evidence():
    """Has something in every channel."""
    latest = run(
        exchange(),
        exchange("Name it.", kind="title"),
        exchange("Again.", at=9.0, gap=8.25),
        calls=[call("listing", "a.txt"), call("pending")],
        exit=0,
        stdout=Output("Hello\n"),
        stderr=Output("warn\n"),
        output=Output("Hello\nwarn\n"),
        duration=1.5,
        peak_memory=5 * 2**20,
        answered=True,
        answer={"ok": True},
        stop_reason="end_turn",
        updates=({"sessionUpdate": "plan"},),
        screen="> ready",
        terminal_modes=("bracketed-paste",),
        approvals=(Approval("Run it?", "once"),),
    )
    dirs = {name: f"/{name}" for name in ("workspace", "home", "outside", "bin", "out", "harness", "hidden")}
    fetched = [Traffic("GET", "/page?q=1", {"user-agent": "curl"}, "{}")]
    runs = [run(exchange("Keep marzipan."), name="first", exit=3), latest]
    title = latest.exchanges[1]
    title.request = replace(title.request, rejection="model: Field required", broken_rule="anthropic-required-fields")
    served = Evidence("reference", "1.0", dirs, runs, "http://fixture", fetched, [McpCall("notes", "add", {"n": 1})])
    served.mcp_requests = [McpRequest("notes", "ping", {}, {"accept": "*/*"})]
    served.network = [Contact("docs.example.test", 443, Traffic("POST", "/page", {}, "{}"))]
    return replace(served, watches_hooks=True, hook_calls=[HookCall("on_stop", "true", "{}", 0)])


def moment(state=None, files=None):
    return Names().at(state or full_evidence(), MemorySandboxView(files or {}))


def judged(text, state=None, files=None):
    return moment(state, files).check(Check(parsed(text)))
