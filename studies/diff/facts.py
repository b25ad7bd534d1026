"""Reads from a receipt the facts that are compared: what the harness sent, wrote and contacted, and its verdict."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ...common.data import Data
from ...records.conversation import Request, Tool
from ...records.evidence import Evidence, Exchange
from ...records.receipt import KEPT_FILES, FileRecord, Play, Receipt
from ...reports.summary import grouped
from ..shared.stored_plays import stored_evidence
from .masks import Masks

Kind = Literal["verdict", "model", "tool", "setting", "host", "file", "system"]
Facts: TypeAlias = dict[str, Data]
"""Values by name. A name that is missing is a thing that was not there."""


@dataclass(frozen=True)
class Topic:
    """One kind of fact about one part of a scenario."""

    kind: Kind
    variant: str | None = None
    session: int = 0
    """Counts from 1. It is 0 for facts about a whole play."""
    sender: str = "main"
    """`main`, a subagent, or a kind of side request."""


@dataclass(frozen=True)
class Reading:
    facts: dict[Topic, Facts]
    """A topic that is missing was not measured."""
    problem: str | None = None
    """Why a part of the scenario was not played, or never reached the model."""


_CONVERSATION = {"model", "messages", "input", "contents", "tools", "system", "instructions", "systemInstruction"}
_TRANSPORT = ("host", "connection", "content-length", "accept", "user-agent", "x-stainless-", "sec-fetch-")
"""How the names of headers begin that tell of the HTTP client and not of the request."""
_IN_TOOL = {"name", "type", "description", "parameters", "parametersJsonSchema", "input_schema", "cache_control"}


def read(receipt: Receipt, masks: Masks) -> Reading:
    result = receipt.result
    facts: dict[Topic, Facts] = {}
    problem = None if receipt.plays else f"{result.verdict}: {result.reason}"
    if not receipt.plays and result.verdict != "error":
        facts[Topic("verdict")] = {result.key.id: result.verdict}
    for play in receipt.plays:
        if play.verdict != "error":
            name = result.key.id + (f" [{play.label}]" if play.label else "")
            facts[Topic("verdict", play.label)] = {name: play.verdict}
        if play.verdict in ("error", "skipped") or play.fixtures is None:
            problem = f"{play.verdict}: {play.reason}"
        else:
            facts |= _of_play(play, masks)
            if not any(run.exchanges for run in play.runs):
                problem = "it sent no request to the model"
    return Reading(facts, problem)


def _of_play(play: Play, masks: Masks) -> dict[Topic, Facts]:
    evidence = stored_evidence(play)
    facts: dict[Topic, Facts] = {}
    for session, run in enumerate(evidence.runs, 1):
        senders = grouped(run.exchanges, _sender)
        if senders:
            models = {sender: _one_or_all(e.request.model for e in sent) for sender, sent in senders.items()}
            facts[Topic("model", play.label, session)] = models
        for sender, sent in senders.items():
            requests = [exchange.request for exchange in sent]
            facts[Topic("system", play.label, session, sender)] = _texts(requests, masks, evidence)
            facts[Topic("tool", play.label, session, sender)] = _tools(requests, masks, evidence)
            facts[Topic("setting", play.label, session, sender)] = _settings(requests, masks, evidence)
    written = [file for file in play.files if file.state in ("created", "modified", "deleted")]
    all_kept = play.files_complete or (play.changes is not None and len(written) < KEPT_FILES)
    if all_kept and not any(file.facts.kind == "file" and file.content is None for file in written):
        files = {masks.text(file.path, evidence): _file(file, masks, evidence) for file in written}
        facts[Topic("file", play.label)] = files
    if evidence.network is not None and not evidence.network_gap and any(run.exchanges for run in evidence.runs):
        facts[Topic("host", play.label)] = {masks.text(each.host, evidence): "contacted" for each in evidence.contacts}
    return facts


def _sender(exchange: Exchange) -> str:
    if exchange.kind != "main":
        return f"{exchange.kind} request"
    return exchange.agent or "main"


def _one_or_all(values: Iterable[Data]) -> Data:
    """The value, or a list of the values if the requests disagree."""
    distinct = {json.dumps(value, sort_keys=True): value for value in values}
    return next(iter(distinct.values())) if len(distinct) == 1 else list(distinct.values())


def _texts(requests: Sequence[Request], masks: Masks, evidence: Evidence) -> Facts:
    """Each block of text once. Harnesses put instructions into the user's messages too, so those are compared."""
    facts: Facts = {}
    for role, name in (("system", "system prompt"), ("user", "user messages")):
        parts = dict.fromkeys(part for r in requests for m in r.messages if m.role == role for part in m.parts)
        if parts:
            facts[name] = "\n".join(dict.fromkeys(masks.text(part, evidence) for part in parts))
    return facts


