"""Reads one scenario."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...common.data import Data
from ...common.text import quoted
from ..diagnostics import Diagnostic, Span
from ..model import CheckStep, Scenario, ScoreStep, Step, StimulusStep, Twin, Vars
from ..names import check_names
from ..nodes import Node
from .inputs import TWIN, TwinStimulus, spelled_out
from .packs import PackFile, name_of
from .reader import Reader, without
from .steps import fits_limit, read_steps
from .templates import Template
from .units import seconds, whole
from .variants import variant_faults

MAX_VARIANTS = 1000
_ABOUT_MISSING_NAMES = ("unknown-name", "unknown-function", "name-before-step")
_STIMULUS_DEFAULTS: dict[str, Data] = {
    "entry": "headless",
    "resume": False,
    "format": "text",
    "defaults": "quiet",
    "allow": [],
    "deny": [],
    "args": [],
    "hooks": {},
    "env": {},
    "with": {},
}


@dataclass(frozen=True, slots=True)
class Link:
    """A scenario that must pass first, as named by `gated_by` or `requires`."""

    key: str
    id: str
    span: Span


@dataclass(slots=True, eq=False)
class Draft:
    """A scenario as far as it could be read, with what the checks across its pack need."""

    scenario: Scenario
    id_span: Span
    links: tuple[Link, ...]
    is_case: bool
    """False for a control, and also if its `role` is misspelt."""
    problems: list[Diagnostic]
    sound: bool
    warnings: tuple[Diagnostic, ...] = ()


def default_id(path: Path) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]", "-", unicodedata.normalize("NFC", path.stem))[:200]


def _words(node: Node | None) -> list[Node]:
    """The items of a key that takes one word or a list of them."""
    return [item for item in (node.items or [node]) if isinstance(item.value, str)] if node else []


def read_scenario(document: Node, path: Path, pack: PackFile) -> Draft:
    """Reads one YAML document as a scenario. `path` is the file's absolute path."""
    reader = pack.reader(document.source.path, path.parent)
    node, valid = reader.check(document, "scenario", label="", unfilled=False)
    keys = node.entries
    text = {key: value.value for key, value in keys.items() if isinstance(value.value, str)}
    listed = keys.get("steps", node.having(None))
    steps = tuple(read_steps(reader, listed)) if fits_limit(reader, node, listed) else ()
    _check_ending(reader, node, steps)
    inherited = reader.vars(pack.keys.get("vars"))
    timeout = keys.get("timeout") or pack.keys.get("timeout")
    valid = valid and not pack.problems
    scenario = Scenario(
        id=text.get("id", default_id(path)),
        pack=pack.pack,
        span=node.key(next(iter(keys), "")).span,
        steps=steps,
        family=text.get("family", name_of(path.parent)),
        digest="",
        summary=text.get("summary", ""),
        description=text.get("description", ""),
        source=_texts(keys.get("source")),
        tags=_texts(keys.get("tags")),
        role="control" if text.get("role") == "control" else "case",
        difficulty="hard" if text.get("difficulty") == "hard" else "standard",
        gated_by=_texts(keys.get("gated_by")),
        requires=_texts(keys.get("requires")),
        needs=_texts(pack.keys.get("needs"), keys.get("needs")),
        harnesses=_texts(keys.get("harnesses") or pack.keys.get("harnesses")),
        tolerate=_texts(pack.keys.get("tolerate"), keys.get("tolerate")),
        vars={**inherited, **reader.vars(keys.get("vars"))},
        each=_variants(reader, node),
        timeout=seconds(timeout) if timeout and valid else None,
        max_requests=whole(keys["max_requests"]) if "max_requests" in keys and valid else None,
    )
    if "id" not in keys and scenario.id in (".", ".."):
        reader.error(node, "bad-value", f"the file's name gives the id {quoted(scenario.id)}", "add an `id`")
    twin = _twin(reader, node, scenario) if "twin" in keys else None
    digest = _digest(scenario.id, node, pack, reader.used)
    parts = [node, *filter(None, [pack.keys.get("vars")]), *reader.used.values()]
    if not reader.failed and any("from" in part.source.text for part in parts):
        reader.fixtures.guess_computed_paths(parts)
    fixtures, computed = tuple(reader.fixtures.found), reader.fixtures.computed
    scenario = replace(scenario, twin=twin, digest=digest, fixtures=fixtures, computes_from=computed)
    scenario = replace(scenario, repositories=tuple(reader.fixtures.repositories))
    reader.add(
        found for found in check_names(scenario) if not (reader.incomplete and found.rule in _ABOUT_MISSING_NAMES)
    )
    if not reader.failed and not pack.problems:
        reader.add(variant_faults(scenario))
    return Draft(
        scenario,
        id_span=node.at("id").span,
        links=tuple(Link(key, to.text, to.span) for key in ("gated_by", "requires") for to in _words(keys.get(key))),
        is_case=node.at("role").text in ("", "case"),
        problems=list(reader.problems.values()),
        sound=not reader.failed and not pack.problems,
    )


