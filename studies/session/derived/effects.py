"""What a tool call reads and changes, told from its name and arguments. No I/O, and nothing is run."""

import json
import posixpath
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import dropwhile, groupby, pairwise, takewhile
from typing import Literal, cast

from ....common.data import Data
from ....harnesses.synonyms import Synonyms
from ..model import Access

_READS = ("read", "glob", "grep", "read_many_files", "list_directory", "ls")
_WRITES = ("write", "edit", "multiedit", "notebookedit", "apply_patch")
_READERS = {"cat", "head", "tail", "nl", "sed", "grep", "rg", "find", "ls", "tree", "wc"}
_HARMLESS = {"cd", "pwd", "echo", "sort", "uniq", "cut", "true"}
_QUESTIONS = {"grep", "egrep", "fgrep", "rg", "find", "diff", "cmp", "test", "[", "[[", "which", "pgrep"}
_SEPARATORS = ";&|()\n"
_TESTERS = re.compile(r"(?<![a-z])(pytest|unittest|jest|vitest|tox|tests?)(?![a-z])")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?[ \t]*['"]?(\w+)['"]?(.*)\n((?:.*\n)*?)\t*\1$""", re.MULTILINE)
# Matches comments and redirections of stderr, to remove them. shlex would swallow a comment's line end, which separates
# commands.
_QUOTED_OR_IGNORED = re.compile(r"""('[^']*'|"(?:[^"\\]|\\[\s\S])*"|\\.)|(?<!\S)(?:#.*|2>[>&]? *[^\s;&|()]+)|\\\n""")
_PATCH_HEADER = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): (.+)")


@dataclass(frozen=True)
class FileEdit:
    kind: Literal["write", "append", "replace", "replace-all", "delete", "move"]
    path: str
    new: str = ""
    """The new text or, for a move, the new path."""
    old: str | None = None
    """The text that is replaced; for a write or a delete, the file's earlier text if it is known."""


@dataclass
class Effects:
    access: Access | None = None
    read: list[str] = field(default_factory=list[str])
    edits: list[FileEdit] = field(default_factory=list[FileEdit])
    tests: bool = False
    exit_for_no: int | None = None
    """If it ends in a search, comparison or condition: the exit code that only means "no"."""


def effects_of(tool: str, arguments: Data, cwd: str) -> Effects:
    """What the call reads and changes if it succeeds. Paths are absolute."""
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = cast(Data, json.loads(arguments))
    given: dict[str, Data] = arguments if isinstance(arguments, dict) else {"input": arguments}
    path = _located(cwd, _argument(given, "path") or _argument(given, "notebook_path") or "")
    if is_shell(tool):
        command = given.get("command")
        line = shlex.join(map(str, command)) if isinstance(command, list) else _argument(given, "command")
        return _shell(line or "", _located(cwd, _argument(given, "workdir") or ""))
    if _is(tool, *_READS):
        return Effects("read", [path] if _is(tool, "read") else [])
    if not _is(tool, *_WRITES):
        return Effects()
    if _is(tool, "apply_patch"):
        return Effects("write", edits=patch_edits(_argument(given, "input") or "", cwd))
    if (content := _argument(given, "content")) is not None:
        return Effects("write", edits=[FileEdit("write", path, content)])
    parts = given.get("edits")
    edits = [
        FileEdit("replace-all" if part.get("replace_all") else "replace", path, new, _argument(part, "old") or "")
        for part in (parts if isinstance(parts, list) else [given])
        if isinstance(part, dict) and (new := _argument(part, "new")) is not None
    ]
    return Effects("write", edits=edits)


def is_shell(tool: str) -> bool:
    return _is(tool, "shell")


def is_script(tool: str, freeform: bool) -> bool:
    """Whether the call is a program that may call other tools, whose outcomes its result does not state."""
    return freeform and not _is(tool, *_WRITES)


def patch_edits(patch: str, cwd: str) -> list[FileEdit]:
    """The edits of a patch in the `*** Begin Patch` form."""
    edits: list[FileEdit] = []
    sections = re.split(f"(?m)^{_PATCH_HEADER.pattern}\n?", patch)[1:]
    path = cwd
    for verb, name, body in zip(sections[0::3], sections[1::3], sections[2::3], strict=True):
        earlier, path = path, _located(cwd, name.strip())
        if verb == "Add File":
            edits.append(FileEdit("write", path, _side(body, "+")))
        elif verb == "Delete File":
            edits.append(FileEdit("delete", path))
        else:
            edits += ([FileEdit("move", earlier, path)] if verb == "Move to" else []) + hunk_edits(path, body)
    return edits


