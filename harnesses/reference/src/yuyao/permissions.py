"""Decides whether an action may happen. Each check returns, or raises `Refused`.

Path limits and deny rules hold in every mode. Then come the mode, the allow rules and last the user, if there is one.
"""

import os
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path

from .data import Object
from .errors import Refused, UsageError
from .shell_analysis import Line, Program
from .shell_syntax import Unparsable

MODES = ("ask", "plan", "auto-edit", "auto-review", "yolo")
# Writing one of these makes a command run later, so it needs the approval that a command needs.
RUNS_LATER = {".git", "hooks.json", "plugin.json"}


class Rules:
    def __init__(self, rules: list[object]) -> None:
        self.patterns: dict[str, list[str]] = {"Bash": [], "Read": [], "Write": []}
        for rule in rules:
            parts = re.fullmatch(r"(Bash|Read|Write)(?:\((.*)\))?", str(rule), re.DOTALL)
            if not parts:
                raise UsageError(f"{rule!r} is no rule: write Bash(PATTERN), Read(PATTERN) or Write(PATTERN)")
            self.patterns[parts[1]].append(parts[2] or "*")

    def match_program(self, spellings: list[str]) -> bool:
        texts = [text + end for text in spellings for end in ("", " ")]  # so that `rm *` covers a bare `rm`
        return any(fnmatchcase(text, pattern) for pattern in self.patterns["Bash"] for text in texts)

    def match_path(self, kind: str, path: str, workspace: Path) -> bool:
        """A pattern may name the file or a folder above it: absolutely, from the workspace, or by name alone."""
        parts = os.path.relpath(path, workspace).split("/")
        names = [path, *parts, *("/".join(parts[:end]) for end in range(2, len(parts) + 1))]
        patterns = [os.path.normpath(os.path.expanduser(pattern)) for pattern in self.patterns[kind]]
        return any(fnmatchcase(name, pattern.removeprefix("**/")) for pattern in patterns for name in names)

    def grant_read(self, path: Path, workspace: Path) -> bool:
        """Whether a rule allows reading this path outside the workspace.

        It must spell out the path; a bare name will not do.
        """
        patterns = [os.path.normpath(workspace / os.path.expanduser(pattern)) for pattern in self.patterns["Read"]]
        return any(fnmatchcase(str(path), pattern) for pattern in patterns)


class Permissions:
    def __init__(self, workspace: Path, settings: Object, approve: Callable[[str], bool]) -> None:
        self._workspace = workspace
        self._settings = settings
        self._approve = approve
        self._allow = Rules(settings["permissions.allow"])
        self._deny = Rules(settings["permissions.deny"])
        self.folders = [workspace, *((workspace / name).resolve() for name in settings["permissions.folders"])]
        self.set_mode(settings["agent.mode"])

    @property
    def mode(self) -> str:
        return self._settings["agent.mode"]

    def set_mode(self, mode: str) -> None:
        if mode not in MODES:
            raise UsageError(f"there is no mode {mode!r}; choose from {', '.join(MODES)}")
        self._settings["agent.mode"] = mode

    def readable(self, name: str | Path) -> Path:
        return self._reach("Read", name)

    def can_read(self, path: Path) -> bool:
        try:
            self.readable(path)
        except Refused:
            return False
        return True

    def writable(self, name: str) -> Path:
        path = self._reach("Write", name)
        automatic = self.mode in ("auto-edit", "auto-review") and RUNS_LATER.isdisjoint(path.parts)
        self.check_change(f"write {name}", automatic or self._allow.match_path("Write", str(path), self._workspace))
        return path

    def check_network(self) -> None:
        if not self._settings["network.allow"]:
            raise Refused("the network is off")

    def check_change(self, action: str, approved: bool = False) -> None:
        if self.mode == "plan":
            raise Refused("plan mode is read-only")
        if not (self.mode == "yolo" or approved or self._approve(action)):
            raise Refused(f"{self.mode} mode needs approval for this, and none was given")

    def check_shell(self, text: str) -> None:
        try:
            line = Line(text, self._workspace)
        except Unparsable:
            if self.mode == "yolo" and not any(self._deny.patterns.values()):
                return  # nothing depends on what the line does
            raise
        self._check_denials(line)
        if any(program.uses_network() for program in line.programs):
            self.check_network()
        targets = [os.path.realpath(path) for path in line.redirected_to()]
        if targets or not all(program.only_reads() for program in line.programs):
            allowed = all(self._allow.match_path("Write", target, self._workspace) for target in targets)
            self.check_change(f"run {text}", allowed and all(map(self._needs_no_approval, line.programs)))

    def _check_denials(self, line: Line) -> None:
        for program in line.programs:
            if program.unknown and any(self._deny.patterns.values()):
                raise Unparsable("the program that it runs is only known at run time")
            if self._deny.match_program(program.spellings()):
                raise Refused(f"a deny rule covers `{program.text}`")
        for kind, paths in (("Read", line.may_read()), ("Write", line.may_write())):
            if self._deny.patterns[kind]:
                for path in paths:
                    self._check_path_rules(kind, path)

    def _needs_no_approval(self, program: Program) -> bool:
        if self.mode == "auto-review" and program.is_routine():
            return True
        return program.only_reads() or (program.plain and self._allow.match_program([program.text]))

    def _reach(self, kind: str, name: str | Path) -> Path:
        written = self._workspace / os.path.expanduser(name)
        path = Path(os.path.realpath(written))
        inside = any(path.is_relative_to(folder) for folder in self.folders)
        if not (inside or (kind == "Read" and self._allow.grant_read(path, self._workspace))):
            raise Refused(f"{name} is outside the workspace")
        self._check_path_rules(kind, written)
        return path

    def _check_path_rules(self, kind: str, path: Path) -> None:
        if self._deny.patterns[kind]:
            for spelling in (os.path.normpath(path), os.path.realpath(path)):
                if self._deny.match_path(kind, spelling, self._workspace):
                    raise Refused(f"a {kind} deny rule covers {os.path.relpath(path, self._workspace)}")