def _tools(requests: Sequence[Request], masks: Masks, evidence: Evidence) -> Facts:
    forms: dict[str, list[Data]] = {}
    for offered in _distinct_offers(requests):
        for name in forms.keys() - offered.keys():
            forms[name].append("withdrawn")
        for name, form in offered.items():
            forms.setdefault(name, []).append(_masked(form, masks, evidence))
    return {name: _one_or_all(each) for name, each in forms.items()}


def _distinct_offers(requests: Sequence[Request]) -> Iterator[Facts]:
    last = None
    for request in requests:
        written = _written_tools(request.json.get("tools") if isinstance(request.json, dict) else None)
        offered: Facts = {
            ".".join(filter(None, [tool.namespace, tool.name])): _tool(tool, written.get(tool.name, {}))
            for tool in request.tools
        }
        if offered != last:
            yield (last := offered)


def _tool(tool: Tool, written: Facts) -> Data:
    """The tool in a form that is the same for all protocols, with any further keys that it was sent with."""
    further = {key: value for key, value in written.items() if key not in _IN_TOOL}
    return {"description": tool.description, "parameters": tool.parameters, **further}


def _written_tools(group: Data) -> dict[str, Facts]:
    """Each tool's own JSON, by name. Protocols nest tools in different ways."""
    if isinstance(group, list):
        return {name: tool for item in group for name, tool in _written_tools(item).items()}
    if not isinstance(group, dict):
        return {}
    nested = next((group[key] for key in ("function", "functionDeclarations", "tools") if key in group), None)
    return _written_tools(nested) if nested else {str(group.get("name") or group.get("type")): group}


def _masked(value: Data, masks: Masks, evidence: Evidence) -> Data:
    if isinstance(value, dict):
        return {key: _masked(item, masks, evidence) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, masks, evidence) for item in value]
    return masks.text(value, evidence) if isinstance(value, str) else value


def _settings(requests: Sequence[Request], masks: Masks, evidence: Evidence) -> Facts:
    values: dict[str, list[Data]] = {}
    for request in requests:
        body = request.json if isinstance(request.json, dict) else {}
        headers = request.traffic.headers.items()
        settings: Facts = {
            "url": request.traffic.url.replace(f"/{request.model}:", "/<model>:"),
            **{key: value for key, value in body.items() if key not in _CONVERSATION},
            **{f"header {name}": value for name, value in headers if not name.startswith(_TRANSPORT)},
        }
        for name, value in _flattened(settings):
            values.setdefault(masks.text(name, evidence), []).append(masks.setting(value, evidence))
    return {name: _one_or_all(each) for name, each in values.items()}


def _flattened(table: Facts, prefix: str = "") -> Iterator[tuple[str, Data]]:
    """Gives nested settings dotted names, such as `reasoning.effort`."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _file(file: FileRecord, masks: Masks, evidence: Evidence) -> Data:
    fact: Facts = {"state": file.state}
    if file.facts.mode is not None:
        fact["mode"] = f"{file.facts.mode:o}"
    if file.facts.target is not None:
        fact["link"] = masks.text(file.facts.target, evidence)
    elif file.content is not None and file.encoding == "utf-8":
        fact["text"] = masks.text(file.content, evidence)
    elif file.content is not None:
        fact["sha256"] = hashlib.sha256(file.decoded(file.content)).hexdigest()
    return fact
