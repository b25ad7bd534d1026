"""Warns of text in a check that is taken literally and so can never match. A check for its absence always holds."""

import posixpath
import re
from collections.abc import Iterator

from ...common.protocols import PROTOCOLS
from ...common.text import closest, quoted, suggest
from ..diagnostics import Diagnostic
from ..expressions import tree
from ..model import ModelStep, SeedStep, SendStep, StimulusStep
from .outline import Outline, checks_of, search_in, seeds_of, warning
from .proof import is_opaque

_REGEX = re.compile(r"\w\.[*+]|\.[*+]\w|\\[dws][*+{]|^\(\?[ims]+\)|^\\b.*\\b$|^\w+(\|\w+)+$")
_HTTP_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "CONNECT", "TRACE")
_BACKSPACE = re.compile(r"\x08\w|\w\x08")
_PLACEHOLDER = re.compile(r"\$\{(\w+)\}|\{\{ *(\w+) *\}\}|\$(\w+)")
_CHOICES = {
    "role": ("message", ("messages",), ("system", "user", "assistant", "tool")),
    "protocol": ("request", ("requests", "side_requests"), PROTOCOLS),
}
"""For each field with fixed values: its record, the lists that hold such records, and the values."""
_STOP_REASONS = ("end_turn", "cancelled", "max_tokens", "max_turn_requests", "refusal", "error")
_FREE_FORM = ("json", "answer", "updates", "arguments")


def unmatchable_text(outline: Outline) -> Iterator[Diagnostic]:
    for step in outline.scenario.steps:
        for check in checks_of(step):
            nodes = outline.nodes(check)
            negated = {id(node.operand) for node in nodes if isinstance(node, tree.Not)}
            for node in nodes:
                # A search under `not` is judged once, with its `not`.
                searched = None if id(node) in negated else _in_search(outline, node)
                slip = searched or _in_path(outline, node) or _in_comparison(outline, node)
                if slip and not _is_held(outline, slip[0]):
                    _, message, mend = slip
                    yield warning(step, check.place(node.start, node.end), "unmatchable-text", message, mend)


def misspelt_paths(outline: Outline) -> Iterator[Diagnostic]:
    """Warns of `not file(path).changed` where the path looks like a typo for a seeded one.

    That can never hold: `changed` is unreadable for a path that was never there, and true for a new one.
    """
    for step in outline.scenario.steps:
        for check in checks_of(step):
            for node in outline.nodes(check):
                path = _unchanged_path(outline, node)
                if path is None or not all(seed and not is_opaque(seed) for seed in seeds_of(outline)):
                    continue
                seeded = [file.path for seed in seeds_of(outline) if seed for file in seed.files]
                known = _is_held(outline, posixpath.normpath(path)) or path.startswith(tuple(f"{p}/" for p in seeded))
                if not known and (meant := closest(path, seeded, 0.8)):
                    message = f"nothing seeds {quoted(path)}, so this can never hold"
                    span = check.place(node.start, node.end)
                    yield warning(step, span, "unmatchable-text", message, f"did you mean {quoted(meant)}?")


def _unchanged_path(outline: Outline, node: tree.Node) -> str | None:
    match node:
        case tree.Not(
            operand=tree.Field(name="changed", subject=tree.FunctionCall(function=function, arguments=(path,)))
        ):
            return outline.text(path) if outline.channel(function) == "file" else None
        case _:
            return None


def _in_path(outline: Outline, node: tree.Node) -> tuple[str, str, str] | None:
    """Finds a mistake in a path.

    Returns the text in question, the message and the mend, as the next two functions do.
    """
    if not isinstance(node, tree.FunctionCall) or len(node.arguments) != 1:
        return None
    function, path = outline.channel(node.function), outline.text(node.arguments[0])
    if function not in ("file", "files") or path is None:
        return None
    if re.search(r"\w[\\\n\r\t]\w", path):
        return path, f"a backslash does not separate folders in {quoted(path)}", "write `/`"
    return _in_text(outline, path)