def hunk_edits(path: str, diff: str) -> list[FileEdit]:
    hunks = [hunk for hunk in re.split(r"(?m)^@@.*\n?", diff) if _side(hunk, "+-")]
    return [FileEdit("replace", path, _side(hunk, " +"), _side(hunk, " -")) for hunk in hunks]


def _side(hunk: str, marks: str) -> str:
    return "".join(f"{line[1:]}\n" for line in hunk.split("\n") if line and line[0] in marks)


def _is(tool: str, *names: str) -> bool:
    groups = [group for group in Synonyms.tools if any(name in group for name in names)]
    return any(tool.lower() in group for group in (names, *groups))


def _argument(given: dict[str, Data], name: str) -> str | None:
    names = next((group for group in Synonyms.arguments if name in group), (name,))
    return next((value for key in names if isinstance(value := given.get(key), str)), None)


def _located(cwd: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(cwd, path))


def _shell(line: str, cwd: str) -> Effects:
    effects = Effects()
    programs: set[str] = set()
    for words, here in _commands(line):
        redirect = next((at for at, word in enumerate(words[:-1]) if word in (">", ">>")), None)
        program = posixpath.basename(words[0])
        effects.exit_for_no = _exit_for_no(words)
        if words[:2] in (["git", "rm"], ["git", "mv"]) and "--cached" not in words:
            program, words = words[1], words[1:]
        operands = [
            word
            for word in takewhile(lambda word: not word.startswith((">", "<")), words[1:])
            if not word.startswith("-")
        ]
        paths = [_located(cwd, operand) for operand in operands]
        programs.add(program)
        if redirect is not None and not words[redirect + 1].startswith("/dev/"):
            if program in ("cat", "echo", "printf"):
                effects.access = "write"
            printed = words[2] if words[:2] == ["printf", "%s"] and redirect == 3 else None
            if (text := here if program == "cat" else printed) is not None:
                kind = "write" if words[redirect] == ">" else "append"
                effects.edits.append(FileEdit(kind, _located(cwd, words[redirect + 1]), text))
        elif program == "cat":
            effects.read += paths
        if program == "cd" and paths:
            cwd = paths[0]
        elif program == "rm":
            effects.edits += [FileEdit("delete", path) for path in paths]
        elif program == "mv" and len(paths) == 2:
            target = posixpath.join(paths[1], posixpath.basename(paths[0])) if operands[1].endswith("/") else paths[1]
            effects.edits.append(FileEdit("move", paths[0], target))
        elif program == "apply_patch":
            effects.access = "write"
            effects.edits += patch_edits(here or words[-1], cwd)
        elif program == "sed" and any(word.startswith(("-i", "--in-place")) for word in words):
            effects.access = "write"
        elif program not in _READERS | _HARMLESS | {"git", "mkdir", "cp", "touch"}:
            effects.tests = effects.tests or bool(_TESTERS.search(" ".join(words[:4])))
    if not effects.access and programs & _READERS and programs <= _READERS | _HARMLESS:
        effects.access = "read"
    return effects


def _exit_for_no(words: list[str]) -> int | None:
    program, *rest = [*dropwhile(lambda word: "=" in word, words)] or [""]
    while program == "git" and rest[:1] in (["-C"], ["-c"]):
        rest = rest[2:]
    if program == "git":
        return 1 if next((word for word in rest if not word.startswith("-")), None) in ("grep", "diff") else None
    if program == "ls" and "-d" in rest:
        return 2
    return 1 if posixpath.basename(program) in _QUESTIONS else None


def _commands(line: str) -> list[tuple[list[str], str | None]]:
    """The words of each simple command, and its here-document. A line that cannot be split has no commands."""
    bodies = iter([match[3] for match in _HERE_DOCUMENT.finditer(line)])
    line = _QUOTED_OR_IGNORED.sub(lambda match: match[1] or "", _HERE_DOCUMENT.sub(r" << \2", line))
    lexer = shlex.shlex(line, posix=True, punctuation_chars=_SEPARATORS + "<>")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        groups = groupby(list(lexer), lambda word: word != "" and not word.strip(_SEPARATORS))
    except ValueError:
        return []
    commands: list[tuple[list[str], str | None]] = []
    for words in (list(group) for is_separator, group in groups if not is_separator):
        script = next((word for flag, word in pairwise(words) if flag in ("-c", "-lc")), None)
        if posixpath.basename(words[0]) in ("bash", "sh", "zsh") and script is not None:
            commands += _commands(script)
        else:
            commands.append((words, next(bodies, None) if "<<" in words else None))
    return commands
