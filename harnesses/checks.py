"""Checks what a profile's schema cannot: templates, patterns, version ranges and keys that exclude each other.

`check_file` also runs on a file that the schema has refused, so it assumes nothing about a node's type.
"""

import os.path
import re
from collections.abc import Callable, Collection, Iterator, Sequence

from jinja2 import TemplateSyntaxError, nodes

from ..common.text import quoted, suggest
from ..dsl.diagnostics import Diagnostic
from ..dsl.nodes import Node
from .configs import SYNTAXES
from .jinja import ENVIRONMENT, compiled
from .keys import keystrokes
from .patterns import search
from .templates import is_template
from .versions import in_range, is_exact

_EVERYWHERE = ("gateway", "dirs", "cwd", "model", "version")
_IN_A_RUN = (*_EVERYWHERE, "prompt", "driver", "conversation")
_FIELDS = {"gateway": ("url", "key"), "dirs": ("workspace", "home", "outside", "bin", "out", "harness")}
_FRAGMENT_VARIABLES = {
    "modes.*": (),
    "allow.*": ("pattern", "absolute"),
    "deny.*": ("pattern", "absolute"),
    "hooks.*": ("command",),
    "mcp": ("server", "command"),
    "mcp_http": ("server", "url", "headers"),
    "commands": ("name", "text"),
    "agents": ("name", "description", "text"),
    "formats.*": (),
    "with.*": ("value",),
    "resume": (),
    "quiet": (),
    "authority": ("path",),
    "repository.trust": (),
}
_CALL_VARIABLES = {
    "read": ("path", "absolute"),
    "write": ("path", "absolute", "content", "current", "folder_exists", "asks"),
    "edit": ("path", "absolute", "old", "new", "current", "asks"),
    "shell": ("command", "asks"),
    "glob": ("pattern",),
    "grep": ("pattern",),
    "fetch": ("url", "network"),
    "mcp": ("server", "tool", "arguments"),
    "delegate": ("prompt", "agent", "asks"),
}
_PATTERNS = (
    "failure",
    "notes.*",
    "repository.other_hooks.*.pattern",
    "entries.*.ready",
    "entries.*.busy",
    *(f"entries.*.approval.{key}" for key in ("question", "start", "offers_always", "confirm")),
    *(f"side_requests.*.when.*.{key}" for key in ("url", "system", "last", "headers.*")),
)
_KEY_LISTS = (
    *("submit", "interrupt", "close"),
    *(f"approval.{key}" for key in ("once", "always", "reject", "probe", "interrupt")),
)
_ONLY_FOR = {
    "once": ("stdin",),
    "terminal": ("ready", "busy", "submit", "interrupt", "close", "enter_delay", "approval"),
    "lines": ("opening",),
}
_RUNTIMES = ("install.node", "install.python", "entries.*.adapter.node")
_PACKAGE = r"(@[\w.-]+/)?\w[\w.-]*(\[[\w,.-]+\])?"


def check_file(profile: Node) -> Iterator[Diagnostic]:
    """Finds the problems that show in a single file."""
    for layer in (profile, *_at(profile, "versions.*")):
        yield from _check_templates(layer)
        for place in _PATTERNS:
            yield from _attempt(_at(layer, place), lambda pattern: search(pattern, ""))
        yield from _attempt([n for place in _RUNTIMES for n in _at(layer, place)], lambda text: in_range("0", text))
        for key in (key for name in _KEY_LISTS for key in _at(layer, f"entries.*.{name}.*")):
            try:
                keystrokes([key.plain()])
            except ValueError as error:
                yield _problem(key, str(error))
    for versions in _at(profile, "versions"):
        ranges = [versions.key(wanted).having(wanted) for wanted in versions.entries]
        yield from _attempt(ranges, lambda text: in_range("0", text))
    for place in ("versions.*.extends", "versions.*.versions", "versions.*.install.version"):
        yield from (_problem(node, "this cannot differ by version") for node in _at(profile, place))


def check_whole(profile: Node) -> list[Diagnostic]:
    """Finds the problems that show only once a profile is merged with those that it extends. All fit the schema."""
    problems = [
        _problem(profile, f"the profile has no `{key}`") for key in ("protocol", "entries") if not _at(profile, key)
    ]
    for install in _at(profile, "install") + _at(profile, "entries.*.adapter"):
        problems += _one_of(install, ("npm", "pip"))
        if not any(is_exact(version.text) for version in _at(install, "version")):
            problems.append(_problem(install.get("version") or install, "a package needs an exact `version`"))
        packages = _at(install, "npm") + _at(install, "pip")
        problems += [
            _problem(p, "this is not a package's name") for p in packages if not re.fullmatch(_PACKAGE, p.text)
        ]
    for entry in _at(profile, "entries.*"):
        problems += _check_entry(entry)
    for fragment in (profile, *(fragment for fragment, _ in _fragments(profile))):
        problems += [problem for file in _at(fragment, "files.*") for problem in _one_of(file, SYNTAXES)]
    problems += _check_calls(profile)
    problems += [_problem(node, "`main` is not a side request") for node in _at(profile, "side_requests.main")]
    return problems


def _check_entry(entry: Node) -> Iterator[Diagnostic]:
    if not _at(entry, "command.*"):
        yield _problem(entry, "this entry has no `command`")
    io = next((node.text for node in _at(entry, "io")), "once")
    for kind, keys in _ONLY_FOR.items():
        for key in keys if kind != io and (kind, io) != ("lines", "acp") else ():
            yield from (_problem(node, f"`{key}` needs `io: {kind}`") for node in _at(entry, key))
    for approval in _at(entry, "approval"):
        missing = (key for key in ("question", "once", "reject") if not _at(approval, key))
        yield from (_problem(approval, f"`approval` needs `{key}`") for key in missing)
    for driver in _at(entry, "driver"):
        if not os.path.isfile(str(driver.value)):
            yield _problem(driver, f"there is no file {driver.value}")


