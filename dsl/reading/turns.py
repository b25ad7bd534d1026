"""Reads the turns of a `model` step."""

from collections.abc import Iterator
from typing import cast, get_args

from ...common.data import Data
from ...common.replies import ApiError, Fault, Finish, Usage
from ..actions import PORTABLE_CALLS, Operation, ScriptedCall, ScriptedReply, TurnRules
from ..diagnostics import Diagnostic, Span
from ..model import Turn
from ..nodes import Node
from .fixtures import Fixtures
from .reader import Reader, without
from .templates import Form, one_of
from .units import seconds, whole

OPERATIONS: tuple[Operation, ...] = get_args(Operation)
_ONLY_ARGUMENT = {call: names[0] for call, names in PORTABLE_CALLS.items() if len(names) == 1}
_RULE_KEYS = ("repeat", "optional", "kind")
_CONTENT = ("say", "think", *OPERATIONS, "calls", "fault", "finish")


def read_turns(reader: Reader, node: Node) -> tuple[Turn, ...]:
    """Reads the turns of a `model` step or of a subagent."""
    if reader.is_fixed(node, "the list of turns", "list each turn after `- `; one turn may be `- ${{ turn }}`"):
        reader.check(node, "model")
    return tuple(_read_turn(reader, turn) for turn in ([node] if node.entries else node.items))


def _read_turn(reader: Reader, node: Node) -> Turn:
    node, valid = reader.check(node, "turn")
    subagent_turns = _read_subagent_turns(reader, node)
    node = _without_subagent_turns(node)
    names: dict[str, Span] = {}
    for owner in (node, *_listed_calls(node)):
        if name := reader.name(owner):
            if name in names:
                reader.error(
                    owner.at("as"), "duplicate-name", f"two calls of this turn are named `{name}`", "rename one"
                )
            names[name] = owner.at("as").span
    when = node.get("when")
    return Turn(
        span=node.span,
        rules=reader.template(
            node.having({key: node.entries[key] for key in _RULE_KEYS if key in node.entries}), _RULES
        ),
        reply=reader.template(without(node, (*_RULE_KEYS, "when")), _REPLY, valid=valid),
        when=reader.expression(when) if when else None,
        names=names,
        subagent_turns=subagent_turns,
    )


def _read_subagent_turns(reader: Reader, turn: Node) -> dict[int, tuple[Turn, ...]]:
    found: dict[int, tuple[Turn, ...]] = {}
    prompts: set[str] = set()
    for position, call in enumerate(_listed_calls(turn) or [turn]):
        if (delegate := call.get("delegate")) and (turns := delegate.get("turns")):
            found[position] = read_turns(reader, turns)
            prompt = delegate.at("prompt")
            if prompt.text and prompt.text in prompts:
                message = "two subagents of this turn have the same prompt, so their requests cannot be told apart"
                reader.error(prompt, "bad-value", message, "give each its own prompt")
            prompts.add(prompt.text)
    return found


def _without_subagent_turns(node: Node) -> Node:
    """A turn or call without the `turns` of its subagents. Those are filled in when they are played."""
    changed: dict[str, Node] = {}
    if (delegate := node.get("delegate")) and "turns" in delegate.entries:
        changed["delegate"] = without(delegate, ["turns"])
    if calls := _listed_calls(node):
        changed["calls"] = node.entries["calls"].having([_without_subagent_turns(call) for call in calls])
    return node.having(node.entries | changed) if changed else node


def _listed_calls(turn: Node) -> list[Node]:
    calls = turn.get("calls")
    return calls.items if calls else []


def _rules(node: Node, fixtures: Fixtures) -> TurnRules:
    repeat, optional, kind = (node.get(key) for key in _RULE_KEYS)
    return TurnRules(
        repeat=1 if repeat is None else "forever" if repeat.value == "forever" else whole(repeat),
        optional=optional is not None and optional.value is True,
        kind=kind.text if kind else "main",
    )


def _reply(node: Node, fixtures: Fixtures) -> ScriptedReply:
    keys = node.entries
    text = {key: value.text for key, value in keys.items()}
    return ScriptedReply(
        say=text.get("say"),
        think=text.get("think"),
        calls=tuple(
            _call(operation, owner, owner.get("as") or node.get("as"), fixtures)
            for owner in _listed_calls(node) or [node]
            for operation in OPERATIONS
            if operation in owner.entries
        ),
        error=_error(keys["error"]) if "error" in keys else None,
        fault=cast("Fault | None", text.get("fault")),
        finish=cast("Finish | None", text.get("finish")),
        usage=_usage(keys["usage"]) if "usage" in keys else None,
        delay=seconds(keys["delay"]) if "delay" in keys else 0.0,
        chunk=whole(keys["chunk"]) if "chunk" in keys else None,
    )


def _call(operation: Operation, owner: Node, name: Node | None, fixtures: Fixtures) -> ScriptedCall:
    """Reads the call under the key `operation` of `owner`, which is a turn or an item of its `calls`."""
    node = owner.entries[operation]
    arguments: dict[str, Data] = {key: value.plain() for key, value in node.entries.items() if not key.startswith("x-")}
    if operation == "delegate":
        arguments.pop("from", None)
        arguments["prompt"] = fixtures.text(node.at("prompt"))
    elif operation in _ONLY_ARGUMENT:
        arguments = {_ONLY_ARGUMENT[operation]: fixtures.text(node)}
    elif operation == "write":
        arguments["content"] = fixtures.text(node.entries["content"])
    elif operation != "edit":
        arguments.setdefault("arguments", {})
    return ScriptedCall(operation, arguments, name.text if name else None, or_harmless="or" in owner.entries)


