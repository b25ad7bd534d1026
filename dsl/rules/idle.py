"""Works out what a check would give if the harness left everything as it was seeded."""

import json
import operator
import posixpath
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from hashlib import sha256
from typing import Any

from ...common.seeds import SeedFile
from ..expressions import Expression, tree
from ..expressions.patterns import BadPattern, compile_pattern
from ..model import LetStep, SeedStep, Step, StimulusStep
from .effects import Effect, effects_of, overlap, script_effects
from .outline import Outline, calls_of

_OUTPUTS = ("sent", "requests", "side_requests", "stdout", "stderr", "output", "screen")
_EMPTY_LISTS = ("processes", "network", "approvals", "updates")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "contains": operator.contains,
    "lacks": lambda whole, part: part not in whole,
    "in": lambda part, whole: part in whole,
    "not in": lambda part, whole: part not in whole,
}
_FUNCTIONS: dict[str, Callable[[Any], Any]] = {"len": len, "trim": str.strip, "lower": str.lower, "sorted": sorted}
_CONTENTS: dict[str, Callable[[bytes], Any]] = {
    "text": bytes.decode,
    "lines": lambda content: content.decode("utf-8-sig").splitlines(),
    "json": json.loads,
    "hex": bytes.hex,
    "size": len,
    "sha256": lambda content: sha256(content).hexdigest(),
}
_MOST_COMPARISONS = 200_000
"""How many times checks may be compared with paths. After that lint stops, so that a huge scenario loads quickly."""


class _Unpredictable(Exception):
    pass