def _texts(*nodes: Node | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word.text for node in nodes for word in _words(node)))


def _has_assert(steps: Sequence[Step]) -> bool:
    return any(isinstance(step, CheckStep) and step.kind == "assert" for step in steps)


def _check_ending(reader: Reader, node: Node, steps: tuple[Step, ...]) -> None:
    for step in steps[:-1]:
        if isinstance(step, ScoreStep):
            via = tuple(use.span for use in reversed(step.uses))
            reader.add(
                [Diagnostic(step.span, "score-not-last", "`score` is not the last step", "move it to the end", via=via)]
            )
    if not reader.incomplete and not _has_assert(steps) and not any(isinstance(step, ScoreStep) for step in steps):
        mend = "add a step such as `- assert: exit == 0`"
        reader.error(
            node.key("steps"), "no-checks", "this scenario has no `assert` or `score`, so it tests nothing", mend
        )


def _variants(reader: Reader, node: Node) -> dict[str, Vars]:
    each = node.get("each")
    if each is None:
        return {}
    if len(each.entries) > MAX_VARIANTS:
        message = f"`each` has {len(each.entries):,} variants, and the limit is {MAX_VARIANTS:,}"
        reader.error(node.key("each"), "limit", message, "split the scenario")
    if not 0 < len(each.entries) <= MAX_VARIANTS:
        reader.incomplete = True
        return {}
    return {
        label: reader.vars(values)
        for label, values in each.entries.items()
        if reader.is_fixed(each.key(label), "a label")
    }


def _twin(reader: Reader, owner: Node, scenario: Scenario) -> Twin | None:
    if not reader.is_fixed(owner.entries["twin"], "`twin`"):
        return None
    node, valid = reader.check(owner.entries["twin"], "twin")
    if not isinstance(node.value, dict):
        return None
    if given := node.get("vars"):
        reader.is_fixed(given, "`vars`")
    overlay, values = reader.template(without(node, ("vars",)), TWIN, valid=valid), reader.vars(given)
    steps: list[Step] = []
    differs = _vars_differ(scenario, values)
    for step in scenario.steps:
        if isinstance(step, StimulusStep) and isinstance(step.stimulus, Template):
            before = spelled_out(step.stimulus.node)
            differs = differs or _effective(before) != _effective(before | overlay.node.entries)
            step = replace(step, stimulus=TwinStimulus(step.stimulus, overlay))
        steps.append(step)
    if valid and not reader.incomplete:
        if not _has_assert(scenario.steps):
            message = "a twin is judged by the last `assert`, and there is none"
            reader.error(owner.key("twin"), "bad-twin", message, "add an `assert`, or remove `twin`")
        elif not differs:
            mend = "give it a `stimulus` key, or one of the scenario's `vars`, with a value that differs"
            reader.error(owner.key("twin"), "bad-twin", "this twin changes nothing", mend)
    return Twin(owner.key("twin").span, tuple(steps), values)


def _effective(stimulus: Mapping[str, Node]) -> dict[str, Data]:
    given = {key: value.plain() for key, value in stimulus.items()}
    return {**_STIMULUS_DEFAULTS, "mode": "native" if given.get("resume") else "unrestricted", **given}


def _vars_differ(scenario: Scenario, values: Vars) -> bool:
    layers = [scenario.vars, *scenario.each.values(), *(use.vars for step in scenario.steps for use in step.uses)]
    return any(
        isinstance(old := layer.get(name), Template)
        and isinstance(new, Template)
        and _canonical(old.node) != _canonical(new.node)
        for name, new in values.items()
        for layer in layers
    )


def _digest(name: str, node: Node, pack: PackFile, fragments: Mapping[str, Node]) -> str:
    own = {key: node.entries[key] for key in sorted(node.entries) if key != "$schema"}
    inherited = {key: pack.keys[key] for key in ("vars", "needs", "timeout", "limits", "tolerate") if key in pack.keys}
    parts = [{key: _canonical(value) for key, value in part.items()} for part in (own, inherited, fragments)]
    return hashlib.sha256(json.dumps([name, parts]).encode()).hexdigest()


def _canonical(node: Node) -> Data:
    """Plain data in which `1.10`, `1.1` and `"1.1"` all differ."""
    value = node.value
    if isinstance(value, dict):
        return {key: _canonical(child) for key, child in value.items()}
    if isinstance(value, list):
        return [_canonical(child) for child in value]
    return None if value is None else ('"' if isinstance(value, str) else "=") + node.text