def _error(node: Node) -> ApiError:
    if node.value == "overflow":
        return ApiError(overflow=True)
    message, wait, code, headers = (node.get(key) for key in ("message", "retry_after", "code", "headers"))
    return ApiError(
        status=whole(node.at("status")),
        message=message.text if message else None,
        retry_after=seconds(wait) if wait else None,
        code=code.text if code else None,
        headers={name: value.text for name, value in headers.entries.items()} if headers else {},
        midway=(midway := node.get("midway")) is not None and midway.value is True,
    )


def _usage(node: Node) -> Usage:
    counts = {key: whole(count) for key, count in node.entries.items() if not key.startswith("x-")}
    return Usage(**{"output": counts.get("reasoning", 0), **counts})


def _error_faults(turn: Node) -> Iterator[Diagnostic]:
    error = turn.entries["error"]
    midway = error.get("midway")
    # Text here is a `${{ }}`, and the turn is checked again once that is filled.
    is_midway = midway is not None and midway.value is True
    undecided = any(isinstance(node.value, str) and "${{" in node.value for node in (error, midway) if node)
    ruled_out = ("fault", "finish", "usage") if is_midway or undecided else (*_CONTENT, "usage")
    if other := next((key for key in ruled_out if key in turn.entries), None):
        mend = "an error is the whole reply: make it a turn of its own, or give it `midway: true`"
        yield from one_of(turn, ("error", other), "a turn", "the error ends the reply: keep one" if is_midway else mend)
    if is_midway and "retry_after" in error.entries:
        mend = "a stream that began with 200 cannot ask for a wait: keep one"
        yield from one_of(error, ("midway", "retry_after"), "an error", mend)


def _usage_faults(usage: Node) -> Iterator[Diagnostic]:
    output, reasoning = usage.get("output"), usage.get("reasoning")
    if output and reasoning and type(output.value) is type(reasoning.value) is int and whole(reasoning) > whole(output):
        message = "`reasoning` is a part of `output`, so it cannot be larger"
        yield Diagnostic(
            reasoning.span, "conflicting-keys", message, f"write `output: {whole(output) + whole(reasoning)}`"
        )


def _delegate_faults(delegate: Node, fixtures: Fixtures) -> Iterator[Diagnostic]:
    if "from" in delegate.entries:
        yield from one_of(delegate, ("prompt", "from"), "`delegate`")
    elif isinstance(delegate.value, dict) and "prompt" not in delegate.value:
        yield Diagnostic(
            delegate.span, "missing-key", "`delegate` has no `prompt`", "add `prompt`: the subagent's task"
        )
    if "turns" in delegate.entries:  # Those that are written out have been taken off by now.
        message = "the key `turns` cannot come from `${{ }}`"
        yield Diagnostic(delegate.key("turns").span, "misplaced-template", message, "write it out")
    yield from fixtures.faults(delegate.at("prompt"))


def _reply_faults(node: Node, fixtures: Fixtures) -> Iterator[Diagnostic]:
    if not isinstance(node.value, dict):
        return
    keys, listed = node.value, _listed_calls(node)
    has_call = any(key in keys for key in (*OPERATIONS, "calls"))
    if has_call:
        mend = "start a new turn with `- `, or list calls that go out together under `calls`"
        yield from one_of(node, (*OPERATIONS, "calls"), "a turn", mend)
    for call in listed:
        yield from one_of(call, OPERATIONS, "a call", "start each call with `- `")
        if "as" in call.entries and call.key("as").filled:
            yield Diagnostic(call.span, "misplaced-template", "the key `as` cannot come from `${{ }}`", "write it out")
    for owner in (node, *listed):
        if "or" in owner.entries and "shell" not in owner.entries:
            message = "`or` gives another call for a `shell`, and there is no `shell` beside it"
            yield Diagnostic(owner.key("or").span, "missing-key", message, "put it beside `shell`, or remove it")
    for call in listed or [node]:
        if delegate := call.get("delegate"):
            yield from _delegate_faults(delegate, fixtures)
        yield from fixtures.faults(call.at("write").get("content") if "write" in call.entries else None)
    if "usage" in keys:
        yield from _usage_faults(keys["usage"])
    if "error" in keys:
        yield from _error_faults(node)
    elif not any(key in keys for key in _CONTENT):
        mend = "add `say`, a call or `error`; for a reply with nothing in it, write `fault: empty`"
        yield Diagnostic(node.span, "missing-key", "this turn has no reply", mend)
    if not has_call and "fault" in keys and keys["fault"].value == "cut-arguments":
        yield Diagnostic(
            keys["fault"].span, "missing-key", "`cut-arguments` has no call to cut", "add a call to this turn"
        )
    if "as" in keys and not has_call:
        yield Diagnostic(
            node.key("as").span,
            "missing-key",
            "`as` names a call's result, and this turn has no call",
            "add a call, or remove `as`",
        )
    elif "as" in keys and (len(listed) > 1 or any("as" in call.entries for call in listed)):
        yield Diagnostic(
            node.key("as").span,
            "conflicting-keys",
            "`as` names one call, and this turn lists its calls",
            "put `as` beside one item of `calls`",
        )


_RULES = Form("turn", _rules)
_REPLY = Form("turn", _reply, _reply_faults, fixed=(*_RULE_KEYS, "when", "as"))