def _in_search(outline: Outline, node: tree.Node) -> tuple[str, str, str] | None:
    subject, text, present = search_in(outline, node)
    if subject is None:
        return None
    in_changes = isinstance(subject, tree.Field) and outline.channel(subject.subject) == "changes"
    if in_changes and re.search(r"^\./|^/|/$|\*", text):
        message = f"`changes` lists plain paths from the workspace, so it never holds {quoted(text)}"
        return "", message, 'write one such as "src/a.py"; for a pattern, use `any(p matches "..." for p in ...)`'
    if not present and _is_text_var(outline, text):
        return text, f"{quoted(text)} in quotes is that very text, not the var's value", "remove the quotes"
    if not present and _REGEX.search(text):
        return text, f"{quoted(text)} is looked for as typed, not as a pattern", "write `not ... matches`"
    return _in_text(outline, text)


def _is_text_var(outline: Outline, name: str) -> bool:
    """Whether a var of this name holds other text, and no check reads that var."""
    var = outline.scenario.vars.get(name)
    value = var and outline.known(var)
    if not isinstance(value, str) or name in value:
        return False
    checks = (check for step in outline.scenario.steps for check in checks_of(step))
    return not any(isinstance(node, tree.Name) and node.name == name for each in checks for node in outline.nodes(each))


def _in_comparison(outline: Outline, node: tree.Node) -> tuple[str, str, str] | None:
    if (
        isinstance(node, tree.Compare)
        and node.operator == "matches"
        and _BACKSPACE.search(outline.text(node.right) or "")
    ):
        return "\b", "between YAML's double quotes, `\\b` is a backspace", "put the check in single quotes"
    if not isinstance(node, tree.Compare) or node.operator not in ("==", "!="):
        return None
    if (text := outline.text(node.right)) is None:
        return None
    if outline.channel(node.left) == "stop_reason" and text not in _STOP_REASONS:
        return "", f"ACP has no stop reason {quoted(text)}", suggest(text, _STOP_REASONS, "stop reasons") or ""
    if not isinstance(node.left, tree.Field):
        return None
    name, owner = node.left.name, node.left.subject
    miswritten = text not in _HTTP_METHODS and text.upper() in _HTTP_METHODS
    if name == "method" and miswritten and _is_item_of(outline, owner, ("requests",)):
        return "", f"no request has the method {quoted(text)}", f"write {quoted(text.upper())}"
    kind, lists, choices = _CHOICES.get(name, ("", (), ()))
    if choices and text not in choices and _is_item_of(outline, owner, lists):
        return "", f"no {kind} has the {name} {quoted(text)}", suggest(text, choices, f"{name}s") or ""
    return None


def _in_text(outline: Outline, text: str) -> tuple[str, str, str] | None:
    for found in _PLACEHOLDER.finditer(text):
        name = found[1] or found[2] or found[3]
        if name in outline.own_names or name in outline.scenario.vars:
            return found[0], f"{quoted(found[0])} is not filled in", f"write `${{{{ {name} }}}}`, or `{name}` unquoted"
    return None


def _is_item_of(outline: Outline, node: tree.Node, lists: tuple[str, ...]) -> bool:
    """Whether it is taken from a built-in list of one of these names. A list inside JSON may hold anything."""
    checks = [check for step in outline.scenario.steps for check in checks_of(step)]
    sources = [node.subject] if isinstance(node, tree.Index) else []
    if isinstance(node, tree.Name):
        lists_made = (each for check in checks for each in outline.nodes(check) if isinstance(each, tree.Comprehension))
        sources = [loop.source for each in lists_made for loop in each.loops if loop.name == node.name]
    return bool(sources) and all(_is_built_in(outline, source, lists) for source in sources)


def _is_built_in(outline: Outline, node: tree.Node, names: tuple[str, ...]) -> bool:
    parts = list(tree.walk(node))
    if any(isinstance(part, tree.FunctionCall) or getattr(part, "name", "") in _FREE_FORM for part in parts):
        return False
    if any(isinstance(part, tree.Name) and outline.channel(part) is None for part in parts):
        return False
    return isinstance(node, tree.Name | tree.Field) and node.name in names


def _is_held(outline: Outline, text: str) -> bool:
    """Whether the scenario seeds, sends or says this exact text. If so, it is meant literally."""
    known: list[object] = []
    for step in outline.scenario.steps:
        if isinstance(step, SeedStep):
            known.append(outline.known(step.seed))
        elif isinstance(step, StimulusStep):
            known.append(outline.known(step.stimulus))
        elif isinstance(step, SendStep):
            known.append(outline.known(step.send))
        elif isinstance(step, ModelStep):
            known += [outline.known(turn.reply) for turn in step.all_turns]
    return bool(text) and repr(text)[1:-1] in repr(known)
