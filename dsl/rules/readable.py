"""Finds values that can always be read, so that `has` is never false for them."""

from ..expressions import tree
from ..expressions.builtins import CHANNELS, FILE, FUNCTIONS, RECORDS
from ..expressions.types import ANY, BOOLEAN, Type, list_of
from .written import Item, Term, Var, Written

_DEEPEST = 24
_OF_A_RUN = ("requests", "side_requests", "results", "stdout", "stderr", "output", "command", "running", "duration")
_OF_A_SESSION = ("asking", "approvals", "updates")
_CHANNELS = (*_OF_A_RUN, *_OF_A_SESSION, "changes", "processes", "http", "network", "mcp", "hooks", "harness", "dirs")
_MAY_BE_MISSING = {
    "request": ("prompt", "gap"),
    "call": ("text", "failed"),
    "file": tuple(RECORDS["file"].keys() - {"exists", "is_dir", "is_link", "path"}),
    "hook call": ("input", "exit", "stdout", "stderr"),
    "approval": ("answer",),
    "http request": ("json",),
    "mcp request": ("headers",),
    "contact": ("port", "json"),
    "harness": ("version",),
    "dirs": ("harness", "hidden", "out"),
}
_MAY_FIND_NOTHING = ("min", "max", "number", "json")


def sure_type(written: Written, term: Term, depth: int = 0) -> Type | None:
    """The type of a term that is never missing; None if it may be."""
    node = term.node
    if depth > _DEEPEST or isinstance(node, tree.Index | tree.Broken):
        return None
    if isinstance(node, tree.Name):
        return _of_name(written, term, node.name, depth + 1)
    function = written.builtin(term)
    if function in ("has", "file", "files"):
        return FUNCTIONS[function].result
    parts = [found for part in term.below() if (found := sure_type(written, part, depth + 1))]
    if len(parts) < len(tree.children(node)):
        return None
    match node:
        case tree.Field(name=name):
            member = RECORDS.get(parts[0].kind, {}).get(name)
            return member.type if member and name not in _MAY_BE_MISSING.get(parts[0].kind, ()) else None
        case tree.FunctionCall():
            return FUNCTIONS[function].result if function in FUNCTIONS and function not in _MAY_FIND_NOTHING else None
        case tree.Comprehension():
            return list_of(parts[-1])
        case tree.Compare() | tree.Logic() | tree.Not():
            return BOOLEAN
        case tree.Conditional():
            return parts[0] if parts[0] == parts[2] else None
        case tree.Slice():
            return parts[0]
        case _:
            return ANY


def is_always_had(written: Written, term: Term) -> bool:
    """Whether `has(term)` is always true. Not for a file, where it means `exists`, nor for a name that may be one."""
    found = sure_type(written, term)
    may_be_file = found == ANY and isinstance(term.node, tree.Name) and not written.values(term)
    return found not in (None, FILE) and not may_be_file


def _of_name(written: Written, term: Term, name: str, depth: int) -> Type | None:
    meaning = written.meaning(term, name)
    if isinstance(meaning, Term):
        return sure_type(written, meaning, depth)
    if isinstance(meaning, Item):
        source = sure_type(written, meaning.source, depth)
        return source and source.item
    if isinstance(meaning, Var):
        if (origin := written.origin(term)) is not term:
            return sure_type(written, origin, depth)
        return None if any(value.expressions for value in meaning.values) else ANY
    return CHANNELS[name].type if meaning in _CHANNELS else None
