"""Reads what the user does: `stimulus` and `send`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...common.data import Data
from ...common.text import quoted, suggest
from ..actions import PermissionRule, Send, Stimulus
from ..diagnostics import Diagnostic, Span
from ..expressions import Expression
from ..loader import parse_documents
from ..nodes import Node, Source
from ..validation import validate
from .fixtures import Fixtures
from .keys import KEY_NAMES, key_bytes
from .seeds import encoded, hex_bytes
from .shapes import shape
from .templates import Evaluate, Form, Template, one_of
from .units import seconds, whole

_RULE_KINDS: tuple[Literal["shell", "read", "write"], ...] = ("shell", "read", "write")
_SEND_KINDS = ("approve", "interrupt", "keys", "paste", "resize", "signal", "close", "call", "from")


def spelled_out(node: Node) -> dict[str, Node]:
    """The keys of a `stimulus`, whichever short form it has."""
    if not isinstance(node.value, dict):
        return {"prompt": node}
    return {"prompt": node, **node.value} if "from" in node.value else node.value


def _stimulus(node: Node, fixtures: Fixtures) -> Stimulus:
    keys = spelled_out(node)
    text = {key: value.value for key, value in keys.items() if isinstance(value.value, str)}
    inner = {key: value.entries for key, value in keys.items()}
    return Stimulus(
        prompt=fixtures.text(keys["prompt"]) if "prompt" in keys else None,
        entry=text.get("entry", "headless"),
        mode=text.get("mode"),
        allow=_rules(keys.get("allow")),
        deny=_rules(keys.get("deny")),
        hooks={name: hook.text for name, hook in inner.get("hooks", {}).items() if not name.startswith("x-")},
        resume="resume" in keys and keys["resume"].value is True,
        format="json" if text.get("format") == "json" else "text",
        stdin=text.get("stdin"),
        stdin_open="open" in inner.get("stdin", {}),
        args=tuple(item.text for item in keys["args"].items) if "args" in keys else (),
        env={name: None if value.value is None else value.text for name, value in inner.get("env", {}).items()},
        cwd=text.get("cwd"),
        size=_size(keys["size"]) if "size" in keys else None,
        settings={name: _setting(name, value) for name, value in inner.get("with", {}).items()},
        name=text.get("as"),
        defaults=text.get("defaults", "quiet"),
        authority=text.get("authority"),
        timeout=seconds(keys["timeout"]) if "timeout" in keys else None,
    )


def _rules(node: Node | None) -> tuple[PermissionRule, ...]:
    items = node.items if node else []
    return tuple(
        PermissionRule(kind, item.entries[kind].text) for item in items for kind in _RULE_KINDS if kind in item.entries
    )


def _size(node: Node) -> tuple[int, int]:
    return whole(node.items[0]), whole(node.items[1])


def _setting(name: str, node: Node) -> Data:
    if name in ("max_turns", "retries", "context_window"):
        return whole(node)
    return seconds(node) if name in ("shell_timeout", "stream_timeout") else node.plain()


def read_setting(name: str, value: Data) -> Data:
    """Checks and converts a `with` setting that comes from outside a scenario. Raises ValueError."""
    nodes, problems = parse_documents(Source("--with", json.dumps({name: value}, ensure_ascii=False)))
    if problems := problems or validate(nodes[0], shape("settings"), name="with"):
        raise ValueError(problems[0].message)
    return _setting(name, nodes[0].entries[name])


def _stimulus_faults(node: Node, fixtures: Fixtures) -> Iterator[Diagnostic]:
    if "from" in node.entries:
        yield from one_of(node, ("prompt", "from"), "a `stimulus`")
    yield from fixtures.faults(spelled_out(node).get("prompt"))
    for rules in filter(None, (node.get("allow"), node.get("deny"))):
        for rule in rules.items:
            yield from one_of(rule, _RULE_KINDS, "a rule", "make each its own item of the list")


@dataclass(frozen=True, slots=True)
class TwinStimulus:
    """A `stimulus` with the twin's keys laid over it."""

    own: Template[Stimulus]
    twin: Template[Stimulus]

    @property
    def span(self) -> Span:
        return self.own.span

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return self.own.expressions + self.twin.expressions

    def fill(self, evaluate: Evaluate) -> Stimulus:
        own = self.own.filled(evaluate)
        return _stimulus(own.having(spelled_out(own) | self.twin.filled(evaluate).entries), self.own.fixtures)


def _send(node: Node, fixtures: Fixtures) -> Send:
    keys = node.entries
    if "keys" in keys:
        return Send("keys", keys=tuple(_key(key) or b"" for key in keys["keys"].items or [keys["keys"]]))
    if "paste" in keys:
        return Send("paste", keys["paste"].text)
    if "signal" in keys:
        return Send("signal", keys["signal"].text)
    if "approve" in keys:
        return Send("approve", keys["approve"].text)
    if "resize" in keys:
        return Send("resize", size=_size(keys["resize"]))
    if "call" in keys:
        return Send("call", call=keys["call"].plain())
    if "interrupt" in keys or "close" in keys:
        return Send("close" if "close" in keys else "interrupt")
    return Send("text", fixtures.text(node))


def _key(node: Node) -> bytes | None:
    if digits := node.get("hex"):
        return hex_bytes(digits.text)
    return encoded(node.at("text").text) if node.entries else key_bytes(node.text)


def _send_faults(node: Node, fixtures: Fixtures) -> Iterator[Diagnostic]:
    yield from one_of(node, _SEND_KINDS, "a `send`", "make each its own `send` step")
    yield from fixtures.faults(node)
    keys = node.get("keys")
    for key in (keys.items or [keys]) if keys else ():
        yield from one_of(key, ("text", "hex"), "a key")
        if key.literal is not None and key_bytes(key.text) is None:
            names = suggest(key.text, KEY_NAMES, "keys")
            mend = f"{names}; `Ctrl+`, `Alt+` or `Shift+` may come first; for anything else use `{{text}}` or `{{hex}}`"
            if key_bytes(joined := key.text.replace("-", "+")):
                mend = f"write {quoted(joined)}"
            yield Diagnostic(key.span, "bad-value", f"a terminal has no key {quoted(key.text)}", mend)


STIMULUS = Form("stimulus", _stimulus, _stimulus_faults, fixed=("as",))
TWIN = Form("twin", _stimulus, _stimulus_faults, fixed=("vars",))
SEND = Form("send", _send, _send_faults)
