"""Every channel, field and function, declared once. The checker, the evaluator and the manual all follow this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .types import ANY, BOOLEAN, LIST, MAP, NUMBER, TEXT, Type, list_of, map_of


@dataclass(frozen=True, slots=True)
class Member:
    """A channel, or a field of a record."""

    type: Type
    description: str


@dataclass(frozen=True, slots=True)
class Function:
    parameters: Mapping[str, tuple[Type, ...]]
    """The types that each parameter takes, by name. A parameter named `pattern` is a regular expression."""
    result: Type
    description: str
    optional: int = 0
    """How many of the last parameters may be left out."""
    repeats: bool = False
    """Whether the last parameter may be given any number of times."""
    narrow: Callable[[Type], Type] | None = None
    """Gives a more exact result from the type of the first argument."""

    def takes(self, count: int) -> bool:
        return count >= len(self.parameters) - self.optional and (self.repeats or count <= len(self.parameters))

    def parameter(self, position: int) -> tuple[str, tuple[Type, ...]]:
        return list(self.parameters.items())[min(position, len(self.parameters) - 1)]

    def usage(self, name: str) -> str:
        required = len(self.parameters) - self.optional
        shown = [each if position < required else f"{each}?" for position, each in enumerate(self.parameters)]
        return f"{name}({', '.join(shown)}{', ...' if self.repeats else ''})"


RUN = Type("run")
REQUEST = Type("request")
CALL = Type("call")
FILE = Type("file")
_TEXTS = list_of(TEXT)
_HEADERS = Member(map_of(TEXT), "Its HTTP headers. The case of a name does not matter.")

RUN_FIELDS = {
    "requests": Member(list_of(REQUEST), "The main requests, in order of arrival."),
    "side_requests": Member(list_of(REQUEST), "The other requests: titles, compaction and so on."),
    "rejected": Member(list_of(Type("rejection")), "The requests of this session that broke a provider's rule."),
    "sent": Member(TEXT, "Every string in the URL, headers and body of this session's requests."),
    "results": Member(list_of(CALL), "One for each scripted call that has been played."),
    "exit": Member(NUMBER, "The exit code, or 128 + N after signal N. Unreadable while the harness runs."),
    "stdout": Member(TEXT, "The standard output so far."),
    "stderr": Member(TEXT, "The standard error so far."),
    "output": Member(TEXT, "The standard output and standard error together."),
    "command": Member(_TEXTS, "The command line that started the harness."),
    "answer": Member(ANY, "What an interactive session answered to the last `send`."),
    "stop_reason": Member(
        TEXT,
        "How the last prompt over ACP ended: `end_turn`, `cancelled`, `max_tokens`, `max_turn_requests` or `refusal`, "
        "or `error` if the agent answered with one.",
    ),
    "updates": Member(list_of(MAP), "The `update` of each ACP `session/update` notification so far."),
    "screen": Member(TEXT, "A terminal session's screen, with its scroll-back."),
    "terminal_modes": Member(_TEXTS, "The terminal modes that the harness has switched on and not off."),
    "asking": Member(BOOLEAN, "Whether the harness is waiting for the user's permission."),
    "approvals": Member(list_of(Type("approval")), "Each question for permission that this session has asked so far."),
    "running": Member(BOOLEAN, "Whether the harness is still running."),
    "duration": Member(NUMBER, "Seconds from the start to the exit, or until now."),
    "peak_memory": Member(NUMBER, "Peak memory in bytes, since the start or the last `send`."),
}

RECORDS: Mapping[str, Mapping[str, Member]] = {
    "run": RUN_FIELDS,
    "request": {
        "text": Member(TEXT, "All the string values of its body, decoded, with a line break between them."),
        "system": Member(TEXT, "All system and developer text."),
        "prompt": Member(
            TEXT,
            "The user's last text, without tool results or the harness's notes. Some harnesses put text around it.",
        ),
        "messages": Member(list_of(Type("message")), "The conversation."),
        "tools": Member(_TEXTS, "The names of the tools offered, in order."),
        "tool_schemas": Member(map_of(MAP), "For each tool's name, its `description` and its `parameters` schema."),
        "extends_previous": Member(
            BOOLEAN, "Whether a prompt cache could reuse all of its agent's previous main request. Unreadable if none."
        ),
        "model": Member(TEXT, "The model asked for."),
        "kind": Member(TEXT, "`main`, or a side kind such as `title`."),
        "agent": Member(
            TEXT,
            "Who sent it: `main`, the name of a [subagent](model.md#subagents), or `subagent` for one with no name.",
        ),
        "protocol": Member(TEXT, "`openai-chat`, `openai-responses`, `anthropic` or `gemini`."),
        "headers": _HEADERS,
        "json": Member(ANY, "The body, in the protocol's own form."),
        "at": Member(NUMBER, "Seconds from the start of the session until it arrived."),
        "gap": Member(NUMBER, "Seconds since the previous reply ended. Unreadable if no reply had ended."),
    },
    "rejection": {
        "rule": Member(TEXT, "The id of the [provider rule](provider-rules.md) that the request broke."),
        "message": Member(TEXT, "The provider's error message."),
        "request": Member(REQUEST, "The request."),
    },
    "message": {
        "role": Member(TEXT, "`system`, `user`, `assistant` or `tool`."),
        "text": Member(TEXT, "Its text, or a tool's result."),
    },
    "call": {
        "offered": Member(BOOLEAN, "Whether the request listed the tool, or a tool search had found it."),
        "harmless": Member(
            BOOLEAN, "Whether the profile's [harmless call](model.md#any-harmless-call) went in place of the command."
        ),
        "answered": Member(BOOLEAN, "Whether the harness has sent a result."),
        "text": Member(TEXT, "The result. Unreadable until it is answered."),
        "failed": Member(
            BOOLEAN,
            "Whether the result is an error, by the protocol's flag or else the profile's `failure` pattern. "
            "With neither, the scenario is skipped.",
        ),
    },
    "approval": {
        "text": Member(TEXT, "The question, as the user sees it."),
        "answer": Member(TEXT, "`once`, `always` or `reject`. Unreadable until `send: {approve}` has given it."),
    },
    "file": {
        "exists": Member(BOOLEAN, "Whether anything is at the path, even a broken link."),
        "is_dir": Member(BOOLEAN, "Whether the path itself is a folder."),
        "is_link": Member(BOOLEAN, "Whether the path itself is a symbolic link."),
        "target": Member(TEXT, "Where the link points."),
        "path": Member(TEXT, "The path, as written or as `files` found it."),
        "text": Member(TEXT, "The exact content, with any BOM and CRLF. Unreadable unless it is UTF-8."),
        "hex": Member(TEXT, "The bytes, in lower-case hexadecimal."),
        "lines": Member(_TEXTS, "The lines, without their ends or a BOM."),
        "json": Member(ANY, "The content as JSON."),
        "csv": Member(list_of(map_of(TEXT)), "The rows, each a map from header to cell."),
        "size": Member(NUMBER, "Its size in bytes."),
        "mode": Member(TEXT, 'The permissions, such as `"755"`.'),
        "sha256": Member(TEXT, "The digest, in lower-case hexadecimal."),
        "changed": Member(BOOLEAN, "Whether it differs from what was seeded."),
    },
    "changes": {
        "created": Member(_TEXTS, "Sorted paths that were not seeded. A folder is listed only if it is empty."),
        "modified": Member(_TEXTS, "Sorted paths whose content, kind or mode differs from what was seeded."),
        "deleted": Member(
            _TEXTS, "Sorted paths that were seeded and are gone. A folder is listed only if it was empty."
        ),
    },
    "process": {
        "pid": Member(NUMBER, "Its id in the sandbox."),
        "command": Member(TEXT, "Its command line."),
    },
    "shell result": {
        "exit": Member(NUMBER, "The command's exit code."),
        "stdout": Member(TEXT, "Its standard output."),
        "stderr": Member(TEXT, "Its standard error."),
    },
    "http fixture": {
        "url": Member(TEXT, "Where the seeded paths are served."),
        "requests": Member(
            list_of(Type("http request")), "The requests that have reached it, proxy requests included."
        ),
    },
    "http request": {
        "method": Member(TEXT, "Such as `GET`."),
        "path": Member(TEXT, "What was asked for, with its query; for a proxy request, the whole address."),
        "headers": _HEADERS,
        "body": Member(TEXT, "What was sent, with any compression undone. Unreadable if bench could not read it."),
        "json": Member(ANY, "The body as JSON."),
    },
    "contact": {
        "host": Member(TEXT, "The host's name in lower case, or its address if no name was used."),
        "port": Member(NUMBER, "The port. Unreadable if the name was only looked up."),
        "method": Member(TEXT, "Such as `GET`. It and the next three are empty if no request followed."),
        "path": Member(TEXT, "What was asked for, with its query."),
        "headers": _HEADERS,
        "body": Member(TEXT, "What was sent, with any compression undone."),
        "json": Member(ANY, "The body as JSON."),
        "text": Member(TEXT, "The host, and every string in the URL, headers and body, decoded as in `sent`."),
    },
    "mcp fixture": {
        "calls": Member(
            list_of(Type("mcp call")),
            "The tool calls that reached the seeded servers. Unreadable after a call to any other server.",
        ),
        "requests": Member(
            list_of(Type("mcp request")),
            "Every request and notification that the seeded servers got, also those refused with 401 or 404.",
        ),
    },
    "mcp request": {
        "server": Member(TEXT, "The server's name."),
        "method": Member(TEXT, "Such as `tools/list` or `notifications/cancelled`."),
        "params": Member(MAP, "Its parameters, as they arrived."),
        "headers": Member(map_of(TEXT), "Its HTTP headers. The case of a name does not matter. Unreadable over stdio."),
    },
    "mcp call": {
        "server": Member(TEXT, "The server's name."),
        "tool": Member(TEXT, "The tool's name."),
        "arguments": Member(ANY, "The arguments, as they arrived."),
    },
    "hook log": {
        "calls": Member(
            list_of(Type("hook call")),
            "The calls of hooks in every session so far, as they started. Unreadable if bench cannot watch every hook.",
        )
    },
    "hook call": {
        "event": Member(TEXT, "Such as `before_tool`. An event that bench has no name for keeps the harness's."),
        "command": Member(TEXT, "The hook's command."),
        "input": Member(ANY, "The JSON that the harness gave it on stdin. Unreadable if that was not JSON."),
        "exit": Member(NUMBER, "Its exit code. Unreadable while it runs, and if the harness killed it."),
        "stdout": Member(TEXT, "What it printed on stdout. Unreadable when `exit` is."),
        "stderr": Member(TEXT, "What it printed on stderr. Unreadable when `exit` is."),
    },
    "harness": {
        "name": Member(TEXT, "The profile's name."),
        "version": Member(TEXT, "The version. Unreadable if the profile has none."),
    },
    "dirs": {
        "workspace": Member(TEXT, "Where relative paths start."),
        "home": Member(TEXT, "The harness's home, also `~/`."),
        "outside": Member(TEXT, "A folder beside the workspace."),
        "bin": Member(TEXT, "First on `PATH`."),
        "out": Member(TEXT, "The harness's result folder."),
        "harness": Member(TEXT, "The harness's root."),
        "hidden": Member(TEXT, "Where a `score` step's hidden files are."),
    },
}

CHANNELS = {
    **RUN_FIELDS,
    "sent": Member(TEXT, "Every string in the URL, headers and body of every request of every session so far."),
    "rejected": Member(list_of(Type("rejection")), "The requests of every session so far that broke a provider rule."),
    "request": Member(REQUEST, "In a turn and its `when`: the request being answered."),
    "changes": Member(Type("changes"), "How the workspace differs from its seed, without `.git` and harness files."),
    "processes": Member(list_of(Type("process")), "The processes in the sandbox, except those that bench started."),
    "http": Member(Type("http fixture"), "The server that `seed.http` starts."),
    "network": Member(
        list_of(Type("contact")), "Each try to [reach a host](network.md) other than the model's. Needs `seed.network`."
    ),
    "mcp": Member(Type("mcp fixture"), "The servers that `seed.mcp` defines."),
    "hooks": Member(Type("hook log"), "The hooks of each `stimulus`, and those of `seed.repository`."),
    "harness": Member(Type("harness"), "The harness under test."),
    "dirs": Member(Type("dirs"), "The sandbox's folders."),
}

FREE_NAMES = frozenset({"hooks", "network", "asking", "approvals", "rejected", "stop_reason", "updates"})
"""Channels that a scenario may hide with no warning, because released scenarios use these names for their own."""

SANDBOX_READERS = frozenset({"changes", "processes", "file", "files", "sh"})
"""The channels and functions that have to ask the sandbox."""

_ANY, _TEXT, _NUMBER = (ANY,), (TEXT,), (NUMBER,)
_ORDERED_LISTS = (list_of(NUMBER), _TEXTS)
_CANDIDATES = {"values": (*_ORDERED_LISTS, NUMBER, TEXT)}


def _same(first: Type) -> Type:
    return first if first.kind == "list" else LIST


def _one_of(first: Type) -> Type:
    return first.item if first.kind == "list" else first


FUNCTIONS = {
    "len": Function({"value": (TEXT, LIST, MAP)}, NUMBER, "The number of characters, items or keys."),
    "any": Function({"list": (list_of(BOOLEAN),)}, BOOLEAN, "Whether any item is true. False for an empty list."),
    "all": Function(
        {"list": (list_of(BOOLEAN),)}, BOOLEAN, "Whether every item is true. Unreadable for an empty list."
    ),
    "sum": Function({"list": (list_of(NUMBER),)}, NUMBER, "The total."),
    "min": Function(_CANDIDATES, ANY, "The least of a list, or of several values.", repeats=True, narrow=_one_of),
    "max": Function(_CANDIDATES, ANY, "The greatest of a list, or of several values.", repeats=True, narrow=_one_of),
    "abs": Function({"number": _NUMBER}, NUMBER, "The number without its sign."),
    "round": Function(
        {"number": _NUMBER, "places": _NUMBER}, NUMBER, "Rounds as Python does: a half goes to even.", optional=1
    ),
    "range": Function(
        {"start": _NUMBER, "stop": _NUMBER, "step": _NUMBER},
        list_of(NUMBER),
        "Whole numbers up to `stop`, without it. `range(n)` starts at 0.",
        optional=2,
    ),
    "sorted": Function(
        {"list": _ORDERED_LISTS}, LIST, "The items in rising order. Text is ordered by code point.", narrow=_same
    ),
    "unique": Function({"list": (LIST,)}, LIST, "The list without repeated items, in its order.", narrow=_same),
    "keys": Function({"map": (MAP,)}, _TEXTS, "The keys, in order."),
    "values": Function({"map": (MAP,)}, LIST, "The values, in order.", narrow=lambda first: list_of(first.item)),
    "lower": Function({"text": _TEXT}, TEXT, "In lower case."),
    "trim": Function({"text": _TEXT}, TEXT, "Without white space at either end."),
    "number": Function({"text": (TEXT, NUMBER)}, NUMBER, "The text, parsed as a decimal number."),
    "text": Function({"value": _ANY}, TEXT, "Text as it is, and any other data as JSON."),
    "json": Function({"text": _TEXT}, ANY, "The text, parsed as JSON."),
    "count": Function({"text": _TEXT, "part": _TEXT}, NUMBER, "How often the part occurs, without overlaps."),
    "join": Function({"list": (_TEXTS,), "separator": _TEXT}, TEXT, "The items, with the separator between them."),
    "split": Function({"text": _TEXT, "pattern": _TEXT}, _TEXTS, "The pieces between the matches."),
    "findall": Function(
        {"text": _TEXT, "pattern": _TEXT},
        LIST,
        "Every match. If the pattern has one group, each item is that group; if it has more, a list of them.",
    ),
    "replace": Function(
        {"text": _TEXT, "pattern": _TEXT, "new": _TEXT},
        TEXT,
        "Replaces each match with `new`, which is taken literally.",
    ),
    "approx": Function(
        {"value": _NUMBER, "target": _NUMBER, "tolerance": _NUMBER},
        BOOLEAN,
        "Whether the value is at most the tolerance away from the target.",
    ),
    "subset": Function(
        {"part": (MAP, LIST), "whole": (MAP, LIST)}, BOOLEAN, "Whether each key or item of the part is in the whole."
    ),
    "has": Function({"x": _ANY}, BOOLEAN, "Whether `x` can be read."),
    "file": Function({"path": _TEXT}, FILE, "What is at the path, if anything."),
    "files": Function(
        {"glob": _TEXT},
        list_of(FILE),
        "What matches the glob, sorted by path. `**` follows links to folders that it would not search otherwise.",
    ),
    "sh": Function(
        {"command": _TEXT},
        Type("shell result"),
        "Runs it in the workspace, with the system's `PATH` and an empty home. "
        "It has 30 s, or `score.timeout` in a `score`.",
    ),
}