def _check_calls(profile: Node) -> Iterator[Diagnostic]:
    has_shell = _at(profile, "tools.shell") or any(tools.value == "auto" for tools in _at(profile, "tools"))
    for call in _at(profile, "tools.*") + _at(profile, "finish") + _at(profile, "subagent_finish"):
        yield from _one_of(call, ("name", "shell", "text"))
        if _at(call, "arguments") and _at(call, "input"):
            yield _problem(call, "give `arguments` or `input`, not both")
        if _at(call, "shell") and not has_shell:
            yield _problem(call, "this call goes through the shell, and `tools` has no `shell`")
    yield from (_problem(node, "`edit` is never imitated with the shell") for node in _at(profile, "tools.edit.shell"))
    yield from (_problem(node, "`shell` cannot go through itself") for node in _at(profile, "tools.shell.shell"))


def _check_templates(layer: Node) -> Iterator[Diagnostic]:
    places: list[tuple[Node, Collection[str] | None]] = [(node, ("python",)) for node in _at(layer, "build")]
    places += [(node, (*_EVERYWHERE, "say")) for node in _at(layer, "finish")]
    places += [(node, (*_EVERYWHERE, "say", "agent")) for node in _at(layer, "subagent_finish")]
    for place in _at(layer, "repository.rules.places.*"):
        for key, node in place.entries.items():
            places.append((node, ("pattern",) if key in ("path", "write") else ("keys", "value")))
    for fragment, own in ((layer, ()), *_fragments(layer)):
        for key in ("args", "env", "files", "opening", "stdin"):
            places += [(node, (*_IN_A_RUN, *own)) for node in _at(fragment, key)]
        places += [(node, (*_IN_A_RUN, "args")) for node in _at(fragment, "command")]
    for tools in _at(layer, "tools"):
        for name, call in tools.entries.items():
            places.append((call, (*_EVERYWHERE, *_CALL_VARIABLES[name]) if name in _CALL_VARIABLES else None))
    for node, variables in places:
        for text in _texts(node):
            yield from _check_template(text, variables)


def _check_template(node: Node, variables: Collection[str] | None) -> Iterator[Diagnostic]:
    """Checks that a template parses and reads only `variables`. If that is None, it may read any name."""

    def problem(word: str, message: str, mend: str | None = None) -> Diagnostic:
        start = min(node.text.find(mark) for mark in ("{{", "{%") if mark in node.text)
        found = re.compile(rf"\b{re.escape(word)}\b").search(node.text, start) if word else None
        return Diagnostic(node.locate(found.start(), len(word)) if found else node.span, "bad-template", message, mend)

    try:
        names, tree = compiled(node.text).names, ENVIRONMENT.parse(node.text)
    except (TemplateSyntaxError, RecursionError, SyntaxError) as error:
        cause = error.message if isinstance(error, TemplateSyntaxError) else "it is nested too deeply"
        yield problem("", f"this template cannot be read: {cause}")
        return
    for name in sorted(names.difference(variables)) if variables is not None else ():
        yield problem(name, f"there is no variable {quoted(name)} here", suggest(name, variables or (), "variables"))
    for access in tree.find_all(nodes.Getattr):
        owner = access.node.name if isinstance(access.node, nodes.Name) else ""
        if owner in _FIELDS and access.attr not in _FIELDS[owner]:
            mend = suggest(access.attr, _FIELDS[owner], "fields")
            yield problem(access.attr, f"`{owner}` has no {quoted(access.attr)}", mend)


def _fragments(profile: Node) -> Iterator[tuple[Node, Sequence[str]]]:
    """Each entry and fragment, with the extra variables that its templates may read."""
    entries = _at(profile, "entries.*")
    yield from ((entry, ()) for entry in entries)
    for holder in (profile, *entries):
        for place, variables in _FRAGMENT_VARIABLES.items():
            yield from ((fragment, variables) for fragment in _at(holder, place))


def _texts(node: Node) -> Iterator[Node]:
    """The keys and values, at any depth, that are templates."""
    if isinstance(node.value, str) and is_template(node.text):
        yield node
    for child in (*(node.keys or {}).values(), *node.entries.values(), *node.items):
        yield from _texts(child)


def _at(node: Node, place: str) -> list[Node]:
    """The non-null values at a dotted path, in which `*` matches any key or item."""
    found = [node]
    for step in place.split("."):
        children = [[*one.entries.values(), *one.items] if step == "*" else [one.get(step)] for one in found]
        found = [child for some in children for child in some if child is not None and child.value is not None]
    return found


def _attempt(texts: Sequence[Node], use: Callable[[str], object]) -> Iterator[Diagnostic]:
    for node in texts:
        try:
            if isinstance(node.value, str):
                use(node.value)
        except ValueError as error:
            yield _problem(node, f"{quoted(node.text)} cannot be used: {error}")


def _one_of(node: Node, keys: Sequence[str]) -> Iterator[Diagnostic]:
    if sum(bool(_at(node, key)) for key in keys) != 1:
        yield _problem(node, f"give exactly one of {', '.join(map(quoted, keys))}")


def _problem(node: Node, message: str) -> Diagnostic:
    return Diagnostic(node.span, "bad-profile", message)