class IdleRun:
    """Models a harness that does nothing. Pass it each step in order, and then ask about that step's checks."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._files: dict[str, SeedFile] = {}
        self._scripts: list[str] = []
        self._scripted: list[Effect] = []
        self._room = _MOST_COMPARISONS
        self._reseeded: set[str] = set()
        """Paths that were seeded again after the harness started. Checks on them are a different kind of test."""
        self._kept: dict[str, Expression] = {}
        self._started = False
        self._seeds_known = True
        calls = [call for step in outline.scenario.steps for call in calls_of(outline, step) if call]
        self._effects = [effect for call in calls for effect in effects_of(call)]

    def follow(self, step: Step) -> None:
        self._started |= isinstance(step, StimulusStep)
        if isinstance(step, LetStep):
            self._kept |= {each.name: each.value for each in step.bindings if each.parameters is None}
        if not isinstance(step, SeedStep):
            return
        self._kept.clear()
        seed = self._outline.known(step.seed)
        self._seeds_known &= seed is not None
        for file in seed.files if seed else ():
            path = posixpath.normpath(file.path)
            if self._started and path in self._files:
                self._reseeded.add(path)
            self._files[path] = file
        for script in filter(None, ["mkdir .git" if seed.git else None, seed.run] if seed else ()):
            self._scripts.append(script)
            self._scripted += script_effects(script)

    def holds(self, check: Expression, node: tree.Node) -> bool:
        """Whether the check holds if the harness does nothing. False if that cannot be worked out."""
        return self._try(check, node) is True

    def _try(self, check: Expression, node: tree.Node) -> object:
        self._room -= len(self._files) + len(self._scripted) + len(self._effects)
        try:
            return self._value(check, node) if self._room > 0 else None
        except (_Unpredictable, BadPattern, ValueError, TypeError, LookupError, RecursionError):
            return None

    def _value(self, check: Expression, node: tree.Node) -> Any:
        match node:
            case tree.Name() if node.name in self._kept and not _reads(self._kept[node.name], self._kept):
                return self._value(self._kept[node.name], self._kept[node.name].tree)
            case tree.Name() if self._outline.channel(node) in _EMPTY_LISTS:
                return []
            case tree.Name() if self._outline.channel(node) == "asking":
                return False
            case tree.Constant() | tree.Name():
                value = self._outline.value(node)
                if value is None:
                    raise _Unpredictable
                return value
            case tree.ListOf():
                return [self._value(check, item) for item in node.items]
            case tree.MapOf():
                return {self._value(check, key): self._value(check, value) for key, value in node.entries}
            case tree.Not():
                return not self._value(check, node.operand)
            case tree.Logic():
                decisive = node.operator == "or"
                if any(self._try(check, operand) is decisive for operand in node.operands):
                    return decisive
                return [self._value(check, operand) for operand in node.operands][-1]
            case tree.Compare():
                return self._compare(check, node)
            case tree.Field():
                return self._field(check, node)
            case tree.Index():
                return self._value(check, node.subject)[self._value(check, node.index)]
            case tree.FunctionCall():
                return self._call(check, node)
            case tree.Comprehension() if self._value(check, node.loops[0].source) == []:
                return []
            case _:
                raise _Unpredictable

    def _compare(self, check: Expression, node: tree.Compare) -> bool:
        searched = node.right if node.operator in ("in", "not in") else node.left
        if node.operator in ("contains", "lacks", "in", "not in", "matches") and self._is_output(searched):
            if node.operator == "matches":
                return compile_pattern(self._value(check, node.right)).search("") is not None
            return node.operator in ("lacks", "not in")
        if node.operator in ("==", "!=") and self._is_same_file_fact(check, node):
            return node.operator == "=="
        if node.operator in ("==", "contains") and self._is_scripted_text(node):
            return True
        return _COMPARISONS[node.operator](self._value(check, node.left), self._value(check, node.right))

    def _is_output(self, node: tree.Node) -> bool:
        """Whether the node is all that the harness sent or printed.

        A search of it finds nothing if the harness is idle.
        """
        if isinstance(node, tree.FunctionCall) and self._outline.channel(node.function) in ("lower", "trim"):
            node = node.arguments[0]
        return self._outline.channel(node) in _OUTPUTS

    def _is_same_file_fact(self, check: Expression, node: tree.Compare) -> bool:
        """Whether a field of a file is compared with the same field as an earlier `let` kept it."""

        def spelt(side: tree.Node) -> str:
            name = side.subject if isinstance(side, tree.Field) else side
            if isinstance(name, tree.Name) and name.name in self._kept:
                return self._kept[name.name].text.strip() + check.text[name.end : side.end]
            return check.source(side)

        return spelt(node.left) == spelt(node.right) and spelt(node.left).startswith("file(")

    def _is_scripted_text(self, node: tree.Compare) -> bool:
        """Whether a file's text is compared with what a seed's script wrote to it."""
        is_text = isinstance(node.left, tree.Field) and node.left.name == "text"
        path = self._outline.file_path(node.left.subject) if isinstance(node.left, tree.Field) and is_text else None
        text = (self._outline.text(node.right) or "").strip()
        if not path or not text:
            return False
        lines = (line for script in self._scripts for line in script.splitlines())
        return any(
            re.fullmatch(rf"(echo|printf) +['\"]?{re.escape(text)}(\\n)?['\"]? *> *\S+", line.strip())
            and Effect(path) in script_effects(line)
            for line in lines
        )

    def _call(self, check: Expression, node: tree.FunctionCall) -> Any:
        name, first = self._outline.channel(node.function), node.arguments[0] if node.arguments else None
        if first is None:
            raise _Unpredictable
        if name == "files":
            return self._matching(self._value(check, first))
        if name == "has" and (path := self._outline.file_path(first)):
            return self._exists(path)
        if name == "has":
            return self._value(check, first) is not None
        if name == "count" and self._is_output(first):
            return 0
        if name in ("any", "all") and isinstance(first, tree.Comprehension) and self._is_output(first.loops[0].source):
            return self._search_of_requests(name, first.item)
        if name in ("any", "all", "text") and self._value(check, first) == []:
            return "[]" if name == "text" else name == "all"
        return _FUNCTIONS[name or ""](self._value(check, first))

    def _search_of_requests(self, quantifier: str, item: tree.Node) -> bool:
        negated = isinstance(item, tree.Not)
        search = item.operand if isinstance(item, tree.Not) else item
        if not isinstance(search, tree.Compare) or search.operator not in (
            "contains",
            "lacks",
            "in",
            "not in",
            "matches",
        ):
            raise _Unpredictable
        lacks = (search.operator in ("lacks", "not in")) != negated
        if lacks != (quantifier == "all"):
            raise _Unpredictable
        return lacks

    def _field(self, check: Expression, node: tree.Field) -> Any:
        owner = self._outline.channel(node.subject)
        if owner in ("changes", "mcp") or (owner, node.name) in (("http", "requests"), ("hooks", "calls")):
            return []
        path = self._outline.file_path(node.subject)
        if path is None:
            return self._value(check, node.subject)[node.name]
        if node.name == "changed":
            return False
        if node.name == "exists":
            return self._exists(path)
        file = self._files.get(path)
        if path in self._reseeded or any(posixpath.basename(path) in script for script in self._scripts):
            raise _Unpredictable
        if node.name in ("is_dir", "is_link") and not (file and file.kind == "copy"):
            kind = file.kind if file else "dir" if self._exists(path) else None
            return kind == node.name.removeprefix("is_")
        if file and node.name == "mode" and file.mode is not None:
            return f"{file.mode:03o}"
        if file and node.name == "target" and file.kind == "link":
            return file.target
        if file and file.kind == "file":
            return _CONTENTS[node.name](file.content)
        raise _Unpredictable

    def _exists(self, path: str) -> bool:
        if not self._seeds_known or any(sign in path for sign in "*$"):
            raise _Unpredictable
        scripted = [e for e in self._scripted if f"{e.path}/".startswith(f"{path}/")]
        if scripted:
            return not scripted[-1].removes
        for seeded, file in reversed(self._files.items()):
            if file.kind == "copy" and file.source and path.startswith(f"{seeded}/".removeprefix("./")):
                return posixpath.lexists(file.source / posixpath.relpath(path, seeded))
            if f"{seeded}/".startswith(f"{path}/"):
                return file.kind != "delete"
        effects = [effect for effect in self._effects if overlap(effect.path, path)]
        if self._scripts and effects and effects[0].removes:
            return True  # A turn removes it, so a script must have made it.
        name = posixpath.basename(path)
        elsewhere = any(name in seeded.split("/") for seeded in self._files) or ".git" in path.split("/")
        if not effects and (elsewhere or any(name in script for script in self._scripts)):
            raise _Unpredictable
        return False

    def _matching(self, glob: str) -> list[str]:
        """The seeded paths that match.

        Raises _Unknown if a folder matches, or a script or a copy may have added more.
        """
        pattern = glob.replace("**/", "*")

        def matches(path: str) -> bool:
            return fnmatchcase(path, pattern) and ("**" in glob or path.count("/") == glob.count("/"))

        opaque = self._scripts or any(file.kind == "copy" for file in self._files.values())
        made = any(matches(effect.path) for effect in self._scripted)
        turns_make_one = any(not effect.removes and matches(effect.path) for effect in self._effects)
        in_folder = any(matches(folder) for path in self._files if (folder := posixpath.dirname(path)))
        if not self._seeds_known or made or in_folder or (opaque and not turns_make_one):
            raise _Unpredictable
        return [path for path, file in self._files.items() if matches(path) and file.kind != "delete"]


def _reads(expression: Expression, names: dict[str, Expression]) -> bool:
    return any(isinstance(node, tree.Name) and node.name in names for node in tree.walk(expression.tree))
